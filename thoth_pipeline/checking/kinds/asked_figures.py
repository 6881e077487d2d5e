"""The question names one year, month or number, and the SQL has another."""

import re
from collections.abc import Iterator
from math import isclose
from typing import NamedTuple

from sqlglot import exp

from thoth_pipeline.checking.query import ORDERINGS, Query, around, holder
from thoth_pipeline.checking.repairs import Change, filtering, replacing, together
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.checking.units import known_scale, meant_value
from thoth_pipeline.model.habits import NO_DAY
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.text import question_cues as cues
from thoth_pipeline.text.question_cues import share_a_word
from thoth_pipeline.text.question_figures import MONTH_NAMES, Figure, figures, months, years
from thoth_pipeline.text.words import words

_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:-?(0[1-9]|1[0-2])(?:-?([0-3]\d))?)?(?!\d)")
"""`2024`, `2024-03`, `2024-03-31`, or a key such as `20240331`."""
_OPERATORS: dict[type[exp.Expr], str] = {
    exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<=", exp.EQ: "=",
}  # fmt: skip
_SIDES = {
    **dict.fromkeys(("before", "prior to", "earlier than", "prima del"), ("<", (-1,))),
    **dict.fromkeys(("after", "later than", "dopo il"), (">", (1,))),
    "since": (">", (0, 1)),
}
"""The operator, and how far from the named year the nearest that counts may be."""
_THE_YEAR = "(?:the )?(?:year )?(?:of )?"
_MIRRORED = str.maketrans("<>", "><")


class Dated(NamedTuple):
    node: exp.Expr
    year: int
    month: int | None
    day: int | None
    operator: str

    @property
    def meant(self) -> tuple[int, int | None]:
        """The year and month that it takes in: `< '2025-01-01'` is about December 2024."""
        if self.operator == "<" and self.day in (None, 1):
            return (
                (self.year, self.month - 1)
                if self.month and self.month > 1
                else (self.year - 1, self.month and 12)
            )
        if self.operator == ">" and (self.day is None or self.day >= 30):
            return (
                (self.year, self.month + 1)
                if self.month and self.month < 12
                else (self.year + 1, self.month and 1)
            )
        return self.year, self.month


def _operator(node: exp.Expr) -> str:
    """How a value is compared, as if it stood on the right."""
    for outer in around(node):
        if isinstance(outer, exp.Between):
            return ">=" if node is outer.args["low"] else "<="
        if operator := _OPERATORS.get(type(outer)):
            return operator.translate(_MIRRORED) if node is outer.this else operator
        node = outer
    return ""


def _dates(query: Query) -> list[Dated]:
    found, asked = [], years(query.question)
    for node in query.literals:
        match = _DATE.search(node.name)
        if match and (int(match[1]) in asked or not NO_DAY.match(node.name)):
            year, month, day = (int(each) if each else None for each in match.groups())
            found.append(Dated(node, year or 0, month, day, _operator(node)))
    return found


def other_year(query: Query) -> Iterator[Suspicion]:
    question, dates = query.question, _dates(query)
    asked = years(question)
    if not asked or question.says("fiscal|financial|season|fy|academic|esercizio"):
        return
    covered = {each.meant[0] for each in dates}
    is_open = question.says(f"{cues.BEFORE}|{cues.AFTER}|{cues.AT_A_TIME}")
    if is_open:
        covered |= {each.year + {">=": -1, "<=": 1}.get(each.operator, 0) for each in dates}
        covered |= {each.year for each in dates}
    names = " ".join(f"{each.table.name} {each.column.name}" for _, each in query.columns)
    names += " ".join(table.name for _, table in query.tables())
    missing = sorted(each for each in asked - covered if str(each) not in names)
    stray = sorted({each.meant[0] for each in dates} - asked)
    if missing and dates:
        shift = missing[0] - stray[0] if len(missing) == len(stray) == 1 else 0
        moved = [_shifted(query, each, shift) for each in dates if each.meant[0] in stray]
        has = ", ".join(map(str, sorted({each.meant[0] for each in dates})))
        message = f"The question says {missing[0]}, but the SQL is about {has}."
        yield Suspicion(
            "other_year",
            message,
            together(*moved) if shift else None,
            unmeasured="warning",
            is_certain=True,
        )
    elif missing and not _is_all_of(query, missing[0]):
        message = f"The question says {missing[0]}, but the SQL does not filter by it."
        yield Suspicion("other_year", message, unmeasured="warning")
    elif len(asked) == 1 and not is_open and not question.says(cues.COMPARED_IN_TIME):
        yield from _beyond_the_year(query, dates, min(asked))
    elif len(asked) == len(dates) == 1:
        yield from _other_side(query, dates[0], min(asked))


