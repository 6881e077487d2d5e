"""Reviewers in Chromium, with an MCP client, a scripted model and no assistant at all."""

import json
import re

import pyarrow.parquet as pq
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from tests.support.browser import button, press, served, signed_in
from tests.support.projects import THT, write_project
from tests.support.scripted_model import call, scripted_model
from tests.support.serving import tht_up, wait_for
from tests.support.sessions import FINAL_SQL, QUESTION, rescan, shop_session
from tests.support.tool_calls import OPTIONS
from thoth_pipeline.review.answers.datamart import current_datamart
from thoth_pipeline.review.deciding.edits import set_final_sql
from thoth_pipeline.review.gating.confirmations import open_confirm
from thoth_pipeline.review.gating.guide import next_gate
from thoth_pipeline.review.gating.proposals import open_schema_linking, open_select
from thoth_pipeline.review.gating.widgets import Option, TableProposal
from thoth_pipeline.review.sessions.session import list_sessions

CLOSE = call("reviewer_confirm", kind="phase")
PROPOSED = [
    {"id": "o", "name": "orders", "kind": "promote", "suggested_columns": ["total"]},
    {"id": "c", "name": "customers", "kind": "promote", "suggested_columns": ["name"]},
]
SQL = """SELECT c.country, SUM(o.total) AS total FROM orders o
JOIN customers c ON c.customer_id = o.customer_id WHERE o.status = 'shipped' GROUP BY c.country"""
PROPOSALS = [
    call("reviewer_select", title="Which total?", options=OPTIONS),
    CLOSE,
    call("reviewer_decide", title="No memories", advance=True),
    call("rewrite_question", question=QUESTION),
    CLOSE,
    call("reviewer_schema_linking", title="Tables", tables=PROPOSED),
    CLOSE,
    CLOSE,
    call("reviewer_decide", title="No CTEs", advance=True),
    call("write_final_sql", sql=SQL),
    call("reviewer_confirm", kind="sql"),
    CLOSE,
]
CURATED = [
    ("table_promoted", "orders"),
    ("column_promoted", "orders.total"),
    ("table_promoted", "customers"),
    ("column_promoted", "customers.country"),
    ("column_excluded", "customers.name"),
]


def reconfigured(project, **sections):
    url = project.connection().settings.url.get_secret_value()
    return write_project(project.root, {"db": url}, **sections)


def review_the_proposals(tab, session, after_curating=lambda: None):
    tab.get_by_label("Without shipping").check()
    press(tab, "Confirm", "Approve", "Continue", "Approve")
    count = tab.locator("[data-table=customers] .count-button")
    count.click()
    name, country = (tab.locator(f"#columns [value={each}]") for each in ("name", "country"))
    name.uncheck()
    expect(count).to_have_text("Columns 0/9")
    country.check()
    expect(count).to_have_text("Columns 1/9")
    expect(tab.locator("[value=country] + .name")).to_have_css("font-weight", "700")
    expect(tab.locator("[value=name] + .name")).to_have_css("font-weight", "400")
    button(tab, "Done").click()
    press(tab, "Confirm the tables")
    assert [(d.type, d.subject) for d in session.ledger().decisions if d.phase == "F4"] == CURATED
    after_curating()
    press(tab, "Approve", "Approve", "Continue", "Approve", "Sign the answer")
    expect(tab.locator("#answer")).to_contain_text("Signed by ada")
    expect(tab.locator("#answer .chart rect")).to_have_count(4)
    datamart = current_datamart(session)
    assert pq.read_schema(datamart.parquet).names == ["country", "total"]
    sources = [
        (s.table, s.column) for column in datamart.provenance.columns for s in column.sources
    ]
    assert sources == [("customers", "country"), ("orders", "total")]


async def propose_over_mcp(project):
    arguments = ["mcp", "--config", str(project.config_path)]
    async with Client(StdioServerParameters(command=str(THT), args=arguments)) as client:
        await client.call_tool("session_start", {"connectionName": "db", "question": QUESTION})
        at = {"session": list_sessions(project)[0].id}
        for name, given in PROPOSALS:
            result = await client.call_tool(name, at | given)
            while gate := re.match(r"Pending.*gate `(\w+)`", result.content[0].text):
                result = await client.call_tool("reviewer_wait", at | {"gate": gate[1]})
            assert not result.is_error, result.content
        return result.content[0].text


