"""All of `tht scan` beside the cost of only reading the same database.

    python -m benchmarks.scan [--scale 1] [--tables 2000] [tpch] [many] [shared] [rescan] [files]

`tpch`, `many` and `shared` each also run a smaller size, to show how time grows.
"""

import argparse
import json
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import duckdb
import psycopg
import sqlalchemy

from benchmarks import tpch
from benchmarks.harness import median_seconds, report, run, seconds
from tests.support.postgres import create_database, postgres_programs, postgres_server
from tests.support.projects import THT, write_project

WORDS = ["amber", "brisk", "cedar", "delta", "ember", "fjord", "grove", "haven", "inlet", "kelp"]
# How many distinct values each column of `create_shared` has.
CODES = [5, 10, 20, 35, 50, 100, 150, 200]
SMALL_INTEGERS = [2, 3, 5, 7, 12, 24, 50, 100]
# From a small process, because a child starts with the peak memory of its parent.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Scanned(NamedTuple):
    seconds: float
    gigabytes: float
    joins: set


def measured(*command, cwd):
    """A program's seconds and its peak gigabytes."""
    elapsed, kilobytes = map(float, run(sys.executable, "-Sc", MEASURE, *command, cwd=cwd).split())
    return elapsed, kilobytes / 2**20


def scan(url, *flags):
    """A first scan, in a new project."""
    with tempfile.TemporaryDirectory() as folder:
        write_project(Path(folder), {"db": url})
        cost = measured(THT, "scan", *flags, cwd=folder)
        listed = json.loads(run(THT, "joins", "list", "--json", cwd=folder))
    return Scanned(*cost, set(map(_pairs, filter(_accepted, listed))))


def _accepted(join):
    return join["status"] == "accepted"


def _pairs(join):
    return frozenset(zip(join["from_columns"], join["to_columns"], strict=True))


def median_scan(url, *flags):
    return sorted((scan(url, *flags) for _ in range(3)), key=lambda each: each.seconds)[1]


def copy_out(url):
    psql = shutil.which("psql") or postgres_programs() / "psql"
    commands = [f"--command=COPY {table} TO STDOUT (FORMAT binary)" for table in tpch.TABLES]
    subprocess.run([psql, "-qX", *commands, url], stdout=subprocess.DEVNULL, check=True)


def time_tpch(server, scale):
    large, small = create_database(server), create_database(server)
    tpch.load(large, scale)
    tpch.load(small, scale / 10)
    floor = median_seconds(lambda: copy_out(large), 3)
    report(f"TPC-H {scale:g} in PostgreSQL: binary COPY of every table", floor, "s")
    keys = {frozenset(zip(own, its, strict=True)) for _, own, _, its in tpch.FOREIGN_KEYS}
    for flags, target in (((), 0.2), (("--exact",), 1.25)):
        command, found = " ".join(("tht scan", *flags)), median_scan(large, *flags)
        report(f"  {command}", found.seconds, "s")
        report("    to COPY", found.seconds / floor, "x", at_most=target)
        report("    keys found", len(found.joins & keys), at_least=len(keys))
        report("    other joins accepted", len(found.joins - keys))
        _report_growth(found, scan(small, *flags), "a tenth of the rows", 10)


def create_many(url, count):
    """Tables of 20 columns and 200 rows, each with two undeclared keys to earlier ones."""
    chance = random.Random(0)
    word = f"(ARRAY{WORDS})[1 + (random() * {len(WORDS) - 1})::int]"
    values = [
        *["(random() * 1000)::int"] * 4,
        *["(random() * 9999)::numeric(10, 2)"] * 3,
        *[word] * 3,
        *[f"{word} || '-' || (random() * 100000)::int"] * 3,
        *["date '2020-01-01' + (random() * 1500)::int"] * 2,
        "timestamp '2020-01-01' + (random() * 1e8)::int * interval '1 s'",
        "random() < 0.5",
    ]
    names = [f"{'_'.join(chance.sample(WORDS, 2))}_t{number}" for number in range(count)]
    with psycopg.connect(url, autocommit=True) as db:
        db.execute("SELECT setseed(0)")
        for number, name in enumerate(names):
            parents = chance.sample(names[: max(number, 2)], 2)
            columns = [
                "n AS id",
                *(f"1 + (random() * 199)::int AS {parent}_id" for parent in parents),
                *(f"{sql} AS {chance.choice(WORDS)}_{at}" for at, sql in enumerate(values)),
            ]
            db.execute(
                f"CREATE TABLE {name} AS SELECT {', '.join(columns)} FROM generate_series(1, 200) n"
            )
        db.execute("ANALYZE")


