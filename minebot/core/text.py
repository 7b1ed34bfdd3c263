"""Small helpers for the words that people write and read."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
"""Given a free choice, a detector takes a board, which is mostly symbols, for any code page."""


def decode(data: bytes) -> str:
    import chardet  # not needed by `minebot --help`

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return data.decode(found["encoding"] or "utf-8", "replace")


def printable(text: str) -> str:
    """Spell out control characters, so that text from a file cannot command the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """For example "1 mine" or "3 mines"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
