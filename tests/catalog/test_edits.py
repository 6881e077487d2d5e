"""An index that was brought up to date in part is the same as one built from nothing."""

import json
import multiprocessing
import os
import random
import shutil
import signal
import traceback
from concurrent.futures import ProcessPoolExecutor

import pytest

from benchmarks.large import CONNECTION, invent_scan
from tests.dependability.kills import die_at
from tests.support.marks import set_override
from tests.support.projects import stored_bytes, write_project
from thoth_pipeline.catalog import scan_index
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.catalog.stored_profile import StoredProfile
from thoth_pipeline.joins.verdicts import record_verdict
from thoth_pipeline.knowledge_store import descriptions
from thoth_pipeline.knowledge_store.files import descriptions_dir, imports_dir
from thoth_pipeline.knowledge_store.imports import Import, ImportedJoin, ImportedTable
from thoth_pipeline.knowledge_writing.descriptions import set_description
from thoth_pipeline.model.joins import Join
from thoth_pipeline.privacy.marks import privacy_path
from thoth_pipeline.privacy.verdicts import RULES
from thoth_pipeline.project.documents import write_json
from thoth_pipeline.project.files import write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.store import Scan, latest_scan
from thoth_pipeline.scan_store.writing import Enrichment, write_scan

WORDS = ("zebra", "quokka", "lemur", "closed")


def new_project(folder, **settings):
    return write_project(folder, {CONNECTION: {"url": "postgresql://nobody@/dwh", **settings}})


@pytest.fixture
def project(tmp_path):
    project = new_project(tmp_path / "project")
    write_scan(project, project.connection(), *invent_scan(40))
    return project


def contents(catalog):
    searches = [catalog.search(word, 50) for word in WORDS]
    values = [catalog.find_value(word) for word in WORDS]
    return catalog.versions, list(catalog.tables()), catalog.joins(), searches, values


def from_nothing(project):
    copy = project.root.with_name("copy")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(project.root, copy, ignore=shutil.ignore_patterns(".thoth"))
    return open_catalog(new_project(copy))


def forbid_reading_the_scan(monkeypatch):
    monkeypatch.setattr(Scan, "read_tables", None)


def random_edit(project, chance):
    catalog = open_catalog(project)
    table, other = chance.sample(list(catalog.tables()), 2)
    column, join = chance.choice(table.columns).name, chance.choice(catalog.joins())
    ends = {"child": table.ref, "parent": other.ref}
    ends |= {"child_columns": [column], "parent_columns": [other.columns[-1].name]}
    text = " ".join(chance.sample(WORDS, chance.randrange(3)))
    match chance.randrange(6):
        case 0:
            set_description(project, CONNECTION, f"{table.display}.{column}", text)
        case 1:
            status = chance.choice(("accepted", "rejected", "review"))
            record_verdict(project, CONNECTION, join, status, "ada")
        case 2:
            record_verdict(project, CONNECTION, Join(**ends, origin="manual"), "accepted", "ada")
        case 3:
            set_override(project, CONNECTION, table.ref, column, personal=chance.random() < 0.7)
        case 4:
            tables = [
                ImportedTable(table=join.parent, keys=[join.parent_columns], description=text),
                ImportedTable(table=join.child, keys=[join.child_columns], queries=3),
            ]
            imported = {"tables": tables, "joins": [ImportedJoin(**ends)], "imported_from": "x"}
            path = imports_dir(project, CONNECTION) / "dbt.json"
            write_json(path, Import(format_version=1, origin="dbt", **imported))
        case 5:  # with an editor, under any name
            notes = json.dumps({"table": table.display, "columns": {column: text}})
            path = descriptions_dir(project, CONNECTION) / f"{chance.choice('az')}.yaml"
            write_atomically(path, chance.choice((notes, notes, "table: [")))


@pytest.mark.parametrize("seed", range(2))
def test_edits_give_the_catalog_that_a_new_build_gives(project, seed):
    chance = random.Random(seed)
    for _ in range(15):
        random_edit(project, chance)
        assert contents(open_catalog(project)) == contents(from_nothing(project))


def test_a_rescan_gives_the_catalog_that_a_new_build_gives(project, monkeypatch):
    chance, (tables, found) = random.Random(0), invent_scan(40)
    profile = found.profile.model_copy(update={"privacy_rules": RULES})
    joins, rebuilt = found.relationships.joins, []
    write_tables = scan_index._write_tables
    monkeypatch.setattr(scan_index, "_write_tables", lambda *a: rebuilt.append(write_tables(*a)))
    for turn in range(5):
        columns = dict(profile.columns)
        for key in chance.sample([key for key in columns if columns[key].sample_values], 6):
            values = tuple(chance.sample(WORDS, chance.randrange(4)))
            columns[key] = columns[key].model_copy(
                update={"sample_values": values, "top_values": (), "distinct_count": len(values)}
            )
        profile = profile.model_copy(update={"columns": columns})
        joins = tuple(chance.sample(joins, len(joins) - 1))
        relationships = found.relationships.model_copy(update={"joins": joins})
        write_scan(project, project.connection(), tables, Enrichment(profile, relationships))
        rebuilt.clear()
        updated = contents(open_catalog(project))
        assert bool(rebuilt) == (turn == 0)
        assert updated == contents(from_nothing(project))


def forked(work, *given):
    if child := os.fork():
        return child
    try:
        work(*given)
        os._exit(0)
    finally:
        traceback.print_exc()
        os._exit(1)


