"""The final SQL as it may be run: approved, fresh, and with the CTEs that it reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.refusals import refuse_errors
from thoth_pipeline.review.sessions.ledger import Decision, Reliance, Stored
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.staleness import stale_causes
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.sql.dialects import Dialect

if TYPE_CHECKING:
    from sqlglot import exp

    from thoth_pipeline.sql.lineage import Lineage
    from thoth_pipeline.sql.lineage import OutputColumn as Traced


class Source(Stored):
    table: str
    """A display name."""
    column: str


class OutputColumn(Stored):
    name: str
    sources: tuple[Source, ...]
    """The base columns that it is made from."""


@dataclass(frozen=True)
class CheckedSql:
    sql: str
    binds: str
    """A hash of the SQL and of all that it rests on."""
    relies_on: Reliance
    tree: "exp.Expr"
    lineage: "Lineage"
    dialect: Dialect

    @property
    def columns(self) -> tuple[OutputColumn, ...]:
        return tuple(
            OutputColumn(name=column.name, sources=self._sources(column))
            for column in self.lineage.columns
        )

    def sources_of(self, headers: Sequence[str]) -> list[tuple[Source, ...]]:
        """For each column that the warehouse returned. Since the last scan, `SELECT *` may have
        come to mean columns that nobody promoted."""
        columns = self.lineage.for_headers(headers)
        if not all(column.traced for column in columns):
            raise Refused(
                f"The warehouse returned the columns {', '.join(headers)}, which are not those "
                "that were approved. Run `tht scan`, or name the columns in the SQL."
            )
        return list(map(self._sources, columns))

    def keys_among(self, headers: Sequence[str]) -> set[str]:
        """The headers that pass on a stored whole number unchanged, such as an id or a year."""
        origins = zip(headers, (each.value.origin for each in self.lineage.fields), strict=False)
        return {name for name, at in origins if at and "int" in at.column.native_type.lower()}

    def _sources(self, column: "Traced") -> tuple[Source, ...]:
        named = sorted((ref.display(self.dialect), name) for ref, name in column.sources)
        return tuple(Source(table=table, column=name) for table, name in named)


@dataclass(frozen=True)
class ApprovedSql(CheckedSql):
    approval: Decision


def require_approved(session: Session, state: State) -> Decision:
    """The approval of the final SQL. Refused if there is none, or the session is stale."""
    if not state.sql_approval:
        raise Refused(f"The final SQL of {session.id} is not approved: it is in {state.phase}.")
    if causes := stale_causes(session, state):
        raise Refused(f"The session is stale. {' '.join(causes)} Go back and review it again.")
    return state.sql_approval


def checked_sql(session: Session, state: State, refusal: str) -> CheckedSql:
    """Refused, with its errors after `refusal`, if it has any. It reads no rows."""
    from thoth_pipeline.review.queries.catalog_dependencies import reliance_of  # sqlglot
    from thoth_pipeline.review.queries.findings import check_final_sql
    from thoth_pipeline.review.queries.statements import Composer

    check = check_final_sql(session, state)
    refuse_errors(refusal, check.findings)
    composer = Composer(session, state)
    sql, reliance = (
        composer.statement(state.drafts.final_sql),
        reliance_of(check.lineage, composer.catalog),
    )
    tree = composer.parse(sql).tree
    return CheckedSql(sql, state.hash_of("F7"), reliance, tree, check.lineage, composer.dialect)


def approved_sql(session: Session, state: State | None = None) -> ApprovedSql:
    """Refused, with the cause, if it is unapproved or stale."""
    state = state or session.state()
    approval = require_approved(session, state)
    checked = checked_sql(session, state, "The approved SQL no longer passes its checks")
    as_approved: dict[str, Any] = {
        "approval": approval,
        "relies_on": approval.relies_on or Reliance(),
    }
    return ApprovedSql(**vars(checked) | as_approved)
