"""Which keys a column may refer to, from one index of names and one of values.

A word or a value that very many keys share points to none of them and is left out, so each
column meets a bounded number of keys, however large the schema.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from thoth_pipeline.joins.names.matching import Words, concepts, skeleton
from thoth_pipeline.joins.samples.codes import Codes, spread
from thoth_pipeline.joins.samples.related_names import holds_people
from thoth_pipeline.joins.samples.sketch import ColumnSketch, KeySketch, TableSketch
from thoth_pipeline.text.stemming import forms

MAX_NAMESAKES = 40
MAX_HOLDERS = 200
MAX_BY_NAME = 24
MAX_BY_VALUE = 10
MIN_HELD = 0.4
"""A column with a smaller share of its values in all keys together refers to none."""
BATCH = 4096
"""Columns looked up together, since sorted values are found faster."""
PEOPLE = "<people>"


class NameIndex:
    def __init__(self, tables: Sequence[TableSketch]) -> None:
        self._tables: dict[tuple[object, str], list[TableSketch]] = defaultdict(list)
        self._near: dict[object, list[TableSketch]] = {}
        for table in tables:
            for term in _terms_of(table):
                self._tables[None, term].append(table)
                self._tables[table.schema, term].append(table)

    def named(self, table: TableSketch, column: ColumnSketch) -> Sequence[TableSketch]:
        """The tables that have the column's name."""
        return self._holding(table.schema, _whole(column.words.stem, "table"))

    def exact(self, table: TableSketch, column: ColumnSketch) -> list[TableSketch]:
        """The tables that have the column's name, alone or with its table's, or whose key has."""
        stem, own = column.words.stem, table.readings[-1]
        terms = [_whole(stem, "table"), _whole(stem, "key")]
        if stem and column.words.mark:
            terms += [_whole(own + stem, "table"), _whole(stem + own, "table")]
        return [*dict.fromkeys(t for term in terms for t in self._holding(table.schema, term))]

    def near(self, table: TableSketch, column: ColumnSketch) -> list[TableSketch]:
        name = column.words
        stem = table.readings[0] if name.relative else name.stem
        asked = table.schema, stem, name.role
        if asked not in self._near:
            self._near[asked] = self._search(*asked)
        return self._near[asked]

    def _search(self, schema: object, stem: Words, role: bool) -> list[TableSketch]:
        runs = {stem[start:end] for start, end in combinations(range(min(len(stem), 8) + 1), 2)}
        terms = _terms(stem) | {_whole(run, "table") for run in runs}
        worded = {term for term in terms if not term.isdecimal()}
        votes: dict[TableSketch, float] = defaultdict(float)
        for term in sorted(terms | {PEOPLE} if role else terms):
            found = self._holding(schema, term)
            for table in found:  # a rare term counts for more, and so does a short name
                if term.isdecimal() and worded.isdisjoint(_terms(table.readings[0])):
                    continue  # `code_3` has nothing to do with `sheet_3`
                votes[table] += 1 / len(found) / (len(table.readings[-1]) or 1)
        return sorted(votes, key=votes.__getitem__, reverse=True)[:MAX_BY_NAME]

    def _holding(self, schema: object, term: str) -> Sequence[TableSketch]:
        found = self._tables.get((None, term), ())
        if len(found) > MAX_NAMESAKES:
            found = self._tables.get((schema, term), ())
        return found if len(found) <= MAX_NAMESAKES else ()


