"""Writing, reading, checking and reviewing recordings."""
