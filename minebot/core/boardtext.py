"""Board text, as people type or save it, to clean rows.

Whatever has one meaning is accepted. Whatever has two is refused with its line and column,
because a silently shifted or dropped row would turn into confident, wrong advice.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from minebot.core.text import counted, decode
from minebot.errors import BoardError
from minebot.rules import MAX_SIDE, check_size

MAX_TEXT_BYTES = 1_000_000

_CLEAN = "012345678.F?*XRB!"
_SYMBOLS = {symbol: symbol for symbol in _CLEAN} | {"H": ".", "#": ".", "M": "."}
_MINE_FILE_SYMBOLS = _SYMBOLS | {"I": ".", "O": "F"}
"""Only for JSMinesweeper's files: anywhere else these two are mistyped digits."""

_DELIMITERS = ",;\t|"
_PADDING = " \"'"
_GAP = re.compile(f"[{_DELIMITERS}{_PADDING}]+")
_CELL = re.compile(f"[^{_DELIMITERS}{_PADDING}]")
_JOINED = re.compile(f"{_CELL.pattern}{{2,}}")
_EMPTY_CELL = re.compile(f"[{_DELIMITERS}](?=[{_PADDING}]*[{_DELIMITERS}])")
_HEADER = re.compile(r"([0-9]{1,9}) *X *([0-9]{1,9}) *X *([0-9]{1,9})")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))
_LOOK_ALIKES = {0xD7: "x", 0x201C: '"', 0x201D: '"', 0x2018: "'", 0x2019: "'"}
_LEGEND = "use . for covered, 0-8 for open and F for a flag"


class _Line(NamedTuple):
    number: int
    text: str
    cells: str
    """The text in upper case, without separators."""

    def column(self, index: int) -> int:
        """Where in the line, from 1, a cell stands or is missing."""
        columns = [match.end() for match in _CELL.finditer(self.text)]
        return columns[index] if index < len(columns) else columns[-1] + 1

    def error(self, column: int, cause: str) -> BoardError:
        return BoardError(f"Line {self.number}, column {column}: {cause}.")


class _Header(NamedTuple):
    line: _Line
    width: int
    height: int
    mines: int


def parse_board_text(text: str | bytes) -> tuple[list[str], int | None]:
    """The rows of a board, one symbol a cell, and the header's mine total if there is one."""
    header, lines = _split(text)
    is_mine_file = header is not None and all(set(line.cells).isdisjoint(".#") for line in lines)
    is_mine_file = is_mine_file and any("H" in line.cells for line in lines)
    symbols = _MINE_FILE_SYMBOLS if is_mine_file else _SYMBOLS
    width = header.width if header else _usual_width(lines)
    check_size(_usual_width(lines), len(lines))
    widest = max(width, *(len(line.cells) for line in lines))
    for line in lines:
        _check_symbols(line, symbols)
        if header is None or len(line.cells) != width:
            _check_separators(line, is_short=len(line.cells) < widest)
    if header:
        _check_header(header, lines)
    else:
        _check_one_board(lines)
    for line in lines:
        _check_width(line, width, "the header says" if header else "other rows have")
    clean = str.maketrans(symbols)
    return [line.cells.translate(clean) for line in lines], header.mines if header else None


def place_of(text: str | bytes, cell: tuple[int, int]) -> str:
    """Where a cell stands in a valid board text, such as "Line 3, column 7"."""
    line = _split(text)[1][cell[0]]
    return f"Line {line.number}, column {line.column(cell[1])}"


def _decode(text: str | bytes) -> str:
    if len(text) > MAX_TEXT_BYTES:
        raise BoardError(
            f"The text is too long for a board: the largest has {MAX_SIDE} cells a side."
        )
    decoded = decode(text) if isinstance(text, bytes) else text
    if "\0" in decoded:
        raise BoardError("This is not text: give a board as text, or a screenshot as PNG or JPEG.")
    # NFKC undoes what editors do: three dots made an ellipsis, wide digits, no-break spaces.
    return unicodedata.normalize("NFKC", decoded.translate(_INVISIBLE | _LOOK_ALIKES))


def _split(text: str | bytes) -> tuple[_Header | None, list[_Line]]:
    """The header and the board's own lines, without titles, notes and blank lines."""
    lines = []
    for number, line in enumerate(re.split("\r{0,2}\n|[\r\f\x85\u2028\u2029]", _decode(text)), 1):
        if cells := _GAP.sub("", line):
            lines.append(_Line(number, line, _upper(cells)))
        if len(lines) > 2 * MAX_SIDE:
            raise lines[-1].error(1, f"too many lines, as a board has at most {MAX_SIDE} rows")
    if not lines:
        raise BoardError("The board text is empty: give one line for each row.")
    header = _find_header(lines)
    if header:
        lines = lines[lines.index(header.line) + 1 :]
        if not lines:
            raise header.line.error(1, "no rows follow the header; give one line for each row")
    width = _usual_width(lines)
    rows = [index for index, line in enumerate(lines) if not _is_prose(line, width)]
    return header, lines[rows[0] : rows[-1] + 1] if rows else lines


