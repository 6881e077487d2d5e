"""Whole sessions, as their users drive them."""

import io
import json

import duckdb
import pytest

from tests.support.sessions import ANSWER, CTES, FINAL_SQL, shop_session
from thoth_pipeline.cli.main import main
from thoth_pipeline.review.answers.datamart import current_datamart


@pytest.fixture
def tht(shop, monkeypatch, capsys):
    """The command in this process, which saves starting twenty."""

    def run(*arguments, stdin="", code=0):
        monkeypatch.setattr("sys.argv", ["tht", *arguments])
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as exited:
            main()
        printed = capsys.readouterr()
        assert exited.value.code == code, printed
        return printed

    monkeypatch.chdir(shop.root)
    return run


def test_a_session_ends_in_its_answer_on_every_engine(any_shop):
    datamart = current_datamart(shop_session(any_shop))
    with duckdb.connect(datamart.duckdb, read_only=True) as db:
        assert db.sql("FROM answer").fetchall() == ANSWER
        assert db.read_parquet(str(datamart.parquet)).fetchall() == ANSWER


def test_commands_and_hand_written_files_are_enough(shop, tht):
    session = json.loads(tht("session", "new", "Revenue by country?", "--json").out)["id"]
    folder = shop.session_dir(session)

    def decide(kind, subject, code=0):
        arguments = ["--session", session, "--type", kind, "--subject", subject, "--who", "zoë"]
        return tht("decision", "add", *arguments, code=code)

    def phase():
        return json.loads(tht("session", "show", session, "--json").out)["phase"]

    decide("phase_approved", "phase:1")
    decide("phase_approved", "phase:2")
    tht("session", "set-question", session, "--file", "-", "--assumption", "Shipped.", stdin="Q?")
    decide("phase_approved", "phase:3")
    assert "Did you mean orders" in decide("table_promoted", "ordres", code=5).err
    decide("table_promoted", "ORDERS")
    decide("column_promoted", "customers.country")
    decide("column_promoted", "orders.total")
    assert "its table is not" in tht("session", "check", session, code=5).out
    decide("table_promoted", "customers")
    decide("phase_approved", "phase:4")
    decide("phase_approved", "phase:5")
    (folder / "cte_plan.json").write_text(json.dumps(list(CTES)))
    for name, sql in CTES.items():
        (folder / "ctes" / f"{name}.sql").write_text(sql + ";\n")
    tht("cte", "test", "by_country", "--session", session, code=5)
    for name in CTES:
        assert tht("cte", "next", "--session", session).out == f"{name}\n"
        assert f"{name} passed" in tht("cte", "test", "--session", session).out
        decide("cte_approved", name)
    assert tht("cte", "next", "--session", session).out == ""
    decide("phase_approved", "phase:6")
    repeated = ", ".join(f"{name} AS ({sql})" for name, sql in CTES.items())
    (folder / "sql_final.sql").write_text(f"WITH {repeated} {FINAL_SQL};")
    decide("sql_approved", "phase:7")
    decide("phase_approved", "phase:7")
    decide("phase_approved", "phase:8")
    assert phase() == "done"
    tht("datamart", "export", "--session", session, "--csv", "answer.csv")
    assert (shop.root / "answer.csv").read_text().splitlines()[:2] == [
        '"country","revenue"',
        '"DE",25',
    ]
    ledger = list(map(json.loads, (folder / "review_decisions.jsonl").read_text().splitlines()))
    assert all(line["who"] == "zoë" and line["at"] for line in ledger)
    (folder / "ctes" / "shipped.sql").write_text(CTES["shipped"].replace("'shipped'", "'paid'"))
    assert phase() == "F6"
    tht("datamart", "write", "--session", session, code=5)
