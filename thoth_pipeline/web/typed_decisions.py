"""The joins, values and formulas that a reviewer types or takes back at the gate that closes F4."""

from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.sessions.kinds import FormulaApproved, GroundedValue, withdrawable
from thoth_pipeline.review.sessions.ledger import Choice
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.sql.check import check_sql


def promoted_tables_columns(catalog: Catalog, state: State) -> Iterator[str]:
    for name in state.curation.tables:
        if table := catalog.find_table(split_name(name)):
            yield from (table.ref.display(catalog.dialect, each.name) for each in table.columns)


def withdrawals(state: State) -> list[tuple[str, Choice]]:
    """Each join, value and formula that stands, in words, with the choice that takes it back."""
    return [
        (f"{kind.noun} {choice.words}", opposite.on(choice.subject))
        for kind, opposite in withdrawable().items()
        for choice in state.history.standing(kind)
    ]


def grounded_value(catalog: Catalog, name: str, typed: str, words: str) -> Choice:
    """A typed value as a choice. Refused if the scan shows that the column never holds it."""
    table, column = catalog.column(name.strip())
    dialect, value = catalog.dialect, GroundedValue(name, typed.strip()).stored
    if not value:
        raise Refused("Type the value as the warehouse stores it.")
    literal = exp.Literal.string(value).sql(dialect.sqlglot_name)
    query = f"SELECT 1 FROM {table.ref.sql(dialect)} WHERE {dialect.quote(column.name)} = {literal}"
    for finding in check_sql(query, catalog).findings:
        if finding.code == "unknown_literal":
            raise Refused(f"{finding.message} If the value is new, scan again first.")
    return GroundedValue(table.ref.display(dialect, column.name), value, words).as_choice()


def approved_formula(concept: str, formula: str) -> Choice:
    if not (concept.strip() and formula.strip()):
        raise Refused("A formula needs both a concept and how it is worked out.")
    return FormulaApproved.on(concept, formula)
