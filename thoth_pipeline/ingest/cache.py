"""Profiles of single tables, kept so that a scan can resume and a rescan can skip.

Each run appends to a journal of its own in .thoth/profile/<connection>/, one line per table.
The journal ends in `.open` until its scan is finished, and then in `.done`.
"""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import IO

from thoth_pipeline.model.structure import Table
from thoth_pipeline.profile.overrides import PrivacyFile, privacy_lock, read_privacy_file
from thoth_pipeline.profile.table import TableResult
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan.store import content_version
from thoth_pipeline.warehouse.base import Warehouse

FORMAT = 1
"""A line in any other is ignored. Raise it when the figures or the privacy rules change."""
RESUME_SECONDS = 6 * 3600
"""After that, what an interrupted scan read is too old to pass for part of a new one."""
NO_PROOF = b"-" * 16


class ProfileCache:
    """A line holds a hash of the table and the settings, a hash of the engine's token, and JSON."""

    def __init__(
        self,
        warehouse: Warehouse,
        tables: Sequence[Table],
        exact: bool,
        privacy: PrivacyFile,
        journal: IO[bytes],
    ) -> None:
        self.privacy, self._journal = privacy, journal
        connection, settings = warehouse.connection, warehouse.connection.settings.profile
        release = FORMAT, version("thoth-pipeline")
        source = connection.redact(connection.url.render_as_string())
        basis = content_version(
            [release, source, exact, settings.sample_rows, settings.seed, privacy]
        )
        self._keys = {
            t.ref: content_version([basis, t.ref, t.kind, t.columns]).encode() for t in tables
        }
        # Taken before any row is read, so that a change during the scan shows in the next.
        self._tokens = {
            self._keys[ref]: content_version([token]).encode()
            for ref, token in warehouse.change_tokens(tables).items()
        }
        self._wanted = set(self._keys.values())
        self._kept: dict[bytes, tuple[bytes, bool]] = {}

    def load(self, journal: Path) -> None:
        interrupted = journal.suffix == ".open"
        resumes = interrupted and time.time() - journal.stat().st_mtime < RESUME_SECONDS
        with journal.open("rb") as lines:
            for line in lines:
                key, token = line[:16], line[17:33]
                proven = self._tokens.get(key) == token
                if key in self._wanted and (proven or resumes):
                    self._kept[key] = line, proven

    def get(self, table: Table) -> TableResult | None:
        """If the table is proven unchanged, or an interrupted scan has just read it."""
        line, proven = self._kept.pop(self._keys[table.ref], (b"", False))
        if not line.endswith(b"\n"):  # absent, or torn by a kill
            return None
        with suppress(ValueError):
            result = TableResult.model_validate_json(line[34:])
            if proven:
                self._journal.write(line)
            return result
        return None

    def put(self, table: Table, result: TableResult) -> None:
        key = self._keys[table.ref]
        content = result.model_dump_json(exclude_defaults=True).encode()
        token = NO_PROOF if result.warnings else self._tokens.get(key, NO_PROOF)  # try it again
        self._journal.write(b"%s %s %s\n" % (key, token, content))


@contextmanager
def open_cache(
    project: Project, warehouse: Warehouse, tables: Sequence[Table], *, exact: bool
) -> Iterator[ProfileCache]:
    name = warehouse.connection.name
    folder = _folder(project, name)
    # A later override deletes the folder, and what is appended from then on goes nowhere.
    with privacy_lock(project, name):
        privacy = read_privacy_file(project, name)
        folder.mkdir(parents=True, exist_ok=True)
        earlier = sorted(folder.iterdir())
        journal = (folder / f"{time.time_ns()}-{secrets.token_hex(4)}.open").open("ab", 0)
    with journal:
        cache = ProfileCache(warehouse, tables, exact, privacy, journal)
        for path in earlier:
            with suppress(FileNotFoundError):
                cache.load(path)
        yield cache


def finish(project: Project, connection: str) -> None:
    """From now on, only proof keeps a table's profile in use. The caller holds the privacy lock."""
    folder = _folder(project, connection)
    for path in list(folder.glob("*.done")):
        path.unlink()
    for path in list(folder.glob("*.open")):
        path.rename(path.with_suffix(".done"))


def _folder(project: Project, connection: str) -> Path:
    return project.derived_dir / "profile" / connection
