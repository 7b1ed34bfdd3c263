"""Board text to clean rows."""

import re

from minebot.errors import BoardError

_HEADER = re.compile(r"(\d+)x(\d+)x(\d+)")


def parse_board_text(text: str | bytes) -> tuple[list[str], int | None]:
    """The rows of a board, one symbol a cell, and the header's mine total if there is one."""
    rows = (text.decode() if isinstance(text, bytes) else text).split()
    if not rows:
        raise BoardError("The board text is empty: give one line for each row.")
    header = _HEADER.fullmatch(rows[0])
    return (rows[1:], int(header[3])) if header else (rows, None)
