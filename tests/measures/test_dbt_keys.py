"""Which keys and joins a manifest gives, and to which tables."""

import json

import pytest

from thoth_pipeline.importers.dbt import import_dbt
from thoth_pipeline.knowledge_store.hints import load_hints
from thoth_pipeline.knowledge_writing.unmapped import list_unmapped
from thoth_pipeline.measures.query import Query
from thoth_pipeline.measures.run import run_query
from thoth_pipeline.scanning.pipeline import scan_connection

PORT = "CREATE TABLE vessels (code INT, flag INT); CREATE TABLE calls (day INT, carrier INT)"
JOIN = ("calls", ("carrier",), "vessels", ("code",))


@pytest.fixture(scope="module")
def imported(make_project):
    project = make_project(PORT, "duckdb")
    scan_connection(project, project.connection())

    def run(database="warehouse", sources=(), tests=(), **models):
        place = {"database": database, "schema": "main", "description": "A table."}
        nodes = {
            name: {"name": name, "resource_type": "model", **place, **models.get(name, {})}
            for name in ("vessels", "calls")
        }
        nodes |= {
            f"test{n}": {"name": "t", "resource_type": "test", **t} for n, t in enumerate(tests)
        }
        path = project.root / "manifest.json"
        path.write_text(json.dumps({"metadata": {}, "nodes": nodes, "sources": dict(sources)}))
        import_dbt(project, "db", path)
        hints = load_hints(project, "db")
        return (
            {(key.table.name, *key.columns) for key in hints.keys},
            {(j.child.name, j.child_columns, j.parent.name, j.parent_columns) for j in hints.joins},
            {item.name for item in list_unmapped(project, "db")},
        )

    return run


def on_columns(**constraints):
    return {"columns": {n: {"name": n, "constraints": [c]} for n, c in constraints.items()}}


@pytest.mark.parametrize(
    "target",
    [
        {"to": "ref('vessels')", "to_columns": ["code"]},
        {"to": '"warehouse"."main"."vessels"', "to_columns": ["code"]},
        {"to": "ref('port', 'vessels')"},
        {"expression": "main.vessels (code)"},
        {"expression": "{{ target.schema }}.vessels(code)"},
        {"expression": "{{ ref('vessels') }} (code)"},
    ],
)
def test_a_foreign_key_is_a_join_however_it_is_written(imported, target):
    vessels, foreign = on_columns(code={"type": "primary_key"}), {"type": "foreign_key", **target}
    for calls in (
        on_columns(carrier=foreign),
        {"constraints": [foreign | {"columns": ["carrier"]}]},
    ):
        assert imported(vessels=vessels, calls=calls) == ({("vessels", "code")}, {JOIN}, set())


def test_a_key_of_two_columns_makes_neither_a_key(imported):
    calls = on_columns(day={"type": "primary_key"}, carrier={"type": "primary_key"})
    vessels = {"constraints": [{"type": "unique", "columns": ["code", "flag"]}]}
    keys, _, _ = imported(calls=calls, vessels=vessels)
    assert keys == {("calls", "day", "carrier"), ("vessels", "code", "flag")}


def test_a_foreign_key_to_another_database_is_unmapped(imported):
    foreign = {"type": "foreign_key", "to": "landing.main.vessels", "to_columns": ["code"]}
    assert imported(calls=on_columns(carrier=foreign))[1:] == (set(), {"foreign key calls.carrier"})


@pytest.mark.parametrize("database", ["warehouse", "another_environment"])
def test_a_namesake_in_another_database_lends_nothing(imported, database):
    source = {"name": "vessels", "resource_type": "source", "source_name": "raw", "schema": "main"}
    source |= {"database": "landing", **on_columns(flag={"type": "unique"})}
    assert imported(database, {"raw": source}) == (set(), set(), {"landing.main.vessels"})


@pytest.mark.parametrize(
    ("name", "more", "config", "is_key"),
    [
        ("expect_column_values_to_be_unique", {}, {}, True),
        ("expect_column_values_to_be_unique", {"row_condition": "flag = 1"}, {}, False),
        ("unique", {}, {"warn_if": ">10"}, False),
    ],
)
def test_a_test_that_allows_repeats_gives_no_key(imported, name, more, config, is_key):
    metadata = {"name": name, "kwargs": {"column_name": "code", **more}}
    keys, _, _ = imported(
        tests=[{"attached_node": "vessels", "test_metadata": metadata, "config": config}]
    )
    assert bool(keys) == is_key


def test_a_computed_entity_is_not_the_stored_column_of_its_name(make_project):
    project = make_project(
        "CREATE TABLE vessels AS SELECT 'ab' AS code, 'IT' AS flag;"
        "CREATE TABLE calls AS SELECT * FROM (VALUES ('AB', 2), ('ab', 3)) t(code, days)",
        "duckdb",
    )
    scan_connection(project, project.connection())
    models = {
        "vessels": {"entities": [{"name": "code", "type": "primary"}]},
        "calls": {
            "entities": [{"name": "code", "type": "foreign", "expr": "lower(code)"}],
            "measures": [{"name": "stay", "agg": "sum", "expr": "days"}],
        },
    }
    manifest = {
        "metadata": {},
        "nodes": {name: {"name": name, "resource_type": "model"} for name in models},
        "semantic_models": {
            name: {"name": name, "depends_on": {"nodes": [name]}, **model}
            for name, model in models.items()
        },
    }
    (path := project.root / "manifest.json").write_text(json.dumps(manifest))
    import_dbt(project, "db", path)
    by_flag = Query(measures=["stay"], dimensions=["vessels.flag"])
    assert run_query(project, None, by_flag).rows == [["IT", 5]]
