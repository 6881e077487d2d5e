"""Subqueries that do not give what they seem to."""

from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import Query
from thoth_pipeline.checking.repairs import replacing
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.sql.checks.dependencies import ROW


def outer_column(query: Query) -> Iterator[Suspicion]:
    """`id IN (SELECT id FROM tickets)` is always true if tickets has no `id`."""
    for test in query.find(exp.In):
        rows = test.args.get("query")
        for inner in query.selects(rows) if rows else ():
            slot = query.slot(inner.outputs[0].meaning) if inner.outputs else None
            if slot and inner.bindings and slot.binding not in inner.bindings:
                message = (
                    f"{inner.bindings[0].label} has no {inner.outputs[0].field.name}, so the "
                    f"subquery gives back that of {slot.binding.label}."
                )
                yield Suspicion("outer_column", message, unmeasured="warning")


def several_rows(query: Query) -> Iterator[Suspicion]:
    """`= (SELECT ...)` compares with the first row alone, where most engines refuse several."""
    for test in query.find(exp.EQ, exp.NEQ) if query.dialect.subquery_takes_first_row else ():
        rows = test.expression
        inner = query.selects(rows) if isinstance(rows, exp.Subquery) else []
        if not inner or query.grains.groups(inner[0]) == [] or inner[0].node.args.get("limit"):
            continue
        known = query.grains.joined(inner[0]).determined([])
        if any((each, ROW) not in known for each in inner[0].bindings):
            template = "{0} IN {1}" if isinstance(test, exp.EQ) else "{0} NOT IN {1}"
            message = f"The subquery has several rows, and {query.text(test.this)} meets only one."
            repair = replacing(test, template, test.this, rows)
            yield Suspicion("several_rows", message, repair, unmeasured=None)
