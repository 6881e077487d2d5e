"""The sets of columns that can be trusted to identify a table's row."""

import math

from thoth_pipeline.model.details import ColumnDetails, TableDetails, per_table

_TELLING_ROWS = 20  # in fewer, any column may be unique by chance


@per_table
def table_keys(table: TableDetails) -> list[tuple[str, ...]]:
    """Shortest first. Snowflake and BigQuery enforce no key, so the profile has the last word."""
    keys = [*filter(None, [table.primary_key]), *table.unique_keys, *table.keys]
    for join in table.joins:
        if join.parent == table.ref and join.cardinality != "many_to_many":
            keys.append(join.parent_columns)
        if join.child == table.ref and join.cardinality == "one_to_one":
            keys.append(join.child_columns)
    if table.row_count == 1 and table.row_count_exactness == "exact":
        keys.append(())
    keys += [(each.name,) for each in table.columns if _is_unique(each)]
    columns = {column.name: column for column in table.columns}
    known = (key for key in dict.fromkeys(keys) if columns.keys() >= set(key))
    return sorted((key for key in known if not _repeats([columns[n] for n in key])), key=len)


def _is_unique(column: ColumnDetails) -> bool:
    """Amounts and moments often are, and identify nothing."""
    is_label = column.dimension_type == "string" or "int" in column.normalized_type
    is_counted = column.counts_exactness == "exact" and (column.row_count or 0) >= _TELLING_ROWS
    return is_label and is_counted and column.distinct_count == column.row_count


def _repeats(key: list[ColumnDetails]) -> bool:
    if len(key) == 1 and any(each.count > 1 for each in key[0].top_values):
        return True
    if not key or any(c.counts_exactness != "exact" or c.distinct_count is None for c in key):
        return False
    filled = (key[0].row_count or 0) - sum(each.null_count or 0 for each in key)
    return math.prod(each.distinct_count or 0 for each in key) < filled
