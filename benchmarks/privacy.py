"""What a scan hides by default, on the labelled columns of real applications' databases.

    bash benchmarks/privacy_data/gather.sh FOLDER
    python -m benchmarks.privacy FOLDER set_aside|second|third|fitted

A personal column leaks if the scan stores one of its values, or a probe returns one of its cells
unchanged. Any other is lost if a probe returns none.
"""

import sqlite3
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

from tests.support.projects import write_project
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.scanning.pipeline import scan_connection

ROWS = 1000


def read_labels(part):
    """By database, table and column: whether it is personal."""
    labels = defaultdict(dict)
    for line in Path(__file__).with_name("privacy_data").joinpath(f"{part}.txt").open():
        if line.startswith("["):
            tables = labels[line.strip("[]\n")]
        elif line.strip() and not line.startswith("#"):
            table, _, names = line.partition(": ")
            tables[table] = {name.lstrip("!"): name[0] == "!" for name in names.split()}
    return labels


def wrong_columns(database, tables, folder):
    project = write_project(folder, {"db": f"sqlite:///{database}"})
    scan_connection(project, project.connection())
    catalog = open_catalog(project)
    with closing(sqlite3.connect(database)) as source:
        for table, labels in tables.items():
            names = ", ".join(f'"{name}"' for name in labels)
            sql = f'SELECT {names} FROM "{table}" LIMIT {ROWS}'
            got = run_probe(project, "db", sql, row_limit=ROWS).rows
            pairs = list(zip(source.execute(sql), got, strict=False))
            for at, (name, personal) in enumerate(labels.items()):
                filled = [(str(a[at]), str(b[at])) for a, b in pairs if a[at] not in (None, "")]
                assert filled, f"{table}.{name} is labelled, but empty"
                column = catalog.column(f'"{table}"."{name}"')[1]
                is_shown = any(true == shown for true, shown in filled)
                if personal == (is_shown or (personal and bool(column.sample_values))):
                    yield f"{table}.{name}", personal, column.personal


def main(folder, part):
    labelled, wrong = Counter(), Counter()
    for name, tables in read_labels(part).items():
        labelled.update(personal for labels in tables.values() for personal in labels.values())
        with tempfile.TemporaryDirectory() as scratch:
            database = Path(folder, f"{name}.sqlite").resolve()
            for column, personal, kind in wrong_columns(database, tables, Path(scratch)):
                wrong[personal] += 1
                print(f"leaked {name}: {column}" if personal else f"lost {name}: {column} ({kind})")
    for verb, personal in (("hidden", True), ("kept", False)):
        right, total = labelled[personal] - wrong[personal], labelled[personal]
        print(f"{verb} {right} of {total} = {right / total:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
