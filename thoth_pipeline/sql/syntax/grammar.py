"""sqlglot's parser for a dialect, changed to keep calls as typed, to bound its own work, and to
read a few forms that it lacks.
"""

from functools import cache
from typing import Any

from sqlglot import Dialect, Parser, exp
from sqlglot.tokenizer_core import TokenType

from thoth_pipeline.project.drivers import Driver

_REREADS_PER_TOKEN = 30
# sqlglot rewrites the calls that it knows, rejecting or dropping arguments that it does not
# expect. All but these stay as they were typed, as `exp.Anonymous`.
_TYPED_FUNCTIONS = {
    *("ARRAY", "COLUMNS", "COUNT", "FLATTEN", "IDENTIFIER", "MAX", "MIN", "STRUCT", "TABLE"),
}


def _parse_with_culture(parser: Any) -> Any:
    """T-SQL's `PARSE(text AS type USING 'it-IT')`."""
    cast = parser._parse_cast(strict=False)
    return (
        exp.Tuple(expressions=[cast, parser._parse_bitwise()])
        if parser._match(TokenType.USING)
        else cast
    )


def _all_of(rows: exp.Expr) -> exp.Select:
    return exp.Select(expressions=[exp.Star()], from_=exp.From(this=rows))


_Parser: Any = Parser  # the methods that are overridden below are private, and may change


class _Recording(_Parser):  # type: ignore[misc]
    """Notes every call, and gives up on text that makes it backtrack without end."""

    driver: Driver

    def __init__(self, dialect: Dialect) -> None:
        super().__init__(dialect=dialect)
        self.calls: set[int] = set()
        self.reread = 0
        self.joins: dict[int, tuple[exp.Join | None, int]] = {}

    def _parse_function_call(self, *args: Any, **options: Any) -> Any:
        at, opens = self._index, self._next.token_type == TokenType.L_PAREN
        call = super()._parse_function_call(*args, **options)
        if call is not None and opens:
            self.calls.add(at)
        return call

    def _parse_join(self, *args: Any, **options: Any) -> exp.Join | None:
        """Once for each place, or every JOIN without ON would double the time."""
        if (at := self._index) not in self.joins:
            join = super()._parse_join(*args, **options)
            after_comma = self._tokens[at].token_type == TokenType.COMMA if join else False
            if after_comma and self.driver.name == "sqlite" and self._match(TokenType.ON):
                join.set("on", self._parse_disjunction())
            self.joins[at] = (join, self._index)
        join, end = self.joins[at]
        self._advance(end - self._index)
        return join

    def _parse_ordered(self, *args: Any, **options: Any) -> Any:
        ordered = super()._parse_ordered(*args, **options)
        direction = self._next.token_type in (TokenType.LT, TokenType.GT)
        if direction and self._match(TokenType.USING):  # PostgreSQL's ORDER BY x USING >
            ordered.set("desc", self._curr.token_type == TokenType.GT)
            self._advance()
        return ordered

    def _parse_statement(self) -> Any:
        after_with = self._index > 0 and self._prev.token_type == TokenType.R_PAREN
        statement = super()._parse_statement()
        is_values = isinstance(statement, exp.Values)
        return _all_of(statement) if after_with and is_values else statement

    def _parse_simplified_pivot(self, *args: Any, **options: Any) -> Any:
        pivot = super()._parse_simplified_pivot(*args, **options)
        if self._curr.token_type not in (TokenType.ORDER_BY, TokenType.LIMIT):
            return pivot
        return self._parse_query_modifiers(_all_of(exp.Subquery(this=pivot)))

    def _parse_paren(self) -> Any:
        """A bracketed PIVOT as an operand of UNION."""
        if self._next.token_type not in (TokenType.PIVOT, TokenType.UNPIVOT):
            return super()._parse_paren()
        pivot = self._try_parse(lambda: self._parse_select(table=True, parse_set_operation=False))
        return exp.Subquery(this=_all_of(pivot)) if pivot else super()._parse_paren()

    def _parse_limit(self, *args: Any, **options: Any) -> Any:
        """ClickHouse's `LIMIT 1 BY a LIMIT 10`."""
        limit = super()._parse_limit(*args, **options)
        if isinstance(limit, exp.Limit) and limit.expressions:
            limit.set("overall", super()._parse_limit())
        return limit

    def _parse_window(self, this: Any, *args: Any, **options: Any) -> Any:
        if isinstance(this, exp.Anonymous) and this.name.upper() == "NTH_VALUE":
            _ = self._match_text_seq("FROM", "FIRST") or self._match_text_seq("FROM", "LAST")
        return super()._parse_window(this, *args, **options)

    def _parse_types(self, *args: Any, **options: Any) -> Any:
        """In a CAST, SQLite takes any words as a type."""
        in_cast = self.driver.name == "sqlite" and options.get("with_collation")
        while in_cast and self._curr.text.isidentifier() and self._next.text.isidentifier():
            self._advance()
        return super()._parse_types(*args, **options)

    def _parse_projections(self) -> Any:
        """MySQL takes `SELECT SQL_NO_CACHE DISTINCT`. The checks do without that DISTINCT."""
        if self.driver.name == "mysql" and self._match_set(self.DISTINCT_TOKENS):
            while self._match_texts(self.OPERATION_MODIFIERS):
                pass
        return super()._parse_projections()

    def _parse_json_column_def(self) -> Any:
        column = super()._parse_json_column_def()
        for event in ("EMPTY", "ERROR"):
            if isinstance(default := self._parse_on_handling(event, "ERROR", "NULL"), exp.Expr):
                column.append("defaults", default)
        return column

    def _retreat(self, index: int) -> None:
        self.reread += self._index - index
        if self.reread > _REREADS_PER_TOKEN * (self._tokens_size + 1_000):
            raise RecursionError
        super()._retreat(index)


@cache
def parser_class(driver: Driver) -> Any:
    base: type[Parser] = Dialect.get_or_raise(driver.dialect).parser_class
    functions = {name: f for name, f in base.FUNCTIONS.items() if name in _TYPED_FUNCTIONS}
    parsers = {
        name: parse
        for name, parse in base.FUNCTION_PARSERS.items()
        if "FUNCTIONS" not in parse.__code__.co_names  # those build on one left out above
    }
    if driver.name == "sqlserver":
        parsers |= dict.fromkeys(("PARSE", "TRY_PARSE"), _parse_with_culture)
    settings = {"driver": driver, "FUNCTIONS": functions, "FUNCTION_PARSERS": parsers}
    return type("RecordingParser", (_Recording, base), settings)
