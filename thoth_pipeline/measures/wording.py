"""One sentence that says what a query computes, for somebody who reads no SQL."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import groupby

from sqlglot import exp

from thoth_pipeline.measures.fields import Field
from thoth_pipeline.measures.query import OWN_TIME, Period
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.syntax.fragments import call_name, name_parts

_OPERATORS = {
    "add": "plus",
    "sub": "minus",
    "mul": "times",
    "div": "divided by",
    "eq": "is",
    "neq": "is not",
    "gt": "is above",
    "gte": "is at least",
    "lt": "is below",
    "lte": "is at most",
    "and": "and",
    "or": "or",
    "like": "matches",
    "ilike": "matches",
}
_ON_DAYS = {"gt": "is after", "gte": "is on or after", "lt": "is before", "lte": "is on or before"}
_CALLS = {
    "sum": "the total {}",
    "avg": "the average {}",
    "min": "the lowest {}",
    "max": "the highest {}",
    "median": "the median {}",
    "opening": "{} at the start of the period",
    "closing": "{} at the end of the period",
}


class Wording:
    """Each part is worded as it is met, because compiling uses up its tree."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._measures: list[str] = []
        self._dimensions: list[tuple[str, str]] = []
        self._conditions: list[str] = []
        self._order: list[str] = []
        self._outputs: dict[str, str] = {}

    def measure(self, name: str, tree: exp.Expr, named: bool) -> None:
        words = self._words(tree)
        self._measures.append(f"{spaced(name)} ({words})" if named else words)
        self._outputs[name] = spaced(name) if named else words

    def header(self, tree: exp.Expr) -> str:
        """`sum(order_lines.quantity)` is `total quantity`, which needs no SQL to read."""
        for column in (short := tree.copy()).find_all(exp.Column):
            for key in ("table", "db", "catalog") if not column.is_star else ():
                column.set(key, None)
        return re.sub(
            r"\bthe |values of |(?<=with )a | \(all its tables\)", "", self._words(short).lower()
        )

    def dimension(self, tree: exp.Expr, grain: str | None) -> None:
        words, parts = self._words(tree), name_parts(tree) or []
        if parts == [OWN_TIME]:
            self._dimensions.append((f"{grain}", ""))
        elif grain or not parts[1:]:
            self._dimensions.append((f"{grain} of {words}" if grain else words, ""))
        else:
            self._dimensions.append((spaced(parts[-1]), f" of {spaced(parts[-2])}"))

    def condition(self, tree: exp.Expr) -> None:
        words = self._words(tree)
        words = f"{words} holds" if name_parts(tree) else words
        self._conditions.append(f"({words})" if isinstance(tree, exp.Or) else words)

    def period(self, time: Field, period: Period) -> None:
        first, last = (day and _day(day) for day in (period.start, period.end))
        span = f"from {first} to {last}" if first and last else f"on or after {first}"
        words = f"{_name([time.place.relation.name, time.column])} is "
        words += span if first else f"on or before {last}"
        self._conditions += [words] if words not in self._conditions else []

    def order(self, key: exp.Expr | str, direction: str) -> None:
        words = self._outputs.get(key, spaced(key)) if isinstance(key, str) else self._words(key)
        end = "highest" if direction == "desc" else "lowest"
        self._order.append(f"{end} {words.removeprefix('the ')}")

    def sentence(
        self, limit: int | None, left_out: Sequence[str] = (), overlaps: bool = False
    ) -> str:
        text = _listed(self._measures)
        groups = [
            _group([words for words, _ in own], of_table)
            for of_table, own in groupby(self._dimensions, key=lambda each: each[1])
        ]
        text += f", for each {_listed(groups)}" if groups else ""
        text += f", where {' and '.join(self._conditions)}" if self._conditions else ""
        if limit and self._dimensions:
            kept = f"{limit:,} with the {self._order[0]}" if self._order else f"first {limit:,}"
            text += f", keeping the {kept}"
        text += f", without {_listed(left_out)}" if left_out else ""
        text += ". The groups overlap" if overlaps else ""
        return f"{text[0].upper()}{text[1:]}."

    def _words(self, node: exp.Expr) -> str:
        words = self._words
        if parts := name_parts(node):
            return _name(parts)
        match node:
            case exp.Literal() | exp.Boolean():
                return str(node.this).lower() if isinstance(node, exp.Boolean) else node.name
            case exp.Paren():
                return f"({words(node.this)})"
            case exp.Cast():
                return words(node.this)
            case exp.Filter():
                return f"{words(node.this)} (only where {words(node.expression.this)})"
            case exp.Count():
                return self._count(node.this)
        return self._operation(node) or self._call(node) or node.sql(self._dialect.sqlglot_name)

    def _operation(self, node: exp.Expr) -> str | None:
        words = self._words
        match node:
            case exp.Not(this=exp.Is() | exp.In() | exp.Between()):
                return words(node.this).replace(" is ", " is not ", 1)
            case exp.Not():
                return f"not {words(node.this)}"
            case exp.Escape():
                return words(node.this)
            case exp.Like(this=exp.Func()) if found := _contained(node):
                return f"{words(found[0])} contains {found[1]}"
            case exp.Is(expression=exp.Null()):
                return f"{words(node.this)} is {'not ' if node.args.get('negate') else ''}empty"
            case exp.In() if node.expressions:
                return f"{words(node.this)} is {_listed(list(map(words, node.expressions)), 'or')}"
            case exp.Between():
                low, high = words(node.args["low"]), words(node.args["high"])
                return f"{words(node.this)} is from {low} to {high}"
            case exp.Binary() if node.key in _OPERATORS and not node.args.get("negate"):
                right = words(node.expression)
                is_day = right[:4].isdecimal() and right[4:5] == "-"
                operator = (_ON_DAYS.get(node.key) if is_day else None) or _OPERATORS[node.key]
                return f"{words(node.this)} {operator} {right}"
        return None

    def _count(self, counted: exp.Expr | None) -> str:
        if isinstance(counted, exp.Distinct):
            values = _listed([self._words(each) for each in counted.expressions])
            return f"the number of different values of {values}"
        if counted is None or counted.is_star:
            table = counted.table if isinstance(counted, exp.Column) else ""
            return f"the number of {spaced(table) or 'rows'}"
        return f"the number of rows with a {self._words(counted)}"

    def _call(self, node: exp.Expr) -> str | None:
        name = call_name(node)
        is_extreme = isinstance(node, exp.Max | exp.Min) and not node.expressions
        arguments = [node.this] if is_extreme else node.expressions
        if not (name and arguments):
            return None
        first, *more = map(self._words, arguments)
        span = more[0] if more else ""
        if name == "sum" and first.lower().startswith("total"):
            return f"the sum of the {first}"
        if name == "running" and span[:1].isdigit():
            return f"{first} over the last {span}"
        others = {
            "running": f"{first} so far" + (f" in the {span}" if span else ""),
            "previous": f"{first} {span or 'one period'} earlier",
            "filtered": f"{first} (only where {span})",
            "first_in": f"{first} in the first period of the {span}",
        }
        return _CALLS[name].format(first) if name in _CALLS else others.get(name)


