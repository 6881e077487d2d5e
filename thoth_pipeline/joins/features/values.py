"""What values say about a candidate: how unlikely their fit would be if there were no join.

A quantity of 1 to 5 fits inside every id column, so fitting is no evidence. What counts is that the
values reach as far as the key does, or avoid its gaps.
"""

import math
from collections.abc import Sequence

import numpy as np

from thoth_pipeline.joins.features.table import Features, Row, tabulate
from thoth_pipeline.joins.samples.candidate import Candidate, Overlap
from thoth_pipeline.joins.samples.codes import NULL, Codes, among, combine, distinct, spread
from thoth_pipeline.joins.samples.sketch import ColumnSketch, KeySketch, TableSketch, tuples

SHUFFLED_ROWS = 2000
MANY = 3000
"""Beyond this, more rows say nothing more. Few databases that declare their keys are large."""
GENERATED = 16
"""An id of this many bytes, such as a UUID, matches nothing by chance."""
SCALES = {5, 10, 12, 24, 31, 50, 100, 1000, 10_000}
"""Where ratings, calendars and made-up numbers like to end."""


def value_features(candidates: Sequence[Candidate]) -> Features:
    features = tabulate(_column, [(each.child, each.columns[0]) for each in candidates])
    return features | tabulate(_pair, candidates)


def _column(side: tuple[TableSketch, ColumnSketch]) -> Row:
    table, column = side
    numbers = column.kind == "integer" and column.filled > 0
    rows = table.row_count if table.is_keyed_by(column) else column.filled
    span = column.high - column.low + 1
    return {
        "filled_rows": math.log1p(min(MANY, column.filled)),
        "null_share": 1 - column.filled / table.sampled if column.filled else 0,
        "distinct_share": column.distinct / (column.filled + 1),
        "counts_rows": numbers and column.unique and span > 1 and rows * _step(column) > 0.9 * span,
        "starts_at_zero": numbers and column.low <= 0,
        "ends_at_scale": numbers and column.high in SCALES,
    }


