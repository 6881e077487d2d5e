"""What each kind of feature earns: `python -m benchmarks.linking_ablation DATA`.

A network is fitted without that kind on two thirds of the databases, and scored on the rest, for
each third in turn. Features overlap, so one alone would show nothing. No held-out question is read.
"""

import re
from itertools import product
from zlib import crc32

import numpy as np

from benchmarks.harness import report
from benchmarks.linking_fit import COLUMNS, TABLES, fit, read_examples, stacked
from benchmarks.linking_training import train
from thoth_pipeline.linking.scoring.columns import MARKS

FOLDS, SEEDS, STEPS = 3, 2, 2_000
KINDS = {
    "tables_second": {
        "names and contents": "name_.*|explains.*|worst_miss|columns_said|holds_value|width",
        "the topic": "topic",
        "archives": "archive",
        "rivals for a term": "share|unclaimed|adds_nearby|rivals",
        "areas": "area_.*|likeliest_in_area|likeliest_elsewhere",
        "neighbours": "likeliest_child|children_share|linked|shared_keys",
        "paths": "between|in_join_tree",
        "sets": "own_set_behind|in_good_sets",
    },
    "columns": {
        "traits": "number|key|foreign|label|first_label|category",
        "names": "name_(word|whole|weakest|adjacent)",
        "places in the sentence": f"name_({'|'.join(MARKS)})|table_(asked|counted)|beside_.*",
        "values": "value|stray_literal",
        "rivals for a term": "share.*|named_siblings",
        "joins": "joins.*|unjoined_namesake",
    },
}


def loss(stack, folds, names, settings):
    """The log loss of whether a table or a column is needed, shown and filtered on."""
    inputs, x, y, weights = stack
    x, total = x[:, [inputs.index(name) for name in names]], 0
    for fold, seed in product(range(FOLDS), range(SEEDS)):
        read = folds != fold
        network = train(
            names, x[read], y[read], weights[read], **settings | {"steps": STEPS}, seed=seed
        )
        chances = network(dict(zip(names, x[~read].T, strict=True))).T.clip(1e-4, 1 - 1e-4)
        total -= weights[~read] @ np.nansum(np.log(np.abs(1 - y[~read] - chances)), axis=1)
    return total


def main(examples):
    *_, tables, columns = fit(examples)
    for (title, network, rows), settings in ((tables, TABLES), (columns, COLUMNS)):
        stack = stacked(rows)
        folds = np.concatenate([[crc32(r.db.encode()) % FOLDS] * len(r.labels) for r in rows])
        whole = loss(stack, folds, network.inputs, settings)
        for kind, pattern in KINDS[title].items():
            names = [name for name in network.inputs if not re.fullmatch(pattern, name)]
            more = loss(stack, folds, names, settings) / whole - 1
            report(f"{title}: more loss without {kind}", 100 * more, "%")


if __name__ == "__main__":
    main(read_examples(__doc__))
