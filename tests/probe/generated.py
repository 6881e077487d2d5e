"""Queries grown step by step on a real engine, so that they use the names that it really gives.

`{r}` and `{s}` are earlier queries, `{n}` and `{m}` names, and `{e}` and `{f}` expressions of them.
"""
# ruff: noqa: E501

from contextlib import suppress

from tests.sql.queries import lines

SEEDS = [
    "SELECT name, country FROM customers WHERE customer_id = 1",
    "SELECT country, tax_code, name FROM customers WHERE customer_id = 1",
    "SELECT status AS name, status AS country FROM orders WHERE order_id = 101",
    "SELECT 'x' AS t, 'y' AS name",
]
NAMES = ["name", "country", "t", "z", "value", "rowid", "user", "to_json", "unnamed_subquery"]
EXPRESSIONS = {
    "all": """
        {n}
        {n}
        t.{n}
        z.{n}
        {n} AS {m}
        {n} AS {m}
        'x' AS {n}
        ({n})
        +{n}
        lower({n})
        trim({n})
        max({n})
        count({n})
        CAST({n} AS text)
        CAST({n} || '' AS varchar)
        CASE WHEN true THEN {n} END
        CASE WHEN true THEN {n} ELSE {m} END
        coalesce({n}, {m})
        (SELECT {n})
        (SELECT {n} AS {m})
        first_value({n}) OVER ()
        *
        t.*
    """,
    "sqlite": """
        likely({n})
        {n} COLLATE NOCASE
        json_quote(json_quote({n}) -> '$')
    """,
    "duckdb": """
        #1
        #2
        list_transform([1], lambda x: #1)
        (SELECT #1)
        {n}.lower()
        t.{n}.upper()
        {n}.max() OVER ()
        main.lower({n}).upper()
        {{{m}: {n}}}
        ({{{m}: {n}}}).{m}
        unnest({{{m}: {n}}})
        unnest([{n}]) AS {m}
        {m}: {n}
        {n}.*
        list_transform([{n}], lambda {m}: {m} || {n})
        list_transform(['x'], lambda {m}: (SELECT {n}))
        [{m} FOR {m} IN [{n}]]
        * EXCLUDE ({n})
        * REPLACE ('x' AS {n})
        * REPLACE ({m} AS {n})
        * RENAME ({n} AS {m})
        * LIKE '%1'
        COLUMNS('name')
        COLUMNS('_1$')
        lower(COLUMNS(*))
        mode(ORDER BY {n})
        percentile_disc(0.5 ORDER BY {n})
    """,
    "postgres": """
        ARRAY[{n}]
        ROW({n})::text
        (t).{n}
        ({n}).*
        {n}::name
        {n} COLLATE "C"
        to_json({n})
        to_json(t)
        trim(LEADING FROM {n})
        substring({n} FROM 1)
        unnest(ARRAY[{n}])
        xmlelement(NAME a, {n})::text
        mode() WITHIN GROUP (ORDER BY {n})
    """,
}
QUERIES = {
    "all": """
        SELECT {e} FROM ({r}) t
        SELECT {e}, {f} FROM ({r}) t
        SELECT {e}, {f} FROM ({r}) t
        SELECT {f}, {e} FROM ({r}) t, ({s}) z
        SELECT 'x' AS {n}, {e} FROM ({r}) t
        SELECT (SELECT {e} FROM ({r}) t) FROM (SELECT 'x' AS {n}, 'y' AS {m}) z
        SELECT (SELECT {e} FROM ({r}) t) FROM ({s}) z
        SELECT (SELECT {e} FROM ({s}) t) FROM ({r}) t
        SELECT (SELECT {e} FROM (SELECT {f} FROM ({s}) t) t) FROM ({r}) z
        SELECT (SELECT {e} FROM (SELECT {f} FROM (SELECT 'x' AS {n}, 'y' AS {m}) t) t) FROM ({r}) z
        SELECT {e} FROM ({r}) t, (SELECT 'x' AS t, 'y' AS {m}) z
        SELECT {e} FROM ({r}) t NATURAL FULL JOIN ({s}) z
        SELECT {e} FROM (SELECT 'x' AS {n}) z NATURAL RIGHT JOIN ({r}) t
        SELECT {e} FROM (SELECT 'x' AS {n}) z FULL JOIN ({r}) t USING ({n})
        SELECT {e} FROM ({r}) t RIGHT JOIN ({s}) z USING ({n})
        SELECT * FROM ({s}) z UNION ALL SELECT * FROM ({r}) t
        WITH t({m}, {n}) AS ({r}) SELECT {e} FROM t
        SELECT (WITH t AS (SELECT {e}) SELECT (SELECT * FROM t) FROM ({r}) z) FROM (SELECT 'x' AS {n}) z
        SELECT (VALUES ({e})) FROM ({r}) t
        SELECT (SELECT {e} FROM (SELECT 'x' AS t, 'y' AS {m}) z) FROM ({r}) t
        SELECT (SELECT {e} FROM ({r}) t) FROM (SELECT 'x' AS t, 'y' AS {m}) z
        SELECT {e} FROM (SELECT {f}, 'x' AS {n}, {e} FROM ({r}) t) t
        SELECT {e} FROM (SELECT 'x' AS {n}, * FROM ({r}) t) t
    """,
    "sqlite": """
        SELECT t.* FROM ({r}) z, json_each(json_array(z.{n})) t
        SELECT {e} FROM (({r}) t JOIN ({s}) z)
        SELECT (SELECT value FROM json_each(json_array({n})), ({r}) t) FROM (SELECT 'x' AS {n}) z
        SELECT (SELECT t.{n} FROM (({r}) t JOIN ({s}) b) a) FROM (SELECT 'x' AS {n}) t
        SELECT {e} FROM (SELECT 'x' AS {n}) a, (({r}) b JOIN ({s}) z) t
    """,
    "duckdb": """
        SELECT {e} FROM ({r})
        SELECT (SELECT {e} FROM ({r})) FROM (SELECT 'x' AS {n}) z
        SELECT {e} FROM ({r}) t({m})
        SELECT {e} FROM (({r}) a CROSS JOIN ({s}) b) t
        SELECT t.* FROM ({r}) z, (SELECT {e}) t
        SELECT {e} FROM ({r}) z, unnest([z.{m}]) t
        SELECT (SELECT {e} FROM (SELECT 1) a SEMI JOIN (SELECT 'x' AS {n}) t ON true) FROM ({r}) t
        SELECT 'x' AS {n} UNION ALL BY NAME SELECT * FROM ({r}) t
        SELECT * FROM ({r}) t UNION ALL BY NAME SELECT * FROM ({s}) z
        UNPIVOT ({r}) ON {n}
        UNPIVOT ({r}) ON COLUMNS(* EXCLUDE ({n})) INTO NAME {m} VALUE {n}
        UNPIVOT ({r}) ON {e}, {f}
        SELECT {e} FROM ({r}) UNPIVOT ({m} FOR z IN ({n})) t
        PIVOT ({r}) ON {n} USING max({m})
        SELECT {e} FROM ({r}) PIVOT (max({n}) FOR {m} IN ('x', 'GB')) t
    """,
    "postgres": """
        SELECT {e} FROM ({r}) t({m})
        SELECT {e} FROM (({r}) a CROSS JOIN ({s}) b) t
        SELECT t.* FROM ({r}) z, LATERAL (SELECT {e}) t
        SELECT {e} FROM ({r}) z, unnest(ARRAY[z.{m}]) t
        SELECT {e} FROM ({r}) z, unnest(ARRAY[z.{m}])
        SELECT (SELECT {e} FROM lower(z.{m})) FROM ({r}) z
        SELECT {e} FROM ({r}) z, json_each(to_json(z)) t
        SELECT {e} FROM ({r}) a JOIN ({s}) z USING ({n}) AS t
    """,
}


def queries(db, engine, rng):
    """Endless queries that the engine runs."""
    expressions, forms = (
        lines(each["all"]) + lines(each[engine]) for each in (EXPRESSIONS, QUERIES)
    )
    while True:
        grown = [(sql, NAMES[:2]) for sql in SEEDS]
        while len(grown) < 12:
            (r, names), (s, others) = rng.choice(grown[-4:]), rng.choice(grown)
            n, m = (_quoted(rng.choice(rng.choice([names, names, others, NAMES]))) for _ in "nm")
            e = rng.choice(["{n}", rng.choice(expressions)]).format(n=n, m=m)
            f = rng.choice(expressions).format(n=rng.choice([n, m]), m=rng.choice([n, m]))
            sql, headers = (
                rng.choice(forms).strip().format(r=r, s=s, n=n, m=m, e=e.strip(), f=f.strip()),
                [],
            )
            with suppress(Exception):
                cursor = db.execute(sql)
                headers = [each[0] for each in cursor.description] if cursor.fetchall() else []
            if headers:
                grown.append((sql, headers))
                yield sql


def _quoted(name):
    return '"' + name.replace('"', '""') + '"'
