"""A long ledger's fold, kept in .thoth/ so that only the lines after it are parsed again.

A checkpoint is sealed with a hash of itself and of the ledger's bytes that it stands for. If one
byte of either has changed, the whole ledger is read, and so damage in it is never passed over.
"""

import hashlib
from array import array
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from thoth_pipeline.project.files import write_atomically
from thoth_pipeline.review.sessions.history import History
from thoth_pipeline.review.sessions.ledger import (
    Ledger,
    Stored,
    UnparsedDecisions,
    ledger_content,
    line_starts,
    parse_ledger,
)

DECISIONS_BETWEEN_CHECKPOINTS = 2_000
RULES = [Path(__file__).with_name(name) for name in ("checkpoints.py", "history.py", "ledger.py")]
"""Part of the seal, so that no release believes what another one made of a ledger."""


class _Checkpoint(Stored, arbitrary_types_allowed=True):
    size: int
    history: History


@dataclass(frozen=True)
class FoldedLedger(Ledger):
    history: History


def fold_ledger(path: Path, checkpoint: Path) -> FoldedLedger:
    content = ledger_content(path)
    start, history = _restore(checkpoint, content) or (0, History())
    rest = parse_ledger(path, content, start)
    for decision in rest.decisions:
        history.apply(decision)
    # A last line without its newline could still be added to.
    if len(rest.decisions) >= DECISIONS_BETWEEN_CHECKPOINTS and content.endswith(b"\n"):
        _save(checkpoint, content, rest.size, history)
    return FoldedLedger(path, history.decisions, rest.size, rest.length, history)


def _restore(path: Path, content: bytes) -> tuple[int, History] | None:
    with suppress(OSError, ValidationError):
        seal, _, body = path.read_bytes().partition(b"\n")
        fold, _, starts = body.partition(b"\n")
        kept = _Checkpoint.model_validate_json(fold)
        if seal == _seal(body, content, kept.size):
            kept.history.decisions = UnparsedDecisions(content, array("Q", starts))
            return kept.size, kept.history
    return None


def _save(path: Path, content: bytes, size: int, history: History) -> None:
    for record in history.phases.values():
        record.said = ["".join(record.said)]  # one text is read back sooner than many
    fold = _Checkpoint(size=size, history=history).model_dump_json().encode()
    body = b"%s\n%s" % (fold, array("Q", line_starts(content, size)))
    with suppress(OSError):  # a project that cannot be written can still be read
        write_atomically(path, _seal(body, content, size) + b"\n" + body)


def _seal(body: bytes, content: bytes, size: int) -> bytes:
    seal = hashlib.sha256(b"".join([*map(Path.read_bytes, RULES), body]))
    seal.update(memoryview(content)[:size])
    return seal.hexdigest().encode()
