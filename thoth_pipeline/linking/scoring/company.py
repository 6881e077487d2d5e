"""What is measured about each shortlisted table among the others, given a guess at their chances.

A query reads a set of tables that cover the question and that join. So a table gains by adding
something to the likelier ones or by connecting them, and loses by only repeating them.
"""

import numpy as np

from thoth_pipeline.linking.arrays import Floats, positions
from thoth_pipeline.linking.scoring.matching import Matches
from thoth_pipeline.linking.scoring.network import Features, against_best, squash

NAMED_AFTER = 0.7
"""The trust in `orders.customer_id` as a join to `customers`, where none is known."""
UNJOINED, OTHER_AREA = 3, 5
"""The distance between two tables that nothing joins. A trusted join has a distance of 0."""
MEMBER_COST, DISTANCE_COST, MAX_ADDED = 0.25, 0.25, 6
"""A set of tables gains up to 1 for each term that it covers, and pays these."""


class Company:
    """A matrix here has a row and a column for each table, unless it is by term."""

    def __init__(self, matches: Matches, term_weights: Floats) -> None:
        self._matches, self._term_weights = matches, against_best(term_weights)
        self._others = 1 - np.eye(len(matches.tables), dtype=np.float32)
        areas = matches.index.areas[matches.tables]
        self._same_area = (areas[:, None] == areas).astype(np.float32)
        self._child_of = _child_of(matches)
        self._shared_key = _shared_key(matches) * self._others
        joined = np.maximum(self._child_of, self._child_of.T)
        self._linked = np.maximum(joined, NAMED_AFTER * self._shared_key * self._same_area)

    def features(self, guess: Floats) -> Features:
        # Nearly every table joins `users`, so a way through it says little.
        hub = np.log1p(self._matches.index.children[self._matches.tables], dtype=np.float32)
        tolls = 1.3 * (1 - guess) + 0.2 * hub * (1 - guess / 2)
        distances = self._distances(tolls)
        return {
            **self._by_terms(guess, distances),
            **self._by_neighbours(guess),
            **self._by_paths(guess, distances, tolls),
            **self._by_sets(guess, distances),
        }

    def _distances(self, tolls: Floats) -> Floats:
        """Along the cheapest path, which pays the toll of each table that it passes through."""
        unjoined = np.where(self._same_area > 0, UNJOINED, OTHER_AREA)
        doubt = -np.log(np.maximum(self._linked, 1e-3)) / 2
        distances = np.where(self._linked > 0, doubt, unjoined).astype(np.float32)
        for via, toll in enumerate(tolls):
            distances = np.minimum(distances, distances[:, via, None] + toll + distances[via])
        return distances

    def _by_terms(self, guess: Floats, distances: Floats) -> Features:
        """A term speaks less for a table when a likelier one accounts for it too."""
        holds, weights = self._matches.table_strength, self._matches.question.weights
        weighted, claims = weights[:, None] * holds, holds**4 * guess
        order = np.argsort(-guess, kind="stable")
        by_likelier = np.zeros_like(holds)
        by_likelier[:, order[1:]] = np.maximum.accumulate((holds**2 * guess)[:, order[:-1]], 1)
        added = squash(weights @ np.maximum(holds**2 - by_likelier, 0), 0.5)
        in_area = self._term_weights @ (holds[:, None, :] * self._same_area).max(2) ** 2
        return {
            "share": squash((weighted * claims / (claims.sum(1)[:, None] + 1e-3)).sum(0), 1),
            "unclaimed": (weighted * _left_by_others(holds * guess)).max(0),
            "adds_nearby": added * (np.exp(-distances) * self._others * guess).max(1),
            "area_miss": squash(in_area.max() - in_area, 0.3),
        }

    def _by_neighbours(self, guess: Floats) -> Features:
        busy = np.sqrt(self._linked.sum(1) + 0.5)
        parents = np.maximum(self._child_of.sum(1), 1)
        return {
            "rivals": squash(guess.sum() - guess, 1),
            "likeliest_child": (self._child_of.T * guess).max(1),
            "children_share": self._child_of.T @ (guess / parents),
            "linked": squash(self._linked @ (guess / busy) / busy, 0.3),
            "shared_keys": squash(self._shared_key.sum(1), 2),
            "likeliest_in_area": (self._same_area * self._others * guess).max(1),
            "likeliest_elsewhere": ((1 - self._same_area) * guess).max(1),
            "area_share": self._same_area @ guess / max(guess.sum(), 1e-6),
        }

    def _by_paths(self, guess: Floats, distances: Floats, tolls: Floats) -> Features:
        """A table that nobody named is needed when it is on the way between two that are."""
        others, every = self._others, np.arange(len(guess))
        detours = distances[:, :, None] + tolls[:, None, None] + distances[:, None, :] - distances
        on_way = np.exp(-3 * np.maximum(detours, 0))  # [table, from, to]
        on_way *= others[:, :, None] * others[:, None, :] * others
        # Each table hangs from a likelier one that is near. Together they make a query's joins.
        is_likelier = guess > guess[:, None]
        anchors = np.where(is_likelier, distances - 1.5 * np.log(guess + 1e-4), np.inf).argmin(1)
        needs = guess * np.sqrt(guess[anchors]) * is_likelier.any(1)
        return {
            "between": (on_way * np.outer(guess, guess)).max((1, 2)),
            "in_join_tree": squash(on_way[:, every, anchors] @ needs, 0.3),
        }

    def _by_sets(self, guess: Floats, distances: Floats) -> Features:
        """Around each table a set is grown, by the table that gains most, for as long as one does.

        Of several near copies, each gets a set, and the one that joins best gets the best set.
        """
        covers = self._matches.table_strength.T**3 * self._term_weights  # [table, term]
        costs, every = MEMBER_COST * (1.3 - guess), np.arange(len(guess))
        members, covered, away = self._others == 0, covers.copy(), distances.copy()
        scores = covers.sum(1) - costs
        for _ in range(MAX_ADDED):
            gains = np.maximum(covers - covered[:, None], 0).sum(2) - costs - DISTANCE_COST * away
            gains[members] = 0
            growing = every[gains.max(1) > 0]
            if not len(growing):
                break
            added = gains[growing].argmax(1)
            scores[growing] += gains[growing, added]
            members[growing, added] = True
            covered[growing] = np.maximum(covered[growing], covers[added])
            away[growing] = np.minimum(away[growing], distances[added])
        behind = scores.max() - scores
        odds = np.exp(-behind / 0.3)
        return {
            "own_set_behind": squash(behind, 0.5),
            "in_good_sets": odds @ members / odds.sum(),
        }


