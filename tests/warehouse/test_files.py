import subprocess
from datetime import date

import duckdb
import pytest

from tests.support.projects import write_project
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.scaffold import create_project, new_connection
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.warehouse.base import WarehouseError
from thoth_pipeline.warehouse.registry import open_warehouse

CLEAN = "zip,day,amount,note\n00123,2025-01-02,1234.5,tea\n20100,2025-01-31,7,\n"
ROWS = [("00123", date(2025, 1, 2), 1234.5, "tea"), ("20100", date(2025, 1, 31), 7, None)]


def folder_of(tmp_path, files, options=""):
    for name, content in files.items():
        (path := tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return open_warehouse(write_project(tmp_path, {"db": f"duckdb:///data{options}"}).connection())


def rows_of(warehouse, table="t"):
    batches = warehouse.batches(f"FROM {table} ORDER BY ALL", timeout=60)
    return [tuple(row.values()) for batch in batches for row in batch.to_pylist()]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Sales, by day\n\n" + CLEAN + ",,,\n\n",
        "Sales,,,\n,,,\n" + CLEAN,
        "sep=;\nzip;day;amount;note\n00123;02.01.2025;1.234,50;tea\n20100;31.01.2025;7;\n",
        'zip,day,amount,note,\n00123,1/2/2025,"1,234.50", tea ,\n20100,1/31/2025,7,,\n',
    ],
)
def test_a_csv_as_people_save_it_gives_the_same_table(tmp_path, text):
    warehouse = folder_of(tmp_path, {"t.csv": text})
    assert [c.name for c in warehouse.introspect()[0].columns] == ["zip", "day", "amount", "note"]
    assert rows_of(warehouse) == ROWS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,day\nAda,01/02/2025\n", "?dates=dmy or ?dates=mdy"),
        ("a;n\nAda;1.234\n", "?decimal=point or ?decimal=comma"),
        ('a,n\nAda,"1,234"\n', "?decimal=point"),
        ("a,n\nx,1\nAda,1,5\ny,2\n", "line 3 does not have as many cells"),
        ("Ada,1\nBob,2\n", "row 1 holds values"),
        ("a,n\nAda,1\nBob,2\nTotal,3\n", "last row is a total"),
        ("a,n\nAda,1\na,n\nBob,2\n", "header comes again"),
        ("a,n\nAdà,1\n".encode("cp1252"), "UTF-8"),
        ("a,n\n,kg\nAda,1\nBob,2\n", "row 2 holds units"),
        ("", "empty"),
    ],
)
def test_a_doubtful_csv_costs_only_itself_and_says_why(tmp_path, text, cause):
    warehouse = folder_of(tmp_path, {"t.csv": text, "u.csv": CLEAN})
    doubtful, _ = warehouse.introspect()
    assert cause in doubtful.error and "Ada" not in doubtful.model_dump_json()
    assert rows_of(warehouse, "u") == ROWS


def test_negatives_as_accounts_print_them(tmp_path):
    warehouse = folder_of(tmp_path, {"t.csv": "n\n(3.5)\n2-\n\u22121\n4\n"})
    assert rows_of(warehouse) == [(-3.5,), (-2,), (-1,), (4,)]


def test_the_url_settles_a_doubt(tmp_path):
    files = {"t.csv": "day;n\n01/02/2025;1.234\n"}
    warehouse = folder_of(tmp_path, files, "?dates=dmy&decimal=comma")
    assert rows_of(warehouse) == [(date(2025, 2, 1), 1234)]


def test_a_type_holds_for_the_last_row_too(tmp_path):
    warehouse = folder_of(tmp_path, {"t.csv": "a,b,c\n" + "1,1,1\n" * 30_000 + "1.5,07,NA\n"})
    assert rows_of(warehouse)[-1] == (1.5, "07", None)


def test_parts_are_one_table_and_a_new_part_is_seen(tmp_path):
    files = {
        "t/year=2024/a.csv": "n\n1\n",
        "t/year=2025/b.csv": "Title\nn,m\n2,3\n",
        "crm/leads [new].csv": CLEAN,
        "crm/calls.jsonl": '{"at": "01-02-2025", "by": {"team": 1}}\n',
    }
    warehouse = folder_of(tmp_path, files)
    names = [(table.db, table.name) for table in warehouse.introspect()]
    assert names == [("crm", "calls"), ("crm", "leads [new]"), ("main", "t")]
    assert rows_of(warehouse) == [(1, 2024, None), (2, 2025, 3)]
    assert rows_of(warehouse, 'crm."leads [new]"') == ROWS
    assert rows_of(warehouse, "crm.calls") == [("01-02-2025", {"team": 1})]
    (tmp_path / "data/t/year=2025/c.csv").write_text("n\n4\n")
    assert len(rows_of(warehouse)) == 3


