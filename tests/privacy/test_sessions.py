"""What a mark means for sessions, and what of a session reaches git."""

import json

import pytest

from tests.privacy.test_following import git
from tests.support.projects import SHOP, tht
from tests.support.sessions import rescan, shop_session
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.review.deciding.edits import set_final_sql
from thoth_pipeline.review.gating.gates import StaleGate, pending_gate, read_gate, respond
from thoth_pipeline.review.gating.proposals import open_select
from thoth_pipeline.review.gating.widgets import Option
from thoth_pipeline.review.overview import overviews


@pytest.fixture
def shop(make_project):
    rescan(project := make_project(SHOP))
    return project


def ask_about(session, value):
    options = [Option(id="a", label=f"Only '{value}'"), Option(id="b", label="All")]
    return open_select(session, "Which orders?", options, "assistant")


def mark(project, column):
    return json.loads(tht(project, "privacy", "set", column, "personal", "--json").stdout)


def test_an_open_gate_that_quotes_a_value_is_withdrawn(shop):
    quoting, other = shop_session(shop, "F1"), shop_session(shop, "F1", "Which goods sell?")
    gate, kept = ask_about(quoting, "shipped"), ask_about(other, "recent")
    mark(shop, "orders.status")
    assert (pending_gate(quoting), pending_gate(other).id) == (None, kept.id)
    assert "shipped" not in (quoting.folder / "gates" / f"{gate.id}.json").read_text()
    assert ask_about(quoting, "recent").id != gate.id
    with pytest.raises(StaleGate):
        respond(quoting, {"id": gate.id, "kind": "select", "option": "a"}, "ada")


def type_mark(project, column):
    (folder := project.annotations_dir("db")).mkdir(parents=True, exist_ok=True)
    (folder / "privacy.yaml").write_text(f"personal: [{column}]\n")


def test_a_mark_that_is_typed_into_the_file_withdraws_open_gates(shop):
    session = shop_session(shop, "F1")
    gate = ask_about(session, "shipped")
    assert overviews(shop)[0].pending_gate
    type_mark(shop, "orders.status")
    assert (pending_gate(session), overviews(shop)[0].pending_gate) == (None, None)
    assert "shipped" not in read_gate(session, gate.id).model_dump_json()
    mark(shop, "orders.status")  # its values are no longer known, and the gate must not come back
    assert "shipped" not in (session.folder / "gates" / f"{gate.id}.json").read_text()
    assert ask_about(session, "recent").id == pending_gate(session).id


def test_a_typed_mark_names_the_sessions_that_quote_its_values(shop, caplog):
    done, other = shop_session(shop), shop_session(shop, "F1", "Which goods sell?")
    type_mark(shop, "orders.status")
    open_catalog(shop)
    assert done.id in caplog.text and ".sql" in caplog.text and other.id not in caplog.text


def test_a_mark_lists_the_sessions_and_answers_that_hold_its_values(shop):
    done, _ = shop_session(shop), shop_session(shop, "F1", "Which goods sell?")
    (holder,) = mark(shop, "customers.country")["sessions"]
    assert holder["session"] == done.id
    assert any(name.startswith("datamart/") for name in holder["files"])
    (holder,) = mark(shop, "orders.status")["sessions"]
    assert any(name.endswith(".sql") for name in holder["files"])


def test_git_takes_no_gate_answer_or_export(shop):
    done = shop_session(shop)
    ask_about(shop_session(shop, "F1", "Which goods sell?"), "shipped")
    tht(shop, "datamart", "export", "--session", done.id, "--csv", shop.root / "out" / "a [1].csv")
    git(shop.root, "init")
    git(shop.root, "add", "-A")
    staged = git(shop.root, "diff", "--cached", "--name-only")
    assert (shop.root / "out" / "a [1].csv").exists() and "review_decisions.jsonl" in staged
    assert [name for name in ("gates/", "datamart/", ".csv", ".thoth") if name in staged] == []


def test_a_damaged_profile_is_not_deleted_in_silence(shop):
    rescan(shop)
    older = min(shop.root.glob("raw-sources/db/*/*/enrichment/relationship-profile.json"))
    older.write_bytes(older.read_bytes()[:-9])
    said = tht(shop, "privacy", "set", "orders.status", "personal").stderr
    assert older.parents[1].name in said and "deleted" in said and not older.exists()


def test_a_typed_mark_names_the_answers_that_were_made_from_it(shop, caplog):
    done = shop_session(shop)
    type_mark(shop, "customers.country")
    open_catalog(shop)
    assert done.id in caplog.text and "datamart/" in caplog.text


def test_the_ledger_keeps_an_overruled_warning_without_the_values_that_thoth_brought_up(shop):
    session = shop_session(shop, "F7")
    kept = "(SELECT count(*) FROM orders WHERE status <> 'zzz') >= 0"
    set_final_sql(session, f"SELECT country, revenue FROM by_country WHERE {kept}")
    tht(shop, "decision", "add", "--session", session.id, "--type", "sql_approved",
        "--subject", "phase:7", "--rationale", "Harmless.")  # fmt: skip
    (warning,) = [w for w in session.state().sql_approval.warnings if "zzz" in w]
    assert "never holds 'zzz'. Its values are 'shipped', '…', '…'" in warning  # both are in the SQL
    assert "cancelled" not in (session.folder / "review_decisions.jsonl").read_text()
