"""review_decisions.jsonl: one decision a line, appended durably and never rewritten.

The decisions of one response are written together, each saying how many `more` follow. So a
write that a crash cut short is recognised, wherever it was cut, and counts as not made.

Nothing in a file can show that its last lines are gone, so ledger_seals.jsonl beside it notes how
each write ended. It holds no value, and goes into version control with the ledger.
"""

import fcntl
import hashlib
import os
from codecs import BOM_UTF8
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json, to_json

from thoth_pipeline.project.documents import Version1, explain
from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.project.garbage_collection import without_collecting
from thoth_pipeline.review.phases import PHASES

LEDGER = "review_decisions.jsonl"
SEALS = "ledger_seals.jsonl"

S = TypeVar("S", bound="Stored")


class DamagedLedger(ThothError):
    def __init__(self, problem: object) -> None:
        super().__init__(
            f"{problem}. The ledger cannot be read past this line, and no decision is ever "
            "skipped: repair the line, or restore the file from version control."
        )


class Stored(BaseModel):
    """The base of what a session stores. Keys that a later release added are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True)


def read_rebuildable(path: Path, model: type[S]) -> S | None:
    """None if it is missing or damaged, and so to be made again. A newer version is refused."""
    try:
        return _unless_damaged(path.read_bytes(), model, path)
    except FileNotFoundError:
        return None


def _unless_damaged(content: bytes, model: type[S], path: Path) -> S | None:
    try:
        return model.model_validate_json(content)
    except ValidationError as error:
        if error.errors()[0]["loc"] == ("version",):
            raise explain(error, str(path)) from None
        return None


class Choice(Stored):
    """What a reviewer says."""

    type: str
    subject: str
    detail: str = ""
    rationale: str = ""

    @property
    def words(self) -> str:
        """Its subject and detail in one line."""
        redundant = not self.detail or self.subject.endswith(f" = {self.detail}")
        return self.subject if redundant else f"{self.subject}: {self.detail}"


class Reliance(Stored):
    """What the catalog said when a decision was made, by display name."""

    columns: dict[str, dict[str, str]] = Field(default_factory=dict)
    """For each table, the columns used and their types."""
    keys: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each table that is joined on a key, with that key."""
    joins: tuple[str, ...] = ()
    """The accepted joins that are used."""
    views: dict[str, str] = Field(default_factory=dict)
    """For each view that is read, the digest of its definition."""
    definitions: dict[str, str] | None = None
    """For each measure, segment or wiki page that was accepted, the digest of what it said."""


class SeenRows(Stored):
    """Which rows a gate showed, or a decision stands for. It holds none of their values."""

    version: str
    binds: str
    """The hash of the SQL that gave them, and of all that it rests on."""
    sha256: str
    row_count: int
    time_zone: str | None = None
    held: tuple[str, ...] | None = None
    """The conditions that they met, which a refresh tests again."""


class Decision(Choice):
    """A choice that was accepted: one line of the ledger."""

    version: Version1 = 1
    who: str = ""
    at: datetime | None = None
    phase: str | None = Field(default=None, pattern=f"^({'|'.join(PHASES)}|done)$")
    gate: str | None = None
    """The gate that it answered."""
    binds: str | None = None
    """Of an approval: the hash of what was approved and of all that it rests on."""
    content: str | None = None
    """Of an approval: the text that was approved."""
    statement: str | None = None
    """Of the final SQL's approval: that text on top of the CTEs that it reads."""
    warnings: tuple[str, ...] | None = None
    """The warnings that the reviewer overruled with it."""
    relies_on: Reliance | None = None
    rows: SeenRows | None = None
    struck_out: tuple[str, ...] | None = None
    """Of F3's approval: the assumptions that its gates showed, and the reviewer took out."""
    follows: str | None = None
    """The seal of the line before it, which shows if that one is removed or changed."""
    more: int | None = None
    """How many of the following lines belong to the same response."""

    @property
    def seal(self) -> str:
        said = self.type, self.subject, self.detail, self.rationale, self.who, self.at
        covered = self.content, self.statement, self.warnings, self.rows and self.rows.sha256
        return hashlib.sha256(to_json((said, covered))).hexdigest()[:12]

    @property
    def checked(self) -> bool:
        """Whether a scan vouched for its names. It did not if the line was typed by hand."""
        return self.phase is not None and not self.warnings


