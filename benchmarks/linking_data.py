"""Questions with their databases, as scanned projects.

The public data is one folder, which holds:

- `linking/spider/` and `linking/bird/`: `dbs/<name>.sqlite.xz`, and `questions.jsonl` with lines
  `{db, question, evidence?, sql, tables, columns}`. The last two are what the reference SQL reads,
  in lower case. Spider also has `train.jsonl`, about other databases.
- `warehouses/`: the schemas of BEAVER and Spider 2.0 as `<name>.json.xz`, and `questions.jsonl`
  with lines `{db, question, tables}`.
- `applications/`: databases of real applications with their declared keys, as `<name>.sqlite.xz`.

Few large schemas are public, so `linking_schemas/` holds invented ones, with their questions.
There, a table's line lists its columns, the key first, and `column>table` is a reference.
"""

import json
import lzma
import re
import sqlite3
from contextlib import closing
from functools import cache
from itertools import cycle
from pathlib import Path
from zlib import crc32

import yaml

from tests.support.projects import write_project
from thoth_pipeline.model.structure import Column, ForeignKey, Table
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.store import list_scans
from thoth_pipeline.scan_store.writing import write_scan
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.sql.dialects import DIALECTS

UNION = "union"
HELD_OUT = (
    *("noaa", "ghcn", "new_york", "firebase", "bls", "google_dei", "epa_", "amazon", "government"),
    *("financial", "thrombosis"),
    *("fineract", "ispyb"),
    *("invented_city", "invented_hotels", "invented_league", "invented_marketplace"),
    *("invented_publisher", "invented_railway"),
)
"""Parts of the names of databases: Spider 2.0's, BIRD's, the applications' and our own."""
NEVER_OPENED = {
    "sqlite": "sqlite:///none.sqlite",
    "mysql": "mysql://none@127.0.0.1/",
    "bigquery": "bigquery://none?endpoint=http://127.0.0.1&anonymous=true",
    "snowflake": "snowflake://none@none/NONE?host=127.0.0.1",
}
TYPES = {"time": "DATE|TIME", "boolean": "BOOL", "number": r"\w*INT|NUM|DEC|FLOAT|DOUBLE|REAL"}
quote = DIALECTS["sqlite"].quote


def read_questions(path):
    lines = [json.loads(line) for line in path.read_text().splitlines() if line.strip()]
    return [
        line | {"text": f"{line['question']} {line.get('evidence', '')}".strip()}
        for line in lines
        if line.get("columns") != []
    ]


def application_questions():
    written = yaml.safe_load(Path(__file__).with_name("linking_applications.yaml").read_text())
    return [
        {"db": name, "text": text, "tables": tables.split()}
        for name, questions in written.items()
        for text, tables in questions.items()
    ]


@cache
def invented_schemas():
    paths = sorted(Path(__file__).with_name("linking_schemas").glob("*.yaml"))
    return {f"invented_{p.stem}": yaml.load(p.read_bytes(), yaml.CSafeLoader) for p in paths}


def invented_questions():
    return [
        {"db": name, "text": question["ask"], "tables": question["reads"].lower().split()}
        for name, schema in invented_schemas().items()
        for question in schema["questions"]
    ]


def is_held_out(line):
    """Whether a question is kept from the fit, so that it can be scored.

    Databases that share tables stay together. BEAVER has one database, so its questions are halved.
    """
    if line["db"].startswith("beaver"):
        return crc32(line["question"].encode()) % 2 == 0
    return any(name in line["db"] for name in HELD_OUT)


def database_names(data):
    return sorted(path.name.split(".")[0] for path in (data / "dbs").glob("*.sqlite.xz"))


def scanned_project(folder, data, alone, together, *, keys=True):
    """A connection for each database in `alone`, and `union`: all of `together`, as db__table."""
    urls = {name: f"sqlite:///{name}.sqlite" for name in (*alone, *[UNION][: len(together)])}
    project = write_project(folder, urls)
    if list_scans(project, list(urls)[-1]):
        return project
    source = folder / "source.db"
    for name in sorted({*alone, *together}):
        source.write_bytes(lzma.decompress((data / "dbs" / f"{name}.sqlite.xz").read_bytes()))
        if name in together:
            copy_tables(source, folder / f"{UNION}.sqlite", f"{name.lower()}__", keys)
        if name in alone and keys:
            source.rename(folder / f"{name}.sqlite")
        elif name in alone:
            copy_tables(source, folder / f"{name}.sqlite", "", keys)
    for connection in project.connections.values():
        scan_connection(project, connection)
    return project


