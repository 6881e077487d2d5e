"""What a run of words may name: a table, a column, or what a manager calls a sale."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from thoth_pipeline.linking.arrays import Floats, Ints
from thoth_pipeline.linking.drafting.parsing.abbreviations import spells
from thoth_pipeline.linking.drafting.parsing.pieces import Kind, Meaning
from thoth_pipeline.linking.drafting.tables import Tables
from thoth_pipeline.linking.drafting.wording import WORDS
from thoth_pipeline.linking.scoring.matching import NameMatch
from thoth_pipeline.linking.scoring.ranking import Ranking
from thoth_pipeline.text.stemming import stems

FAINT = 0.42
"""Less alike than this, a word is not taken for a word of a name."""
IN_PART = 0.62
"""The score of a name of which next to nothing is said."""
UNSAID, DESCRIBED, ABBREVIATED = 0.08, 0.8, 0.93
CONVENTIONS: dict[str, tuple[Kind, float]] = {
    "takings": ("takings", 0.96),
    "cash": ("takings", 0.8),
    "units": ("units", 0.9),
    "worth": ("worth", 0.88),
}
WITHIN, ELSEWHERE, REORDERED, BESIDE_A_TABLE = 0.95, 0.35, 0.85, 0.9
MODIFIER = 0.45
KINDRED = 0.45
"""From this likeness, another word of a name says the same again: `state_province_county`."""
TOGETHER = 0.6
"""How alike each word of a phrase must be."""
MAX_MEANINGS, MARGIN = 14, 0.72


class Names:
    def __init__(self, ranking: Ranking, tables: Tables) -> None:
        self._ranking, self._matches, self._tables = ranking, ranking.matches, tables
        self._index, self._question = ranking.matches.index, ranking.matches.question

    def meanings(self, first: int, last: int) -> list[Meaning]:
        matches, index = self._matches, self._index
        terms = self._question.terms_within(first, last)
        scored: list[tuple[float, float, int, bool]] = []
        for local in self._near(matches.table_names, terms):
            table = int(matches.tables[local])
            score = self._score(
                terms, index.table_words[table], self._prefixes, matches.table_names, local
            )
            scored.append((score, self._ranking.tables[local], table, True))
        for local in self._near(matches.column_names, terms):
            column, owner = int(matches.columns[local]), matches.owners[local]
            is_reference = index.trait("foreign", np.array([column])).any()
            known = () if is_reference else tuple(index.table_words[matches.tables[owner]])
            score = self._score(
                terms, index.column_words[column], known, matches.column_names, local
            )
            scored.append((0.99 * score, self._ranking.tables[owner], column, False))
        scored += self._run_together(terms)
        scored.sort(key=lambda each: -each[0] - 0.2 * each[1])
        distinct: dict[object, Meaning] = {}
        for score, _, number, is_table in scored[: 3 * MAX_MEANINGS]:
            if score > MARGIN * scored[0][0] and len(distinct) < MAX_MEANINGS:
                meaning = self._meaning(score, number, is_table)
                key = meaning.table, meaning.column
                distinct[key] = max(distinct.get(key, meaning), meaning, key=lambda m: m.score)
        found = _tables_first(list(distinct.values()))
        found += self._conventional(first, last, found)
        best = max((each.score for each in found), default=0)
        return [each for each in found if each.score >= MARGIN * best]

    def _run_together(self, terms: slice) -> Iterator[tuple[float, float, int, bool]]:
        said = self._question.terms[terms]
        if len(said) < 2:
            return
        # Italian puts the words in the other order.
        english = [self._question.language.translations(term)[:1] or [term] for term in said]
        for spelling in dict.fromkeys([tuple(said), tuple(each for (each,) in english[::-1])]):
            for name, probability, number, is_table in self._spellings.get(spelling[0][0], ()):
                if spells(name, spelling):
                    yield ABBREVIATED + 0.05 * is_table, probability, number, is_table

    @cached_property
    def _spellings(self) -> dict[str, list[tuple[str, float, int, bool]]]:
        """Each name without separators, by its first letter."""
        index, matches, found = self._index, self._matches, defaultdict(list)
        for table, probability in zip(
            matches.tables.tolist(), self._ranking.tables.tolist(), strict=True
        ):
            names = [(index.table_words[table], table, True)]
            names += [
                (index.column_words[c], c, False) for c in index.table_columns[table].tolist()
            ]
            for own, number, is_table in names:
                name = "".join(
                    index.words[w] for w in own.tolist() if not (is_table and w in self._prefixes)
                )
                found[name[:1]].append((name, probability, number, is_table))
        return found

    @cached_property
    def _prefixes(self) -> tuple[int, ...]:
        """The `crm` of `crm_account`: it starts several names, and is no name itself."""
        names = [self._index.table_words[table].tolist() for table in self._matches.tables]
        alone = {stems(self._index.words[name[0]])[0] for name in names if len(name) == 1}
        starts = Counter(name[0] for name in names if len(name) > 1)
        return tuple(
            w for w, n in starts.items() if n > 2 and stems(self._index.words[w])[0] not in alone
        )

    def _near(self, names: NameMatch, terms: slice) -> list[int]:
        fit = names.by_term[terms].min(0, initial=1)
        near = np.flatnonzero(fit >= FAINT)
        return list(near[np.argsort(-(fit * names.coverage)[near], kind="stable")][:60].tolist())

    def _score(
        self, terms: slice, name: Ints, known: tuple[int, ...], names: NameMatch, local: int
    ) -> float:
        """`known` are the words of the column's table: `order_date` is the "date" of an order."""
        described = DESCRIBED * float(names.described[terms, local].min())
        alike: Floats = self._matches.likeness[terms][:, name]
        texts, said = [self._index.words[word] for word in name], self._question.terms[terms]
        if "".join(said).removesuffix("s") == "".join(texts).removesuffix("s"):
            return 1.0
        if not len(name) or alike.max(1).min() < FAINT:
            return described if described >= FAINT else 0
        taken = alike.argmax(1).tolist()
        # Two terms share a word only if it is run together, as `totalprice` is.
        shared = [(t, texts[at]) for t, at in zip(said, taken, strict=True) if taken.count(at) > 1]
        if not all(stems(term)[0][:3] in word for term, word in shared):
            return 0
        fits, letters, places = alike.max(1), np.zeros(len(name)), []
        for term, (text, at) in enumerate(zip(said, taken, strict=True)):
            stem, word = _root_within(text, texts[at]), texts[at]
            letters[at] += len(stem) / len(word) if stem else 1
            rest = word.replace(stem, "", 1)
            letters[at] += bool(stem) and any(self._index.words[k].startswith(rest) for k in known)
            fits[term] = WITHIN if stem else fits[term]
            places.append((at, word.find(stem)))
        if len(said) > 1 and fits.min() < TOGETHER:
            return described if described >= FAINT else 0
        fit = float(fits.mean()) * (1 if self._is_in_order(terms, places) else REORDERED)
        weights = np.array(
            [
                UNSAID if text in WORDS["unsaid"] or word in known or len(text) < 3 else 1.0
                for word, text in zip(name, texts, strict=True)
            ]
        )
        only_its_table = all(name[at] in known for at in taken) and len(name) > len(taken)
        # In "products by category", the rest of `product_category` is said too.
        weights[self._matches.likeness[:, name].max(0) >= WITHIN] *= ELSEWHERE
        weights[alike.max(0) >= KINDRED] *= ELSEWHERE
        # A `purchase_order` is an order, but an `order_line` is not.
        if names is self._matches.table_names and weights[max(taken) + 1 :].sum() < 0.2:
            weights[: min(taken)] *= MODIFIER
        weights[taken] = 1
        coverage = weights @ np.minimum(letters, 1) / weights.sum()
        share = IN_PART + (1 - IN_PART) * coverage**2
        return float(max(fit * share * (0.85 if only_its_table else 1), described))

    def _is_in_order(self, terms: slice, places: list[tuple[int, int]]) -> bool:
        """ "Priority orders" are no `order_priority`, but "the priority of orders" is."""
        at = self._question.positions[terms]
        is_free = "italian" in self._question.language.names or at[-1] - at[0] >= len(at)
        return is_free or places == sorted(places)

    def _meaning(self, score: float, number: int, is_table: bool) -> Meaning:
        if is_table:
            return Meaning("table", score, self._tables.numbered(number))
        column = self._tables.column(number)
        if link := column.link:
            parent = self._tables.at(link.parent)
            own = [word for word in column.words if word not in WORDS["unsaid"]]
            is_role = parent is column.table or "".join(own) not in "".join(parent.words)
            return (
                Meaning("table", score, parent, column, link)
                if is_role
                else Meaning("table", 0.97 * score, parent)
            )
        return Meaning("column", score, column.table, column)

    def _conventional(self, first: int, last: int, named: list[Meaning]) -> Iterator[Meaning]:
        text = self._question.words[first].text
        has_sales = self._index.takings[self._matches.columns].max(initial=0) > 0.2
        for listed, (kind, score) in CONVENTIONS.items():
            if first == last and text in WORDS[listed] and (has_sales or kind == "worth"):
                yield Meaning(kind, score)


