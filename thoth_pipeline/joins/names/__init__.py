"""What the names of tables and columns refer to."""
