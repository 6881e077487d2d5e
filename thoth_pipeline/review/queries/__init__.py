"""A session's SQL: its CTEs, their tests, and the final statement."""
