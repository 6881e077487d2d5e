import io
from zipfile import ZipFile

import duckdb
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect

from tests.support.answers import EMAILS, configure
from tests.support.browser import button, served, signed_in
from tests.support.in_process import call
from tests.support.projects import alter
from tests.support.sessions import QUESTION, shop_session
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.datamart import HeldBack, write_datamart
from thoth_pipeline.review.deciding.releasing import release_columns
from thoth_pipeline.web.app import ROUTES
from thoth_pipeline.web.guard import KEY_HEADER

ADA, VERA = "a" * 16, "v" * 16
PEOPLE = {"reviewers": {"ada": "${ADA}"}, "viewers": {"vera": "${VERA}"}}


@pytest.fixture
def team(shop):
    (shop.root / ".env").write_text(f"ADA={ADA}\nVERA={VERA}\n")
    return configure(shop, web=PEOPLE)


@pytest.fixture
def vera(team, visit):
    client = visit(team, signed_in=False)
    signed = client.post("/sign-in", json={"name": "Vera", "credential": VERA})
    client.headers[KEY_HEADER] = signed.json()["key"]
    return client


def download(client, session, kind, under="answers"):
    offered = client.post(f"/{under}/{session.id}/download", json={"kind": kind})
    return client.get(offered.raise_for_status().json()["download"]).raise_for_status()


def test_a_viewer_reaches_signed_answers_and_no_other_route(team, vera):
    session, unsigned = shop_session(team), shop_session(team, "F8", question="A secret plan?")
    listed = vera.get("/")
    assert listed.url.path == "/answers" and QUESTION in listed.text
    assert "secret" not in listed.text and "/catalog" not in listed.text
    before = session.ledger().decisions
    reached = {
        route.path
        for module in ROUTES
        for route in module.router.routes
        if route.path not in ("/", "/sign-in", "/sign-out")
        and vera.request(*route.methods, route.path.format(session_id=session.id)).status_code
        != 403
    }
    own = "/answers", "/answers/{session_id}", "/answers/{session_id}/download", "/download"
    assert (reached, session.ledger().decisions) == (set(own), before)
    assert vera.get(f"/answers/{unsigned.id}").status_code == 403
    assert vera.post(f"/answers/{unsigned.id}/download", json={"kind": "csv"}).status_code == 403
    assert vera.post(f"/answers/{session.id}/download", json={"kind": "json"}).status_code == 422
    near = vera.post(f"/answers/{unsigned.id[:-1]}/download", json={"kind": "csv"})
    assert near.status_code == 404 and "secret" not in near.text


def test_a_viewer_gets_the_last_good_rows_under_their_label(team, vera):
    session = shop_session(team)
    alter(team, "UPDATE orders SET total = 2 * total")
    write_datamart(session)
    alter(team, "UPDATE orders SET total = 0")
    with pytest.raises(HeldBack):
        write_datamart(session)
    page = vera.get(f"/answers/{session.id}").text
    assert "Refreshed on" in page and "waits for a reviewer" in page and "460" in page
    csv = download(vera, session, "csv")
    assert "-refreshed-" in csv.headers["Content-Disposition"] and '"GB",460' in csv.text
    assert "no reviewer has signed these rows" in download(vera, session, "html").text
    held = {"kind": "csv", "version": "held_back"}
    assert vera.post(f"/answers/{session.id}/download", json=held).status_code == 404


def test_every_download_carries_an_overruled_warning(shop, visit, tmp_path):
    session = shop_session(shop, sql="SELECT country FROM by_country", why="Names suffice.")
    client = visit(shop)
    kinds = "csv", "parquet", "duckdb", "html", "sql", "zip"
    files = {kind: download(client, session, kind, "sessions").content for kind in kinds}
    (tmp_path / "a.duckdb").write_bytes(files["duckdb"])
    with duckdb.connect(tmp_path / "a.duckdb") as db:
        [(comment,)] = db.sql("SELECT comment FROM duckdb_tables()").fetchall()
    csv, model = (ZipFile(io.BytesIO(files[kind])) for kind in ("csv", "zip"))
    assert csv.read(f"{session.id}.csv").startswith(b'"country"\n')
    told = [files["html"], files["sql"], comment.encode(), *map(model.read, model.namelist())]
    told += [csv.read(f"{session.id}.csv.about.txt")]
    told += [pq.read_metadata(io.BytesIO(files["parquet"])).metadata[b"thoth.about"]]
    assert all(b"Names suffice." in each for each in told)


