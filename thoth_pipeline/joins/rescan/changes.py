"""Which candidates a change to some tables can touch. The others are the last scan's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from thoth_pipeline.joins.inference import report
from thoth_pipeline.joins.inference.choice import Choice
from thoth_pipeline.joins.inference.proposal import Search, Uses
from thoth_pipeline.joins.inference.search import MAX_HOLDERS
from thoth_pipeline.joins.rescan.memory import Memory, Remembered
from thoth_pipeline.joins.rescan.outlines import (
    UNKNOWN,
    Looks,
    Outline,
    earlier_values,
    looks_of,
    pack,
    with_settled_keys,
)
from thoth_pipeline.joins.rescan.weighings import Weighings, ends
from thoth_pipeline.joins.samples.candidate import Candidate
from thoth_pipeline.joins.samples.codes import among, distinct
from thoth_pipeline.joins.samples.sketch import ColumnSketch, TableSketch
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.joins import Join, Key, Relationships
from thoth_pipeline.model.profile import ColumnProfile
from thoth_pipeline.project.versions import content_version

GROWN = 1.5
"""A column with so many times its earlier values may be about something else now."""


class Changes:
    """To a first scan, every table is one that has changed."""

    def __init__(
        self, sketches: Sequence[TableSketch], memory: Memory, weighings: Weighings
    ) -> None:
        self._sketches, self._memory, self._weighings = sketches, memory, weighings
        self._changed = {each: None for each in sketches if not isinstance(each, Outline)}
        self._kept = {each.table.ref: each for each in sketches if isinstance(each, Outline)}
        self._has_composites = any(len(k.columns) > 1 for each in self._changed for k in each.keys)

    def is_reshaped(self) -> bool:
        """Whether a table, a column or a key came or went."""
        earlier = self._memory.tables
        if earlier.keys() != {each.table.ref for each in self._sketches}:
            return True
        return any(self._form(each) != earlier[each.table.ref].form for each in self._changed)

    def worth_reading(self, profiles: Mapping[TableRef, Sequence[ColumnProfile]]) -> list[Outline]:
        """The unchanged tables with a withheld column that may share values with a changed table.

        Nothing of those values is stored. So a column is taken to share them if it was a candidate
        before, or if it could hold them and is either new or personal in the same way.
        """
        if not (withholding := [each for each in self._kept.values() if each.withheld]):
            return []
        rivals = {
            rival
            for each in self._changed
            for rival in self._rivals(each, profiles[each.table.ref])
        }
        keys = {
            (parent, names)
            for each in self._changed
            for _, parent, names in self._weighings.earlier(each.table.ref)
        }

        def may_share(table: Outline, column: ColumnSketch, own: Looks) -> bool:
            is_key = _is_key(table, column)
            return (table.table.ref, (column.name,)) in keys or any(
                (is_key or is_other_key) and kind == column.kind
                for kind, is_other_key, is_new, other in rivals
                if is_new or other.withheld_as == own.withheld_as
                if other.shortest <= own.longest and own.shortest <= other.longest
            )

        return [
            table
            for table in withholding
            if any(may_share(table, *each) for each in table.withheld.items())
            or not self._referring(table).isdisjoint(column.name for column in table.withheld)
        ]

    def recall_stated(self, candidates: Iterable[Candidate]) -> None:
        for each in candidates:
            is_kept = each.child not in self._changed and each.parent not in self._changed
            if is_kept and each.key in each.parent.keys:  # of no other is uniqueness on record
                self._weighings.recall(each, stated=True)

    def touched(
        self, uses: Uses, declared: Sequence[Join], *, reshaped: bool
    ) -> dict[TableSketch, list[Candidate]]:
        """The tables that may have other candidates than before, each with all that it has.

        `reshaped` says that tables, keys or statements came or went, which can change for any
        column where the search leads.
        """
        unseen = {c for each in self._kept.values() if not each.is_read for c in each.withheld}
        sides = ((join.child, join.child_columns) for join in declared)
        self._search = search = Search(self._sketches, uses, sides, unseen)
        self._uses = uses
        touched = {table: search.of_table(table) for table in self._changed}
        used = {column for column, _ in uses}

        def is_touched(table: Outline, column: ColumnSketch) -> bool:
            if column not in unseen:
                return reshaped or not self._changed.keys().isdisjoint(search.reach(table, column))
            reached = self._changed.keys() & search.reach(table, column)
            kinds = {key.columns[0].kind for each in reached for key in each.keys}
            return column.kind in kinds or (reshaped and column in used)

        for table in self._kept.values():
            referring = self._referring(table)
            columns = [c for c in search.free(table) if c.name in referring or is_touched(table, c)]
            composite = search.composite_keys(table) if self._has_composites else ()
            keys = [key for key in composite if key.table in self._changed]
            if not (columns or keys or self._has_changed_parent(table)):
                continue
            fresh = [each for column in columns for each in search.singles(table, column)]
            fresh += search.combinations(table, keys)
            listed = {ends(each): each for each in fresh}
            for each in self._restored(table):
                is_blind = not unseen.isdisjoint((*each.columns, *each.key.columns))
                if len(each.columns) > 1 or each.columns[0] not in columns or is_blind:
                    listed.setdefault(ends(each), each)
            touched[table] = self._recalled(_in_order(table, listed.values()))
        return touched

    def untouched(self, table: TableSketch) -> list[Candidate]:
        """The candidates of a table that `touched` left out."""
        return self._recalled(self._restored(table))

    def amended(
        self, touched: Sequence[TableSketch], choices: Sequence[Choice]
    ) -> tuple[tuple[Key, ...], list[Join]] | None:
        """The last scan's keys and inferred joins, with new figures for the `touched` tables'.

        None if one came, went or changed its status, since that bears on the others.
        """
        earlier = Relationships.model_validate_json(self._memory.relationships)
        inferred = [j for j in earlier.joins if j.origin == "inferred" and not j.decided_by]
        children, changed = ({each.table.ref for each in t} for t in (touched, self._changed))
        joins = list(map(report.inferred, choices))
        were = {(j.link, j.status) for j in inferred if j.child in children or j.parent in changed}
        keys = {key for key in report.keys(touched, choices) if key.table in changed}
        if were != {(join.link, join.status) for join in joins}:
            return None
        if keys != {key for key in earlier.keys if key.table in changed}:
            return None
        return earlier.keys, [*(join for join in inferred if join.child not in children), *joins]

    def remembered(
        self,
        proposed: Mapping[TableSketch, Sequence[Candidate]],
        stated: Iterable[Candidate],
        statements: str,
        relationships: Relationships,
    ) -> Memory:
        """Still with the values of withheld columns, and without stamps."""
        own, tables, weighings = defaultdict(list), {}, self._weighings
        for candidate in stated:
            own[candidate.child].append(candidate)
        for each in self._sketches:
            ref = each.table.ref
            if isinstance(each, Outline):
                old = self._memory.tables[ref]
                form, sketch = old.form, with_settled_keys(old.sketch, each)
            else:
                form, sketch = self._form(each), pack(each)
            weighed = weighings.pack(proposed[each], own[each]) if each in proposed else old.weighed
            tables[ref] = Remembered("", form, sketch, weighed)
        names = weighings.value_names, weighings.graph_names
        return Memory(tables, statements, *names, relationships.model_dump_json())

    def _form(self, table: TableSketch) -> str:
        """A key whose name very many others bear leads nobody to its table, so it is left out."""
        columns = [
            (c.name, c.declared.native_type, c.kind, c.words.stem, bool(c.filled))
            for c in table.all_columns
        ]
        keys = [k.names for k in table.keys if k.primary or self._namesakes[k.names] <= MAX_HOLDERS]
        return content_version([(columns, keys)])

    @cached_property
    def _namesakes(self) -> Counter[tuple[str, ...]]:
        return Counter(key.names for table in self._sketches for key in table.keys)

    def _restored(self, table: TableSketch) -> list[Candidate]:
        free = set(self._search.free(table))
        earlier = self._weighings.restored(table, self._kept)
        return [each for each in earlier if not free.isdisjoint(each.columns)]

    def _recalled(self, candidates: list[Candidate]) -> list[Candidate]:
        uses = self._uses
        for each in candidates:
            pairs = zip(each.columns, each.key.columns, strict=True)
            each.past_queries = min(uses.get(pair, 0) for pair in pairs) if uses else 0
            if each.parent not in self._changed:
                self._weighings.recall(each)
        return candidates

    def _has_changed_parent(self, table: TableSketch) -> bool:
        parents = self._memory.tables[table.table.ref].weighed.read_parents()
        return not all(parent in self._kept for parent in parents)

    def _referring(self, table: TableSketch) -> set[str]:
        """Its columns that had a candidate in a table that has changed or gone."""
        earlier = (
            self._weighings.earlier(table.table.ref) if self._has_changed_parent(table) else {}
        )
        return {name for own, parent, _ in earlier if parent not in self._kept for name in own}

    def _rivals(
        self, table: TableSketch, profiles: Sequence[ColumnProfile]
    ) -> Iterator[tuple[str, bool, bool, Looks]]:
        """For each column: its kind, whether it is a key, whether it is new, and how it looks."""
        earlier, looks = self._memory.tables.get(table.table.ref), looks_of(profiles)
        before = earlier_values(earlier.sketch) if earlier else {}
        for name, column in table.columns.items():
            count, probes = before.get(name, (0, column.probes))
            stayed = among(probes, distinct(column.rows)).sum()
            is_new = bool(column.distinct > GROWN * count or 2 * stayed < len(probes))
            yield column.kind, _is_key(table, column), is_new, looks.get(name, UNKNOWN)


def _is_key(table: TableSketch, column: ColumnSketch) -> bool:
    return any(key.columns == (column,) for key in table.keys)


def _in_order(table: TableSketch, candidates: Iterable[Candidate]) -> list[Candidate]:
    """That of a whole search, which settles ties."""
    places: dict[object, int] = {(column,): at for at, column in enumerate(table.all_columns)}
    return sorted(candidates, key=lambda each: places.get(each.columns, len(places)))
