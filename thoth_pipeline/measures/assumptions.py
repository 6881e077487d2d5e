"""Queries that test what a compiled query assumes of the data, such as that a key is unique."""

from collections.abc import Sequence

from thoth_pipeline.measures.relations import Relation
from thoth_pipeline.measures.statement import Statement
from thoth_pipeline.sql.dialects import Dialect

COUNTED_TWICE = (
    "Rows would be counted more than once: {}, which the last scan did not show. "
    "Remove the copies, or correct the join."
)


def is_enforced(relation: Relation, columns: Sequence[str], dialect: Dialect) -> bool:
    """Whether the engine itself keeps them from repeating."""
    table = relation.table
    declared = (table.primary_key, *table.unique_keys) if table and dialect.enforces_keys else ()
    return any(key and set(key) <= set(columns) for key in declared)


def count_groups(
    statement: Statement,
    keys: Sequence[str],
    source: Sequence[str],
    where: Sequence[str],
    counted: str = "*",
) -> str:
    """A whole query for the number of values of `keys` that have more than one of `counted`."""
    groups = statement.select({"n": f"COUNT({counted})"}, source, where, keys)
    several = f"found.{statement.quote('n')} > 1"
    return statement.text(
        f"SELECT COUNT(*) AS groups_found FROM (\n{groups}\n) AS found WHERE {several}"
    )
