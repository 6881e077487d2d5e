import json

import yaml

from tests.checking.depot import script
from tests.support.in_process import call
from tests.support.sessions import rescan
from thoth_pipeline.checking.check import check_query
from thoth_pipeline.knowledge_store.habit_verdicts import habits_path


def listed(project, *table):
    return json.loads(call(project, "habits", "list", *table, "--json").stdout)


def test_each_habit_is_found_and_no_other(depot):
    assert {(each["table"], each["habit"], each["column"]) for each in listed(depot())} == {
        ("clienti", "soft_delete", "flg_cancellato"),
        ("contratti", "history", "gueltig_bis"),
        ("fatture", "currency", "divisa"),
        ("magazzino", "snapshot", "giorno"),
        ("scans", "reloaded", "scan_id"),
    }


def test_entity_details_shows_them(depot):
    arguments = json.dumps({"targets": [{"display": "fatture"}]})
    done = call(depot(), "tool", "entity_details", "--file", "-", "--json", stdin=arguments)
    result = json.loads(done.stdout)
    assert "2 currencies" in result["markdown"]
    assert [each["habit"] for each in result["structured"]["resolved"][0]["habits"]] == ["currency"]


def test_a_verdict_is_recorded_and_outlives_a_rescan(scanned):
    project = scanned(script())

    def after(status):
        call(project, "habits", "settle", "clienti", "soft_delete", status, "--who", "ada")
        findings = check_query(project, None, "SELECT count(*) FROM clienti").findings
        return [each.severity for each in findings]

    assert [after(each) for each in ("dismissed", "open", "confirmed")] == [
        [],
        ["note"],
        ["warning"],
    ]
    rescan(project)
    entries = yaml.safe_load(habits_path(project, "db").read_text())["habits"]
    assert len(entries) == 3 and all(each["by"] == "ada" and each["at"] for each in entries)
    assert listed(project, "clienti")[0]["by"] == "ada"
    refused = call(project, "habits", "settle", "clienti", "history", "dismissed", code=1)
    assert "It has soft_delete." in refused.stderr


def test_the_file_may_be_typed_by_hand_and_a_newer_one_is_left_alone(scanned):
    project = scanned(script())
    path = habits_path(project, "db")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("# ours\nhabits:\n- {table: Clienti, habit: Soft_Delete, status: Dismissed}\n")
    assert listed(project, "clienti")[0]["status"] == "dismissed"
    call(project, "habits", "settle", "fatture", "currency", "confirmed", "--who", "ada")
    assert path.read_text().startswith("# ours")
    path.write_text("habits: [{table: client, habit: history, status: dismissed}]")
    assert "'client', which is not in the scan" in call(project, "habits", "list").stderr
    path.write_text("version: 2\n")
    call(project, "habits", "settle", "fatture", "currency", "open", "--who", "ada", code=5)
    assert path.read_text() == "version: 2\n"
