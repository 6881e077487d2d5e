import json
import os
from datetime import UTC, date, datetime
from decimal import Decimal

import psycopg
import pyarrow.parquet as pq
import pytest

from tests.support.answers import EMAILS, configure, named
from tests.support.projects import alter, run_script, tht
from tests.support.sessions import ANSWER, drive, shop_session
from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers import answer_files, exports
from thoth_pipeline.review.answers.datamart import HeldBack, write_datamart
from thoth_pipeline.review.answers.destinations import postgres as to_postgres
from thoth_pipeline.review.answers.named import name_answer, session_named
from thoth_pipeline.review.answers.publishing import publish
from thoth_pipeline.review.deciding.decisions import go_back
from thoth_pipeline.review.deciding.releasing import release_columns

DOUBLED = [(country, 2 * revenue) for country, revenue in ANSWER]


def refresh(project, script="UPDATE orders SET total = 2 * total"):
    alter(project, script)
    write_datamart(session_named(project, "revenue"))


def test_rows_are_replaced_whole_or_not_at_all_and_never_by_held_back_ones(
    scanned, place, monkeypatch
):
    project = named(scanned(), place.settings)
    publish(project, "revenue")
    assert place.rows() == ANSWER
    assert "Signed by ada" in place.about()

    def breaking(parquet, columns=None):
        yield pq.read_table(parquet, columns=columns).to_batches()[0].slice(0, 1)
        if not columns:  # the search for personal values reads a column at a time
            raise OSError("The disk is gone.")

    refresh(project)
    with monkeypatch.context() as patched:
        for module in (exports, answer_files, to_postgres):
            patched.setattr(module, "read_batches", breaking)
        with pytest.raises(ThothError, match="The disk is gone"):
            publish(project, "revenue")
    assert place.rows() == ANSWER

    with pytest.raises(HeldBack):
        refresh(project, "UPDATE orders SET total = 0")
    (published,) = publish(project, "revenue")
    assert (published.state, place.rows()) == ("refreshed", DOUBLED)
    assert "Refreshed on" in place.about()


def test_what_thoth_did_not_write_stays(shop, place):
    place.occupy()
    with pytest.raises(Refused, match="Thoth did not write it"):
        publish(named(shop, place.settings), "revenue")
    assert place.rows() == [(1,)]


@pytest.mark.parametrize("place", ["postgres", "duckdb"], indirect=True)
def test_columns_and_indexes_that_somebody_added_stay(scanned, place):
    project = named(scanned(), place.settings)
    publish(project, "revenue")
    run_script(place.settings, "ALTER TABLE answers.revenue ADD note text DEFAULT 'mine'")
    with pytest.raises(Refused, match="'note', which Thoth did not write"):
        publish(project, "revenue")
    assert place.rows() == [(*row, "mine") for row in ANSWER]

    run_script(place.settings, "ALTER TABLE answers.revenue DROP note")
    run_script(place.settings, "CREATE UNIQUE INDEX mine ON answers.revenue (country)")
    refresh(project)
    publish(project, "revenue")
    other = shop_session(project, sql="SELECT revenue FROM by_country", why="It's enough.")
    with pytest.raises(Refused, match="would lose an index"):
        publish(named(project, place.settings, other), "revenue")
    assert place.rows() == DOUBLED


@pytest.mark.parametrize("place", ["postgres", "duckdb"], indirect=True)
@pytest.mark.parametrize(
    "change",
    [
        "UPDATE answers.revenue SET revenue = revenue + 1",
        "INSERT INTO answers.revenue SELECT * FROM answers.revenue LIMIT 1",
    ],
)
def test_rows_that_somebody_edited_stay_until_the_table_is_emptied(scanned, place, change):
    project = named(scanned(), place.settings)
    publish(project, "revenue")
    run_script(place.settings, change)
    edited = place.rows()
    with pytest.raises(Refused, match="Somebody has changed the rows"):
        publish(project, "revenue")
    assert place.rows() == edited != ANSWER

    run_script(place.settings, "DELETE FROM answers.revenue")
    publish(project, "revenue")
    assert place.rows() == ANSWER


