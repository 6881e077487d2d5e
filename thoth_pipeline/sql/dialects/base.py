"""Every way in which one engine's SQL may differ from another's, each with the usual case."""

import string
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from sqlalchemy import URL
    from sqlglot.tokenizer_core import Token

NEWER_KEYWORDS = ("ANTI", "SEMI", "ASOF", "PIVOT", "UNPIVOT", "QUALIFY")
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def ascii_lower(name: str) -> str:
    return name.lower() if name.isascii() else name.translate(_ASCII_LOWER)


def unchanged(name: str) -> str:
    return name


@dataclass(frozen=True)
class Respelling:
    """A form that sqlglot cannot parse, put as one that it can. Only the checks see the result.

    `Respelling("USING", "USING >", "DESC")` reads `ORDER BY a USING >` as `ORDER BY a DESC`. It
    must keep every column, table and call, and match no other form of the engine's SQL.
    """

    words: str
    """It is tried on statements that hold one of these."""
    pattern: str
    """A regular expression for whole tokens, in upper case with one space between them.

    A string is `'`, a quoted name `"`, a number `0`, and a keyword of two words `ORDER_BY`. What
    stands in brackets is `_` from outside, and is searched by itself, from `^` to `$`.
    """
    replacement: str
    r"""Tokens with spaces between them. `\1` stands for those of the pattern's first group."""
    in_call: bool = False
    """Only within the brackets that follow one of `words`."""


# `LIMIT n % 2` is no percentage.
LIMIT_WITH_REMAINDER = Respelling("%", r"(LIMIT (?:(?!LIMIT |OFFSET |% )\S+ )+)%", r"\1 /")
JSON_TABLE_DEFAULTS = Respelling(
    "JSON_TABLE", r"(PATH ')(?: (?:NULL|ERROR|DEFAULT ['0]) ON (?:EMPTY|ERROR))+", r"\1"
)


