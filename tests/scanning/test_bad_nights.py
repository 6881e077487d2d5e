"""A scan that meets a table in the middle of its load, or a join that has broken."""

import uuid

import pytest

from tests.support.projects import alter, tht, write_project
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.scan_store.history import data_alerts
from thoth_pipeline.scanning.pipeline import scan_connection

FILMS = """
CREATE TABLE film AS SELECT n AS film_id, 'Film ' || n AS title FROM generate_series(1, 900) n;
CREATE TABLE film_poster AS SELECT film_id, film_id % 9 AS width FROM film;
CREATE TABLE rental AS
    SELECT n AS rental_id, 1 + n * 7 % 900 AS film_id FROM generate_series(1, 2000) n;
"""
JOINS = {("film_poster", "film"), ("rental", "film")}


def night(project, script=None):
    """The accepted joins after a scan, and the keys that it reports as broken."""
    if script:
        alter(project, script)
    connection = project.connection()
    alerts = data_alerts(project, connection, scan_connection(project, connection))
    joins = (join for join in open_catalog(project).joins() if join.status == "accepted")
    broken = [(each.subject, each.detail) for each in alerts if each.kind == "key_broken"]
    return {(join.child.name, join.parent.name) for join in joins}, broken


@pytest.mark.parametrize("table", ["film", "rental"])
def test_a_table_that_is_being_reloaded_keeps_its_joins(make_project, table):
    project = make_project(FILMS, "postgres", exclude=["spare"])
    assert night(project) == (JOINS, [])
    assert night(project, f"CREATE TABLE spare AS TABLE {table}; TRUNCATE {table}") == (JOINS, [])
    assert night(project) == (JOINS, [])
    (join,) = (j for j in open_catalog(project).table("rental").joins if j.status == "accepted")
    assert (join.orphan_rate, len(join.evidence)) == (None, 1)
    assert f"public.{table} gave no rows" in join.evidence[0]
    joins, broken = night(project, f"INSERT INTO {table} TABLE spare")
    assert (joins, broken) == (JOINS, [])
    assert all(join.orphan_rate == 0 for join in open_catalog(project).table("film").joins)


@pytest.mark.parametrize("still_granted", ["SELECT (title)", "TRIGGER"])
def test_a_key_that_is_denied_keeps_its_joins(make_project, tmp_path, still_granted):
    role = f"reader_{uuid.uuid4().hex}"
    grant = f"CREATE ROLE {role} LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role}"
    owner = make_project(FILMS + grant, "postgres")
    url = owner.connection().url.set(username=role).render_as_string()
    project = write_project(tmp_path, {"db": url})
    assert night(project) == (JOINS, [])
    alter(owner, f"REVOKE SELECT ON film FROM {role}; GRANT {still_granted} ON film TO {role}")
    assert night(project) == (JOINS, [])


def test_a_join_that_a_person_rejected_is_not_kept(make_project):
    project = make_project(FILMS, "postgres")
    night(project)
    tht(project, "joins", "reject", "rental.film_id", "film.film_id")
    assert ("rental", "film") not in night(project, "TRUNCATE film")[0]


def test_a_join_that_is_no_longer_found_is_reported_once(make_project):
    project = make_project(FILMS, "postgres")
    night(project)
    _, broken = night(project, "UPDATE rental SET film_id = film_id + 50000")
    assert broken == [("public.rental.film_id", "its rows no longer join to public.film")]
    assert night(project)[1] == []


def test_a_dropped_column_breaks_no_key(make_project):
    project = make_project(FILMS, "postgres")
    night(project)
    assert night(project, "ALTER TABLE rental DROP film_id") == ({("film_poster", "film")}, [])


@pytest.mark.parametrize("sample_rows", [400, 5000])
def test_a_repeat_in_a_key_is_reported_once_even_outside_the_sample(make_project, sample_rows):
    script = FILMS + "DROP TABLE film_poster"
    project = make_project(script, "postgres", profile={"sample_rows": sample_rows})
    night(project)
    _, [(subject, detail)] = night(project, "INSERT INTO film VALUES (5, 'Again')")
    assert subject.startswith("public.film")
    assert "repeat" in detail
    assert night(project)[1] == []
