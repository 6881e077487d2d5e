"""The versions of a session's answer: one folder for each run of its SQL, under datamart/.

The link `datamart/current` turns only to rows that may be used: those of approved SQL, and after
the signature those of a refresh that passed its tests or that a reviewer accepted.
"""

import hashlib
import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from thoth_pipeline.project.documents import Version1, write_json
from thoth_pipeline.project.errors import UnknownName
from thoth_pipeline.project.files import sync_to_disk
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.queries.final_sql import OutputColumn
from thoth_pipeline.review.sessions import kinds
from thoth_pipeline.review.sessions.history import History
from thoth_pipeline.review.sessions.ledger import (
    Decision,
    Reliance,
    SeenRows,
    Stored,
    read_rebuildable,
)
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State

PARQUET = "answer.parquet"
DUCKDB = "answer.duckdb"
PROVENANCE = "provenance.json"
CURRENT = "current"
VERSION = re.compile(r"\d{8}-\d{6}-\d{6}")
"""The folders that are Thoth's. Anything else in datamart/ is somebody's own."""

AnswerState = Literal["unsigned", "signed", "refreshed", "held_back"]


class AnswerColumn(OutputColumn):
    type: str
    """Arrow's name for it."""


class Overruled(Stored):
    warning: str
    reason: str
    who: str

    @property
    def words(self) -> str:
        return f"{self.warning} Overruled by {self.who}: {self.reason}"


class Provenance(Stored):
    version: Version1 = 1
    state: AnswerState = "unsigned"
    """`signed` only if a reviewer saw these very rows."""
    signed_by: str | None = None
    """Who signed the rows or, of a refresh, the SQL."""
    signed_at: datetime | None = None
    overruled: tuple[Overruled, ...] = ()
    moved: tuple[str, ...] = ()
    """Of a refresh: how it differs from the rows that were signed last."""
    failures: tuple[str, ...] = ()
    """What no longer holds: since the signature for a refresh, and otherwise since the scan."""
    session: str
    connection: str
    question: str
    assumptions: tuple[str, ...]
    sql: str
    """The whole statement that was run."""
    binds: str
    """The hash that its approval holds."""
    scan: str
    """The latest one when it was written."""
    time_zone: str | None = None
    """The connection's, in which the SQL ran."""
    written_at: datetime
    row_count: int
    columns: tuple[AnswerColumn, ...]
    parquet_sha256: str
    held: tuple[str, ...] | None = None
    """The conditions that these rows met. None if a release before 0.3 wrote them."""
    relies_on: Reliance | None = None
    reopenings: int = 0
    """How often the reviewer had gone back. Once they do again, the SQL must run again."""
    decisions: tuple[Decision, ...]
    """The decisions that were in effect."""

    @property
    def id(self) -> str:
        return version_id(self.written_at)

    @property
    def rows(self) -> SeenRows:
        return SeenRows(
            version=self.id,
            binds=self.binds,
            sha256=self.parquet_sha256,
            row_count=self.row_count,
            time_zone=self.time_zone,
            held=self.held,
        )

    @property
    def label(self) -> str:
        """What every interface and export says of these rows."""
        signed = f"{self.signed_by} on {self.signed_at:%F}" if self.signed_at else self.signed_by
        return {
            "unsigned": "Not signed",
            "signed": f"Signed by {signed}",
            "refreshed": f"Refreshed on {self.written_at:%F} from SQL signed by {signed}",
            "held_back": f"Held back on {self.written_at:%F}",
        }[self.state]

    @property
    def remarks(self) -> list[str]:
        """All that whoever uses these rows should be told, a sentence each."""
        return [f"{self.label}.", *self.moved, *self.caveats]

    @property
    def caveats(self) -> list[str]:
        """What was found wrong with these rows, and let through or not."""
        failed = self.failures if self.state != "signed" else ()  # or they are among the overruled
        return [*failed, *(each.words for each in self.overruled)]

    @property
    def about(self) -> str:
        """For a comment or a file's metadata. Not what moved, which holds the answer's values."""
        return "\n".join([self.question, *self.assumptions, f"{self.label}.", *self.caveats])


@dataclass(frozen=True)
class Datamart:
    folder: Path
    provenance: Provenance
    state: AnswerState = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "state", self.provenance.state)

    @property
    def parquet(self) -> Path:
        return self.folder / PARQUET

    @property
    def duckdb(self) -> Path:
        """It holds one table, `answer`."""
        return self.folder / DUCKDB

    def is_intact(self) -> bool:
        return checksum(self.parquet) == self.provenance.parquet_sha256


def version_id(written_at: datetime) -> str:
    return f"{written_at:%Y%m%d-%H%M%S-%f}"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def datamart_dir(session: Session) -> Path:
    return session.folder / "datamart"


def read_version(folder: Path, history: History) -> Datamart | None:
    if all((folder / name).is_file() for name in (PARQUET, DUCKDB, PROVENANCE)):
        provenance = read_rebuildable(folder / PROVENANCE, Provenance)
        return Datamart(folder, _labelled(provenance, history)) if provenance else None
    return None


