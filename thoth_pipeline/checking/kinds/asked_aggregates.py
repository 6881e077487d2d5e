"""The question asks for one aggregate or direction, and the SQL has another."""

import re
from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import (
    AVERAGES,
    EXTREMES,
    SUMS,
    Query,
    argument,
    is_distinct,
    picks_rows,
)
from thoth_pipeline.checking.repairs import Change, replacing, setting, together
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.model.habits import is_dated, is_identifier, is_numeric, name_words
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.tracing.relations import Origin, Slot
from thoth_pipeline.text import question_cues as cues
from thoth_pipeline.text.habit_words import MONEY
from thoth_pipeline.text.words import words


def _asks(query: Query, cue: str) -> bool:
    """Not where a column that is read has the word, as `avg_rating` does."""
    return query.question.says(cue) and not re.search(rf"\b(?:{cue})\b", " ".join(query.words))


def _as(call: exp.Expr, name: str) -> Change:
    return replacing(call, f"{name}({{0}})", next(call.iter_expressions(), "*"))


def _mismatch(query: Query, asked: str, calls: list[exp.Expr], name: str = "") -> Suspicion:
    has = query.text(calls[0]) if calls else "none"
    message = f"The question asks for {asked}, but the SQL has {has}."
    repair = together(*(_as(each, name) for each in calls)) if name and calls else None
    return Suspicion("other_aggregate", message, repair, unmeasured="warning")


def other_aggregate(query: Query) -> Iterator[Suspicion]:
    question, calls = query.question, query.aggregates
    sums, averages, counts = query.calls(*SUMS), query.calls(*AVERAGES), query.calls("count")
    divides = bool(averages or query.find(exp.Div, exp.IntDiv))
    wants_mean = question.says(f"{cues.AVERAGE}|{cues.RATIO}|per|how long")
    only_counts = counts and len(counts) == len(calls) and _shows(query, counts)
    if _asks(query, cues.MEDIAN) and averages and not query.find(exp.Ordered):
        yield _mismatch(query, "a median", averages)
    elif _asks(query, cues.AVERAGE) and not (divides or query.calls("median")):
        yield _mismatch(query, "an average", sums or calls, "AVG" if sums else "")
    elif averages and not sums and not wants_mean and question.says(cues.TOTAL):
        yield _mismatch(query, "a total", averages, "SUM")
    elif _asks(query, cues.SHARE) and calls and not (divides or query.find(exp.Window, exp.Mul)):
        yield _mismatch(query, "a share", calls)
    elif only_counts and question.says(cues.SUM_OF_MONEY) and not question.says(cues.COUNT):
        yield _mismatch(query, "a total", counts)
    elif len(sums) == len(calls) == 1 and _is_amount_for_count(query, sums[0]):
        yield _mismatch(query, "a count", sums, "COUNT")
    elif only_counts and len(counts) == 1 and (amount := _counted_amount(query, counts[0])):
        message = f"The question asks for a total, but the SQL has {query.text(counts[0])}."
        yield Suspicion("other_aggregate", message, replacing(counts[0], "SUM({0})", amount))
    elif not calls and query.final and question.says(rf"^(?:{cues.COUNT})"):
        shown = (query.origin(each.meaning) for each in query.final.outputs)
        if all(each and not _is_figure(each) for each in shown):
            yield _mismatch(query, "a count", [])
    else:
        yield from _one_for_another(query)


_ASKED_BY = {
    "avg": ("an average", cues.AVERAGE),
    "sum": ("a total", r"sum|total(?! number| count| of)"),
    "max": ("the highest", r"highest|largest|biggest|greatest|maximum"),
    "min": ("the lowest", r"lowest|smallest|minimum"),
}
_ALLOWED_BY = {
    "avg": f"{cues.AVERAGE}|{cues.RATIO}|per",
    "sum": f"{cues.TOTAL}|{cues.COUNT}",
    "max": f"{cues.HIGHEST}|{cues.LATEST}|oldest|youngest|last|peak",
    "min": f"{cues.LOWEST}|{cues.EARLIEST}|oldest|youngest|first",
    "count": cues.COUNT,
}


