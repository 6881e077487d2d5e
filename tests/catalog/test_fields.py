import json

import pytest

from tests.support.in_process import call
from tests.support.projects import ENGINES
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.knowledge_writing.descriptions import set_description
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.warehouse.registry import open_warehouse


def document(n):
    return {
        "plan": ["free", "platinum"][n % 2],
        "seat count": n,
        "owner": {"email": f"ada{n}@example.com", "mood": f"zebra{n % 3}"},
        "scores": {f"player{chr(97 + n % 26)}{chr(97 + n // 26)}": 1},
        "items": [{"sku": "tea"}, {"sku": "jam"}],
    }


def scanned(make_project, engine):
    kind = {"sqlite": "TEXT", "duckdb": "JSON", "postgres": "JSONB"}[engine]
    rows = ", ".join(f"({n}, 'm', '{json.dumps(document(n))}')" for n in range(60))
    script = f"""CREATE TABLE events (id INT, mood TEXT, props {kind});
        INSERT INTO events VALUES {rows}, (60, 'm', NULL)"""
    project = make_project(script, engine)
    scan_connection(project, project.connection())
    return project


def stored(project):
    files = (path for top in ("raw-sources", ".thoth") for path in (project.root / top).rglob("*"))
    return b"".join(path.read_bytes() for path in files if path.is_file())


@pytest.mark.parametrize("engine", ENGINES)
def test_common_keys_are_profiled_and_their_expressions_run(make_project, engine):
    project = scanned(make_project, engine)
    catalog = open_catalog(project)
    fields = {field.name: field for field in catalog.column("events.props")[1].fields}
    assert set(fields) == {
        f"props.{path}" for path in ("plan", "seat count", "owner.email", "owner.mood", "items.sku")
    }
    plan, seats, sku = (fields[f"props.{key}"] for key in ("plan", "seat count", "items.sku"))
    assert (plan.sample_values, plan.null_count) == (("free", "platinum"), 1)
    assert (seats.minimum, seats.maximum) == ("0", "59")
    assert fields["props.owner.email"].personal
    assert b"example.com" not in stored(project) and b"playerb" not in stored(project)
    assert [catalog.search(word)[0].column for word in ("seat", "platinum")] == ["props", "props"]
    sql = f"SELECT min({plan.expression}), max({seats.expression}) FROM events"
    shown = call(project, "sql", "run", "--format", "csv", sql).stdout
    assert shown.split()[-1] == "free,59"
    private = f"SELECT upper({fields['props.owner.email'].expression}) FROM events"
    assert "EXAMPLE" not in call(project, "sql", "run", private).stdout
    with open_warehouse(project.connection()) as warehouse:
        if sku.expression:
            rows = warehouse.rows(f"SELECT {sku.expression} FROM events WHERE id = 1")
            assert [row[0] for row in rows] == ["tea", "jam"]


@pytest.mark.parametrize("marked", ["events.props", "events.mood"])
def test_a_field_loses_its_values_with_its_column_or_its_namesake(make_project, marked):
    project = scanned(make_project, "sqlite")
    assert b"zebra" in stored(project)
    counts = next(project.root.rglob("counts.json")).read_text()
    assert "zebra" not in counts and "seat count" not in counts
    call(project, "privacy", "set", marked, "personal")
    assert b"zebra" not in stored(project)
    scan_connection(project, project.connection())
    assert b"zebra" not in stored(project)


def test_a_field_of_a_struct_is_described_found_and_shown(make_project):
    script = """CREATE TABLE calls AS SELECT {'draught': n, 'loads': [{'cargo': 'tea'}]} AS berth
        FROM range(9) t(n); CREATE VIEW seen AS FROM calls"""
    project = make_project(script, "duckdb")
    scan_connection(project, project.connection())
    name = project.connection().name
    set_description(project, name, "calls.berth.draught", "Depth below the waterline.")
    assert "berth.draught" in call(project, "search", "waterline").stdout
    target = {"connectionName": name}
    target["targets"] = [{"display": "main.calls.berth.draught"}, {"display": "seen"}]
    answer = call(project, "tool", "entity_details", "-f", "-", "--json", stdin=json.dumps(target))
    [field], [column] = (t["columns"] for t in json.loads(answer.stdout)["structured"]["resolved"])
    assert (field["description"], field["maximum"]) == ("Depth below the waterline.", "8")
    expressions = {each["name"]: each["expression"] for each in column["fields"]}
    sql = f"SELECT {expressions['berth.loads.cargo']}, {field['expression']} FROM calls LIMIT 1"
    assert call(project, "sql", "run", "--format", "csv", sql).stdout.split()[-1] == "tea,0"
    traced = json.loads(
        call(project, "sql", "check", "--json", "SELECT berth.draught FROM calls").stdout
    )
    assert traced["fields"] == ["main.calls.berth.draught"]
