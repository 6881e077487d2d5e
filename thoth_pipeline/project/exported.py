"""Where unmasked answers went.

audit/exports.jsonl lets the hook guard exported files. audit/publications.jsonl still knows a
destination after thoth.yaml has forgotten it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, Field, ValidationError

from thoth_pipeline.project.documents import Version1
from thoth_pipeline.project.merging import merge_by_line

EXPORTS, PUBLICATIONS = Path("audit", "exports.jsonl"), Path("audit", "publications.jsonl")


class _Line(BaseModel, defer_build=True):
    format_version: Version1 = 1
    at: datetime = Field(default_factory=partial(datetime.now, UTC))
    session: str


class _Export(_Line):
    path: Path
    """From the project's folder if it is inside, so that the project can move."""


class Placed(_Line):
    binds: str
    answer: str
    destination: str
    place: str
    """The destination's address, without credentials."""
    location: str


L = TypeVar("L", bound=_Line)


def record_export(root: Path, session: str, target: Path) -> None:
    target, root = target.resolve(), root.resolve()
    path = target.relative_to(root) if target.is_relative_to(root) else target
    with appending(root / EXPORTS) as append:
        append(_Export(session=session, path=path))


def exported_files(root: Path) -> set[Path]:
    return {root / each.path for each in _read(root / EXPORTS, _Export)}


def last_placed(root: Path) -> list[Placed]:
    """What was last written to each table or file. A merge may have put lines out of order."""
    lines = sorted(_read(root / PUBLICATIONS, Placed), key=lambda each: each.at.timestamp())
    return list({(each.place, each.answer): each for each in lines}.values())


@contextmanager
def appending(log: Path) -> Iterator[Callable[[_Line], object]]:
    merge_by_line(log.parent, "*.jsonl")
    with log.open("a", encoding="utf-8") as file:
        yield lambda line: file.write(line.model_dump_json() + "\n")


def _read(log: Path, model: type[L]) -> Iterator[L]:
    for line in log.read_bytes().splitlines() if log.exists() else ():
        with suppress(ValidationError):  # a line that a crash tore
            yield model.model_validate_json(line)
