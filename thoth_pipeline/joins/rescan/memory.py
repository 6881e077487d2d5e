"""The file in which one scan's discovery leaves its work for the next."""

import zlib
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from pydantic_core import from_json, to_json

from thoth_pipeline.joins.inference.model import PATH as MODEL
from thoth_pipeline.joins.rescan.outlines import withheld_numbers
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.lineage import ColumnRef

FORMAT = 2
"""A file in any other is ignored. Raise it when sketches, codes or candidates change."""
BUFFER = 1 << 20


class Remembered(NamedTuple):
    """Of one table, packed, since a rescan passes most of them on as they are."""

    stamp: str
    """Of the reading of its rows that this comes from. Empty if every scan reads it."""
    form: str
    """A hash of what other tables' candidates depend on: its columns' kinds, and its keys."""
    outline: bytes
    codes: bytes
    parents: bytes
    """The tables to which its candidates lead."""
    candidates: bytes
    value_features: bytes
    graph_features: bytes


@dataclass(frozen=True)
class Memory:
    tables: dict[TableRef, Remembered] = field(default_factory=dict)
    statements: str = ""
    """A hash of what people, imports and lineage said of joins."""
    value_names: list[str] = field(default_factory=list)
    graph_names: list[str] = field(default_factory=list)
    relationships: str = "{}"
    """The result, as JSON."""

    @classmethod
    def read(cls, path: Path) -> Self:
        """Empty if the file is missing or damaged, or is of another release."""
        with suppress(FileNotFoundError, ValueError), path.open("rb", buffering=BUFFER) as file:
            checksum, line = int(file.readline(20)), file.readline()
            if checksum == _checksum([line]):
                head = from_json(line)
                tables = {
                    TableRef(*ref): Remembered(stamp, form, *map(file.read, sizes))
                    for ref, stamp, form, sizes in head.pop("tables")
                }
                if head.pop("checksum") == _checksum(_packed_parts(tables)):
                    return cls(tables, **head)
        return cls()

    def write(self, path: Path) -> None:
        """A checksum and a line of JSON, then the packed parts that it lists."""
        tables = _fit_to_store(self.tables)
        listed = [
            ((ref.catalog, ref.db, ref.name), each.stamp, each.form, list(map(len, each[2:])))
            for ref, each in tables.items()
        ]
        packed = _packed_parts(tables)
        line = to_json({**vars(self), "tables": listed, "checksum": _checksum(packed)}) + b"\n"
        path.parent.mkdir(parents=True, exist_ok=True)
        # In place, and not flushed: a file that was cut short fails its checksum.
        with path.open("wb", buffering=BUFFER) as file:
            file.writelines([b"%d\n" % _checksum([line]), line, *packed])


def parents_of(packed: Remembered) -> list[TableRef]:
    return [TableRef(*ref) for ref in from_json(packed.parents)]


def _fit_to_store(tables: Mapping[TableRef, Remembered]) -> dict[TableRef, Remembered]:
    """Without the value features of a candidate that has a withheld number at either end."""
    numbers = {
        (ref, name) for ref, each in tables.items() for name in withheld_numbers(each.outline)
    }
    owners = {ref for ref, _ in numbers}
    return {
        ref: _without_value_features(ref, each, numbers)
        if owners and not owners.isdisjoint([ref, *parents_of(each)])
        else each
        for ref, each in tables.items()
    }


def _without_value_features(
    table: TableRef, packed: Remembered, numbers: Container[ColumnRef]
) -> Remembered:
    """They say where along a key the lowest and highest numbers lie, which names them."""
    candidates, parents, kept = from_json(packed.candidates), parents_of(packed), []
    for candidate in candidates:
        _, own, parent, key, *_, has_values, _ = candidate
        if has_values:
            ends = [*((table, name) for name in own), *((parents[parent], name) for name in key)]
            candidate[-2] = not any(each in numbers for each in ends)
            kept.append(candidate[-2])
    if all(kept):
        return packed
    features = np.frombuffer(packed.value_features).reshape(len(kept), -1)[kept]
    return packed._replace(candidates=to_json(candidates), value_features=features.tobytes())


def _packed_parts(tables: Mapping[TableRef, Remembered]) -> list[bytes]:
    return [part for each in tables.values() for part in each[2:]]


def _checksum(parts: Iterable[bytes]) -> int:
    release = f"{FORMAT} {version('thoth-pipeline')}".encode(), MODEL.read_bytes()
    return reduce(lambda total, part: zlib.crc32(part, total), (*release, *parts), 0)
