"""The fitted part: small networks that turn features into probabilities."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from thoth_pipeline.linking.arrays import Floats

WEIGHTS = Path(__file__).with_name("weights.json")

Features = dict[str, Floats]


@dataclass(frozen=True)
class Network:
    """One hidden layer. The last row of each matrix is its bias."""

    inputs: list[str]
    hidden: Floats
    outputs: Floats

    def __call__(self, features: Features) -> Floats:
        """A row of probabilities for each output."""
        x = np.array([features[name] for name in self.inputs], np.float32).T
        inner = np.maximum(x @ self.hidden[:-1] + self.hidden[-1], 0)
        log_odds = inner @ self.outputs[:-1] + self.outputs[-1]
        return np.asarray(0.5 + 0.5 * np.tanh(log_odds.T / 2))


@cache
def fitted() -> dict[str, Network]:
    """As benchmarks/linking_fit.py wrote them."""
    networks = {}
    for name, stored in json.loads(WEIGHTS.read_bytes()).items():
        hidden, outputs = (
            np.array([*stored[k].values()], np.float32) for k in ("hidden", "outputs")
        )
        networks[name] = Network(list(stored["hidden"])[:-1], hidden, outputs.T)
    return networks


def squash(count: ArrayLike, half: float) -> Floats:
    """From 0 towards 1, and 0.5 at `half`."""
    counts = np.asarray(count, np.float32)
    return counts / (counts + half)


def against_best(scores: Floats) -> Floats:
    return np.asarray(scores / max(scores.max(), 1e-6))
