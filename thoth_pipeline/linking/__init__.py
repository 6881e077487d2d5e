"""From a question to the tables, columns, joins and values that answer it."""
