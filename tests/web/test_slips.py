"""In Chromium: no slip of the hand loses work, and nothing is signed unseen."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import button, press, served, signed_in
from tests.support.projects import alter
from tests.support.sessions import FINAL_SQL, QUESTION, shop_session
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.joins.verdicts import load_verdicts, record_verdict, verdicts_path
from thoth_pipeline.review.answers.datamart import current_datamart
from thoth_pipeline.review.deciding.decisions import go_back
from thoth_pipeline.review.deciding.edits import set_final_sql
from thoth_pipeline.review.gating.guide import next_gate
from thoth_pipeline.review.sessions.ledger import LEDGER


@pytest.fixture
def tab(shop, browser):
    with served(shop) as server, signed_in(browser, server) as opened:
        yield opened


def look_at(tab, session):
    next_gate(session)
    tab.goto(f"/sessions/{session.id}")


def say(tab, text):
    tab.get_by_text("Answer in your own words").click()
    tab.locator("#words").fill(text)
    press(tab, "Send")


def test_unsaved_sql_outlives_a_reload_and_a_visit_to_the_catalog(shop, tab):
    session, editor = shop_session(shop, "F7"), tab.get_by_label("SQL", exact=True)
    set_final_sql(session, FINAL_SQL)
    look_at(tab, session)
    button(tab, "Edit").click()
    editor.fill(typed := f"{FINAL_SQL} DESC")
    tab.reload()
    expect(editor).to_have_value(typed)
    expect(button(tab, "Approve")).to_be_disabled()
    tab.get_by_role("link", name="Catalog", exact=True).click()
    tab.locator("#search").wait_for()
    tab.goto(f"/sessions/{session.id}")
    expect(editor).to_have_value(typed)

    tab.goto("/catalog")
    set_final_sql(session, f"{FINAL_SQL} ASC")  # a colleague, meanwhile
    look_at(tab, session)
    expect(tab.get_by_label("Unsent text")).to_have_value(typed)
    expect(editor).to_have_value(f"{FINAL_SQL} ASC")


def test_a_note_at_the_tables_gate_keeps_every_tick(shop, tab):
    session = shop_session(shop, "F4")
    look_at(tab, session)
    tab.locator("[data-table=customers] [value=exclude]").check()
    button(tab, "Add a table").click()
    tab.keyboard.type("sku")
    tab.locator("[data-add=products]").click()
    tab.locator("[data-table=products] .count-button").click()
    tab.locator("#columns [value=sku]").check()
    button(tab, "Done").click()
    tally = tab.locator("#tally").text_content()
    say(tab, "Ask finance about this.")
    expect(tab.locator("[data-table=products] .chips")).to_have_text("sku")
    expect(tab.locator("#tally")).to_have_text(tally)
    press(tab, "Confirm the tables")
    curation = session.state().curation
    assert "products.sku" in curation.columns and curation.excluded_tables == ["customers"]


def test_skipping_a_promoted_table_takes_it_out_of_the_ledger_too(shop, tab):
    session = shop_session(shop, "F5")
    go_back(session, "F4", "ada")
    look_at(tab, session)
    tab.locator("[data-table=customers] [value=skip]").check()
    expect(tab.locator("#tally")).to_have_text("1 table, 1 output column")
    expect(tab.locator("[data-table=customers]")).to_contain_text("leaving it out excludes it")
    press(tab, "Confirm the tables")
    curation = session.state().curation
    assert (curation.tables, curation.columns) == (["orders"], ["orders.total"])


def test_own_words_in_f3_are_added_to_the_question(shop, tab):
    session = shop_session(shop, "F3")
    look_at(tab, session)
    say(tab, "Yes, but leave out videos")
    expect(tab.locator("#gate pre")).to_contain_text("- Yes, but leave out videos")
    question = session.state().question
    assert (question.text, question.assumptions) == (QUESTION, ("Yes, but leave out videos",))


def test_enter_throughout_stops_at_a_draft_with_unused_words(shop, tab):
    session = shop_session(shop, "F1", "How many vexatious orders are there?")
    look_at(tab, session)
    while not tab.locator("#gate .failure, #gate .primary:disabled").count():
        gate = tab.locator("#gate").get_attribute("data-gate")
        tab.locator("#gate button.primary:visible").first.press("Enter")
        tab.locator(f"#gate:not([data-gate='{gate}']), #gate .failure").wait_for()
    expect(tab.locator("#gate")).to_contain_text("did not use these words")
    assert (session.state().phase, session.state().sql_approval) == ("F7", None)


def test_rows_and_overruled_warnings_are_in_front_of_whoever_signs(shop, tab):
    session = shop_session(shop, "F7")
    set_final_sql(session, "SELECT country FROM by_country WHERE count(*) > 3")
    look_at(tab, session)
    expect(button(tab, "Approve")).to_be_disabled()
    set_final_sql(session, "SELECT country FROM by_country")
    look_at(tab, session)
    expect(tab.locator("#gate .grid")).to_contain_text("JP")
    expect(tab.locator("#gate")).to_contain_text("4 rows from db")
    tab.get_by_label("Why it is right").fill("Names suffice.")
    press(tab, "Approve")
    expect(tab.locator("#gate")).to_contain_text("Overruled by ada: Names suffice.")
    press(tab, "Sign the answer")
    expect(tab.locator("#answer")).to_contain_text("Overruled by ada: Names suffice.")


def test_a_refresh_is_labelled_held_back_and_accepted(shop, tab):
    session, answer = shop_session(shop), tab.locator("#answer")
    look_at(tab, session)
    alter(shop, "UPDATE orders SET total = total * 2")
    button(tab, "Run it again").click()
    expect(answer).to_contain_text("from SQL signed by ada")
    expect(answer).to_contain_text("Total of revenue: 880, from 440.")
    expect(tab.locator("#trail")).to_contain_text("Refreshed from the signed SQL")
    alter(shop, "UPDATE orders SET total = 0")
    button(tab, "Run it again").click()
    expect(tab.locator("#held")).to_contain_text("revenue is now all null or zero")
    expect(answer.locator(".grid")).to_contain_text("460")
    tab.get_by_label("Why they are right").fill("All were refunded.")
    button(tab, "Accept and sign these rows").click()
    expect(answer).to_contain_text("All were refunded.")
    assert current_datamart(session).state == "signed"

    tab.locator("#versions a").last.click()
    expect(answer.locator(".grid")).to_contain_text("230")
    with tab.expect_download() as download:
        button(tab, "Download CSV").click()
    assert '"GB",230' in download.value.path().read_text()
    ledger = session.folder / LEDGER
    ledger.write_text(ledger.read_text().replace('"ada"', '"eve"'))
    expect(tab.locator("#alerts")).to_contain_text("The ledger has been changed")


def test_remembered_sql_is_shown_with_how_its_question_differs(shop, tab):
    shop_session(shop, question="Total of shipped orders by country in 2022", why="All are.")
    look_at(tab, shop_session(shop, "F2", "Total of shipped orders by country in 2023"))
    expect(tab.locator(".option")).to_contain_text("“2022” there, “2023” here")
    expect(tab.locator(".option pre")).to_contain_text(FINAL_SQL)


def test_undo_on_an_old_page_spares_a_newer_verdict_and_any_undo_leaves_a_trace(shop, tab):
    join = open_catalog(shop).table("orders").joins[0]
    record_verdict(shop, "db", join, "accepted", "ada")
    tab.goto("/joins?status=accepted")
    button(tab, "Undo").wait_for()
    record_verdict(shop, "db", join, "rejected", "grace", "It doubles rows.")
    button(tab, "Undo").click()
    expect(tab.locator(".failure")).to_contain_text("rejected by grace")
    assert [each.by for each in load_verdicts(shop, "db")] == ["grace"]
    tab.goto("/joins?status=rejected")
    button(tab, "Undo").click()
    expect(tab.locator("#toasts")).to_contain_text("taken back")
    assert load_verdicts(shop, "db") == ()
    trace = verdicts_path(shop, "db").read_text()
    assert "It doubles rows." in trace and "replaced_by: ada" in trace


def test_a_description_says_who_wrote_it_and_when(shop, tab):
    tab.goto("/catalog/column?name=orders.total")
    button(tab, "Describe it").click()
    tab.keyboard.type("Without shipping.")
    button(tab, "Save").click()
    expect(tab.locator("#description .meta")).to_contain_text("Written by ada")
    expect(tab.locator("#description time")).to_be_visible()