@pytest.mark.parametrize("place", ["folder"], indirect=True)
def test_a_file_that_somebody_edited_and_saved_stays(shop, place):
    project = named(shop, place.settings)
    publish(project, "revenue")
    pq.write_table(pq.read_table(place.path).slice(0, 1), place.path)
    with pytest.raises(Refused, match="Thoth did not write it"):
        publish(project, "revenue")
    assert place.rows() == ANSWER[:1]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql:/me:hunter2@127.0.0.1/db",
        "host=127.0.0.1 password=hunter2",
        "s3://key:hunter2@bucket/answers",
        "hunter2.duckdb",
        " ",
    ],
)
def test_a_mistyped_url_is_no_folder_and_is_not_shown(shop, url):
    with pytest.raises(Refused, match="url") as refusal:
        publish(named(shop, url), "revenue")
    assert "hunter2" not in str(refusal.value)
    assert not list(shop.root.rglob("revenue.parquet"))


def test_other_files_are_not_taken_for_a_destination_or_an_export(scanned):
    project = scanned()
    session = shop_session(project)
    (project.root / "a.csv").write_text("a\n1\n")
    for file, cause in {
        "a.csv": "not a DuckDB database",
        session.folder / "datamart/current/answer.duckdb": "Thoth's own files",
    }.items():
        with pytest.raises(Refused, match=cause):
            publish(named(project, f"duckdb:///{file}", session), "revenue")
    source = project.connection().url.database
    done = tht(project, "datamart", "export", "--session", session.id, "--csv", source, code=5)
    assert "changes nothing that it scans" in done.stderr


def test_a_name_moves_within_its_project_and_takes_its_warnings_along(scanned, shop, place):
    publish(named(shop, place.settings), "revenue")
    with pytest.raises(Refused, match="not in this project"):
        publish(named(scanned(), place.settings), "revenue")
    other = shop_session(shop, sql="SELECT country FROM by_country", why="It's enough.")
    publish(named(shop, place.settings, other), "revenue")
    assert sorted(place.rows()) == [row[:1] for row in ANSWER]
    assert "Overruled by ada: It's enough." in place.about()


def test_the_commands_name_and_publish_only_what_is_signed(scanned):
    project = scanned()
    with project.config_path.open("a") as file:
        file.write("destinations:\n  out: {url: published}  # for finance\n")
    session = shop_session(project, "F8")
    with pytest.raises(Refused, match="Only a signed answer"):
        name_answer(session, "revenue")
    with pytest.raises(Refused, match="small letters"):
        name_answer(drive(session, "done"), "../Revenue")
    tht(project, "datamart", "name", "revenue", "--session", session.id)
    assert "# for finance" in project.config_path.read_text()
    with pytest.raises(Refused, match="Choose another name"):
        name_answer(shop_session(project), "revenue")
    done = tht(project, "datamart", "publish", "revenue", "--to", "out", "--json")
    assert [(each["state"], each["rowCount"]) for each in json.loads(done.stdout)] == [
        ("signed", 4)
    ]
    assert (project.root / "published/.gitignore").read_text() == "/revenue.parquet\n"
    go_back(session, "F8", "ada")
    with pytest.raises(Refused, match="is not signed"):
        publish(Project.load(project.root), "revenue", ["out"])


def test_a_personal_column_goes_only_while_a_reviewer_has_released_it(scanned, tmp_path):
    project = scanned(probe={"mask_personal": False})
    session = shop_session(project, **EMAILS)
    project = named(project, str(tmp_path), session)

    def refused():
        with pytest.raises(Refused, match=r"contact, since customers\.email is personal"):
            publish(project, "revenue")

    refused()
    assert not list(tmp_path.iterdir())
    with pytest.raises(Refused, match="Say why"):
        release_columns(session, ["contact"], "ada", " ")
    release_columns(session, ["contact"], "ada", "For the newsletter.")
    publish(project, "revenue")
    assert pq.read_schema(tmp_path / "revenue.parquet").names == ["customer_id", "contact"]
    release_columns(session, ["contact"], "ada", "", withhold=True)
    assert pq.read_table(tmp_path / "revenue.parquet").num_rows == 0
    refused()
    release_columns(session, ["contact"], "ada", "After all.")
    go_back(session, "F8", "ada")
    drive(session, "done")
    refused()