class Sealed(Stored):
    """The last decision of one write."""

    version: Version1 = 1
    type: str
    seal: str


@dataclass(frozen=True)
class Ledger:
    path: Path
    decisions: Sequence[Decision]
    size: int
    """The bytes that hold `decisions`. Any after them are a write that was cut short."""
    length: int
    """Of the file, when it was read."""

    def append(self, decisions: Sequence[Decision]) -> None:
        """All or none, on disk when this returns. Hold the session's lock since reading."""
        before = next((each for each in reversed(self.decisions) if each.at), None)  # not by hand
        text = ""
        for at, decision in enumerate(decisions, 1):
            links = {"follows": before and before.seal, "more": len(decisions) - at or None}
            text += decision.model_copy(update=links).model_dump_json(exclude_none=True) + "\n"
            before = decision
        with self.path.open("r+b", buffering=0) as file:
            # The session's lock does not hold back git or an editor, and goes with .thoth/.
            fcntl.flock(file, fcntl.LOCK_EX)
            if os.fstat(file.fileno()).st_size != self.length:
                raise Refused(f"{self.path} changed meanwhile, so nothing was recorded. Try again.")
            file.truncate(self.size)
            file.seek(max(self.size - 1, 0))
            unended = file.read(1) not in (b"", b"\n")
            unwritten = memoryview(b"\n" * unended + text.encode())
            try:
                while unwritten:
                    unwritten = unwritten[file.write(unwritten) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(self.size)  # what was reported as failed must not count later
                raise
            for last in decisions[-1:]:
                # The decisions stand without it.
                with suppress(OSError), self.path.with_name(SEALS).open("a") as seals:
                    seals.write(Sealed(type=last.type, seal=last.seal).model_dump_json() + "\n")


def read_seals(path: Path) -> list[Sealed]:
    """A line that a crash or a merge has damaged shows nothing, and is passed over."""
    lines = path.read_bytes().removeprefix(BOM_UTF8).splitlines() if path.exists() else []
    return list(filter(None, (_unless_damaged(line, Sealed, path) for line in lines)))


@without_collecting()
def read_ledger(path: Path) -> Ledger:
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        raise ThothError(f"{path} is missing. Restore it from version control.") from None
    offset = size = len(BOM_UTF8) if content.startswith(BOM_UTF8) else 0
    lines = content[offset:].split(b"\n")
    decisions: list[Decision] = []
    whole = expected = 0
    for number, line in enumerate(lines, 1):
        offset += len(line) + 1
        if not line.strip():
            continue
        try:
            decision = _parse(line)
        except ValidationError as error:
            if number == len(lines) and _is_cut_short(line, error):
                break
            raise DamagedLedger(explain(error, f"{path}, line {number}")) from None
        if expected and (decision.more or 0) != expected - 1:
            raise DamagedLedger(f"{path}, line {number}: part of the response before it is missing")
        decisions.append(decision)
        expected = decision.more or 0
        if not expected:
            whole, size = len(decisions), min(offset, len(content))
    return Ledger(path, decisions[:whole], size, len(content))


def _parse(line: bytes) -> Decision:
    try:
        return Decision.model_validate_json(line)
    except ValidationError as error:
        if any(problem["input"] is not None or not problem["loc"] for problem in error.errors()):
            raise
    given = from_json(line)  # a script's `"detail": null` means no detail
    return Decision.model_validate({key: each for key, each in given.items() if each is not None})


def _is_cut_short(line: bytes, error: ValidationError) -> bool:
    """Tell a torn write from a whole line with a typo, which the next append must not erase."""
    problem = error.errors()[0]
    typed_whole = line.rstrip().endswith(b"}") and "EOF" not in problem["msg"]
    return problem["type"] == "json_invalid" and not typed_whole
