"""Each kind of write, with what a reader sees of it. The faults are tried on all of them."""

import json
from dataclasses import dataclass

from tests.support.in_process import call
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.sessions.session import list_sessions
from thoth_pipeline.scan_store.store import list_scans


@dataclass(frozen=True)
class Action:
    line: str
    look: object
    """From the project's folder to what readers see: as before, or as after, never between."""
    stdin: str = ""

    def run(self, root, code=0):
        line = self.line.format(session=list_sessions(Project.load(root))[-1].id)
        return call(root, *line.split(), stdin=self.stdin, code=code)


def printed(line):
    return lambda root: call(root, *line.split()).stdout


def catalog(root):
    return [table.model_dump_json(exclude={"scanned_at", "read_at"}) for table in _tables(root)]


def _tables(root):
    return open_catalog(Project.load(root)).tables()


def scanned(root):
    """Every stored scan is whole, and the catalog is of the last."""
    scans = list_scans(Project.load(root), "db")
    assert all(scan.tables and scan.profile and scan.relationships for scan in scans)
    counts = {table.display: table.row_count for table in _tables(root)}
    assert counts == {each.table.name: each.row_count for each in scans[-1].profile.tables}
    return counts


def marks(root):
    """No mark is stored while a file holds its column's values."""
    marked = open_catalog(Project.load(root)).overrides
    if any(column == "category" for _, column in marked):
        files = (path for path in root.rglob("*.*") if path.is_file())
        holders = {path.name for path in files if b"kitchen" in path.read_bytes()}
        assert holders == {"shop.sqlite", "warehouse.sql"}
    return marked, scanned(root)


def verdicts(root):
    joins = json.loads(call(root, "joins", "list", "--json").stdout)
    return [(join["from_table"], join["to_table"], join["status"]) for join in joins]


def decisions(root):
    ledger = list_sessions(Project.load(root))[-1].ledger()
    return sorted({each.subject for each in ledger.decisions})


def questions(root):
    return {session.state().asked for session in list_sessions(Project.load(root))}


ACTIONS = {
    "scan": Action("scan", scanned),
    "verdict": Action("joins reject payments.order_id orders.order_id", verdicts),
    "override": Action("privacy set products.category personal", marks),
    "description": Action("knowledge describe orders.total Net.", catalog),
    "wiki": Action("wiki write revenue --replace --file -", printed("wiki read revenue"), "Net."),
    "source": Action(
        "sl write --replace --file -",
        printed("sl read orders"),
        "name: orders\nmeasures: [{name: n, expr: count(*)}]\n",
    ),
    "session": Action("session new Why?", questions),
    "decision": Action(
        "decision add --session {session} --type concept_clarified --subject net --detail "
        + "x" * 5000,  # more than the ledger's last block has room for
        decisions,
    ),
}
NEW_ROWS = "CREATE TABLE refunds (order_id INTEGER); DELETE FROM payments WHERE order_id = 101"