def _group(columns: list[str], of_table: str) -> str:
    """A table is named once: "first name and last name of staff". With its id, that is "staff"."""
    *names, key = columns
    thing = key.removesuffix(" id")
    is_named = names and all(each.endswith(("name", "title")) for each in names)
    if is_named and thing != key and of_table.startswith(f" of {thing[:-1]}"):
        return thing
    return _listed(columns) + of_table


def _contained(like: exp.Like) -> tuple[exp.Expr, str] | None:
    """The column and the text of `lower(name) LIKE '%rock%'`, as the builder writes it."""
    text = re.fullmatch(r"%((?:![!%_\[]|[^%_])+)%", like.expression.name)
    if not text or call_name(like.this) != "lower" or like.args.get("negate"):
        return None
    plain = re.sub("!(.)", r"\1", text[1]) if isinstance(like.parent, exp.Escape) else text[1]
    return next(like.this.iter_expressions()), plain


def _name(parts: list[str]) -> str:
    """`customers.country` is `country of customers`."""
    return " of ".join(spaced(part) for part in reversed(parts[-2:]))


def spaced(name: str) -> str:
    """`UnitPrice` and `unit_price` are both `unit price`."""
    if "*" in name and name != "*":
        return f"{name} (all its tables)"
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", name).strip().lower()


def _listed(items: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
