"""The exports that people put in raw-sources/<connection>/ for an assistant to read."""

import os
from collections.abc import Iterator
from pathlib import Path

from thoth_pipeline.project.errors import NotFound, Refused
from thoth_pipeline.project.files import read_text
from thoth_pipeline.project.folder import CONFIG_NAME, Project
from thoth_pipeline.scan_store.history import HISTORY
from thoth_pipeline.scan_store.store import HEADER

MAX_FILE_BYTES = 64 << 20


def read_export(project: Project, connection_name: str, path: str) -> tuple[str, str]:
    """The path as `[unverified - from <path>]` cites it, and the file's text or folder's list."""
    root = _real(project.sources_dir(connection_name))
    cited = f"raw-sources/{connection_name}"
    if "\0" in path:
        raise Refused("A path cannot hold a null character.")
    inside = "" if path.rstrip("/") == cited else path.removeprefix(f"{cited}/")
    target, closed = _real(root / inside), _closed_folders(project, connection_name)
    if not _is_export(target, root, closed):
        raise Refused(f"Only exports in {cited}/ can be read: no scan, hidden file or link out.")
    shown = Path(cited, target.relative_to(root)).as_posix()
    if target.is_dir():
        return shown, "\n".join(sorted(_exports(target, root, closed)))
    if not target.is_file():
        raise NotFound(f"{shown} does not exist.")
    return shown, read_text(target, MAX_FILE_BYTES)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises on a link that leads to itself


def _closed_folders(project: Project, connection_name: str) -> list[Path]:
    """Where the scans and the other connections' files really are, since any may be a link."""
    own = project.sources_dir(connection_name)
    others = [folder for folder in own.parent.glob("*/") if folder != own]
    scans = project.scans_dir(connection_name).name
    return [*map(_real, others), *(_real(folder / scans) for folder in (own, *others))]


def _exports(folder: Path, root: Path, closed: list[Path]) -> Iterator[str]:
    for entry in folder.iterdir():
        if _is_export(_real(entry), root, closed):
            if entry.is_file():
                yield entry.relative_to(root).as_posix()
            elif entry.is_dir() and not entry.is_symlink():
                yield from _exports(entry, root, closed)


def _is_export(target: Path, root: Path, closed: list[Path]) -> bool:
    """A scan, or a copy of one, may hold values of a column since marked personal."""
    if not target.is_relative_to(root) or any(map(target.is_relative_to, closed)):
        return False
    if target.name.casefold() == HISTORY and any(map(_is_scan, target.parent.glob("*/"))):
        return False
    parts = target.relative_to(root).parts
    on_the_way = (root.joinpath(*parts[:end]) for end in range(len(parts) + 1))
    return not any(part.startswith(".") for part in parts) and not any(
        (folder / CONFIG_NAME).exists() or _is_scan(folder) for folder in on_the_way
    )


def _is_scan(folder: Path) -> bool:
    return (folder / "tables").is_dir() and (folder / HEADER).exists()
