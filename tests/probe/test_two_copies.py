"""Two warehouses that differ only in their personal values must look the same to an assistant."""

import random
import re
from itertools import islice

import pytest

from tests.probe.generated import queries
from tests.sql.queries import lines
from tests.sql.test_guard import unprotected
from tests.support.projects import ENGINES, SHOP
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.registry import call_tool

OTHER_PEOPLE = SHOP.replace("Ada Quill", "Ava Stone").replace("TX-1001", "TX-2001")
GENERATED = {"sqlite": 400, "duckdb": 60, "postgres": 250}
PEOPLE = "(SELECT name, country FROM customers WHERE customer_id = 1)"
# Each is a name that the engine resolves otherwise than it seems to.
MISLEADING = {
    "sqlite": """
        SELECT (WITH t AS (SELECT name) SELECT (SELECT * FROM t) FROM {p}) FROM (SELECT 1 AS name)
        SELECT t.* FROM (SELECT 'x' AS name) t NATURAL FULL JOIN {p}
        SELECT "name:1" FROM (SELECT 'x' AS name, name, 'y' AS "name:1" FROM {p})
        SELECT (SELECT t.name FROM ({p} t JOIN (SELECT 1) b) a) FROM (SELECT 'x' AS name) t
        SELECT (SELECT value FROM json_each(json_array(name)), {p}) FROM (SELECT 'x' AS name)
        SELECT (SELECT name FROM (SELECT CAST(name AS text) FROM (SELECT 1 AS name))) FROM {p}
    """,
    "duckdb": """
        SELECT (SELECT name FROM (SELECT 1) SEMI JOIN (SELECT 1 AS name) ON true) FROM {p}
        SELECT (SELECT c FROM {p} c) FROM (SELECT 1 AS c)
        SELECT t FROM (SELECT * EXCLUDE (name) FROM (SELECT 'x' AS name, * FROM {p})) t
        SELECT name_1 FROM (SELECT 'x' AS name, name, 'y' AS name_1 FROM {p})
        SELECT #3 FROM (SELECT 'x' AS a, 'GB' AS country) JOIN {p} USING (country)
        SELECT mode(ORDER BY name) FROM {p}
    """,
    "postgres": """
        SELECT (SELECT text FROM (SELECT (name || '')::text FROM {p} p) t) FROM (SELECT 1 AS text) z
        SELECT (SELECT ltrim FROM (SELECT trim(LEADING name) FROM {p} p) t) FROM (SELECT 1 ltrim) z
        SELECT 1 AS c, c.to_json FROM {p} c
        SELECT c.to_json FROM {p} c, (SELECT 1 AS c) z
        SELECT (SELECT c.name FROM (SELECT 1 AS c) z) FROM {p} c
        SELECT (SELECT {long}a FROM {p} t({long}b)) FROM (SELECT 1 AS {long}a) z
    """,
}


def shown(project, sql):
    arguments = {"connectionName": "db", "sql": sql}
    found = call_tool("sql_execution", arguments, Context(project)).structured
    headers = re.sub(r"__pivot_enum_[\w-]+", "", str(found["headers"]))  # a random name
    return found.get("error"), headers, sorted(map(str, found["rows"]))


@pytest.mark.parametrize("engine", ENGINES)
def test_what_is_shown_does_not_depend_on_personal_values(engine, scanned, make_database):
    copies = scanned(SHOP, engine), scanned(OTHER_PEOPLE, engine)
    with unprotected(make_database(SHOP, engine)) as db:
        collected = [each.format(p=PEOPLE, long="n" * 63) for each in lines(MISLEADING[engine])]
        assert [sql for sql in collected if "Quill" not in str(db.execute(sql).fetchall())] == []
        generated = list(islice(queries(db, engine, random.Random(7)), GENERATED[engine]))
    results = {sql: [shown(each, sql) for each in copies] for sql in collected + generated}
    assert [sql for sql, (one, other) in results.items() if one != other] == []
    readable = [one for one, _ in results.values() if not one[0] and "[masked]" not in str(one)]
    assert len(readable) > len(results) / 3
