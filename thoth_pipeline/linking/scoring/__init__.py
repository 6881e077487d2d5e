"""How likely each table and column is to be needed."""
