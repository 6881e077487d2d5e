"""Where knowledge lives, and reading a folder of it again only where a file changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from thoth_pipeline.project.derived import Cache
from thoth_pipeline.project.documents import NewerFormat
from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.project.files import FileState, file_states
from thoth_pipeline.project.folder import Project

MARKDOWN = (".md",)
YAML = (".yaml", ".yml")
JSON = (".json",)
MAX_REASONS_SHOWN = 3

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Contents(Generic[T]):
    """A folder as read. It is the same object for as long as no file in it changes."""

    stamps: dict[str, FileState]
    """By file name, as are the two below."""
    items: dict[str, T]
    errors: dict[str, str]
    """Why a file was left out."""

    def require_readable(self, stem: str) -> None:
        """Refuse if that file is damaged, so that it is neither called missing nor overwritten."""
        for name, why in self.errors.items():
            if Path(name).stem.casefold() == stem.casefold():
                raise Refused(f"{why.rstrip('.')}. Repair the file, or delete it.")


_last_read = Cache[Contents[Any]](size=None)


def left_out(reasons: Sequence[str]) -> list[str]:
    """Warnings about unreadable files, to show beside a list that lacks them."""
    lines = [f"Left out as unreadable: {why[:500]}" for why in reasons[:MAX_REASONS_SHOWN]]
    more = len(reasons) - len(lines)
    return [*lines, f"`tht knowledge check` lists {more:,} more."] if more else lines


def ktx_schema_dir(project: Project, connection_name: str) -> Path:
    return project.semantic_layer_dir(connection_name) / "_schema"


def descriptions_dir(project: Project, connection_name: str) -> Path:
    return project.annotations_dir(connection_name) / "descriptions"


def imports_dir(project: Project, connection_name: str) -> Path:
    return project.annotations_dir(connection_name) / "imports"


def list_files(folder: Path, suffixes: tuple[str, ...]) -> dict[str, FileState]:
    states = file_states(folder).items()
    return {name: s for name, s in states if name.lower().endswith(suffixes) and "/" not in name}


def read_folder(folder: Path, suffixes: tuple[str, ...], read: Callable[[Path], T]) -> Contents[T]:
    stamps = list_files(folder, suffixes)
    return _last_read.get(folder, stamps, partial(read_files, folder, stamps, read))


def read_files(
    folder: Path,
    stamps: dict[str, FileState],
    read: Callable[[Path], T],
    before: Contents[T] | None = None,
) -> Contents[T]:
    """One malformed file costs only itself. One from a newer release is refused.

    A newer page is only left out: it may belong to a connection that the caller cannot use.
    """
    now: Contents[T] = Contents(stamps, {}, {})
    for name, stamp in stamps.items():
        if before and before.stamps.get(name) == stamp and name in before.items:
            now.items[name] = before.items[name]
            continue
        if (shown := name.encode(errors="replace").decode()) != name:
            now.errors[shown] = f"{folder / shown}: its name is not UTF-8. Rename it."
            continue
        try:
            now.items[name] = read(folder / name)
        except (ThothError, OSError) as error:
            if isinstance(error, NewerFormat) and not name.lower().endswith(MARKDOWN):
                raise
            now.errors[name] = str(error)
    return now
