"""What Thoth knows about a warehouse, as plain data that every other package shares."""
