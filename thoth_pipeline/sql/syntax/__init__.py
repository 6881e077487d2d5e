"""Reading SQL as each engine does: its grammar, names and built-in functions."""
