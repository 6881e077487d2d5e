"""The evidence for and against a candidate join."""