def test_an_mcp_client_proposes_and_the_daemon_projects_what_was_chosen(shop, browser):
    def projected():
        path = session.folder / "schema_linking.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def the_sensor_follows():
        wait_for(lambda: projected().get("candidates"), "the sensor")
        held = [(f"{c['kind']}_{c['decision']}", c["name"]) for c in projected()["candidates"]]
        held += [(f"{c['kind']}_excluded", c["name"]) for c in projected()["excluded"]]
        assert sorted(held) == sorted(CURATED)

    with (
        tht_up(shop, "--who", "ada") as up,
        signed_in(browser, up) as tab,
        start_blocking_portal() as portal,
    ):
        client = portal.start_task_soon(propose_over_mcp, shop)
        tab.get_by_role("link", name=QUESTION).click()
        [session] = list_sessions(shop)
        review_the_proposals(tab, session, the_sensor_follows)
        assert client.result().endswith(tab.url)
        expect(tab.get_by_role("link", name="Dagster").first).to_have_attribute("href", up.dagster)


def test_a_scripted_model_is_followed_stopped_and_resumed(shop, browser):
    with (
        scripted_model("Shall I <b>start</b>?", *PROPOSALS) as model,
        served(reconfigured(shop, assistant=model.settings())) as server,
        signed_in(browser, server) as tab,
    ):
        tab.locator("#question").fill(QUESTION)
        tab.keyboard.press("Enter")
        expect(tab.locator("#steps")).to_contain_text("Shall I <b>start</b>?")
        tab.locator("#reply").fill("Yes, please.")
        tab.keyboard.press("Enter")
        expect(tab.locator("#steps")).to_contain_text(
            re.compile("Yes, please.*reviewer_select", re.S)
        )
        button(tab, "Stop").click()
        expect(tab.locator("#assistant-status")).to_have_text("Stopped")
        button(tab, "Resume").click()
        expect(button(tab, "Stop")).to_be_visible()
        review_the_proposals(tab, list_sessions(shop)[0])
        expect(tab.locator("#assistant-status")).to_have_text("Finished")


def test_a_whole_review_by_keyboard_with_no_model(shop, browser):
    def reach(target):
        target.wait_for()
        for _ in range(80):
            if target.evaluate("element => element === document.activeElement"):
                return
            tab.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    with served(shop) as server, signed_in(browser, server) as tab:
        reach(tab.locator("#question"))
        tab.keyboard.type("What is the total of each order?\n")
        tab.wait_for_url("**/sessions/*")
        reach(button(tab, "Open Clarify"))
        tab.keyboard.press("Enter")
        reach(button(tab, "Go on from there"))
        tab.keyboard.press("Enter")
        expect(tab.locator("#gate-title")).to_have_text("Is the question clear?")
        [session] = list_sessions(shop)
        while session.state().phase != "done":
            gate = tab.locator("#gate").get_attribute("data-gate")
            if tab.locator("#curation").count():
                reach(button(tab, "Add a table"))
                tab.keyboard.type("\nsku")
                expect(tab.locator("[data-add]").first).to_contain_text("products")
                tab.keyboard.press("Escape")
            if (why := tab.get_by_label("Why it is right")).count():
                reach(why)
                tab.keyboard.type("A plain list is what was asked.")
            promote = button(tab, "Promote what it shows")
            reach(promote if promote.count() else tab.locator("#gate button.primary:visible").first)
            tab.keyboard.press("Enter")
            expect(tab.locator("#gate")).not_to_have_attribute("data-gate", gate)
            expect(tab.locator("#gate h2, #answer-title").first).to_be_focused()
        assert current_datamart(session).provenance.state == "signed"


def test_no_page_is_wider_than_a_phone(shop, browser):
    sessions = [shop_session(shop, phase) for phase in ("F4", "F5", "F7", "F8")]
    paths = ["/", "/catalog", "/joins?status=accepted", "/catalog/table?name=orders"]
    paths += ["/catalog/column?name=orders.status", *(f"/sessions/{s.id}" for s in sessions)]
    for session in sessions:
        next_gate(session)
    phone = {"width": 360, "height": 800}
    with served(shop) as server, signed_in(browser, server, viewport=phone) as tab:
        for path in paths:
            tab.goto(path)
            expect(tab.locator("main:not(:has(#cause))")).to_be_visible()
            assert tab.evaluate("document.documentElement.scrollWidth") <= phone["width"], path


