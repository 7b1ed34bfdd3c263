"""Writing, reading, checking and reviewing recordings. docs/recordings.md gives the format."""