def _upper(text: str) -> str:
    """Upper case that keeps the length, which `str.upper` does not for every letter."""
    return re.sub("[a-z]+", lambda match: match[0].upper(), text)


def _find_header(lines: Sequence[_Line]) -> _Header | None:
    # A lost game's row can read 1X2X1, with two wrong flags.
    is_lost_game = any("*" in line.cells for line in lines)
    for index, line in enumerate(lines):
        if match := _HEADER.fullmatch(_upper(line.text).strip(_DELIMITERS + _PADDING)):
            header = _Header(line, *map(int, match.groups()))
            width, below = _usual_width(lines[index + 1 :] or lines), len(lines) - index - 1
            could_be_row = is_lost_game and _is_row(line) and len(line.cells) == width
            if not could_be_row or (header.width, header.height) == (width, below):
                return header
    return None


def _is_row(line: _Line) -> bool:
    return _SYMBOLS.keys() >= set(line.cells)


def _usual_width(lines: Sequence[_Line]) -> int:
    widths = [len(line.cells) for line in lines if _is_row(line)] or [len(lines[0].cells)]
    return max(widths, key=widths.count)


def _is_prose(line: _Line, width: int) -> bool:
    """Whether a line is a title or a note, as opposed to a row with a typing error."""
    words = [word for word in _GAP.split(_upper(line.text)) if word]
    single_cells = sum(word in _SYMBOLS for word in words)
    has_a_bad_cell = single_cells >= max(width - 2, len(words) / 2)
    has_a_remark = len(words[0]) == width and _SYMBOLS.keys() >= set(words[0])
    if _is_row(line) or has_a_bad_cell or has_a_remark:
        return False
    if abs(len(line.cells) - width) > 1 and re.search("[A-Za-z]{3}|[-/:=`]", line.text):
        return True
    return 2 * sum(symbol in "012345678.#*?!FH" for symbol in line.cells) < len(line.cells) and (
        re.search(r"[^\W\d_]{2}|^[-=`~]+$", line.cells) is not None
        and not _MINE_FILE_SYMBOLS.keys() >= set(line.cells)
    )


def _check_symbols(line: _Line, symbols: dict[str, str]) -> None:
    for index, symbol in enumerate(line.cells):
        if symbol not in symbols:
            column = line.column(index)
            raise line.error(column, f"{line.text[column - 1]!r} is no cell; {_LEGEND}")


def _check_separators(line: _Line, is_short: bool) -> None:
    """Refuse a gap that might be an empty cell, which could mean either open or covered."""
    start, end = line.column(0) - 1, line.column(len(line.cells) - 1)
    if is_short and re.search("[,;]", line.text[:start]):
        raise line.error(1, f"a cell is empty; {_LEGEND}")
    if empty := _EMPTY_CELL.search(line.text, start, end):
        raise line.error(empty.end() + 1, f"a cell is empty; {_LEGEND}")
    gap = _GAP.search(line.text, start, end)
    if gap and _JOINED.search(line.text):
        raise line.error(
            gap.start() + 1,
            "this gap may be a separator or an empty cell; separate all cells or none, "
            "and write 0 for an open one",
        )


def _check_header(header: _Header, lines: Sequence[_Line]) -> None:
    try:
        check_size(header.width, header.height, header.mines)
    except BoardError as error:
        raise header.line.error(1, str(error).rstrip(".")) from None
    if len(lines) == header.height:
        return
    is_swapped = (len(lines), len(lines[0].cells)) == (header.width, header.height)
    remedy = "it reads WIDTHxHEIGHTxMINES" if is_swapped else "correct one or the other"
    rows = counted(header.height, "row")
    raise header.line.error(1, f"the header says {rows}, but the text has {len(lines)}; {remedy}")


def _check_one_board(lines: Sequence[_Line]) -> None:
    """Without a header, a stray blank line may part two boards, or stand for a row."""
    steps = [below.number - above.number for above, below in pairwise(lines)]
    for line, step in zip(lines[1:], steps, strict=True):
        if step > min(steps):
            raise line.error(
                1, "a blank line splits the board here; remove it, or add a WIDTHxHEIGHTxMINES line"
            )


def _check_width(line: _Line, width: int, source: str) -> None:
    if len(line.cells) != width:
        raise line.error(
            line.column(min(len(line.cells), width)),
            f"this row has {counted(len(line.cells), 'cell')}, but {source} {width}",
        )
