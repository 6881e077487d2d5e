"""Which keys a column may refer to, from one index of names and one of values.

A word or a value that very many keys share points to none of them and is left out, so each
column meets a bounded number of keys, however large the schema.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from thoth_pipeline.joins.codes import spread
from thoth_pipeline.joins.name_clues import holds_people
from thoth_pipeline.joins.naming import Words, concepts, forms, skeleton
from thoth_pipeline.joins.sketch import ColumnSketch, KeySketch, TableSketch

MAX_NAMESAKES = 40
MAX_HOLDERS = 200
MAX_BY_NAME = 24
MAX_BY_VALUE = 10
PEOPLE = "<people>"


class NameIndex:
    def __init__(self, tables: Sequence[TableSketch]) -> None:
        self._tables: dict[tuple[object, str], list[TableSketch]] = defaultdict(list)
        for table in tables:
            stems = (column.words.stem for key in table.keys for column in key.columns)
            terms = {term for name in (*table.readings, *stems) for term in _terms(name)}
            terms |= {_initials(name) for name in table.readings if len(name) > 1}
            for term in (terms | {PEOPLE}) if holds_people(table) else terms:
                self._tables[None, term].append(table)
                self._tables[_schema(table), term].append(table)

    def tables_like(self, table: TableSketch, column: ColumnSketch) -> list[TableSketch]:
        """Those that share the rarest terms with the column's name first."""
        name = column.words
        terms = _terms(name.stem)
        if name.mark and not name.stem:
            terms = _terms(table.readings[0])
        votes: dict[TableSketch, float] = defaultdict(float)
        for term in sorted(terms | {PEOPLE} if name.role else terms):
            found = self._tables.get((None, term), ())
            if len(found) > MAX_NAMESAKES:
                found = self._tables.get((_schema(table), term), ())
            for other in found if len(found) <= MAX_NAMESAKES else ():
                votes[other] += 1 / len(found) / max(1, len(other.readings[-1]))
        return sorted(votes, key=lambda other: -votes[other])[:MAX_BY_NAME]


class ValueIndex:
    def __init__(self, keys: Iterable[KeySketch]) -> None:
        # Smaller keys first: of those that hold a column's values, they fit it most tightly.
        self._keys = sorted((k for k in keys if len(k.columns) == 1), key=lambda key: key.size)
        values = np.concatenate([np.empty(0, np.int64), *(key.values for key in self._keys)])
        sizes = [len(key.values) for key in self._keys]
        order = values.argsort(kind="stable")
        self._values = values[order]
        self._owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[order]
        self._shares = np.array([len(key.values) / key.size for key in self._keys])
        self._probes = 16 if all(key.whole for key in self._keys) else 256

    def keys_holding(self, column: ColumnSketch) -> list[KeySketch]:
        probes = spread(column.probes, self._probes)
        starts = self._values.searchsorted(probes)
        counts = self._values.searchsorted(probes, "right") - starts
        telling = counts <= MAX_HOLDERS
        starts, counts = starts[telling], counts[telling]
        if not (total := int(counts.sum())):
            return []
        hits = np.arange(total) + np.repeat(starts - (counts.cumsum() - counts), counts)
        owners, votes = np.unique(self._owners[hits], return_counts=True)
        held = np.minimum(1, votes / self._shares[owners] / len(counts)).round(1)
        best = np.argsort(-np.minimum(held, 0.9), kind="stable")[:MAX_BY_VALUE]
        return [self._keys[owner] for owner in owners[best[held[best] >= 0.5]]]


def _schema(table: TableSketch) -> object:
    return table.table.catalog, table.table.db


def _initials(name: Words) -> str:
    return "".join(word[0] for word in name)


@lru_cache(maxsize=1 << 16)
def _terms(name: Words) -> frozenset[str]:
    """Texts of which two spellings of one name share at least one."""
    terms = {skeleton(form) for word in (*name, "".join(name)) for form in forms(word)}
    terms |= {"=" + "".join(map(skeleton, name))}
    for word in name:
        if word.isdecimal():
            terms.add(word.lstrip("0"))
        else:
            terms |= {word[:3], skeleton(word)[:2] + "~", skeleton(word)[:3]}
            terms |= {f"<{concept}>" for concept in concepts(word)} | _endings(word)
    return frozenset(terms - {"", "="})


def _endings(word: str) -> set[str]:
    """A compound's last part, with or without the `d` of a glued `id`."""
    return {"~" + skeleton(each)[-3:] for each in (word, word.removesuffix("d"))}
