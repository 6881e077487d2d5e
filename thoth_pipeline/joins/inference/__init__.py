"""Finding candidates, measuring them, and choosing among them."""
