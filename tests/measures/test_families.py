"""A family of daily tables as one source."""

import pytest

from tests.support.projects import alter
from tests.support.sessions import rescan
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.knowledge_store.habit_verdicts import settle_habit
from thoth_pipeline.linking.link import link
from thoth_pipeline.measures.query import Query
from thoth_pipeline.measures.run import run_query
from thoth_pipeline.review.answers.datamart import current_datamart
from thoth_pipeline.review.answers.exports import first_rows
from thoth_pipeline.review.gating.gates import respond
from thoth_pipeline.review.gating.guide import GUIDE
from thoth_pipeline.review.gating.short import open_short_review
from thoth_pipeline.review.sessions.session import create_session


def day(number):
    """From the third day on, a tenth of the rows are marked as deleted."""
    flag = ", i % 10 = 0 AS is_deleted" if number > 2 else ""
    return f"""
    CREATE TABLE visits_2024010{number} AS
        SELECT 1 + i % 20 AS shop_id, DATE '2024-01-0{number}' AS visited_on, 2 AS minutes {flag}
        FROM range(100) t(i);
    CREATE TABLE loans_2024010{number} AS
        SELECT DATE '2023-01-01' + i::int AS opened_on, 5 AS amount FROM range(100) t(i);
    CREATE TABLE debts_2024010{number} AS
        SELECT i + 1 AS id, DATE '2024-01-0{number}' AS loaded_on, 5 AS amount FROM range(100) t(i);
    """


@pytest.fixture
def project(make_project):
    others = """
    CREATE TABLE shops AS SELECT i AS shop_id, 'Pisa' AS city FROM range(1, 21) t(i);
    CREATE TABLE visits_planned AS SELECT 7 AS minutes;
    """
    project = make_project(others + "".join(map(day, range(1, 6))), "duckdb")
    rescan(project)
    return project


def minutes(project, table="visits_*", **more):
    return run_query(project, "db", Query(measures=[f'sum("{table}".minutes)'], **more))


def test_a_family_is_its_members_and_no_other_table(project):
    answer = minutes(project, dimensions=["shops.city"])
    assert answer.rows == [["Pisa", 2 * 200 + 3 * 180]]
    assert "visits_* is the 5 tables that the last scan found." in answer.notes[-1]
    assert run_query(
        project, "db", Query(measures=['count("visits_*".*)'], all_rows=True)
    ).rows == [[500]]


def test_a_confirmed_habit_holds_for_every_member_and_for_tomorrows(project):
    head = open_catalog(project).table("visits_20240105")
    settle_habit(project, "db", head, "soft_delete", "confirmed", "ada")
    alter(project, day(6))
    rescan(project)
    assert minutes(project).rows == [[2 * 200 + 4 * 180]]
    assert minutes(project, "visits_20240103").rows == [[180]]


def test_a_question_is_answered_from_every_day(project):
    session = create_session(project, "Total minutes of visits by city", "db", "ada")
    gate = open_short_review(session, GUIDE)
    respond(session, {"id": gate.id, "kind": "confirm", "approved": True, "rationale": "ok"}, "ada")
    ((city, total),) = first_rows(current_datamart(session), 9)
    assert (city, int(total)) == ("Pisa", 2 * 200 + 3 * 180)


@pytest.mark.parametrize("name", ["loans", "debts"])
def test_daily_copies_of_one_table_are_not_added_up(project, name):
    linking = link(project, "db", f"Total amount of {name}")
    draft = linking.draft
    assert f"{name}_20240105 stands for a family of 5 tables" in linking.notes[0]
    assert run_query(project, "db", draft.query).rows == [[500]]
    assert f"only {name}_20240105, one of {name}_* (5 tables" in draft.sentence


def test_more_members_than_sqlite_takes_in_one_union(make_project):
    tables = (f"CREATE TABLE hits_{n:03} AS SELECT 2 AS minutes;" for n in range(510))
    project = make_project(f"BEGIN; {''.join(tables)} COMMIT;")
    rescan(project)
    assert minutes(project, "hits_*").rows == [[1020]]
