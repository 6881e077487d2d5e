"""What speaks for a table as the one that a term of the question is about.

Each matrix has a row for each term and a column for each shortlisted table, or broadcasts to that.
"""

import numpy as np

from thoth_pipeline.linking.arrays import Floats, Ints, Ragged
from thoth_pipeline.linking.reading.word_nearness import Meanings
from thoth_pipeline.linking.scoring.matching import VALUE_WORD, Matches, beside
from thoth_pipeline.linking.scoring.network import Features, against_best, squash

LEADING_COLUMNS = 12
"""A table's first columns say what it is about. Later ones are details."""


def term_claims(matches: Matches, term_weights: Floats, meanings: Meanings) -> Features:
    question, holds, names = matches.question, matches.table_strength, matches.table_names
    best = holds.max(1)
    of_terms = {
        "importance": question.importance,
        "rarity": against_best(term_weights),
        "literal": question.marks["literal"],
        "early": 1 / (1 + np.arange(len(holds), dtype=np.float32) / 4),
        "said_once": 1 / question.repeats,
        "best": best,
        "best_name": names.strength.max(1),
    }
    return {
        "holds": holds**2,
        "against_best": (holds / np.maximum(best, 1e-3)[:, None]) ** 4,
        "holds_neighbour": beside(holds**2),
        **_by_name(matches),
        **_by_columns(matches),
        **_by_meaning(matches, meanings),
        **{f"term_{name}": values[:, None] for name, values in of_terms.items()},
    }


def _by_name(matches: Matches) -> Features:
    index, names = matches.index, matches.table_names
    words, area = index.table_words.take(matches.tables), matches.area_words
    is_last = np.arange(1, len(words.items) + 1) == words.bounds[1:][words.owners]
    return {
        "name": names.strength**2,
        "name_word": names.by_term**2,
        "name_whole": names.whole,
        "name_last_word": words.max(matches.likeness[:, words.items] * is_last) ** 2,
        "name_neighbour": beside(names.by_term**2),
        "area_name": area.max(matches.likeness[:, area.items]) ** 2,
    }


def _by_columns(matches: Matches) -> Features:
    names, best, keys = matches.column_names, matches.members.max, matches.identifies
    return {
        "column": best(names.strength * (1 - keys)) ** 2,
        "column_whole": best(names.whole * (1 - keys)),
        "column_key": best(names.strength * keys) ** 2,
        "column_count": squash(matches.members.sum(names.by_term**4), 2),
        "value": best(np.maximum(matches.whole_values, VALUE_WORD * matches.value_words)),
    }


def _by_meaning(matches: Matches, meanings: Meanings) -> Features:
    """Too faint to count as a match, "instructor" is still nearer to `staff` than to `rooms`."""
    index = matches.index

    def nearness(words: Ragged, tables: Ints) -> Floats:
        known, places = np.unique(words.items, return_inverse=True)
        counts = np.zeros((len(matches.tables), len(known)), np.float32)
        np.add.at(counts, (tables, places), 1)
        sums = np.sqrt(counts) * index.word_weights[known] @ meanings.words[known]
        cosines = meanings.terms @ sums.T / (np.linalg.norm(sums, axis=1) + 1e-6)
        above_others = cosines - cosines.mean(1, keepdims=True)
        return np.asarray(above_others / (4 * cosines.std(1, keepdims=True) + 0.08))

    names, leading = index.table_words.take(matches.tables), matches.members.first(LEADING_COLUMNS)
    columns = index.column_words.take(leading.items)
    return {
        "meaning_of_name": nearness(names, names.owners),
        "meaning_of_columns": nearness(columns, leading.owners[columns.owners]),
    }
