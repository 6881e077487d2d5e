"""The review page in this process, and Chromium to look at it with."""

import shutil
import socket
from contextlib import contextmanager
from dataclasses import dataclass

from playwright.sync_api import expect, sync_playwright

from tests.support.projects import require
from thoth_pipeline.web.access import Access
from thoth_pipeline.web.app import create_app, serving

expect.set_options(timeout=30_000)

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


@contextmanager
def replacing_gate(tab):
    gate = tab.locator("#gate").get_attribute("data-gate")
    yield
    expect(tab.locator("#gate")).not_to_have_attribute("data-gate", gate)


def pick(tab, part, typed, offer="", how=None, value=None):
    """In the builder, the first offer for what is typed, or the first that says `offer`."""
    row = tab.get_by_role("group", name=part, exact=True)
    row.get_by_role("searchbox").fill(typed)
    with replacing_gate(tab):
        row.locator(".offers:not([data-loading]) .offer", has_text=offer).first.click()
        if how:
            row.locator("details[open] select").select_option(label=how)
        if value:
            row.locator("details[open] [name=value]").fill(value)
            tab.keyboard.press("Enter")


@dataclass
class Served:
    page: str
    token: str | None

    @property
    def sign_in_link(self):
        return f"{self.page}/sign-in#{self.token}"


@contextmanager
def served(project, dagster=None, who="ada"):
    access = Access(project, "127.0.0.1", who)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with serving(create_app(project, access, dagster), listener):
            yield Served(address, access.token)


@contextmanager
def chromium():
    program = require(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@contextmanager
def signed_in(browser, server, name=None, credential=None, **options):
    """A tab in a browser profile of its own. A script error or a blocked resource fails it."""
    with browser.new_context(base_url=server.page, **options) as context:
        tab, problems = context.new_page(), []
        tab.set_default_timeout(30_000)
        tab.on("pageerror", lambda error: problems.append(str(error)))
        tab.on(
            "console", lambda line: "Security Policy" in line.text and problems.append(line.text)
        )
        if name:
            tab.goto("/")
            tab.get_by_label("Name").fill(name)
            tab.get_by_label("Credential").fill(credential)
            tab.keyboard.press("Enter")
        else:
            tab.goto(server.sign_in_link)
        button(tab, "Sign out").wait_for()
        tab.wait_for_load_state()
        yield tab
        assert problems == []


def press(tab, *names):
    """Each on its own gate."""
    for name in names:
        gate = tab.locator(f"#gate:has(button:text-is('{name}'))").get_attribute("data-gate")
        button(tab, name).click()
        expect(tab.locator("#gate")).not_to_have_attribute("data-gate", gate)
