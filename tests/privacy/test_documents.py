"""JSON, structs and arrays: the personal fields are masked, and the others stay readable."""

import json

import pytest

from tests.privacy.test_stored_values import found_in, scan
from tests.support.projects import ENGINES, alter, tht
from thoth_pipeline.probe.run import run_probe

PADDING = "x" * 300  # past what a sample keeps of a long value
EVENTS = f"""
CREATE TABLE events (id INTEGER, payload JSON);
INSERT INTO events VALUES
    (1, '{{"plan": "gold", "pad": "{PADDING}", "last_name": "Wojtas", "password": "hushhush",
           "buyer": {{"name": "Quillon", "city": "Lecce"}}, "x": "Mario Rossi",
           "items": [{{"sku": "K-1", "qty": 2}}],
           "by_login": {{"kwojlogin": {{"phone": "12 34"}}}}}}'),
    (2, '{{"plan": "free", "buyer": {{"name": "Xanthe", "city": "Bari"}}, "x": "Anna Ferri"}}');
CREATE VIEW recent AS SELECT id, payload AS body FROM events;
"""
SECRETS = ("Wojtas", "hushhush", "Quillon", "Xanthe", "Rossi", "12 34")
STRUCTS = """
CREATE TABLE orders AS SELECT 1 AS id, {'last_name': 'Wojtas', 'tier': 'gold'} AS buyer,
    [{'sku': 'K-1', 'gift_phone': '12 34'}] AS items, ['tea', 'mug'] AS tags,
    ['Mario Rossi', 'Anna Ferri'] AS seen, MAP {'password': 'hushhush', 'theme': 'dark'} AS extra;
"""


def shown(project, sql):
    text = json.dumps(run_probe(project, "db", sql).rows)
    assert [secret for secret in SECRETS if secret in text] == [], sql
    return text


@pytest.mark.parametrize("engine", ENGINES)
def test_json_is_masked_field_by_field(make_project, engine):
    project = make_project(EVENTS, engine)
    scan(project)
    for sql, harmless in {
        "SELECT * FROM events": "gold Lecce K-1",
        "SELECT payload->>'plan', payload->>'password', payload->>'x' FROM events": "gold",
        "SELECT payload->'buyer', upper(payload->>'plan') FROM events": "Lecce GOLD",
        "SELECT payload->'buyer'->>'name', payload->'buyer'->>'city' FROM events": "Lecce",
        "WITH e AS (SELECT payload->'buyer' AS b FROM events) SELECT b->>'name', b FROM e": "Bari",
        "SELECT body, body->>'x', body->>'plan' FROM recent": "Lecce free",
        "SELECT CAST(payload AS TEXT) FROM events": "gold",
        "SELECT substr(CAST(payload AS TEXT), 300) FROM events": "masked",
        "SELECT replace(CAST(payload->'buyer' AS TEXT), 'name', 'a') FROM events": "masked",
        "SELECT payload->>('pass' || 'word') FROM events": "masked",
    }.items():
        text = shown(project, sql)
        assert all(word in text for word in harmless.split()), (sql, text)
    assert found_in(project, *SECRETS, "kwojlogin") == []
    assert "buyer.name" in tht(project, "privacy", "list").stdout


def test_a_key_that_the_scan_never_saw_is_judged_in_the_result(make_project):
    project = make_project("CREATE TABLE t (j TEXT); INSERT INTO t VALUES ('{\"a\": 1}')")
    scan(project)
    alter(project, """UPDATE t SET j = '{"surname": "Wojtas", "a": 12345678901234567.89}'""")
    assert "12345678901234567.89" in shown(project, "SELECT j, j->>'surname' FROM t")
    assert "masked" in shown(project, "SELECT lower(j->>'surname') FROM t")


def test_structs_are_masked_by_field_and_arrays_by_their_items(make_project):
    project = make_project(STRUCTS, "duckdb")
    scan(project)
    for sql, harmless in {
        "SELECT * FROM orders": "gold K-1 tea dark",
        "SELECT buyer.last_name, o.buyer.tier, buyer['last_name'] FROM orders o": "gold",
        "SELECT i.sku, i.gift_phone FROM orders, unnest(items) t(i)": "K-1",
        "SELECT items[1].sku, items[1].gift_phone, extra['password'] FROM orders": "K-1",
        "SELECT unnest(tags) FROM orders": "tea",
        "SELECT unnest(seen) FROM orders": "masked",
        "SELECT buyer.* FROM orders": "masked",
        "SELECT unnest(buyer), to_json(orders), buyer::VARCHAR FROM orders": "masked",
        "SELECT buyer::STRUCT(last_name TEXT, tier TEXT), map_values(extra) FROM orders": "masked",
    }.items():
        text = shown(project, sql)
        assert all(word in text for word in harmless.split()), (sql, text)


