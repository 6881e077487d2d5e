"""Who gets in, and what a request must carry."""

import re
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.support.projects import tht, write_project
from tests.support.serving import tht_up
from tests.support.sessions import shop_session
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.serving import addresses
from thoth_pipeline.review.sessions.session import session_ids
from thoth_pipeline.web.access import FAILURES_PER_MINUTE, Access
from thoth_pipeline.web.app import MAX_REQUEST_BYTES, ROUTES
from thoth_pipeline.web.guard import KEY_HEADER

ASK = {"question": "How many orders?"}
REVIEWERS = {"reviewers": {"ada": "${ADA}", "grace": "${GRACE}"}}
ADA, GRACE = "a" * 16, "g" * 16


def with_web(shop, web, env=f"ADA={ADA}\nGRACE={GRACE}\n"):
    (shop.root / ".env").write_text(env)
    return write_project(
        shop.root, {"db": shop.connection().settings.url.get_secret_value()}, web=web
    )


def test_every_route_needs_this_servers_key(shop, visit):
    stranger, reader = visit(shop, signed_in=False), visit(shop)
    key, session = reader.headers[KEY_HEADER], shop_session(shop, "F1")
    as_a_tab = {"Accept": "text/html"}
    shell = stranger.get("/sign-in", headers=as_a_tab).text
    routes = [route for module in ROUTES for route in module.router.routes]
    for route in (route for route in routes if route.path != "/sign-in"):
        path, [method] = route.path.format(session_id=session.id), route.methods
        assert stranger.request(method, path, headers={KEY_HEADER: key}).status_code == 401, path
        opened = stranger.request(method, path, json=ASK, headers=as_a_tab)
        assert opened.text == shell if method == "GET" else opened.status_code == 401, path
    page = reader.get(f"/sessions/{session.id}")
    assert page.status_code == 200
    assert key not in page.text and page.headers["Cache-Control"] == "no-store"
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert session_ids(shop) == [session.id]


@pytest.mark.parametrize("origin", ["http://127.0.0.1:3000", "https://other.invalid", "null", ""])
def test_a_change_from_another_origin_is_refused(shop, visit, origin):
    assert visit(shop).post("/sessions", json=ASK, headers={"Origin": origin}).status_code == 403
    assert session_ids(shop) == []


def test_only_known_hosts_are_answered(shop, visit):
    def status(client, host):
        return client.get("/sign-in", headers={"Host": host}).status_code

    local = visit(shop)
    assert {status(local, host) for host in ("localhost:3001", "[::1]:3001")} == {200}
    others = "other.invalid", "127.0.0.1.other.invalid", "192.0.2.1", "[", ""
    assert {status(local, host) for host in others} == {400}
    proxied = with_web(shop, REVIEWERS | {"url": "https://thoth.invalid"})
    shared = visit(proxied, signed_in=False, host="0.0.0.0")
    assert [status(shared, h) for h in ("thoth.invalid", "192.0.2.1", others[0])] == [200, 200, 400]


def test_a_large_or_malformed_request_is_refused_with_a_cause(shop, visit):
    client = visit(shop)
    assert client.post("/sessions", json={"question": "?" * MAX_REQUEST_BYTES}).status_code == 413
    for body in (b"{", b"[" * 100_000, b"{}", b'{"question": " "}', rb'{"question": "\ud800"}'):
        refusal = client.post(
            "/sessions", content=body, headers={"Content-Type": "application/json"}
        )
        assert refusal.status_code in (400, 422)
        assert refusal.json()["error"]
    assert session_ids(shop) == []


@pytest.mark.parametrize(
    ("web", "env", "host", "cause"),
    [
        ({}, "", "0.0.0.0", "needs named reviewers"),
        ({}, "", "", "needs named reviewers"),
        ({"url": "https://thoth.invalid"}, "", "127.0.0.1", "needs named reviewers"),
        ({"url": "https://thoth.invalid/review"}, "", "127.0.0.1", "only a scheme"),
        ({"reviewers": {"ada": ADA}}, "", "0.0.0.0", "not in clear"),
        (REVIEWERS, f"ADA={ADA}", "0.0.0.0", "GRACE"),
        (REVIEWERS, f"ADA={ADA}\nGRACE=", "0.0.0.0", "grace is shorter"),
        (REVIEWERS, f"ADA={ADA}\nGRACE={ADA}", "0.0.0.0", "share a credential"),
    ],
)
def test_unsafe_settings_are_refused(make_project, web, env, host, cause):
    with pytest.raises(Refused, match=cause) as refusal:
        Access(with_web(make_project(), web, env), host, "ada")
    assert ADA not in str(refusal.value)


def test_a_named_reviewer_signs_in_decides_and_signs_out(shop, visit):
    client, session = visit(with_web(shop, REVIEWERS), signed_in=False), shop_session(shop, "F3")
    assert client.post("/sign-in", json={"name": "grace", "credential": ADA}).status_code == 403
    answer = client.post("/sign-in", json={"name": " Grace", "credential": GRACE})
    client.headers[KEY_HEADER] = answer.json()["key"]
    client.post(f"/sessions/{session.id}/back", json={"phase": "F1", "who": "ada"})
    assert session.ledger().decisions[-1].who == "grace"
    client.post("/sign-out")
    assert client.get("/").status_code == 401


def test_guessing_is_slowed(shop, visit):
    client = visit(shop, signed_in=False)
    for _ in range(FAILURES_PER_MINUTE):
        assert "not this server's" in client.post("/sign-in", json={"credential": "é"}).text
    right = {"credential": client.app.state.access.token}
    assert "Too many" in client.post("/sign-in", json=right).text


def test_up_prints_a_token_that_is_stored_nowhere(shop):
    assert "needs named reviewers" in tht(shop, "up", "--host", "0.0.0.0", code=5).stderr
    with tht_up(shop, "--no-dagster") as up:
        token = re.fullmatch(rf"{up.page}/sign-in#(\S{{40,}})", up.sign_in_link)[1]
        body = f'{{"credential": "{token}"}}'.encode()
        headers = {"Content-Type": "application/json", "Origin": up.page}
        with build_opener(ProxyHandler({})).open(
            Request(f"{up.page}/sign-in", body, headers)
        ) as got:
            assert got.status == 200
        assert addresses(shop).session_page("s") == f"{up.page}/sessions/s"
        files = [path for path in shop.root.rglob("*") if path.is_file()]
        assert not [path for path in files if token.encode() in path.read_bytes()]
