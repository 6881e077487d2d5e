"""Training linking's networks: log loss, Adam, and a fixed seed. It needs the `fit` group."""

from collections import defaultdict

import jax
import numpy as np
import optax

from thoth_pipeline.linking.scoring.columns import weigh_columns
from thoth_pipeline.linking.scoring.company import MAX_TERMS, Company, weigh
from thoth_pipeline.linking.scoring.retrieval import SHORTLIST

RATE, DECAY, WARM_UP = 0.01, 0.2, 50
TABLE_STEPS, QUESTIONS_A_STEP = 4_000, 8
STATE, CLAIM_UNITS, CLAIM_KINDS, MESSAGE = 24, 12, 4, 2
TABLE_NOISE, CLAIM_NOISE, RELATIONS_DROPPED, TERMS_DROPPED = 0.5, 0.2, 0.15, 0.1
"""Noise and gaps keep a network from learning the few large schemas by heart."""
EARLIER_ROUNDS = 0.3
SHAPES = (12, 12), (12, SHORTLIST), (MAX_TERMS, SHORTLIST)
"""Terms and tables. A question is padded to the first that holds it."""
ABSENT = -30
COLUMN_STEPS, COLUMNS_A_STEP, COLUMN_UNITS, COLUMN_NOISE = 20_000, 512, 32, 0.3

ADAM = optax.chain(optax.clip_by_global_norm(10.0), optax.scale_by_adam(b2=0.99))


class Scale:
    """Features are learnt from at a like spread, which is then folded into the first layer."""

    def __init__(self, rows):
        self.mean, self.spread = rows.mean(0), np.maximum(rows.std(0), 0.15)

    def apply(self, rows):
        return (rows - self.mean) / self.spread

    def fold(self, layer):
        weights = layer[:-1] / self.spread[:, None]
        return np.vstack([weights, layer[-1] - self.mean @ weights])


class Noise:
    def __init__(self, chance):
        self.chance, self.stock = chance, chance.standard_normal(1 << 20, np.float32)

    def like(self, array):
        start = self.chance.integers(len(self.stock) - array.size)
        return self.stock[start : start + array.size].reshape(array.shape)


def new_layer(chance, inputs, outputs, bias=0):
    weights = chance.normal(0, inputs**-0.5, (inputs, outputs))
    return np.vstack([weights, np.full(outputs, bias)]).astype(np.float32)


def descent(loss):
    """Makes a function from layers, batches and their number to better layers."""

    @jax.jit
    def step(layers, state, batch, rate):
        slopes, state = ADAM.update(jax.grad(loss)(layers, *batch), state)
        decayed = {name: layer.at[:-1].multiply(1 - rate * DECAY) for name, layer in layers.items()}
        return {name: layer - rate * slopes[name] for name, layer in decayed.items()}, state

    def descend(layers, draw_batch, steps):
        state = ADAM.init(layers)
        for done in range(1, steps + 1):
            rate = RATE * min(done / WARM_UP, 1 - done / steps)
            layers, state = step(layers, state, draw_batch(), np.float32(rate))
        return jax.tree.map(np.asarray, layers)

    return descend


@descent
def descend_tables(layers, companies, needed):
    rounds = jax.vmap(weigh, (None, 0))(layers, companies)
    *earlier, last = (optax.sigmoid_binary_cross_entropy(r, needed).sum(1).mean() for r in rounds)
    return last + EARLIER_ROUNDS * sum(earlier) / len(earlier)


@descent
def descend_columns(layers, features, labels, known):
    losses = optax.sigmoid_binary_cross_entropy(weigh_columns(layers, features), labels)
    return (losses * known).sum(1).mean()


