"""What each feature of linking earns: `python -m benchmarks.linking_ablation DATA`.

A network is fitted without the feature on two thirds of the databases, and scored on the rest, for
each third in turn. A feature earns nothing if that loses no more than another seed does.
No held-out question is read.
"""

from zlib import crc32

import numpy as np

from benchmarks.harness import report
from benchmarks.linking_fit import COLUMNS, TABLES, fit, read_examples, stacked
from benchmarks.linking_training import train

FOLDS = 3
STEPS = 2_000


def loss(stack, folds, names, settings):
    """The log loss of whether a table or a column is needed, shown and filtered on."""
    inputs, x, y, weights = stack
    x, total = x[:, [inputs.index(name) for name in names]], 0
    for fold in range(FOLDS):
        read = folds != fold
        network = train(names, x[read], y[read], weights[read], **settings | {"steps": STEPS})
        chances = network(dict(zip(names, x[~read].T, strict=True))).T.clip(1e-4, 1 - 1e-4)
        total -= weights[~read] @ np.nansum(np.log(np.abs(1 - y[~read] - chances)), axis=1)
    return total


def main():
    *_, tables, columns = fit(read_examples(__doc__))
    for (title, network, rows), settings in ((tables, TABLES), (columns, COLUMNS)):
        stack, names = stacked(rows), network.inputs
        folds = np.concatenate([[crc32(r.db.encode()) % FOLDS] * len(r.labels) for r in rows])
        whole = loss(stack, folds, names, settings)
        other_seed = loss(stack, folds, names, settings | {"seed": 1})
        report(f"{title}: more loss with another seed", 100 * (other_seed / whole - 1), "%")
        for name in names:
            without = loss(stack, folds, [each for each in names if each != name], settings)
            report(f"{title}: more loss without {name}", 100 * (without / whole - 1), "%")


if __name__ == "__main__":
    main()
