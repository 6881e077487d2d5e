"""The final SQL as it may be run: approved, fresh, and with the CTEs that it reads."""

from dataclasses import dataclass

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.approvals import refuse_errors
from thoth_pipeline.review.ledger import Decision, Stored
from thoth_pipeline.review.session import Session
from thoth_pipeline.review.staleness import require_fresh
from thoth_pipeline.review.state import State


class Source(Stored):
    table: str
    """A display name."""
    column: str


class OutputColumn(Stored):
    name: str
    sources: tuple[Source, ...]
    """The base columns that it is made from."""


@dataclass(frozen=True)
class ApprovedSql:
    sql: str
    binds: str
    """A hash of the SQL and of all that it rests on."""
    approval: Decision
    columns: tuple[OutputColumn, ...]


def approved_sql(session: Session, state: State | None = None) -> ApprovedSql:
    """Refused, with the cause, if it is unapproved or stale. It never asks the warehouse."""
    from thoth_pipeline.review.findings import check_final_sql  # sqlglot
    from thoth_pipeline.review.statements import Composer

    state = state or session.state()
    if not (approval := state.sql_approval):
        raise Refused(f"The final SQL of {session.id} is not approved: it is in {state.phase}.")
    require_fresh(session, state)
    check = check_final_sql(session, state)
    refuse_errors("The approved SQL no longer passes its checks", check.findings)
    composer = Composer(session, state)
    columns = tuple(
        OutputColumn(
            name=column.name,
            sources=tuple(
                Source(table=table, column=name)
                for table, name in sorted(
                    (ref.display(composer.driver), n) for ref, n in column.sources
                )
            ),
        )
        for column in check.lineage.columns
    )
    sql = composer.statement(state.drafts.final_sql)
    return ApprovedSql(sql, state.hash_of("F7"), approval, columns)
