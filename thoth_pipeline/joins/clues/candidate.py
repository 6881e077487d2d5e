"""A join that may exist, and the clues for and against it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from thoth_pipeline.joins.samples.codes import NULL, Codes, among, distinct, spread
from thoth_pipeline.joins.samples.sketch import ColumnSketch, KeySketch, TableSketch, tuples

MAX_PROBES = 256


class Clue(NamedTuple):
    weight: float
    """In natural log-odds. The weights of a candidate's clues add up."""
    sentence: str = ""


class Overlap(NamedTuple):
    """How some of the child's distinct values fare in the parent."""

    tested: int
    found: Codes
    beyond: int = 0
    """How many of the missing ones lie outside the parent's range."""

    @property
    def share(self) -> float:
        return len(self.found) / self.tested if self.tested else 0.0


class Orphans(NamedTuple):
    rows: int
    missing: int


@dataclass(eq=False, slots=True)
class Candidate:
    child: TableSketch
    columns: tuple[ColumnSketch, ...]
    key: KeySketch
    naming: float = 0
    """The weight of what the names say."""
    names_table: bool = False
    """The child's name is that of the parent table, not only that of its key."""
    crowd: float = 0
    """What it costs to be one of many tables that the names leave open."""
    clues: list[Clue] = field(default_factory=list)
    """From names and shapes."""
    value_clues: list[Clue] = field(default_factory=list)
    graph_clues: list[Clue] = field(default_factory=list)
    overlap: Overlap | None = None
    """None until it was tested against every value of the key."""
    orphans: Orphans | None = None

    @property
    def parent(self) -> TableSketch:
        return self.key.table

    @property
    def all_clues(self) -> list[Clue]:
        return self.clues + self.value_clues + self.graph_clues

    @property
    def score(self) -> float:
        return sum(clue.weight for clue in self.all_clues)

    @property
    def probes(self) -> Codes:
        if len(self.columns) == 1:
            return self.columns[0].probes
        return spread(distinct(tuples(self.columns)), MAX_PROBES)


def overlap(probes: Codes, parent: Codes) -> Overlap:
    found = probes[among(probes, parent)]
    if len(found) == len(probes) or not len(found):
        return Overlap(len(probes), found)
    if probes[0] <= 0 and probes[0] != found[0]:  # 0 or -1 often stands for "none"
        probes = probes[1:]
    inside = probes.searchsorted(parent[-1], "right") - probes.searchsorted(parent[0])
    return Overlap(len(probes), found, len(probes) - int(inside))


def orphans(rows: Codes, parent: Codes) -> Orphans:
    filled = np.sort(rows[rows != NULL])  # in order, the search stays in the cache
    return Orphans(len(filled), len(filled) - int(np.count_nonzero(among(filled, parent))))
