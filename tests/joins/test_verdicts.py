import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from tests.support.projects import alter, tht
from thoth_pipeline.cli.joins import command
from thoth_pipeline.joins.verdicts import load_verdicts, record_verdict, verdicts_path
from thoth_pipeline.project.errors import NotFound, Refused, UsageError

SCRIPT = """
CREATE TABLE shops (id INT, "a,b" TEXT); CREATE TABLE "old.shops" (id INT, zone INT);
CREATE TABLE sales (id INT, shop_id INT, x INT);
INSERT INTO shops VALUES (1, 'p'), (2, 'q'), (3, 'r');
INSERT INTO "old.shops" VALUES (70, 5), (80, 5);
INSERT INTO sales VALUES (11, 1, 5), (12, 2, 5), (13, 3, 5), (14, 3, 6);
"""
FOUND = "sales.shop_id>shops.id"


@pytest.fixture
def project(make_project, scanned):
    project = make_project(SCRIPT)
    assert list(scanned(project)) == [FOUND]
    return project


def joins(project, *arguments):
    arguments = [*arguments, "-c", str(project.root)]
    return CliRunner().invoke(command, arguments, catch_exceptions=False).stdout


def listed(project, *arguments):
    return json.loads(joins(project, "list", "--json", *arguments))


def test_a_rejection_outlives_a_rescan_and_can_be_undone(project, scanned):
    tht(project, "joins", "reject", "SALES.shop_id")
    alter(project, "INSERT INTO sales VALUES (15, 1, 5)")
    assert scanned(project)[FOUND].status == "rejected"
    (join,) = json.loads(tht(project, "joins", "list", "--json").stdout)
    assert (join["from_table"], join["to_columns"], join["origin"]) == ("sales", ["id"], "inferred")
    assert join["evidence"][0].startswith("Rejected by ")
    joins(project, "accept", "sales.shop_id", "shops.id")
    assert [verdict.status for verdict in load_verdicts(project, "db")] == ["accepted"]
    record_verdict(project, "db", scanned(project)[FOUND], "review", "ada")
    assert load_verdicts(project, "db") == ()


def test_an_acceptance_stands_when_the_data_no_longer_supports_it(project, scanned):
    joins(project, "accept", "sales.shop_id")
    alter(project, "UPDATE sales SET shop_id = 9 WHERE id > 11")
    join = scanned(project)[FOUND]
    assert (join.status, join.origin, join.orphan_rate) == ("accepted", "manual", 0.75)


def test_an_added_join_is_measured_by_the_next_scan(project, scanned):
    joins(project, "add", "sales.x", '"old.shops".zone')
    (added,) = listed(project, "--origin", "manual")
    assert (added["cardinality"], added["orphan_rate"]) == ("many_to_many", None)
    assert scanned(project)["sales.x>old.shops.zone"].orphan_rate == 0.25


def test_a_person_overrules_a_guess_about_the_same_column(project):
    joins(project, "add", "sales.shop_id", '"old.shops".id')
    assert [join["to_table"] for join in listed(project, "--status", "accepted")] == ['"old.shops"']
    assert "A person joined these columns to another table." in joins(project, "list")


def test_what_is_listed_can_be_typed_back(project):
    joins(project, "add", "sales.x, sales.id", 'shops.id,"a,b"')
    child, parent = joins(project, "list", "--origin", "manual").splitlines()[-1].split()[:2]
    joins(project, "reject", child, parent)
    assert listed(project, "--status", "rejected")[0]["to_columns"] == ["id", "a,b"]


def test_a_verdict_waits_for_its_column_to_return(project, scanned):
    joins(project, "reject", "sales.shop_id")
    alter(project, "ALTER TABLE sales RENAME shop_id TO gone")
    assert FOUND not in scanned(project)
    assert "names sales.shop_id, which the scan does not" in tht(project, "joins", "list").stderr
    alter(project, "ALTER TABLE sales RENAME gone TO SHOP_ID")
    assert scanned(project)["sales.SHOP_ID>shops.id"].status == "rejected"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (["accept", "sales.x"], NotFound, "No join from sales.x is listed"),
        (["add", "sales.shopid", "shops.id"], NotFound, "shop_id"),
        (["add", "sales.x,id", "shops.id"], Refused, "as many columns"),
        (["add", "sales.x,shops.id", "shops.id"], Refused, "of one table"),
        (["add", "sales.x", "sales.x"], Refused, "itself"),
        (["add", "sales.x"], UsageError, "Name the parent"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(project, arguments, error, message):
    with pytest.raises(error, match=message):
        joins(project, *arguments)
    assert not verdicts_path(project, "db").exists()


def write_verdicts(project, text):
    verdicts_path(project, "db").parent.mkdir(parents=True, exist_ok=True)
    verdicts_path(project, "db").write_bytes(text.encode())


def test_the_file_as_a_person_types_it(project):
    write_verdicts(
        project,
        "\ufeffJoins:\r\n\r\n- {From_Table: Sales, from_columns: SHOP_ID, to_table: shops,\r\n"
        "   to_columns: [id], status: Rejected}  # not this\r\n",
    )
    assert [join["status"] for join in listed(project)] == ["rejected"]
    joins(project, "accept", "sales.shop_id", "--who", "no", "--note", "on: yes")
    assert [(join["status"], join["decided_by"]) for join in listed(project)] == [
        ("accepted", "no")
    ]
    assert load_verdicts(project, "db")[-1].note == "on: yes"
    assert "# not this" in verdicts_path(project, "db").read_text()


def test_names_without_brackets_and_names_that_look_like_numbers(project):
    sides = "from_table: 2024\n  from_columns: a, b\n  to_table: t\n  to_columns: [1, 2]"
    write_verdicts(project, f"joins:\n- {sides}\n  status: accepted")
    (verdict,) = load_verdicts(project, "db")
    assert (verdict.from_table, verdict.from_columns) == ("2024", ("a", "b"))
    assert verdict.to_columns == ("1", "2")


def test_one_tables_joins_are_listed_whatever_their_status(project):
    joins(project, "reject", "sales.shop_id")
    assert [join["status"] for join in listed(project, "shops")] == ["rejected"]
    assert listed(project, '"old.shops"') == []


@pytest.mark.parametrize(
    ("text", "message"),
    [("version: 2", "newer than this release"), ("jions: []", "Did you mean joins"), ("[", "YAML")],
)
def test_a_file_that_cannot_be_read_is_refused_and_left_alone(project, scanned, text, message):
    join = scanned(project)[FOUND]
    write_verdicts(project, text)
    with pytest.raises(Refused, match=message):
        listed(project)
    with pytest.raises(Refused, match=message):
        record_verdict(project, "db", join, "accepted", "ada")
    assert verdicts_path(project, "db").read_text() == text


def test_no_writer_loses_anothers_verdict(project, scanned):
    join = scanned(project)[FOUND]
    many = [join.model_copy(update={"child_columns": (f"c{n}",)}) for n in range(30)]
    with ThreadPoolExecutor(30) as pool:
        list(pool.map(lambda each: record_verdict(project, "db", each, "rejected", "ada"), many))
    assert len(load_verdicts(project, "db")) == 30


def test_reading_joins_imports_no_heavy_library():
    code = "import sys, thoth_pipeline.cli.joins, thoth_pipeline.joins.graph; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pyarrow", "sqlglot"} & set(loaded)
