"""What is measured about each shortlisted table by itself. `company` measures it among the others.

Every feature lies between about 0 and 1 whatever the size of the catalog, and none depends on
which words matched: that is what lets weights fitted on some databases serve on others.
"""

import numpy as np

from thoth_pipeline.linking.arrays import Floats, Ragged
from thoth_pipeline.linking.reading.language import LISTS
from thoth_pipeline.linking.reading.word_nearness import Meanings
from thoth_pipeline.linking.scoring.matching import Matches
from thoth_pipeline.linking.scoring.network import Features, against_best, squash
from thoth_pipeline.linking.scoring.retrieval import Retrieval

SAID = 0.8
LEADING_COLUMNS = 12
"""A table's first columns say what it is about. Later ones are details."""


def table_features(matches: Matches, retrieval: Retrieval, meanings: Meanings) -> Features:
    return {
        **_by_name(matches, retrieval.weights),
        **_by_content(matches, retrieval.weights),
        "retrieved": against_best(retrieval.score[matches.tables]) ** 3,
        "topic": _topic(matches, meanings),
        "archive": _archives(matches),
        "catalog_size": np.full(len(matches.tables), squash(matches.index.shares.sum(), 10)),
        "has_joins": np.full(len(matches.tables), squash(len(matches.joins), 1)),
    }


def _by_name(matches: Matches, weights: Floats) -> Features:
    index, names, count = matches.index, matches.table_names, len(matches.tables)
    rarity = np.log1p(count / np.maximum((names.by_term**2).sum(1), 1)) / np.log1p(count)
    words = index.table_words.take(matches.tables)
    said = matches.strongest(matches.likeness[:, words.items]) ** 2
    early = 0.9 ** np.arange(len(weights))
    area = index.area_words.take(index.areas[matches.tables])
    area_said = matches.likeness[:, area.items].max(0) ** 2
    return {
        "name_terms": against_best(weights @ names.by_term**2),
        "name_rare_term": matches.strongest(names.by_term**2 * rarity[:, None]),
        "name_early_term": matches.strongest(names.strength**2 * early[:, None]),
        "name_whole": matches.strongest(names.whole),
        "name_last_word": np.append(said, 0)[words.bounds[1:] - 1],
        "name_coverage": names.coverage,
        "name_length": squash(words.lengths, 2),
        "area_said": area.sum(area_said) / np.maximum(area.lengths, 1),
    }


def _by_content(matches: Matches, weights: Floats) -> Features:
    holds, members = matches.table_strength, matches.members
    best = holds.max(1, keepdims=True)
    said = members.sum(matches.column_names.coverage**4)
    return {
        "explains": weights @ holds,
        "explains_best": weights @ (holds * (holds >= best)),
        "explains_alone": matches.strongest(holds**2 / np.maximum((holds**4).sum(1), 1)[:, None]),
        "worst_miss": (against_best(weights)[:, None] * (best**2 - holds**2)).max(0),
        "columns_said": said / np.maximum(members.lengths, 1),
        "holds_value": members.max(matches.strongest(matches.whole_values)),
        "width": squash(members.lengths, 15),
    }


def _topic(matches: Matches, meanings: Meanings) -> Floats:
    """How near in meaning the table as a whole is to some phrase, against the other tables."""
    index = matches.index

    def direction(words: Ragged, owners: Ragged | None = None) -> Floats:
        known, places = np.unique(words.items, return_inverse=True)
        counts = np.zeros((len(matches.tables), len(known)), np.float32)
        rows = words.owners if owners is None else owners.owners[words.owners]
        np.add.at(counts, (rows, places), 1)
        return _unit(np.sqrt(counts) * index.word_weights[known] @ meanings.words[known])

    leading = matches.members.first(LEADING_COLUMNS)
    name = direction(index.table_words.take(matches.tables))
    tables = _unit(name + direction(index.column_words.take(leading.items), leading))
    padded = np.pad(meanings.terms, ((0, 2), (0, 0)))
    pairs = padded[:-2] + padded[1:-1]
    nearness = (tables @ _unit(np.concatenate([pairs, pairs + padded[2:]])).T).max(1)
    return np.asarray((nearness - nearness.mean()) / (4 * nearness.std() + 1e-3))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6))


def _archives(matches: Matches) -> Floats:
    """How far each is a past copy of another, as `orders_history` is, that nobody asked for."""
    index, members = matches.index, matches.members
    names = index.table_words.take(matches.tables)
    unsaid = matches.strongest(matches.likeness[:, names.items]) < SAID
    is_mark = [index.words[word] in LISTS["archives"] for word in names.items.tolist()]
    is_marked = names.max((unsaid & np.array(is_mark, bool)).astype(np.float32)) > 0
    has = matches.by_table(index.column_keys[matches.columns], 1)
    common = has.T @ has[:, ~is_marked]
    either = members.lengths[:, None] + members.lengths[~is_marked] - common
    return np.asarray(is_marked * (common / np.maximum(either, 1)).max(1, initial=0))
