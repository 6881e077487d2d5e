"""The fitted weights, and the parts that networks are made of.

A network takes its functions from the arrays that it is given, so that the fit can differentiate
the very code that NumPy runs here.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thoth_pipeline.linking.arrays import Floats

WEIGHTS = Path(__file__).with_name("weights.json")

Features = dict[str, Floats]
Layers = Mapping[str, Floats]
"""Matrices with a row for each input, and a last row for the bias."""


@dataclass(frozen=True)
class Fitted:
    inputs: dict[str, list[str]]
    """The names of the features that were fitted on, by their kind."""
    tables: Sequence[Layers]
    """Several networks, because each depends on its seed. Their log-odds are averaged."""
    columns: Layers


@cache
def fitted() -> Fitted:
    """As benchmarks/linking_fit.py wrote them."""
    stored = json.loads(WEIGHTS.read_bytes())
    columns, *tables = (
        {name: np.array(matrix, np.float32) for name, matrix in layers.items()}
        for layers in (stored["columns"], *stored["tables"])
    )
    return Fitted(stored["inputs"], tables, columns)


def stacked(features: Features, names: Sequence[str]) -> Floats:
    """The features along a new last axis."""
    return np.stack(np.broadcast_arrays(*(features[name] for name in names)), -1, dtype=np.float32)


def functions_for(array: Floats) -> Any:
    return array.__array_namespace__()


def linear(inputs: Floats, layer: Floats) -> Floats:
    outputs: Floats = inputs @ layer[:-1] + layer[-1]
    return outputs


def rectified(inputs: Floats, layer: Floats) -> Floats:
    outputs = linear(inputs, layer)
    return outputs * (outputs > 0)


def chance(log_odds: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * functions_for(log_odds).tanh(log_odds / 2)
    return chances


def either(first: Floats, second: Floats) -> Floats:
    return first + second - first * second


def squash(count: ArrayLike, half: float) -> Floats:
    """From 0 towards 1, and 0.5 at `half`."""
    counts = np.asarray(count, np.float32)
    return counts / (counts + half)


def against_best(scores: Floats) -> Floats:
    return np.asarray(scores / max(scores.max(), 1e-6))
