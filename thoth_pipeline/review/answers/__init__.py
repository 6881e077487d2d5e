"""The datamart: the whole answer of the approved SQL, and its exports."""
