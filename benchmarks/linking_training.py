"""Training one of linking's networks: log loss, Adam, and a fixed seed."""

import numpy as np

from thoth_pipeline.linking.scoring.network import Network

BATCH, RATE, DECAY = 512, 0.01, 0.25


def train(inputs, x, y, weights, *, hidden, noise, steps, seed=0):
    """A label of NaN teaches nothing. Noise on the features keeps it general."""
    chance = np.random.default_rng(seed)
    mean, spread = x.mean(0), np.maximum(x.std(0), 0.15)
    x = np.c_[(x - mean) / spread, np.ones(len(x), np.float32)]
    batches = chance.choice(len(x), (steps, BATCH), p=weights / weights.sum())
    known, y = ~np.isnan(y), np.nan_to_num(y)
    shapes = (x.shape[1], hidden), (hidden + 1, y.shape[1])
    layers = [chance.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
    noises = noise * chance.standard_normal((16 * BATCH, x.shape[1]), np.float32)
    noises[:, -1] = 0
    moments = [np.zeros((2, *shape), np.float32) for shape in shapes]
    for step, rows in enumerate(batches, 1):
        rate = RATE * min(step / 100, 1 - step / steps)
        noisy = x[rows] + noises[chance.integers(len(noises), size=BATCH)]
        slopes = gradients(*layers, noisy, y[rows], known[rows])
        for layer, slope, (first, second) in zip(layers, slopes, moments, strict=True):
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            layer -= rate * (first / (np.sqrt(second) + 1e-6))
            layer[:-1] *= 1 - rate * DECAY
    inner, outputs = layers
    inner[:-1] /= spread[:, None]
    inner[-1] -= mean @ inner[:-1]
    return Network(inputs, inner, outputs)


def train_several(inputs, *data, seeds, **settings):
    """One wide network that averages several. With few questions, each depends on its seed."""
    each = [train(inputs, *data, **settings, seed=seed) for seed in range(seeds)]
    bias = sum(network.outputs[-1:] for network in each)
    outputs = np.concatenate([*(network.outputs[:-1] for network in each), bias]) / seeds
    return Network(inputs, np.hstack([network.hidden for network in each]), outputs)


def gradients(hidden, outputs, x, y, known):
    inner = np.c_[np.maximum(x @ hidden, 0), np.ones(len(x), np.float32)]
    error = (0.5 + 0.5 * np.tanh(inner @ outputs / 2) - y) * known / len(x)
    return x.T @ ((error @ outputs[:-1].T) * (inner[:, :-1] > 0)), inner.T @ error