def copy_tables(source, target, prefix, keys, rows=True):
    with closing(sqlite3.connect(target)) as db:
        db.execute("PRAGMA synchronous = OFF")
        db.execute("ATTACH ? AS source", (str(source),))
        listed = "SELECT name FROM source.sqlite_master WHERE type = 'table'"
        for (table,) in db.execute(f"{listed} AND name NOT LIKE 'sqlite_%'").fetchall():
            columns = db.execute("SELECT name, type FROM pragma_table_info(?, 'source')", (table,))
            parts = [f"{quote(name)} {kind}" for name, kind in columns]
            parts += constraints(db, table, prefix) if keys else []
            copy = f"main.{quote(prefix + table)}"
            db.execute(f"CREATE TABLE {copy} ({', '.join(parts)})")
            db.execute(f"INSERT INTO {copy} SELECT * FROM source.{quote(table)} WHERE {rows}")
        db.commit()


def constraints(db, table, prefix):
    def listed(names):
        return f"({', '.join(map(quote, names))})"

    key = "SELECT name FROM pragma_table_info(?, 'source') WHERE pk ORDER BY pk"
    if names := [name for (name,) in db.execute(key, (table,))]:
        yield f"PRIMARY KEY {listed(names)}"
    pairs = db.execute("SELECT * FROM pragma_foreign_key_list(?, 'source')", (table,)).fetchall()
    for number in {pair[0] for pair in pairs}:
        _, _, parents, own, targets, *_ = zip(*(p for p in pairs if p[0] == number), strict=True)
        referred = listed(targets) if targets[0] else ""
        yield f"FOREIGN KEY {listed(own)} REFERENCES {quote(prefix + parents[0])} {referred}"


def plain(name):
    return name.replace('"', "").lower()


def warehouse_project(folder, data):
    """A connection for each `<name>.json.xz`, with a scan that has structure and no profile."""
    packed = {path.name.split(".")[0]: path for path in sorted(data.glob("*.json.xz"))}
    if (folder / "thoth.yaml").exists():
        return Project.load(folder)
    schemas = {name: json.loads(lzma.decompress(p.read_bytes())) for name, p in packed.items()}
    urls = {name: NEVER_OPENED[schema["driver"]] for name, schema in schemas.items()}
    project = write_project(folder, urls, linking={"probe_values": False})
    for name, schema in schemas.items():
        write_scan(project, project.connection(name), list(map(_table, schema["tables"])))
    return project


def declared_project(folder, data):
    """A connection for each application, with a scan of only what its database declares."""
    if (folder / "thoth.yaml").exists():
        return Project.load(folder)
    paths = {path.name.split(".")[0]: path for path in sorted(data.rglob("*.xz"))}
    project = write_project(folder, {name: f"sqlite:///{name}.sqlite" for name in paths})
    for (name, path), archived in zip(paths.items(), cycle((True, False))):
        (folder / "full.db").write_bytes(lzma.decompress(path.read_bytes()))
        copy_tables(folder / "full.db", folder / f"{name}.sqlite", "", keys=True, rows=False)
        if archived:  # as warehouses do, some keep a copy of every table
            copy_tables(
                folder / "full.db", folder / f"{name}.sqlite", "old_", keys=False, rows=False
            )
        scan_connection(project, project.connection(name))
    return project


def invented_project(folder, *, keys=True):
    """A connection for each invented schema, with a scan that has only names."""
    if (folder / "thoth.yaml").exists():
        return Project.load(folder)
    urls = dict.fromkeys(invented_schemas(), "postgresql://none@127.0.0.1/none")
    project = write_project(folder, urls, linking={"probe_values": False})
    for name, schema in invented_schemas().items():
        tables = [_invented_table(table, schema["tables"], keys) for table in schema["tables"]]
        write_scan(project, project.connection(name), tables)
    return project


def _invented_table(name, lines, keys):
    def place(table):
        db, _, name = table.rpartition(".")
        return db or None, name

    def reference(own, parent):
        (db, table), key = place(parent), re.split("[ >]", lines[parent])[0]
        return ForeignKey(from_column=own, to_catalog=None, to_db=db, to_table=table, to_column=key)

    parents = dict(column.partition(">")[::2] for column in lines[name].split())
    text = {"native_type": "text", "normalized_type": "text", "dimension_type": "string"}
    return Table(
        catalog=None,
        db=place(name)[0],
        name=place(name)[1],
        columns=[Column(name=column, **text) for column in parents],
        foreign_keys=[reference(*pair) for pair in parents.items() if keys and pair[1]],
    )


def _table(given):
    columns = [
        Column(
            name=c["name"],
            native_type=c["type"],
            normalized_type=c["type"].lower(),
            dimension_type=next(
                (kind for kind, start in TYPES.items() if re.match(start, c["type"].upper())),
                "string",
            ),
            primary_key=c["key"],
            comment=c["comment"],
        )
        for c in given["columns"]
    ]
    place = {"to_catalog": given["catalog"], "to_db": given["db"]}
    keys = [
        ForeignKey(from_column=own, to_table=parent, to_column=target, **place)
        for own, parent, target in given["references"]
    ]
    names = {part: given[part] for part in ("catalog", "db", "name")}
    return Table(**names, columns=columns, foreign_keys=keys)


def family(table):
    """Tables whose names differ only in digits are one answer."""
    return re.sub(r"[\d*]+(_[\d*]+)*", "*", plain(table).replace("`", ""))
