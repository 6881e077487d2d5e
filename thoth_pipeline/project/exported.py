"""audit/exports.jsonl: where unmasked answers were exported to, so that the hook can guard them."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from thoth_pipeline.project.documents import Version1
from thoth_pipeline.project.merging import merge_by_line

LOG = Path("audit", "exports.jsonl")


class _Export(BaseModel, defer_build=True):
    format_version: Version1 = 1
    at: datetime
    session: str
    path: Path
    """From the project's folder if it is inside, so that the project can move."""


def record_export(root: Path, session: str, target: Path) -> None:
    target, root = target.resolve(), root.resolve()
    path = target.relative_to(root) if target.is_relative_to(root) else target
    merge_by_line(root / LOG.parent, "*.jsonl")
    with (root / LOG).open("a", encoding="utf-8") as log:
        log.write(
            _Export(at=datetime.now(UTC), session=session, path=path).model_dump_json() + "\n"
        )


def exported_files(root: Path) -> set[Path]:
    files = set()
    for line in (root / LOG).read_bytes().splitlines() if (root / LOG).exists() else ():
        with suppress(ValidationError):  # a line that a crash tore
            files.add(root / _Export.model_validate_json(line).path)
    return files