def edit_until_killed(project, seed):
    chance = random.Random(seed)
    table, column = chance.choice(coded_columns(open_catalog(project)))
    die_at(chance.randrange(1, 60), project.root)
    set_override(project, CONNECTION, table.ref, column.name, personal=True)
    while True:
        random_edit(project, chance)


def keep_reading(project):
    for _ in range(10):
        marked = open_catalog(project).overrides
        tables = {table.ref: table for table in open_catalog(project).tables()}
        still = open_catalog(project).overrides
        hidden = (column for column, personal in marked.items() if personal and still.get(column))
        assert not any(tables[ref].find_column(name).sample_values for ref, name in hidden)


def edit_side_by_side(root, rounds):
    """It forks, so it runs in an interpreter of its own. Returns how many marks were checked."""
    project = Project.load(root)
    coded = {(t.ref, c.name): c.sample_values for t, c in coded_columns(open_catalog(project))}
    for seed in range(rounds):
        children = [forked(edit_until_killed, project, f"{seed}{writer}") for writer in "ab"]
        children.append(forked(keep_reading, project))
        codes = [os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) for child in children]
        assert codes == [-signal.SIGKILL, -signal.SIGKILL, 0]
        stored = b"".join(path.read_bytes() for path in root.rglob("*") if path.is_file())
        catalog = open_catalog(project)
        hidden = [coded[each] for each in coded if catalog.overrides.get(each)]
        assert not [value for values in hidden for value in values if value.encode() in stored]
        assert contents(catalog) == contents(from_nothing(project))
    return len(hidden)


def test_writers_killed_among_readers_leave_the_same_catalog_and_no_marked_value(project):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(edit_side_by_side, project.root, 3).result() > 0


def test_an_editors_mark_scrubs_as_soon_as_the_catalog_is_opened(project):
    (table, column), *_ = coded_columns(open_catalog(project))
    write_atomically(
        privacy_path(project, CONNECTION), f"personal: [{table.display}.{column.name}]"
    )
    assert open_catalog(project).find_value(column.sample_values[0]) == []
    assert column.sample_values[0].encode() not in stored_bytes(project)


def test_a_description_parses_no_other_tables_file(project, monkeypatch):
    first, second, *_ = (table.display for table in open_catalog(project).tables())
    set_description(project, CONNECTION, first, "zebra")
    path = set_description(project, CONNECTION, second, "lemur")
    open_catalog(project)
    read, parsed = descriptions.read_yaml, set()
    monkeypatch.setattr(descriptions, "read_yaml", lambda p, m: parsed.add(p) or read(p, m))
    set_description(project, CONNECTION, second, "quokka")
    assert [text for _, text in open_catalog(project).descriptions()] == ["zebra", "quokka"]
    assert parsed == {path}


def test_an_imported_key_changes_the_joins_that_lead_to_it(project):
    child, parent = list(open_catalog(project).tables())[:2]
    own, target = child.columns[-1].name, parent.columns[-1].name
    ends = {"child": child.ref, "parent": parent.ref, "origin": "manual"}
    join = Join(**ends, child_columns=[own], parent_columns=[target])
    record_verdict(project, CONNECTION, join, "accepted", "ada")

    def cardinality():
        return next(j.cardinality for j in open_catalog(project).joins() if j.link == join.link)

    assert cardinality() == "many_to_many"
    tables = [ImportedTable(table=parent.ref, keys=[[target]])]
    imported = Import(format_version=1, origin="dbt", imported_from="x", tables=tables)
    write_json(imports_dir(project, CONNECTION) / "dbt.json", imported)
    assert cardinality() == "many_to_one"


def coded_columns(catalog):
    """Each has values such as `AX-01234`, which no other column has."""
    columns = ((table, column) for table in catalog.tables() for column in table.columns)
    return [(t, c) for t, c in columns if "X-" in "".join(c.sample_values)]


def test_a_mark_leaves_no_trace_of_the_values(project):
    (table, column), (_, kept), *_ = coded_columns(open_catalog(project))
    set_override(project, CONNECTION, table.ref, column.name, personal=True)
    assert open_catalog(project).details(table.ref).find_column(column.name).personal == "marked"
    stored = stored_bytes(project).lower()
    assert kept.sample_values[0].lower().encode() in stored
    for value in map(str.lower, column.sample_values):
        assert value.encode() not in stored and value.replace("-", " ").encode() not in stored


def test_a_scans_own_build_reads_no_file_and_gives_the_same_catalog(project, monkeypatch):
    stored = write_scan(project, project.connection(), *invent_scan(30))
    expected = contents(from_nothing(project))
    forbid_reading_the_scan(monkeypatch)
    monkeypatch.setattr(json, "loads", None)
    assert contents(open_catalog(project, CONNECTION, stored)) == expected


def test_unchanged_structure_takes_new_estimates_and_reads_no_profile(project, monkeypatch):
    open_catalog(project)
    tables = latest_scan(project, CONNECTION).tables
    grown = [table.model_copy(update={"estimated_rows": 7}) for table in tables]
    write_scan(project, project.connection(), grown)
    expected = contents(from_nothing(project))
    monkeypatch.setattr(StoredProfile, "__init__", None)
    assert contents(open_catalog(project)) == expected


def test_the_measured_joins_of_an_excluded_table_leave_no_trace(project):
    inferred = (join for join in open_catalog(project).joins() if join.origin == "inferred")
    parent = next(inferred).parent
    project = new_project(project.root, exclude=[f"{parent.db}.{parent.name}"])
    open_catalog(project)
    assert f'"db":"{parent.db}","name":"{parent.name}"'.encode() not in stored_bytes(project)
