"""Every candidate that is worth scoring, table by table."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice

from thoth_pipeline.joins.features.values import hoped_for
from thoth_pipeline.joins.inference import pruning
from thoth_pipeline.joins.inference.composite import composites
from thoth_pipeline.joins.inference.search import NameIndex, ValueIndex
from thoth_pipeline.joins.names.fit import NAMED, table_fit, words_fit
from thoth_pipeline.joins.samples.candidate import MIN_SHARE, Candidate, overlap
from thoth_pipeline.joins.samples.related_names import (
    holds_users,
    same_name,
)
from thoth_pipeline.joins.samples.sketch import ColumnSketch, KeySketch, TableSketch
from thoth_pipeline.model.display_names import TableRef

PLAIN = 0.9
"""Once a table fits this well and holds the values, only the child's own module is searched."""
MAX_COMPOSITE_KEYS = 30
HUBS = 4
"""The tables that most columns are named after, which are tried for those named after none."""
HUB_SHARE = 0.02
"""Among 2,000 tables, one that a dozen columns name is no hub."""

Uses = dict[tuple[ColumnSketch, ColumnSketch], int]
"""For two columns, in either order, how many past queries join them."""


def propose(
    tables: Sequence[TableSketch], uses: Uses, declared: Iterable[tuple[TableRef, Sequence[str]]]
) -> list[Candidate]:
    """For all columns but those of the `declared` joins."""
    search = Search(tables, uses, declared)
    return [candidate for table in tables for candidate in search.of_table(table)]