def _child_of(matches: Matches) -> Floats:
    """[a, b]: how far a join from table a to its parent b is trusted."""
    child_of = np.zeros((len(matches.tables),) * 2, np.float32)
    named = positions(matches.tables, matches.index.references)
    child_of[*named[(named >= 0).all(1)].T] = NAMED_AFTER
    np.maximum.at(child_of, tuple(matches.join_ends.T), matches.join_trust)
    np.fill_diagonal(child_of, 0)
    return child_of


def _shared_key(matches: Matches) -> Floats:
    """[a, b]: how rare the rarest identifier is that both have."""
    index, columns = matches.index, matches.columns
    subjects = index.column_subjects[columns]
    has = matches.by_table(subjects, index.column_rarity[columns] * (subjects != 0))
    has = has[(has > 0).sum(1) > 1]
    return np.asarray(np.minimum(has[:, :, None], has[:, None, :]).max(0, initial=0))


def _left_by_others(claims: Floats) -> Floats:
    """For each term and claimant, how much of the term the strongest other claimant leaves."""
    padded = np.concatenate([claims, np.zeros((len(claims), 2), np.float32)], axis=1)
    best_two = np.partition(padded, -2, axis=1)[:, -2:]
    second, first = best_two[:, :1], best_two[:, 1:]
    return 1 - np.where(claims >= first, second, first)