def _pair(candidate: Candidate) -> Row:
    column, key = candidate.columns[0], candidate.key
    overlap = candidate.overlap or hoped_for(candidate)
    found, size = overlap.found, max(1, key.size)
    several = len(candidate.columns) > 1
    count, filled = column.distinct, column.filled
    if several:
        rows = tuples(candidate.columns)
        count, filled = len(distinct(rows)), int(np.count_nonzero(rows != NULL))
    by_chance = _chance_of_combination(candidate) if several and len(found) else 1
    numbers = len(found) > 0 and not several and key.columns[0].kind == "integer"
    first, middle, last = 0.0, 0.0, 0.0  # how far along the key the values lie
    if numbers:
        places = key.values.searchsorted(found[[0, len(found) // 2, -1]]).tolist()
        first, middle, last = (place / len(key.values) for place in places)
    reach = numbers * min(1, last - first + 1 / size)
    rarity = math.log1p(
        surprise(overlap.tested, overlap.share, by_chance)
        if several
        else _surprise(candidate, overlap, reach)
    )
    lucky = math.log1p(_luck(column, key, found)) if numbers and overlap.share > 0.9 else 0
    texts = column.kind == "text" and key.primary
    all_found = 0 < overlap.tested == len(found)
    fit = _range_fit(count, reach) if numbers and size > 1 else 0
    # Few people manage or edit, and few rows have children.
    selective = column.words.role or column.words.hierarchy
    own = candidate.child is key.table and candidate.has_values
    repeats = float(np.mean(column.rows == key.columns[0].rows)) if own else 0
    rootless = own and not repeats and _always_refers(candidate)
    return {
        "has_values": candidate.has_values,
        "key_size": math.log(min(MANY, size)) * candidate.has_values,
        "values_found": math.log1p(len(found)),
        "orphan_share": (overlap.tested - len(found)) / (overlap.tested + 1),
        "orphans_beyond_key": overlap.beyond / (overlap.tested + 1),
        "text_width": column.width * texts,
        "all_found": all_found,
        "rests_on_one_value": len(found) == 1 and candidate.table_fit.score < 1 and lucky < 1,
        "rare_combination": -math.log(max(by_chance, 0.001)),
        "combination_by_chance": several * by_chance * (candidate.key_fit < 1),
        "combinations_repeat": several * (1 - count / max(1, filled)),
        "key_share_used": min(1, _in_whole_table(candidate.child, count, filled) / size),
        "key_share_per_row": min(1, count / max(1, min(size, filled))),
        "key_is_no_chance": math.log1p(min(100, _chance_repeats(key))) if several else 0,
        "first_place": first,
        "middle_place": middle,
        "reach": reach,
        "range_fit": max(fit, 0) if selective else fit,
        "magnitude": _magnitude(key.columns[0]) if numbers else 0,
        "surprise": rarity,
        "surprise_of_texts": rarity * (texts and not column.unique),
        "named_texts_found": candidate.table_fit.score * (column.kind == "text" and all_found),
        "all_texts_found": texts and all_found and len(found) > 1 and not column.unique,
        "generated_ids_found": texts
        and len(found) > 0
        and column.width >= GENERATED
        and not key.columns[0].words.stem,
        "surprise_of_own_id": rarity * (numbers and candidate.child.is_keyed_by(column)),
        "hits_across_gaps": lucky,
        "own_id_hits_across_gaps": lucky * candidate.child.is_keyed_by(column),
        "repeats_own_key": repeats,
        "has_no_root": rootless,
        "makes_a_tree": own and column.words.hierarchy and not rootless and repeats < 0.5,
    }


def hoped_for(candidate: Candidate) -> Overlap:
    """The best that a key known only by its sample could do, to decide whether to read it."""
    probes, values = candidate.probes, candidate.key.values
    if not candidate.has_values:
        return Overlap(0, probes[:0])
    if len(candidate.columns) == 1 and candidate.key.columns[0].kind == "integer":
        slack = (int(values[-1]) - int(values[0])) / 4
        near = (probes >= values[0] - slack) & (probes <= values[-1] + slack)
        return Overlap(len(probes), probes[near])
    due = len(probes) * len(values) / candidate.key.size
    hits = np.count_nonzero(among(probes, values))
    # A sample of pages may miss a whole child, so a plain name needs no hit.
    hopeless = hits <= due / 4 and candidate.naming < (0.9 if due > 20 else 0.4)
    return Overlap(len(probes), probes[:0] if hopeless else probes)


def surprise(count: int, share: float, chance: float) -> float:
    """Minus the log of the probability of so large a share of hits, where each had that chance."""
    if share <= chance:
        return 0.0
    misses = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0
    return max(0, count * (share * math.log(share / chance) + misses))


def _range_fit(count: int, reach: float) -> float:
    """Rows pick their parents evenly, or favour some, or keep to a corner of the key."""
    count = min(count, 200)
    return math.log(2 * count * reach ** max(1, count - 1) + min(count, 3) * reach**2 + 0.25)


def _magnitude(target: ColumnSketch) -> float:
    """A key that runs from 70,001 to 70,050 is hard to hit by chance."""
    distance = max(-target.low, target.high) / (target.high - target.low + 1)
    return math.log(min(50, max(1, distance)))


def _surprise(candidate: Candidate, overlap: Overlap, reach: float) -> float:
    if not len(overlap.found):
        return 0
    if not reach:  # a text, where each of the first few letters could have differed
        return len(overlap.found) * min(candidate.columns[0].width, 4)
    return _gap_surprise(candidate, overlap, reach)


def _gap_surprise(candidate: Candidate, overlap: Overlap, reach: float) -> float:
    column, key, target = candidate.columns[0], candidate.key, candidate.key.columns[0]
    if target.high - target.low < key.size:
        return 0
    step, found = _step(target), overlap.found
    overall = key.size / ((target.high - target.low) / step + 1)
    places = (found.item(-1) - found.item(0)) / step + 1
    if not key.whole:  # a sample has gaps of its own, so take the densest that it may be
        density = max(reach * key.size / places, overall, overlap.share * column.distinct / places)
    else:  # amounts crowd where a key may be dense, and would fit if a fifth smaller too
        shrunk = np.count_nonzero(among(found - found // 5, key.values)) / len(found)
        density = max(reach * key.size / places if len(found) > 1 else overall, shrunk)
    count = max(1, overlap.tested - 1)
    if column.unique:  # an id counts on between the jumps of its sequence
        count = min(count, 1 + 2 * int(np.count_nonzero(np.diff(found) > step)))
    return surprise(count, overlap.share, density) if 0 < density < 0.9 else 0


def _luck(column: ColumnSketch, key: KeySketch, found: Codes) -> float:
    """Minus the log of the chance of hitting each value, given how sparse the key is around it.

    432 is a lucky hit in the key 1, 2, 3, 432, 999, although the key is dense where it starts.
    """
    target = key.columns[0]
    if not key.whole or not 3 <= key.size <= target.high - target.low:
        return 0
    step = _step(target)
    if column.unique:  # an id that counts on from a hit needs no more luck
        found = found[np.diff(found, prepend=found[0]) > step]
    places = key.values.searchsorted(found)
    before, after = (places - 2).clip(0), (places + 2).clip(max=key.size - 1)
    gaps = (key.values[after] - key.values[before]) / step / (after - before)
    return min(100, float(np.log(gaps.clip(1)).sum()))


def _step(column: ColumnSketch) -> int:
    """10 for ids that go 10, 20, 30."""
    if column.distinct < 3 or column.high - column.low < 2 * column.distinct - 2:
        return 1
    return max(1, int(np.gcd.reduce(column.probes - column.low)))


def _in_whole_table(table: TableSketch, count: int, rows: int) -> float:
    """How many distinct values there are, where some rows had `count`.

    About (count / rows)² of those rows hold a value that came once, and only such values
    stand for others that were not seen.
    """
    if table.complete or not rows:
        return count
    unseen = max(0, 1 - table.sampled / table.row_count)
    return count / (1 - unseen * (count / rows) ** 2)


def _combinations(key: KeySketch) -> float:
    """How many its columns' values could make."""
    return max(1, math.prod(_in_whole_table(key.table, c.distinct, c.filled) for c in key.columns))


def _chance_repeats(key: KeySketch) -> float:
    """How many pairs of the table's rows would agree in these columns if they were unrelated."""
    return key.size**2 / 2 / _combinations(key)


def _chance_of_combination(candidate: Candidate) -> float:
    """That the parent would hold a combination if the child's columns were unrelated."""
    key = candidate.key
    shuffle = np.random.default_rng(0).permutation
    mixed = distinct(combine([shuffle(spread(c.rows, SHUFFLED_ROWS)) for c in candidate.columns]))
    shuffled = np.count_nonzero(among(mixed, key.values)) / max(1, len(mixed))
    return min(1, max(key.size / _combinations(key), float(shuffled)))


def _always_refers(candidate: Candidate) -> bool:
    """The top of a hierarchy refers to nothing, or to a placeholder such as 0."""
    column, table = candidate.columns[0], candidate.child
    numbered = table.whole and column.kind == "integer"
    return (
        numbered and column.filled == table.sampled and column.low >= candidate.key.columns[0].low
    )
