"""How many declared foreign keys discovery finds once they are removed, beside a simple baseline.

    python -m benchmarks.joins FOLDER... [--mistakes]

A FOLDER holds SQLite databases (*.sqlite or *.sqlite.xz) that declare their keys. Each is scored as
it is, and worn: column names without vowels, and one row in 50 lost. Then they are merged into
warehouses of up to 170 tables, where each table's name starts with its database's.
"""

import argparse
import lzma
import re
import sqlite3
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from rapidfuzz import fuzz

from benchmarks.harness import report
from tests.support.projects import write_project
from thoth_pipeline.joins.graph import effective_joins
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.sql.dialects import DIALECTS
from thoth_pipeline.text.words import without_vowels
from thoth_pipeline.warehouse.registry import open_warehouse

quote = DIALECTS["sqlite"].quote

WAREHOUSE_TABLES = 170


def worn_names(table):
    names = [column.name for column in table.columns]
    short = [re.sub("[A-Za-z]+", lambda word: without_vowels(word[0]), name) for name in names]
    folded = [name.lower() for name in short]
    return [
        new if folded.count(new.lower()) == 1 else old
        for old, new in zip(names, short, strict=True)
    ]


def declared(source):
    """A database's tables and its foreign keys."""
    with tempfile.TemporaryDirectory() as folder:
        project = project_for(source, folder)
        with open_warehouse(project.connection()) as warehouse:
            tables = [table for table in warehouse.introspect() if table.kind == "table"]
        return tables, effective_joins(project, "db", tables, None)


def strip(source, target, worn=False, prefix=""):
    """Copy the rows and no constraint. Returns the keys that rows use, and those that none does."""
    tables, joins = declared(source)
    renamed, used, unused = {}, set(), set()
    with closing(sqlite3.connect(target)) as db:
        db.execute("ATTACH ? AS source", [str(source)])
        for table in tables:
            name = quote(prefix + table.name)
            names = worn_names(table) if worn else [column.name for column in table.columns]
            pairs = list(zip(table.columns, names, strict=True))
            renamed |= {(table.name, column.name): new for column, new in pairs}
            typed = ", ".join(f"{quote(new)} {column.native_type}" for column, new in pairs)
            db.execute(f"CREATE TABLE main.{name} ({typed})")
            db.execute(f"INSERT INTO main.{name} SELECT * FROM source.{quote(table.name)}")
            if worn:
                db.execute(f"DELETE FROM main.{name} WHERE _rowid_ % 50 = 0")
        db.commit()
        for join in joins:
            child, parent = join.child.name, join.parent.name
            filled = " AND ".join(f"{quote(column)} NOTNULL" for column in join.child_columns)
            row = db.execute(f"SELECT 1 FROM source.{quote(child)} WHERE {filled}").fetchone()
            pairs = frozenset((renamed[child, a], renamed[parent, b]) for a, b in join.link[2])
            (used if row else unused).add((prefix + child, prefix + parent, pairs))
    return used, unused


def project_for(path, folder, sample_rows=None):
    profile = {"sample_rows": sample_rows} if sample_rows else {}
    return write_project(Path(folder), {"db": {"url": f"sqlite:///{path}", "profile": profile}})


def discover(path, sample_rows=None):
    """Thoth's accepted joins, and those that it leaves to review."""
    with tempfile.TemporaryDirectory() as folder:
        project = project_for(path, folder, sample_rows)
        joins = scan_connection(project, project.connection()).relationships.joins
    return [
        {(j.child.name, j.parent.name, j.link[2]) for j in joins if j.status == status}
        for status in ("accepted", "review")
    ]


