"""The joins that a scan had no rows to test, because a table was locked, denied or being reloaded.

The last scan's stand. Otherwise, on a night when `films` is locked, `rentals.film_id` would lose
its join, or be joined to the next best key, such as `film_posters.film_id`.
"""

from collections.abc import Callable, Sequence

from thoth_pipeline.lineage.graph import Side
from thoth_pipeline.model.joins import Join
from thoth_pipeline.scanning.skipped import Figures
from thoth_pipeline.sql.dialects import Dialect

RIVAL = "Against: an earlier scan joined these columns to a table that could not be tested now."


def with_untested(
    found: Sequence[Join], earlier: Callable[[], Sequence[Join]], figures: Figures, dialect: Dialect
) -> list[Join]:
    """`earlier` gives the last scan's joins under people's verdicts, and is seldom needed."""
    unseen = {ref for ref, result in figures.counted.items() if result.warnings}
    unseen |= {ref for ref in figures if (size := figures.of_table(ref)) and not size.row_count}
    if not unseen:
        return list(found)

    def is_untested(side: Side) -> bool:
        table, names = side
        return table in unseen and bool(
            set(names) - {column.column for column in figures[table] if column.row_count}
        )

    kept = {}
    for join in earlier():
        sides = (join.parent, join.parent_columns), (join.child, join.child_columns)
        # A view's joins are inherited again from these.
        were_read = join.child in figures and join.parent in figures
        if _is_guess(join) and were_read and join.status == "accepted":
            for table, _ in filter(is_untested, sides):
                why = f"Kept from an earlier scan: {table.display(dialect)} gave no rows to test."
                kept[join.link] = join.model_copy(update={"orphan_rate": None, "evidence": (why,)})
    led = {(join.child, join.child_columns) for join in kept.values()}

    def unless_rival(join: Join) -> Join:
        if not (_is_guess(join) and (join.child, join.child_columns) in led):
            return join
        return join.model_copy(update={"status": "review", "evidence": (RIVAL, *join.evidence)})

    return [*(unless_rival(join) for join in found if join.link not in kept), *kept.values()]


def _is_guess(join: Join) -> bool:
    return join.origin == "inferred" and not join.decided_by
