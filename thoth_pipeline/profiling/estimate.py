"""From a sample to the whole table."""

from contextlib import suppress

import numpy as np
import pyarrow as pa

from thoth_pipeline.profiling.countable_types import INTEGER, TEXT
from thoth_pipeline.profiling.sample import Sample

ORDERED = 0.9
"""In a column that the table is ordered by, this share of all repeats are neighbours."""
CERTAIN_PAGES = 6
"""A value that fills so many of the sample's pages could hardly have been missed."""


def estimate_distinct(array: pa.Array, values: pa.Array, counts: np.ndarray, sample: Sample) -> int:
    """`values` are those seen, each `counts` times."""
    if not len(counts) or counts.min() >= CERTAIN_PAGES * sample.block_rows:
        return len(counts)
    share = len(array) / sample.row_count
    if counts.max() == 1:
        return round(len(counts) / share)
    if sample.block_rows == 1:
        estimate = _by_single_sightings(counts, share)
    else:
        estimate = _from_pages(array, counts, sample, share)
    return max(len(counts), round(min(estimate, _room(values))))


def _by_single_sightings(sightings: np.ndarray, share: float) -> float:
    """Haas and Stokes's Duj1 estimator: values seen only once stand for those that were missed."""
    once = float(np.count_nonzero(sightings == 1) / sightings.sum())
    return len(sightings) / (1 - (1 - share) * once)


def _from_pages(array: pa.Array, counts: np.ndarray, sample: Sample, share: float) -> float:
    """Equal values on one page are one sighting.

    The lines of one order would otherwise pass for a value that keeps coming up, and hide all the
    other orders.
    """
    codes = array.drop_null().dictionary_encode().indices.to_numpy()
    page = max(1, sample.block_rows * len(codes) / len(array))
    if np.count_nonzero(np.diff(codes) == 0) >= ORDERED * (len(codes) - len(counts)):
        return _of_ordered(counts, page, share, sample.evenly_spaced)
    places = codes.astype(np.min_scalar_type(len(counts))).argsort(kind="stable")
    is_same = np.diff(codes[places]) == 0
    further = np.minimum(np.diff(places)[is_same] / page, 1)  # pages, from one row to the next
    pages = np.bincount(codes[places][1:][is_same], further, len(counts))
    return _by_single_sightings(1 + np.floor(pages), share)


def _of_ordered(counts: np.ndarray, page: float, share: float, evenly_spaced: bool) -> float:
    """How many values there must be for this many to be seen.

    A day of 350 rows touches two pages of 500 more often than one, so a sample of a fifth of the
    pages sees a third of the days.
    """
    rest = counts[counts < CERTAIN_PAGES * page]
    rows = float(rest.sum()) / share
    low, high = float(len(rest)), rows
    while high - low > 0.1:
        guess = (low + high) / 2
        touched = 1 + (rows / guess - 1) / page
        chance = min(1, share * touched) if evenly_spaced else 1 - (1 - share) ** touched
        low, high = (guess, high) if guess * chance < len(rest) else (low, guess)
    return len(counts) - len(rest) + low


def _room(values: pa.Array) -> float:
    """How many fit between the lowest and the highest, in the steps that they keep to."""
    if values.type == TEXT:
        with suppress(pa.ArrowException):
            values[:1].cast(pa.date32())  # Arrow goes on to the end after a failure
            values = values.cast(pa.date32())
    if pa.types.is_date32(values.type):
        values = values.view(pa.int32())
    elif pa.types.is_timestamp(values.type):
        values = values.view(INTEGER)
    if not pa.types.is_integer(values.type):
        return np.inf
    numbers = values.to_numpy().astype(np.int64)
    span = int(numbers.max()) - int(numbers.min())
    if not 0 < span < 2**63 or len(numbers) < 3:
        return np.inf
    return span // int(np.gcd.reduce(numbers - numbers.min())) + 1