def _one_for_another(query: Query) -> Iterator[Suspicion]:
    """The question asks for an aggregate that the SQL lacks, and not for one that it shows."""
    if len(query.scopes) > 1 or query.find(exp.Ordered, exp.Div, exp.Window, exp.Having):
        return
    lacking = [n for n, (_, cue) in _ASKED_BY.items() if _asks(query, cue) and not query.calls(n)]
    for call in query.calls(*_ALLOWED_BY) if len(lacking) == 1 else ():
        origin = query.origin(argument(call))
        if not origin or name_words(origin.column.name) & cues.RANKS:
            continue
        if _is_figure(origin) and not query.question.says(_ALLOWED_BY[call_name(call)]):
            yield _mismatch(query, _ASKED_BY[lacking[0]][0], [call], lacking[0].upper())
            return


def _is_amount_for_count(query: Query, call: exp.Expr) -> bool:
    """`sum(weight)` for "how many parcels"."""
    origin, question = query.origin(argument(call)), query.question
    if not origin or question.touches(origin.column.name) or not question.counts(origin.table.name):
        return False
    own, column = name_words(origin.column.name), origin.column
    if own & MONEY:
        return not question.says(cues.TOTAL)
    is_flag = (column.distinct_count or 0) <= 2
    return not (is_flag or own & cues.TALLIES or question.says(cues.TOTAL))


def _counted_amount(query: Query, call: exp.Expr) -> str | None:
    """The column of "how many seats", where each row says how many it has."""
    question, scope = query.question, query.scope(call)
    if not scope or is_distinct(call) or any(question.counts(t.name) for _, t in query.tables()):
        return None
    inside = {id(each) for each in call.walk()}
    used = {id(origin.column) for node, origin in query.columns if id(node) not in inside}
    for binding, table in (each for each in query.tables() if each[0] in scope.bindings):
        for column in table.columns:
            own = [each for each in words(column.name) if each not in cues.TALLIES]
            is_plural = len(own) == 1 and own[0].endswith("s") and question.counts(own[0])
            is_amount = is_numeric(column) and not is_identifier(table, column)
            if is_plural and is_amount and id(column) not in used and query.is_grain(binding):
                return query.column(binding, column.name)
    return None


def _is_figure(origin: Origin) -> bool:
    column = origin.column
    is_number = column.dimension_type == "number" or (column.minimum or "")[:1].isdecimal()
    return is_number and not is_identifier(*origin)


def _shows(query: Query, calls: list[exp.Expr]) -> bool:
    made = [query.definition(each.meaning) for each in query.final.outputs] if query.final else []
    return any(call is each for call in calls for each in made)


def other_direction(query: Query) -> Iterator[Suspicion]:
    """The lowest, or no extreme at all, where the question asks for the highest."""
    question = query.question
    keys = [each for each in query.find(exp.Ordered) if each.index == 0 and picks_rows(each)]
    by_age = _by_age(query, [*keys, *query.calls(*EXTREMES)])
    high = question.says("|".join([cues.HIGHEST, cues.LATEST, *by_age[:1]]))
    if high == question.says("|".join([cues.LOWEST, cues.EARLIEST, *by_age[1:]])):
        return
    asked = f"The question asks for the {'highest' if high else 'lowest'}"
    right, wrong = (query.calls(each) for each in (("max", "min") if high else ("min", "max")))
    picks = query.find(exp.Ordered, exp.All, exp.Exists) or query.calls(*_PICKING)
    is_stored = re.search(rf"\b(?:{cues.HIGHEST}|{cues.LOWEST})\b", " ".join(query.words))
    if not (right or wrong or picks or is_stored) and question.says(cues.THE_EXTREME):
        message = f"{asked}, but the SQL neither sorts nor takes an extreme."
        yield Suspicion("other_direction", message, unmeasured="warning")
    sorted_by = [origin for each in (*keys, *wrong) for origin in query.origins(each)]
    is_unclear = question.says(cues.UNCLEAR_DIRECTION) or (
        not by_age and question.says("oldest|youngest")
    )
    is_unclear |= any(
        name_words(each.column.name) & cues.RANKS
        or (question.says("longest|shortest") and (is_dated(each.column) or _is_year(each)))
        for each in sorted_by
    )
    if right or is_unclear or any(bool(each.args.get("desc")) == high for each in keys):
        return
    for key in keys[:1]:
        repair = together(setting(key, "desc", high or None), setting(key, "nulls_first", False))
        message = f"{asked}, but the SQL sorts by {query.text(key)}."
        yield Suspicion("other_direction", message, repair)
    for call in () if keys else wrong[:1]:
        message = f"{asked}, but the SQL has {query.text(call)}."
        yield Suspicion("other_direction", message, _as(call, "MAX" if high else "MIN"))