def test_no_other_file_is_read_and_none_is_written(tmp_path):
    (tmp_path / "other.csv").write_text(CLEAN)
    with folder_of(tmp_path, {"t.csv": CLEAN, "notes.txt": "x"}) as warehouse:
        for sql in (
            f"FROM '{tmp_path}/other.csv'",
            f"FROM read_text('{tmp_path}/data/notes.txt')",
            f"COPY (SELECT 1) TO '{tmp_path}/data/t.csv'",
            "DROP VIEW t",
        ):
            with pytest.raises(WarehouseError, match=r"Permission|single query"):
                warehouse.rows(sql)
        assert rows_of(warehouse) == ROWS


def test_a_view_reads_its_files_and_no_other(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with duckdb.connect("port.duckdb") as db:
        db.execute("""COPY (SELECT 1 n) TO 'a1.parquet'; COPY (SELECT 2 n) TO 'b.parquet';
            COPY (SELECT 3 n) TO 'c.csv'; CREATE VIEW t AS FROM read_parquet(['a*.parquet'])
            UNION FROM read_csv('c.csv', header = true) UNION FROM 'a1.parquet'""")
    monkeypatch.chdir("/")
    project = write_project(tmp_path, {"db": "duckdb:///port.duckdb"})
    with open_warehouse(project.connection()) as warehouse:
        assert rows_of(warehouse) == [(1,), (3,)]
        with pytest.raises(WarehouseError, match="Permission"):
            warehouse.rows(f"FROM '{tmp_path}/b.parquet'")


def test_the_files_that_may_be_read_follow_a_changed_view(tmp_path, monkeypatch):
    monkeypatch.setattr("thoth_pipeline.warehouse.embedded.CLOCK_TICK", 0)  # so that they are kept
    warehouse = open_warehouse(write_project(tmp_path, {"db": "duckdb:///p.duckdb"}).connection())
    for n in (1, 2):
        with duckdb.connect(tmp_path / "p.duckdb") as db:
            file = f"'{tmp_path}/{n}.csv'"
            db.execute(f"COPY (SELECT {n} n) TO {file}; CREATE OR REPLACE VIEW t AS FROM {file}")
        assert rows_of(warehouse) == rows_of(warehouse) == [(n,)]
    with pytest.raises(WarehouseError, match="Permission"):
        warehouse.rows(f"FROM '{tmp_path}/1.csv'")


@pytest.mark.parametrize("folder", ["my data", "."])
def test_a_folder_is_scanned_and_stays_out_of_git(tmp_path, folder):
    (tmp_path / folder).mkdir(exist_ok=True)
    duckdb.execute(f"""COPY (SELECT n, n % 40 AS part FROM range(120000) r(n))
        TO '{tmp_path / folder}/events' (FORMAT parquet, PARTITION_BY part)""")
    project = create_project(tmp_path, new_connection(tmp_path, folder))
    for _ in range(2):
        profile = scan_connection(project, project.connection()).profile
    assert [table.row_count for table in profile.tables] == [120_000]
    assert profile.columns["main.events.part"].distinct_count == 40
    script = "git init -q && git add -An"
    staged = subprocess.check_output(script, shell=True, cwd=tmp_path, text=True)
    assert "thoth.yaml" in staged and ".parquet" not in staged


def test_json_lines_keep_their_times_and_a_struct_is_judged_by_its_fields(tmp_path):
    line = (
        '{"at": "2025-03-01 10:00:00", "none": null, "user": {"name": "Ada B%s", "plan": "pro"}}\n'
    )
    files = {
        "t.jsonl": "".join(line % ("e" * n) for n in range(9)),
        "u.jsonl": '{"a": 1}\n{"a": "Ad',
    }
    folder_of(tmp_path, files)
    project = Project.load(tmp_path)
    scan = scan_connection(project, project.connection())
    assert [c.native_type for c in scan.tables[0].columns[:2]] == ["TIMESTAMP", "VARCHAR"]
    assert scan.tables[1].error.endswith("u.jsonl has a record that is cut short, or is not JSON.")
    name, plan = scan.profile.columns["main.t.user"].fields
    assert name.personal and plan.sample_values == ("pro",)


def test_a_partition_keeps_its_leading_zeros(tmp_path):
    for code in ("00123", "20100"):
        (folder := tmp_path / f"data/t/zip={code}").mkdir(parents=True)
        duckdb.execute(f"COPY (SELECT 1 AS n) TO '{folder}/a.parquet'")
    assert rows_of(folder_of(tmp_path, {})) == [(1, "00123"), (1, "20100")]