def _tables_first(found: list[Meaning]) -> list[Meaning]:
    """Where the words name `stores` itself, `store_id` and `store_name` add nothing to it."""
    direct = {each.table: each for each in found if each.kind == "table" and not each.role}
    best = max((each.score for each in direct.values()), default=0)
    others = []
    for each in found:
        table, column = direct.get(each.table), each.column
        if not column:
            continue
        is_its_name = column.has_trait("key") or column.table.labels == [column]
        if each.role:
            others += [each] * (not table or table.score < each.score - 0.1)
        elif table and is_its_name and table.score > 0.85 * each.score:
            direct[each.table] = replace(table, score=max(table.score, each.score))
        elif not column.is_figure and best >= each.score - 0.02:
            others.append(replace(each, score=each.score * BESIDE_A_TABLE))
        else:
            others.append(each)
    return [*direct.values(), *others]


def _root_within(term: str, word: str) -> str:
    """The `price` of `totalprice`, if the word is more than a form of the term."""
    if stems(term)[0] == stems(word)[0]:
        return ""
    roots = (each for each in (term, term.removesuffix("s"), stems(term)[0]) if len(each) > 3)
    return next(
        (
            r
            for r in roots
            if len(word) > len(r) + 2 and (word.startswith(r) or word.removesuffix("s").endswith(r))
        ),
        "",
    )
