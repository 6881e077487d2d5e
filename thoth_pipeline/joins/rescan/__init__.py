"""What discovery remembers, so that a rescan samples only the tables that changed."""
