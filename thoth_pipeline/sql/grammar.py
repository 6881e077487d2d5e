"""sqlglot's parser for a dialect, changed to keep calls as typed and to bound its own work."""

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


@cache
def parser_class(driver: Driver) -> Any:
    base: type[Parser] = Dialect.get_or_raise(driver.dialect).parser_class

    class RecordingParser(base):  # type: ignore[valid-type, misc]
        """Notes every call, and gives up on text that makes it backtrack without end."""

        FUNCTIONS = {n: f for n, f in base.FUNCTIONS.items() if n in _TYPED_FUNCTIONS}  # noqa: RUF012
        FUNCTION_PARSERS = {  # noqa: RUF012
            name: parse
            for name, parse in base.FUNCTION_PARSERS.items()
            if "FUNCTIONS" not in parse.__code__.co_names  # those build on one left out above
        }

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
                if after_comma and driver.name == "sqlite" and self._match(TokenType.ON):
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

        def _retreat(self, index: int) -> None:
            self.reread += self._index - index
            if self.reread > _REREADS_PER_TOKEN * (self._tokens_size + 1_000):
                raise RecursionError
            super()._retreat(index)

    return RecordingParser
