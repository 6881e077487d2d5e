"""The file in which one scan's discovery leaves its work for the next."""

import zlib
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, reduce
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic_core import from_json, to_json

from thoth_pipeline.joins.inference.model import PATH as MODEL
from thoth_pipeline.joins.rescan.outlines import Packed, withheld_numbers
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.lineage import ColumnRef

FORMAT = 2
"""A file in any other is ignored. Raise it when sketches, codes or candidates change."""
BUFFER = 1 << 20


class StoredCandidate(NamedTuple):
    is_stated: bool
    """It was declared or accepted, and not proposed."""
    columns: Sequence[str]
    parent: int
    """A place in `Weighed.parents`."""
    key: Sequence[str]
    fits: Sequence[Any]
    overlap: Sequence[int] | None
    orphans: Sequence[int] | None
    chance: float
    """After the first round."""
    has_value_features: bool
    has_graph_features: bool


class Weighed(NamedTuple):
    """The candidates of one child: two lists as JSON, and a row for each that has such features."""

    parents: bytes
    candidates: bytes
    value_features: bytes
    graph_features: bytes

    def read_parents(self) -> list[TableRef]:
        return [TableRef(*ref) for ref in from_json(self.parents)]

    def read_candidates(self) -> list[StoredCandidate]:
        return list(map(StoredCandidate._make, from_json(self.candidates)))


class Remembered(NamedTuple):
    """Of one table, packed, since a rescan passes most of them on as they are."""

    stamp: str
    """Of the reading of its rows that this comes from. Empty if every scan reads it."""
    form: str
    """A hash of what other tables' candidates depend on: its columns' kinds, and its keys."""
    sketch: Packed
    weighed: Weighed

    @property
    def parts(self) -> tuple[bytes, ...]:
        return self.sketch + self.weighed

    @classmethod
    def of_parts(cls, stamp: str, form: str, outline: bytes, codes: bytes, *rest: bytes) -> Self:
        return cls(stamp, form, Packed(outline, codes), Weighed(*rest))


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
                    TableRef(*ref): Remembered.of_parts(stamp, form, *map(file.read, sizes))
                    for ref, stamp, form, sizes in head.pop("tables")
                }
                if head.pop("checksum") == _checksum(_packed_parts(tables)):
                    return cls(tables, **head)
        return cls()

    def write(self, path: Path) -> None:
        """A checksum and a line of JSON, then the packed parts that it lists."""
        tables = _fit_to_store(self.tables)
        listed = [
            ((ref.catalog, ref.db, ref.name), each.stamp, each.form, list(map(len, each.parts)))
            for ref, each in tables.items()
        ]
        packed = _packed_parts(tables)
        line = to_json({**vars(self), "tables": listed, "checksum": _checksum(packed)}) + b"\n"
        path.parent.mkdir(parents=True, exist_ok=True)
        # In place, and not flushed: a file that was cut short fails its checksum.
        with path.open("wb", buffering=BUFFER) as file:
            file.writelines([b"%d\n" % _checksum([line]), line, *packed])


def _fit_to_store(tables: Mapping[TableRef, Remembered]) -> dict[TableRef, Remembered]:
    """Without the value features of a candidate that has a withheld number at either end."""
    numbers = {
        (ref, name) for ref, each in tables.items() for name in withheld_numbers(each.sketch)
    }
    owners = {ref for ref, _ in numbers}
    return {
        ref: each._replace(weighed=_without_value_features(ref, each.weighed, numbers))
        if owners and not owners.isdisjoint([ref, *each.weighed.read_parents()])
        else each
        for ref, each in tables.items()
    }


def _without_value_features(
    table: TableRef, weighed: Weighed, numbers: Container[ColumnRef]
) -> Weighed:
    """They say where along a key the lowest and highest numbers lie, which names them."""
    candidates, parents, kept = weighed.read_candidates(), weighed.read_parents(), []
    for at, each in enumerate(candidates):
        if each.has_value_features:
            ends = [(table, name) for name in each.columns]
            ends += [(parents[each.parent], name) for name in each.key]
            kept.append(is_kept := not any(end in numbers for end in ends))
            candidates[at] = each._replace(has_value_features=is_kept)
    if all(kept):
        return weighed
    features = np.frombuffer(weighed.value_features).reshape(len(kept), -1)[kept]
    return weighed._replace(candidates=to_json(candidates), value_features=features.tobytes())


def _packed_parts(tables: Mapping[TableRef, Remembered]) -> list[bytes]:
    return [part for each in tables.values() for part in each.parts]


def _checksum(parts: Iterable[bytes]) -> int:
    return reduce(lambda total, part: zlib.crc32(part, total), parts, _release_checksum())


@cache
def _release_checksum() -> int:
    """Every checksum starts from it, so that the file of another release or model fails."""
    return zlib.crc32(f"{FORMAT} {version('thoth-pipeline')}".encode() + MODEL.read_bytes())
