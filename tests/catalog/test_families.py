from types import SimpleNamespace

import pytest
from sqlalchemy import make_url

from tests.catalog import scans
from tests.support.projects import alter, tht
from tests.support.sessions import rescan, shop_session
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.catalog.sentences import size
from thoth_pipeline.joins.verdicts import record_verdict
from thoth_pipeline.knowledge_store.entry import USER
from thoth_pipeline.knowledge_writing.descriptions import describe
from thoth_pipeline.lineage.standing import record_standing
from thoth_pipeline.measures.builder.parts import Parts
from thoth_pipeline.model.details import SEVERAL, TableDetails
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.families import a_few_of_each, find_families, one_of_each
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.privacy.marking import mark_column
from thoth_pipeline.probe.exclusions import refuse_excluded
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.gating.gates import respond
from thoth_pipeline.review.gating.short import open_short_review
from thoth_pipeline.review.gating.widgets import Proposed
from thoth_pipeline.review.queries.findings import check_final_sql
from thoth_pipeline.review.sessions.session import create_session
from thoth_pipeline.sql.check import check_sql
from thoth_pipeline.sql.guard import check_read_only


def table(name, columns="id at kind amount", rows=None, db="main"):
    typed = {"native_type": "text", "normalized_type": "text", "dimension_type": "string"}
    listed = tuple(Column(name=each, **typed) for each in columns.split())
    return Table(db=db, name=name, columns=listed, estimated_rows=rows)


def described(tables):
    return sorted({family.in_words() for family in find_families(tables).values()})


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("e_20240102 e_20241231 e_20240101", ["e_* (3 tables, 20240101 to 20241231)"]),
        ("obs1929 obs1930 obs2024 obs", ["obs* (3 tables, 1929 to 2024)"]),
        ("1990_q1 1990_q2 1991_q1", ["* (3 tables, 1990_q1 to 1991_q1)"]),
        ("m_y2024m01 m_y2024m02 m_y2024m03", ["m_y* (3 tables, 2024m01 to 2024m03)"]),
        ("a_2010_5yr a_2011_5yr a_2012_5yr a_2012_1yr", ["a_*_5yr (3 tables, 2010 to 2012)"]),
        (" ".join(f"orders_{n:02}" for n in range(12)), ["orders_* (12 tables, 00 to 11)"]),
        ("sales_2023 sales_2024", []),
        ("level_1 level_2 level_3", []),
        pytest.param(" ".join(f"t{n}" for n in range(2100)), [], id="counting past the years"),
    ],
)
def test_names_that_differ_in_a_period_or_a_shard_number(names, expected):
    assert described(map(table, names.split())) == expected


def test_members_share_a_schema_and_most_columns():
    tables = [
        table("e_2020", "other things entirely"),
        table("e_2021"),
        table("e_2022", "id at kind amount source"),
        table("e_2023", "id at kind amount source device"),
        table("e_2024", db="elsewhere"),
    ]
    assert described(tables) == ["e_* (3 tables, 2021 to 2023)"]


def test_the_last_member_with_rows_stands_for_the_family():
    tables = [table("e_2021"), table("e_2022", rows=5), table("e_2023", rows=0), table("users")]
    assert [each.name for each in one_of_each(tables)] == ["e_2022", "users"]


def test_a_few_members_cover_every_column():
    tables = [table(f"e_{year}") for year in range(2000, 2021)]
    tables[3] = table("e_2003", "id at kind amount email")
    assert [t.name for t in a_few_of_each(tables)] == ["e_2000", "e_2003", "e_2010", "e_2020"]


def day(number):
    return f"""
    CREATE TABLE visits_202401{number:02} (id INTEGER, shop_id INTEGER, channel TEXT, c4 TEXT);
    WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 90)
    INSERT INTO visits_202401{number:02}
    SELECT i, 1 + i % 20, iif(i % 2, 'web', 'door{number}'), 'v' || i || '@example.com' FROM n;
    """


@pytest.fixture
def visits(make_project):
    shops = """
    CREATE TABLE shops (shop_id INTEGER PRIMARY KEY, city TEXT);
    WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20)
    INSERT INTO shops SELECT i, 'Pisa' FROM n;
    """
    project = make_project(shops + "".join(map(day, range(1, 11))))
    rescan(project)
    return project


