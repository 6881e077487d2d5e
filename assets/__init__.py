"""Dagster definitions: thin callers of the functions that `tht` also calls."""