class ValueIndex:
    def __init__(self, keys: Iterable[KeySketch]) -> None:
        # Smaller keys first: of those that hold a column's values, they fit it most tightly.
        self._keys = sorted(
            (k for k in keys if len(k.columns) == 1 and k.size), key=lambda key: key.size
        )
        values = np.concatenate([np.empty(0, np.int64), *(key.values for key in self._keys)])
        sizes = [len(key.values) for key in self._keys]
        order = values.argsort()
        self._values = values[order]
        self._owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[order]
        self._shares = np.array([len(key.values) / key.size for key in self._keys])
        self._whole = all(key.whole for key in self._keys)

    def holders(self, columns: Sequence[ColumnSketch]) -> dict[ColumnSketch, list[KeySketch]]:
        """The tightest few keys for each column. One that surely no key holds is left out."""
        batches = (columns[at : at + BATCH] for at in range(0, len(columns), BATCH))
        return dict(pair for batch in batches for pair in self._holders(batch))

    def _holders(
        self, columns: Sequence[ColumnSketch]
    ) -> Iterator[tuple[ColumnSketch, list[KeySketch]]]:
        probes = [spread(c.probes, 16) if self._whole else c.probes for c in columns]
        values, places = np.unique(np.concatenate(probes), return_inverse=True)
        firsts = self._values.searchsorted(values)
        starts = firsts[places]
        counts = self._values.searchsorted(values, "right")[places] - starts
        edges = np.cumsum([0, *map(len, probes)])
        held = np.add.reduceat(counts > 0, edges[:-1]) / np.diff(edges)
        found: dict[bytes, list[KeySketch]] = {}  # many tables hold the same codes
        for at in np.flatnonzero(held >= MIN_HELD * self._whole).tolist():
            own = slice(edges[at], edges[at + 1])
            if (same := probes[at].tobytes()) not in found:
                found[same] = self._tightest(starts[own], counts[own])
            yield columns[at], found[same]

    def _tightest(self, starts: Codes, counts: Codes) -> list[KeySketch]:
        """From where each of a column's values stands in the index, and how often."""
        telling = counts <= MAX_HOLDERS
        starts, counts = starts[telling], counts[telling]
        if not (total := int(counts.sum())):
            return []
        hits = np.arange(total) + np.repeat(starts - (counts.cumsum() - counts), counts)
        owners, votes = np.unique(self._owners[hits], return_counts=True)
        held = np.minimum(0.9, votes / self._shares[owners] / len(counts)).round(1)
        best = np.argsort(-held, kind="stable")[:MAX_BY_VALUE]
        return [self._keys[owner] for owner in owners[best[held[best] >= 0.5]]]


def _terms_of(table: TableSketch) -> set[str]:
    terms = {_whole(name, "table") for name in table.readings}
    if not table.keys:  # it is no parent, but a column named after it has no other
        return terms
    stems = {c.words.stem for key in table.keys if key.deliberate for c in key.columns}
    terms.update(*map(_terms, (*table.readings, *stems)))
    terms |= {_whole(name, "key") for name in stems if name}
    terms.update(*(_shortened(name) for name in table.readings if len(name) > 1))
    return terms | {PEOPLE} if holds_people(table) else terms


@lru_cache(maxsize=1 << 16)
def _whole(name: Words, of: str) -> str:
    return f"<{of} {' '.join(map(skeleton, name))}>"


def _shortened(name: Words) -> tuple[str, str]:
    """Its initials, and how it starts when clipped as `cdemo` is."""
    return "".join(word[0] for word in name), name[0][0] + name[1][:2]


@lru_cache(maxsize=1 << 16)
def _terms(name: Words) -> frozenset[str]:
    """Texts of which two spellings of one name share at least one."""
    glued = frozenset(map(skeleton, forms("".join(name))))
    return glued.union(*map(_word_terms, name)) - {""}


@lru_cache(maxsize=1 << 16)
def _word_terms(word: str) -> frozenset[str]:
    if word.isdecimal():
        return frozenset([word.lstrip("0")])
    starts = word[:3], skeleton(word)[:2] + "~", skeleton(word)[:3]
    # A compound's last part, with or without the `d` of a glued `id`.
    endings = ("~" + skeleton(each)[-3:] for each in (word, word.removesuffix("d")))
    synonyms = (f"<{concept}>" for concept in concepts(word))
    return frozenset([*map(skeleton, forms(word)), *starts, *endings, *synonyms])
