"""PostgreSQL's structure, from pg_catalog, which any role can read."""

from collections.abc import Sequence
from typing import Any

import psycopg

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.warehouse.structure import ColumnRow, KeyRow, Listing, ReferenceRow, TableRow

KINDS = {
    "r": "table",
    "p": "partitioned_table",
    "v": "view",
    "m": "materialized_view",
    "f": "external",
}
TABLES = """
SELECT c.oid, n.nspname, c.relname, c.relkind, d.description, c.reltuples::bigint, c.relispartition
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_description d
       ON (d.objoid, d.classoid, d.objsubid) = (c.oid, 'pg_class'::regclass, 0)
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
  AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'
  AND (%(names)s::name[] IS NULL OR c.relname = ANY(%(names)s::name[]) OR c.relkind IN ('v', 'm'))
"""
COLUMNS = """
SELECT a.attrelid, a.attnum, a.attname, format_type(a.atttypid, a.atttypmod), NOT a.attnotnull,
       d.description,
       CASE t.typtype WHEN 'd' THEN format_type(t.typbasetype, t.typtypmod)
                      WHEN 'e' THEN 'enum' WHEN 'c' THEN 'struct' END,
       CASE WHEN a.attgenerated <> '' THEN (
           SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
           WHERE (adrelid, adnum) = (a.attrelid, a.attnum)) END
FROM pg_attribute a
JOIN pg_type t ON t.oid = a.atttypid
LEFT JOIN pg_description d
       ON (d.objoid, d.classoid, d.objsubid) = (a.attrelid, 'pg_class'::regclass, a.attnum)
WHERE a.attrelid = ANY(%s::oid[]) AND a.attnum > 0 AND NOT a.attisdropped
ORDER BY a.attrelid, a.attnum
"""
# The slice leaves out INCLUDE columns.
KEYS = """
SELECT indrelid, (indkey::int2[])[0:indnkeyatts - 1], indisprimary FROM pg_index
WHERE indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL
"""
# conparentid marks the copies that PostgreSQL makes for each partition.
REFERENCES = """
SELECT conrelid, conname, conkey, confrelid, confkey FROM pg_constraint
WHERE contype = 'f' AND conparentid = 0
"""
# Printing a view locks it and what it reads, so one that would have to wait is left out.
DEFINITIONS = """
WITH locked AS (SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock')
SELECT ev_class, pg_get_viewdef(ev_class) FROM pg_rewrite r
WHERE ev_class = ANY(%s::oid[]) AND ev_type = '1' AND NOT EXISTS (
    SELECT FROM pg_depend JOIN locked ON relation = refobjid
    WHERE (classid, objid) = ('pg_rewrite'::regclass, r.oid))
"""
# A role or a database may set any of these, and each changes how a view is printed.
PRINTING = """
SET LOCAL search_path = '';
SET LOCAL quote_all_identifiers = off;
SET LOCAL timezone = 'UTC';
SET LOCAL intervalstyle = postgres;
SET LOCAL lc_monetary = 'C'
"""
VIEWS_AT_ONCE = 200
"""The server has room for only some thousands of locks."""


def list_objects(
    db: psycopg.Connection[Any], only: Sequence[str] | None = None
) -> tuple[Listing, dict[int, TableRef]]:
    """As of one moment, with the views by their oids. `db` has just begun a transaction.

    `only` limits the tables to those names. All views stay, since a view's digest takes in others.
    """
    listing = Listing()
    tables: dict[int, TableRef] = {}
    names: dict[tuple[int, int], str] = {}

    def named(oid: int, numbers: list[int]) -> list[str]:
        return [names[oid, number] for number in numbers]

    db.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
    listed = db.execute(TABLES, {"names": only})
    for oid, schema, name, kind, comment, rows, is_partition in listed:
        if not is_partition:
            tables[oid] = TableRef(None, schema, name)
            listing.tables[tables[oid]] = TableRow(KINDS[kind], comment, rows)
    for oid, number, name, *facts, expression in db.execute(COLUMNS, [list(tables)]).fetchall():
        names[oid, number] = name
        listing.columns.append(ColumnRow(tables[oid], name, *facts))
        if expression:
            listing.generated[tables[oid]][name] = expression
    listing.keys = [
        KeyRow(tables[oid], named(oid, numbers), primary)
        for oid, numbers, primary in db.execute(KEYS)
        if oid in tables
    ]
    listing.references = [
        ReferenceRow(tables[oid], name, named(oid, own), tables[to], named(to, targets))
        for oid, name, own, to, targets in db.execute(REFERENCES)
        if oid in tables and to in tables
    ]
    return listing, {oid: ref for oid, ref in tables.items() if "view" in listing.tables[ref].kind}


def view_definitions(db: psycopg.Connection[Any], oids: list[int]) -> list[tuple[int, str | None]]:
    """`db` is in a transaction."""
    db.execute(PRINTING)
    return db.execute(DEFINITIONS, [oids]).fetchall()