def train_tables(companies, needed, weights, seeds, steps=TABLE_STEPS):
    """Yields a network for each seed."""
    of_tables = Scale(np.concatenate([each.tables for each in companies]))
    of_claims = Scale(np.concatenate([each.claims.mean(1) for each in companies]))
    of_claims.spread[:] = 0.5  # most are nearly always 0
    by_shape = defaultdict(list)
    for each, labels, weight in zip(companies, needed, weights, strict=True):
        shape = next(s for s in SHAPES if np.all(np.less_equal(each.claims.shape[:2], s)))
        scaled = each._replace(
            tables=of_tables.apply(each.tables), claims=of_claims.apply(each.claims)
        )
        by_shape[shape].append((weight, padded(labels, shape[1]), *padded_company(scaled, *shape)))
    groups = [[np.array(part) for part in zip(*rows, strict=True)] for rows in by_shape.values()]
    for seed in seeds:
        chance = np.random.default_rng(seed)
        layers = table_layers(chance, companies[0])
        layers = descend_tables(layers, table_batches(chance, groups).__next__, steps)
        yield layers | {
            "tables": of_tables.fold(layers["tables"]),
            "claims": of_claims.fold(layers["claims"]),
        }


def table_layers(chance, company):
    message = MESSAGE * len(company.relations)
    return {
        "tables": new_layer(chance, company.tables.shape[-1], STATE),
        "claims": new_layer(chance, company.claims.shape[-1], CLAIM_UNITS),
        "claim_strength": new_layer(chance, CLAIM_UNITS, CLAIM_KINDS, -1),
        "message": new_layer(chance, STATE, message, 0.5),
        "update": new_layer(chance, 2 * STATE + 2 * CLAIM_KINDS + message + 2, STATE),
        "odds": 0.3 * new_layer(chance, STATE, 1, -8),
    }


def table_batches(chance, groups):
    noise, totals = Noise(chance), np.array([weights.sum() for weights, *_ in groups])
    while True:
        weights, *parts = groups[chance.choice(len(groups), p=totals / totals.sum())]
        rows = chance.choice(len(weights), QUESTIONS_A_STEP, p=weights / weights.sum())
        needed, *company = (part[rows] for part in parts)
        drawn = Company(*company)
        drawn.tables[:] += TABLE_NOISE * noise.like(drawn.tables)
        drawn.claims[:] += CLAIM_NOISE * noise.like(drawn.claims)
        drawn.relations[chance.random(drawn.relations.shape[:2]) < RELATIONS_DROPPED] = 0
        drawn.term_weights[chance.random(drawn.term_weights.shape) < TERMS_DROPPED] = 0
        yield drawn, needed


def padded_company(company, terms, tables):
    return Company(
        tables=padded(company.tables, tables),
        claims=padded(company.claims, terms, tables),
        term_weights=padded(company.term_weights, terms),
        relations=padded(company.relations, len(company.relations), tables, tables),
        linked=padded(company.linked, tables, tables),
        prior=padded(company.prior - ABSENT, tables) + ABSENT,
        floor=padded(company.floor, tables),
    )


def padded(array, *sizes):
    result = np.zeros((*sizes, *array.shape[len(sizes) :]), np.float32)
    result[*map(slice, array.shape)] = array
    return result


def train_columns(features, labels, weights, seed=0, steps=COLUMN_STEPS):
    """A label of NaN teaches nothing."""
    chance, scale = np.random.default_rng(seed), Scale(features)
    features, noise = scale.apply(features), Noise(chance)
    known, labels = ~np.isnan(labels), np.nan_to_num(labels)
    drawn = iter(chance.choice(len(features), (steps, COLUMNS_A_STEP), p=weights / weights.sum()))

    def draw_batch():
        rows = next(drawn)
        batch = features[rows]
        return batch + COLUMN_NOISE * noise.like(batch), labels[rows], known[rows]

    layers = {
        "columns": new_layer(chance, features.shape[1], COLUMN_UNITS),
        "odds": new_layer(chance, COLUMN_UNITS, labels.shape[1]),
    }
    layers = descend_columns(layers, draw_batch, steps)
    return layers | {"columns": scale.fold(layers["columns"])}