def _other_side(query: Query, dated: Dated, year: int) -> Iterator[Suspicion]:
    """ "Before 2024" as `>= 2024`, or as `<= 2024`."""
    question, test = query.question, dated.node.find_ancestor(*_OPERATORS)
    said = question.found(rf"(?<!or )({'|'.join(_SIDES)}) {_THE_YEAR}{year}(?! \d)")
    is_indirect = question.says(cues.NEGATION) or query.find(exp.Case, exp.Not, exp.Except)
    if not (said and test and dated.operator) or is_indirect:
        return
    side, steps = _SIDES[said[0][1]]
    if dated.operator[0] != side or dated.meant[0] - year not in steps:
        message = f'The question says "{said[0][0]}", but the SQL has {query.text(test)}.'
        yield Suspicion("other_year", message, unmeasured="warning")


def _is_all_of(query: Query, year: int) -> bool:
    """Whether a table that the query reads holds nothing but that year."""
    columns = (each for _, table in query.tables() for each in table.columns)
    ends = ((each.minimum or "", each.maximum or "") for each in columns)
    return any(low.startswith(str(year)) and high.startswith(str(year)) for low, high in ends)


def _beyond_the_year(query: Query, dates: list[Dated], year: int) -> Iterator[Suspicion]:
    strays = [
        each for each in dates if each.meant[0] != year and each.operator in (">=", "<", "<=")
    ]
    for each in (s for s in strays if (s.operator, s.month, s.day) != ("<=", 1, 1)):
        message = f"The question is about {year}, but {query.text(each.node)} reaches beyond it."
        yield Suspicion("other_year", message, _shifted(query, each, year - each.meant[0]))
    if (
        len(dates) == 1
        and (only := dates[0]).operator in (">=", "<", "<=")
        and query.question.says(f"(?:in|during|for|nel) {year}")
    ):
        test, scope = only.node.find_ancestor(*ORDERINGS), query.scope(only.node)
        if test and scope and test in query.filters(scope) and query.constant(test.expression):
            operator, bound = ("<", year + 1) if only.operator == ">=" else (">=", year)
            text = f"{bound}-01-01" if only.day else str(bound)
            value = query.sql(test.expression).replace(only.node.name, text)
            message = f"The question is about {year}, but {query.text(test)} is open at one end."
            yield Suspicion(
                "other_year", message, filtering(scope, f"{{0}} {operator} {{1}}", test.this, value)
            )


def _shifted(query: Query, dated: Dated, by: int) -> Change:
    text = query.sql(dated.node).replace(str(dated.year), str(dated.year + by), 1)
    return replacing(dated.node, "{0}", text)


def other_month(query: Query) -> Iterator[Suspicion]:
    """A quarter or a half year stands for its first and its last month."""
    question, asked = query.question, months(query.question)
    dates = [each for each in _dates(query) if each.month]
    if not asked or question.says(cues.COMPARED_IN_TIME + "|end|last|first (?:\\d+|week|day)"):
        return
    asked, covered = {min(asked), max(asked)}, {each.meant[1] for each in dates}
    if not dates:
        covered = {int(n.name) for n in query.literals if n.name.isdecimal() and _is_month(n)}
    elif len(dates) == 1 and dates[0].operator == "=" and len(asked) == 2:
        return  # the start of a quarter, which date_trunc gives
    is_computed = bool(query.find(exp.Interval) or query.calls("date_add", "dateadd"))
    if covered and not is_computed and not asked <= covered:
        has = ", ".join(
            MONTH_NAMES[each - 1] for each in sorted(filter(None, covered)) if each <= 12
        )
        lacks = MONTH_NAMES[min(asked - covered) - 1]
        message = f"The question's period has {lacks} at an end, but the SQL's has {has}."
        yield Suspicion("other_period", message, unmeasured="warning")


def _is_month(literal: exp.Expr) -> bool:
    test = holder(literal)
    side = test.this if isinstance(test, exp.EQ | exp.In | exp.Between) else None
    named = side.this.name if isinstance(side, exp.Extract) else call_name(side)
    return named.lower() == "month" or any(n.name == "%m" for n in (side.walk() if side else ()))


def other_number(query: Query) -> Iterator[Suspicion]:
    """Also "at least 3" as `> 3`."""
    asked = figures(query.question)
    if not asked:
        return
    written = [
        (node, float(node.name))
        for node in query.literals
        if re.fullmatch(r"\d+(\.\d+)?", node.name)
    ]
    inside = {
        float(each)
        for node in query.literals
        for each in re.findall(r"\d+", node.name)
        if not node.name.isdecimal()
    }
    inside |= {float(each) for n in query.find(exp.Column) for each in re.findall(r"\d+", n.name)}
    inside |= {(each.day or 0) + step for each in _dates(query) for step in (-1, 1)}
    strays = [
        node
        for node, value in written
        if _is_a_bound(node, value) and not any(_fits(query, node, each) for each in asked)
    ]
    for figure in asked:
        same = [node for node, value in written if isclose(value, _scaled(query, node, figure))]
        if len(same) == 1 and sum(each.value == figure.value for each in asked) == 1:
            yield from _other_operator(query, same[0], figure)
        is_written = any(_fits(query, node, figure) for node, _ in written)
        if is_written or figure.value in (1, *inside):  # "at least one" needs only a join
            continue
        if strays:
            yield _other_value(query, strays.pop(0), figure)
        elif (
            figure.operator not in ("", "=")
            and figure.value > 1
            and not query.find(*ORDERINGS, exp.Between, exp.Limit)
        ):
            message = f"The question sets a bound of {figure.value:,.12g}, but the SQL has none."
            yield Suspicion("other_number", message, unmeasured="warning")
        elif not query.literals and _chooses_rows(query, figure):
            message = f"The question says {figure.phrase}, but the SQL has no number."
            yield Suspicion("other_number", message, unmeasured="warning")


