"""PostgreSQL."""

import re

from thoth_pipeline.sql.dialects.base import (
    JSON_TABLE_DEFAULTS,
    LIMIT_WITH_REMAINDER,
    NEWER_KEYWORDS,
    Dialect,
    Respelling,
    TimeSql,
    ascii_lower,
)

_URL = re.compile(r"([^:]*://(?:[^:/?@]*(?::[^@]*)?@)?)([^/?]*)([^?]*)(?:\?(.*))?")
_HOST = re.compile(r"(\[.*\]|[^:]*)(?::(.*))?")
NILADIC = ("user", "current_role", "current_schema", "current_catalog", "session_user")
PG_CATALOG = {
    *("pg_attrdef", "pg_attribute", "pg_class", "pg_constraint", "pg_description", "pg_enum"),
    *("pg_index", "pg_indexes", "pg_inherits", "pg_matviews", "pg_namespace", "pg_tables"),
    *("pg_stat_all_tables", "pg_stat_user_indexes", "pg_stat_user_tables", "pg_type", "pg_views"),
}


def _first_63_bytes(name: str) -> str:
    return name.encode()[:63].decode(errors="ignore") if len(name) > 15 else name


_KIND, _BY = "^(?:CONTENT|DOCUMENT)", "(?: BY (?:REF|VALUE))?"
# Of the words around a function's arguments, only the arguments matter to the checks.
_WORDED_CALLS = {
    "SUBSTRING": (r"^(?>(.+?) SIMILAR )(?>(.+?) ESCAPE )(.+)", r"\1 , \2 , \3"),
    "XMLEXISTS": (rf"^(.+?) PASSING{_BY} (.+?){_BY}$", r"\1 , \2"),
    "XMLPARSE": (rf"{_KIND} (.+?)(?: (?:PRESERVE|STRIP) WHITESPACE)?$", r"\1"),
    "XMLPI": (r"^NAME \S+", "NULL"),
    "XMLROOT": (r"^(.+?) , VERSION (?:NO VALUE|(.+?))(?: , STANDALONE [A-Z ]+)?$", r"\1 , \2"),
    "XMLSERIALIZE": (rf"{_KIND} (.+?)(?:(?: NO)? INDENT)?$", r"CAST ( \1 )"),
    "XMLTABLE": (r"((?:COLUMNS|,) \S+) FOR ORDINALITY", r"\1 INT"),
    "JSON_OBJECT": (r"^(?!.* (?::|VALUE) |RETURNING )(.+)", r"NULL : ( \1 )"),  # the one of arrays
}
_RESPELLINGS = (
    *(Respelling(name, *change, in_call=True) for name, change in _WORDED_CALLS.items()),
    Respelling("USING", "USING <", "ASC"),
    Respelling("USING", "USING >", "DESC"),
    Respelling("USING", r"USING \( (_) \) AS (\S+)", r"USING ( \1 , [ \2 ] )"),
    # sqlglot takes one of SEARCH and CYCLE, over one column. The checks ask only if there is one.
    Respelling("SEARCH", r"(SEARCH \S+ FIRST BY \S+)(?: , \S+)+ SET", r"\1 SET"),
    Respelling("SEARCH", r"SEARCH \S+ FIRST BY \S+ SET \S+ CYCLE", "CYCLE"),
    Respelling("CYCLE", r"(CYCLE \S+)(?: , \S+)+ (SET \S+ (?:TO|USING))", r"\1 \2"),
    LIMIT_WITH_REMAINDER,
    JSON_TABLE_DEFAULTS,
)


def _as_sqlalchemy_reads_it(url: str) -> str:
    """libpq also takes `host1:5432,host2:5433`, a socket's folder as the host, and a plain `+`."""
    if not (match := _URL.fullmatch(url)):
        return url
    start, hosts, path, query = match.groups("")
    # In `options` it has to be a space, as SQLAlchemy writes one.
    pairs = [p if p.startswith("options=") else p.replace("+", "%2B") for p in query.split("&")]
    if "@" not in hosts + path and ("," in hosts or "%" in hosts or hosts.endswith(":")):
        split = [found.groups("") for h in hosts.split(",") if (found := _HOST.fullmatch(h))]
        names = ",".join(name.strip("[]") for name, _ in split)
        hosts, pairs = "", [f"host={names}", f"port={','.join(p for _, p in split)}", *pairs]
    return f"{start}{hosts}{path}?{'&'.join(filter(None, pairs))}".removesuffix("?")


_TIME = TimeSql(
    series="SELECT {first} + GENERATE_SERIES(0, {last} - {first}) AS {day} FROM {bounds}",
)

DIALECT = Dialect(
    name="postgres",
    aliases=("postgresql",),
    sqlglot_name="postgres",
    enforces_keys=True,
    json_text="jsonb_extract_path_text({column}::jsonb, {keys})",
    json_items="jsonb_path_query({column}::jsonb, {path}) #>> '{{}}'",
    respellings=_RESPELLINGS,
    plain_words=NEWER_KEYWORDS,
    more_comparisons="<<=|>>=|~=|~[<>]=?~",
    standard_url=_as_sqlalchemy_reads_it,
    fold_unquoted=ascii_lower,
    name_key=_first_63_bytes,  # it cuts a longer name short, without an error
    reaches_one_database=True,
    schema_of_table=(
        "(SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace "
        "WHERE c.oid = to_regclass({quoted}))"
    ),
    own_names=("ctid", "tableoid", "xmin", "xmax", "cmin", "cmax", *NILADIC),
    cte_sees_later_ctes="if_recursive",
    dot_calls_function=True,
    names_expressions=True,
    plans_show_values=False,
    padded_types=("char", "bpchar"),
    quotes_keep_function_case=True,
    percentile_aggregates=True,
    structure_tables={"pg_catalog": PG_CATALOG},
    system_schema="pg_catalog",
    # information_schema shows a view's query only to its owner.
    view_definition="SELECT pg_get_viewdef({quoted}::regclass)",
    has_pg_stat_statements=True,
    time=_TIME,
    two_nulls_make_text=True,
)
