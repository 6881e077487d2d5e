"""Whether the warehouse still is what a session's decisions took it for. It reads the catalog."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.structure import is_redefined
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.sessions.decision_names import join_text
from thoth_pipeline.review.sessions.definitions import redefined
from thoth_pipeline.review.sessions.kinds import EvidenceAccepted, FormulaApproved, Promotion
from thoth_pipeline.review.sessions.ledger import Reliance
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State

if TYPE_CHECKING:
    from thoth_pipeline.catalog.catalog import Catalog


def stale_causes(
    session: Session, state: State | None = None, catalog: "Catalog | None" = None
) -> list[str]:
    """One sentence for each thing that the session uses and that has changed."""
    reliance = relied_on(state or session.state())
    if not reliance.columns:
        return []
    return causes(session.project, reliance, catalog or session.catalog())


def causes(project: Project, reliance: Reliance, catalog: "Catalog") -> list[str]:
    definitions = redefined(project, catalog.connection, reliance)
    return [*changes_since(reliance, catalog), *definitions.values()]


def relied_on(state: State) -> Reliance:
    """What its decisions take from the catalog. Where two differ, the later one counts."""
    promoted = {*state.curation.tables, *state.curation.columns}
    promotions = state.history.latest(Promotion).values()
    decisions = [each for each in promotions if each.subject in promoted]
    decisions += [
        *state.history.standing(FormulaApproved),
        *state.history.standing(EvidenceAccepted),
    ]
    decisions += filter(None, [*state.cte_approvals.values(), state.sql_approval])
    columns: dict[str, dict[str, str]] = {}
    reliances = [decision.relies_on for decision in decisions if decision.relies_on]
    for reliance in reliances:
        for table, types in reliance.columns.items():
            columns.setdefault(table, {}).update(types)
    return Reliance(
        columns=columns,
        keys=tuple(dict.fromkeys(key for each in reliances for key in each.keys)),
        joins=tuple(dict.fromkeys(join for each in reliances for join in each.joins)),
        views={view: digest for each in reliances for view, digest in each.views.items()},
        definitions={n: d for each in reliances for n, d in (each.definitions or {}).items()},
    )


def changes_since(reliance: Reliance, catalog: "Catalog") -> Iterator[str]:
    doubted = set(reliance.joins)
    for name, types in reliance.columns.items():
        table = catalog.find_table(split_name(name))
        if table is None:
            yield f"The table {name} was dropped."
            continue
        if _redefined(table, reliance.views.get(name)):
            yield f"The view {name} was redefined."
        doubted -= {join_text(join, catalog.dialect) for join in table.joins}
        for column_name, had in types.items():
            display = table.ref.display(catalog.dialect, column_name)
            column = table.find_column(column_name)
            if column is None:
                yield f"The column {display} was dropped."
            elif column.native_type.casefold() != had.casefold():
                yield f"The column {display} was retyped from {had} to {column.native_type}."
        for key in (key for keyed, key in reliance.keys if keyed == name):
            if not any(set(held) <= set(key) for held in table.keys):
                yield f"The key ({', '.join(key)}) of {name} no longer holds."
    for join in catalog.joins() if doubted else ():
        if join.status == "rejected" and (text := join_text(join, catalog.dialect)) in doubted:
            yield f"The join {text} has been rejected."


def _redefined(table: TableDetails, digest: str | None) -> bool:
    """A scan that could not read a view's definition says nothing about it."""
    return bool(digest) and (table.kind == "table" or is_redefined(digest, table.definition_digest))
