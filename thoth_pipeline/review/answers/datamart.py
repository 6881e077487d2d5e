"""The whole answer of a session's SQL: running it, finding it, and refreshing it.

The SQL runs once, before it is approved. That run's rows are the ones that are signed, and every
later run is a refresh, which becomes current only if what held at signing still does.
"""

import shutil
from contextlib import AbstractContextManager, ExitStack, closing
from datetime import UTC, datetime
from itertools import takewhile
from typing import TYPE_CHECKING, cast

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import locked, staged, sync_to_disk
from thoth_pipeline.project.merging import merge_by_line
from thoth_pipeline.review.answers import versions
from thoth_pipeline.review.answers.ledger_check import require_sound_ledger
from thoth_pipeline.review.answers.versions import AnswerColumn, Datamart, Provenance
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.queries.final_sql import (
    CheckedSql,
    approved_sql,
    checked_sql,
    require_approved,
)
from thoth_pipeline.review.sessions import kinds
from thoth_pipeline.review.sessions.ledger import Decision
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State

if TYPE_CHECKING:
    from thoth_pipeline.review.answers.conditions import Conditions
    from thoth_pipeline.review.answers.movement import Figures

THOTH = "thoth"
"""Who ran a refresh, if no person did."""


class HeldBack(Refused):
    """A refresh failed a test. Its rows wait for a reviewer, and the last good ones stay."""

    def __init__(self, session: Session, held: Decision) -> None:
        failures = " ".join(held.warnings or ())
        where = f"--session {session.id} --version {held.subject}"
        super().__init__(
            f"The new rows are held back, and the last good answer stays. {failures}\n"
            f"Look at them with `tht datamart show {where}`. If they are right, "
            f"`tht datamart accept {where} --rationale WHY` makes them current."
        )


def stored_datamart(session: Session, state: State | None = None) -> Datamart | None:
    """What `datamart/current` holds, which may be of SQL that is no longer approved."""
    history = (state or session.state()).history
    return versions.read_version(versions.datamart_dir(session) / versions.CURRENT, history)


def current_datamart(session: Session, state: State | None = None) -> Datamart | None:
    """The rows of the approval that holds now. Those of an earlier approval do not count, even of
    the same SQL, since the warehouse may have changed in between."""
    state = state or session.state()
    if not (approval := state.sql_approval):
        return None
    datamart = stored_datamart(session, state)
    if datamart and approval in datamart.provenance.decisions:
        return datamart
    if datamart is None and (versions.datamart_dir(session) / versions.CURRENT).exists():
        return None  # it is damaged
    # The link turns only after the decision is in the ledger.
    rows = (state.signature or approval).rows
    kept = versions.list_versions(session, state) if rows else ()
    return next((each for each in kept if each.provenance.rows == rows), None)


def require_datamart(session: Session, state: State, version: str | None = None) -> Datamart:
    """The current answer. A `version` is given out even if the session has moved on or is stale."""
    if version:
        datamart: Datamart | None = versions.find_version(session, state, version)
    else:
        require_approved(session, state)
        datamart = current_datamart(session, state)
    if datamart is None:
        raise Refused("The approved SQL has no datamart yet. Write it with `tht datamart write`.")
    if not datamart.is_intact():
        raise Refused(
            f"{datamart.parquet} has changed since it was written. "
            "Write it again with `tht datamart write`."
        )
    return datamart


def latest_run(session: Session, state: State) -> Datamart | None:
    """In F7, the rows of the SQL as it is now, unless the reviewer has gone back since it ran."""
    wanted = state.hash_of("F7"), len(state.history.ever(kinds.PhaseReopened))
    for datamart in versions.list_versions(session, state)[-1:]:
        run = datamart.provenance
        if (run.binds, run.reopenings) == wanted and not versions.signatures(run.decisions):
            return datamart
    return None


def rows_to_approve(session: Session, state: State) -> Datamart | None:
    """What the reviewer must be shown in F7 and in F8."""
    return latest_run(session, state) if state.phase == "F7" else current_datamart(session, state)


def held_refresh(state: State) -> Decision | None:
    """The refresh that waits for a reviewer, if the last one failed a test."""
    last = _last_refresh(state)
    return last if last and kinds.kind_of(last) is kinds.RefreshHeldBack else None


