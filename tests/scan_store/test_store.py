import errno
import json
from itertools import count
from pathlib import Path

import pytest

from tests.support.projects import SHOP, alter, write_project
from thoth_pipeline.model.joins import Relationships
from thoth_pipeline.model.profile import Profile
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.errors import NotFound, Refused
from thoth_pipeline.scan_store.drift import changes_in
from thoth_pipeline.scan_store.store import (
    latest_profiled_scan,
    latest_scan,
    list_scans,
    structure_version,
)
from thoth_pipeline.scan_store.structure import introspect_connection
from thoth_pipeline.scan_store.writing import Enrichment, enrich_scan, write_scan

TABLES = [Table(name=name) for name in ("../../x", "A", "a")]
ENRICHMENT = Enrichment(Profile(connection_id="db", driver="sqlite"), Relationships())


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path, {"db": {"url": "sqlite:///unused", "keep_scans": 2}})


def introspect(project):
    return introspect_connection(project, project.connection())


def test_any_name_is_stored_inside_the_scan(project):
    write_scan(project, project.connection(), TABLES)
    assert latest_scan(project, "db").tables == TABLES


def test_pruning_spares_the_last_profile(project):
    profiled = write_scan(project, project.connection(), TABLES, ENRICHMENT)
    later = [write_scan(project, project.connection(), TABLES) for _ in range(3)]
    assert list_scans(project, "db") == [profiled, *later[1:]]
    assert latest_profiled_scan(project, "db") == profiled


def test_a_scan_is_enriched_once_and_then_copied(project):
    scan = write_scan(project, project.connection(), TABLES)
    assert enrich_scan(project, project.connection(), scan, ENRICHMENT) == scan
    assert enrich_scan(project, project.connection(), scan, ENRICHMENT).sync_id > scan.sync_id


def test_a_disk_that_fills_at_any_write_leaves_nothing(project, monkeypatch):
    open_file = Path.open
    for full_at in range(len(TABLES) + 3):
        writes = count()

        def filling(path, mode="r", *more, writes=writes, full_at=full_at, **options):
            if mode == "wb" and next(writes) == full_at:
                raise OSError(errno.ENOSPC, "No space left on device")
            return open_file(path, mode, *more, **options)

        monkeypatch.setattr(Path, "open", filling)
        with pytest.raises(OSError, match="No space"):
            write_scan(project, project.connection(), TABLES, ENRICHMENT)
        assert list(project.scans_dir("db").iterdir()) == []


def test_the_draft_of_a_killed_scan_is_unseen_and_then_removed(project):
    scan = write_scan(project, project.connection(), TABLES)
    draft = scan.folder.rename(scan.folder.with_name(f".{scan.sync_id}.1a2b.tmp"))
    assert list_scans(project, "db") == []
    write_scan(project, project.connection(), TABLES)
    assert not draft.exists()


def test_a_newer_format_is_refused(project):
    header = write_scan(project, project.connection(), TABLES).folder / "connection.json"
    header.write_text(json.dumps(json.loads(header.read_text()) | {"formatVersion": 2}))
    with pytest.raises(Refused, match="newer"):
        _ = latest_scan(project, "db").header


def test_a_row_estimate_is_no_change():
    before, after = ([Table(name="t", estimated_rows=rows)] for rows in (1, 2))
    assert structure_version(before) == structure_version(after)


def test_drift_puts_breaking_changes_first(make_project):
    project = make_project()
    introspect(project)
    alter(project, "ALTER TABLE orders RENAME note TO remark; DROP TABLE payments")
    assert [(str(each), each.breaking) for each in changes_in(project, introspect(project))] == [
        ("table dropped: payments", True),
        ("column dropped: orders.note", True),
        ("column added: orders.remark", False),
    ]


def test_a_broken_view_is_not_taken_for_a_dropped_one(make_project):
    project = make_project(SHOP + "CREATE VIEW paid AS SELECT amount FROM payments")
    introspect(project)
    alter(project, "DROP TABLE payments")
    scan = introspect(project)
    assert [warning.table.name for warning in scan.warnings] == ["paid"]
    assert [change.subject for change in changes_in(project, scan)] == ["payments"]


def test_patterns_select_tables_and_must_match_some(make_project):
    project = make_project(include=["ORDER*", "products"], exclude=["*_items"])
    assert [table.name for table in introspect(project).tables] == ["orders", "products"]
    with pytest.raises(NotFound, match="no table matches"):
        introspect(make_project(include=["nothing"]))
    with pytest.raises(NotFound, match="no table matches"):
        introspect(make_project(exclude=["*"]))


def test_a_scan_of_any_name_counts_is_never_pruned_and_hides_no_later_one(project):
    first = write_scan(project, project.connection(), TABLES)
    first.folder.rename(first.folder.with_name("sync-1"))
    assert latest_scan(project, "db").sync_id == "sync-1"
    written = [write_scan(project, project.connection(), TABLES).sync_id for _ in range(3)]
    assert [scan.sync_id for scan in list_scans(project, "db")] == ["sync-1", *written[1:]]
    assert len(set(map(len, written))) == 1
