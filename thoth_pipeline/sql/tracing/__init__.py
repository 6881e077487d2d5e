"""Following each value of a query back to its base columns."""
