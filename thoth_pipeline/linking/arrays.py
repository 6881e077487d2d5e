"""The arrays that linking computes with, and how they are kept on disk."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from thoth_pipeline.project.files import staged

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Ragged:
    """Lists of numbers, end to end: list `i` is `items[bounds[i]:bounds[i + 1]]`."""

    bounds: Ints
    items: Ints

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> Self:
        bounds = np.cumsum([0, *map(len, lists)])
        return cls(bounds, np.fromiter(chain.from_iterable(lists), np.int32, bounds[-1]))

    @classmethod
    def grouping(cls, keys: Ints, items: Ints, count: int) -> Self:
        """List `k` holds the items whose key is `k`."""
        order = np.argsort(keys, kind="stable")
        return cls(np.searchsorted(keys[order], np.arange(count + 1)), items[order])

    def __getitem__(self, row: int) -> Ints:
        return self.items[self.bounds[row] : self.bounds[row + 1]]

    @cached_property
    def lengths(self) -> Ints:
        return self.bounds[1:] - self.bounds[:-1]

    @cached_property
    def owners(self) -> Ints:
        """For each item, the list that holds it."""
        return np.repeat(np.arange(len(self.bounds) - 1), self.lengths)

    def take(self, rows: Ints) -> "Ragged":
        places = self.places(rows)
        return Ragged(places.bounds, self.items[places.items])

    def places(self, rows: Ints) -> "Ragged":
        """Where in `items` those lists stand."""
        starts = self.bounds[rows]
        lengths = self.bounds[rows + 1] - starts
        bounds = np.concatenate([[0], np.cumsum(lengths)])
        return Ragged(bounds, np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], lengths))

    def max(self, per_item: Floats) -> Floats:
        """The largest of each list, along the last axis; 0 for an empty list."""
        return self._reduce(np.maximum, per_item)

    def sum(self, per_item: Floats) -> Floats:
        return self._reduce(np.add, per_item)

    def _reduce(self, operation: np.ufunc, per_item: Floats) -> Floats:
        filled = self.lengths > 0
        result = np.zeros((*per_item.shape[:-1], len(filled)), np.float32)
        if len(self.items):
            result[..., filled] = operation.reduceat(per_item, self.bounds[:-1][filled], axis=-1)
        return result


def pack_texts(texts: Iterable[str]) -> Ints:
    return np.frombuffer("".join(f"{text}\0" for text in texts).encode(), np.uint8)


def unpack_texts(packed: Ints) -> list[str]:
    return packed.tobytes().decode().split("\0")[:-1]


def save_arrays(path: Path, version: str, arrays: Mapping[str, Any]) -> None:
    with staged(path) as draft, draft.open("wb") as file:
        np.savez(file, version=version, **arrays)


def load_arrays(path: Path, version: str) -> dict[str, Any] | None:
    """None if the file is missing, damaged or of another version: the caller derives it again."""
    try:
        with path.open("rb") as file, np.load(file) as stored:
            if stored["version"] == version:
                return {name: stored[name] for name in stored if name != "version"}
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        pass
    return None
