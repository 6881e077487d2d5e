"""ClickHouse."""

from thoth_pipeline.sql.dialects.base import Dialect, Respelling, TimeSql, unchanged

# The second LIMIT of `LIMIT 1 BY a LIMIT 10` changes nothing that is checked.
_LIMIT_BY = r"LIMIT 0(?: (?:,|OFFSET) 0)? BY (?:(?!LIMIT |SELECT )\S+ )+"
_RESPELLINGS = (Respelling("BY", rf"({_LIMIT_BY})LIMIT 0(?: (?:,|OFFSET) 0)?", r"\1"),)

_TIME = TimeSql(
    # toStartOfMonth and its kin would turn every day before 1970 into another.
    starts={
        "day": "toDate32({time})",
        "week": "addDays(toDate32({time}), 1 - toDayOfWeek({time}))",
        "month": "makeDate32(toYear({time}), toMonth({time}), 1)",
        "quarter": "makeDate32(toYear({time}), toQuarter({time}) * 3 - 2, 1)",
        "year": "makeDate32(toYear({time}), 1, 1)",
    },
    add_days="addDays({day}, {count})",
    add_months="addMonths({day}, {count})",
    literal="toDate32('{day}')",
    from_text="parseDateTime64BestEffort({text})",
    series="SELECT addDays({first}, arrayJoin(range(toUInt32(greatest(0, "
    "ifNull(dateDiff('day', {first}, {last}) + 1, 0)))))) AS {day} FROM {bounds}",
)

DIALECT = Dialect(
    name="clickhouse",
    sqlglot_name="clickhouse",
    # JSON_VALUE gives '' for a missing key and 'null' for a null, and both would be counted.
    json_text="JSONExtract({column}, {keys}, 'Nullable(String)')",
    respellings=_RESPELLINGS,
    quotes=("`", "`"),
    backslash_escapes_names=True,
    name_key=unchanged,
    current_schema="currentDatabase()",
    bare_date_parts=True,
    in_reads_table=True,
    bracketed_in_reads_table=True,
    alias_hides_column=True,  # unless the setting prefer_column_name_to_alias is on
    lambdas=True,
    using_keeps_order=True,
    calls_spread=True,
    aggregate_suffixes=(  # its manual calls them combinators
        *("if", "array", "map", "simplestate", "state", "merge", "foreach", "distinct"),
        *("ordefault", "ornull", "resample", "argmin", "argmax"),
    ),
    describes_tables=True,
    structure_tables={"system": {"columns", "databases", "tables"}},
    time=_TIME,
    double_type="Nullable(Float64)",
    nullable="toNullable({})",
)
