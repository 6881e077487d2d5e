"""Assistants that drive a session: the built-in one, and the set-up of an MCP client."""
