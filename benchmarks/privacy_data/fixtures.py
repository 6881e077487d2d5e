"""Applications' own fixtures as SQLite tables: FORMAT TARGET FILE..."""

import json
import re
import sqlite3
import sys
from collections import defaultdict
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import yaml


def django(path):
    for record in (json.loads if path.suffix == ".json" else yaml.safe_load)(path.read_text()):
        table = record["model"].lower().replace(".", "_")
        # A list of keys is a table of its own in the database.
        fields = {k: v for k, v in record["fields"].items() if not isinstance(v, list)}
        yield table, {"id": record.get("pk"), **fields}


def rails(path):
    text = re.sub(r"<%=.*?%>", "2024-05-06", path.read_text())  # dates such as 2.days.ago
    with suppress(yaml.YAMLError, AttributeError):  # it is made by a program
        rows = yaml.safe_load(re.sub(r"<%.*?%>|!binary", "", text)).values()
        yield from ((path.stem, row) for row in rows if isinstance(row, dict))


def plain(path):
    for table, rows in json.loads(path.read_text()).items():
        yield from ((table, row) for row in rows if isinstance(row, dict))


def inserts(path):
    """The literals of each INSERT that names its columns."""
    import sqlglot
    from sqlglot import exp

    text = re.sub(r"(?m)^\s*(--|\\).*", "", path.read_text(errors="replace"))
    for statement in re.findall(r"(?is)\binsert\s+into\s(?:[^';]|'[^']*')*", text):
        with suppress(sqlglot.errors.SqlglotError, AttributeError):
            tree = sqlglot.parse_one(statement, "postgres")
            names = [column.name for column in tree.this.expressions]
            for row in tree.expression.expressions if names else ():
                cells = (
                    c.to_py() if isinstance(c, exp.Literal | exp.Boolean) else None
                    for c in row.expressions
                )
                plain = (float(c) if isinstance(c, Decimal) else c for c in cells)
                yield tree.this.this.name, dict(zip(map(str.lower, names), plain, strict=False))


def workbook(path):
    import openpyxl

    for sheet in openpyxl.load_workbook(path, read_only=True, data_only=True):
        names, *rows = [*sheet.values] or [()]
        for row in rows[2:]:  # after a title and a row of captions
            pairs = zip(names, row, strict=False)
            if cells := {k.lower(): v for k, v in pairs if k and v not in (None, "")}:
                yield sheet.title.replace(" ", "_"), cells


def declared(values):
    kinds = {type(value) for value in values}
    if kinds <= {bool} or kinds <= {int} or kinds <= {int, float}:
        return "BOOLEAN" if kinds == {bool} else "INTEGER" if kinds == {int} else "REAL"
    texts = list(map(str, values))
    if all(re.match(r"\d{4}-\d\d-\d\d", text) for text in texts):
        return "DATE" if max(map(len, texts)) == 10 else "DATETIME"
    return "DECIMAL" if all(re.fullmatch(r"-?\d+\.\d+", text) for text in texts) else "TEXT"


def cell(value):
    if isinstance(value, dict | list):
        return json.dumps(value, default=str)
    return value if isinstance(value, int | float | None) else str(value)


read, target, *paths = sys.argv[1:]
tables = defaultdict(list)
for path in paths:
    for table, row in globals()[read](Path(path)):
        tables[table].append(row)
with sqlite3.connect(target) as db:
    for table, rows in tables.items():
        names = list(dict.fromkeys(name for row in rows for name in row))
        held = {name: [row[name] for row in rows if row.get(name) is not None] for name in names}
        columns = [f'"{name}" {declared(held[name])}' for name in names]
        key = ["PRIMARY KEY (id)"] if len(held.get("id", ())) == len(rows) else []
        db.execute(f'CREATE TABLE "{table}" ({", ".join(columns + key)})')
        db.executemany(
            f'INSERT OR IGNORE INTO "{table}" VALUES ({", ".join("?" * len(names))})',
            ([cell(row.get(name)) for name in names] for row in rows),
        )
