"""Queries on the shop that, between them, use every piece of SQL that a dialect supplies."""

from contextlib import suppress

from thoth_pipeline.measures.query import GRAINS, Query

PAID, TOTAL = "sum(payments.amount)", "sum(orders.total)"
EVERY_FORM = {
    "three tables": Query(
        measures=[TOTAL, "count(customers.*)", f"{PAID} / {TOTAL}", "avg(order_items.quantity)"],
        dimensions=["customers.country"],
        order_by=[f"{TOTAL} desc"],
        limit=4,
        all_rows=True,
    ),
    "without deleted rows": Query(measures=["count(customers.*)"], dimensions=["country"]),
    "a join that finds nothing": Query(
        measures=["max(orders.total)"], dimensions=["payments.payment_id"]
    ),
    "no rows": Query(measures=[TOTAL, "count(orders.*)"], filters=["orders.total < -1"]),
    "the many side": Query(
        measures=[TOTAL, "count(orders.*) FILTER (WHERE payments.payment_id IS NULL)"],
        filters=["order_items.quantity > 1"],
    ),
    "percentiles": Query(
        measures=[
            "median(orders.total)",
            "percentile_disc(0.7) WITHIN GROUP (ORDER BY orders.total)",
        ],
        dimensions=["orders.status"],
    ),
    "grains": Query(
        measures=[PAID],
        dimensions=[f"payments.paid_at:{grain}" for grain in GRAINS],
        period={"start": "2024-03-01", "end": "2024-06-30"},
    ),
    "other periods": Query(
        measures=[PAID, f"running({PAID})", f"previous({PAID})", f"running({PAID}, '45 days')"],
        dimensions=["payments.paid_at:month"],
    ),
    "filled": Query(
        measures=[TOTAL, f"closing({TOTAL}, orders.order_date)"],
        dimensions=["orders.order_date:week"],
        period={"start": "2024-03-01", "end": "2024-04-15"},
        fill=True,
    ),
    "running after the last row": Query(
        measures=[f"running({TOTAL})"],
        dimensions=["orders.order_date:month"],
        period={"start": "2025-03-01"},
    ),
}


def as_numbers(rows):
    """A decimal comes as text."""

    def number(cell):
        with suppress(TypeError, ValueError):
            return float(cell)
        return cell

    return [list(map(number, row)) for row in rows]