@pytest.mark.parametrize(
    "document",
    [
        "<a><surname>Wojtas</surname></a>",
        '"surname"=>"Wojtas"',
        'a:1:{s:7:"surname";s:6:"Wojtas";}',
    ],
)
def test_a_document_that_is_not_taken_apart_is_masked_whole(make_project, document):
    project = make_project(f"CREATE TABLE t (d TEXT); INSERT INTO t VALUES ('{document}')")
    scan(project)
    assert "masked" in shown(project, "SELECT d, substr(d, 5) FROM t")
    assert not found_in(project, "Wojtas")


NICKS = """
CREATE TABLE events (id INTEGER, payload JSON);
INSERT INTO events VALUES (1, '{"plan": "gold", "alias": "qwzfox", "phone": "black"}'),
    (2, '{"plan": "gold", "alias": "qwzfox", "phone": "black"}');
"""


@pytest.mark.parametrize("is_typed", [False, True])
def test_a_field_is_marked_by_itself_and_stays_so(make_project, is_typed):
    project = make_project(NICKS)
    scan(project)
    marks = project.annotations_dir("db") / "privacy.yaml"

    def is_hidden():
        rows = shown(project, "SELECT payload, payload->>'alias', upper(payload) FROM events")
        return "gold" in rows and "qwzfox" not in rows.lower() and not found_in(project, "qwzfox")

    assert found_in(project, "qwzfox")
    if is_typed:
        marks.parent.mkdir(parents=True)
        marks.write_text("personal: [Events.Payload.alias]")
    else:
        tht(project, "privacy", "set", "events.payload.alias", "personal")
    assert is_hidden() and "events.payload.alias" in tht(project, "privacy", "list").stdout
    alter(project, "ALTER TABLE events ADD kind TEXT DEFAULT 'click'")
    scan(project)
    assert is_hidden() and "click" in shown(project, "SELECT kind FROM events")
    marks.write_text("")
    alter(project, "UPDATE events SET id = id + 1")
    scan(project)
    assert is_hidden()
    for field in ("alias", "phone"):
        tht(project, "privacy", "set", f"events.payload.{field}", "not-personal")
    assert (
        shown(project, "SELECT payload, payload->>'phone' FROM events LIMIT 1").count("black") == 2
    )
    assert "qwzfox" in shown(project, "SELECT payload FROM events")


@pytest.mark.parametrize(
    "marks",
    [
        "personal: [recent.body.alias]",
        "personal: [events.payload.alias]",
        "{personal: [events.payload.alias], not_personal: [events.payload]}",
    ],
)
def test_a_marked_field_is_masked_through_a_view(make_project, marks):
    project = make_project(f"{NICKS} CREATE VIEW recent AS SELECT payload AS body FROM events")
    scan(project)
    (folder := project.annotations_dir("db")).mkdir(parents=True)
    (folder / "privacy.yaml").write_text(marks)
    assert "qwzfox" not in shown(project, "SELECT body, body->>'alias' FROM recent")
    scan(project)
    assert "recent" in marks or not found_in(project, "qwzfox")  # a view's mark stays with it


def test_xml_and_hstore_are_masked_field_by_field(make_project):
    xml = (
        '<order tier="gold" phone="12 34"><buyer><name>Quillon</name><city>Lecce</city></buyer>'
        '<field name="surname">Wojtas</field><p name="password" value="hushhush"/></order>'
    )
    script = f"""
    CREATE EXTENSION hstore; CREATE TABLE t (x XML, h HSTORE, c XML);
    INSERT INTO t VALUES ('{xml}', 'surname=>Wojtas, plan=>free, z=>NULL',
        '<a><!-- Xanthe --><surname>Wojtas</surname></a>');
    INSERT INTO t SELECT * FROM t"""
    project = make_project(script, "postgres")
    scan(project)
    text = shown(project, "SELECT x, h, c, x::text, upper(x::text), h->'surname', avals(h) FROM t")
    assert all(word in text for word in ("gold", "Lecce", "free")), text
    assert not found_in(project, *SECRETS)


def test_an_export_is_masked_for_an_assistant(make_project):
    project = make_project("CREATE TABLE t (a INTEGER)")
    (folder := project.sources_dir("db")).mkdir(parents=True, exist_ok=True)
    for name, (text, harmless) in {
        "cards.json": ('{"name": "Revenue", "creator": {"last_name": "Wojtas"}}', "Revenue"),
        "customers.csv": ("id;name;tier\n1;Quillon;gold\n2;Xanthe;gold\n", "gold"),
        "db.yml": ("password: hushhush\nowner: Rossi@example.org\nschema: sales", "sales"),
    }.items():
        (folder / name).write_text(text)
        arguments = json.dumps({"connectionName": "db", "path": name})
        (file := project.root / "arguments.json").write_text(arguments)
        said = tht(project, "tool", "read_raw_source", "--file", file, "--json").stdout
        assert harmless in said and not [secret for secret in SECRETS if secret in said], said