class Search:
    def __init__(
        self,
        tables: Sequence[TableSketch],
        uses: Uses,
        declared: Iterable[tuple[TableRef, Sequence[str]]],
        unseen: Container[ColumnSketch] = (),
    ) -> None:
        """The values of the `unseen` columns are not at hand, so only names lead to them."""
        self._names = NameIndex(tables)
        self._taken = {(ref, name) for ref, names in declared for name in names}
        columns = [c for table in tables for c in table.columns.values() if c not in unseen]
        keys = (key for table in tables for key in table.keys if key.columns[0] not in unseen)
        self._holders = ValueIndex(keys).holders(columns)
        self._uses = uses
        self._composites = any(len(key.columns) > 1 for table in tables for key in table.keys)
        owners = {c: table for table in tables for key in table.keys for c in key.columns}
        self._used: dict[ColumnSketch, list[TableSketch]] = defaultdict(list)
        for column, other in uses:
            if other in owners:
                self._used[column].append(owners[other])
        named = {
            column: [other for other in self._names.named(table, column) if other is not table]
            for table in tables
            for column in table.all_columns
            if column.words.mark
        }
        self._references = {c for c, others in named.items() if others and c.kind == "integer"}
        mentions = Counter(other for others in named.values() for other in others)
        fewest = len(tables) * HUB_SHARE
        self._hubs = [table for table, count in mentions.most_common(HUBS) if count >= fewest]
        self._users = sorted(filter(holds_users, tables), key=lambda t: -holds_users(t))[:HUBS]

    def of_table(self, table: TableSketch) -> list[Candidate]:
        singles = (each for column in self.free(table) for each in self.singles(table, column))
        return [*singles, *self.combinations(table)]

    def free(self, table: TableSketch) -> list[ColumnSketch]:
        ref = table.table.ref
        return [column for column in table.all_columns if (ref, column.name) not in self._taken]

    def reach(self, table: TableSketch, column: ColumnSketch) -> list[TableSketch]:
        """The other tables that `singles` may try."""
        if not self._may_refer(column, exact := self._exact(table, column)):
            return []
        holders = (key.table for key in self._holders.get(column, ()))
        users = self._users if column.words.role else ()
        return [*exact, *self._names.near(table, column), *self._hubs, *users, *holders]

    def _may_refer(self, column: ColumnSketch, exact: Sequence[TableSketch]) -> bool:
        name = column.words
        if name.counts and column not in self._used:  # such as `num_orders`
            return False
        return bool(exact or name.mark or name.role or name.hierarchy or column in self._holders)

    def singles(self, table: TableSketch, column: ColumnSketch) -> list[Candidate]:
        name, exact = column.words, self._exact(table, column)
        if not self._may_refer(column, exact):
            return []
        tried = dict.fromkeys(key for other in exact for key in other.keys)
        found = list(self._among(table, column, tried))
        near = self._names.near(table, column)
        if name.mark and any(c.table_fit.score >= PLAIN and c.parent is not table for c in found):
            near = [other for other in near if other.readings[0][:1] == table.readings[0][:1]][:3]
            keys = [key for other in near for key in other.keys[:1]]
            unnamed = {}
        else:
            keys = [key for other in near for key in other.keys if key.deliberate or not key.whole]
            others = [table, *self._hubs, *(self._users if name.role else ())]
            more = [*(key for t in others for key in t.keys[:1]), *self._holders.get(column, ())]
            met = {each.key for each in found}
            others_too = (key for key in (*tried, *keys, *more) if key not in met)
            unnamed = {key: None for key in others_too if pruning.needs_no_name(table, column, key)}
        untried = dict.fromkeys(key for key in keys if key not in tried) | unnamed
        found += self._among(table, column, untried, unnamed)
        fits = [table_fit(name, table.readings[0], t.readings) for t in exact if t is not table]
        fits += [each.table_fit for each in found if each.parent is not table]
        best = max((fit.score for fit in fits), default=0)
        for candidate in found:
            candidate.best_fit = best
        named = [each for each in found if each.naming >= NAMED] if len(found) > 1 else []
        return [each for each in found if not any(pruning.is_nearer_copy(n, each) for n in named)]

    def combinations(
        self, table: TableSketch, keys: Iterable[KeySketch] | None = None
    ) -> Iterator[Candidate]:
        """With these composite keys, or else with all its `composite_keys`."""
        for key in self.composite_keys(table) if keys is None else keys:
            free = set(self.free(table))
            held = filter(self._holds, composites(table, key))
            yield from (each for each in held if not free.isdisjoint(each.columns))

    def composite_keys(self, table: TableSketch) -> list[KeySketch]:
        """Of the tables that its columns' names bring up most."""
        mentions: Counter[TableSketch] = Counter()
        for column in table.columns.values() if self._composites else ():
            mentions.update(self._exact(table, column))
            if column.words.mark or column.is_period or column in self._holders:
                mentions.update(self._names.near(table, column))
        keys = (key for parent, _ in mentions.most_common() for key in parent.keys if key.size)
        return list(islice((key for key in keys if len(key.columns) > 1), MAX_COMPOSITE_KEYS))

    def _exact(self, table: TableSketch, column: ColumnSketch) -> list[TableSketch]:
        return self._names.exact(table, column) + self._used.get(column, [])

    def _among(
        self,
        table: TableSketch,
        column: ColumnSketch,
        keys: Iterable[KeySketch],
        unnamed: Container[KeySketch] = (),
    ) -> Iterator[Candidate]:
        """The keys that may be its parent. Only the `unnamed` ones need no name to say so."""
        name, own = column.words, table.readings[0]
        for key in keys:
            target = key.columns[0]
            # `orders.invoice_id` may be unique, but others refer to `invoices` itself.
            if not pruning.comparable(column, key) or (
                target in self._references and not key.primary
            ):
                continue
            candidate = Candidate(table, (column,), key, table_fit(name, own, key.table.readings))
            if target.words.stem:
                by_words = 0.9 * words_fit(name, own, target.words.stem).score
                candidate.key_fit = 1 if same_name(column, target) else by_words
            if not candidate.has_values:
                hopeful = pruning.names_suggest(candidate)
            else:
                named = candidate.naming > 0 and not pruning.counts_rows_of(column, key.table)
                hopeful = named or key in unnamed or (column, target) in self._uses
            if hopeful and not pruning.is_own_id(candidate) and self._holds(candidate):
                yield candidate

    def _holds(self, candidate: Candidate) -> bool:
        """Whether the parent holds enough of the values, or may yet."""
        key = candidate.key
        pairs = zip(candidate.columns, key.columns, strict=True)
        candidate.past_queries = min(self._uses.get(p, 0) for p in pairs) if self._uses else 0
        if not candidate.has_values:
            return True
        if not key.whole:
            return hoped_for(candidate).share >= MIN_SHARE
        candidate.overlap = overlap(candidate.probes, key.values)
        return candidate.is_possible