def run_final_sql(session: Session, state: State, *, again: bool = False) -> Datamart:
    """Run SQL that awaits approval, unless it has run already. Refused if it cannot run.

    This may take long, so do not hold the session's lock. `state` need not be on disk yet.
    """
    from thoth_pipeline.privacy.masking.error_messages import without_values
    from thoth_pipeline.warehouse.base import Disconnected, WarehouseError

    checked = checked_sql(session, state, "The final SQL cannot be approved")
    with _lock(session):
        run = None if again else latest_run(session, state)
        if run and run.provenance.relies_on == checked.relies_on and run.is_intact():
            return run
        try:
            run = _build(session, state, checked)
        except Disconnected:
            raise
        except WarehouseError as error:  # a gate keeps this text, and an assistant may read it
            cause = without_values(str(error), checked.sql)
            raise Refused(f"The final SQL does not run: {cause}") from None
        with session.lock():
            versions.prune(session)
        return run


def ensure_datamart(session: Session) -> Datamart:
    """The current answer, written first if this machine lacks it."""
    with _lock(session):
        state = session.state()
        datamart = current_datamart(session, state)
        if not (datamart and datamart.is_intact()):
            if held := held_refresh(state):  # running it again would only add a line to the ledger
                raise HeldBack(session, held)
            return _write(session, state, THOTH)
        if datamart.folder.name == versions.CURRENT:
            return datamart
        with session.lock():
            versions.make_current(session, datamart.provenance.id)
        return require_datamart(session, state)


def write_datamart(session: Session, who: str = THOTH) -> Datamart:
    """Run the approved SQL again. Refused if it is unapproved or stale, before or after the run,
    or if the ledger was changed. Raises `HeldBack` if the new rows fail a test."""
    with _lock(session):
        state = session.state()
        require_sound_ledger(session, state)
        return _write(session, state, who)


def _lock(session: Session) -> AbstractContextManager[None]:
    return locked(session.project.lock_path(f"datamart-{session.id}"))


def _write(session: Session, state: State, who: str) -> Datamart:
    approved, signature = approved_sql(session, state), state.signature
    if signature:
        require_sound_ledger(session, state)
    provenance = _build(session, state, approved, signature).provenance
    with session.lock():
        try:
            now = session.state()
            if (
                approved_sql(session, now).approval != approved.approval
                or now.signature != signature
            ):
                raise Refused("The session changed while its answer was written. Write it again.")
        except Refused:
            shutil.rmtree(versions.datamart_dir(session) / provenance.id)
            raise
        if signature:
            _record_refresh(session, signature, provenance, who)
        if provenance.state != "held_back":
            versions.make_current(session, provenance.id)
        versions.prune(session)
        now = session.state()
        if held := held_refresh(now):
            raise HeldBack(session, held)
        return cast(Datamart, stored_datamart(session, now))


def _last_refresh(state: State, *wanted: kinds.KindType) -> Decision | None:
    """The last decision about a refresh since the answer was signed."""
    if signature := state.signature:
        since = takewhile(lambda each: each is not signature, reversed(state.history.decisions))
        return next(
            (d for d in since if issubclass(kinds.kind_of(d), wanted or kinds.OfRefresh)), None
        )
    return None


def _record_refresh(
    session: Session, signature: Decision, provenance: Provenance, who: str
) -> None:
    """Only counts: the ledger goes into version control, and the answer's values do not."""
    from thoth_pipeline.review.answers.movement import counted_change

    kind = kinds.RefreshHeldBack if provenance.state == "held_back" else kinds.AnswerRefreshed
    signed = (signature.rows or provenance.rows).row_count
    detail = counted_change(signed, provenance.row_count) if signature.rows else ""
    line = Decision(
        **kind.on(provenance.id, detail).model_dump(),
        who=who,
        at=datetime.now(UTC),
        phase=DONE,
        warnings=provenance.failures or None,
        rows=provenance.rows.model_copy(update={"held": None}),
    )
    merge_by_line(session.folder, "*.jsonl")  # two clones may each refresh
    session.ledger().append([line])


