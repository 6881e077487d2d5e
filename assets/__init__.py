"""Dagster definitions: thin callers of the functions that `tht` also calls."""

import warnings

# Dagster marks it as not yet stable, and would say so again in every run's log.
warnings.filterwarnings("ignore", message="Specifying a partitions_def on an AssetCheckSpec")
