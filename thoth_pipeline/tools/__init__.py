"""One registry of typed tools, which serves Python callers, `tht tool`, MCP and the assistant."""
