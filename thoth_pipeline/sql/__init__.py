"""Pure functions of SQL text and a schema: the read-only guard, lineage and checks."""
