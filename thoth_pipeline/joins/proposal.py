"""Every candidate that is worth weighing, table by table."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from thoth_pipeline.joins.candidate import Candidate, Clue, overlap
from thoth_pipeline.joins.composite import composites
from thoth_pipeline.joins.name_clues import EXACT, single, table_clue
from thoth_pipeline.joins.search import NameIndex, ValueIndex
from thoth_pipeline.joins.sketch import ColumnSketch, KeySketch, TableSketch
from thoth_pipeline.joins.value_clues import MIN_SHARE, weigh_values

PLAUSIBLE = -5.0
"""What the rest of the graph says cannot lift a lower score to a review."""

Uses = dict[tuple[ColumnSketch, ColumnSketch], int]
"""For two columns, in either order, how many past queries join them."""


def propose(tables: Sequence[TableSketch], uses: Uses) -> list[Candidate]:
    search = _Search(tables, uses)
    proposed = []
    for table in tables:
        for candidate in search.candidates(table):
            pairs = zip(candidate.columns, candidate.key.columns, strict=True)
            if queries := min(uses.get(pair, 0) for pair in pairs):
                sentence = f"Past queries join these columns ({queries:,} seen)."
                candidate.clues.append(Clue(5 if queries == 1 else 7, sentence))
            weigh_values(candidate)
            if candidate.score > PLAUSIBLE:
                proposed.append(candidate)
    return proposed


class _Search:
    def __init__(self, tables: Sequence[TableSketch], uses: Uses) -> None:
        self._count = len(tables)
        self._names = NameIndex(tables)
        self._values = ValueIndex(key for table in tables for key in table.keys)
        owners = {c: table for table in tables for key in table.keys for c in key.columns}
        self._used: dict[ColumnSketch, list[TableSketch]] = defaultdict(list)
        for column, other in uses:
            if other in owners:
                self._used[column].append(owners[other])

    def candidates(self, table: TableSketch) -> Iterator[Candidate]:
        mentions: Counter[TableSketch] = Counter()
        for column in table.columns.values():
            alike = self._names.tables_like(table, column) + self._used.get(column, [])
            mentions.update(alike)
            yield from self._singles(table, column, alike)
        for parent in mentions:
            for key in parent.keys:
                for candidate in composites(table, key) if len(key.columns) > 1 else ():
                    if key.whole:
                        candidate.overlap = overlap(candidate.probes, key.values)
                    yield candidate

    def _singles(
        self, table: TableSketch, column: ColumnSketch, alike: list[TableSketch]
    ) -> Iterator[Candidate]:
        keys = [key for other in alike for key in other.keys]
        if table.keys and (column.words.hierarchy or column.words.mark):
            keys.append(table.keys[0])
        best_name = None
        for key in dict.fromkeys(keys + self._values.keys_holding(column)):
            if not _comparable(column, key):
                continue
            found = overlap(column.probes, key.values) if key.whole else None
            if found and found.share < MIN_SHARE:
                continue
            candidate = single(table, column, key, self._count)
            candidate.overlap = found
            if best_name is None:
                clues = (
                    table_clue(column.words, table.readings[0], t.readings)
                    for t in alike
                    if t is not table
                )
                best_name = max((clue.weight for clue in clues), default=0)
            if best_name > EXACT - 1 and candidate.naming < best_name - 1.5:
                candidate.clues.append(Clue(-3, "The column is named after another table."))
            yield candidate


def _comparable(column: ColumnSketch, key: KeySketch) -> bool:
    target = key.columns[0]
    if len(key.columns) > 1 or target is column:
        return False
    if column.kind != target.kind and "time" in (column.kind, target.kind):
        return False
    if column.distinct > 2 * key.size:
        return False
    if column.kind == "text" and target.kind == "integer":
        return bool(column.probes[len(column.probes) // 2] <= key.values[-1])
    return True
