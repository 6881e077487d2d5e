"""The optional sections of thoth.yaml, one module each."""
