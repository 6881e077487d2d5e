"""How the shortlisted tables stand to each other. Each matrix has a row and a column for each."""

import numpy as np

from thoth_pipeline.linking.arrays import Floats, Ints, positions
from thoth_pipeline.linking.scoring.matching import Matches
from thoth_pipeline.linking.scoring.network import Features

NAMED_AFTER = 0.7
"""The most trust in a join that only names speak for."""


def table_relations(matches: Matches) -> Features:
    """[a, b] is how far the relation holds from table a to table b."""
    index, tables = matches.index, matches.tables
    named = np.zeros((len(tables),) * 2, np.float32)
    inside = np.isin(index.references, tables).all(1)
    named[*positions(tables, index.references[inside]).T] = index.reference_trust[inside]
    refers = NAMED_AFTER * named
    np.maximum.at(refers, tuple(matches.join_ends.T), matches.join_trust)

    same_area = _same(index.areas[tables])
    shared_key = _shared_key(matches) * same_area
    names = index.table_words.take(tables)
    common_words = _in_common(names.items, names.owners, len(tables))
    extends = (common_words >= np.maximum(common_words.diagonal(), 1)) * same_area
    common_columns = _in_common(index.column_keys[matches.columns], matches.owners, len(tables))
    first_words = np.append(names.items, 0)[names.bounds[:-1]]
    prefixes = np.where(names.lengths > 0, first_words, -1 - np.arange(len(tables)))
    widths = common_columns.diagonal()
    relations = {
        "linked": np.maximum.reduce([refers, refers.T, NAMED_AFTER * shared_key]),
        "child": refers,
        "parent": refers.T,
        "child_by_name": named,
        "parent_by_name": named.T,
        "shared_key": shared_key,
        "twin": (common_columns / np.maximum(widths[:, None] + widths - common_columns, 1)) ** 2,
        "same_prefix": _same(prefixes) * same_area,
        "longer_name": extends,
        "shorter_name": extends.T,
        "same_area": same_area,
        "other": np.ones_like(named),
    }
    others = 1 - np.eye(len(tables), dtype=np.float32)
    return {name: matrix * others for name, matrix in relations.items()}


def _same(kinds: Ints) -> Floats:
    return np.asarray(kinds[:, None] == kinds, np.float32)


def _in_common(items: Ints, owners: Ints, count: int) -> Floats:
    """How many different items both have."""
    known, rows = np.unique(items, return_inverse=True)
    has = np.zeros((len(known), count), np.float32)
    has[rows, owners] = 1
    return has.T @ has


def _shared_key(matches: Matches) -> Floats:
    """How rare the rarest identifier is that both have."""
    index, columns = matches.index, matches.columns
    subjects = index.column_subjects[columns]
    has = matches.by_table(subjects, index.column_rarity[columns] * (subjects != 0))
    has = has[(has > 0).sum(1) > 1]
    return np.asarray(np.minimum(has[:, :, None], has[:, None, :]).max(0, initial=0))
