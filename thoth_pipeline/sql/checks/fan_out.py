"""`fan_out`: an aggregate that a join makes count the same value more than once."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from sqlglot import exp

from thoth_pipeline.model.habits import name_words
from thoth_pipeline.sql.checks.amounts import Amounts
from thoth_pipeline.sql.checks.conditions import behind, conditions, is_twin, sides
from thoth_pipeline.sql.checks.dependencies import ROW, Variables
from thoth_pipeline.sql.checks.grain import Grains
from thoth_pipeline.sql.checks.joined_rows import MATCHED
from thoth_pipeline.sql.checks.keys import table_keys
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.findings import Severity
from thoth_pipeline.sql.syntax.fragments import conjuncts
from thoth_pipeline.sql.syntax.functions import (
    branches,
    function_name,
    window_keys,
    window_of,
)
from thoth_pipeline.sql.syntax.identifiers import ctes_meant
from thoth_pipeline.sql.tracing.relations import Binding, Scope, Slot
from thoth_pipeline.text.habit_words import TRAITS

# By the start of the name, since engines add suffixes: sumIf, stddev_pop, count_big.
_SUMS = ("sum", "total", "fsum", "kahan_sum")
_WEIGHED = (
    *(*_SUMS, "avg", "favg", "mean", "count", "std", "var", "median", "mode", "percentile"),
    *("quantile", "approx_quantile", "approx_percentile", "corr", "covar", "regr_", "product"),
    *("skew", "kurt", "geomean", "histogram"),
)
_LISTS = (
    *("string_agg", "group_concat", "list", "array_agg", "arrayagg", "grouparray"),
    *("json_agg", "jsonb_agg", "json_arrayagg", "json_group_array"),
)
# Repeats do not change these where a group holds one value.
_AVERAGES = ("avg", "favg", "mean", "median", "mode", "percentile", "quantile")

_SHORT_CHAIN = 20

_Repeated = tuple[Binding, Variables]


class FanOut(NamedTuple):
    call: exp.Func
    scope: Scope
    repeating: Binding
    """A table that can have several rows for one of the values that the call takes in."""
    rows: Variables
    """The rows that should each count once."""
    message: str
    severity: Severity
    """A note for the average of a trait, such as the buyer's age, beside averages of the sales."""


def fan_outs(tree: exp.Expr, grains: Grains, dialect: Dialect) -> Iterator[FanOut]:
    is_chain = len(grains.scopes) > _SHORT_CHAIN
    for scope in grains.scopes.values():
        if is_chain:
            grains.joined(scope)  # CTEs come first, so a long chain of them never recurses
        if len(scope.bindings) == 1 and scope.bindings[0].relation.table:
            continue
        calls = [(each, _repeating(each, scope, grains)) for each in _aggregates(scope, grains)]
        is_by_row = any(function_name(each) == "avg" and not found for each, found in calls)
        for call, found in calls:
            if found and _is_used(scope, tree, dialect):
                repeating, rows = found
                cause = f"the join to {repeating.label} can repeat the rows that it reads"
                if len(scope.bindings) == 1 or _holds_only(call, repeating, scope, grains):
                    cause = f"{repeating.label} can itself repeat the rows that it reads"
                message = (
                    f"{call.sql(dialect.sqlglot_name)} may be wrong: {cause}. "
                    "Aggregate before joining, or filter with EXISTS."
                )
                is_weighted = is_by_row and _averages_a_trait(call, scope, grains)
                severity: Severity = "note" if is_weighted else "warning"
                yield FanOut(call, scope, repeating, rows, message, severity)


def _is_used(scope: Scope, tree: exp.Expr, dialect: Dialect) -> bool:
    cte = scope.node.find_ancestor(exp.CTE)
    return cte is None or any(each is cte for each in ctes_meant(tree, dialect).values())


def _averages_a_trait(call: exp.Func, scope: Scope, grains: Grains) -> bool:
    """An order's total is none: averaged over the order's lines, it is a mistake."""
    origins = [each.value.origin for each in grains.read(call, scope)]
    return function_name(call) == "avg" and all(
        each and name_words(each.column.name) & TRAITS for each in origins
    )


def _aggregates(scope: Scope, grains: Grains) -> Iterator[exp.Func]:
    """Those that see the joined rows. A window over a grouped SELECT sees only its groups."""
    clauses = [scope.node.args.get(name) for name in ("having", "qualify", "order")]
    grouped = grains.groups(scope) is not None
    for clause in filter(None, [*scope.node.expressions, *clauses]):
        for node in clause.walk(prune=lambda each: isinstance(each, exp.Query)):
            merges = grains.functions.merges_rows(node) and not (grouped and window_of(node))
            if merges and isinstance(node, exp.Func):
                yield node