def _other_value(query: Query, node: exp.Expr, figure: Figure) -> Suspicion:
    meant, says = meant_value(query, node, figure), f"The question says {figure.value:,.12g}"
    if meant not in (None, figure.value):
        says += f", which is {meant:,.12g} in the column's unit"
    message = f"{says}, but the SQL has {float(node.name):,.12g}."
    if meant is None:
        return Suspicion("other_number", f"{message} Its unit may differ.", unmeasured="warning")
    return Suspicion("other_number", message, replacing(node, "{0}", f"{meant:.12g}"))


def _chooses_rows(query: Query, figure: Figure) -> bool:
    """As in "the top 3" and "with age 18", but not in "out of 5"."""
    names = (word for _, table in query.tables() for c in table.columns for word in words(c.name))
    before = query.question.before(" ".join(words(figure.phrase)))
    return share_a_word(before, ["top", "between", *(n for n in names if len(n) > 2)])


def other_comparison(query: Query) -> Iterator[Suspicion]:
    """ "Above the average" as `<`, or as `>=`."""
    question, tests = query.question, query.find(*ORDERINGS)
    more, less = question.found(cues.MORE), question.found(cues.LESS)
    if len(tests) != 1 or len(more + less) != 1 or question.says(f"{cues.NEGATION}|or|least|most"):
        return
    test, wanted = tests[0], ">" if more else "<"
    is_against = isinstance(test.expression, exp.Subquery) and not query.find(exp.Case)
    # "Later" is a smaller age, and "higher" a smaller rank.
    own = {word for each in query.origins(test.this) for word in words(each.column.name)}
    if is_against and _OPERATORS[type(test)] != wanted and not own & {"age", *cues.RANKS}:
        message = f'The question says "{(more + less)[0][0]}", but the SQL has {query.text(test)}.'
        repair = replacing(test, f"{{0}} {wanted} {{1}}", test.this, test.expression)
        yield Suspicion("other_direction", message, repair)


def _is_a_bound(node: exp.Expr, value: float) -> bool:
    outer = holder(node)
    is_plain = value in (0, 1) or (1900 <= value <= 2100 and _DATE.fullmatch(node.name))
    return isinstance(outer, (*_OPERATORS, exp.Between, exp.Limit, exp.Fetch)) and not is_plain


def _scaled(query: Query, node: exp.Expr, figure: Figure) -> float:
    return figure.value * (known_scale(query, node, figure) or 1)


def _fits(query: Query, node: exp.Expr, figure: Figure) -> bool:
    """`> 2` for "at least 3", `0.2` for "20%", `120` for "2 hours"."""
    steps = {(">", ">="): -1, ("<", "<="): 1, (">=", ">"): 1, ("<=", "<"): -1}
    value, step = float(node.name), steps.get((_operator(node), figure.operator), 0)
    scale = known_scale(query, node, figure)
    meant = [figure.value * each for each in ([scale] if scale else figure.scales)]
    return value == _scaled(query, node, figure) + step or any(isclose(value, m) for m in meant)


def _other_operator(query: Query, node: exp.Expr, figure: Figure) -> Iterator[Suspicion]:
    test, has = holder(node), _operator(node)
    if not (test and type(test) in _OPERATORS and figure.operator and node is test.expression):
        return
    is_flag = figure.value == 1 and not query.functions.aggregates(query.definition(test.this))
    if is_flag or figure.phrase.startswith(("faster", "slower")):  # a speed, or a time?
        return
    is_reversed = has[0] != figure.operator[0] and has != "="
    is_indirect = isinstance(test.this.unnest(), exp.Sub) or test.find_ancestor(
        exp.Case, exp.Not, exp.Except
    )
    if (
        has == figure.operator
        or is_indirect
        or (is_reversed and query.question.says(cues.NEGATION))
    ):
        return
    message = f'The question says "{figure.phrase}", but the SQL has {query.text(test)}.'
    repair = replacing(test, f"{{0}} {figure.operator} {{1}}", test.this, node)
    yield Suspicion("other_number", message, repair)