def _by_age(query: Query, ranking: list[exp.Expr]) -> tuple[str, ...]:
    """The word for the highest value and that for the lowest: the youngest was born last."""
    if not (origin := query.origin(argument(ranking[0])) if len(ranking) == 1 else None):
        return ()
    if name_words(origin.column.name) & {"age", "eta"}:
        return "oldest", "youngest"
    return ("youngest", "oldest") if is_dated(origin.column) or _is_year(origin) else ()


def other_order(query: Query) -> Iterator[Suspicion]:
    """The question says how to sort."""
    question, order = query.question, query.tree.args.get("order")
    down = question.says(cues.DESCENDING)
    if down == question.says(cues.ASCENDING) or (order and len(order.expressions) > 1):
        return
    asked = f"The question asks for {'descending' if down else 'ascending'} order, but the SQL"
    if not query.find(exp.Order):
        yield Suspicion("other_direction", f"{asked} does not sort.", unmeasured="warning")
    elif order and bool(order.expressions[0].args.get("desc")) != down:
        message = f"{asked} sorts by {query.text(order.expressions[0])}."
        yield Suspicion("other_direction", message, unmeasured="warning")


_PICKING = ("arg_max", "arg_min", "argmax", "argmin", "max_by", "min_by", "mode", "greatest")


def _is_year(origin: Origin) -> bool:
    return bool(re.fullmatch(r"(?:1[5-9]|20)\d\d", origin.column.maximum or ""))


def counts_repeats(query: Query) -> Iterator[Suspicion]:
    """The customers who ordered are fewer than their orders."""
    question, scope = query.question, query.final
    calls = query.aggregates_of(scope) if scope else []
    if not scope or len(calls) != 1 or call_name(call := calls[0]) != "count" or is_distinct(call):
        return
    if not _shows(query, calls) or any(
        question.counts(table.name) and query.is_grain(each) for each, table in query.tables()
    ):
        return
    versioned = {each for each, _, habit in query.habits if habit.kind in ("history", "snapshot")}
    if question.says(cues.PAST):  # then every version is meant, and `history` says nothing
        versioned.clear()
    counted, keys = query.slot(argument(call)), query.keys(scope)
    every = (Slot(each, at) for each in scope.bindings for at in range(len(each.relation.fields)))
    wants_distinct = question.says(rf"(?:{cues.COUNT}) (?:{cues.DISTINCT})")
    for slot in [counted] if counted else every:
        origin = slot.value.origin
        if not origin or slot in keys or slot.binding in versioned:
            continue
        name = origin.column.name
        is_named = question.counts(name) and question.names(name)
        is_named |= origin.table.primary_key == (name,) and question.counts(origin.table.name)
        is_named |= wants_distinct and slot is counted
        if is_named and (wants_distinct or is_identifier(*origin)):
            message = (
                f"{query.text(call)} counts rows, and one {query.name(origin)} can have several."
            )
            repair = replacing(call, "COUNT(DISTINCT {0})", query.reference(slot))
            yield Suspicion("counts_repeats", message, repair)
            return