def test_a_scanned_file_is_no_destination_under_any_name(scanned, tmp_path):
    project = scanned(engine="duckdb")
    os.link(project.connection().url.database, link := tmp_path / "other.duckdb")
    before = link.read_bytes()
    with pytest.raises(Refused, match="changes nothing that it scans"):
        publish(named(project, f"duckdb:///{link}"), "revenue")
    assert link.read_bytes() == before


def test_a_scanned_folder_is_no_destination(scanned, tmp_path):
    project = named(scanned(), str(tmp_path / "out"))
    urls = {"db": str(project.connection().url), "files": f"duckdb:///{tmp_path}"}
    project = configure(project, connections={n: {"url": url} for n, url in urls.items()})
    with pytest.raises(Refused, match="changes nothing that it scans"):
        publish(project, "revenue")


def test_a_scanned_database_takes_answers_only_in_a_schema_that_is_not_scanned(scanned):
    project = scanned(engine="postgres")
    url = project.connection().settings.url.get_secret_value()
    project = named(project, url.replace("127.0.0.1", "localhost"))
    with pytest.raises(Refused, match="Add answers to that connection's `exclude`"):
        publish(project, "revenue")
    project = configure(project, connections={"db": {"url": url, "exclude": ["answers"]}})
    publish(project, "revenue")
    alter(
        project,
        "ALTER TABLE answers.revenue ADD UNIQUE (country); CREATE TABLE targets "
        "(country text REFERENCES answers.revenue (country) ON DELETE CASCADE)",
    )
    with pytest.raises(Refused, match="could change another table"):
        publish(project, "revenue")


def test_readers_views_and_grants_outlive_a_swap(scanned, database):
    project = named(scanned(), database.settings)
    publish(project, "revenue")
    alter_sql = "CREATE VIEW v AS TABLE answers.revenue; GRANT SELECT ON answers.revenue TO PUBLIC"
    run_script(database.settings, alter_sql)
    grants = "SELECT relacl::text FROM pg_class WHERE relname = 'revenue'"
    granted = database.ask(grants)
    refresh(project)
    with database.connect() as reader:
        reader.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        assert reader.execute("TABLE v").fetchall() == ANSWER
        publish(project, "revenue")
        assert reader.execute("TABLE v").fetchall() == ANSWER
    assert (database.ask("TABLE v"), database.ask(grants)) == (DOUBLED, granted)


def test_values_reach_postgres_unchanged(scanned, database):
    values = {
        "''": "",
        "NULL::TEXT": None,
        "'a,\"b\"' || chr(10) || '\\.' || chr(10) || 'è'": 'a,"b"\n\\.\nè',
        "12345678901234567890.123456789::DECIMAL(38, 9)": Decimal("12345678901234567890.123456789"),
        "18446744073709551615::UBIGINT": 2**64 - 1,
        "0.1::FLOAT": 0.1,
        "'-inf'::DOUBLE": float("-inf"),
        "DATE '2025-03-01'": date(2025, 3, 1),
        "TIMESTAMPTZ '2025-03-01 10:00:00.5+09'": datetime(2025, 3, 1, 1, 0, 0, 500_000, UTC),
        "'\\x00\\xFF'::BLOB": b"\x00\xff",
        "[1, 2]": "[1,2]",
        "TRUE": True,
    }
    listed = ", ".join(f'{sql} AS "{at} %s""x"' for at, sql in enumerate(values))
    project = scanned(engine="duckdb")
    session = shop_session(project, sql=f"SELECT {listed} FROM by_country LIMIT 1", why="A test.")
    publish(named(project, database.settings, session), "revenue")
    assert database.rows() == [tuple(values.values())]


def test_a_failing_destination_stops_no_other_and_shows_no_secret(shop, postgres, lake, tmp_path):
    (shop.root / ".env").write_text("WRONG=hunter2-hunter2\n")
    destinations = {
        "db": {"url": postgres.replace("postgres@", "nobody:${WRONG}@") + "/postgres"},
        "keyless": lake[1],
        "lake": lake[1] | {"secret_key": "${WRONG}"},
        "out": {"url": str(tmp_path)},
    }
    project = configure(named(shop, "x"), destinations=destinations)
    with pytest.raises(ThothError, match=r"(?s)nobody.*needs an access_key.*lake:.*Published") as e:
        publish(project, "revenue", list(destinations))
    assert "hunter2" not in str(e.value)
    assert (tmp_path / "revenue.parquet").exists()