def baseline(path):
    """For each column, the unique column that holds its values and has the most similar name."""
    values, unique = {}, []
    with closing(sqlite3.connect(path)) as db:
        db.text_factory = bytes
        for (table,) in db.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table'"
        ).fetchall():
            cursor = db.execute(f"SELECT * FROM {quote(table.decode())}")
            for header, cells in zip(cursor.description, zip(*cursor, strict=True), strict=False):
                column = table.decode(), header[0]
                values[column] = set(cells) - {None}
                if len(values[column]) == len(cells):
                    unique.append(column)
    found = set()
    for (table, name), own in values.items():
        similar = [
            (
                max(fuzz.ratio(name.lower(), each.lower()) for each in (key, parent, parent + key)),
                parent,
                key,
            )
            for parent, key in unique
            if own and parent != table and len(own & values[parent, key]) >= 0.95 * len(own)
        ]
        if similar and (best := max(similar))[0] >= 80 and name.lower() != "id":
            found.add((table, best[1], frozenset([(name, best[2])])))
    return found


def databases(folder):
    return sorted([*folder.glob("*.sqlite"), *folder.glob("*.sqlite.xz")])


def unpacked(path, folder):
    if path.suffix != ".xz":
        return path.resolve()
    target = folder / path.parent.name / path.stem
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(lzma.decompress(path.read_bytes()))
    return target


def layout(source):
    """The widths of its tables, which a translation keeps, and the names of its columns."""
    tables = declared(source)[0]
    names = {(t.name.lower(), c.name.lower()) for t in tables for c in t.columns}
    return sorted(len(table.columns) for table in tables), names


def warehouses(layouts):
    """Groups of databases in which no two have the same rows, as a translation and its original."""
    groups = []
    for source, (shape, _) in layouts.items():
        for members, shapes in groups:
            if shape not in shapes and sum(map(len, [shape, *shapes])) <= WAREHOUSE_TABLES:
                members.append(source)
                shapes.append(shape)
                break
        else:
            groups.append(([source], [shape]))
    return [members for members, _ in groups if len(members) > 1]


def strip_all(sources, target, worn):
    prefixed = len(sources) > 1
    keys = [strip(each, target, worn, f"{each.stem}_" * prefixed) for each in sources]
    return [set().union(*sets) for sets in zip(*keys, strict=True)]


def summarize(label, results, **targets):
    """`results` holds, for each database, the joins found and the true ones."""
    right = sum(len(found & truth) for found, truth in results)
    f1 = statistics.mean(2 * len(f & t) / (len(f) + len(t)) for f, t in results)
    report(f"{label}: mean F1", f1, at_least=targets.get("f1"))
    precision = right / max(1, sum(len(found) for found, _ in results))
    report(f"{label}: precision", precision, at_least=targets.get("precision"))
    report(f"{label}: recall", right / sum(len(truth) for _, truth in results))


def list_mistakes(name, found, truth):
    for link in sorted(found ^ truth, key=str):
        print(name, "missed" if link in truth else "wrong", *link[:2], *link[2])


def score(label, groups, worn, mistakes):
    ours, theirs, to_review = [], [], 0
    for sources in groups:
        with tempfile.TemporaryDirectory() as scratch:
            bare = Path(scratch) / "bare.sqlite"
            truth, unused = strip_all(sources, bare, worn)
            if not truth:
                continue
            accepted, review = discover(bare)
            ours.append((accepted - unused, truth))
            theirs.append((baseline(bare) - unused, truth))
            to_review += len(review)
        if mistakes:
            list_mistakes(sources[0].stem, *ours[-1])
    if ours:
        summarize(
            f"{label}, {len(ours)} databases", ours, f1=0.92 if worn else 0.95, precision=0.97
        )
        report(f"{label}: joins to review per database", to_review / len(ours))
        summarize(f"{label}, by containment and similar names", theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--mistakes", action="store_true", help="list wrong and missed joins")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        paths = databases(folder)
        print(folder)
        with tempfile.TemporaryDirectory() as scratch:
            sources = [unpacked(path, Path(scratch)) for path in paths]
            alone = [[source] for source in sources]
            score("plain", alone, False, arguments.mistakes)
            score("worn", alone, True, arguments.mistakes)
            score("merged", warehouses({s: layout(s) for s in sources}), False, arguments.mistakes)


if __name__ == "__main__":
    main()
