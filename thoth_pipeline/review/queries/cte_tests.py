"""F6's test: run one CTE on top of those before it, and measure what it gives."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

from thoth_pipeline.privacy.masking.always import always_masked
from thoth_pipeline.privacy.masking.error_messages import without_values
from thoth_pipeline.probe.run import guarded_counts, run_probe
from thoth_pipeline.project.errors import NotFound, Refused
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.queries.catalog_dependencies import reliance_of
from thoth_pipeline.review.queries.cte_results import (
    CteResult,
    JoinStep,
    current_results,
    store_result,
)
from thoth_pipeline.review.queries.findings import check_cte
from thoth_pipeline.review.queries.join_counts import counting_queries
from thoth_pipeline.review.queries.previews import keep_preview
from thoth_pipeline.review.queries.statements import Composer, Cte
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.text.spelling import closest, did_you_mean
from thoth_pipeline.warehouse.base import WarehouseError

PREVIEW_ROWS = 10


def run_cte_test(session: Session, name: str | None = None) -> CteResult:
    """Test that CTE, or the next one, and store the result. A failure is a result too."""
    state = session.state()
    name = name or state.next_cte
    if name is None and not state.drafts.plan:
        raise NotFound("No CTE is planned. Name them with `tht cte plan`.")
    if name is None:
        raise NotFound("No CTE is waiting for approval. Name one to test it again.")
    state.require_turn(name)
    composer = Composer(session, state)
    test = _Test(session, state, composer, composer.cte(name))
    started = datetime.now(UTC)
    try:
        measured = test.measure()
        storable = measured.get("failure")
    except WarehouseError as error:
        measured = {"failure": str(error)}
        storable = without_values(str(error), test.cte.body)
    lineage = check_cte(session, state, name).lineage
    result = CteResult(
        name=name,
        binds=state.cte_hashes[name],
        tested_at=started,
        passed=not measured.get("failure"),
        relies_on=reliance_of(lineage, composer.catalog, test.cte.grain),
        **measured,
    )
    store_result(session, result.model_copy(update={"preview": (), "failure": storable}))
    keep_preview(session, result, composer.catalog.version)
    return result


@dataclass(frozen=True)
class _Test:
    session: Session
    state: State
    composer: Composer
    cte: Cte

    def measure(self) -> dict[str, Any]:
        name, quote = self.cte.name, self.composer.dialect.quote
        project, connection = self._project, self.session.connection
        shown = run_probe(
            project,
            connection,
            self.composer.on_cte(name, f"SELECT * FROM {name}"),
            row_limit=PREVIEW_ROWS,
            caller=self._caller,
            timeout=project.connection(connection).settings.probe.answer_timeout,
        )
        headers = shown.headers
        found: dict[str, Any] = {"headers": headers, "preview": shown.rows}
        if twice := [header for header, count in Counter(headers).items() if count > 1]:
            return found | {"failure": f"It has two columns named {twice[0]}. Rename one."}
        # On ClickHouse, an alias would hide a column of the same name.
        filled = ", ".join(f"COUNT({quote(h)}) AS thoth_{at}" for at, h in enumerate(headers))
        select = f"SELECT COUNT(*) AS thoth_rows, {filled} FROM {name}"
        rows, *counts = self._counts(self.composer.on_cte(name, select))
        nulls = {header: rows - count for header, count in zip(headers, counts, strict=True)}
        found |= {"row_count": rows, "nulls": nulls, "joins": tuple(self._join_steps())}
        return found | self._grain(headers)

    def _grain(self, headers: list[str]) -> dict[str, Any]:
        known = {header.casefold(): header for header in headers} | {h: h for h in headers}
        grain = []
        for stated in self.cte.grain:
            if not (column := known.get(stated, known.get(stated.casefold()))):
                hint = did_you_mean(closest(stated, headers))
                return {"failure": f"Its grain names {stated!r}, which is not its column.{hint}"}
            grain.append(column)
        if not grain:
            return {}
        name, keys = self.cte.name, ", ".join(map(self.composer.dialect.quote, grain))
        groups = f"SELECT 1 AS thoth_one FROM {name} GROUP BY {keys} HAVING COUNT(*) > 1"
        select = f"SELECT COUNT(*) AS n FROM ({groups}) repeated"
        (repeated,) = self._counts(self.composer.on_cte(name, select))
        failure = f"Its grain is not unique: {repeated:,} values of {', '.join(grain)} repeat."
        return {
            "grain": grain,
            "grain_unique": not repeated,
            "failure": failure if repeated else None,
        }

    def _join_steps(self) -> Iterator[JoinStep]:
        composer = self.composer
        earlier = composer.needed(self.cte.reads, composer.before(self.cte.name))
        tested = {
            name.casefold(): each.headers for name, each in current_results(self.state).items()
        }
        for joins, select in counting_queries(self.cte.query.tree, composer.catalog, tested):
            # A join that cannot stand alone, such as a recursive one, is not counted.
            with suppress(WarehouseError, Refused):
                counts = self._counts(composer.prefixed(earlier, select))
                for join, (before, after) in zip(joins, pairwise(counts), strict=True):
                    yield JoinStep(join=join, rows_before=before, rows_after=after)

    def _counts(self, sql: str) -> list[int]:
        return guarded_counts(self._project, self.session.connection, sql, caller=self._caller)

    @property
    def _caller(self) -> str:
        return f"cte test {self.session.id}"

    @property
    def _project(self) -> Project:
        """A preview is kept on disk and may reach a model, so it is masked whatever is set."""
        return always_masked(self.session.project)