def test_a_scan_reads_a_few_members_and_lists_one(visits):
    catalog = open_catalog(visits)
    read = [t.name[-2:] for t in catalog.tables() if t.family and t.columns[0].row_count]
    assert read == ["01", "06", "10"]
    assert {hit.table.name for hit in catalog.search("visit channel")} == {"visits_20240110"}
    assert [hit.display for hit in catalog.find_value("door1")] == ["visits_20240110.channel"]
    assert [each.display for each in catalog.tables_by_joins(0, 9)] == ["shops", "visits_20240110"]
    assert [(j.child.name, j.parent.name) for j in catalog.joins()] == [
        ("visits_20240110", "shops")
    ]
    assert [j.child.name for j in catalog.table("visits_20240102").joins] == ["visits_20240102"]
    assert "visits_* (10 tables, 20240101 to 20240110)" in size(catalog.table("visits_*"))


def test_an_unread_member_is_masked_as_the_others_are(visits):
    def masked():
        result = run_probe(visits, "db", "SELECT channel, c4 FROM visits_20240102")
        return [each.header for each in result.masked]

    assert masked() == ["c4"]
    mark_column(visits, open_catalog(visits), "visits_20240110.channel", personal=True, who="ada")
    assert masked() == ["channel", "c4"]
    stored = [path.read_bytes() for path in visits.root.rglob("*") if path.is_file()]
    assert not [content for content in stored if b"door" in content]


def test_a_mark_on_the_familys_name_holds_for_every_member(visits):
    def mark(name, personal):
        mark_column(visits, open_catalog(visits), name, personal=personal, who="ada")

    def masked(table):
        result = run_probe(visits, "db", f"SELECT channel, c4 FROM visits_{table}")
        return [each.header for each in result.masked]

    mark("visits_*.channel", True)
    stored = [path.read_bytes() for path in visits.root.rglob("*") if path.is_file()]
    assert not [content for content in stored if b"door" in content]
    assert masked("20240102") == masked("20240110") == ["channel", "c4"]
    mark("visits_*.c4", False)
    alter(visits, day(11) + "CREATE TABLE visits_staff AS SELECT * FROM visits_20240111")
    rescan(visits)
    assert masked("20240102") == masked("20240111") == ["channel"]
    assert masked("staff") == ["channel", "c4"]


def test_a_wildcard_that_is_no_family_reveals_nothing_and_says_so(visits):
    with pytest.raises(Refused, match=r"visits_2024010\* is not the name of a family"):
        mark_column(visits, open_catalog(visits), "visits_2024010*.c4", personal=False, who="ada")
    assert not list(visits.root.rglob("privacy.yaml"))


def test_what_is_said_of_the_familys_name_is_kept_at_its_head(visits):
    describe(visits, "db", "visits_*", {"channel": "How they came."}, USER)
    tht(visits, "joins", "reject", "visits_*.shop_id")
    catalog = open_catalog(visits)
    assert catalog.column("visits_*.channel")[1].description == "How they came."
    assert [(j.child.name, j.status) for j in catalog.joins()] == [("visits_20240110", "rejected")]
    with pytest.raises(Refused, match="not one family"):
        describe(visits, "db", "visits_2024010*", {None: "The first days."}, USER)


def test_what_people_said_passes_to_tomorrows_member(visits):
    catalog = open_catalog(visits)
    record_verdict(visits, "db", catalog.joins()[0], "rejected", "ada")
    record_standing(visits, "db", catalog.table("visits_20240110"), "certified", "ada")
    describe(visits, "db", "visits_20240110", {"channel": "How they came."}, USER)
    alter(visits, day(11))
    rescan(visits)
    catalog = open_catalog(visits)
    assert [(j.child.name, j.status) for j in catalog.joins()] == [("visits_20240111", "rejected")]
    table, column = catalog.column("visits_20240111.channel")
    assert (table.standing.status, column.description) == ("certified", "How they came.")


