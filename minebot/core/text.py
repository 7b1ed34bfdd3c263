"""Small helpers for the words that people read."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out control characters, so that text from a file cannot command the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """For example "1 mine" or "3 mines"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
