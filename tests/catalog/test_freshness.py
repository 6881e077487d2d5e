import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.catalog.scans import SHOP, UNREACHABLE, add_scan, column, scanned_project, table, write
from tests.support.marks import set_override
from tests.support.projects import stored_bytes, write_project
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.joins.verdicts import record_verdict
from thoth_pipeline.project.errors import Refused, ThothError, UnknownName
from thoth_pipeline.scan_store.store import NoScan


@pytest.fixture
def project(tmp_path):
    return scanned_project(tmp_path, SHOP)


def index_file(project, part="scanned"):
    return project.derived_dir / "catalog" / "db" / f"{part}.sqlite"


def test_no_scan(tmp_path):
    with pytest.raises(NoScan):
        open_catalog(write_project(tmp_path, {"db": UNREACHABLE}))


def test_a_new_scan_is_seen_while_the_old_catalog_stays_whole(project):
    before = open_catalog(project)
    assert open_catalog(project) is before
    add_scan(project, [table("refunds")])
    assert [each.name for each in open_catalog(project).tables()] == ["refunds"]
    assert [each.name for each in before.tables()] == ["customers", "orders"]
    assert open_catalog(project).version != before.version


def test_an_unchanged_rescan_keeps_the_version(project):
    before = open_catalog(project)
    add_scan(project, [{**each, "estimatedRows": 7} for each in SHOP])
    after = open_catalog(project)
    assert (after.version, after.sync_id != before.sync_id) == (before.version, True)


def test_new_structure_keeps_the_statistics_that_still_apply(project):
    changed = table("orders", column("status", kind="INTEGER"), "added")
    add_scan(project, [SHOP[0], changed], profiled=False)
    catalog = open_catalog(project)
    assert catalog.column("customers.tier")[1].sample_values == ("gold", "silver")
    assert catalog.column("orders.status")[1].sample_values == ()
    assert catalog.column("orders.added")[1].distinct_count is None
    assert catalog.profiled_at < catalog.scanned_at


def test_a_count_of_sampled_rows_gives_way_to_a_larger_estimate(project):
    add_scan(project, [{**SHOP[0], "estimatedRows": 5_000}])
    customers = open_catalog(project).table("customers")
    assert (customers.row_count, customers.row_count_exactness) == (5_000, "estimated")


def test_descriptions_verdicts_and_pages_leave_the_large_index_alone(project):
    first = open_catalog(project)
    os.link(index_file(project), project.root / "as-built")
    write(project, "wiki/global/tiers.md", "---\nsummary: Tiers\n---\nGold is best.")
    assert open_catalog(project) is first

    source = write(project, "semantic-layer/db/orders.yaml", "name: orders\ndescriptions: Baskets")
    described = open_catalog(project)
    assert described.table("orders").description == "Baskets"
    source.unlink()
    assert open_catalog(project).table("orders").description == "One row per purchase"
    assert open_catalog(project).version == first.version != described.version

    record_verdict(project, "db", first.joins()[0], "rejected", "reviewer")
    assert open_catalog(project).table("orders").joins == ()
    assert [join.status for join in open_catalog(project).joins()] == ["rejected"]
    assert index_file(project).samefile(project.root / "as-built")


def test_personal_values_of_a_foreign_scan_never_enter_the_index(project):
    catalog = open_catalog(project)
    _, email = catalog.column("customers.email")
    assert (email.personal, email.sample_values, email.distinct_count) == ("email", (), 2)
    assert b"gold" in stored_bytes(project)
    assert b"example" not in stored_bytes(project)


def test_marking_a_column_personal_takes_its_values_out(project):
    customers = open_catalog(project).table("customers")
    set_override(project, "db", customers.ref, "tier", True)
    assert open_catalog(project).find_value("gold") == []
    assert b"gold" not in stored_bytes(project)


def test_an_excluded_table_leaves_no_trace(project):
    assert open_catalog(project).table("orders").joins
    project = write_project(project.root, {"db": {"url": UNREACHABLE, "exclude": ["cust*"]}})
    with pytest.raises(UnknownName):
        open_catalog(project).table("customers")
    assert b"customers" not in stored_bytes(project)


