"""Queries whose right answer is worked out here, on a warehouse that invites wrong ones."""

import json
from contextlib import nullcontext

import pytest

import thoth_pipeline as thoth
from tests.support.projects import tht
from thoth_pipeline.measures.builder.parts import Parts
from thoth_pipeline.measures.query import Query
from thoth_pipeline.measures.result import CompetingPaths, NoPath, UsedJoin, WouldRepeat
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.review.gating.short import answer_request
from thoth_pipeline.review.gating.widgets import Proposed
from thoth_pipeline.review.sessions.session import create_session
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.registry import call_tool

DEPOT = """
CREATE TABLE places (id INTEGER PRIMARY KEY, city TEXT);
CREATE TABLE staff (id INTEGER PRIMARY KEY, team TEXT, email TEXT, boss INT REFERENCES staff (id));
CREATE TABLE tiers (code TEXT, label TEXT);
CREATE TABLE sales (
    id INTEGER PRIMARY KEY, billed INT REFERENCES places (id), shipped INT REFERENCES places (id),
    seller INT REFERENCES staff (id), tier TEXT REFERENCES tiers (code), state TEXT, cents INT,
    sold_at TIMESTAMP, typed_on DATE
);
CREATE TABLE "Sale Lines" (sale INT REFERENCES sales (id), "group" TEXT, units INT);
CREATE TABLE stock (place INT REFERENCES places (id), counted_on DATE, units INT);
CREATE TABLE sales_totals (n INT);
INSERT INTO places VALUES (1, 'Bari'), (2, 'Como');
INSERT INTO staff VALUES (1, 'east', 'ann@depot.invalid', NULL), (2, 'west', 'bo@depot.invalid', 1);
INSERT INTO tiers VALUES ('a', 'old'), ('a', 'new'), ('b', 'old');
INSERT INTO sales VALUES
    (1, 1, 2, 1, 'a', 'paid', 100, '2024-01-31 18:30:00', '31/01/2024'),
    (2, 1, 1, 2, 'b', 'paid', 250, '2024-03-01 00:00:00', '01/03/2024'),
    (3, 2, 2, 99, 'a', 'void', 75, '2024-03-31T23:59:59', '31/03/2024');
INSERT INTO "Sale Lines" VALUES (1, 'tea', 1), (1, 'tea', 2), (1, 'jam', 5), (2, 'jam', 1);
INSERT INTO stock VALUES (1, '2024-01-10', 5), (1, '2024-01-31', 7), (2, '2024-01-20', 3);
"""
SOURCES = {
    "sales": """
columns: [{name: sold_at, role: Time}, {name: euros, expr: cents / 100.0}]
segments: [{name: large, expr: euros > 2}]
measures:
  - {name: revenue, expr: sum(euros), filter: state = 'paid'}
  - {name: per_unit, expr: revenue / sum("Sale Lines".units)}
  - {name: sellers, expr: sum(staff.id)}
  - {name: loop, expr: loop + 1}
""",
    "paid": """
sql: SELECT id, seller, cents FROM sales WHERE state = 'paid'
joins: [{to: staff, "on": paid.seller = staff.id AND staff.team <> 'west'}]
measures: [{name: takings, expr: sum(cents)}]
""",
}
CENTS, MONTH = "sum(sales.cents)", "sales.sold_at:month"


@pytest.fixture(scope="module")
def depot(make_project):
    project = make_project(DEPOT)
    thoth.scan(project)
    project.semantic_layer_dir("db").mkdir(parents=True)
    for name, text in SOURCES.items():
        (project.semantic_layer_dir("db") / f"{name}.yaml").write_text(f"name: {name}{text}")
    return project


def query(measures, by=(), where=(), **more):
    return Query(measures=measures.split("; "), dimensions=by, filters=where, **more)


