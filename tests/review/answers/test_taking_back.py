"""Published rows are emptied once they turn out to be personal."""

import shutil

import pyarrow.parquet as pq
import pytest

from tests.support.answers import EMAILS, configure, named
from tests.support.in_process import call
from tests.support.projects import run_script
from tests.support.sessions import ANSWER, shop_session
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.answers.named import session_named
from thoth_pipeline.review.answers.publishing import publish
from thoth_pipeline.review.deciding.releasing import release_columns


def type_a_mark(project):
    (folder := project.annotations_dir("db")).mkdir(parents=True, exist_ok=True)
    (folder / "privacy.yaml").write_text("personal: [customers.country]")


def test_marking_a_column_empties_what_was_published_until_it_is_released(scanned, place):
    project = named(scanned(), place.settings)
    publish(project, "revenue")
    call(project, "privacy", "set", "orders.status", "personal")  # it only filters
    assert place.rows() == ANSWER
    said = call(project, "privacy", "set", "customers.country", "personal").stderr
    assert place.rows() == [] and "was emptied" in said
    assert place.about().startswith("Emptied, since") and "Signed by" not in place.about()
    assert "emptied" not in call(project, "privacy", "set", "customers.country", "personal").stderr
    session = session_named(project, "revenue")
    release_columns(session, ["country", "(definition)"], "ada", "Only totals.")
    publish(project, "revenue")
    assert place.rows() == ANSWER


def test_a_mark_goes_by_the_rows_that_were_published_not_by_whose_name_it_is_now(scanned, tmp_path):
    project, path = scanned(), tmp_path / "revenue.parquet"
    publish(named(project, str(tmp_path)), "revenue")
    project = named(project, str(tmp_path), shop_session(project, **EMAILS))
    with pytest.raises(Refused, match="No reviewer has released"):
        publish(project, "revenue")
    assert pq.read_table(path).num_rows == len(ANSWER)
    call(project, "privacy", "set", "customers.country", "personal")
    assert pq.read_table(path).num_rows == 0


def test_withholding_the_definition_takes_it_out_of_what_was_published(scanned, tmp_path):
    project = scanned()
    session = shop_session(project, question="What does ana@example.com ask for?")
    project = named(project, str(tmp_path), session)
    session = session_named(project, "revenue")
    release_columns(session, ["(definition)"], "ada", "She agreed.")
    publish(project, "revenue")
    assert b"ana@example.com" in (tmp_path / "revenue.parquet").read_bytes()
    (said,) = release_columns(session, ["(definition)"], "ada", "", withhold=True)
    assert "was emptied" in said
    assert b"ana@example.com" not in (tmp_path / "revenue.parquet").read_bytes()


@pytest.mark.parametrize("place", ["duckdb", "folder"], indirect=True)
def test_a_mark_leaves_what_somebody_edited_and_says_so(scanned, place):
    project = named(scanned(), place.settings)
    publish(project, "revenue")
    if hasattr(place, "path"):
        pq.write_table(pq.read_table(place.path).slice(0, 1), place.path)
    else:
        run_script(place.settings, "INSERT INTO answers.revenue VALUES ('Atlantis', 1)")
    edited = place.rows()
    said = call(project, "privacy", "set", "customers.country", "personal").stderr
    assert place.rows() == edited != []
    assert "may still be in revenue" in said or "was left as it is" in said


def test_a_typed_mark_empties_what_was_published_at_the_next_publication(scanned, tmp_path):
    project = named(scanned(), str(tmp_path))
    publish(project, "revenue")
    type_a_mark(project)
    with pytest.raises(Refused, match="was emptied"):
        publish(project, "revenue")
    assert pq.read_table(tmp_path / "revenue.parquet").num_rows == 0


def test_a_mark_empties_the_table_of_an_answer_that_has_lost_its_name(scanned, place):
    project = named(scanned(), place.settings)
    publish(project, "revenue")
    project = configure(project, answers={})
    said = call(project, "privacy", "set", "customers.country", "personal").stderr
    assert place.rows() == [] and "was emptied" in said


@pytest.mark.parametrize("place", ["duckdb"], indirect=True)
def test_an_edited_table_stays_though_its_answer_has_lost_its_name(scanned, place):
    project = named(scanned(), place.settings)
    publish(project, "revenue")
    run_script(place.settings, "INSERT INTO answers.revenue VALUES ('Atlantis', 1)")
    project = configure(project, answers={})
    said = call(project, "privacy", "set", "customers.country", "personal").stderr
    assert len(place.rows()) == len(ANSWER) + 1 and "may still be in revenue" in said


def test_a_mark_leaves_a_copy_and_another_projects_answer(scanned, tmp_path):
    project, other = named(scanned(), str(tmp_path)), named(scanned(), str(tmp_path))
    other = configure(other, answers={"theirs": {"session": session_named(other, "revenue").id}})
    publish(project, "revenue")
    publish(other, "theirs", ["out"])
    shutil.copy(tmp_path / "revenue.parquet", tmp_path / "Last May.parquet")
    (tmp_path / "broken.parquet").write_text("no Parquet")
    said = call(project, "privacy", "set", "customers.country", "personal").stderr
    counts = [
        pq.read_table(tmp_path / f"{name}.parquet").num_rows
        for name in ("revenue", "Last May", "theirs")
    ]
    assert counts == [0, len(ANSWER), len(ANSWER)]
    assert "Last May in out was left as it is" in said and "theirs" not in said


def test_a_typed_mark_empties_a_nameless_answer_when_another_is_published(
    scanned, tmp_path, caplog
):
    project = named(scanned(), str(tmp_path))
    publish(project, "revenue")
    total = shop_session(project, sql="SELECT revenue FROM by_country", why="It's enough.")
    project = configure(project, answers={"total": {"session": total.id, "publish": ["out"]}})
    publish(project, "total")
    assert pq.read_table(tmp_path / "revenue.parquet").num_rows == len(ANSWER)
    type_a_mark(project)
    publish(project, "total")
    assert pq.read_table(tmp_path / "revenue.parquet").num_rows == 0
    assert pq.read_table(tmp_path / "total.parquet").num_rows == len(ANSWER)
    assert "revenue.parquet was emptied" in caplog.text


@pytest.mark.parametrize("is_moved", [False, True])
def test_a_mark_says_where_rows_remain_that_no_destination_reaches(
    scanned, place, tmp_path, is_moved
):
    project = named(scanned(), place.settings)
    (published,) = publish(project, "revenue")
    destinations, now = project.config_path.read_text(), {"out": {"url": str(tmp_path / "new")}}
    configure(project, answers={}, destinations=now if is_moved else {})
    assert "revenue" not in call(project, "privacy", "set", "orders.status", "personal").stderr
    mark = "privacy", "set", "customers.country", "personal"
    said = " ".join(call(project, *mark).stderr.split())
    assert f"may still be in {published.location}" in said and place.rows() == ANSWER
    project.config_path.write_text(destinations)
    said = call(project, *mark).stderr
    assert place.rows() == [] and "may still be" not in said
    configure(project, answers={}, destinations={})
    assert "may still be" not in call(project, *mark).stderr
