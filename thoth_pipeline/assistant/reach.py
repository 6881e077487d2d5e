"""The files that are closed to a client's shell and editor, given the limits of its MCP server."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from thoth_pipeline.assistant.clients import CLIENTS, Limits
from thoth_pipeline.project.data_files import file_tables
from thoth_pipeline.project.environment import expand_url
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.exported import exported_files
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.dialects import dialect_named

# Credentials, and answers that are not masked.
SECRET = (".env", ".thoth", "sessions/*/datamart")
# Decisions and their trail, the rules that they follow, and the hook itself.
PEOPLES = (
    *("annotations", "audit", "sessions", "schedules.yaml", "thoth.yaml", "workflow.yaml"),
    *(client.servers_file for client in CLIENTS.values()),
    *(".claude/settings.json", ".claude/settings.local.json"),
)
OF_ALL_CONNECTIONS = ("sessions", "wiki", "thoth.yaml")
BY_CONNECTION = ("annotations", "audit", "raw-sources", "semantic-layer")


@dataclass(frozen=True)
class Closed:
    """Files and whole folders. A part that is `*` stands for any name."""

    paths: tuple[Path, ...]

    def holds(self, path: Path) -> bool:
        parts = path.resolve().parts
        return any(
            len(parts) >= len(each.parts) and all(map(_may_name, parts, each.parts))
            for each in self.paths
        )


def _may_name(part: str, name: str) -> bool:
    """`part` may be a shell's glob, which skips hidden files."""
    part, name = part.casefold(), name.casefold()
    is_glob_of = fnmatchcase(name, part) and name.startswith(".") == part.startswith(".")
    return name in ("*", part) or is_glob_of


def unreadable_and_unwritable(project: Project, limits: Limits) -> tuple[Closed, Closed]:
    unreadable = [*SECRET, *_unmasked_files(project)]
    if limits.connections:
        others = project.connections.keys() - limits.connections
        unreadable += OF_ALL_CONNECTIONS
        unreadable += (Path(folder, name) for folder in BY_CONNECTION for name in others)
    knowledge = ("wiki", "semantic-layer") if limits.explore else ()

    def closed(*paths: str | Path) -> Closed:
        return Closed(tuple((project.root / path).resolve() for path in paths))

    return closed(*unreadable), closed(*unreadable, *PEOPLES, *knowledge)


def _unmasked_files(project: Project) -> Iterator[str | Path]:
    """Exported and published answers, and warehouses that are files."""
    config = project.config
    yield from exported_files(project.root)
    urls = [each.url for each in config.connections.values()]
    for url in urls + [each.url for each in config.destinations.values()]:
        with suppress(ThothError):  # such as a variable that only the MCP server is given
            yield from _files_at(url.get_secret_value(), project)


def _files_at(url: str, project: Project) -> list[Path]:
    """Without SQLAlchemy, whose import would double the wait before each of the client's calls."""
    url = expand_url(url, project.root).strip()
    scheme, _, rest = url.partition("://") if "://" in url else ("file", "", url)
    if scheme == "file":
        folder = project.root / Path(rest).expanduser()
        return [folder / f"{name}.parquet" for name in project.config.answers]
    if not rest.startswith("/"):  # it has a host
        return []
    path = (project.root / Path(rest[1:].partition("?")[0]).expanduser()).resolve()
    if not path.is_dir():
        return [path] if path.exists() else []
    if not dialect_named(scheme.partition("+")[0]).reads_folders:
        return []
    if project.root.resolve().is_relative_to(path):  # the data lies beside thoth.yaml
        return [file for table in file_tables(path) for file in table.files]
    return [path]
