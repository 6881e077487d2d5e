"""What is measured about each column of the shortlist, once the tables have their chances."""

import numpy as np

from thoth_pipeline.linking.arrays import Floats
from thoth_pipeline.linking.reading.language import LISTS
from thoth_pipeline.linking.scoring.matching import Matches, beside
from thoth_pipeline.linking.scoring.network import Features, Layers, linear, rectified, squash

TRAITS = ("number", "key", "foreign", "label", "first_label", "category")
MARKS = ("first", "asked", "grouped", "ranked", "qualifying", "in_clause", "before_number")


def column_features(matches: Matches, tables: Floats) -> Features:
    return {
        **{name: matches.index.trait(name, matches.columns) for name in TRAITS},
        **_by_words(matches),
        **_by_rivals(matches, tables),
        **_by_joins(matches, tables),
    }


def weigh_columns(layers: Layers, features: Floats) -> Floats:
    """For each column, the log-odds that it is needed and, if so, shown and filtered on."""
    return linear(rectified(features, layers["columns"]), layers["odds"])


def _by_words(matches: Matches) -> Features:
    question, names, marks = matches.question, matches.column_names, matches.question.marks
    table_named = matches.table_names.strength[:, matches.owners]
    unexplained = 1 - matches.table_strength.max(1)
    of_question = {
        "stray_literal": (marks["literal"] * unexplained).max(),
        "stray_terms": squash(question.weights @ unexplained, 2),
        "asks_everything": not LISTS["everything"].isdisjoint(question.terms),
        "negated": marks["negated"].max(),
    }
    return {
        "name_word": matches.strongest(names.by_term),
        "name_whole": matches.strongest(names.whole),
        "name_weakest": names.weakest,
        "name_adjacent": names.adjacent,
        **{f"name_{mark}": _marked(names.strength, marks[mark]) for mark in MARKS},
        **{f"table_{mark}": _marked(table_named, marks[mark]) for mark in ("asked", "counted")},
        "beside_table_name": (matches.column_strength * beside(table_named)).max(0),
        "value": matches.strongest(matches.whole_values),
        **{
            name: np.full(len(matches.columns), value, np.float32)
            for name, value in of_question.items()
        },
    }


def _marked(by_term: Floats, mark: Floats) -> Floats:
    return np.asarray((by_term**2 * mark[:, None]).max(0))


def _by_rivals(matches: Matches, tables: Floats) -> Features:
    """A term that a likely table or another column accounts for speaks less for this one."""
    owners, strength, weights = matches.owners, matches.column_strength, matches.question.weights
    own = tables[owners]
    not_a_table = 1 - (matches.table_names.strength * tables).max(1)
    claims = strength**4 * own
    share = weights[:, None] * claims / (claims.sum(1, keepdims=True) + 0.02)
    named = matches.column_names.strength.max(0) ** 2 * (
        1 - matches.index.trait("foreign", matches.columns)
    )
    return {
        "table": own,
        "table_odds": np.log((own + 1e-4) / (1 + 1e-4 - own)) / 6,
        "other_tables": squash(tables.sum() - own, 1),
        "width": squash(matches.members.lengths, 10)[owners],
        "share": share.max(0),
        "share_beyond_tables": (share * not_a_table[:, None]).max(0),
        "named_siblings": squash(matches.members.sum(named)[owners] - named, 1) * own,
    }


def _by_joins(matches: Matches, tables: Floats) -> Features:
    """A key that nobody named is needed when both of its tables are."""
    children, parents = matches.join_ends.T
    both = tables[children] * tables[parents] * matches.join_trust * (children != parents)
    adjacent = np.zeros((len(tables),) * 2, np.float32)
    adjacent[children, parents] = adjacent[parents, children] = children != parents
    detour = (adjacent[children] * adjacent[parents] * tables).max(1)
    pair = np.minimum(children, parents) * len(tables) + np.maximum(children, parents)
    by_join = {
        "joins": both,
        "joins_odds": both**0.25,
        "joins_alone": both * (1 - detour) / np.bincount(pair)[pair],
    }
    features, keys = {}, matches.join_columns
    for name, strengths in by_join.items():
        features[name] = np.zeros(len(matches.columns), np.float32)
        np.maximum.at(features[name], keys.items, strengths[keys.owners].astype(np.float32))
    # Two likely tables that no known join connects may meet on a name that they share.
    _, names = np.unique(matches.index.column_keys[matches.columns], return_inverse=True)
    apart = (adjacent + np.eye(len(tables)) == 0) * tables
    namesakes = matches.by_table(names, 1)[names] * apart[matches.owners]
    return features | {"unjoined_namesake": namesakes.max(1) * tables[matches.owners]}
