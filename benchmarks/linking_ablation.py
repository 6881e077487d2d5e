"""What each kind of feature earns: `python -m benchmarks.linking_ablation DATA`.

Networks are fitted without that kind on two thirds of the databases, and scored on the rest, for
each third in turn. Features overlap, so one alone would show nothing. No held-out question is read.
"""

import re
from zlib import crc32

import numpy as np

from benchmarks.harness import report
from benchmarks.linking_fit import INVENTED_WEIGHT, column_rows, read_examples
from benchmarks.linking_training import train_columns, train_tables
from thoth_pipeline.linking.scoring.columns import MARKS, weigh_columns
from thoth_pipeline.linking.scoring.company import table_chances
from thoth_pipeline.linking.scoring.network import chance, fitted

FOLDS, STEPS, NETWORKS = 3, 2_000, 3
TABLE_KINDS = {
    "names": "name.*|term_best_name",
    "columns and values": "column.*|value",
    "faint meanings": "meaning_.*",
    "areas": "area_.*|same_area",
    "joins and references": "linked|(times_)?(child|parent).*|joins|shared_key",
    "copies and prefixes": "archive|(times_)?(twin|same_prefix)|(longer|shorter)_name",
}
TABLE_KINDS["columns, areas and copies"] = "|".join(
    TABLE_KINDS[kind] for kind in ("columns and values", "areas", "copies and prefixes")
)
COLUMN_KINDS = {
    "traits": "number|key|foreign|label|first_label|category",
    "names": "name_(word|whole|weakest|adjacent)",
    "places in the sentence": f"name_({'|'.join(MARKS)})|table_(asked|counted)|beside_.*",
    "values": "value|stray_literal",
    "rivals for a term": "share.*|named_siblings",
    "joins": "joins.*|unjoined_namesake",
}


def kept(names, pattern):
    return np.array([not re.fullmatch(pattern, name) for name in names], np.float32)


def fold_of(db):
    return crc32(db.encode()) % FOLDS


def log_loss(chances, labels):
    return -np.nansum(np.log(np.abs(1 - labels - chances).clip(1e-4)), axis=-1)


def table_scores(examples, pattern, seed=0):
    """The loss, and on large schemas the share of shortlisted, needed tables in the first ten."""
    masks = {kind: kept(names, pattern) for kind, names in fitted().inputs.items()}

    def blinded(company):
        return company._replace(
            tables=company.tables * masks["tables"],
            claims=company.claims * masks["claims"],
            relations=company.relations * masks["relations"][:, None, None],
            linked=company.linked * kept(["linked"], pattern),
        )

    total, found, seeds = 0, [], range(seed * NETWORKS, (seed + 1) * NETWORKS)
    for fold in range(FOLDS):
        read = [(blinded(e.company), e.tables, e.weight) for e in examples if fold_of(e.db) != fold]
        networks = list(train_tables(*zip(*read, strict=True), seeds, STEPS))
        for each in (each for each in examples if fold_of(each.db) == fold):
            chances = table_chances(networks, blinded(each.company))
            total += each.weight * log_loss(chances, each.tables)
            if each.weight >= INVENTED_WEIGHT and each.tables.any():
                found.append(each.tables[np.argsort(-chances)[:10]].sum() / each.tables.sum())
    return total, np.mean(found)


def column_loss(rows, pattern, seed=0):
    """Of whether a column is needed, shown and filtered on."""
    dbs, features, labels, weights = rows
    features = features * kept(fitted().inputs["columns"], pattern)
    folds, total = np.array(list(map(fold_of, dbs))), 0
    for fold in range(FOLDS):
        read = folds != fold
        layers = train_columns(features[read], labels[read], weights[read], seed, STEPS)
        chances = chance(weigh_columns(layers, features[~read]))
        total += weights[~read] @ log_loss(chances, labels[~read])
    return total


def trials(kinds):
    """Each one's title, pattern and seed. The first is what the others are compared with."""
    yield from (("with all", "", 0), ("with other seeds", "", 1))
    yield from ((f"without {kind}", pattern, 0) for kind, pattern in kinds.items())


def main(examples):
    scores = {title: table_scores(examples, *trial) for title, *trial in trials(TABLE_KINDS)}
    for title, (loss, found) in scores.items():
        report(f"Tables {title}: more loss", 100 * (loss / scores["with all"][0] - 1), "%")
        report(f"Tables {title}: found in large schemas", found)
    _, *columns = column_rows(examples, fitted().tables)
    losses = {title: column_loss(columns, *trial) for title, *trial in trials(COLUMN_KINDS)}
    for title, loss in losses.items():
        report(f"Columns {title}: more loss", 100 * (loss / losses["with all"] - 1), "%")


if __name__ == "__main__":
    main(read_examples(__doc__))
