"""A scan's figures: those of the tables that it counted, and the last scan's of those it skipped.

Privacy and the search for copies look at several tables together. This finds the few skipped ones
that they need, so that the rest is never parsed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from thoth_pipeline.lineage.copies import find_copies
from thoth_pipeline.lineage.layers import subject_of
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.joins import Join
from thoth_pipeline.model.lineage import Derivation
from thoth_pipeline.model.profile import ColumnProfile, Profile, TableProfile
from thoth_pipeline.model.structure import Table
from thoth_pipeline.privacy.detection.roster import Roster
from thoth_pipeline.privacy.references import REFERENCE, Copy
from thoth_pipeline.privacy.storing import Screened, screen_profile
from thoth_pipeline.profiling.table import TableResult
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.versions import content_version
from thoth_pipeline.scan_store.profile_file import Lines
from thoth_pipeline.scanning.roster import lists_people
from thoth_pipeline.scanning.unchanged import Proof, Proofs, Skipped
from thoth_pipeline.sql.dialects import dialect_named


class Figures(Mapping[TableRef, Sequence[ColumnProfile]]):
    """The columns of each table that could be read, now or before."""

    def __init__(self, skipped: Skipped) -> None:
        self._last = skipped
        self.skipped = dict(skipped.proofs)
        self.counted: dict[TableRef, TableResult] = {}
        self._shapes = {ref: proof.shape for ref, proof in self.skipped.items()}

    def add(self, results: Iterable[TableResult]) -> None:
        for result in results:
            ref = result.profile.table
            self.skipped.pop(ref, None)
            self.counted[ref], self._shapes[ref] = result, _shape(result.columns)

    def of_table(self, table: TableRef) -> TableProfile | None:
        return (
            self.counted[table].profile if table in self.counted else self._last.profiles.get(table)
        )

    def skipped_with_personal_columns(self) -> set[TableRef]:
        return self.skipped.keys() & self._last.counts.with_personal_columns()

    def screened_lookalikes(self) -> set[TableRef]:
        """To be read again: without the values that they lost, they would not look like copies."""
        return {ref for ref in self._lookalikes(self.counted) if self.skipped[ref].was_screened}

    def screened_by_other_joins(self, joins: Sequence[Join]) -> set[TableRef]:
        """To be read again: the values that they lost may come back."""
        return {ref for ref in self._rejoined(_joined(joins)) if self.skipped[ref].was_screened}

    @property
    def any_screened(self) -> bool:
        return any(proof.was_screened for proof in self.skipped.values())

    def copies(self, *, left_out: Iterable[TableRef]) -> list[Derivation]:
        """Between two skipped tables, those of the last scan stand."""
        stand, unsure = [], set(self.counted)
        for copy in (each for each in self._last.copies if each.table in self.skipped):
            if copy.reads[0] in self.skipped:
                stand.append(copy)
            else:
                unsure.add(copy.table)
        compared = (unsure | self._lookalikes(unsure)).difference(left_out)
        found = find_copies(column for ref in compared for column in self.get(ref, ()))
        copies = (*stand, *(each for each in found if unsure & {each.table, *each.reads}))
        return sorted({each.table: each for each in copies}.values(), key=lambda c: repr(c.table))

    def screen(
        self,
        project: Project,
        tables: Sequence[Table],
        head: Profile,
        joins: Sequence[Join],
        lineage: Sequence[Copy],
        roster: Roster,
    ) -> Screened:
        """Its profile has the columns of those tables only that had to be judged."""
        dialect = dialect_named(head.driver)
        links = {(join.parent, join.child) for join in joins} if self.skipped else set()
        links |= {(source[0], copy[0]) for source, copy in lineage}
        judged = {*self.counted, *self.skipped_with_personal_columns()}
        if any(lists_people(c) for each in self.counted.values() for c in each.columns):
            judged |= self.skipped.keys()  # any of them may hold a name that is new on the roster
        judged |= self._rejoined(_joined(joins))
        judged |= {source for source, copy in links if copy not in self.skipped}
        while True:
            listed = (c for t in tables if t.ref in judged for c in self.get(t.ref, ()))
            profile = head.model_copy(
                update={"columns": {c.table.display(dialect, c.column): c for c in listed}}
            )
            screened = screen_profile(project, tables, profile, joins, lineage, roster)
            reached = {table for table, _ in screened.personal}
            reached |= {c for source, c in links if source in reached and source in self.counted}
            if reached & self.skipped.keys() <= judged:
                return screened
            judged |= reached

    def kept_lines(self) -> tuple[Lines, Lines]:
        """Of the last scan's profile, and of its counts."""
        with_values, counts = (
            {ref: line for ref, line in file.lines.items() if ref in self.skipped}
            for file in (self._last.figures, self._last.counts)
        )
        return with_values, counts

    def proofs(
        self,
        taken: Proofs,
        screened: Screened,
        judged: Mapping[TableRef, list[ColumnProfile]],
        joins: Sequence[Join],
    ) -> Iterator[tuple[TableRef, Proof]]:
        """For the next scan. A column that points at a personal one is always read again, since
        its values come back once that one, however far away, is no longer personal."""
        pointing = {table for (table, _), kind in screened.personal.items() if kind == REFERENCE}
        warned = {warning.table for warning in screened.profile.warnings}
        joined = _joined(joins)
        for ref in taken.current.keys() - pointing - warned:
            was_screened = ref in judged and judged[ref] != list(self.get(ref, ()))
            earlier, now = self.skipped.get(ref), joined.get(ref, "")
            if not earlier:
                yield (
                    ref,
                    Proof(
                        token=taken.current[ref],
                        read_at=taken.taken_at,
                        shape=self._shapes[ref],
                        joined=now,
                        was_screened=was_screened,
                    ),
                )
            elif not was_screened and now == earlier.joined:
                yield ref, earlier
            elif not earlier.was_screened:
                yield ref, earlier.model_copy(update={"joined": now, "was_screened": was_screened})

    def _lookalikes(self, tables: Iterable[TableRef]) -> set[TableRef]:
        """The skipped tables that may be a copy of one of these, or its original."""
        if not self.skipped:
            return set()
        traits = {trait for ref in tables for trait in (subject_of(ref), self._shapes[ref])}
        return {r for r in self.skipped if self._shapes[r] in traits or subject_of(r) in traits}

    def _rejoined(self, joined: Mapping[TableRef, str]) -> set[TableRef]:
        return {ref for ref, proof in self.skipped.items() if proof.joined != joined.get(ref, "")}

    def __getitem__(self, table: TableRef) -> Sequence[ColumnProfile]:
        if table in self.skipped:
            return tuple(self._last.figures.get(table, {}).values())
        return self.counted[table].columns

    def __contains__(self, table: object) -> bool:
        return table in self._shapes

    def __iter__(self) -> Iterator[TableRef]:
        return iter(self._shapes)

    def __len__(self) -> int:
        return len(self._shapes)


def by_table(profile: Profile) -> dict[TableRef, list[ColumnProfile]]:
    columns = defaultdict(list)
    for column in profile.columns.values():
        columns[column.table].append(column)
    return dict(columns)


def _shape(columns: Sequence[ColumnProfile]) -> str:
    counts = {
        (c.row_count, c.null_count, c.distinct_count, c.min_text_length, c.max_text_length)
        for c in columns
        if c.distinct_count
    }
    return content_version([sorted(map(str, counts))])


def _joined(joins: Sequence[Join]) -> dict[TableRef, str]:
    ends: dict[TableRef, list[object]] = defaultdict(list)
    for join in (each for each in joins if each.status == "accepted"):
        ends[join.child].append((join.child_columns, join.parent.name))
        ends[join.parent].append(join.parent_columns)
    return {ref: content_version([list(dict.fromkeys(each))]) for ref, each in ends.items()}
