"""What discovery keeps of each table's sample: codes, sketches and keys."""
