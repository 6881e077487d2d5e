"""From a sample to the whole table."""

import numpy as np
import pyarrow as pa

from thoth_pipeline.profile.sample import Sample


def estimate_distinct(array: pa.Array, sample: Sample) -> int:
    """Haas and Stokes's Duj1 estimator: values seen only once stand for those that were missed.

    Where pages are drawn, equal neighbours are one sighting per page. The lines of one order
    would otherwise pass for a value that keeps coming up, and hide all the other orders.
    """
    if array.null_count == len(array):
        return 0
    codes = array.drop_null().dictionary_encode().indices.to_numpy()
    run_starts = np.flatnonzero(np.diff(codes, prepend=-1))
    run_lengths = np.diff(run_starts, append=len(codes))
    pages = np.maximum(1, np.round(run_lengths / sample.block_rows))
    sightings = np.bincount(codes[run_starts], weights=pages)
    share = len(array) / sample.row_count
    once = np.count_nonzero(sightings == 1) / sightings.sum()
    return round(len(sightings) / (1 - (1 - share) * float(once)))