ANSWERS = {
    "a row without a parent is kept": (
        query(CENTS, ["staff.team"]),
        [["east", 100], ["west", 250], [None, 75]],
    ),
    "the null groups of two tables are one": (
        query(f"{CENTS}; count(staff.*)", ["staff.boss.team"]),
        [["east", 250, 1], [None, 175, 1]],
    ),
    "two matching lines count a sale once": (
        query(CENTS, where=["""\"Sale Lines"."group" = 'tea'"""]),
        [[100]],
    ),
    "both conditions hold for one line": (
        query(CENTS, where=["""\"Sale Lines"."group" = 'tea'""", '"Sale Lines".units = 5']),
        [[None]],
    ),
    "an empty column of a child takes a child": (
        query("count(staff.*)", where=['"Sale Lines".units IS NULL']),
        [[0]],
    ),
    "a parent without children has no child with an empty column": (
        query(CENTS, where=['coalesce("Sale Lines".units, 0) < 2']),
        [[350]],
    ),
    "a distinct count may be split by a child": (
        query("count(distinct sales.id)", ["Sale Lines.group"]),
        [["jam", 2], ["tea", 1], [None, 1]],
    ),
    "both roles at once": (
        query(CENTS, ["sales.billed.city", "sales.shipped.city"]),
        [["Bari", "Bari", 250], ["Bari", "Como", 100], ["Como", "Como", 75]],
    ),
    "whole numbers divide exactly, and by zero": (
        query(
            "count(sales.*) / count(staff.*); sum(sales.id / 2); count(sales.*) / sum(sales.id - 2)"
        ),
        [[1.5, 3, None]],
    ),
    "written measures, across sources": (query("revenue; sales.per_unit"), [[3.5, 3.5 / 9]]),
    "a parent's column is summed at its own grain": (query("sales.sellers"), [[3]]),
    "a sum of no rows takes nothing away": (
        query(f'{CENTS} - sum("Sale Lines".units)', ["state"]),
        [["paid", 341], ["void", 75]],
    ),
    "a segment": (query(CENTS, segments=["large"]), [[250]]),
    "a query as a source, with a written join": (
        query("paid.takings", ["staff.team"]),
        [["east", 100], [None, 250]],
    ),
    "a filter on a measure, and the top one": (
        query(CENTS, ["state"], [f"{CENTS} < 999"], order_by=["total_cents desc"], limit=1),
        [["paid", 350]],
    ),
    "a typed day is the whole day": (
        query(CENTS, where=["sold_at BETWEEN '2024-01-31' AND '2024-03-31'"]),
        [[425]],
    ),
    "also on the left": (query(CENTS, where=["'2024-01-31' >= sold_at"]), [[100]]),
    "a running total starts before its period": (
        query(
            f"running({CENTS}); previous({CENTS}, '2 months')",
            [MONTH],
            period={"start": "2024-02-01"},
        ),
        [["2024-02-01", 100, None], ["2024-03-01", 425, 100]],
    ),
    "a running total has no gaps, and stops on the last day": (
        query(f"{CENTS}; running({CENTS})", [MONTH], period={"end": "2024-03-30"}),
        [["2024-01-01", 100, 100], ["2024-02-01", None, 100], ["2024-03-01", 250, 350]],
    ),
    "filled": (
        query(f"{CENTS}; avg(sales.cents)", ["metric_time:month"], fill=True),
        [["2024-01-01", 100, 100], ["2024-02-01", 0, None], ["2024-03-01", 325, 162.5]],
    ),
    "a balance, overall and for each place": (
        query(
            "closing(sum(stock.units)); closing(sum(stock.units), stock.counted_on, stock.place)"
        ),
        [[7, 10]],
    ),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_the_answer_is_right_and_passes_the_checks(depot, name):
    asked, rows = ANSWERS[name]
    answer = thoth.measure(depot, asked)
    assert answer.rows == rows
    assert answer.findings == ()
    measured = thoth.check_sql(depot, answer.compiled.sql, run=True).findings
    assert [each.message for each in measured if "join" in each.code] == []


@pytest.mark.parametrize(
    ("asked", "error", "says"),
    [
        (query(CENTS, ["Sale Lines.group"]), WouldRepeat, "can have many rows of Sale Lines"),
        (query(CENTS, ["tiers.label"]), WouldRepeat, "repeated values in tiers.code"),
        (
            query('sum(CASE WHEN "Sale Lines".units > 1 THEN sales.cents END)'),
            WouldRepeat,
            "more than once",
        ),
        (query('sum("Sale Lines".units + sales.cents)'), WouldRepeat, "more than once"),
        (query(CENTS, ["sales_totals.n"]), NoPath, "No accepted joins"),
        (query(CENTS, ["sales.typed_on:month"]), Refused, "not known to hold dates"),
        (query(CENTS, where=["typed_on > '2024-02-01'"]), Refused, "not known to hold dates"),
        (query(CENTS, ["sales.cents:month"]), Refused, "not known to hold dates"),
        (query(f"previous({CENTS})"), Refused, "needs a time dimension"),
        (
            query(f"previous({CENTS})", [MONTH], ["sold_at >= '2024-03-01'"]),
            Refused,
            "as the period",
        ),
        (query(f"previous({CENTS}, '1 year')", ["sales.sold_at:week"]), Refused, "52 weeks"),
        (query("sales.cents"), Refused, "no aggregate"),
        (query("count(*)"), Refused, "names no table"),
        (query("sales.loop"), Refused, "defined by itself"),
        (query("sales.revenu"), UnknownName, "Did you mean sales.revenue"),
        (query("sum(sale.cents)"), UnknownName, "Did you mean sales"),
        (query(CENTS, ["staff.taem"]), UnknownName, "Did you mean staff.team"),
        (query(CENTS, segments=["sales.lrge"]), UnknownName, "Did you mean sales.large"),
        (
            query(CENTS, ["places.city"], via=["sales.shiped"]),
            UnknownName,
            "Did you mean sales.shipped",
        ),
        (query(CENTS, where=["1 = 1; DROP TABLE sales"]), Refused, "not one SQL expression"),
        (query("max(load_extension(sales.state))"), Refused, "not_read_only"),
    ],
)
def test_what_has_no_sure_answer_is_refused(depot, asked, error, says):
    with pytest.raises(error, match=says):
        thoth.measure(depot, asked)


def test_competing_paths_are_offered_and_either_can_be_taken(depot):
    with pytest.raises(CompetingPaths) as raised:
        thoth.measure(depot, query(CENTS, ["places.city"]))
    assert {
        choice.via: thoth.measure(depot, query(CENTS, ["places.city"], via=choice.via)).rows
        for choice in raised.value.choices
    } == {
        ("sales.billed",): [["Bari", 350], ["Como", 75]],
        ("sales.shipped",): [["Bari", 250], ["Como", 175]],
    }


@pytest.mark.parametrize(("column", "is_plain"), [("team_id", True), ("paying_team", False)])
def test_a_tables_own_join_beats_a_detour_unless_it_names_a_role(make_project, column, is_plain):
    project = make_project(f"""
        CREATE TABLE teams (id INTEGER PRIMARY KEY, label TEXT);
        CREATE TABLE desks (id INTEGER PRIMARY KEY, team_id INT REFERENCES teams (id));
        CREATE TABLE visits (desk INT REFERENCES desks (id), {column} INT REFERENCES teams (id));
        INSERT INTO teams VALUES (1, 'own'), (2, 'host');
        INSERT INTO desks VALUES (7, 2);
        INSERT INTO visits VALUES (7, 1);
    """)
    thoth.scan(project)
    around = query("count(visits.*)", ["teams.label"], via=["visits.desk"])
    assert thoth.measure(project, around).rows == [["host", 1]]
    with nullcontext() if is_plain else pytest.raises(CompetingPaths):
        answer = thoth.measure(project, query("count(visits.*)", ["teams.label"]))
        assert (answer.rows, answer.notes) == ([["own", 1]], ["Joined by visits.team_id to teams."])


def test_a_value_that_no_row_has_is_pointed_out(depot):
    answer = thoth.measure(depot, query(CENTS, where=["state = 'Paid'"]))
    assert answer.rows == [[None]]
    assert "'paid'" in answer.notes[0]


def test_a_value_that_is_spelled_in_several_ways_is_pointed_out(make_project):
    project = make_project("""
        CREATE TABLE plans (state TEXT);
        INSERT INTO plans VALUES ('active'), ('active'), ('Active'), ('paused');
    """)
    thoth.scan(project)
    answer = thoth.measure(project, query("count(plans.*)", where=["state = 'active'"]))
    assert [each.code for each in answer.findings] == ["spellings"]


def test_a_compiled_query_says_what_it_reads(depot):
    compiled = thoth.compile_query(depot, query("revenue", [MONTH], ["staff.team IN ('east')"]))
    assert [(o.name, o.kind, o.columns, o.grain) for o in compiled.outputs] == [
        ("sold_at_month", "dimension", ("sales.sold_at",), "month"),
        ("revenue", "measure", ("sales.cents",), None),
    ]
    assert compiled.tables == ("sales", "staff")
    assert compiled.joins == (UsedJoin("sales", ("seller",), "staff", ("id",)),)
    assert {(v.column, v.value) for v in compiled.values} == {
        ("sales.state", "paid"),
        ("staff.team", "east"),
    }
    assert (
        compiled.sentence
        == "Revenue, for each month of sold at of sales, where team of staff is east."
    )


def test_a_name_with_its_id_is_worded_as_the_thing(make_project):
    project = make_project("CREATE TABLE categories (category_id INT, name TEXT, fee INT)")
    thoth.scan(project)
    asked = query("sum(categories.fee)", ["categories.name", "categories.category_id"])
    compiled = thoth.compile_query(project, asked)
    assert compiled.sentence == "The total fee of categories, for each category."
    assert compiled.outputs[0].name == "categories_name"


def test_headers_need_no_sql_to_read(depot):
    measures = f'{CENTS}; count(sales.*); avg(stock.units); avg("Sale Lines".units)'
    compiled = thoth.compile_query(depot, query(measures))
    assert [each.name for each in compiled.outputs] == [
        "total_cents",
        "number_of_sales",
        "average_units",
        "average_units_of_sale_lines",
    ]


def test_the_tool_masks_and_audits(depot):
    arguments = {
        "measures": [{"expr": "count(staff.*)", "name": "n"}],
        "dimensions": [{"field": "email"}],
    }
    result = call_tool("sl_query", arguments, Context(depot, caller="tester")).structured
    assert (result["headers"], result["rows"]) == (["email", "n"], [["[masked]", 1]] * 2)
    assert (result["totalRows"], len(result["notes"])) == (2, 1)
    assert any("tester" in file.read_text() for file in (depot.root / "audit").rglob("*.jsonl"))


def test_the_command_runs_or_only_prints(depot):
    asked = "sl", "query", "--measure", "revenue", "--by", MONTH, "--to", "2024-01-31"
    result = json.loads(tht(depot, *asked, "--json").stdout)
    assert result["rows"] == [["2024-01-01", 1]]
    assert tht(depot, *asked, "--sql").stdout.strip() == result["sql"]
    assert "sales.billed" in tht(depot, *asked, "--by", "places.city", code=5).stderr


@pytest.mark.parametrize("measure", ["count(stock.*)", "stock.held"])
def test_a_source_whose_file_is_broken_gives_no_number(make_project, measure):
    project = make_project(DEPOT)
    thoth.scan(project)
    project.semantic_layer_dir("db").mkdir(parents=True)
    (project.semantic_layer_dir("db") / "stock.yaml").write_text("name: stock\nmeasures: [")
    with pytest.raises(Refused, match=r"stock\.yaml"):
        thoth.measure(project, query(measure))
    assert thoth.measure(project, query(CENTS)).rows == [[425]]


@pytest.mark.parametrize(
    ("file", "more", "says"),
    [
        ("stock.yaml", "filter: units > 5", "under a measure"),
        ("stock.yaml", "  where: units > 5", "Write `filter`"),
        ("stock (copy).yaml", "", "Keep one"),
    ],
)
def test_a_definition_that_may_not_be_the_one_meant_gives_no_number(scanned, file, more, says):
    project, text = scanned(DEPOT), "name: stock\nmeasures:\n- name: held\n  expr: sum(units)\n"
    project.semantic_layer_dir("db").mkdir(parents=True)
    (project.semantic_layer_dir("db") / "stock.yaml").write_text(text)
    assert thoth.measure(project, query("stock.held")).rows == [[15]]
    (project.semantic_layer_dir("db") / file).write_text(text + more)
    with pytest.raises(Refused, match=says):
        thoth.measure(project, query("stock.held"))


FILMS = """
CREATE TABLE films (id INTEGER PRIMARY KEY, minutes INT);
CREATE TABLE genres (id INTEGER PRIMARY KEY, label TEXT);
CREATE TABLE film_genres (film_id INT REFERENCES films (id), genre_id INT REFERENCES genres (id));
CREATE TABLE rentals (id INTEGER PRIMARY KEY, film_id INT REFERENCES films (id), fee INT);
INSERT INTO films VALUES (1, 90), (2, 100), (3, 110);
INSERT INTO genres VALUES (1, 'noir'), (2, 'comedy'), (3, 'noir');
INSERT INTO film_genres VALUES (1, 1), (1, 2), (1, 3), (2, 2);
INSERT INTO rentals VALUES (1, 1, 1), (2, 1, 2), (3, 2, 4), (4, 3, 8), (5, NULL, 16);
"""


def test_a_sum_through_a_linking_table_counts_a_row_once_in_each_group(scanned):
    project, fees, by = scanned(FILMS), "sum(rentals.fee)", ["genres.label"]
    answer = thoth.measure(project, query(fees, by))
    assert answer.rows == [["comedy", 7], ["noir", 3], [None, 24]]
    assert answer.compiled.sentence.endswith("The groups overlap.")
    assert thoth.measure(project, query(fees, by, ["genres.id = 1"])).rows == [["noir", 3]]
    assert thoth.measure(project, query(fees, by, ["genres.id IS NULL"])).rows == [[None, 24]]
    with pytest.raises(Refused, match="a filter of its own"):
        thoth.measure(project, query(f"{fees} FILTER (WHERE genres.id = 1)", by))


def test_a_reviewer_is_offered_no_repair_that_drops_rows_without_a_link(scanned):
    session = create_session(scanned(FILMS), "Rentals by genre", "db", "ada")
    parts = Parts(measures=["count(rentals.*)"], dimensions=["genres.label"])
    request = answer_request(session, session.state(), Proposed(parts=parts))
    assert request.rows.row_count == 3
    assert [each.code for each in request.findings if each.repair] == []


def test_a_written_join_that_finds_several_rows_gives_no_number(scanned):
    project = scanned(FILMS)
    project.semantic_layer_dir("db").mkdir(parents=True)
    (project.semantic_layer_dir("db") / "rentals.yaml").write_text(
        "name: rentals\njoins: [{to: films, alias: longer, on: rentals.fee < longer.minutes}]"
    )
    with pytest.raises(Refused, match="a row of rentals finds several of films"):
        thoth.measure(project, query("sum(rentals.fee)", ["longer.minutes"]))
