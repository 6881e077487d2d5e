"""The parts of a call in a measure, such as `sum(a + b)` or `running(m, '7 days')`."""

import re

from sqlglot import exp

from thoth_pipeline.measures.aggregates import Shift
from thoth_pipeline.measures.dates import Span
from thoth_pipeline.measures.fields import Scope
from thoth_pipeline.measures.query import GRAINS, Grain
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.sql.syntax.fragments import call_name, name_parts

SKIP_NULLS = {
    *("sum", "count", "avg", "min", "max", "percentile_cont", "percentile_disc", "total"),
    *("stddev", "stddev_pop", "stddev_samp", "variance", "var_pop", "var_samp"),
}
PERCENTILES = ("median", "percentile_cont", "percentile_disc")


def parts_of_call(node: exp.Expr, call: exp.Expr) -> tuple[str, exp.Expr | None, float | None]:
    """The function if it is one that the compiler knows, its argument, and a percentile's share."""
    name = call_name(call)
    arguments = [each for each in (call.this, *call.expressions) if isinstance(each, exp.Expr)]
    if isinstance(call, exp.ApproxQuantile) and isinstance(call.args["quantile"], exp.Literal):
        return "percentile_cont", call.this, float(call.args["quantile"].name)
    if name == "median" and len(arguments) == 1 and not isinstance(arguments[0], exp.Distinct):
        return "percentile_cont", arguments[0], 0.5
    if name in PERCENTILES[1:] and isinstance(call.parent, exp.WithinGroup):
        (ordered, *more), share = call.parent.expression.expressions, arguments[0]
        if (
            isinstance(share, exp.Literal)
            and share.is_number
            and not (more or ordered.args["desc"])
        ):
            if not 0 <= float(share.name) <= 1:
                raise Refused("A percentile is a number from 0 to 1.")
            return name, ordered.this, float(share.name)
    elif name in SKIP_NULLS and len(arguments) == 1 and not node.find(exp.Order):
        only = arguments[0]
        if not isinstance(only, exp.Distinct) or len(only.expressions) == 1:
            return name, only, None
    return "", next(iter(arguments), None), None


def added_terms(argument: exp.Expr | None) -> list[exp.Expr]:
    """What `lines.amount + orders.shipping_fee` adds up. Nothing, if it is no sum."""
    node = argument.unnest() if argument else None
    if not isinstance(node, exp.Add | exp.Sub):
        return []
    return [term for side in (node.this, node.expression) for term in added_terms(side) or [side]]


def amount_names(argument: exp.Expr | None, scope: Scope) -> list[list[str]]:
    """The names whose values are aggregated, without those that a CASE only tests."""
    if argument is None:
        return []
    nodes = argument.walk(prune=lambda n: bool(name_parts(n)) or isinstance(n, _TESTS))
    named = [parts for node in nodes if (parts := name_parts(node))]
    return [p for p in named if len(p) > 1 or (scope.home and scope.home.relation.has(p[0]))]


_TESTS = exp.Predicate, exp.Query


def shift_of(name: str, words: list[str]) -> Shift:
    match = re.fullmatch(rf"(?:(\d{{1,5}}) +)?({'|'.join(GRAINS)})s?", " ".join(words))
    span: Span | Grain | None = None
    if match:
        unit = next(grain for grain in GRAINS if grain == match[2])
        span = Span(int(match[1] or 1), unit) if match[1] or name == "previous" else unit
    if (words and not span) or (name == "first_in" and not isinstance(span, str)):
        example = "'month'" if name == "first_in" else "'7 days', '1 year' or 'month'"
        raise Refused(f"After its measure, {name}() takes a length of time such as {example}.")
    if name == "running":
        return Shift("running", span)
    return Shift("previous" if name == "previous" else "first_in", span)
