"""Which tables a rescan may skip: those that the engine shows unchanged since they were read.

Only the proofs are kept, in .thoth/profile/<connection>/. The figures come from the stored scan.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from importlib.metadata import version

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.lineage import Derivation
from thoth_pipeline.model.profile import TableProfile
from thoth_pipeline.model.record import Record
from thoth_pipeline.model.structure import Table
from thoth_pipeline.privacy.marks import read_privacy_file
from thoth_pipeline.privacy.verdicts import RULES
from thoth_pipeline.profiling.sample import sample_size
from thoth_pipeline.project.derived import Derived
from thoth_pipeline.project.documents import read_json
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import FileState, file_states, write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.versions import content_version
from thoth_pipeline.scan_store.profile_file import ProfileFile
from thoth_pipeline.scan_store.store import ENRICHMENT, Scan, latest_profiled_scan
from thoth_pipeline.warehouse.base import Reading, Warehouse

FORMAT = 6
"""Nothing is reused from another. Raise it when the figures change."""
PROOFS = "proofs.json"


class Proof(Record):
    """What a later scan needs to know of a table in order not to read it."""

    token: str
    read_at: datetime
    shape: str
    """A hash of its counts, which a copy of it shares."""
    joined: str
    """A hash of its joins, by which privacy judged it."""
    was_screened: bool
    """That judgement changed its figures, so they cannot be judged again without the rows."""


class _Proofs(Record):
    stored: dict[str, FileState]
    """The files of the scan that they are about."""
    by_basis: dict[str, Proof]
    copies: tuple[Derivation, ...]


@dataclass(frozen=True)
class Skipped:
    """The tables that a rescan does not read, with what the last scan stored of them."""

    proofs: dict[TableRef, Proof] = field(default_factory=dict)
    profiles: dict[TableRef, TableProfile] = field(default_factory=dict)
    copies: Sequence[Derivation] = ()
    figures: ProfileFile = field(default_factory=ProfileFile.empty)
    counts: ProfileFile = field(default_factory=ProfileFile.empty)


class Proofs:
    """Taken before any row is read, so that a change during the scan shows in the next one."""

    def __init__(
        self, project: Project, warehouse: Warehouse, tables: Sequence[Table], *, exact: bool
    ) -> None:
        self._project, self._warehouse, self._tables = project, warehouse, tables
        connection, settings = warehouse.connection, warehouse.connection.settings.profile
        self.folder = Derived.SCAN_PROGRESS.path(project, connection.name)
        privacy = read_privacy_file(project, connection.name)
        self.exact, self.overrides = exact, privacy.resolve(tables)
        source = connection.redact(connection.url.render_as_string()), warehouse.chosen_time_zone
        how = exact, settings.sample_rows, settings.seed, privacy
        shared = content_version([FORMAT, RULES, version("thoth-pipeline"), source, how])
        self.taken_at = datetime.now(UTC)
        with ThreadPoolExecutor(1) as pool:  # the warehouse works while the files are read
            tokens = pool.submit(warehouse.change_tokens, tables)
            self.bases = {
                t.ref: content_version([shared, t.model_dump_json(exclude={"estimated_rows"})])
                for t in tables
            }
            """A hash of all that a table's profile depends on, other than its rows."""
            self._last = self._read_last()
        self.current = tokens.result()
        """The engine's change token, where it gives one."""

    def unchanged(self) -> Skipped:
        last, counted = self._last, self._last.profiles

        def reading(table: Table) -> Reading:
            found, size = counted[table.ref], sample_size(self._warehouse, table)
            whole = found.exactness == "exact"
            return Reading(table, last.proofs[table.ref].token, found.row_count or 0, whole, size)

        known = last.proofs.keys() & self.current.keys()
        earlier = [reading(table) for table in self._tables if table.ref in known]
        proofs = {ref: last.proofs[ref] for ref in self._warehouse.unchanged(earlier, self.current)}
        dated = {r: counted[r].model_copy(update={"read_at": p.read_at}) for r, p in proofs.items()}
        return replace(last, proofs=proofs, profiles=dated)

    def keep(self, stored: Scan, proofs: Mapping[TableRef, Proof]) -> None:
        """In place of the journals, which the scan that was just stored has made useless."""
        for journal in self.folder.glob("*.journal"):
            journal.unlink(missing_ok=True)
        by_basis = {self.bases[ref]: proof for ref, proof in proofs.items()}
        traced = stored.relationships.derivations if stored.relationships else ()
        copies = tuple(each for each in traced if each.known_from == "data")
        files = file_states(stored.folder / ENRICHMENT)
        kept = _Proofs(stored=files, by_basis=by_basis, copies=copies)
        write_atomically(self.folder / PROOFS, kept.model_dump_json())

    def stamps(self, proofs: Mapping[TableRef, Proof]) -> dict[TableRef, str]:
        """Each names one reading of a table."""
        return {
            ref: f"{self.bases[ref]} {each.read_at.timestamp()}" for ref, each in proofs.items()
        }

    def _read_last(self) -> Skipped:
        """The tables that may be skipped if their rows have not changed."""
        with suppress(Refused, FileNotFoundError):
            kept = read_json(self.folder / PROOFS, _Proofs)
            last = latest_profiled_scan(self._project, self._warehouse.connection.name)
            if last and (proofs := self._young(kept)):
                figures, counts = map(ProfileFile.read_lines, (last.profile_path, last.counts_path))
                if figures and counts and kept.stored == file_states(last.folder / ENRICHMENT):
                    profiles = {each.table: each for each in figures.head.tables}
                    return Skipped(proofs, profiles, kept.copies, figures, counts)
        return Skipped()

    def _young(self, kept: _Proofs) -> dict[TableRef, Proof]:
        days = self._warehouse.connection.settings.profile.max_age_days
        found = ((ref, kept.by_basis.get(basis)) for ref, basis in self.bases.items())
        return {
            ref: proof
            for ref, proof in found
            if proof and 0 <= (self.taken_at - proof.read_at) / timedelta(days=1) < days
        }
