"""Profiling one table, without a scan around it."""

from thoth_pipeline.profiling.table import TableReader


def profile_table(warehouse, table, overrides, *, exact):
    """Its result and its sample."""
    reading = TableReader(warehouse, table).finish(overrides, exact=exact)
    return reading.result(), reading.sample
