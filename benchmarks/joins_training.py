"""What benchmarks/joins_fit.py learns from: candidates, their features and the right answers."""

import hashlib
import pickle
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import joins
from thoth_pipeline.joins import discovery
from thoth_pipeline.joins.inference import scoring
from thoth_pipeline.joins.inference.measure import measure
from thoth_pipeline.joins.inference.proposal import propose
from thoth_pipeline.profiling.sample import read_sample
from thoth_pipeline.warehouse.registry import open_warehouse

MAX_WORN = 100
"""A folder of more databases is enough to learn from as it is."""
SMALL_WEIGHT = 0.4
NAMES_ONLY_WEIGHT = 0.4
SAMPLE_ROWS = 500
"""Few databases that declare their keys are large, so small samples stand in for large tables."""
FINDING_CANDIDATES = (
    "names/*", "samples/*", *(f"inference/{n}" for n in ("search", "pr*", "composite", "measure"))
)  # fmt: skip
"""The code whose change outdates cached candidates. Features are always computed anew."""


@dataclass(eq=False)
class Example:
    """One database, or several merged: as it is, worn, or read through small samples."""

    sources: list
    label: str
    weight: float
    fold: int
    worn: bool = False
    sample_rows: int | None = None
    loose: bool = False
    """Its authors left many joins undeclared."""
    path: Path | None = None
    used: set = field(default_factory=set)
    unused: set = field(default_factory=set)
    rounds: dict = field(default_factory=dict)
    log_odds: dict = field(default_factory=dict)
    """For each round, from trees that never saw this database."""

    @property
    def reported(self):
        """Small databases are scored only as they are, and loose ones not at all."""
        return self.weight >= SMALL_WEIGHT and not self.loose


@cache
def checksum(*paths):
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]


def remembered(path, compute, basis=""):
    """What `compute` returns, from the file at `path` if that was made on the same basis."""
    if path.exists() and (kept := pickle.loads(path.read_bytes()))[0] == basis:
        return pickle.loads(kept[1])
    path.write_bytes(pickle.dumps((basis, pickle.dumps(result := compute()))))
    return result


def link(candidate):
    pairs = zip((column.name for column in candidate.columns), candidate.key.names, strict=True)
    return candidate.child.table.name, candidate.parent.table.name, frozenset(pairs)


def find_candidates(path, sample_rows):
    """All that a scan would propose, each tested against every row of its parent."""
    with tempfile.TemporaryDirectory() as folder:
        project = joins.project_for(path, folder, sample_rows)
        with open_warehouse(project.connection()) as warehouse:
            tables = warehouse.introspect()
            finder = discovery.Discovery(project, warehouse, tables)
            for table in tables:
                finder.add(table, read_sample(warehouse, table), ())
            sketches = finder.sketches()
            candidates = propose(sketches, {}, ())
            measure(warehouse, [each for each in candidates if not each.overlap])
    return [each for each in candidates if each.is_possible], sketches


def prepare(example, folder):
    """Strip its keys, and gather every candidate with its features."""
    example.path = path = folder / f"{checksum(*example.sources)}{'-worn' * example.worn}.sqlite"

    def strip():
        path.unlink(missing_ok=True)
        return joins.strip_all(example.sources, path, example.worn)

    example.used, example.unused = remembered(path.with_suffix(".keys"), strip)
    package = Path(discovery.__file__).parent
    code = sorted(file for name in FINDING_CANDIDATES for file in package.glob(f"{name}.py"))
    candidates, sketches = remembered(
        path.with_suffix(f".candidates{example.sample_rows or ''}"),
        lambda: find_candidates(path, example.sample_rows),
        checksum(*code),
    )
    if example.sample_rows and all(each.row_count < 4 * example.sample_rows for each in sketches):
        return False
    if candidates:
        example.rounds["first"] = scoring.first_round(candidates, sketches)
    return bool(candidates)


