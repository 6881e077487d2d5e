"""A number of the question, in the unit of what the SQL compares it with."""

from sqlglot import exp

from thoth_pipeline.checking.query import AVERAGES, EXTREMES, SUMS, Query, argument, holder
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.text.question_figures import Figure
from thoth_pipeline.text.units import CENTS, MONEY, conversion, unit_in
from thoth_pipeline.text.words import words

SAME_MAGNITUDE = 10
"""A number that is off by more may be off by a unit."""


def known_scale(query: Query, number: exp.Expr, figure: Figure) -> float | None:
    """100 for "50 euros" against `amount_cents`. None unless a name or the values tell."""
    if not (column := _compared_column(query, number)):
        return None
    if not figure.is_percent:
        return conversion(figure.unit, unit_in(words(column.name)))
    # The values of `growth_pct` may all lie below 1.
    is_named = not {"pct", "percent", "percentage", "perc"}.isdisjoint(words(column.name))
    return 0.01 if column.is_fraction and not is_named else None


def meant_value(query: Query, number: exp.Expr, figure: Figure) -> float | None:
    """What should stand in place of `number`, or None if its unit is in doubt."""
    if scale := known_scale(query, number, figure):
        return figure.value * scale
    test = holder(number)
    if isinstance(test, exp.Limit | exp.Fetch) or call_name(_compared(query, number)) == "count":
        return figure.value
    kept = {unit_in(words(each.column.name)) for each in query.origins(test)}
    if figure.unit not in (None, MONEY) or CENTS in kept:
        return None
    low, high = sorted((float(number.name), figure.value))
    return figure.value if high <= SAME_MAGNITUDE * low else None


def _compared(query: Query, number: exp.Expr) -> exp.Expr | None:
    test = holder(number)
    if not isinstance(test, exp.Predicate):
        return None
    side = test.expression if test.this.unnest() is number else test.this
    return made if isinstance(made := query.definition(side), exp.Expr) else side


def _compared_column(query: Query, number: exp.Expr) -> ColumnDetails | None:
    """Also through an aggregate that keeps its unit. Arithmetic may change it."""
    side = _compared(query, number)
    if side and call_name(side) in (*SUMS, *AVERAGES, *EXTREMES):
        side = argument(side)
    origin = query.origin(query.definition(side))
    return origin.column if origin else None