def scribble(path):
    path.write_bytes(path.read_bytes().replace(b"orders", b"ordure"))


@pytest.mark.parametrize("part", ["scanned", "descriptions", "joins"])
@pytest.mark.parametrize(
    "damage",
    [
        os.unlink,
        lambda path: shutil.rmtree(path.parents[2]),
        lambda path: path.write_bytes(b"not a database" * 999),
        lambda path: os.truncate(path, 0),
        lambda path: os.truncate(path, 5000),
        scribble,
    ],
)
def test_a_damaged_index_rebuilds_itself(project, part, damage):
    before = list(open_catalog(project).tables())
    damage(index_file(project, part))
    assert list(open_catalog(project).tables()) == before


def test_damage_that_leaves_no_mark_is_named_and_then_repaired(project):
    catalog, path = open_catalog(project), index_file(project)
    found = path.stat()
    path.write_bytes(path.read_bytes()[:4096].ljust(found.st_size, b"\xff"))
    os.utime(path, ns=(found.st_atime_ns, found.st_mtime_ns))
    with pytest.raises(ThothError, match="damaged"):
        catalog.table("orders")
    assert open_catalog(project).table("orders").row_count == 100


def test_a_failed_build_names_the_file_and_leaves_no_draft(project):
    open_catalog(project)
    leftover = write(project, ".thoth/catalog/db/.scanned.sqlite.dead.tmp", "of a killed build")
    broken = add_scan(project, SHOP) / "enrichment" / "relationship-profile.json"
    broken.write_text("{")
    with pytest.raises(Refused, match=broken.name):
        open_catalog(project)
    assert list(leftover.parent.glob(".*")) == []


def test_readers_see_whole_catalogs_during_rescans(project):
    def read(_):
        catalog = open_catalog(project)
        return catalog.table_count == len(list(catalog.tables())) and catalog.search("status", 1)

    with ThreadPoolExecutor(4) as pool:
        for count in range(4):
            results = pool.map(read, range(20))
            add_scan(project, SHOP + [table(f"t{number}") for number in range(count)])
            assert all(results)


def edit_profile(folder, change):
    path = folder / "enrichment/relationship-profile.json"
    profile = json.loads(path.read_text())
    change(profile)
    path.write_text(json.dumps(profile))


def test_a_profile_entry_without_its_names_is_known_by_its_key(tmp_path):
    def by_key_alone(profile):
        entries = profile["columns"].values()
        profile["columns"] = {f"{e.pop('table')['name']}.{e.pop('column')}": e for e in entries}

    project = scanned_project(tmp_path, SHOP)
    edit_profile(add_scan(project, SHOP), by_key_alone)
    catalog = open_catalog(project)
    assert catalog.column("orders.status")[1].sample_values == ("paid", "in_transit")
    assert catalog.column("customers.email")[1].sample_values == ()


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda profile: profile.update(formatVersion=2), "newer than this release"),
        (lambda profile: profile["columns"]["1"].update(rowCount="many"), r"columns\.1\.rowCount"),
    ],
)
def test_a_profile_that_cannot_be_read_is_named(tmp_path, change, says):
    project = scanned_project(tmp_path, SHOP)
    edit_profile(add_scan(project, SHOP), change)
    with pytest.raises(Refused, match=f"relationship-profile.json.*{says}"):
        open_catalog(project)


def test_the_joins_that_ktx_accepted_are_inferred_ones(tmp_path):
    def end(name, column):
        return {"table": {"catalog": None, "db": None, "name": name}, "columns": [column]}

    tables = [table("vans"), table("trips", "van_id")]
    project = scanned_project(tmp_path, tables)
    found = {"from": end("vans", "id"), "to": end("trips", "van_id"), "confidence": 0.9}
    ktx = {"accepted": [{**found, "relationshipType": "one_to_many"}], "review": []}
    (add_scan(project, tables) / "enrichment/relationships.json").write_text(json.dumps(ktx))
    [join] = open_catalog(project).table("vans").joins
    assert (join.child.name, join.origin, join.cardinality) == ("trips", "inferred", "many_to_one")
