"""Where knowledge lives, and reading a folder of it again only where a file changed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.files import FileState, file_states
from thoth_pipeline.project.folder import Project

MARKDOWN = (".md",)
YAML = (".yaml", ".yml")
JSON = (".json",)

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Contents(Generic[T]):
    """A folder as read. It is the same object for as long as no file in it changes."""

    stamps: dict[str, FileState]
    """By file name, as are the two below."""
    items: dict[str, T]
    errors: dict[str, str]
    """Why a file was left out. `tht knowledge check` reports these."""

    def error_of(self, stem: str) -> str | None:
        named = (why for n, why in self.errors.items() if Path(n).stem.lower() == stem.lower())
        return next(named, None)


_last_read: dict[Path, Contents[Any]] = {}


def ktx_schema_dir(project: Project, connection_name: str) -> Path:
    return project.semantic_layer_dir(connection_name) / "_schema"


def descriptions_dir(project: Project, connection_name: str) -> Path:
    return project.annotations_dir(connection_name) / "descriptions"


def imports_dir(project: Project, connection_name: str) -> Path:
    return project.annotations_dir(connection_name) / "imports"


def read_folder(folder: Path, suffixes: tuple[str, ...], read: Callable[[Path], T]) -> Contents[T]:
    """One malformed file costs only itself."""
    stamps = {
        name: state
        for name, state in file_states(folder).items()
        if name.lower().endswith(suffixes) and "/" not in name
    }
    before: Contents[T] = _last_read.get(folder) or Contents({}, {}, {})
    if stamps == before.stamps:
        return _last_read.setdefault(folder, before)
    now: Contents[T] = Contents(stamps, {}, {})
    for name, stamp in stamps.items():
        if before.stamps.get(name) == stamp and name in before.items:
            now.items[name] = before.items[name]
            continue
        try:
            now.items[name] = read(folder / name)
        except (ThothError, OSError) as error:
            now.errors[name] = str(error)
    _last_read[folder] = now
    return now
