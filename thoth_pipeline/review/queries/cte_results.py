"""cte_tests.json: what each CTE gave when it was last run."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from thoth_pipeline.project.documents import Version1, write_json
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.sessions.drafts import CTE_TESTS
from thoth_pipeline.review.sessions.ledger import Reliance, Stored, read_rebuildable
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.staleness import changes_since
from thoth_pipeline.review.sessions.state import State

Rows = tuple[tuple[bool | int | float | str | None, ...], ...]


class JoinStep(Stored):
    join: str
    rows_before: int
    rows_after: int


class CteResult(Stored):
    name: str
    binds: str
    """The hash of the CTE that was run, and of all that it rests on."""
    tested_at: datetime
    failure: str | None = None
    passed: bool
    row_count: int | None = None
    nulls: dict[str, int] = Field(default_factory=dict)
    """The number of nulls in each column."""
    grain: tuple[str, ...] = ()
    grain_unique: bool | None = None
    joins: tuple[JoinStep, ...] = ()
    """Counted before WHERE and GROUP BY."""
    headers: tuple[str, ...] = ()
    preview: Rows = ()
    """The first rows, with personal values masked. Empty as stored: see `previews`."""
    relies_on: Reliance = Field(default_factory=Reliance)


class CteResults(Stored):
    version: Version1 = 1
    tests: dict[str, CteResult] = Field(default_factory=dict)


class CteStatus(Stored):
    name: str
    status: Literal["unwritten", "untested", "failed", "passed", "approved"]
    result: CteResult | None


def cte_statuses(state: State) -> list[CteStatus]:
    results = current_results(state)

    def status(name: str) -> str:
        if name in state.cte_approvals:
            return "approved"
        if name in results:
            return "passed" if results[name].passed else "failed"
        return "untested" if state.drafts.cte(name) else "unwritten"

    return [
        CteStatus(name=name, status=status(name), result=results.get(name))
        for name in state.drafts.plan
    ]


def current_results(state: State) -> dict[str, CteResult]:
    """The results that are of the CTEs as they are now, in the plan's order."""
    stored = _read(state)
    hashes = state.cte_hashes.items()
    return {name: stored[name] for name, binds in hashes if _is_of(stored.get(name), binds)}


def valid_result(session: Session, state: State, name: str) -> CteResult | None:
    """None if the CTE, or what it reads in the warehouse, has changed since its last test."""
    result = current_results(state).get(name)
    return None if result and any(changes_since(result.relies_on, session.catalog())) else result


def require_passed_test(session: Session, state: State, name: str) -> CteResult:
    result = valid_result(session, state, name)
    if result is None:
        raise Refused(f"The CTE {name} has not been tested as it is now. Run `tht cte test`.")
    if not result.passed:
        raise Refused(f"The CTE {name} failed its test: {result.failure}")
    return result


def store_result(session: Session, result: CteResult) -> None:
    """Refused if the CTE was edited while it ran. An older result never replaces a newer one."""
    with session.lock():
        state = session.state()
        if state.cte_hashes.get(result.name) != result.binds:
            raise Refused(f"The CTE {result.name} changed while it was tested. Test it again.")
        stored = _read(state)
        other = stored.get(result.name)
        if not (other and other.binds == result.binds and other.tested_at > result.tested_at):
            stored[result.name] = result
        tests = {name: stored[name] for name in state.drafts.plan if name in stored}
        write_json(session.folder / CTE_TESTS, CteResults(tests=tests))


def _is_of(result: CteResult | None, binds: str) -> bool:
    return result is not None and result.binds == binds


def _read(state: State) -> dict[str, CteResult]:
    stored = read_rebuildable(state.drafts.folder / CTE_TESTS, CteResults)
    return dict(stored.tests) if stored else {}