def answers(example, stage):
    """Which candidates are declared, and how much each counts."""
    truth, candidates = example.used | example.unused, example.rounds[stage].candidates
    links = list(map(link, candidates))
    # Where a part of a declared key is unique by itself, that part is proposed, and widened later.
    parts = {(*each[:2], pair) for each in truth.difference(links) for pair in each[2]}
    right = np.array([k in truth or all((*k[:2], p) in parts for p in k[2]) for k in links], float)
    # Eighty columns called `created_by` teach little more than one does.
    sides = {each.columns for each in candidates}
    namesakes = Counter(tuple(column.name for column in side) for side in sides)
    weights = [
        namesakes[tuple(column.name for column in each.columns)] ** -0.4
        * (1 if each.has_values else NAMES_ONLY_WEIGHT)
        for each in candidates
    ]
    # Authors leave plain joins undeclared too. Those teach nothing either way.
    features, groups = example.rounds[stage].features, example.rounds[stage].groups
    plain = is_plain(features, example.loose)
    unclear = (np.bincount(groups, plain) > 0)[groups] & (np.bincount(groups, right) == 0)[groups]
    return right, example.weight * np.array(weights) * ~unclear


def is_plain(f, loose):
    """The candidates that a reader would take for joins, whether or not they are declared."""
    named = (f["table_fit"] > 0.9) | ((f["key_fit"] == 1) & (f["key_is_primary"] > 0))
    named |= f["surprise_of_texts"] > np.log(40)
    single = named & (f["orphan_share"] < 0.1) & (f["column_count"] == 1)
    single &= f["column_is_primary"] + f["same_table"] + f["names_quantity"] == 0
    doubts = f.get("parent_only_links", 0) + f["same_grain"] + f["orphan_share"] * 10
    telling = (f["rare_combination"] > 3) & (f["orphan_share"] < 0.05)
    several = (
        (f["same_names_as_primary"] > 0) & (f["column_count"] > 1) & ((doubts < 0.5) | telling)
    )
    by_role = (f["audit_and_users"] == 1) | (f["makes_a_tree"] * f["hierarchy_and_same_table"] > 0)
    hinted = (f["column_mark"] + f["names_role"] + f["name_fit"] > 0) & (
        f["column_is_primary"] == 0
    )
    return single | several | (by_role & (f["orphan_share"] < 0.1)) | (hinted & loose)


def editions(layouts, together):
    """For each database, the first one that has the same shape, or mostly the same names,
    or that is listed with it in `together`.
    """
    firsts = {}
    for source, (shape, names) in layouts.items():
        named = (first for each, first in firsts.items() if {each.stem, source.stem} in together)
        alike = (
            first
            for each, first in firsts.items()
            if (shape == layouts[each][0] and len(shape) > 6)
            or len(names & layouts[each][1]) > len(names | layouts[each][1]) / 2
        )
        firsts[source] = next(named, None) or next(alike, source)
    return firsts


def gather(large, small, loose, fold_count, folder, together=()):
    """`large`, `small` and `loose` hold the databases of each folder. `folder` is the cache."""
    sets = large | loose | small
    layouts = {
        source: remembered(folder / f"{checksum(source)}.layout", partial(joins.layout, source))
        for sources in sets.values()
        for source in sources
    }
    firsts = editions(layouts, together)
    count = fold_count or len({firsts[source] for sources in large.values() for source in sources})
    folds = {first: at % count for at, first in enumerate(dict.fromkeys(firsts.values()))}
    examples = []
    for label, sources in sets.items():
        weight = 1 if label in large else SMALL_WEIGHT
        for source in sources:
            edition = partial(Example, [source], fold=folds[firsts[source]], loose=label in loose)
            examples.append(edition(label, weight))
            if len(sources) <= MAX_WORN and label not in loose:
                examples.append(edition(f"{label}, worn", weight / 2, worn=True))
                examples.append(edition(f"{label}, sampled", weight / 2, sample_rows=SAMPLE_ROWS))
    for fold in range(count):  # as applications that share a warehouse
        own = {s: layouts[s] for each in small.values() for s in each if folds[firsts[s]] == fold}
        for sources in joins.warehouses(own)[:1]:
            examples.append(Example(sources, "small ones, merged", SMALL_WEIGHT / 2, fold))
    return [example for example in examples if prepare(example, folder)]