def _repeating(call: exp.Func, scope: Scope, grains: Grains) -> _Repeated | None:
    name = function_name(call)
    distinct = "distinct" in name or call.find(exp.Distinct)
    if not name.startswith(_WEIGHED + _LISTS) or _asks_if_any(call, name):
        return None
    if distinct and not name.startswith((*_SUMS, "avg")):
        return None
    fixed = _fixed(call, scope, grains)
    joined = grains.joined(scope, fixed)

    def undetermined(rows: Variables) -> _Repeated | None:
        matched = [(each[0], MATCHED) for each in rows if isinstance(each, tuple)]
        known = joined.determined([*rows, *fixed, *matched])
        return next(((each, rows) for each in scope.bindings if (each, ROW) not in known), None)

    def first_repeated(terms: list[Variables]) -> _Repeated | None:
        return next(filter(None, map(undetermined, terms)), None)

    arguments, amounts = _arguments(call, name), Amounts(scope, grains)
    terms = [t for each in arguments for t in amounts.terms(each, name.startswith(_SUMS))]
    settled = joined.determined(fixed)
    if name.startswith(_AVERAGES) and (read := grains.read(call, scope)) and read <= settled:
        return None
    one_value = frozenset().union(*terms) <= settled
    if terms and one_value and (distinct or name.startswith(_AVERAGES)):
        return None
    # Counting a column of the very row that is grouped by is a way to write count(*).
    counts_rows = _counts_condition(name, arguments) or (one_value and name.startswith("count"))
    if terms and not name.startswith(_LISTS) and not counts_rows:
        return first_repeated(terms if len(arguments) == 1 else [frozenset().union(*terms)])
    # It counts or lists joined rows, which is sound if they are the rows of any one table.
    each_table = [undetermined(frozenset([(each, ROW)])) for each in scope.bindings]
    return each_table[0] if each_table and all(each_table) and not _pairs(scope, grains) else None


def _pairs(scope: Scope, grains: Grains) -> bool:
    """Whether the joined rows are pairs on purpose, as with `a.product_id < b.product_id`."""
    return any(
        isinstance(test, exp.LT | exp.GT | exp.NEQ)
        and is_twin(behind(test.this, grains.meanings), behind(test.expression, grains.meanings))
        for test, _ in conditions(scope)
    )


def _asks_if_any(call: exp.Func, name: str) -> bool:
    """As in `HAVING count(x) > 0`."""
    if name != "count" or not isinstance(call.parent, exp.EQ | exp.NEQ | exp.GT):
        return False
    return bool(call.parent.expression == exp.Literal.number(0))


def _arguments(call: exp.Func, name: str) -> list[exp.Expr]:
    if isinstance(call.parent, exp.WithinGroup) and not name.startswith(_LISTS):
        return list(call.parent.expression.expressions)
    arguments: list[exp.Expr] = [
        each for each in call.iter_expressions() if not isinstance(each, exp.Literal)
    ]
    return arguments[:1] if name.endswith("if") else arguments


def _counts_condition(name: str, arguments: list[exp.Expr]) -> bool:
    is_test = (isinstance(each.unnest(), exp.Predicate | exp.Connector) for each in arguments)
    return name in ("count_if", "countif") or any(is_test)


def _fixed(call: exp.Func, scope: Scope, grains: Grains) -> list[Hashable]:
    """The columns that have one value among the rows that one call takes in."""
    window = window_of(call)
    keys = window_keys(window)[0] if window else grains.groups(scope) or []
    meant = (scope.outputs[each].meaning if isinstance(each, int) else each for each in keys)
    pinned = (
        column
        for condition in _own_conditions(call)
        for column, value in sides(condition)
        if not grains.read(value, scope)
    )
    groups = (behind(each, grains.meanings) for each in meant if isinstance(each, Slot | exp.Expr))
    targets = (
        *(each for each in groups if not _gathers_nulls(each, scope, grains)),
        *(behind(each, grains.meanings) for each in pinned),
    )
    return [each for each in targets if isinstance(each, Slot)]


def _gathers_nulls(key: Slot | exp.Expr | None, scope: Scope, grains: Grains) -> bool:
    """Grouped by a unique column, the rows where it is null still make one group."""
    origin = key.value.origin if isinstance(key, Slot) else None
    if not origin or (origin.column.null_count or 0) < 2:
        return False
    is_unique = (origin.column.name,) in table_keys(origin.table)
    return is_unique and not any(key in grains.read(each, scope) for each, _ in conditions(scope))


def _own_conditions(call: exp.Func) -> Iterator[exp.Expr]:
    """Those of its FILTER, or of a `CASE WHEN ... THEN x ELSE 0 END` that is its argument."""
    if isinstance(call.parent, exp.Filter):
        yield from conjuncts(call.parent.expression)
    argument = next(call.iter_expressions(), None)
    choices = branches(argument)
    if len(choices) == 2 and choices[1][1] in (exp.null(), exp.Literal.number(0)):
        yield from conjuncts(choices[0][0])


def _holds_only(call: exp.Func, binding: Binding, scope: Scope, grains: Grains) -> bool:
    return {slot.binding for slot in grains.read(call, scope)} == {binding}
