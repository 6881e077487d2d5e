"""What reviewers type in Chromium: descriptions, and the values and formulas of F4."""

from playwright.sync_api import expect

from tests.support.browser import button, served, signed_in
from tests.support.sessions import decide, shop_session
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.review.gating.confirmations import open_confirm


def test_of_two_edits_to_a_description_neither_is_lost(shop, browser):
    with (
        served(shop) as server,
        signed_in(browser, server) as first,
        signed_in(browser, server) as second,
    ):
        for tab, text in ((first, "One row\nper order."), (second, "Without refunds.")):
            tab.goto("/catalog/table?name=orders")
            button(tab, "Describe it").click()
            tab.keyboard.type(text)
        button(first, "Save").click()
        expect(first.locator("#toasts")).to_have_text("Description saved.")
        button(second, "Save").click()
        expect(second.get_by_role("blockquote")).to_have_text("One row per order.")
        expect(second.locator("#description-text")).to_have_value("Without refunds.")
        assert open_catalog(shop).table("orders").description == "One row\nper order."
        second.locator("#description-text").fill("One row per order, without refunds.")
        button(second, "Save").click()
        expect(second.locator("#toasts")).to_have_text("Description saved.")
        expect(second.locator("#description-text")).to_be_hidden()
        assert open_catalog(shop).table("orders").description.endswith("order, without refunds.")


def test_a_value_and_a_formula_are_typed_and_taken_back_without_an_assistant(shop, browser):
    session = shop_session(shop, "F4")
    decide(session, "table_promoted", "orders")
    open_confirm(session, "phase", "mcp")
    with served(shop) as server, signed_in(browser, server) as tab:
        tab.goto(f"/sessions/{session.id}")
        tab.get_by_text("Add a value").click()
        tab.keyboard.press("Tab")
        expect(tab.locator("#known-columns [value='orders.status']")).to_have_count(1)
        tab.keyboard.type("Orders.Status")
        tab.keyboard.press("Tab")
        expect(tab.locator("#known-values [value=shipped]")).to_have_count(1)
        tab.keyboard.type("Shiped\n")
        expect(tab.locator(".failure")).to_contain_text("Did you mean 'shipped'")
        tab.get_by_label("Stored value").fill(" 'shipped' ")
        tab.get_by_label("The question's words").fill("sent out")
        button(tab, "Add the value").click()
        expect(tab.locator(".facts")).to_contain_text("orders.status = shipped")
        for formula in ("total", "total - shipping_fee"):
            tab.get_by_text("Add a formula").click()
            tab.get_by_label("Concept").fill("net")
            tab.get_by_label("Formula", exact=True).fill(formula)
            button(tab, "Add the formula").click()
            expect(tab.locator(".facts dd").last).to_have_text(f"net: {formula}")
        tab.get_by_text("Take one back").click()
        tab.get_by_label("What no longer").select_option("Value orders.status = shipped: sent out")
        button(tab, "Take it back").click()
        expect(tab.locator(".facts")).not_to_contain_text("orders.status = shipped")
        assert [(d.type, d.subject, d.detail) for d in session.ledger().decisions[-4:]] == [
            ("value_grounded", "orders.status = shipped", "sent out"),
            ("concept_formula_approved", "net", "total"),
            ("concept_formula_approved", "net", "total - shipping_fee"),
            ("value_withdrawn", "orders.status = shipped", ""),
        ]
        expect(tab.locator(".notice")).to_have_count(0)
