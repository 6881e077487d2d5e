"""What values say about a candidate: how unlikely their fit would be if there were no join.

Small integers fit inside every id, so that they fit says nothing. What counts is that they reach
as far as the key does, or follow its gaps.
"""

import math
from collections.abc import Iterator

import numpy as np

from thoth_pipeline.joins.candidate import Candidate, Clue, Overlap
from thoth_pipeline.joins.codes import among
from thoth_pipeline.joins.sketch import ColumnSketch

MIN_SHARE = 0.5
"""With fewer of its values in the parent, a column is no candidate."""
IMPOSSIBLE = Clue(-100)


def weigh_values(candidate: Candidate) -> None:
    overlap = candidate.overlap or _expected(candidate)
    if overlap.share < MIN_SHARE:
        candidate.value_clues = [IMPOSSIBLE]
        return
    if len(candidate.columns) > 1:
        clues = _combination_clues(candidate, overlap)
    elif candidate.columns[0].kind == candidate.key.columns[0].kind == "integer":
        clues = _integer_clues(candidate, overlap)
    else:
        clues = _text_clues(candidate, overlap)
    candidate.value_clues = list(clues)
    if overlap.share < 1:
        # One stray value among a handful says less than its share would.
        missing = 1 - overlap.share + (overlap.beyond / 2 - 0.4) / overlap.tested
        candidate.value_clues.append(Clue(-0.3 - 14 * missing))


def _expected(candidate: Candidate) -> Overlap:
    """The best that a key known only by its sample could do, to decide whether to read it."""
    probes, values = candidate.probes, candidate.key.values
    if len(candidate.columns) == 1 and candidate.key.columns[0].kind == "integer":
        slack = (int(values[-1]) - int(values[0])) / 4
        near = (probes >= values[0] - slack) & (probes <= values[-1] + slack)
        return Overlap(len(probes), probes[near])
    due = len(probes) * len(values) / candidate.key.size
    hopeless = (due > 20 or candidate.naming < 3) and not among(probes, values).any()
    return Overlap(len(probes), probes[:0] if hopeless else probes)


def _integer_clues(candidate: Candidate, overlap: Overlap) -> Iterator[Clue]:
    column, key = candidate.columns[0], candidate.key
    low, high = int(overlap.found[0]), int(overlap.found[-1])
    between = max(1, int(key.values.searchsorted(high, "right") - key.values.searchsorted(low)))
    reach = between / len(key.values)
    count = min(column.distinct, 200)
    # Rows pick their parents evenly, or favour some, or keep to a corner of the key.
    fit = math.log(2 * count * reach ** max(1, count - 1) + min(count, 3) * reach**2 + 0.25)
    if counter := _is_counter(column):
        yield Clue(min(fit, 0), "The column numbers its rows, as any id does.")
    elif fit > 1:
        yield Clue(fit, "Its values range over the whole key.")
    else:
        yield Clue(fit, "Its values keep to a small part of the key." if fit < 0 else "")
    first, last = int(key.values[0]), int(key.values[-1])
    surprise = math.log(max(abs(first), abs(last), last - first + 1) / (last - first + 1))
    density = reach * key.size / (high - low + 1)
    if candidate.overlap and density < 0.9 and not counter:
        surprise += _surprise(overlap.tested - 1, overlap.share, density)
    if surprise > 0.5:
        yield Clue(
            _tempered(surprise, candidate), "Its values are not ones that would match by chance."
        )
    if column.low == 0 != low and not column.words.mark and not candidate.names_table:
        yield Clue(-2, "It starts at zero, as a count does, and the key does not.")


def _is_counter(column: ColumnSketch) -> bool:
    """1, 2, 3 or 10, 20, 30, perhaps with a few gaps."""
    if not column.unique:
        return False
    step = int(np.gcd.reduce(np.diff(column.probes))) if column.distinct > 2 else 1
    return column.distinct * step > 0.9 * (column.high - column.low + 1)


def _text_clues(candidate: Candidate, overlap: Overlap) -> Iterator[Clue]:
    column = candidate.columns[0]
    each = 0.8 * min(column.width, 4) if column.kind != "integer" else 0.5
    yield Clue(
        _tempered(each * len(overlap.found), candidate), "Its values would not match by chance."
    )
    used = min(1, column.distinct / min(candidate.key.size, column.filled))
    yield Clue(1.5 * used, "It uses most of the key's values." if used > 0.5 else "")


def _combination_clues(candidate: Candidate, overlap: Overlap) -> Iterator[Clue]:
    """The parent holds only some of the combinations that the child's columns could make."""
    key = candidate.key
    scale = key.size / key.table.sampled
    possible = math.prod(
        column.distinct * (scale if column.distinct > column.filled / 10 else 1)
        for column in key.columns
    )
    surprise = _surprise(overlap.tested, overlap.share, min(1, key.size / possible))
    if surprise > 0.5:
        yield Clue(
            _tempered(surprise, candidate), "Its combinations are those that the parent has."
        )
    elif any(column.kind == "text" for column in key.columns):
        yield Clue(2)


def _surprise(count: int, share: float, chance: float) -> float:
    """Of so large a share of hits, where each had that chance."""
    if share <= chance:
        return 0.0
    misses = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0
    return count * (share * math.log(share / chance) + misses)


def _tempered(surprise: float, candidate: Candidate) -> float:
    """Values are never independent, so the hundredth match says less than the first."""
    knee = 4 + candidate.crowd
    return min(surprise, knee + math.log1p(max(0, surprise - knee)))
