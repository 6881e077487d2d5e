"""What the other tables and columns say about each one, given how likely those are so far.

A term that a likely column accounts for no longer speaks for its rivals, and a table or a key
that nobody named is needed when it connects two that are.
"""

import numpy as np

from thoth_pipeline.linking.arrays import Floats
from thoth_pipeline.linking.scoring.features import Features, squash
from thoth_pipeline.linking.scoring.matching import FAR, Matches


class Context:
    def __init__(self, matches: Matches) -> None:
        self._matches, self._weights = matches, matches.question.weights
        index, count = matches.index, len(matches.tables)
        hops = matches.hops
        self._others = 1 - np.eye(count, dtype=np.float32)
        legs = np.where(hops > 0, hops, FAR)
        self._between = (legs[:, :, None] + legs[:, None, :] == hops) & (hops < FAR)
        """[t, a, b]: whether t lies on a shortest path from a to b."""
        self._same_area = matches.same_area * self._others
        self._not_key = 1 - np.maximum(*(self._trait(name) for name in ("foreign", "referenced")))
        _, self._namesakes = np.unique(index.column_keys[matches.columns], return_inverse=True)
        self._has_name = np.zeros((self._namesakes.max(initial=0) + 1, count), np.float32)
        self._has_name[self._namesakes, matches.owners] = 1

    def of_tables(self, tables: Floats, columns: Floats) -> Features:
        matches, members, weights = self._matches, self._matches.members, self._weights
        names = matches.table_names.strength
        holds = matches.table_strength
        unclaimed = _left_by_others(holds * tables)
        pairs = tables[:, None] * tables
        beside = matches.adjacent * tables
        shares_key = self._has_name[self._namesakes[self._trait("identifier") > 0]]
        # Nearness to the other likely tables settles which of two rivals a term means.
        nearness = ((0.5**matches.hops) * self._others * tables).max(1)
        claims = holds**4 * (tables + 0.1 * nearness)
        share = weights[:, None] * holds * claims / (claims.sum(1, keepdims=True) + 1e-3)
        left = 1 - (holds[:, None, :] * (self._same_area * tables)).max(2)
        area_belief = (matches.same_area * tables).max(1)
        return {
            "before": tables,
            "share": share.max(0),
            "shares": squash(share.sum(0), 1),
            "nearness": nearness,
            "adds_to_area": (weights[:, None] * holds * left).max(0) * area_belief,
            "area_against_best": area_belief / max(tables.max(), 1e-6),
            "odds_before": _log_odds(tables),
            "against_best": tables / max(tables.max(), 1e-6),
            "rivals": squash(tables.sum() - tables, 1),
            "unclaimed": squash(weights @ (holds**2 * unclaimed), 1),
            "unclaimed_most": (weights[:, None] * holds * unclaimed).max(0),
            "unclaimed_name": (weights[:, None] * names * unclaimed).max(0),
            "unclaimed_value": (members.max(matches.whole_values) * unclaimed).max(0),
            "likeliest_column": members.max(columns * self._not_key),
            "likely_columns": squash(members.sum(columns * self._not_key), 1),
            "likeliest_key": members.max(columns * (1 - self._not_key)),
            "likeliest_parent": (matches.child_of * tables).max(1),
            "likeliest_child": (matches.child_of.T * tables).max(1),
            "second_neighbour": np.sort(beside, 1)[:, -2:].min(1),
            "two_hops": ((matches.hops == 2) * tables).max(1),
            "unconnected": ((matches.hops >= FAR) * tables).max(1),
            "shares_key": (((shares_key.T @ shares_key) > 0) * self._others * tables).max(1),
            "same_area": (self._same_area * tables).max(1),
            "other_area": ((self._others - self._same_area) * tables).max(1),
            "area_total": squash(self._same_area @ tables, 1),
            "bridge": (self._between * pairs).max((1, 2)),
            "only_bridge": (self._between * (pairs / self._bridge_counts)).max((1, 2)),
        }

    def of_columns(self, tables: Floats, columns: Floats) -> Features:
        matches, owners = self._matches, self._matches.owners
        strength, weights = matches.column_strength, self._weights[:, None]
        own = tables[owners]
        by_tables = (matches.table_names.strength * tables).max(1, keepdims=True)
        unclaimed = _left_by_others(strength * columns)
        claims = strength**4 * own
        share = claims / (claims.sum(1, keepdims=True) + 0.02)
        stray = (1 - by_tables[:, 0]) * (1 - (strength * own).max(1, initial=0))
        marks = matches.question.marks
        namesakes = (self._has_name * tables)[self._namesakes]
        namesakes[np.arange(len(owners)), owners] = 0
        unjoined = namesakes * (matches.adjacent[owners] == 0)
        others = matches.members.sum(columns * self._not_key)[owners] - columns * self._not_key
        labels = columns * self._trait("label")
        return {
            "before": columns,
            "odds_before": _log_odds(columns),
            "table": own,
            "table_odds": _log_odds(own),
            "other_tables": squash(tables.sum() - own, 1),
            "unclaimed": (weights * strength * unclaimed).max(0),
            "unclaimed_by_tables": (weights * strength * unclaimed * (1 - by_tables)).max(0),
            "share": (weights * share).max(0),
            "share_beyond_tables": (weights * share * (1 - by_tables)).max(0),
            "siblings": squash(others, 1),
            "sibling_label": squash(matches.members.sum(labels)[owners] - labels, 1),
            "table_share": (tables / (tables.sum() + 1e-3))[owners],
            "namesake": namesakes.max(1),
            "unjoined_namesake": unjoined.max(1) * own,
            "literal_left": own * (marks["literal"] * stray).max(),
            "term_left": own * (self._weights * stray).max(),
            **self._of_join_columns(tables),
        }

    def _of_join_columns(self, tables: Floats) -> Features:
        matches = self._matches
        children, parents = matches.join_ends.T
        both = tables[children] * tables[parents] * matches.join_trust
        loops = children == parents
        detour = (matches.adjacent[children] * matches.adjacent[parents] * tables).max(1)
        pair = np.minimum(children, parents) * len(tables) + np.maximum(children, parents)
        named = matches.question.importance[:, None] * matches.table_names.strength
        by_join = {
            "joins": both * ~loops,
            "joins_odds": np.sqrt(np.sqrt(both)) * ~loops,
            "joins_alone": both * ~loops * (1 - detour) / np.bincount(pair)[pair],
            "joins_itself": both * loops,
            "parent_named": named.max(0)[parents] * tables[children],
        }
        features, keys = {}, matches.join_columns
        for name, strengths in by_join.items():
            features[name] = np.zeros(len(matches.columns), np.float32)
            np.maximum.at(features[name], keys.items, strengths[keys.owners].astype(np.float32))
        return features

    @property
    def _bridge_counts(self) -> Floats:
        counts: Floats = np.maximum(self._between.sum(0) / np.maximum(self._matches.hops - 1, 1), 1)
        return counts

    def _trait(self, name: str) -> Floats:
        return self._matches.index.trait(name, self._matches.columns)


def _left_by_others(claims: Floats) -> Floats:
    """For each term and claimant, how much of the term the strongest other claimant leaves."""
    padded = np.concatenate([claims, np.zeros((len(claims), 2), np.float32)], axis=1)
    best_two = np.partition(padded, -2, axis=1)[:, -2:]
    second, first = best_two[:, :1], best_two[:, 1:]
    return 1 - np.where(claims >= first, second, first)


def _log_odds(probabilities: Floats) -> Floats:
    odds: Floats = np.log((probabilities + 1e-4) / (1 + 1e-4 - probabilities)) / 6
    return odds
