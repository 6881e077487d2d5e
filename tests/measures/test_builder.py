"""The builder's offers and changes, judged by the rows that they lead to."""

import pytest

from tests.support.sessions import rescan
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.measures.builder.changes import changed, items_of
from thoth_pipeline.measures.builder.offers import offers
from thoth_pipeline.measures.builder.parts import Change, Parts
from thoth_pipeline.measures.compiler import compile_query
from thoth_pipeline.measures.run import run_query
from thoth_pipeline.project.errors import Refused

SCRIPT = """
CREATE TABLE teams (team_id INTEGER PRIMARY KEY, team_name TEXT,
    parent_id INTEGER REFERENCES teams);
CREATE TABLE "Order Lines" (line_id INTEGER PRIMARY KEY, team_id INTEGER REFERENCES teams,
    "UnitPrice" REAL, quantity INTEGER, discount REAL, kind TEXT, sold_at TIMESTAMP);
INSERT INTO teams VALUES (1, 'Red', NULL), (2, 'Red', 1);
INSERT INTO "Order Lines" VALUES (1, 1, 10, 2, 0.5, 'Caffè', '2024-02-29 23:30:00'),
    (2, 2, 1500, 1, 0, 'it''s 50%', '2024-03-01 00:00:00'), (3, 2, 4, 1, 0, '500', '2024-12-31'),
    (4, 2, 1, 1, 0, NULL, '2025-01-01');
"""
LINES = Parts(measures=['count("Order Lines".*)'])


@pytest.fixture(scope="module")
def project(make_project):
    rescan(made := make_project(SCRIPT))
    return made


def picking(project, parts, part, typed, **more):
    change = offers(project, "db", parts, (), part, typed)[0].change
    return changed(parts, change.model_copy(update=more), open_catalog(project, "db"))


def rows(project, parts):
    return run_query(project, "db", parts).rows


@pytest.mark.parametrize(
    ("typed", "figure"),
    [("revenue", 1525), ("revenue discount", 1515), ("how many lines", 4), ("highest price", 1500)],
)
def test_a_few_words_find_a_measure(project, typed, figure):
    assert rows(project, picking(project, Parts(), "measures", typed)) == [[figure]]


@pytest.mark.parametrize(
    ("column", "how", "value", "count"),
    [
        ("kind", "=", " CAFFE ", 1),
        ("kind", "=", "it's 50%", 1),
        ("kind", "=", "x' OR '1'='1", 0),
        ("kind", "contains", "50%", 1),
        ("kind", "contains", "50", 2),
        ("kind", "empty", "", 1),
        ("price", ">=", "1,500.00", 1),
        ("sold", "=", "2024-2-29", 1),
    ],
)
def test_a_value_is_taken_as_people_type_it(project, column, how, value, count):
    parts = picking(project, LINES, "filters", column, how=how, value=value)
    assert rows(project, parts) == [[count]]


@pytest.mark.parametrize(
    ("part", "typed", "given"),
    [
        ("filters", "price", {"how": ">", "value": "1,500"}),
        ("filters", "price", {"how": ">", "value": "1.500"}),
        ("filters", "price", {"how": ">", "value": "1 OR 1=1"}),
        ("filters", "price", {"how": "; --", "value": "1"}),
        ("filters", "sold", {"how": "=", "value": "2024"}),
        ("period", "sold", {"value": "03/04/2024"}),
        ("period", "sold", {"value": "2023-02-29"}),
        ("period", "sold", {"value": "2024", "until": "2023"}),
    ],
)
def test_what_is_ambiguous_or_impossible_is_refused(project, part, typed, given):
    with pytest.raises(Refused):
        picking(project, LINES, part, typed, **given)


@pytest.mark.parametrize(
    ("value", "until", "count"),
    [("2024", "", 3), ("2024-q1", "", 2), ("2024-02", "", 1), ("2024-03", "2025", 3)],
)
def test_a_period_holds_its_last_day(project, value, until, count):
    parts = picking(project, LINES, "period", "sold", value=value, until=until)
    assert rows(project, parts) == [[count]]


@pytest.mark.parametrize(
    ("typed", "count"), [("2024", 3), ("Q1 2024", 2), ("feb 2024", 1), ("March 2024 to 2025", 3)]
)
def test_a_period_can_be_typed_before_its_column_is_chosen(project, typed, count):
    assert offers(project, "db", LINES, (), "period", typed)[0].is_whole
    assert rows(project, picking(project, LINES, "period", typed)) == [[count]]


def test_the_sentence_spells_names_out_and_names_a_table_once(project):
    parts = picking(project, Parts(), "measures", "highest price")
    parts = picking(project, parts, "dimensions", "teams")
    parts = picking(project, parts, "filters", "kind", how="contains", value="50%")
    assert compile_query(project, "db", parts).sentence == (
        "The highest unit price of order lines, for each team, "
        "where kind of order lines contains 50%."
    )


def test_a_second_value_for_a_column_means_either(project):
    parts = picking(project, picking(project, LINES, "filters", "caff"), "filters", "it's")
    assert rows(project, parts) == [[2]]


def test_namesakes_stay_apart_and_a_parent_row_can_group(project):
    assert rows(project, picking(project, LINES, "dimensions", "teams")) == [
        ["Red", 1, 1],
        ["Red", 2, 3],
    ]
    assert rows(project, picking(project, LINES, "dimensions", "name of parent")) == [
        ["Red", 3],
        [None, 1],
    ]


def test_removing_a_group_takes_its_order_and_the_limit_along(project):
    catalog = open_catalog(project, "db")
    parts = picking(project, picking(project, LINES, "dimensions", "kind"), "order_by", "kind low")
    parts = changed(parts, Change(part="limit", value="2"), catalog)
    assert len(items_of(parts, catalog.dialect)) == 4
    assert changed(parts, Change(part="dimensions", remove=0), catalog) == LINES
