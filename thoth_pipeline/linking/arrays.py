"""The arrays that linking computes with, and how they are kept on disk."""

from collections.abc import Mapping, Sequence
from dataclasses import Field, dataclass, fields
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar
from zipfile import BadZipFile

import numpy as np
from numpy.typing import DTypeLike, NDArray

from thoth_pipeline.project.files import staged

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Stored = TypeVar("Stored", bound="DataclassInstance")
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Ragged:
    """Lists of numbers, end to end: list `i` is `items[bounds[i]:bounds[i + 1]]`."""

    bounds: Ints
    items: Ints

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]], dtype: DTypeLike = np.int32) -> Self:
        bounds = np.cumsum([0, *map(len, lists)])
        return cls(bounds, np.fromiter(chain.from_iterable(lists), dtype, bounds[-1]))

    @classmethod
    def grouping(cls, keys: Ints, items: Ints, count: int) -> Self:
        """List `k` holds the items whose key is `k`."""
        # NumPy sorts integers of up to 16 bits in linear time.
        order = np.argsort(keys.astype(np.min_scalar_type(count)), kind="stable")
        return cls(np.append(0, np.bincount(keys, minlength=count).cumsum()), items[order])

    def __getitem__(self, row: int) -> Ints:
        return self.items[self.bounds[row] : self.bounds[row + 1]]

    def __add__(self, other: "Ragged") -> "Ragged":
        bounds = np.append(self.bounds, other.bounds[1:] + len(self.items))
        return Ragged(bounds, np.append(self.items, other.items))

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

    def first(self, count: int) -> "Ragged":
        """Each list, cut to that length."""
        kept = np.arange(len(self.items)) - self.bounds[self.owners] < count
        return Ragged(np.append(0, np.minimum(self.lengths, count).cumsum()), self.items[kept])

    def replacing(self, rows: Ints, lists: "Ragged") -> "Ragged":
        sources = np.arange(len(self.lengths))
        sources[rows] = len(sources) + np.arange(len(rows))
        return (self + lists).take(sources)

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


def positions(known: Ints, wanted: Ints) -> Ints:
    """Where in `known` each of `wanted` stands, or -1."""
    if not len(known):
        return np.full(wanted.shape, -1)
    order = np.argsort(known)
    nearest = order[np.minimum(known.searchsorted(wanted, sorter=order), len(known) - 1)]
    return np.where(known[nearest] == wanted, nearest, -1)


def save_record(record: "DataclassInstance", path: Path, version: str) -> None:
    """`record` is a dataclass of arrays, ragged lists and lists of texts without a NUL."""
    arrays: dict[str, Any] = {"version": version}
    for field in fields(record):
        value = getattr(record, field.name)
        if field.type is Ragged:
            arrays[f"{field.name}.bounds"], value = value.bounds, value.items
        elif field.type == list[str]:
            value = np.frombuffer("\0".join([*value, ""]).encode(), np.uint8)
        arrays[field.name] = value
    with staged(path) as draft, draft.open("wb") as file:
        np.savez(file, **arrays)


def load_record(kind: type[Stored], path: Path, version: str) -> Stored | None:
    """None if the file is missing, damaged or of another version: the caller derives it again."""
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            if arrays["version"] == version:
                return kind(*(_load_field(arrays, field) for field in fields(kind)))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        pass
    return None


def _load_field(arrays: Mapping[str, Any], field: Field[Any]) -> object:
    array = arrays[field.name]
    if field.type is Ragged:
        return Ragged(arrays[f"{field.name}.bounds"], array)
    return array.tobytes().decode().split("\0")[:-1] if field.type == list[str] else array
