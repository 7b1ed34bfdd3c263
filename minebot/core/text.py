"""Small helpers for the words that people write and read."""

import json
import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def decode(data: bytes) -> str:
    """A file's text, from UTF-8, UTF-16 or UTF-32, or else from the code page of old Notepad."""
    # Detectors that go by statistics take boards, which are mostly symbols, for other encodings.
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def printable(text: str) -> str:
    """Spell out control characters, so that text from a file cannot command the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """For example "1 mine" or "3 mines"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
