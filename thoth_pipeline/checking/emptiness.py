"""`empty_result`: an answer with nothing in it, and the condition that makes it so."""

from collections.abc import Iterator
from contextlib import suppress

from sqlglot import exp

from thoth_pipeline.checking.difference import difference, is_number
from thoth_pipeline.checking.measuring import Measurer, NotMeasured
from thoth_pipeline.checking.query import ORDERINGS, Query
from thoth_pipeline.checking.repairs import removing
from thoth_pipeline.probe.outcome import Outcome
from thoth_pipeline.sql.findings import Finding, Severity
from thoth_pipeline.sql.syntax.fragments import conjuncts
from thoth_pipeline.text.question_cues import WHETHER_ANY

_CONDITIONS_TRIED = 8


def empty_results(measurer: Measurer, *, is_explained: bool) -> Iterator[Finding]:
    """With `is_explained`, another finding already gives the cause, and none is looked for."""
    query, result = measurer.query, measurer.result
    if not (nothing := _nothing(result, query)):
        yield from _empty_columns(result, query)
        return
    condition, cause = (None, None) if is_explained else _cause(measurer)
    # A count of 0 is an answer like any other, unless a value that matches nothing makes it so.
    is_unmatched = isinstance(condition, exp.EQ | exp.Is) and not condition.find(exp.Query)
    is_unmatched |= _compares_unlike(query, condition)
    is_zero = len(result.rows) == 1 and any(cell is not None for cell in result.rows[0])
    is_an_answer = (is_zero and not is_unmatched) or query.question.says(WHETHER_ANY)
    yield Finding("empty_result", "note" if is_an_answer else "warning", nothing, cause)


def _compares_unlike(query: Query, condition: exp.Expr | None) -> bool:
    """As `weight > (SELECT max(height) ...)` does."""
    rows = condition.expression if isinstance(condition, ORDERINGS) else None
    if not (condition and isinstance(rows, exp.Subquery)):
        return False
    inner = (each.outputs[0].meaning for each in query.selects(rows))
    names = [{o.column.name for o in query.origins(each)} for each in (condition.this, *inner)]
    return all(names) and names[0] not in names[1:]


def _nothing(result: Outcome, query: Query) -> str | None:
    if not result.rows:
        return "The result has no rows."
    cells = [cell for row in result.rows for cell in row]
    if all(cell is None for cell in cells):
        return "The result is all null."
    if not query.aggregates:
        return None
    if len(result.rows) == 1 and all(cell is None or _is_zero(cell) for cell in cells):
        return "The result is 0."
    last = query.definition(query.final.outputs[-1].meaning) if query.final else None
    is_figure = query.functions.aggregates(last)
    if is_figure and len(result.rows) > 2 and all(_is_zero(row[-1]) for row in result.rows):
        return f"{result.headers[-1]} is 0 in every row."
    return None


def _is_zero(cell: object) -> bool:
    return is_number(cell) and cell == 0


def _empty_columns(result: Outcome, query: Query) -> Iterator[Finding]:
    for at, header in enumerate(result.headers):
        if result.is_whole and all(row[at] in (None, "") for row in result.rows):
            is_meant = query.find(exp.Star, exp.Null) or query.question.names(header)
            severity: Severity = "note" if is_meant or len(result.rows) < 3 else "warning"
            yield Finding("empty_result", severity, f"{header} is empty in every row.")


def _cause(measurer: Measurer) -> tuple[exp.Expr | None, str | None]:
    query = measurer.query
    for condition in list(_conditions(query))[:_CONDITIONS_TRIED]:
        with suppress(NotMeasured):
            without = measurer.outcome(measurer.changed(removing(condition)))
            if not _nothing(without, query):
                figures = difference(measurer.result, without)
                return condition, f"{query.text(condition)} is the cause. Without it: {figures}"
    return None, None


def _conditions(query: Query) -> Iterator[exp.Expr]:
    """Not those that join: without one, the query would pair every row with every other."""
    for clause in query.find(exp.Having, exp.Qualify, exp.Where):
        for condition in conjuncts(clause.this):
            if not (query.slot(condition.this) and query.slot(condition.expression)):
                yield condition
