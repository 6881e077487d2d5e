"""Keeping values from a warehouse, secrets and derived files out of git."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.data_files import FORMATS, file_tables
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import CONFIG_NAME, Project

KEPT_OUT = (
    *(".env", ".thoth/", ".*.tmp"),
    "raw-sources/*/live-database/*/enrichment/relationship-profile.json",
    "raw-sources/*/live-database/history.json",
    *("sessions/*/datamart/", "sessions/*/gates/", "sessions/*/assistant/"),
)
JOURNALS = ("[-.]wal", "-shm", "-journal")
"""SQLite and DuckDB keep the newest rows in files beside the database."""


def keep_out_of_git(folder: Path, patterns: Sequence[str] = KEPT_OUT) -> None:
    """Add what the folder's .gitignore lacks. A line that someone began with `!` stays so."""
    path = folder / ".gitignore"
    content = path.read_bytes().decode("utf-8-sig", "replace") if path.exists() else ""
    listed = {line.strip().removeprefix("!") for line in content.splitlines()}
    if missing := [pattern for pattern in patterns if pattern not in listed]:
        unfinished = bool(content) and not content.endswith("\n")
        with path.open("a", encoding="utf-8") as file:
            file.write("\n" * unfinished + "".join(f"{pattern}\n" for pattern in missing))


def keep_file_out_of_git(path: Path) -> None:
    """If it is in a repository or a project, by a line in the .gitignore beside it."""
    if any((f / name).exists() for f in path.resolve().parents for name in (".git", CONFIG_NAME)):
        path.parent.mkdir(parents=True, exist_ok=True)
        keep_out_of_git(path.parent, [_pattern(path.name)])


def keep_scanned_out_of_git(project: Project) -> None:
    """Also each warehouse that is a file or a folder inside the project's."""
    patterns = list(KEPT_OUT)
    for connection in project.connections.values():
        with suppress(ThothError):  # its URL needs a variable that is not set here
            patterns += _warehouse_patterns(connection)
    keep_out_of_git(project.root, list(dict.fromkeys(patterns)))


def _warehouse_patterns(connection: Connection) -> list[str]:
    root, path = connection.root.resolve(), connection.path.resolve()
    if not connection.url.database or connection.url.host or not path.is_relative_to(root):
        return []
    own = _pattern(path.relative_to(root).as_posix())
    if path.is_file():
        return [own, *(own + ending for ending in JOURNALS)]
    if not (path.is_dir() and connection.dialect.reads_folders):
        return []
    if path != root:
        return [own]
    tops = {file.relative_to(root).parts[0] for t in file_tables(root) for file in t.files}
    return [*(f"/*.{suffix}" for suffix in FORMATS), *map(_pattern, sorted(tops))]


def _pattern(path: str) -> str:
    return "/" + re.sub(r"[][*?\\ ]", r"\\\g<0>", path)
