"""The exports that people put in raw-sources/<connection>/ for an assistant to read."""

from dataclasses import dataclass
from pathlib import Path

from thoth_pipeline.project.errors import NotFound, Refused
from thoth_pipeline.project.files import read_text
from thoth_pipeline.project.folder import Project

MAX_FILE_BYTES = 64 << 20
PAGE_CHARACTERS = 20_000


@dataclass(frozen=True)
class Excerpt:
    path: str
    """From the project's folder, as `[unverified - from <path>]` cites it."""
    text: str
    next_offset: int | None


def read_raw_source(project: Project, connection_name: str, path: str, offset: int) -> Excerpt:
    """Part of a file, or of a folder's listing."""
    root = project.sources_dir(connection_name).resolve()
    cited = f"raw-sources/{connection_name}"
    if "\0" in path:
        raise Refused("A path cannot hold a null character.")
    inside = "" if path.rstrip("/") == cited else path.removeprefix(f"{cited}/")
    target = (root / inside).resolve()
    if not _readable(project, connection_name, target):
        raise Refused(f"Only exports in {cited}/ can be read: no scan, hidden file or link out.")
    shown = Path(cited, target.relative_to(root)).as_posix()
    if target.is_dir():
        files = (f for f in target.rglob("*") if _readable(project, connection_name, f.resolve()))
        text = "\n".join(sorted(f.relative_to(root).as_posix() for f in files if f.is_file()))
    elif target.is_file():
        text = read_text(target, MAX_FILE_BYTES)
    else:
        raise NotFound(f"{shown} does not exist.")
    end = offset + PAGE_CHARACTERS
    return Excerpt(shown, text[offset:end], end if end < len(text) else None)


def _readable(project: Project, connection_name: str, target: Path) -> bool:
    """A scan's files are closed: they may hold values of a column since marked personal."""
    root = project.sources_dir(connection_name).resolve()
    if not target.is_relative_to(root):
        return False
    parts = [part.casefold() for part in target.relative_to(root).parts]
    scans = project.scans_dir(connection_name).name
    return parts[:1] != [scans] and not any(part.startswith(".") for part in parts)
