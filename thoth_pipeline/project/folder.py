"""A project: its settings, and where everything in its folder lives."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from thoth_pipeline.project.config import Config
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.documents import read_yaml
from thoth_pipeline.project.errors import NotFound, UnknownName, UsageError
from thoth_pipeline.project.files import safe_name

CONFIG_NAME = "thoth.yaml"


@dataclass(frozen=True)
class Project:
    config_path: Path
    config: Config

    @classmethod
    def load(cls, path: Path | str | None = None) -> Self:
        """The project at `path` (its config or its folder), else the nearest one upward."""
        config_path = Path(path).resolve() if path else _nearest_config()
        if config_path.is_dir():
            config_path /= CONFIG_NAME
        return cls(config_path, read_yaml(config_path, Config))

    @cached_property
    def connections(self) -> dict[str, Connection]:
        return {
            name: Connection(name, settings, self.root)
            for name, settings in self.config.connections.items()
        }

    def connection(self, name: str | None = None) -> Connection:
        """The connection of that name, or the only one."""
        if name is not None:
            if name not in self.connections:
                raise UnknownName("connection", name, list(self.connections))
            return self.connections[name]
        if not self.connections:
            raise NotFound(f"{self.config_path} has no connections.")
        if len(self.connections) > 1:
            raise UsageError(f"Name a connection: {', '.join(self.connections)}.")
        return next(iter(self.connections.values()))

    @property
    def root(self) -> Path:
        return self.config_path.parent

    @property
    def derived_dir(self) -> Path:
        """Everything here can be deleted; it is built again."""
        return self.root / ".thoth"

    @property
    def sessions_dir(self) -> Path:
        return self.root / "sessions"

    @property
    def wiki_dir(self) -> Path:
        return self.root / "wiki" / "global"

    def session_dir(self, session: str) -> Path:
        return self.sessions_dir / safe_name(session, "session id")

    def sources_dir(self, connection: str) -> Path:
        return self._by_connection("raw-sources", connection)

    def scans_dir(self, connection: str) -> Path:
        return self.sources_dir(connection) / "live-database"

    def semantic_layer_dir(self, connection: str) -> Path:
        return self._by_connection("semantic-layer", connection)

    def annotations_dir(self, connection: str) -> Path:
        """What people wrote or decided about a warehouse. It outlives every rescan."""
        return self._by_connection("annotations", connection)

    def lock_path(self, name: str) -> Path:
        return self.derived_dir / "locks" / f"{name}.lock"

    def _by_connection(self, folder: str, connection: str) -> Path:
        return self.root / folder / safe_name(connection, "connection name")


def _nearest_config() -> Path:
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / CONFIG_NAME).is_file():
            return folder / CONFIG_NAME
    raise NotFound(f"No {CONFIG_NAME} here or above. Run `tht init URL`, or pass --config.")