def list_versions(session: Session, state: State) -> list[Datamart]:
    """Oldest first."""
    folders = sorted(
        each for each in datamart_dir(session).glob("*") if VERSION.fullmatch(each.name)
    )
    return list(filter(None, (read_version(folder, state.history) for folder in folders)))


def find_version(session: Session, state: State, name: str) -> Datamart:
    """By its id, or the newest that is `signed` or `held_back`."""
    versions = list_versions(session, state)
    for each in reversed(versions):
        if name in (each.provenance.id, each.state):
            return each
    raise UnknownName("version of the answer", name, [each.provenance.id for each in versions[-3:]])


def signatures(decisions: Iterable[Decision]) -> list[Decision]:
    """The decisions that sign rows: closing F8, and accepting a refresh."""
    return [
        each
        for each in decisions
        if kinds.kind_of(each) is kinds.RefreshAccepted
        or (kinds.kind_of(each) is kinds.PhaseApproved and each.phase == "F8")
    ]


def covers(signature: Decision, provenance: Provenance) -> bool:
    if rows := signature.rows:
        return (rows.binds, rows.sha256) == (provenance.binds, provenance.parquet_sha256)
    # Before 0.3 a signature held no checksum, and only the latest rows were ever kept.
    unchanged = provenance.held is None and not signatures(provenance.decisions)
    return unchanged and signature.at is not None and provenance.written_at <= signature.at


def overruled_in(decisions: Iterable[Decision]) -> tuple[Overruled, ...]:
    found = {
        warning: Overruled(warning=warning, reason=each.rationale, who=each.who)
        for each in decisions
        if issubclass(kinds.kind_of(each), (kinds.Approval, kinds.RefreshAccepted))
        for warning in each.warnings or ()
    }
    return tuple(found.values())


def _labelled(provenance: Provenance, history: History) -> Provenance:
    """The file may lag behind the ledger: after a crash, or if an earlier release wrote it."""
    if provenance.state == "signed":
        return provenance
    of_rows = [each for each in signatures(history.decisions) if covers(each, provenance)]
    if provenance.state == "held_back":  # even the signed rows again do not pass a failed test
        of_rows = [each for each in of_rows if each.subject == provenance.id]
    signature = next(reversed(of_rows or signatures(provenance.decisions)), None)
    update: dict[str, object] = {"overruled": overruled_in([*provenance.decisions, *of_rows[-1:]])}
    if signature:
        unseen = "held_back" if provenance.state == "held_back" else "refreshed"
        state = "signed" if of_rows else unseen
        update |= {"state": state, "signed_by": signature.who, "signed_at": signature.at}
    return provenance.model_copy(update=update)


def store_provenance(folder: Path, provenance: Provenance, state: State) -> None:
    """Write provenance.json with the decisions now in effect, and the state that they give it."""
    unseen = "held_back" if provenance.state == "held_back" else "unsigned"
    lapsed = None if state.phase == DONE else state.history.closing("F8")  # by an edit
    decisions = tuple(each for each in state.history.in_effect() if each is not lapsed)
    now = provenance.model_copy(update={"decisions": decisions, "state": unseen})
    write_json(folder / PROVENANCE, _labelled(now, state.history))


def make_current(session: Session, version: str) -> None:
    """Hold the session's lock."""
    state, link = session.state(), datamart_dir(session) / CURRENT
    if link.is_dir() and not link.is_symlink():  # a copy of the project followed the link
        copied = read_version(link, state.history)
        known = {each.provenance.id for each in list_versions(session, state)}
        if copied and copied.provenance.id not in known:
            link.rename(link.with_name(copied.provenance.id))
        else:
            shutil.rmtree(link)
    datamart = find_version(session, state, version)
    store_provenance(datamart.folder, datamart.provenance, state)
    draft = datamart.folder / CURRENT
    draft.unlink(missing_ok=True)
    draft.symlink_to(datamart.folder.name, target_is_directory=True)
    draft.replace(link)
    sync_to_disk(link.parent)


def prune(session: Session) -> None:
    """Signed rows stay for good. Hold the session's lock and the datamart's."""
    state, home = session.state(), datamart_dir(session)
    versions = list_versions(session, state)
    seen = [state.sql_approval, *signatures(state.history.decisions)]
    named = {each.rows.version for each in seen if each and each.rows}
    signed = [each for each in versions if each.state == "signed"]
    first_copies = {
        (each.provenance.binds, each.provenance.parquet_sha256): each for each in signed[::-1]
    }
    refreshes = [
        each
        for each in versions
        if each.state in ("signed", "refreshed") and each not in first_copies.values()
    ]
    kept = [
        *first_copies.values(),
        *refreshes[-session.project.config.datamarts.keep :],
        *versions[-1:],  # it may await approval or acceptance
        # The ledger alone says that older releases' rows were signed, and it may have lost lines.
        *(each for each in versions if each.provenance.held is None or each.provenance.id in named),
    ]
    in_use = {(home / CURRENT).resolve(), *(each.folder.resolve() for each in kept)}
    for folder in (*(each.folder for each in versions), *home.glob(".*.tmp")):
        if folder.resolve() not in in_use:
            shutil.rmtree(folder, ignore_errors=True)
