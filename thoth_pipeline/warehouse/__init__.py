"""Talking to warehouses, always read-only. An engine's module states only how it differs."""
