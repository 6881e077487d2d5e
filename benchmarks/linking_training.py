"""Training one of linking's networks: log loss, Adam, and a fixed seed."""

import numpy as np

from thoth_pipeline.linking.scoring.network import Network

HIDDEN = 16
STEPS, BATCH, RATE, DECAY = 2_500, 512, 0.01, 0.25
EASY, EASY_KEPT = 0.003, 0.15
"""Most rows are plainly not needed. Only a share of those is kept, and weighted to make up."""


def train(parts, noise_level):
    """`parts` come from `gather`. Noise on the features keeps it from learning the databases."""
    chance = np.random.default_rng(0)
    (inputs, *_), *arrays = zip(*parts, strict=True)
    x, y, weights = map(np.concatenate, arrays)
    mean, spread = x.mean(0), np.maximum(x.std(0), 0.15)
    x = np.c_[(x - mean) / spread, np.ones(len(x), np.float32)]
    weights, y = ~np.isnan(y) * weights[:, None], np.nan_to_num(y)
    shapes = (x.shape[1], HIDDEN), (HIDDEN + 1, y.shape[1])
    layers = [chance.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
    noise = noise_level * chance.standard_normal((8 * BATCH, x.shape[1]), np.float32)
    noise[:, -1] = 0
    moments = [np.zeros((2, *shape), np.float32) for shape in shapes]
    for step in range(1, STEPS + 1):
        rows = chance.integers(len(x), size=BATCH)
        rate = RATE * min(step / 100, 1 - step / STEPS)
        noisy = x[rows] + noise[chance.integers(len(noise), size=BATCH)]
        slopes = gradients(*layers, noisy, y[rows], weights[rows])
        for layer, slope, (first, second) in zip(layers, slopes, moments, strict=True):
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            layer -= rate * (first / (np.sqrt(second) + 1e-6))
            layer[:-1] *= 1 - rate * DECAY
    hidden, outputs = layers
    hidden[:-1] /= spread[:, None]
    hidden[-1] -= mean @ hidden[:-1]
    return Network(inputs, hidden, outputs)


def average(networks):
    """One network whose log odds are the mean of theirs."""
    hidden = np.concatenate([each.hidden for each in networks], axis=1)
    outputs = [each.outputs[:-1] for each in networks] + [sum(e.outputs[-1:] for e in networks)]
    return Network(networks[0].inputs, hidden, np.concatenate(outputs) / len(networks))


def gather(examples):
    """`examples` are pairs of features and labels. A label of NaN teaches nothing."""
    chance = np.random.default_rng(0)
    rows, labels, weights = [], [], []
    for features, truth in examples:
        easy = (features.get("table", features["before"]) < EASY) & (truth[:, 0] == 0)
        kept = ~easy | (chance.random(len(easy)) < EASY_KEPT)
        rows.append(np.array(list(features.values()), np.float32).T[kept])
        labels.append(truth[kept])
        weights.append(np.where(easy, 1 / EASY_KEPT, 1).astype(np.float32)[kept])
    return list(features), *map(np.concatenate, (rows, labels, weights))


def gradients(hidden, outputs, x, y, weights):
    inner = np.c_[np.maximum(x @ hidden, 0), np.ones(len(x), np.float32)]
    error = (0.5 + 0.5 * np.tanh(inner @ outputs / 2) - y) * weights / len(x)
    return x.T @ ((error @ outputs[:-1].T) * (inner[:, :-1] > 0)), inner.T @ error
