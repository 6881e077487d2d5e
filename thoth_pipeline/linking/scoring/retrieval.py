"""The first pass: a cheap score for every table, to choose the few that are looked at closely."""

from dataclasses import dataclass

import numpy as np

from thoth_pipeline.linking.arrays import Floats, Ints
from thoth_pipeline.linking.indexes.index import Index
from thoth_pipeline.linking.reading.question import Question

SHORTLIST = 50
ONLY_HERE = 0.25
FAINTEST_LIKENESS = 0.3
WORDS_PER_TERM = 40
VALUE_STRENGTH = 0.8
NEAR_SHARE, AREA_SHARE, PREFERENCE_POWER = 0.8, 0.6, 0.2


@dataclass(frozen=True)
class ValueMatches:
    """Phrases of the question that a column is known to hold. The two arrays are parallel."""

    phrases: Ints
    columns: Ints


@dataclass(frozen=True)
class Retrieval:
    weights: Floats
    """How much each term counts in this catalog: a term that fits every table tells nothing."""
    score: Floats
    """For every table."""
    order: Ints
    """Best first. Of a family, only the member that fits best, or else its head."""
    shortlist: Ints


def match_values(index: Index, question: Question) -> ValueMatches:
    holders = index.holders(np.array([phrase.key for phrase in question.phrases], np.int64))
    phrases, columns = holders.owners, holders.items
    # In "June 2008", June may be one of a column's twelve months, but it is nobody's name.
    is_month = [question.months >= {(p := question.phrases[i]).first, p.last} for i in phrases]
    few = index.trait("category", columns) > index.trait("label", columns)
    kept = few | ~np.array(is_month, bool)
    return ValueMatches(phrases[kept], columns[kept])


def retrieve(index: Index, question: Question, likeness: Floats, values: ValueMatches) -> Retrieval:
    own = _term_strengths(index, likeness)
    for number in np.unique(values.phrases):
        phrase = question.phrases[number]
        tables = index.column_tables[values.columns[values.phrases == number]]
        rows = own[question.terms_within(phrase.first, phrase.last)]
        rows[:, tables] = np.maximum(rows[:, tables], VALUE_STRENGTH)

    strongest = own.max(1, initial=0)
    spread = ((own / np.maximum(strongest, 1e-6)[:, None]) ** 2) @ index.shares
    rarity = np.log(2 + index.shares.sum() / np.maximum(spread, 1))
    # Said again, a term counts for more, but less each time, as in BM25.
    weights = question.importance * rarity / (question.repeats + 1.2)
    weights /= max(weights @ strongest, 1e-6)

    near, area = own.copy(), np.zeros((len(own), len(index.area_words.lengths)), np.float32)
    pairs, trust = index.links
    children, parents = pairs.T
    for term, strengths in enumerate(own):
        np.maximum.at(near[term], children, strengths[parents] * trust)
        np.maximum.at(near[term], parents, strengths[children] * trust)
        np.maximum.at(area[term], index.areas, strengths)
    named = index.table_words.max(likeness[:, index.table_words.items]) ** 2
    score = weights @ (named + own + NEAR_SHARE * near + AREA_SHARE * area[:, index.areas])
    score *= index.preference**PREFERENCE_POWER
    written = np.isin(index.table_keys, question.written_names)
    score[written] = score.max()
    heads = index.families
    # A member takes its head's place only for a term of its own, such as the year in its name.
    stands_out = (np.maximum(named, own) > np.maximum(named, own)[:, heads] + ONLY_HERE).any(0)
    is_head = heads == np.arange(len(score))
    order = np.lexsort((~is_head, ~written, -score))
    order = order[(is_head | stands_out | written)[order]]
    _, firsts = np.unique(heads[order], return_index=True)
    order = order[np.sort(firsts)]
    # `stg_orders` is looked at only for a term that it has and no table meant for use does.
    elsewhere = (own * ~index.superseded).max(1, keepdims=True)
    needed = ((own > elsewhere + ONLY_HERE) & (question.importance == 1)[:, None]).any(0)
    shortlist = order[(needed | written | ~index.superseded)[order]][:SHORTLIST]
    return Retrieval(weights, score, order, shortlist if len(shortlist) else order[:SHORTLIST])


def _term_strengths(index: Index, likeness: Floats) -> Floats:
    """How strongly each term points to each table."""
    postings, posting_strengths = index.postings
    own = np.zeros((len(likeness), len(index.tables)), np.float32)
    for term, alike in enumerate(likeness):
        words = np.flatnonzero(alike >= max(FAINTEST_LIKENESS, alike.max(initial=0) / 2))
        words = words[np.argsort(-alike[words], kind="stable")[:WORDS_PER_TERM]]
        found = postings.places(words)
        strengths = posting_strengths[found.items] * alike[words][found.owners]
        np.maximum.at(own[term], postings.items[found.items], strengths)
    return own
