"""Cheap tests that spare most pairs of columns the cost of features."""

from thoth_pipeline.joins.names import role_words
from thoth_pipeline.joins.names.fit import NAMED
from thoth_pipeline.joins.names.matching import is_plural
from thoth_pipeline.joins.names.naming import Mark
from thoth_pipeline.joins.samples.candidate import Candidate
from thoth_pipeline.joins.samples.related_names import (
    closeness,
    holds_users,
    is_calendar,
    is_named_after,
)
from thoth_pipeline.joins.samples.sketch import ColumnSketch, KeySketch, TableSketch


def needs_no_name(table: TableSketch, column: ColumnSketch, key: KeySketch) -> bool:
    """Whether values, or a role, could make a join of two columns whose names do not meet."""
    name, target = column.words, key.columns[0]
    if column.kind == "text" or not column.filled:
        return key.deliberate or not column.unique
    if not key.primary:
        return bool(target.words.mark and name.mark)
    if target.high - target.low >= 1.1 * key.size or target.low > key.size:
        return True  # it has gaps, or starts far from 1
    if table.is_keyed_by(column) and not name.stem:  # all ids count alike
        return is_named_after(table, key.table)
    if name.mark >= Mark.CODE or name.role or name.hierarchy:
        return True
    # Any small number fits a key that counts from 1, so it must range over most of that key.
    return not name.measure and target.low <= column.low and column.high >= 0.7 * target.high


def counts_rows_of(column: ColumnSketch, table: TableSketch) -> bool:
    """A number called `tickets` or `ticket_count` says how many there are."""
    name = column.words
    if column.kind != "integer" or name.mark or not name.stem:
        return False
    last = name.stem[-1]
    return last in role_words.TOTALS or (is_plural(name.stem) and last in table.readings[0])


def is_own_id(candidate: Candidate) -> bool:
    """Of `shop_customers` and `crm_customers`, each numbers its own rows in a `customer_id`."""
    child, column, parent = candidate.child, candidate.columns[0], candidate.parent
    if child is parent or not child.is_keyed_by(column):
        return False
    if child.readings[-1] == parent.readings[-1] and (column.name,) == candidate.key.names:
        return True
    counts = column.filled > 2 and (column.low, column.high) == (1, child.row_count)
    return counts and column.words.stem == child.readings[0][-1:] != parent.readings[0]


def is_nearer_copy(rival: Candidate, other: Candidate) -> bool:
    """Where each schema or module has its own `customers`, a table refers to its own."""
    near, far = rival.parent, other.parent
    if near is far or near.readings[-1] != far.readings[-1] or rival.key.names != other.key.names:
        return False
    holds = not (rival.overlap and other.overlap) or rival.overlap.share > other.overlap.share - 0.1
    apart = near.schema != far.schema or min(len(near.readings), len(far.readings)) > 1
    return holds and apart and closeness(rival.child, near) > closeness(rival.child, far)


def names_suggest(candidate: Candidate) -> bool:
    """Without values to compare, it takes a name or a plain role."""
    name, key = candidate.columns[0].words, candidate.key
    if candidate.parent is candidate.child:
        return name.hierarchy and key.primary
    named = candidate.naming >= NAMED or (name.audit and holds_users(key.table) > 0)
    return named and key.deliberate


def comparable(column: ColumnSketch, key: KeySketch) -> bool:
    """What can be ruled out without looking at arrays."""
    target = key.columns[0]
    if len(key.columns) > 1 or target is column:
        return False
    if not (column.filled and target.filled):
        # Values cannot refer to a table that is known to be empty.
        orphaned = column.filled and key.table.complete
        return not orphaned and (
            column.kind == target.kind or target.stored_as_text == column.stored_as_text
        )
    if "time" in (column.kind, target.kind):  # dates are often alike without being a join
        # A calendar's `time_id` is not read as a time, though it holds what `sold_at` does.
        stored_alike = column.declared.dimension_type == target.declared.dimension_type
        alike = column.kind == target.kind or stored_alike
        if not (alike and key.primary and is_calendar(key.table)):
            return False
    slack = 0 if key.table.complete else (target.high - target.low) // 4
    overlaps = target.low - slack <= column.middle <= target.high + slack
    return (overlaps or column.kind == target.kind == "text") and column.distinct <= 2 * key.size