def test_a_wildcard_hides_what_any_table_that_it_matches_hides(tmp_path):
    def stored(name, *values):
        return scans.table(TableRef("p", "d", name), scans.column("c4", list(values)))

    tables = [stored(f"hits_202{n}", "red", "blue") for n in range(3)]
    tables.append(stored("hits_intraday", "ana@example.com", "bo@example.com"))
    catalog = open_catalog(scans.scanned_project(tmp_path, tables, "bigquery"))
    assert catalog.column("p.d.hits_*.c4")[1].personal
    assert not catalog.column("p.d.hits_20*.c4")[1].personal
    checked = check_sql("SELECT c4 FROM `d.hits_*` WHERE _TABLE_SUFFIX = '2021'", catalog)
    assert (checked.outputs, checked.findings) == (("p.d.hits_*.c4",), ())
    for missing in ("`d.misses_*`", "`d.*_2021`"):
        assert check_sql(f"SELECT 1 FROM {missing}", catalog).findings[0].code == "unknown_table"


def test_other_engines_have_no_wildcards(visits):
    (finding,) = check_sql('SELECT id FROM "visits_*"', open_catalog(visits)).findings
    assert finding.code == "unknown_table"


def test_the_head_alone_is_not_taken_for_the_whole(visits):
    def codes(*days):
        sql = " UNION ALL ".join(f"SELECT id FROM visits_202401{each}" for each in days)
        return [each.code for each in check_sql(sql, open_catalog(visits)).findings]

    assert (codes("10"), codes("03"), codes("09", "10")) == (["part_of_family"], [], [])


def test_a_wildcard_is_refused_where_it_could_match_an_excluded_table(tmp_path):
    tables = [scans.table(TableRef("p", "d", f"hits_202{n}")) for n in range(3)]
    project = scans.scanned_project(tmp_path, tables, "bigquery", exclude=["hits_secret"])
    catalog = open_catalog(project)
    connection = SimpleNamespace(
        name="db",
        settings=project.connection().settings,
        selects=lambda *_: True,
        url=make_url("bigquery://p"),
    )
    warehouse = SimpleNamespace(connection=connection, dialect=catalog.dialect)

    def admit(name):
        query = check_read_only(f"SELECT 1 FROM `p.d.{name}`", catalog.dialect)
        refuse_excluded(query, warehouse, catalog)

    admit("hits_2021")
    with pytest.raises(Refused, match="may match a table that"):
        admit("hits_*")


def test_promoting_the_head_promotes_the_family(visits):
    days = (
        "SELECT id, channel FROM visits_20240109 UNION ALL SELECT id, channel FROM visits_20240110"
    )
    session = shop_session(
        visits,
        tables=["visits_20240110"],
        outputs=["visits_20240110.channel"],
        ctes={"channels": f"-- grain: channel\nSELECT DISTINCT channel FROM ({days})"},
        sql="SELECT channel FROM channels",
    )
    assert session.state().phase == "done"


def test_the_short_review_names_and_promotes_a_family_once(visits):
    session = create_session(visits, "How many visits by channel and city?", None, "ada")
    parts = Parts(
        measures=['count("visits_*".id)'], dimensions=['"visits_*".channel', "shops.city"]
    )
    gate = open_short_review(session, "guide", Proposed(parts=parts))
    shown = {section.title: set(section.items) for section in gate.request.sections}
    assert (shown["Tables"], gate.request.findings) == ({"visits_*", "shops"}, ())
    respond(session, {"id": gate.id, "kind": "confirm", "approved": True}, "ada")
    alter(visits, day(11))
    rescan(visits)
    state = session.state()
    assert (state.phase, set(state.curation.tables)) == ("done", shown["Tables"])
    assert len(state.curation.columns) == 3
    assert check_final_sql(session, state).findings == ()


def test_a_wildcard_includes_each_table_that_it_matches(visits):
    several = open_catalog(visits).table("visits_*")
    assert [several.includes(name) for name in ("visits_20240103", "shops")] == [True, False]


def test_a_star_in_the_middle_of_a_name_includes_its_members():
    several = TableDetails(name="sales_*_eu", kind=SEVERAL, display="dwh.sales_*_eu")
    assert several.includes("dwh.Sales_2024_eu")
    assert not several.includes("dwh.sales_2024_us")
