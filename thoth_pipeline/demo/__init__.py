"""The embedded demo: an invented coffee wholesaler, and one question taken to its answer."""
