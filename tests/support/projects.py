"""Databases and project folders to test on."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from thoth_pipeline.project.documents import dump_yaml
from thoth_pipeline.project.folder import Project

CASES = Path(__file__).parents[1] / "cases"
SHOP = (CASES / "shop.sql").read_text()
ENGINES = ("sqlite", "duckdb", "postgres")
THT = Path(sys.executable).with_name("tht")
PROGRAMS = Path(__file__).parents[2] / ".venv-programs" / "bin"


def require(found, what):
    """Skip a test on a machine that lacks a program, except in CI, where that is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def run_script(url, script):
    """Write to a test database, as its owner would."""
    engine, _, path = url.partition(":///")
    if engine == "sqlite":
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script)
    elif engine == "duckdb":
        import duckdb

        with duckdb.connect(path) as db:
            db.execute(script)
    else:
        import psycopg

        with psycopg.connect(url, autocommit=True) as db:
            db.execute(script)


def alter(project, script, connection=None):
    run_script(project.connection(connection).settings.url.get_secret_value(), script)


def write_project(folder, connections, **sections):
    """`connections` maps a name to a URL or to its settings."""
    connections = {n: {"url": c} if isinstance(c, str) else c for n, c in connections.items()}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "thoth.yaml").write_text(dump_yaml({"connections": connections, **sections}))
    return Project.load(folder)


def tht(project, *arguments, stdin="", code=0):
    """Run the installed command in a project or a folder, and check its exit code."""
    done = subprocess.run(
        [THT, *map(str, arguments)],
        cwd=project.root if isinstance(project, Project) else project,
        input=stdin,
        capture_output=True,
        text=True,
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done


def stored_bytes(project):
    return b"".join(p.read_bytes() for p in project.derived_dir.rglob("*") if p.is_file())
