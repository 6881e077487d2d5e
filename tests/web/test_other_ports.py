"""Another server on the reviewer's machine, as Dagster's UI is, beside the page in Chromium."""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import httpx2
from playwright.sync_api import expect

from tests.support.browser import served, signed_in
from tests.support.sessions import ANSWER, shop_session


@contextmanager
def neighbour():
    """Its address, and the headers of each request. Its page links to what follows the `?`."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            received.append(dict(self.headers))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<a href="{self.path.partition("?")[2]}">Review</a>'.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", received
        server.shutdown()


def test_another_port_gets_nothing_that_opens_the_page(shop, browser):
    session = shop_session(shop)
    with (
        neighbour() as (other, received),
        served(shop, dagster=other) as server,
        signed_in(browser, server) as tab,
    ):
        link = f"{server.page}/sessions/{session.id}"
        tab.get_by_role("link", name="Dagster").click()
        tab.wait_for_url(f"{other}/")
        tab.goto(f"{other}/sessions/{session.id}?{link}")
        assert len(received) >= 2
        for headers in received:
            del headers["Host"]
            assert ANSWER[0][0] not in httpx2.get(link, headers=headers, trust_env=False).text
        assert tab.evaluate("[document.cookie, localStorage.length]") == ["", 0]
        assert tab.context.cookies() == []
        tab.get_by_role("link", name="Review").click()
        expect(tab.locator("#answer")).to_contain_text(ANSWER[0][0])


def test_reloads_tabs_and_downloads_need_no_second_sign_in(shop, browser):
    here, small = f"/sessions/{shop_session(shop).id}", {"width": 900, "height": 400}
    with served(shop) as server, signed_in(browser, server, viewport=small) as tab:
        tab.goto(here)
        with tab.expect_download() as by_click:
            tab.get_by_role("button", name="Download CSV").click()
        tab.evaluate("new Promise((end) => { onscrollend = end; scrollTo(0, 700) })")
        tab.reload()
        expect(tab.locator("#answer")).to_contain_text("Signed by")
        assert tab.evaluate("scrollY") == 700
        assert by_click.value.suggested_filename.endswith(".csv")
        assert len(by_click.value.path().read_text().splitlines()) == 1 + len(ANSWER)
        tab.get_by_role("link", name="Catalog").click()
        expect(tab.locator("#search")).to_be_visible()
        tab.go_back()
        expect(tab.locator("#answer")).to_contain_text("Signed by")
        tab.get_by_role("button", name="Run it again").click()
        expect(tab.locator("#toasts")).to_contain_text("up to date")
        second = tab.context.new_page()
        second.goto(by_click.value.url)
        expect(second.locator("#cause")).to_contain_text("works once")
        second.goto("/")
        second.get_by_role("button", name="Sign out").click()
        expect(tab.locator("#connection")).to_contain_text("You are signed out")
        tab.reload()
        tab.get_by_label("Sign-in link").fill(server.sign_in_link)
        tab.keyboard.press("Enter")
        expect(second.locator("#question")).to_be_visible()
        expect(tab.locator("#answer")).to_contain_text("Signed by")
