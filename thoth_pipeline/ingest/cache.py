"""Profiles of single tables, kept so that a scan can resume and a rescan can skip.

Each run appends to a journal of its own in .thoth/profile/<connection>/, one line per table.
The journal's name ends in `.open` until its scan is stored, and then in `.done`.
"""

import secrets
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import IO, NamedTuple

from thoth_pipeline.model.names import TableRef
from thoth_pipeline.model.structure import Table
from thoth_pipeline.profile.overrides import PrivacyFile, privacy_lock, read_privacy_file
from thoth_pipeline.profile.table import TableResult
from thoth_pipeline.project.files import write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan.store import content_version
from thoth_pipeline.warehouse.base import Warehouse

FORMAT = 1
"""A line in any other is ignored. Raise it when the figures or the privacy rules change."""
RESUME_SECONDS = 6 * 3600
"""After that, what an interrupted scan read is too old to pass for part of a new one."""
NO_PROOF = b"-"


class Line(NamedTuple):
    table: bytes
    basis: bytes
    """A hash of all that the profile depends on, other than the rows."""
    proof: bytes
    """A hash of the engine's change token, taken before the rows were read."""
    read_at: bytes
    result: bytes

    def __bytes__(self) -> bytes:
        return b" ".join(self) + b"\n"


class ProfileCache:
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
        source = connection.redact(connection.url.render_as_string())
        how = exact, settings.sample_rows, settings.seed, privacy
        shared = _hash(FORMAT, version("thoth-pipeline"), source, how)
        self._bases = {_hash(t.ref): _hash(shared, t.kind, t.columns) for t in tables}
        tokens = warehouse.change_tokens(tables)
        self._proofs = {_hash(ref): _hash(token) for ref, token in tokens.items()}
        self._kept: dict[bytes, Line] = {}

    def load(self, journal: Path) -> None:
        for line in _read(journal):
            recent = 0 <= time.time() - int(line.read_at) < RESUME_SECONDS
            usable = self._proofs.get(line.table) == line.proof or (
                recent and journal.suffix == ".open"
            )
            if usable and self._bases.get(line.table) == line.basis:
                self._kept[line.table] = line

    def get(self, table: Table) -> TableResult | None:
        """If the table is proven unchanged, or an interrupted scan has just read it."""
        if line := self._kept.pop(_hash(table.ref), None):
            with suppress(ValueError):
                result = TableResult.model_validate_json(line.result)
                self._journal.write(bytes(line))
                return result
        return None

    def put(self, table: Table, result: TableResult) -> None:
        key = _hash(table.ref)
        proof = NO_PROOF if result.warnings else self._proofs.get(key, NO_PROOF)  # try it again
        content = result.model_dump_json(exclude_defaults=True).encode()
        self._journal.write(bytes(Line(key, self._bases[key], proof, b"%d" % time.time(), content)))


@contextmanager
def open_cache(
    project: Project, warehouse: Warehouse, tables: Sequence[Table], *, exact: bool
) -> Iterator[ProfileCache]:
    name = warehouse.connection.name
    # A later override deletes the folder, and what is appended from then on goes nowhere.
    with privacy_lock(project, name):
        privacy = read_privacy_file(project, name)
        earlier = _journals(project, name)
        path = _folder(project, name) / f"{time.time_ns()}-{secrets.token_hex(4)}.open"
        path.parent.mkdir(parents=True, exist_ok=True)
        journal = path.open("ab", buffering=0)
    with journal:
        cache = ProfileCache(warehouse, tables, exact, privacy, journal)
        for path in earlier:
            cache.load(path)
        yield cache


def finish(project: Project, connection: str, forget: Collection[TableRef]) -> None:
    """From now on, only proof keeps a profile in use. The caller holds the privacy lock."""
    journals, forgotten = _journals(project, connection), set(map(_hash, forget))
    for last in journals[-1:]:
        kept = (x for x in _read(last) if x.proof != NO_PROOF and x.table not in forgotten)
        write_atomically(last.with_suffix(".done"), b"".join(map(bytes, kept)))
        for path in set(last.parent.iterdir()) - {last.with_suffix(".done")}:
            path.unlink()


def _folder(project: Project, connection: str) -> Path:
    return project.derived_dir / "profile" / connection


def _journals(project: Project, connection: str) -> list[Path]:
    """Oldest first."""
    return sorted(_folder(project, connection).glob("[0-9]*"))


def _read(journal: Path) -> Iterator[Line]:
    """Without the lines that a kill tore."""
    with suppress(FileNotFoundError), journal.open("rb") as lines:
        for text in lines:
            fields = text[:-1].split(b" ", 4)
            if text.endswith(b"}\n") and len(fields) == 5 and fields[3].isdigit():
                yield Line(*fields)


def _hash(*parts: object) -> bytes:
    return content_version(parts).encode()