def test_of_two_reviewers_one_wins_and_the_other_is_told(shop, browser):
    (shop.root / ".env").write_text(f"ADA={'a' * 16}\nGRACE={'g' * 16}")
    project = reconfigured(shop, web={"reviewers": {"ada": "${ADA}", "grace": "${GRACE}"}})
    session = shop_session(project, "F1")
    next_gate(session)
    with (
        served(project) as server,
        signed_in(browser, server, "ada", "a" * 16) as ada,
        signed_in(browser, server, "grace", "g" * 16) as grace,
    ):
        ada.clock.install()  # her page learns nothing before she clicks
        ada.clock.pause_at("2100-01-01")
        for tab in (ada, grace):
            tab.goto(f"/sessions/{session.id}")
            tab.locator("#gate").wait_for()
        press(grace, "Approve")
        press(ada, "Approve")
        expect(ada.locator("#kept")).to_contain_text("grace already answered this gate")
        assert [(d.subject, d.who) for d in session.ledger().decisions] == [("phase:1", "grace")]
        button(grace, "Approve").hover()
        grace.mouse.down(click_count=2)  # a double click's second half approves nothing
        grace.mouse.up(click_count=2)
        press(ada, "Approve")
        expect(grace.locator("#kept")).to_contain_text("ada answered")


def test_a_new_gate_appears_and_nothing_typed_is_lost(shop, browser):
    session = shop_session(shop, "F7")
    set_final_sql(session, FINAL_SQL)
    open_confirm(session, "sql", "mcp")
    with served(shop) as server, signed_in(browser, server) as tab:
        tab.goto(f"/sessions/{session.id}")
        button(tab, "Edit").click()
        tab.get_by_label("SQL", exact=True).fill("DELETE FROM orders")
        expect(button(tab, "Approve")).to_be_disabled()
        tab.keyboard.press("Control+Enter")
        expect(tab.locator(".editor .failure")).to_contain_text("Only a query can be run")
        tab.get_by_text("Answer in your own words").click()
        tab.locator("#words").fill("Sort it by")
        open_select(session, "Which order?", [Option(id="a", label="By country")], "mcp")
        expect(tab.locator("#gate-title")).to_have_text("Which order?")
        tab.keyboard.type(" revenue")
        expect(tab.get_by_label("Unsent text")).to_have_value("DELETE FROM orders")
        press(tab, "Send")
        assert session.ledger().decisions[-1].detail == "Sort it by revenue"
        button(tab, "Go back to Schema linking").click()
        button(tab, "Go back").click()
        expect(tab.locator("[aria-current=step]")).to_contain_text("Schema linking")


def test_a_wide_table_is_added_searched_and_ticked(make_project, browser):
    columns = ", ".join(f"reading_{n} INTEGER" for n in range(1_499))
    project = make_project(
        f"CREATE TABLE sites (site_id INTEGER PRIMARY KEY, town TEXT);"
        f"CREATE TABLE meters (site_id INTEGER REFERENCES sites, {columns})"
    )
    rescan(project)
    session = shop_session(project, "F4")
    proposed = TableProposal(id="s", name="sites", kind="promote")
    open_schema_linking(session, "Tables", [proposed], "mcp")
    with served(project) as server, signed_in(browser, server) as tab:
        tab.goto(f"/sessions/{session.id}")
        button(tab, "Add a table").click()
        tab.keyboard.type("meters")
        tab.locator("[data-add=meters]").click()
        expect(tab.locator("#joins .join")).to_have_count(1)
        tab.keyboard.press("Enter")
        expect(tab.locator("#columns .list input")).to_have_count(1_500)
        to_the_end = "list => { list.scrollTop = 1e6; return !list.children[1499].hidden }"
        wait_for(lambda: tab.locator("#columns .list").evaluate(to_the_end), "the last column")
        tab.keyboard.type("ING_1498")
        for key in ("ArrowDown", "Space", "Escape"):
            tab.keyboard.press(key)
        expect(button(tab, "Columns 1/1500")).to_be_focused()
        tab.locator("[data-table=sites] [value=exclude]").check()
        press(tab, "Confirm the tables")
        curation = session.state().curation
        assert (curation.columns, curation.excluded_tables) == (["meters.reading_1498"], ["sites"])


def test_the_catalog_is_searched_and_edited_in_place(shop, browser):
    with served(shop) as server, signed_in(browser, server) as tab:
        tab.get_by_role("link", name="Catalog", exact=True).click()
        tab.locator("#search").fill("shipping fee")
        tab.get_by_role("link", name="orders.shipping_fee").click()
        button(tab, "Describe it").click()
        tab.keyboard.type("What the carrier charged.")
        button(tab, "Save").click()
        expect(tab.locator("#description p .prose")).to_have_text("What the carrier charged.")
        tab.on("dialog", lambda dialog: dialog.accept())
        button(tab, "Mark as personal").click()
        expect(button(tab, "Mark as not personal")).to_be_focused()
        expect(tab.locator(".notice")).to_have_count(0)
