"""Candidates of several columns, found by pairing a composite key's columns with a child's."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from thoth_pipeline.joins.clues.candidate import Candidate, Clue, overlap
from thoth_pipeline.joins.clues.name_clues import (
    SAME_NAME,
    neighbourhood_clues,
    same_name,
    table_clue,
)
from thoth_pipeline.joins.names.matching import Words, match
from thoth_pipeline.joins.names.naming import Mark
from thoth_pipeline.joins.samples.codes import distinct
from thoth_pipeline.joins.samples.keys import MAX_KEY_COLUMNS, key_sketch
from thoth_pipeline.joins.samples.sketch import ColumnSketch, KeySketch, TableSketch, tuples

PRIOR = -3.5
MAX_PARTNERS = 3
MAX_PAIRINGS = 16


class Partner(NamedTuple):
    """A child's column that could stand for one column of a key."""

    weight: float
    column: ColumnSketch
    role: Words
    """What its name adds to that column's: `ship` in `ship_plant_code`."""


def composites(child: TableSketch, key: KeySketch) -> Iterator[Candidate]:
    options = []
    for target in key.columns:
        if not (partners := _partners(child, target, key.table)):
            return
        options.append(partners)
    for pairing in _pairings(options):
        weights, columns, _ = zip(*pairing, strict=True)
        if len(set(columns)) < len(columns) or set(columns) == set(key.columns):
            continue
        if child is key.table and (tuples(columns) == tuples(key.columns)).mean() > 0.5:
            continue
        naming = (sum(weights) / len(weights) + min(weights)) / 2
        clues = [
            Clue(PRIOR if key.primary else PRIOR - 2),
            Clue(naming, "The columns are named like those of the parent's key."),
            *neighbourhood_clues(child, key.table),
        ]
        yield Candidate(child, columns, key, naming, clues=clues)


def _pairings(options: list[list[Partner]]) -> Iterator[tuple[Partner, ...]]:
    """Columns of one role stay together: `ship_plant` goes with `ship_bin`, not `bill_bin`."""
    served = Counter(role for each in options for role in {p.role for p in each if p.role})
    distinct_columns = {(p.role, p.column) for each in options for p in each}
    sizes = Counter(role for role, _ in distinct_columns)
    families = sorted(role for role, count in served.items() if min(count, sizes[role]) > 1)
    loose = [[p for p in each if p.role not in families] for each in options]
    for role in (*families, None):
        chosen = (
            ([p for p in each if p.role == role] or others)[:MAX_PARTNERS]
            for each, others in zip(options, loose, strict=True)
        )
        yield from islice(product(*chosen), MAX_PAIRINGS)


def widened(candidate: Candidate, referring: set[ColumnSketch]) -> Candidate:
    """With the further columns of a key whose first ones are unique only so far.

    A playlist's name may be unique today, but a child that also repeats its owner means both.
    So does one that has `payer_bank` beside `payer_account_id`.
    """
    key, parent = candidate.key, candidate.parent
    if not (parent.whole and candidate.overlap) or len(key.columns) == MAX_KEY_COLUMNS:
        return candidate
    target = next((c for c in parent.columns.values() if c not in key.columns), None)
    if not target or target.filled < parent.sampled:
        return candidate
    leads = target.position < key.columns[-1].position
    owned = target in referring and key.columns[0].kind == "text" and not key.columns[0].words.mark
    if not (leads or (key.primary and (len(key.columns) > 1 or owned))):
        return candidate
    natural = len(key.columns) > 1 or key.columns[0].words.mark < Mark.CODE
    own_role = _role(candidate.columns[0], key.columns[0]) if leads else ()
    partners = _partners(candidate.child, target, parent)
    fitting = [p.column for p in partners if p.role and p.role == own_role] or [
        p.column for p in partners if natural and p.weight >= SAME_NAME
    ]
    for column in (each for each in fitting if each not in candidate.columns):
        pairs = zip((*key.columns, target), (*candidate.columns, column), strict=True)
        targets, columns = zip(*sorted(pairs, key=lambda pair: pair[0].position), strict=True)
        wider = replace(key_sketch(parent, targets), primary=key.primary)
        trial = replace(candidate, columns=columns, key=wider, orphans=None)
        trial.overlap = overlap(trial.probes, wider.values)
        if trial.overlap.share >= candidate.overlap.share - 0.02:
            return widened(trial, referring)
    return candidate


def _partners(child: TableSketch, target: ColumnSketch, parent: TableSketch) -> list[Partner]:
    """Best first."""
    held = distinct(target.rows) if parent.whole else None
    weighed = []
    for column in child.columns.values():
        if (column.kind == "time") != (target.kind == "time"):
            continue
        weight = _name_weight(child, column, target, parent)
        if held is None:
            fits = weight > 0
        else:
            fits = (weight > 0 or column.kind == "text") and overlap(
                column.probes, held
            ).share > 0.6
        if fits:
            weighed.append(Partner(weight or 2.0, column, _role(column, target)))
    return sorted(weighed, key=lambda partner: -partner.weight)


def _role(column: ColumnSketch, target: ColumnSketch) -> Words:
    if not target.words.stem:
        return column.words.stem if column.words.marker == target.words.marker else ()
    met = match(column.words.stem, target.words.stem)
    return () if met.missing else met.extra


def _name_weight(
    child: TableSketch, column: ColumnSketch, target: ColumnSketch, parent: TableSketch
) -> float:
    if same_name(column, target):
        return SAME_NAME + 0.5 if target.words.stem else 2.0
    met = match(column.words.stem, target.words.stem)
    by_column = met.quality * (SAME_NAME - bool(met.extra) - 1.5 * bool(met.missing))
    by_table = table_clue(column.words, child.readings[0], parent.readings).weight
    return max(by_column, 0.7 * by_table)
