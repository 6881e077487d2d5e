"""DuckDB answering in another dialect, for the engines that cannot run here.

It shows that Thoth's SQL parses in that dialect and means what it should. It proves nothing about
the vendor's server.
"""

import duckdb
import sqlglot
from sqlglot import exp

OFFLINE = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


def new_database(name):
    db = duckdb.connect(config=OFFLINE)
    db.execute(f"ATTACH ':memory:' AS {name}")
    return db


def translate(tree):
    """To DuckDB's SQL. A sample is by rows, because a test's table is less than one block."""
    for sample in tree.find_all(exp.TableSample):
        sample.set("method", exp.var("BERNOULLI"))
    for reference in tree.find_all(exp.Reference):
        reference.find(exp.Table).set("catalog", None)
    for ordered in tree.find_all(exp.Ordered):
        if isinstance(tree, exp.Create):
            ordered.replace(ordered.this)
    return tree.sql("duckdb", unsupported_level=sqlglot.ErrorLevel.IGNORE)
