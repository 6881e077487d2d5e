"""Every stored format has a version, a newer one is refused, and saved releases still open."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from tests.releases.save import create_warehouse
from tests.support.in_process import call
from tests.support.sessions import ANSWER, decide
from thoth_pipeline.assets.switches import read_switches
from thoth_pipeline.assistant.events import assistant_dir, read_events
from thoth_pipeline.assistant.transcript import read_transcript
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.knowledge_store.precedents import list_precedents
from thoth_pipeline.knowledge_writing.unmapped import list_unmapped
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.datamart import require_datamart, write_datamart
from thoth_pipeline.review.answers.exports import first_rows
from thoth_pipeline.review.answers.ledger_check import ledger_problems
from thoth_pipeline.review.answers.named import session_named
from thoth_pipeline.review.gating.gates import pending_gate, read_gate
from thoth_pipeline.review.projection import project_schema_linking
from thoth_pipeline.review.sessions.session import list_sessions
from thoth_pipeline.scan_store.drift import changes_in
from thoth_pipeline.scan_store.store import latest_scan

RELEASES = sorted((Path(__file__).parents[1] / "releases").glob("[0-9]*"))
SCAN, DONE, OPEN = "raw-sources/db/*/*", "sessions/*-what-*", "sessions/*-which-*"


def events(project):
    return read_events(project, list_sessions(project)[-1].id)


def transcript(project):
    folder = assistant_dir(project, list_sessions(project)[-1].id)
    return read_transcript(folder / "transcript.json")


# By file: its version's key, and a command or a function that reads it.
FORMATS = {
    "thoth.yaml": ("version", "session list"),
    "workflow.yaml": ("version", "session new Why?"),
    "schedules.yaml": ("version", lambda project: read_switches(project.root)),
    f"{SCAN}/connection.json": ("formatVersion", "describe orders"),
    f"{SCAN}/enrichment/relationship-profile.json": ("formatVersion", "describe orders"),
    f"{SCAN}/enrichment/joins.json": ("formatVersion", "joins list"),
    "raw-sources/db/live-database/history.json": ("formatVersion", "schema diff"),
    "annotations/db/joins.yaml": ("version", "joins accept payments.order_id orders.order_id"),
    "annotations/db/privacy.yaml": ("version", "privacy set orders.status personal"),
    "annotations/db/habits.yaml": ("version", "habits settle products soft_delete dismissed"),
    "annotations/db/standing.yaml": ("version", "schema mark orders deprecated"),
    "annotations/db/descriptions/*": ("format_version", "knowledge describe orders Sales."),
    "annotations/db/imports/*": ("formatVersion", "knowledge check"),
    "annotations/db/unmapped/*": ("formatVersion", "knowledge check"),
    "annotations/db/precedents/*": ("formatVersion", "memory list"),
    "wiki/global/*": ("format_version", "wiki read revenue"),
    "semantic-layer/db/*": ("format_version", "sl read orders"),
    "sessions/*/session_manifest.yaml": ("version", "session show {open}"),
    "sessions/*/review_decisions.jsonl": ("version", "session show {open}"),
    f"{DONE}/ledger_seals.jsonl": ("version", "session show {done}"),
    f"{OPEN}/ledger_seals.jsonl": ("version", "session show {open}"),
    f"{OPEN}/gates/*": ("version", "session show {open}"),
    f"{OPEN}/assistant/events.jsonl": ("formatVersion", events),
    f"{OPEN}/assistant/transcript.json": ("format_version", transcript),
    f"{DONE}/cte_tests.json": ("version", "cte list --session {done}"),
    f"{DONE}/datamart/2*/provenance.json": ("version", "datamart show --session {done}"),
}
VERSIONED_BY_ANOTHER = (
    f"{SCAN}/tables/*",  # connection.json
    f"{SCAN}/enrichment/counts.json",  # it is the profile again, read in its place in a clone
    *(f"sessions/*/{name}" for name in ("schema_linking.json", "cte_plan.json")),  # the manifest
    f"{DONE}/datamart/2*/answer.*",  # provenance.json
)
NEVER_READ_BACK = ("audit/db/*",)
PLAIN = (
    "**/.gitattributes",
    "**/.gitignore",
    "**/*.sql",
    "sessions/*/question.md",
    "raw-sources/db/*.csv",
    "shop.sqlite",
    ".thoth/**/*",
)


def from_a_later_release(path, key):
    """With a key that this release does not know, which must not hide the version."""
    later, text = {key: 2, "added_later": True}, path.read_text()
    if path.suffix == ".jsonl":
        return "".join(json.dumps(json.loads(line) | later) + "\n" for line in text.splitlines())
    if path.suffix == ".md":
        return text.replace("---\n", f"---\n{yaml.dump(later)}", 1)
    return json.dumps(yaml.safe_load(text) | later, default=str)


@pytest.mark.parametrize("pattern", FORMATS)
def test_a_newer_format_is_refused_and_left_alone(project, pattern):
    key, reader = FORMATS[pattern]
    done, waiting = (session.id for session in list_sessions(project))
    path = max(project.root.glob(pattern))
    path.write_text(later := from_a_later_release(path, key))
    if callable(reader):
        with pytest.raises(Refused) as refusal:
            reader(project)
        said = str(refusal.value)
    else:
        ended = call(project.root, *reader.format(done=done, open=waiting).split(), code=None)
        assert ended.code in (1, 5)
        said = ended.stdout + ended.stderr
    assert path.name in said and "version 2 is newer" in said and "upgrade" in said
    assert path.read_text() == later


def test_no_stored_file_is_missing_from_that_table(saved):
    patterns = (*FORMATS, *VERSIONED_BY_ANOTHER, *NEVER_READ_BACK, *PLAIN)
    known = {path for pattern in patterns for path in saved.root.glob(pattern)}
    assert {path for path in saved.root.rglob("*") if path.is_file()} - known == set()


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_project_that_a_release_saved_opens_whole_and_goes_on(release, tmp_path):
    root = shutil.copytree(release, tmp_path / "project", symlinks=True)
    create_warehouse(root)
    project = Project.load(root)
    catalog = open_catalog(project)
    assert (catalog.table_count, catalog.table("orders").row_count) == (5, 12)
    assert catalog.column("orders.total")[1].description == "Without shipping."
    assert catalog.column("products.sku")[1].description == "The stock code."
    assert catalog.column("products.title")[1].personal == "marked"
    assert [join.decided_by for join in catalog.joins() if join.status == "rejected"] == ["ada"]
    assert "`orders.total`" in call(root, "wiki", "read", "revenue").stdout
    assert "sum(total)" in call(root, "sl", "read", "orders").stdout
    assert [each.name for each in list_unmapped(project, "db")] == ["budget"]
    call(root, "knowledge", "check")

    done, waiting = list_sessions(project)
    assert done.state().phase == "done"
    assert [each.session for each in list_precedents(project, "db")] == [done.id]
    assert call(root, "cte", "list", "--session", done.id).stdout.count("approved") == 2
    projected = (done.folder / "schema_linking.json").read_bytes()
    project_schema_linking(done)
    assert (done.folder / "schema_linking.json").read_bytes() == projected
    assert list(map(tuple, first_rows(require_datamart(done, done.state()), 9))) == ANSWER
    assert waiting.workflow.phase("F1").name == "ask"
    assert read_gate(waiting, "g000001").answer.who == "ada"
    assert pending_gate(waiting).id == "g000002"
    assert (events(project)[0].kind, len(transcript(project).messages)) == ("paused", 2)

    if release.name not in ("0.1.0", "0.2.0"):
        assert catalog.table("orders").standing.status == "certified"
        assert "Confirmed by ada" in call(root, "habits", "list").stdout
        assert read_switches(root) == {"scan_db": True}
        assert session_named(project, "revenue").id == done.id
        assert done.state().history.decisions[-1].type == "answer_refreshed"
        assert ledger_problems(done, done.state()) == ()

    call(root, "scan")
    assert changes_in(project, latest_scan(project, "db")) == []
    assert write_datamart(done).provenance.row_count == len(ANSWER)
    decide(waiting, "phase_approved", "phase:1")
