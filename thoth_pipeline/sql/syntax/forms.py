"""Forms that the engines read and sqlglot does not."""

from functools import partial
from typing import Any

from sqlglot import Parser, exp
from sqlglot.tokenizer_core import TokenType

from thoth_pipeline.project.drivers import Driver

PrivateParser: Any = Parser  # the methods that Thoth overrides are private, and may change

_PASSING = ("PASSING", "BY REF", "BY VALUE")
# The words that PostgreSQL takes before, between or after a function's arguments.
_WORDS_IN_CALLS = {
    "SUBSTRING": ("FROM", "FOR", "SIMILAR", "ESCAPE"),
    "XMLEXISTS": _PASSING,
    "XMLPARSE": ("PRESERVE WHITESPACE", "STRIP WHITESPACE"),
    "XMLPI": (),
    "XMLROOT": ("VERSION", "NO VALUE", "STANDALONE NO VALUE", "STANDALONE NO", "STANDALONE YES"),
    "XMLSERIALIZE": ("INDENT", "NO INDENT"),
}
_STAR_CHANGES = {"SET": "replace", "DROP": "except_", "RENAME": "rename"}


def _parse_worded_call(name: str, parser: Any) -> exp.Anonymous:
    """As in `xmlserialize(CONTENT x AS text)`. Only the arguments matter to the checks."""
    if name in ("XMLPARSE", "XMLSERIALIZE"):
        parser._match_texts(("CONTENT", "DOCUMENT"))
    if name == "XMLPI" and parser._match_text_seq("NAME"):
        parser._parse_id_var()
    arguments: list[exp.Expr] = []
    while parser._curr.token_type != TokenType.R_PAREN:
        words = (each.split() for each in (",", *_WORDS_IN_CALLS[name]))
        if arguments and any(parser._match_text_seq(*each) for each in words):
            continue
        if name == "XMLPI" and parser._match(TokenType.COMMA):
            continue
        argument = (
            parser._parse_types() if parser._match(TokenType.ALIAS) else parser._parse_bitwise()
        )
        arguments.append(argument or parser.raise_error("Expected an argument"))
    return exp.Anonymous(this=name.lower(), expressions=arguments)


def _parse_json_object(parser: Any) -> Any:
    """PostgreSQL also has an older one, which takes arrays."""
    return parser._try_parse(parser._parse_json_object) or exp.Anonymous(
        this="json_object", expressions=parser._parse_function_args()
    )


def _parse_with_culture(parser: Any) -> Any:
    """T-SQL's `PARSE(text AS type USING 'it-IT')`."""
    cast = parser._parse_cast(strict=False)
    return (
        exp.Tuple(expressions=[cast, parser._parse_bitwise()])
        if parser._match(TokenType.USING)
        else cast
    )


def function_parsers(driver: Driver) -> dict[str, Any]:
    if driver.name == "postgres":
        worded = {name: partial(_parse_worded_call, name) for name in _WORDS_IN_CALLS}
        return {**worded, "JSON_OBJECT": _parse_json_object}
    if driver.name == "sqlserver":
        return dict.fromkeys(("PARSE", "TRY_PARSE"), _parse_with_culture)
    return {}


def _parse_star_change(word: str, parser: Any, query: exp.Query) -> Any:
    """BigQuery's `|> SET a = 1`, `|> DROP a` and `|> RENAME a AS b`, as changes to a star."""

    def assignment() -> exp.Expr:
        name = parser._parse_id_var()
        value = parser._match(TokenType.EQ) and parser._parse_disjunction()
        return parser.expression(exp.Alias(this=value or None, alias=name))  # type: ignore[no-any-return]

    parser._advance()
    changes = parser._parse_csv(assignment if word == "SET" else parser._parse_expression)
    changed = parser._build_pipe_cte(query, [exp.Star(**{_STAR_CHANGES[word]: changes})])
    return parser._build_pipe_cte(changed, [exp.Star()])


def _all_of(rows: exp.Expr) -> exp.Select:
    return exp.Select(expressions=[exp.Star()], from_=exp.From(this=rows))


class MoreForms(PrivateParser):  # type: ignore[misc]
    driver: Driver

    PIPE_SYNTAX_TRANSFORM_PARSERS = Parser.PIPE_SYNTAX_TRANSFORM_PARSERS | {
        word: partial(_parse_star_change, word) for word in _STAR_CHANGES
    }

    def _parse_join(self, *args: Any, **options: Any) -> Any:
        """SQLite's `a, b ON ...`, and PostgreSQL's `USING (a) AS j`."""
        after_comma = self._curr.token_type == TokenType.COMMA
        if not (join := super()._parse_join(*args, **options)):
            return None
        if after_comma and self.driver.name == "sqlite" and self._match(TokenType.ON):
            join.set("on", self._parse_disjunction())
        if (
            join.args.get("using")
            and self.driver.name == "postgres"
            and self._match(TokenType.ALIAS)
        ):
            join.set("using_alias", self._parse_id_var())
        return join

    def _parse_recursive_with_search(self) -> Any:
        """PostgreSQL's SEARCH and CYCLE, also over several columns."""
        if self._match_text_seq("CYCLE"):
            kind = "CYCLE"
        elif self._match_text_seq("SEARCH") and self._match_texts(("DEPTH", "BREADTH")):
            kind = self._prev.text.upper()
            self._match_text_seq("FIRST", "BY")
        else:
            return None
        return exp.RecursiveWithSearch(
            kind=kind,
            this=exp.Tuple(expressions=self._parse_csv(self._parse_id_var)),
            expression=self._match_text_seq("SET") and self._parse_id_var(),
            to=self._match_text_seq("TO") and self._parse_bitwise(),
            default=self._match(TokenType.DEFAULT) and self._parse_bitwise(),
            using=self._match_text_seq("USING") and self._parse_id_var(),
        )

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
        """ClickHouse's `LIMIT 1 BY a LIMIT 10`, and `LIMIT n % 2`, which is no percentage."""
        start, limit = self._index, super()._parse_limit(*args, **options)
        if self._index == start or not isinstance(limit, exp.Limit):
            return limit
        if limit.expressions:
            limit.set("overall", super()._parse_limit())
        if self._prev.token_type == TokenType.MOD and self.driver.name in ("postgres", "sqlite"):
            limit.set("expression", exp.Mod(this=limit.expression, expression=self._parse_term()))
            limit.set("limit_options", None)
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

    def _parse_field_def(self) -> Any:
        """XMLTABLE's `n FOR ORDINALITY`."""
        if self._next.token_type != TokenType.FOR:
            return super()._parse_field_def()
        name = self._parse_id_var()
        self._match_text_seq("FOR", "ORDINALITY")
        return exp.ColumnDef(this=name)

    def _parse_json_column_def(self) -> Any:
        column = super()._parse_json_column_def()
        for event in ("EMPTY", "ERROR"):
            if isinstance(default := self._parse_on_handling(event, "ERROR", "NULL"), exp.Expr):
                column.append("defaults", default)
        return column