@pytest.mark.parametrize(
    ("web", "cause"),
    [
        (PEOPLE | {"viewers": {"Ada": "${VERA}"}}, "as a reviewer and as a viewer"),
        (PEOPLE | {"viewers": {"vera": "${ADA}"}}, "has a reviewer's credential"),
        ({"viewers": {"vera": "${VERA}"}}, "needs named reviewers"),
    ],
)
def test_roles_cannot_be_confused(team, visit, web, cause):
    with pytest.raises(Refused, match=cause):
        visit(configure(team, web=web), signed_in=False)


def test_a_reviewer_names_an_answer_and_releases_it_to_a_viewer(team, vera, browser):
    session = shop_session(team, **EMAILS)
    assert vera.get(f"/answers/{session.id}").status_code == 403
    assert vera.post(f"/answers/{session.id}/download", json={"kind": "csv"}).status_code == 403
    with served(team) as server, signed_in(browser, server, "ada", ADA) as tab:
        tab.goto(f"/sessions/{session.id}")
        tab.get_by_role("link", name="Share").click()
        tab.get_by_label("Name", exact=True).fill("contacts")
        button(tab, "Name it").click()
        tab.wait_for_url("**/answers/contacts")
        tab.get_by_label("Why may contact be shared?").fill("For the newsletter.")
        button(tab, "Release it").click()
        expect(tab.get_by_text("ada released contact")).to_be_visible()
        assert Project.load(team.root).config.answers["contacts"].session == session.id
        assert "@" in download(vera, session, "csv").text
        button(tab, "Withhold it").click()
        expect(button(tab, "Release it")).to_be_visible()
    assert vera.get("/answers/contacts").status_code == 403


def test_a_question_that_names_somebody_is_not_listed_until_released(team, vera):
    session = shop_session(team, question="Revenue by country, for ana@example.com?")
    assert "ana@" not in vera.get("/answers").text
    assert vera.get(f"/answers/{session.id}").status_code == 403
    release_columns(session, ["(definition)"], "ada", "She asked for it.")
    assert "ana@" in vera.get("/answers").text


def test_a_question_whose_sql_looks_for_a_person_is_not_listed(team, vera):
    sql = "SELECT * FROM by_country WHERE EXISTS (SELECT 1 FROM customers WHERE email LIKE 'ana%')"
    shop_session(team, question="Revenue in the country of Ana Rossi?", sql=sql, why="She asked.")
    shop_session(team, question="Revenue of each country?")
    listed = vera.get("/answers").text
    assert "each country" in listed
    assert "Rossi" not in listed


def test_the_one_page_export_stands_alone_and_stays_out_of_git(shop, browser):
    question = "Revenue <script>alert(1)</script> by country?"
    session = shop_session(shop, question=question)
    call(shop.root, "datamart", "export", "--session", session.id, "--html", "revenue.html")
    assert "/revenue.html" in (shop.root / ".gitignore").read_text().splitlines()
    with browser.new_context() as context:
        tab, asked = context.new_page(), []
        tab.on("request", lambda request: asked.append(request.url))
        tab.goto((shop.root / "revenue.html").as_uri())
        expect(tab.locator("h1")).to_have_text(question)
        expect(tab.locator(".chart rect")).to_have_count(4)
        expect(tab.locator(".code")).to_contain_text("SUM(s.total) AS revenue")
        expect(tab.get_by_text("ada saw and signed these very rows.")).to_be_visible()
        assert (asked, tab.locator("script").count()) == ([tab.url], 0)
