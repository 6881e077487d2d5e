"""A project folder: its settings, its paths, and how files in it are read and written."""
