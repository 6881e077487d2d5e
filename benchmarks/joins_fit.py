"""Fit the model that finds joins, and score it on databases that it never saw.

    python -m benchmarks.joins_fit FOLDER... [--small FOLDER]... [--loose FOLDER]...
        [--together NAME NAME]... [--folds N] [--cache FOLDER] [--write] [--mistakes]

A FOLDER holds SQLite databases that declare their keys, as for benchmarks/joins.py. Each is left
out in turn, with any other edition of it, and scanned with a model fitted on the rest. --together
names two that must be left out as one, such as a database and an invented one of its shape.
The many databases of a --small folder count for less, and are left out several at a time.
Those of a --loose folder declare few joins, so a likely one that they lack is no mistake.
--cache keeps the candidates, so that a fit after a change to the features reads no database.
--write fits on all of them and replaces the model, with a record of what it read.
"""

import argparse
import json
import tempfile
from contextlib import contextmanager
from itertools import compress
from pathlib import Path
from unittest.mock import patch

import lightgbm
import numpy as np

from benchmarks import joins
from benchmarks.harness import report
from benchmarks.joins_training import answers, checksum, gather
from thoth_pipeline.joins.inference import model, scoring
from thoth_pipeline.joins.inference.choice import PLAIN_BY_NAME

DEPTH = 5
NEWTON_STEPS = 14
RIDGE = 2
LEANING = 0.5
"""The slope that the ridge draws a feature to, if its direction is known."""
TREES = {"first": 60, "second": 80}
SETTINGS = {
    "max_depth": DEPTH,
    "num_leaves": 12,
    "learning_rate": 0.15,
    "min_data_in_leaf": 8,
    "min_sum_hessian_in_leaf": 0.4,
    "lambda_l2": 3,
    "max_delta_step": 3,
    "feature_fraction_bynode": 0.15,
    "max_bin": 31,
    "use_missing": False,
    "feature_pre_filter": False,
    "seed": 0,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
# What is known beforehand: more of these never makes a join less likely, or never more likely.
FOR = """
    audit_and_users both_hold_people child_named_after_parent column_mark end_of_link endings_agree
    first_log_odds hierarchy_and_same_table keeps_to_subtype key_ends_table_name key_fit
    key_is_no_chance key_is_own_id key_is_primary key_references key_share_per_row key_share_used
    magnitude makes_a_tree more_texts_than_child name_fit name_or_role_fit named_after_subtype
    namesakes_agree parent_holds_people parent_holds_users partner_refers range_fit reach
    role_and_people same_ending same_marker same_module same_names_as_primary same_type
    share_of_references shared_prefix surprise surprise_of_own_id surprise_of_texts table_fit
    table_spelling usual_kind usual_marker usual_modules word_in_parent_name
    all_found borrows_its_key child_is_alone
    key_comes_first parent_is_alone rare_combination side_by_side
    key_goes_with_names hits_across_gaps own_id_hits_across_gaps
"""
AGAINST = """
    better_named_table better_table_fit column_is_own_id counts_rows ends_at_scale extra_words
    has_no_root has_type_column joined_by_primary key_refers_on keys_of_this_name names_elsewhere
    names_plural names_quantity namesakes_differ needs_cast numbers_lines orphan_share
    orphans_beyond_key parent_named_after_child parent_only_links part_leads_elsewhere
    repeats_own_key same_grain schema_size unsaid_words rests_on_one_value
    extends_a_link role_of_a_thing key_has_unique_part
"""
# These are rare, and nearly settle the matter. They are drawn to a steeper slope.
FIRMLY_FOR = """
    all_texts_found completed_by_child generated_ids_found named_texts_found namesake_is_unjoined
    is_kind_of_party tighter_than_rivals type_and_table_of_types
"""
FIRMLY_AGAINST = """
    combination_by_chance is_second_own_id key_copies_an_id named_in_other_module parent_links_all
    period_to_other_thing
"""
FIRM = 4
DIRECTIONS = {
    name: direction
    for names, direction in ((FOR, 1), (AGAINST, -1), (FIRMLY_FOR, FIRM), (FIRMLY_AGAINST, -FIRM))
    for name in names.split()
}
MIN_KEYS = 5
"""An application whose rows use fewer is learned from, but not scored."""


class Lessons:
    """The candidates of all examples in one round, as arrays."""

    def __init__(self, examples, stage):
        rounds = [example.rounds[stage] for example in examples]
        table = np.vstack([np.column_stack(list(each.inputs.values())) for each in rounds])
        met = table.any(axis=0)  # what only several columns can have is always 0 for one
        self.stage, self.names, table = stage, list(compress(rounds[0].inputs, met)), table[:, met]
        self.data = lightgbm.Dataset(table, np.zeros(len(table)), params=SETTINGS).construct()
        self.directions = [DIRECTIONS.get(name.removeprefix("several_"), 0) for name in self.names]
        # The ridge weighs on a feature's usual size where it is present, however rare that is.
        present = np.count_nonzero(table, axis=0).clip(1)
        spread = np.sqrt((table**2).sum(axis=0) / present).clip(0.1, 2)
        self.mean, self.spread = table.mean(axis=0), np.append(spread, 1)
        self.table = (
            np.column_stack([table - self.mean, np.ones(len(table))]) / self.spread
        ).astype(np.float32)
        each_answers = (answers(example, stage) for example in examples)
        self.right, self.weights = map(np.concatenate, zip(*each_answers, strict=True))
        sizes = [len(each.candidates) for each in rounds]
        self.folds = np.repeat([example.fold for example in examples], sizes)
        starts = np.repeat(np.cumsum([0, *sizes[:-1]]), sizes)
        self.groups = starts + np.concatenate([each.groups for each in rounds])

    def fit(self, without=None):
        rows = np.flatnonzero(self.folds != without)
        right, weights, groups = self.right[rows], self.weights[rows], self.groups[rows]
        linear = self._regress(self.table[rows], right, weights, groups)
        start = self.table[rows] @ linear

        def objective(log_odds, _):
            chances = model.probabilities(start + log_odds, groups)
            return weights * (chances - right), weights * chances * (1 - chances)

        settings = SETTINGS | {
            "objective": objective,
            "monotone_constraints": np.sign(self.directions).tolist(),
        }
        booster = lightgbm.train(settings, self.data.subset(rows.tolist()), TREES[self.stage])
        trees = [full_tree(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
        *slopes, base = linear / self.spread
        base -= slopes @ self.mean
        return {"features": self.names, "base": base, "slopes": slopes, "trees": trees}

    def _regress(self, table, right, weights, groups):
        """Newton's method. Slopes are drawn to their feature's direction, and never oppose it."""
        signs = np.array([*self.directions, 0])
        slopes = np.append(np.zeros(len(self.names)), -3).astype(np.float32)
        for _ in range(NEWTON_STEPS):
            chances = model.probabilities(table @ slopes, groups)
            gradient = (weights * (chances - right)).astype(np.float32) @ table
            gradient += RIDGE * (slopes - LEANING * signs)
            likely = np.flatnonzero(chances > 0.001)
            likely = likely[groups[likely].argsort(kind="stable")]
            rows = table[likely] * np.sqrt(weights[likely, None], dtype=np.float32)
            shares = rows * chances[likely, None].astype(np.float32)
            means = np.add.reduceat(shares, np.unique(groups[likely], return_index=True)[1])
            curvature = shares.T @ rows - means.T @ means + RIDGE * np.eye(len(slopes))
            free = (slopes != 0) | (gradient * signs <= 0)
            step = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
            slopes[free] -= step / max(1, np.abs(step).max() / 1.5)
            slopes[slopes * signs < 0] = 0
        return slopes

    def scale(self, log_odds):
        """The factor that makes the log-odds of unseen databases most probable."""

        def loss(factor):
            chances = model.probabilities(factor * log_odds, self.groups).clip(1e-6, 1 - 1e-6)
            return -self.weights @ np.log(np.where(self.right, chances, 1 - chances))

        return min(np.arange(0.6, 1.4, 0.02), key=loss)


def full_tree(root):
    """Level by level. A leaf that comes early is repeated below itself."""
    asks, limits, level = [], [], [root]
    for _ in range(DEPTH):
        asks += [node.get("split_feature", 0) for node in level]
        limits += [round(node.get("threshold", 0), 4) for node in level]
        level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
    return [asks, limits, [round(node["leaf_value"], 3) for node in level]]


def scaled(stored, factor):
    trees = [
        [a, b, [round(factor * leaf, 3) for leaf in leaves]] for a, b, leaves in stored["trees"]
    ]
    return stored | {
        "trees": trees,
        "base": round(factor * stored["base"], 4),
        "slopes": [round(factor * slope, 4) for slope in stored["slopes"]],
    }


def cross_fit(examples, folds):
    """For each fold, or None for all the data, the two rounds' trees fitted without it.

    The second round learns from what the first makes of databases that it never saw.
    """
    models = {fold: {} for fold in folds}
    for stage in TREES:
        lessons = Lessons(examples, stage)
        for fold in folds:
            models[fold][stage] = lessons.fit(without=fold)
        for example in examples:
            current = example.rounds[stage]
            trees = model.Trees.parse(models[example.fold][stage])
            example.log_odds[stage] = odds = current.log_odds(trees)
            if stage == "first":
                chances = model.probabilities(odds, current.groups)
                example.rounds["second"] = scoring.second_round(current, chances, [])
    factor = lessons.scale(np.concatenate([example.log_odds["second"] for example in examples]))
    for example in examples:
        example.log_odds["second"] *= factor
    factors = {"first": 1, "second": factor}
    return {f: {s: scaled(m[s], factors[s]) for s in m} for f, m in models.items()}


@contextmanager
def packaged_as(stored):
    """Scans read this model in place of the packaged one, whichever module asks for it."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "model.json")).write_text(json.dumps(stored))
        model.fitted_model.cache_clear()
        try:
            with patch.object(model, "PATH", path):
                yield
        finally:
            model.fitted_model.cache_clear()


def report_unseen(examples, models, mistakes):
    """Whole scans, each with the model that was fitted without its database."""
    for label in dict.fromkeys(example.label for example in examples if example.reported):
        own = [each for each in examples if each.label == label and each.used]
        scored = [each for each in own if len(each.used) >= MIN_KEYS or each.weight < 1 / 2]
        results = []
        for example in scored:
            with packaged_as(models[example.fold]):
                accepted = joins.discover(example.path, example.sample_rows)[0]
            results.append((accepted - example.unused, example.used))
            if mistakes:
                joins.list_mistakes(example.sources[0].stem, *results[-1])
        joins.summarize(f"{label}, {len(scored)} databases", results)


def report_calibration(examples):
    plain = [each for each in examples if each.weight == 1]
    rounds = [(each.rounds["second"], each.log_odds["second"]) for each in plain]
    chances = np.concatenate([model.probabilities(odds, r.groups) for r, odds in rounds])
    right = np.concatenate([answers(each, "second")[0] for each in plain])
    compared = np.concatenate([r.features["has_values"] for r, _ in rounds]) > 0
    for low, high in ((0.2, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 0.95), (0.95, 1)):
        band = compared & (chances > low) & (chances <= high)
        report(f"declared, of {band.sum()} at a confidence of {low} to {high}", right[band].mean())
    offered = ~compared & (chances >= PLAIN_BY_NAME)
    report(f"declared, of {offered.sum()} offered by names alone", right[offered].mean())


def write(stored, paths):
    read = {f"{path.parent.name}/{path.name}": checksum(path) for path in paths}
    record = {"lightgbm": lightgbm.__version__, "settings": SETTINGS, "sha256_of": read}
    text = json.dumps({"format_version": 1, "fitted": record} | stored, separators=(",", ":"))
    model.PATH.write_text(text.replace("]],[[", "]],\n[[") + "\n")  # a line for each tree


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--small", type=Path, action="append", default=[], metavar="FOLDER")
    parser.add_argument("--loose", type=Path, action="append", default=[], metavar="FOLDER")
    parser.add_argument("--cache", type=Path, metavar="FOLDER")
    parser.add_argument("--together", nargs=2, action="append", default=[], metavar="NAME")
    parser.add_argument("--folds", type=int, help="leave out several at a time, which is faster")
    parser.add_argument("--write", action="store_true", help="replace the packaged model")
    parser.add_argument("--mistakes", action="store_true", help="list wrong and missed joins")
    given = parser.parse_args()
    kinds = given.folders, given.small, given.loose
    paths = {folder: joins.databases(folder) for folders in kinds for folder in folders}
    with tempfile.TemporaryDirectory() as scratch:
        cache = (given.cache or Path(scratch)).resolve()
        cache.mkdir(parents=True, exist_ok=True)
        sets = (
            {f.name: [joins.unpacked(path, cache) for path in paths[f]] for f in folders}
            for folders in kinds
        )
        examples = gather(*sets, given.folds, cache, [set(pair) for pair in given.together])
        folds = sorted({example.fold for example in examples}) + [None] * given.write
        models = cross_fit(examples, folds)
        if given.write:
            write(models[None], [path for each in paths.values() for path in each])
        report_calibration(examples)
        report_unseen(examples, models, given.mistakes)


if __name__ == "__main__":
    main()
