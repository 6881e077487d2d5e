"""The fitted part: small networks that turn features into probabilities."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from thoth_pipeline.linking.arrays import Floats
from thoth_pipeline.linking.scoring.features import Features

WEIGHTS = Path(__file__).with_name("weights.json")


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
        probabilities: Floats = 0.5 + 0.5 * np.tanh(
            (inner @ self.outputs[:-1] + self.outputs[-1]) / 2
        )
        return probabilities.T


@dataclass(frozen=True)
class Round:
    tables: Network
    """Whether a table is needed."""
    columns: Network
    """Whether a column is needed; and if it is, whether it is shown, and whether it filters."""


@cache
def fitted_rounds() -> list[Round]:
    """As benchmarks/linking_fit.py wrote them."""
    return [
        Round(**{name: _network(stored) for name, stored in each.items()})
        for each in json.loads(WEIGHTS.read_bytes())["rounds"]
    ]


def _network(stored: dict[str, dict[str, list[float]]]) -> Network:
    hidden, outputs = (
        np.array(list(stored[k].values()), np.float32) for k in ("hidden", "outputs")
    )
    return Network(list(stored["hidden"])[:-1], hidden, outputs.T)