def _build(
    session: Session, state: State, checked: CheckedSql, signature: Decision | None = None
) -> Datamart:
    """A new version, which is not current yet. With a `signature`, it is a refresh."""
    import pyarrow.parquet as pq  # reading a provenance needs none of these

    from thoth_pipeline.probe.run import guarded_batches
    from thoth_pipeline.review.answers.answer_files import write_duckdb, write_parquet
    from thoth_pipeline.review.answers.conditions import Conditions
    from thoth_pipeline.review.answers.movement import figures_of
    from thoth_pipeline.review.answers.redefinitions import require_same_meaning
    from thoth_pipeline.warehouse.registry import open_warehouse

    require_same_meaning(session, checked)
    with closing(open_warehouse(session.project.connection(session.connection))) as warehouse:
        time_zone = warehouse.time_zone()
    started = datetime.now(UTC)
    folder = versions.datamart_dir(session) / versions.version_id(started)
    # A version appears under the session's lock, so never while a gate's response is checked.
    with ExitStack() as finishing, staged(folder) as draft:
        draft.mkdir()
        parquet, caller = draft / versions.PARQUET, f"datamart {session.id}"
        write_parquet(
            guarded_batches(session.project, session.connection, checked.sql, caller=caller),
            parquet,
        )
        require_same_meaning(session, checked)  # the query may have waited for a change to commit
        schema = pq.read_schema(parquet)
        sources = checked.sources_of(schema.names)
        write_duckdb(parquet, draft / versions.DUCKDB)
        sync_to_disk(parquet)
        conditions, figures = Conditions(session, state, checked), figures_of(parquet)
        held, broken_keys = ((), ()) if signature else conditions.before_signing(figures)
        provenance = Provenance(
            session=session.id,
            connection=session.connection,
            question=state.question.text,
            assumptions=tuple(state.question.assumptions),
            sql=checked.sql,
            binds=checked.binds,
            scan=session.catalog().sync_id,
            time_zone=time_zone,
            written_at=started,
            row_count=figures.row_count,
            columns=tuple(
                AnswerColumn(name=field.name, type=str(field.type), sources=each)
                for field, each in zip(schema, sources, strict=True)
            ),
            parquet_sha256=versions.checksum(parquet),
            held=held,
            failures=broken_keys,
            relies_on=checked.relies_on,
            reopenings=len(state.history.ever(kinds.PhaseReopened)),
            decisions=(),
        )
        if signature:
            provenance = _tested(
                session, state, Datamart(draft, provenance), conditions, figures, checked
            )
        finishing.enter_context(session.lock())
        versions.store_provenance(draft, provenance, session.state())
    return Datamart(folder, provenance)


def _tested(
    session: Session,
    state: State,
    refresh: Datamart,
    conditions: "Conditions",
    figures: "Figures",
    checked: CheckedSql,
) -> Provenance:
    """The refresh's provenance, with what moved and which tests failed. A failure that a reviewer
    accepted holds nothing back for as long as it stays exactly the same."""
    from thoth_pipeline.review.answers import movement
    from thoth_pipeline.review.answers.conditions import HAS_FIGURES, HAS_ROWS, met_by

    provenance, signature = refresh.provenance, state.signature
    seen = signature.rows if signature else None
    kept = [
        v for v in versions.list_versions(session, state) if v.provenance.binds == checked.binds
    ]
    held = seen.held if seen else None
    if held is None:  # signed before 0.3, so the rows from then must tell
        then = next(
            (each for each in kept if each.provenance.held is None and each.is_intact()), None
        )
        met = met_by(movement.figures_of(then.parquet)) if then else [HAS_ROWS, HAS_FIGURES]
        held = (*met, *conditions.known)
    failures = conditions.failures(held, figures)
    if seen and seen.time_zone not in (None, provenance.time_zone):  # it moves every day's edges
        failures += (f"It ran in the time zone {provenance.time_zone}, not {seen.time_zone}.",)
    passed = _last_refresh(state, kinds.AnswerRefreshed, kinds.RefreshAccepted)
    accepted = (passed and passed.warnings) or ()
    signed = next(
        (each for each in kept[::-1] if each.state == "signed" and each.is_intact()), None
    )
    if signed:
        moved = movement.movement(
            signed.parquet, refresh.parquet, figures, checked.keys_among(figures.columns)
        )
    else:
        moved = movement.without_signed_rows(seen, provenance.rows) if seen else ()
    outcome = "refreshed" if set(failures) <= set(accepted) else "held_back"
    return provenance.model_copy(update={"state": outcome, "failures": failures, "moved": moved})