@dataclass(frozen=True, kw_only=True)
class TimeSql:
    """Templates of SQL that gives a date. A week starts on Monday."""

    start: str = "CAST(DATE_TRUNC('{grain}', {time}) AS DATE)"
    """The first day of the `grain` that `time` is in."""
    starts: Mapping[str, str] = field(default_factory=lambda: {"day": "CAST({time} AS DATE)"})
    """The same, for the grains that differ."""
    add_days: str = "CAST({day} + INTERVAL '{count}' DAY AS DATE)"
    add_months: str = "CAST({day} + INTERVAL '{count}' MONTH AS DATE)"
    """It stops at the end of a shorter month."""
    literal: str = "DATE '{day}'"
    compared: str | None = None
    """In place of `literal`, where a date cannot be compared with a timestamp."""
    from_text: str = "CAST({text} AS TIMESTAMP)"
    is_text: bool = False
    """A column declared as a date holds any text or number that was put in it."""
    series: str = (
        "SELECT {day} FROM {bounds} CROSS JOIN UNNEST(SEQUENCE({first}, {last})) AS series({day}) "
        "WHERE {first} <= {last}"  # or SEQUENCE would count down
    )
    """A column `day`, from `first` to `last` of the one row of `bounds`. Its own name is `days`."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Dialect:
    name: str
    """The driver in a URL. It also names the dialect's and the engine's module, and the extra."""
    aliases: tuple[str, ...] = ()
    sqlglot_name: str
    standard_url: Callable[[str], str] = unchanged
    """A URL that the engine's own client takes, rewritten so that SQLAlchemy reads it alike."""

    # Where sqlglot reads the text otherwise than the engine
    respellings: tuple[Respelling, ...] = ()
    plain_words: tuple[str, ...] = ()
    """Keywords of other engines, which are names on this one."""
    more_comparisons: str = ""
    """A regular expression for the operators that sqlglot splits into several tokens."""
    identifier_function: bool = False
    """`IDENTIFIER('a.b')` is the name `a.b`."""
    string_after_type_is_alias: bool = False
    """`date 'born'` is the column `date` under an alias."""
    calls_chain: bool = False
    """`name.lower()` is `lower(name)`."""
    comment_openers: tuple[str, ...] = ("/*", "--")
    """Each starts a comment even in the middle of an operator."""
    live_comments: str = ""
    """A regular expression for the comments that the engine carries out."""
    has_explain: bool = True

    # Names
    name_parts: int = 2
    """Parts in a table's display name: `table`, `schema.table` or `catalog.schema.table`."""
    quotes: tuple[str, str] = ('"', '"')
    backslash_escapes_names: bool = False
    fold_unquoted: Callable[[str], str] = unchanged
    """A name written without quotes, as the engine stores it."""
    name_key: Callable[[str], str] = str.lower
    """A stored name, in a form that is equal for the names that the engine takes as equal."""
    sure_name_key: Callable[[str], str] | None = None
    """Where `name_key` is only likely, as under a collation: equal for names that surely match.

    Whether others do, such as `Città` and `citta`, is then left open.
    """
    dots_split_quoted_names: bool = False
    """`a.b.c` in one pair of quotes is three parts."""
    schema_needs_catalog: bool = False
    """`dataset.table` could be in any project, so a look-up never resolves it."""
    wildcards: bool = False
    """`events_*` reads every table whose name starts so."""
    only_schema: str | None = None
    """What may stand before a table's name on an engine without schemas."""
    reaches_one_database: bool = False
    """In `shop.sales.orders`, `shop` can only be the database that is connected."""
    database_stands_for_schema: bool = False
    """In a database named shop, `shop.orders` is `orders` of the current schema."""
    parts_from_url: Callable[[Sequence[str], "URL"], list[str]] | None = None
    """The parts that a table's name leaves out, where the URL says them and no session does."""
    current_schema: str = "current_schema()"
    schema_of_table: str | None = None
    """Where the engine searches several schemas, the one in which it finds the name `{quoted}`."""
    current_catalog: str = "current_database()"
    enforces_keys: bool = False
    """A declared primary or unique key cannot repeat."""

    # Words that look like columns
    own_names: tuple[str, ...] = ()
    """Known without any table declaring them, such as `ctid` and `current_role`."""
    row_id_names: tuple[str, ...] = ()
    """Other names for an INTEGER PRIMARY KEY."""
    bare_date_parts: bool = False
    """The `day` of `DATEDIFF(day, a, b)` needs no quotes."""
    double_quotes_may_be_text: bool = False
    """`"paid"` is a string unless a column has that name."""
    column_hides_niladic: bool = False
    """A column named `current_date` comes before the function."""
    in_reads_table: bool = False
    """`x IN t` reads the table `t`."""
    bracketed_in_reads_table: bool = False
    """So does `x IN (t)`."""

    # What a name can see
    alias_hides_column: bool = False
    """In `SELECT a + 1 AS b ... WHERE b > 0`, `b` is the alias even if the table has a `b`."""
    row_hides_column: bool = False
    """In `SELECT plan FROM plan`, the name is the whole row even if the table has such a column."""
    on_sees_later_tables: bool = False
    """ON, and the arguments of a table function, may name a table that is joined later."""
    alias_hides_joined_tables: bool = True
    """After `(a JOIN b) AS j`, `a.x` is unknown."""
    implicit_lateral: bool = False
    """A subquery in FROM sees the tables before it without LATERAL."""
    from_reads_arrays: bool = False
    """In FROM, `e.items` may be an array of the row `e`."""
    cte_sees_its_reader: bool = False
    """A name in a CTE can mean a column of whichever SELECT reads the CTE."""
    cte_sees_later_ctes: Literal["never", "if_recursive", "always"] = "never"
    recursive_keyword: Literal["required", "optional", "unknown"] = "required"
    """Whether a CTE that reads itself stands after WITH RECURSIVE."""
    anchor_ends_at_last_union: bool = False
    """In a recursive `a UNION b UNION c`, only `c` sees the CTE."""
    lambdas: bool = False
    """`x -> x + 1` is a function."""
    arrow_reads_json: bool = False
    """Beside lambdas, `x -> 'key'` reads JSON."""
    dot_calls_function: bool = False
    """`t.f` may be `f(t)`."""

    # The columns of a result
    using_keeps_order: bool = False
    """`*` leaves the columns of USING in their place, and does not put them first."""
    semi_join_drops_right: bool = False
    """`*` has only the left side of a SEMI or ANTI JOIN."""
    unpivot_label_is_last: bool = False
    values_columns: tuple[str, int] = ("column", 1)
    """The name and number of the first column of VALUES."""
    names_expressions: bool = False
    """Without an alias, `max(a)` is named `max` and `a::text` is named `a`."""
    columns_repeats_expression: bool = False
    """`max(COLUMNS('a.*'))` gives one column for each that matches."""
    calls_spread: bool = False
    """A call may give several columns, as `unnest(struct)` does."""
    dollar_reads_column: bool = False
    """`$1` is the first column."""
    plans_show_values: bool = True
    """EXPLAIN may print values that the planner looked up."""

    # Values and types
    text_ignores_case: bool = False
    """With the default collation, `'ok' = 'OK '`."""
    padded_types: tuple[str, ...] = ()
    """Those whose trailing spaces do not count."""
    bit_is_boolean: bool = False
    type_affinities: Mapping[str, str] = field(default_factory=dict)
    """For a type that nobody knows, the type that a piece of its name stands for."""

    double_type: str = "DOUBLE PRECISION"
    average_is_rounded: bool = False
    """AVG of whole numbers or decimals keeps few places, or none."""
    nullable: str | None = None
    """Without this around a column, a LEFT JOIN or a sum that finds no row gives 0, not null."""
    two_nulls_make_text: bool = False
    """`SELECT NULL UNION ALL SELECT NULL` is text, and then takes no number."""

    # Clauses
    has_nulls_last: bool = True
    limit_is_top: bool = False
    nests_outer_joins: bool = False
    """It makes LEFT JOINs in the order written, so `a LEFT JOIN (b LEFT JOIN c)` is faster."""

    # Functions
    aggregate_suffixes: tuple[str, ...] = ()
    """Each makes another aggregate of an aggregate, as in `sumIf`."""
    extreme_picks_row: bool = False
    """In `SELECT name, max(price)`, the name is that of the row with the highest price."""
    subquery_takes_first_row: bool = False
    """`= (SELECT ...)` with several rows is no error."""
    average_keeps_integers: bool = False
    """The average of 1 and 2 is 1."""
    quotes_keep_function_case: bool = False
    """`"Lower"(a)` calls somebody's own function, and not the built-in one."""
    time: TimeSql = field(default_factory=TimeSql)
    json_text: str = "JSON_VALUE({column}, {path})"
    """A field of JSON, as text. `{path}` is `'$.a.b'`, `{dotted}` `'a.b'`, `{keys}` `'a', 'b'`."""
    json_items: str | None = None
    """The same with a row for each item, where the path crosses an array: `'$.a[*].b'`."""
    struct_items: str | None = None
    """A row for each item of the array `{}`, where a SELECT list can do that."""
    percentile_aggregates: bool = False
    """It has `PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY a)` as an aggregate."""

    # What the guard lets through, and what else it must look for
    describes_tables: bool = False
    """`DESCRIBE orders` only reads."""
    other_queries: tuple[str, ...] = ()
    """Statements that only read, by the `key` of sqlglot's node."""
    assignment_operator: Literal["=", ":="] | None = None
    """What sets a variable from within a SELECT."""
    dot_nextval: bool = False
    """`name.NEXTVAL` advances a sequence."""
    table_refusal: Callable[[Sequence[str]], str | None] | None = None
    """From the parts of a name in FROM, the reason why it may not be read, if there is one."""
    token_refusal: Callable[[Sequence["Token"], int], str | None] | None = None
    """The same for the token at a position, where the tree does not show the danger."""

    # The engine's own tables and scripts
    structure_tables: Mapping[str, Collection[str]] = field(default_factory=dict)
    """By schema, those that hold no user's values. `information_schema` goes without saying."""
    system_schema: str = ""
    """Where such a table is found when no schema is named."""
    view_definition: str = (
        "SELECT view_definition FROM {catalog_prefix}INFORMATION_SCHEMA.VIEWS "
        "WHERE table_schema = {schema} AND table_name = {name}"
    )
    """It may also use `{schema_prefix}`, and `{quoted}` for the whole name as a string."""
    has_pg_stat_statements: bool = False
    reads_folders: bool = False
    """Its URL may name a folder of data files."""
    batch_separator: str | None = None
    """A word that, alone on a line of a script, ends a statement."""

    def quote(self, identifier: str) -> str:
        escapes = self.backslash_escapes_names
        return self.enclose(identifier.replace("\\", "\\\\") if escapes else identifier)

    def enclose(self, identifier: str) -> str:
        """As in a display name, where nothing but the closing quote is escaped."""
        opening, closing = self.quotes
        return opening + identifier.replace(closing, closing * 2) + closing

    def __repr__(self) -> str:
        return f"<Dialect {self.name}>"

    def __reduce__(self) -> tuple[Callable[[str], "Dialect"], tuple[str]]:
        """Dialects are compared by identity, so a copy or a pickle gives the same object."""
        from thoth_pipeline.sql.dialects import dialect_named

        return dialect_named, (self.name,)
