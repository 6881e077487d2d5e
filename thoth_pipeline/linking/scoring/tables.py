"""What is measured about each shortlisted table, over the whole question.

Every feature lies between about 0 and 1 whatever the size of the catalog, and none depends on
which words matched: that is what lets weights fitted on some databases serve on others.
"""

import numpy as np

from thoth_pipeline.linking.arrays import Floats
from thoth_pipeline.linking.reading.language import LISTS
from thoth_pipeline.linking.scoring.matching import Matches
from thoth_pipeline.linking.scoring.network import Features, against_best, squash
from thoth_pipeline.linking.scoring.retrieval import Retrieval

SAID = 0.8


def table_features(matches: Matches, retrieval: Retrieval, relations: Features) -> Features:
    of_question = {
        "catalog_size": squash(matches.index.shares.sum(), 10),
        "has_joins": squash(len(matches.joins), 1),
        "question_length": squash(matches.question.weights.sum(), 8),
    }
    return {
        "retrieved": against_best(retrieval.score[matches.tables]) ** 3,
        "archive": _archives(matches, relations["twin"]),
        **_by_name(matches, retrieval.weights),
        **_by_content(matches, retrieval.weights),
        **_by_area(matches, retrieval.weights),
        **_by_shape(matches, relations),
        **{name: np.full(len(matches.tables), value) for name, value in of_question.items()},
    }


def _by_name(matches: Matches, weights: Floats) -> Features:
    names = matches.table_names
    return {
        "name_terms": against_best(weights @ names.by_term**2),
        "name_whole": matches.strongest(names.whole),
        "name_coverage": names.coverage,
        "name_length": squash(matches.index.table_words.lengths[matches.tables], 2),
    }


def _by_content(matches: Matches, weights: Floats) -> Features:
    holds, members = matches.table_strength, matches.members
    best = holds.max(1, keepdims=True)
    said = members.sum(matches.column_names.coverage**4)
    return {
        "explains": weights @ holds,
        "explains_best": weights @ (holds * (holds >= best)),
        "worst_miss": (against_best(weights)[:, None] * (best**2 - holds**2)).max(0),
        "holds_value": members.max(matches.strongest(matches.whole_values)),
        "columns_said": said / np.maximum(members.lengths, 1),
    }


def _by_area(matches: Matches, weights: Floats) -> Features:
    words, areas = matches.area_words, matches.index.areas[matches.tables]
    said = matches.likeness[:, words.items].max(0) ** 2
    holds = (matches.table_strength[:, None] * (areas[:, None] == areas)).max(2)
    explains = against_best(weights) @ holds**2
    return {
        "area_said": words.sum(said) / np.maximum(words.lengths, 1),
        "area_miss": squash(explains.max() - explains, 0.3),
    }


def _by_shape(matches: Matches, relations: Features) -> Features:
    """Whatever the question, these tell a link table from a lookup, a hub or a leftover."""
    index, members = matches.index, matches.members
    counted = ("child", "child_by_name", "parent_by_name", "twin", "same_prefix")
    return {
        "width": squash(members.lengths, 15),
        "key_columns": members.sum(matches.identifies) / np.maximum(members.lengths, 1),
        "children": squash(index.children[matches.tables], 4),
        "joins": squash(index.table_joins.lengths[matches.tables], 1),
        **{f"times_{name}": squash(relations[name].sum(1), 2) for name in counted},
    }


def _archives(matches: Matches, twins: Floats) -> Floats:
    """How far each is a past copy of another, as `orders_history` is, that nobody asked for."""
    index = matches.index
    names = index.table_words.take(matches.tables)
    unsaid = matches.strongest(matches.likeness[:, names.items]) < SAID
    is_mark = [index.words[word] in LISTS["archives"] for word in names.items.tolist()]
    is_marked = names.max((unsaid & np.array(is_mark, bool)).astype(np.float32)) > 0
    return np.asarray(is_marked * np.sqrt(twins[:, ~is_marked].max(1, initial=0)))
