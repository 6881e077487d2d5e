"""Opening a DuckDB database so that it can read the files behind its views, and no other."""

import glob
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock

import duckdb
import sqlglot
from sqlglot import exp

from thoth_pipeline.project.derived import Cache
from thoth_pipeline.sql.dialects.duckdb import DIALECT
from thoth_pipeline.warehouse.embedded import change_token
from thoth_pipeline.warehouse.files.queries import literal

SETTINGS = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
READERS = "(?i)read_(csv|json|ndjson|parquet)|parquet_scan"
VIEWS_OF_FILES = rf"""
SELECT sql FROM duckdb_views() WHERE NOT internal
AND regexp_matches(sql, '{READERS}|\.(csv|tsv|parquet|json|jsonl|ndjson)\b')
"""
LOCK = """
SET enable_external_access = false;
SET allowed_configs = ['memory_limit', 'Calendar', 'TimeZone'];
SET lock_configuration = true
"""
_opening = Lock()
_view_files = Cache[set[str]]()


def connect(
    database: Path, folders: Sequence[Path], files: Sequence[Path] | None = None
) -> duckdb.DuckDBPyConnection:
    """Without `files`, those that its views name. A relative path starts in one of `folders`."""
    with _opening:  # a process's connections to one file share their settings
        db = duckdb.connect(database, read_only=True, config={**SETTINGS})
        try:
            if db.execute("SELECT current_setting('lock_configuration')").fetchone() != (True,):
                _lock(db, database, folders, files)
        except BaseException:
            db.close()
            raise
    return db


def _lock(
    db: duckdb.DuckDBPyConnection,
    database: Path,
    folders: Sequence[Path],
    files: Sequence[Path] | None,
) -> None:
    if files is None:
        allowed = {path for name in _named_by_views(db, database) for path in _paths(name, folders)}
    else:
        allowed = {spelling for file in map(str, files) for spelling in (file, glob.escape(file))}
    db.execute(f"SET GLOBAL file_search_path = {literal(','.join(map(str, folders)))}")
    db.execute(f"SET allowed_paths = [{', '.join(map(literal, sorted(allowed)))}]; {LOCK}")


def _named_by_views(db: duckdb.DuckDBPyConnection, database: Path) -> set[str]:
    """Kept until the file changes: listing views takes DuckDB longer than a small query does."""

    def read(_: object) -> set[str]:
        return {name for (sql,) in db.execute(VIEWS_OF_FILES).fetchall() for name in _named(sql)}

    database = database.resolve()
    token = change_token([database, Path(f"{database}.wal")])
    return _view_files.get(database, token, read, usable=lambda _: token is not None)


def _paths(name: str, folders: Sequence[Path]) -> Iterator[str]:
    for folder in () if "://" in name else folders:
        pattern = str(folder / Path(name).expanduser())
        if found := glob.glob(pattern, recursive=True):  # noqa: PTH207 (it may be absolute)
            yield from (name, pattern, *found)
            return


@lru_cache(maxsize=4096)
def _named(view: str) -> tuple[str, ...]:
    """The paths and patterns in `FROM 'a.csv'` and `FROM read_parquet(['b/*.parquet'])`."""
    try:
        tables = sqlglot.parse_one(view, dialect=DIALECT.sqlglot_name).find_all(exp.Table)
    except sqlglot.errors.SqlglotError:
        return ()
    names = []
    for source in (table.this for table in tables):
        if isinstance(source, exp.Identifier):
            names += [source.name] * ("." in source.name)
        elif isinstance(source, exp.Func) and re.match(READERS, source.sql(DIALECT.sqlglot_name)):
            given = source.expressions[:1] if isinstance(source, exp.Anonymous) else ()
            for first in given or list(source.iter_expressions())[:1]:
                names += (each.name for each in first.find_all(exp.Literal) if each.is_string)
    return tuple(names)
