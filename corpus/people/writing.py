ROWS_A_WRITE = 500
"""SQLite has one writer, whom others wait for, and a limit on a statement's parameters."""
