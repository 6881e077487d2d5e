"""A request to every route of the review page, on a project from interface_projects.py."""

import pkgutil
from contextlib import contextmanager
from functools import partial
from importlib import import_module

import httpx2

from benchmarks.interface_projects import Given
from benchmarks.large import CONNECTION
from tests.support.serving import sign_in, tht_up, ticket_for
from thoth_pipeline import web
from thoth_pipeline.knowledge_store.entry import fingerprint
from thoth_pipeline.scan_store.history import HISTORY
from thoth_pipeline.web.guard import DOWNLOAD
from thoth_pipeline.web.rendering import STATIC

SESSION = "/sessions/{session_id}"
NO_HISTORY = "/drift, of scans with no history"
# By route, the session in its path and its query. What follows a comma names a second case.
VIEWS = {
    "/": (None, ""),
    "/sign-in": (None, ""),
    "/catalog": (None, "q=customer"),
    "/catalog, with no search": (None, ""),
    "/catalog/table": (None, "name=orders"),
    "/catalog/table, of a family": (None, "name=events_*"),
    "/catalog/column": (None, "name=orders.total"),
    "/joins": (None, ""),
    "/privacy": (None, ""),
    "/drift": (None, ""),
    NO_HISTORY: (None, ""),
    "/answers": (None, ""),
    "/answers/{session_id}": ("done", ""),
    "/answers/{session_id}, of every visit": ("every_visit", ""),
    DOWNLOAD: ("done", ""),
    SESSION: ("done", ""),
    f"{SESSION}, in the short review": ("short", ""),
    f"{SESSION}, in that of a family": ("short_of_the_family", ""),
    f"{SESSION}/diagram": ("done", "table=orders&table=customers"),
    f"{SESSION}/columns": ("done", "table=orders"),
    f"{SESSION}/tables": ("done", "q=customer"),
    f"{SESSION}/options": ("done", ""),
    f"{SESSION}/table-row": ("done", "table=orders"),
    f"{SESSION}/offers": ("short", "gate={gate}&part=measures"),
    f"{SESSION}/offers, for a word": ("short", "gate={gate}&part=filters&q=status"),
}
GATE = {"gate": "{gate}"}
VERSION = {"version": "{version}", "rationale": "Agreed."}
SIGN = {"id": "{gate}", "kind": "confirm", "approved": True, "rationale": "Checked."}
JOIN = "public.payments.order_id = public.orders.order_id"
NO_TEXT = fingerprint("")
TOP_THREE = GATE | {"part": "limit", "value": "3"}
# By route, the session in its path and its body.
ACTIONS = {
    "/sign-in": (None, {}),
    "/sign-out": (None, {}),
    "/sessions": (None, {"question": "{question}"}),
    "/sessions, about a family": (None, {"question": "Total clicks of events by kind"}),
    f"{SESSION}/respond": ("short", SIGN),
    f"{SESSION}/respond, for a family": ("short_of_the_family", SIGN),
    f"{SESSION}/build": ("short", GATE | {"part": "dimensions", "field": "orders.status"}),
    f"{SESSION}/build, on visits": ("short_of_visits", TOP_THREE),
    f"{SESSION}/build, on a family": ("short_of_the_family", TOP_THREE),
    f"{SESSION}/word": ("short_with_a_word", GATE | {"word": "lately", "covered": False}),
    f"{SESSION}/unedit": ("short", GATE),
    f"{SESSION}/short": ("F1", {}),
    f"{SESSION}/edit": ("short", GATE | {"text": "SELECT COUNT(*) AS n FROM orders"}),
    f"{SESSION}/repair": ("short_with_a_repair", GATE | {"number": "0"}),
    f"{SESSION}/check": ("short", GATE),
    f"{SESSION}/promote": ("with_a_slip", GATE),
    f"{SESSION}/revisit": ("with_a_cte", {}),
    f"{SESSION}/join": ("tables_chosen", GATE | {"condition": JOIN}),
    f"{SESSION}/value": ("tables_chosen", GATE | {"column": "orders.status", "value": "shipped"}),
    f"{SESSION}/formula": ("tables_chosen", GATE | {"concept": "fee", "formula": "shipping_fee"}),
    f"{SESSION}/withdraw": ("tables_chosen", GATE | {"number": "0"}),
    f"{SESSION}/back": ("F5", {"phase": "F4"}),
    f"{SESSION}/close": ("F2", {}),
    f"{SESSION}/next": ("F4", {}),
    f"{SESSION}/refresh": ("done", {}),
    f"{SESSION}/accept": ("held_back", VERSION),
    f"{SESSION}/download": ("done", {"kind": "csv"}),
    f"{SESSION}/name": ("signed", {"name": "{new_name}"}),
    f"{SESSION}/release": ("personal", VERSION | {"column": "contact"}),
    f"{SESSION}/assistant/start": ("F1", {}),
    f"{SESSION}/assistant/stop": ("F1", {}),
    "/answers/{session_id}/download": ("done", {"kind": "csv"}),
    "/catalog/description": (None, {"table": "returns", "text": "A refund.", "seen": NO_TEXT}),
    "/catalog/standing": (None, {"table": "returns", "status": "certified"}),
    "/catalog/habit": (None, {"table": "customers", "habit": "soft_delete", "status": "dismissed"}),
    "/joins/verdict": (None, {"table": "payments", "condition": JOIN, "status": "accepted"}),
    "/catalog/privacy": (None, {"name": "products.sku", "personal": True}),
}


def every_route(method):
    names = (module.name for module in pkgutil.iter_modules(web.__path__, f"{web.__name__}."))
    routers = (module.router for module in map(import_module, names) if hasattr(module, "router"))
    return [route.path for each in routers for route in each.routes if method in route.methods]


@contextmanager
def browser(project):
    """A client of a new `tht up`, which it keeps as `up`."""
    with (
        tht_up(project, "--no-dagster") as up,
        httpx2.Client(base_url=up.page, trust_env=False, timeout=600) as client,
    ):
        client.up = up
        yield client


def static_file(_, client):
    return partial(client.get, f"{STATIC}/mark.svg")


def view(name, project, client):
    (session, query), given = VIEWS[name], Given(project)
    path = _path(name, session and given[session])
    sign_in(client, client.up.token)
    if name == NO_HISTORY:  # as in a clone, or after an upgrade
        (project.scans_dir(CONNECTION) / HISTORY).unlink()

    def get():
        if name == DOWNLOAD:
            _require(client.get(ticket_for(client, given.session, "csv").json()["download"]))
            return
        while "Still comparing" in _require(client.get(f"{path}?{query.format_map(given)}")).text:
            pass  # Drift answers within two seconds, and this times the whole of its work

    return get


def action(name, project, client):
    """It ends with the view that the browser asks for next."""
    (session, fields), given = ACTIONS[name], Given(project)
    path = _path(name, session and given[session])
    body = {key: v.format_map(given) if isinstance(v, str) else v for key, v in fields.items()}
    body |= {"credential": client.up.token} if name == "/sign-in" else {}
    shown = f"/sessions/{given[session]}" if session else "/catalog/table?name=orders"
    sign_in(client, client.up.token)

    def post():
        outcome = _require(client.post(path, json=body)).json()
        assert "warning" not in outcome, outcome
        _require(client.get(outcome.get("location", shown)))

    return post


def _path(name, session_id):
    return name.partition(",")[0].format(session_id=session_id)


def _require(response):
    assert response.is_success, f"{response.url}: {response.text[-500:]}"
    return response
