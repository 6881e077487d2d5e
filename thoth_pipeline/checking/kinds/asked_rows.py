"""The question asks for some rows, and the SQL gives others."""

from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import Query
from thoth_pipeline.checking.repairs import setting
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.model.details import parent_joins
from thoth_pipeline.sql.checks.dependencies import ROW
from thoth_pipeline.sql.tracing.relations import Binding, Origin, Scope
from thoth_pipeline.text import question_cues as cues
from thoth_pipeline.text.words import words


def _repeating(query: Query, scope: Scope) -> list[Binding]:
    """The tables that can have several rows for one of those whose columns are shown."""
    made = (each.meaning for each in scope.outputs)
    shown = {slot.binding for each in made for slot in query.read(each, scope)}
    known = query.grains.joined(scope).determined((each, ROW) for each in shown)
    return [each for each in scope.bindings if (each, ROW) not in known] if shown else []


def repeated_answers(query: Query) -> Iterator[Suspicion]:
    scope = query.final
    if not scope or query.grains.groups(scope) is not None:
        return
    is_asked = query.question.says(cues.DISTINCT)
    is_plain = not any(map(scope.node.args.get, ("distinct", "limit", "order")))
    if is_plain and (is_asked or _repeating(query, scope)):
        message = "The result lists the same row several times."
        repair = setting(scope.node, "distinct", exp.Distinct())
        yield Suspicion("repeated_answers", message, repair, intended=not is_asked, unmeasured=None)


def none_or_both(query: Query) -> Iterator[Suspicion]:
    """Students without a cat are not those with some other pet, nor is "both" the same as IN."""
    scope, question = query.final, query.question
    if not scope or query.find(exp.Having, exp.Exists):
        return
    shown = {slot for each in scope.outputs for slot in query.read(each.meaning, scope)}
    known = query.grains.joined(scope).determined(shown)
    many = [each for each in scope.bindings if (each, ROW) not in known]
    # In `SELECT student_id FROM pets`, the table has several rows for one of those shown.
    is_of_others = all(_refers(each.value.origin) for each in shown)
    many = many if question.says(cues.BOTH) or is_of_others else _repeating(query, scope)
    for test in query.filters(scope):
        read = query.read(test, scope)
        if (
            len(read) != 1
            or read <= shown
            or next(iter(read)).binding not in many
            or query.aggregates
        ):
            continue
        is_other = test.find(exp.NEQ) or (test.find(exp.Like) and "NOT LIKE" in query.sql(test))
        is_either = isinstance(test, exp.Or) or len(test.expressions) > 1
        if is_other and question.says(cues.HAS_NONE):
            cause = "keeps whatever has one other row. For those with no such row, use NOT EXISTS"
        elif is_either and not is_other and _asks_for_both(query, test):
            cause = "keeps whatever has either, but the question asks for both"
        else:
            continue
        yield Suspicion("none_or_both", f"{query.text(test)} {cause}.", unmeasured="warning")


def _refers(origin: Origin | None) -> bool:
    return origin is not None and origin.column.name in parent_joins(origin.table)


def _asks_for_both(query: Query, test: exp.Expr) -> bool:
    values = [" ".join(words(text)) for each in test.walk() if (text := query.constant(each))]
    pair = rf"{values[0]} and (?:\w+ ){{0,4}}{values[-1]}" if values else "both"
    return query.question.says(f"{cues.BOTH}|{pair}") and not query.question.says("or|either")


def none_among_those_with_some(query: Query) -> Iterator[Suspicion]:
    """The customers without an order in 2024, taken from orders, lack those who never ordered."""
    scope, question = query.final, query.question
    if not scope or not question.says(cues.HAS_NONE) or question.says("but|yet|ma"):
        return
    tests = query.filters(scope)
    among = tests[0].this if len(tests) == len(scope.bindings) == 1 else None
    if not (isinstance(among, exp.In) and isinstance(tests[0], exp.Not)):
        return
    origin, rows = query.origin(among.this), among.args.get("query")
    inner = [query.origin(each.outputs[0].meaning) for each in query.selects(rows)] if rows else []
    for join in origin.table.joins if origin and inner == [origin] else ():
        is_its = origin and (join.child, join.child_columns) == (
            origin.table.ref,
            (origin.column.name,),
        )
        if is_its and question.counts(join.parent.name):
            parent, child = (each.display(query.dialect) for each in (join.parent, join.child))
            message = f"It starts from {child}, so it misses the {parent} that have no row there."
            yield Suspicion("none_or_both", message, unmeasured="warning")