def create_shared(url, count):
    """Like `create_many`, but every table holds the same codes and small integers."""
    chance = random.Random(0)
    with psycopg.connect(url, autocommit=True) as db:
        db.execute("SELECT setseed(0)")
        for number in range(count):
            parents = chance.sample(range(max(number, 2)), 2)
            columns = [
                "n AS id",
                *(f"1 + (random() * 199)::int AS t{parent}_id" for parent in parents),
                *(f"md5((n % {size})::text) AS code_{at}" for at, size in enumerate(CODES)),
                *(f"n % {size} AS number_{at}" for at, size in enumerate(SMALL_INTEGERS)),
                "date '2020-01-01' + n AS day",
            ]
            db.execute(
                f"CREATE TABLE t{number} AS"
                f" SELECT {', '.join(columns)} FROM generate_series(1, 200) n"
            )
        db.execute("ANALYZE")


def reflect(url):
    engine = sqlalchemy.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    sqlalchemy.MetaData().reflect(engine)
    engine.dispose()


def time_many(server, count, create, kind):
    large, small = create_database(server), create_database(server)
    create(large, count)
    create(small, count // 5)
    floor, found = median_seconds(lambda: reflect(large), 3), scan(large)
    report(f"{count:,} tables {kind}: MetaData.reflect", floor, "s")
    report("  tht scan", found.seconds, "s")
    report("    to reflect", found.seconds / floor, "x", at_most=8)
    _report_growth(found, scan(small), "a fifth of the tables", 5)


def time_rescan(server, count):
    """After one insert, with the writer gone and with its session still open."""
    create_shared(url := create_database(server), count)
    with tempfile.TemporaryDirectory() as folder:
        write_project(Path(folder), {"db": url})

        def rescan(table, *, stays):
            with psycopg.connect(url, autocommit=True) as db:
                db.execute(f"CREATE TEMP TABLE one AS TABLE t{table} LIMIT 1")
                db.execute(f"UPDATE one SET id = 201; INSERT INTO t{table} TABLE one")
                if not stays:
                    db.close()
                return measured(THT, "scan", cwd=folder)[0]

        first, _ = measured(THT, "scan", cwd=folder)
        report(f"{count:,} tables that share values: the first scan", first, "s")
        tables = iter(random.Random(0).sample(range(count), 6))
        for stays, when in ((False, "after one insert"), (True, "whose session is still open")):
            again = statistics.median(rescan(next(tables), stays=stays) for _ in range(3))
            report(f"  a rescan {when}", again, "s")
            report("    to the first scan", again / first, "x", at_most=0.25)


def _report_growth(large, small, smaller, factor):
    report(f"    to the same on {smaller}", large.seconds / small.seconds, "x", at_most=factor)
    report("    peak memory", large.gigabytes, "GB", at_most=2)


def read_sqlite(path):
    with closing(sqlite3.connect(path)) as db:
        for table in tpch.TABLES:
            for _ in db.execute(f"SELECT * FROM {table}"):
                pass


def count_duckdb(path):
    with duckdb.connect(path, read_only=True) as db:
        for table in tpch.TABLES:
            db.execute(f"SELECT count(DISTINCT COLUMNS(*)) FROM {table}").fetchall()


def time_files(scale):
    baselines = {
        "sqlite": (scale / 4, "every row read in Python", read_sqlite),
        "duckdb": (scale, "COUNT(DISTINCT) of every column", count_duckdb),
    }
    for engine, (size, baseline, read) in baselines.items():
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/tpch.{engine}"
            tpch.load(url := f"{engine}:///{path}", size)
            floor = seconds(lambda: read(path))  # noqa: B023 (called at once)
            report(f"TPC-H {size:g} in {engine}: {baseline}", floor, "s")
            for flags in ((), ("--exact",)):
                found = scan(url, *flags)
                report(f"  {' '.join(('tht scan', *flags))}", found.seconds, "s")
                report("    to that", found.seconds / floor, "x")
                report("    peak memory", found.gigabytes, "GB", at_most=2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["tpch", "many", "shared", "rescan", "files"])
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--tables", type=int, default=2000)
    given = parser.parse_args()
    with postgres_server() as server:
        if "tpch" in given.parts:
            time_tpch(server, given.scale)
        if "many" in given.parts:
            time_many(server, given.tables, create_many, "of 20 columns and 200 rows")
        if "shared" in given.parts:
            time_many(server, given.tables, create_shared, "that share values")
        if "rescan" in given.parts:
            time_rescan(server, given.tables)
    if "files" in given.parts:
        time_files(given.scale)


if __name__ == "__main__":
    main()
