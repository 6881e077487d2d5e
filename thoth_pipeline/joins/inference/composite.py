"""Candidates of several columns, found by pairing a composite key's columns with a child's."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from thoth_pipeline.joins.names import role_words
from thoth_pipeline.joins.names.fit import table_fit
from thoth_pipeline.joins.names.matching import Words, is_one_of, match
from thoth_pipeline.joins.names.naming import Mark
from thoth_pipeline.joins.samples.candidate import Candidate, overlap
from thoth_pipeline.joins.samples.codes import Codes, distinct
from thoth_pipeline.joins.samples.keys import MANY_ROWS, MAX_KEY_COLUMNS, key_sketch, settles
from thoth_pipeline.joins.samples.related_names import names_own_table, same_name
from thoth_pipeline.joins.samples.sketch import ColumnSketch, KeySketch, TableSketch, tuples

BY_VALUES_ALONE = 0.3
"""The fit of two columns whose names say nothing."""
MAX_PARTNERS = 3
MAX_PAIRINGS = 16

Pair = tuple[ColumnSketch, ColumnSketch]
"""A child's column and its parent's."""


class Partner(NamedTuple):
    """A child's column that could stand for one column of a key."""

    fit: float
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
        fits, columns, _ = zip(*pairing, strict=True)
        if len(set(columns)) < len(columns) or set(columns) == set(key.columns):
            continue
        if child is key.table and (tuples(columns) == tuples(key.columns)).mean() > 0.5:
            continue
        names = (table_fit(c.words, child.readings[0], key.table.readings) for c in columns)
        yield Candidate(child, columns, key, max(names), key_fit=min(fits))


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

    `referring` are the columns that likely refer to some table.
    """
    key, parent = candidate.key, candidate.parent
    if not (parent.whole and candidate.overlap) or len(key.columns) == MAX_KEY_COLUMNS:
        return candidate
    for column, target in (*_next_pairs(candidate, referring), *_tenant_pairs(candidate)):
        if column in candidate.columns or (column is target and column.distinct > 1):
            continue
        pairs = zip((*key.columns, target), (*candidate.columns, column), strict=True)
        targets, columns = zip(*sorted(pairs, key=lambda pair: pair[0].position), strict=True)
        wider = replace(key_sketch(parent, targets), primary=key.primary)
        trial = replace(candidate, columns=columns, key=wider, orphans=None)
        trial.overlap = overlap(trial.probes, wider.values)
        if trial.overlap.share >= candidate.overlap.share - 0.02:
            return widened(trial, referring)
    return candidate


def _next_pairs(candidate: Candidate, referring: set[ColumnSketch]) -> list[Pair]:
    """The parent's first column outside the key, with each of the child's that may stand for it.

    A playlist's name may be unique today, but a child that also repeats its owner means both.
    So does one that has `payer_bank` beside `payer_account_id`.
    """
    key, parent, first = candidate.key, candidate.parent, candidate.key.columns[0]
    if len(key.columns) > 1 and parent.sampled >= MANY_ROWS:  # too many to be unique by chance
        return []
    # Beside a surrogate `id`, a run's `run_id` may be unique only within its `job_id`.
    scoped = not key.primary and first.kind == "text" and not parent.keys[0].columns[0].words.stem
    spent = (*key.columns, *(parent.keys[0].columns if scoped else ()))
    target = next((c for c in parent.columns.values() if c not in spent), None)
    if not target or target.filled < parent.sampled:
        return []
    groups_rows = target in referring or not target.unique
    if scoped and not (target.words.mark and target.kind == "text" and groups_rows):
        return []
    leads = target.position < key.columns[-1].position
    is_label = first.kind == "text" and not (first.words.mark or names_own_table(first, parent))
    may_follow = len(key.columns) > 1 or (is_label and target in referring)
    if not (leads or (key.primary and may_follow and _tells_rows_apart(target, key))):
        return []
    own_role = _role(candidate.columns[0], first) if leads else ()
    partners = _partners(candidate.child, target, parent)
    in_role = [(p.column, target) for p in partners if p.role and p.role == own_role]
    natural = scoped or _is_natural(key)
    return in_role or [(p.column, target) for p in partners if natural and p.fit == 1]


def _tells_rows_apart(column: ColumnSketch, key: KeySketch) -> bool:
    """Unlike a constant, or a column that one of the key's settles, as a team does its league."""
    if any(each.kind == "time" and each.unique for each in key.columns):
        return False  # a timestamp leaves nothing to tell apart
    groups = (each for each in key.columns if each.distinct < each.filled / 2)
    return column.distinct > 1 and not any(settles(each, column) for each in groups)


def _tenant_pairs(candidate: Candidate) -> list[Pair]:
    """While there is one workspace, a name is unique without it. With a second it will not be."""
    key, parent = candidate.key, candidate.parent
    if not (key.primary and _is_natural(key)):
        return []
    return [
        (column, target)
        for target in parent.columns.values()
        if target.distinct == 1 and target.filled == parent.sampled and target not in key.columns
        if len(target.words.stem) == 1 and is_one_of(target.words.stem, role_words.TENANTS)
        for column in candidate.child.columns.values()
        if same_name(column, target)
    ]


def _is_natural(key: KeySketch) -> bool:
    """Unlike an id or a code, which is made to be unique by itself."""
    return len(key.columns) > 1 or key.columns[0].words.mark < Mark.CODE


def _partners(child: TableSketch, target: ColumnSketch, parent: TableSketch) -> list[Partner]:
    """Best first."""
    held = _all_values(target, parent) if parent.whole else None
    weighed = []
    for column in child.columns.values():
        if (column.kind == "time") != (target.kind == "time"):
            continue
        fit = _name_fit(child, column, target, parent)
        if held is None:
            fits = fit > 0
        else:
            fits = (fit > 0 or column.kind != "integer") and overlap(
                column.probes, held
            ).share > 0.6
        if fits:
            weighed.append(Partner(fit or BY_VALUES_ALONE, column, _role(column, target)))
    return sorted(weighed, key=lambda partner: -partner.fit)


def _all_values(column: ColumnSketch, table: TableSketch) -> Codes:
    """Without its rows where they are not needed, since a rescan would have to read them."""
    if len(column.probes) == column.distinct:
        return column.probes
    keys = (key.values for key in table.keys if key.whole and key.columns == (column,))
    return distinct(column.rows) if (values := next(keys, None)) is None else values


def _role(column: ColumnSketch, target: ColumnSketch) -> Words:
    if not target.words.stem:
        return column.words.stem if column.words.marker == target.words.marker else ()
    met = match(column.words.stem, target.words.stem)
    return () if met.missing else met.extra


def _name_fit(
    child: TableSketch, column: ColumnSketch, target: ColumnSketch, parent: TableSketch
) -> float:
    if same_name(column, target):
        return 1 if target.words.stem else BY_VALUES_ALONE
    met = match(column.words.stem, target.words.stem)
    by_column = met.quality * (0.9 - 0.15 * bool(met.extra) - 0.25 * bool(met.missing))
    return max(by_column, 0.8 * table_fit(column.words, child.readings[0], parent.readings).score)
