"""Where knowledge lives, and reading a folder of it again only where a file changed."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project

MARKDOWN = (".md",)
YAML = (".yaml", ".yml")
JSON = (".json",)

T = TypeVar("T")
Stamp = tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class Contents(Generic[T]):
    """A folder as read. It is the same object for as long as no file in it changes."""

    stamps: dict[str, Stamp]
    """By file name, as are the two below."""
    items: dict[str, T]
    errors: dict[str, str]
    """Why a file was left out. `tht knowledge check` reports these."""


_last_read: dict[Path, Contents[Any]] = {}


def ktx_schema_dir(project: Project, connection_name: str) -> Path:
    return project.semantic_layer_dir(connection_name) / "_schema"


def descriptions_dir(project: Project, connection_name: str) -> Path:
    return project.annotations_dir(connection_name) / "descriptions"


def imports_dir(project: Project, connection_name: str) -> Path:
    return project.annotations_dir(connection_name) / "imports"


def knowledge_files(project: Project, connection_name: str) -> list[Path]:
    """Every file that a connection's descriptions, sources and hints are read from.

    Wiki pages are not among them: they are searched where they are, so no index goes stale.
    """
    folders = {
        project.semantic_layer_dir(connection_name): YAML,
        ktx_schema_dir(project, connection_name): YAML,
        descriptions_dir(project, connection_name): YAML,
        imports_dir(project, connection_name): JSON,
    }
    return [
        folder / name for folder, suffixes in folders.items() for name in _stamps(folder, suffixes)
    ]


def read_folder(folder: Path, suffixes: tuple[str, ...], read: Callable[[Path], T]) -> Contents[T]:
    """One malformed file costs only itself."""
    stamps = _stamps(folder, suffixes)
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


def _stamps(folder: Path, suffixes: tuple[str, ...]) -> dict[str, Stamp]:
    """Links are passed over: one could point at any file on the machine."""
    stamps = {}
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    for entry in entries:
        wanted = entry.name.lower().endswith(suffixes) and not entry.name.startswith(".")
        if wanted and entry.is_file(follow_symlinks=False):
            try:
                stat = entry.stat()
            except FileNotFoundError:
                continue
            stamps[entry.name] = (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino)
    return stamps
