"""What a scan has counted so far, for the scan that resumes it and for the step after batches.

Until joins are found, any column may turn out to point at a personal one. So a table's line is
encrypted, with a key made from the table's sample and stored nowhere. Whoever resumes reads that
sample anyway, to find joins; if its rows have changed, the line stays shut and is counted again.
"""

import base64
import hashlib
import secrets
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Self

from cryptography.fernet import Fernet, InvalidToken

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.record import Record
from thoth_pipeline.profiling.sample import Sample
from thoth_pipeline.profiling.table import TableResult
from thoth_pipeline.scanning.unchanged import Proofs

RESUME_WINDOW = timedelta(hours=6)
"""After that, what an interrupted scan counted is too old to be part of a new one."""
WORTH_RESUMING = 1000
"""Rows. A smaller table is counted again about as quickly as its line is written and read."""


class _Entry(Record):
    result: TableResult
    read_at: datetime
    proof: str | None


class Journal:
    """Each run appends to a file of its own, one line a table, and reads those of earlier runs."""

    def __init__(self, proofs: Proofs, *, for_another_step: bool = False) -> None:
        self.proofs = proofs
        self.for_another_step = for_another_step
        self.dated: dict[TableRef, datetime] = {}
        """The tables whose resumed counts may be out of date, and when each was read."""
        self._asked_at: dict[TableRef, datetime] = {}
        self._earlier: dict[bytes, bytes] = {}
        wanted = {basis.encode() for basis in proofs.bases.values()}
        for path in sorted(proofs.folder.glob("*.journal")):
            with suppress(FileNotFoundError), path.open("rb") as lines:
                split = (line.rstrip().partition(b" ") for line in lines)
                self._earlier |= {basis: token for basis, _, token in split if basis in wanted}

    def __enter__(self) -> Self:
        self.proofs.folder.mkdir(parents=True, exist_ok=True)
        path = self.proofs.folder / f"{time.time_ns()}-{secrets.token_hex(4)}.journal"
        self._file = path.open("ab", buffering=0)
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def recall(self, table: TableRef, sample: Sample) -> TableResult | None:
        """What an earlier run counted from the same sample. Ask before counting."""
        now = self._asked_at[table] = datetime.now(UTC)
        if not (token := self._earlier.pop(self.proofs.bases[table].encode(), None)):
            return None
        with suppress(InvalidToken):
            entry = _Entry.model_validate_json(_cipher(sample).decrypt(token))
            if timedelta(0) <= now - entry.read_at < RESUME_WINDOW:
                proof = self.proofs.current.get(table)
                unchanged = proof is not None and proof == entry.proof
                if self.proofs.exact and not sample.complete and not unchanged:
                    self.dated[table] = entry.read_at
                return entry.result
        return None

    def keep(self, sample: Sample, result: TableResult) -> None:
        table, rows = result.profile.table, sample.size
        is_small = sample.complete and rows < WORTH_RESUMING
        # After a warning, a new run tries again.
        if rows and (self.for_another_step or not (is_small or result.warnings)):
            proof = self.proofs.current.get(table)
            entry = _Entry(result=result, read_at=self._asked_at[table], proof=proof)
            token = _cipher(sample).encrypt(entry.model_dump_json(exclude_defaults=True).encode())
            self._file.write(b"%s %s\n" % (self.proofs.bases[table].encode(), token))


def _cipher(sample: Sample) -> Fernet:
    """The same for the same rows, in whatever order the engine sent them."""
    names = list(map(str, range(len(sample.arrays))))  # Arrow reads `.a` as a path
    rows = sample.rows.rename_columns(names).sort_by([(name, "ascending") for name in names])
    digest = hashlib.sha256(f"{list(sample.arrays)} {sample.row_count}".encode())
    digest.update(rows.serialize())
    return Fernet(base64.urlsafe_b64encode(digest.digest()))
