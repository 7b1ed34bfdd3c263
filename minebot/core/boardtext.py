"""Board text, as people type, save or paste it, to clean rows.

Whatever has one meaning under the game's rules is accepted. Whatever has two is refused with its
line and column, because a silently shifted or dropped cell would turn into confident, wrong advice.
"""

from __future__ import annotations

import csv
import json
import math
import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from minebot.core.symbols import EMPTY, MEANINGS, SYNONYMS, keys_allowed, opened_by, plain_key
from minebot.core.text import counted, decode
from minebot.errors import BoardError
from minebot.rules import LEVELS, MAX_SIDE, check_size

MAX_TEXT_BYTES = 1_000_000

_LEGEND = "use . for covered, 0-8 for open and F for a flag"
_UNSEEN = re.compile("[\ufeff\u200b\u200e\u200f\ufe0e\ufe0f\x1a]|\x1b\\[[0-9;]{0,40}m")
_TOKENS = {
    # What a spoiler hides is a cell that the player has not opened.
    "#": r"\|\| ?(?::\w{1,30}:|`.{1,3}`|\d\u20e3|[^\x00-\x7f]) ?\|\||>!.{1,30}?!<",
    "code": r":[a-z_]{1,30}:|\d\u20e3|(?<=\| )\*\*\d\*\*(?= \|)"
    r"|(?<=[,;\t])\d\.0(?=[,;\t]|$)|^\d\.0(?=[,;\t].)",  # as pandas writes a column with gaps
    "field": r"\[.\]",
    "§": r"\d{4}-\d\d-\d\d",  # a date, which is no row of dashes and digits
    "": r"""^ *\[+|(?<!\])\]+,? *$|^> |["'`\\\u2018\u2019\u201c\u201d]""",
}
"""What is written with several characters or means nothing, by the one that stands for it."""
_TOKEN = re.compile("|".join(f"({pattern})" for pattern in _TOKENS.values()))
_CHARACTERS = str.maketrans(
    {letter: letter.upper() for letter in string.ascii_lowercase}
    | dict.fromkeys("│┃║¦", "|")
    | dict.fromkeys(";\t", ",")
    | {"\N{MULTIPLICATION SIGN}": "X"}
)
_SYNONYMS = str.maketrans({other: SYNONYMS[other] for other in SYNONYMS if len(other) == 1})
_MINE_FILE_MARKS = str.maketrans("IO", "#F")
"""Only for JSMinesweeper's files: anywhere else these two are mistyped digits."""

_CELL = re.compile("[^ ,|]")
_HEADER = re.compile(r"[ ,|]*([0-9]{1,9}) *X *([0-9]{1,9})(?: *X *([0-9]{1,9}))?[ ,|]*")
_RULE = re.compile(r"[ |:+=\-\u2500-\u257f]+")
_ROW_LABEL = re.compile(r"[ |]*(\d{1,3}|[A-Z])(?: *[:)|,]|\.(?= )|(?= |$)) ?")
_JSON_ROWS = ("rows", "board", "grid", "cells")
_JSON_TOTALS = ("mine_count", "mines", "total_mines")
_OWN_LEGEND = re.compile(r"(\[ \]|@) move|S safe|M (sure )?mine")
_OWN_FACE = re.compile(r"[ (]*(?:[\[@~](?=F)|[A-Z](?=[1-8]))?(?P<tile>[1-8F*XRB!]?)!?[ )\]~]*")
"""A tile as `advise` draws it, perhaps as a lettered clue or a wrong flag. All else is covered."""


class _Line(NamedTuple):
    number: int
    source: str
    text: str
    """With one character for each token, in upper case, and without what was cut from its start."""
    cut: int = 0
    rules_above: int = 0

    @property
    def cells(self) -> str:
        return re.sub("[ ,|]", "", self.text).translate(_SYNONYMS)

    def after(self, count: int) -> _Line:
        return self._replace(text=self.text[count:], cut=self.cut + count)

    def column(self, index: int) -> int:
        """Where in the source, from 1, this character of the text stands."""
        index += self.cut
        for match in _TOKEN.finditer(self.source):
            if match.start() + len(_simplified(match)) <= index:
                index += len(match[0]) - len(_simplified(match))
        return index + 1

    def error(self, index: int, cause: str) -> BoardError:
        return BoardError(f"Line {self.number}, column {self.column(index)}: {cause}.")


class _Row(NamedTuple):
    line: _Line
    symbols: str
    places: Sequence[int]
    """Of each symbol, in the line's text."""


class _Header(NamedTuple):
    line: _Line
    width: int
    height: int
    mines: int | None


def parse_board_text(text: str | bytes) -> tuple[list[str], int | None]:
    """The rows of a board, in minebot's own symbols, and the mine total if the text gives one."""
    rows, mines = _parse(text)
    return [row.symbols for row in rows], mines


def sides_said_open(text: str | bytes) -> list[str]:
    """The words with which minebot's own output says that this board may go on."""
    said = re.search(
        r'"open_sides":\s*\[([^]]*)|go\s+on\s+beyond\s+its([\sa-z,]*?)edge', _decoded(text)
    )
    return re.findall("[a-z]+", said[1] or said[2] or "") if said else []


def place_of(text: str | bytes, cell: tuple[int, int]) -> str:
    """Where a cell stands in a valid board text, such as "Line 3, column 7"."""
    row = _parse(text)[0][cell[0]]
    return f"Line {row.line.number}, column {row.line.column(row.places[cell[1]])}"


def _parse(given: str | bytes) -> tuple[list[_Row], int | None]:
    text, mines = _from_json(_decoded(given))
    lines = _lines(text)
    if advice := _from_advice(lines):
        return advice, None
    header = _find_header(lines)
    if header:
        lines, mines = lines[lines.index(header.line) + 1 :], header.mines
        if not any(line.cells for line in lines):
            raise header.line.error(0, "no rows follow the header; give one line for each row")
        everything = "".join(line.text for line in lines)
        if "H" in everything and not {".", "#"} & set(everything):
            lines = [line._replace(text=line.text.translate(_MINE_FILE_MARKS)) for line in lines]
    lines, labelled_width = _without_labels(_without_rules(lines))
    lines = _without_prose(lines)
    check_size(_usual_width(lines), sum(1 for line in lines if line.cells))
    for line in lines:
        for match in _CELL.finditer(line.text.translate(_SYNONYMS)):
            if match[0] not in MEANINGS:
                symbol = re.compile(r":\w+:|.").match(line.source, line.column(match.start()) - 1)
                raise line.error(match.start(), f"{symbol and symbol[0]!r} is no cell; {_LEGEND}")
    return _read(lines, header, header.width if header else labelled_width, mines), mines


def _decoded(text: str | bytes) -> str:
    if len(text) > MAX_TEXT_BYTES:
        raise BoardError(
            f"The text is too long for a board: the largest has {MAX_SIDE} cells a side."
        )
    text = decode(text) if isinstance(text, bytes) else text
    if "\0" in text:
        raise BoardError("This is not text: give a board as text, or a screenshot as PNG or JPEG.")
    # NFKC undoes what editors do: three dots made an ellipsis, wide digits, no-break spaces.
    return unicodedata.normalize("NFKC", _UNSEEN.sub("", text))


def _from_json(text: str) -> tuple[str, int | None]:
    """JSON or a Python list as a line for each row, and its total. Other text stays as it is."""
    match = re.search(r"(?m)^[\[{]", text)
    source = text[match.start() :].rstrip("` \r\n") if match else ""
    as_json = source if '"' in source else source.replace("'", '"').replace("None", "null")
    try:
        value = json.loads(as_json, parse_float=lambda number: number.removesuffix(".0"))
    except (ValueError, RecursionError) as error:
        if re.match(r'{\s*"', source):
            raise BoardError(f"The JSON is broken ({error}): give one whole position.") from None
        return text, None
    record = value if isinstance(value, dict) else {"rows": value}
    rows = next((record[key] for key in _JSON_ROWS if isinstance(record.get(key), list)), None)
    if not rows or not all(isinstance(row, str | list) for row in rows):
        raise BoardError('The JSON holds no board: give a list of rows, alone or as "rows".')
    totals = (record.get(key) for key in _JSON_TOTALS)
    total = next((str(each) for each in totals if not isinstance(each, list | None)), None)
    if total is not None and not re.fullmatch("[0-9]{1,9}", total):
        raise BoardError(f"The JSON's mine total is {total[:20]!r}: give a whole number, or null.")

    def line(row: str | list[object]) -> str:
        cells = [row] if isinstance(row, str) else map(str, row)
        return "".join(f"|{'#' if cell in ('None', '-1') else cell}" for cell in cells) + "|"

    return "\n".join(map(line, rows)), None if total is None else int(total)


def _simplified(token: re.Match[str]) -> str:
    kind = list(_TOKENS)[(token.lastindex or 0) - 1]
    if kind == "code":
        return SYNONYMS.get(token[0]) or token[0].strip("*")[0]
    return (
        f"|{token[0][1]}" + "|" * (not token.string.startswith("[", token.end()))
        if kind == "field"
        else kind
    )


def _lines(text: str) -> list[_Line]:
    lines = []
    for number, source in enumerate(re.split("\r{0,2}\n|[\r\f\x85\u2028\u2029]", text), 1):
        if source:
            lines.append(
                _Line(number, source, _TOKEN.sub(_simplified, source).translate(_CHARACTERS))
            )
        if len(lines) > 3 * MAX_SIDE:
            raise lines[-1].error(0, f"too many lines, as a board has at most {MAX_SIDE} rows")
    if not any(line.cells for line in lines):
        raise BoardError("The board text is empty: give one line for each row.")
    return lines


def _from_advice(lines: list[_Line]) -> list[_Row] | None:
    """The board that `minebot advise` prints, where chances and proofs are covered cells."""
    rulers = [
        (at, match)
        for at, line in enumerate(lines)
        if (match := re.match(" +1( +)2 ", line.source + " "))
    ]
    if not rulers or not any(_OWN_LEGEND.search(line.source) for line in lines):
        return None
    if part := next((line for line in lines if line.text.startswith("PART OF ")), None):
        raise part.error(0, "this is only a part of the board; give all of it, from --json")
    at, ruler = rulers[0]
    step = len(ruler[1]) + 1
    margin = ruler.start(1) - step + (step == 4)
    rows = []
    for number, line in enumerate(lines[at + 1 :], 1):
        if line.source[:margin].strip() != str(number):
            break
        rows.append(line._replace(source="", text=line.source))
    end = max([len(lines[at].source.rstrip()), *(len(row.text.rstrip()) for row in rows)])
    places = range(margin, end, step)

    for row in rows:
        if mark := re.search("[{:]", row.text):
            raise row.error(mark.start(), "this mark may hide a cell; give the board from --json")
    faces = (
        [_OWN_FACE.fullmatch(row.text[x : x + step].ljust(step)) for x in places] for row in rows
    )
    symbols = ("".join(face["tile"] or "0" if face else "." for face in each) for each in faces)
    return [_Row(row, each, places) for row, each in zip(rows, symbols, strict=True)]


def _find_header(lines: Sequence[_Line]) -> _Header | None:
    for index, line in enumerate(lines):
        if match := _HEADER.fullmatch(line.text):
            header = _Header(
                line, int(match[1]), int(match[2]), int(match[3]) if match[3] else None
            )
            below = [each for each in lines[index + 1 :] if each.cells]
            width = _usual_width(below or lines)
            # A row can read 1X2X1, with wrong flags or where X is a covered cell.
            has_more = any({"*", "X"} & set(each.cells) for each in lines if each is not line)
            could_be_row = (has_more or not match[3]) and _is_row(line) and len(line.cells) == width
            if not could_be_row or (header.width, header.height) == (width, len(below)):
                return header
    return None


def _is_row(line: _Line) -> bool:
    return bool(line.cells) and MEANINGS.keys() >= set(line.cells)


def _usual_width(lines: Sequence[_Line]) -> int:
    widths = [len(line.cells) for line in lines if _is_row(line)]
    return max(widths, key=widths.count, default=max(len(line.cells) for line in lines))


def _without_rules(lines: list[_Line]) -> list[_Line]:
    """Drops underlines, the lines of a table, and a Markdown table's empty head."""
    ruled = [bool(line.cells and _RULE.fullmatch(line.text)) for line in lines]
    rows = [
        line for line, is_ruled in zip(lines, ruled, strict=True) if _is_row(line) and not is_ruled
    ]
    symbols = set("".join(row.cells for row in rows))
    dashes_are_cells = "-" in symbols or not symbols & set(".#")
    shapes = {(len(row.cells), len(row.text.strip())) for row in rows}
    kept: list[_Line] = []
    dropped = 0
    for at, line in enumerate(lines):
        fits = not rows or (len(line.cells), len(line.text.strip())) in shapes
        is_spaced = "--" not in line.text
        if not ruled[at] or (_is_row(line) and dashes_are_cells and (fits or is_spaced)):
            kept.append(line._replace(rules_above=dropped))
            continue
        dropped += 1
        if at and not lines[at - 1].cells and sum(ruled) == 1:
            kept.pop()
    return kept or lines


def _without_labels(lines: list[_Line]) -> tuple[list[_Line], int | None]:
    """Cuts off the numbers or letters of rows and columns. Gives the columns' count, if any."""
    rulers = [(line, labels) for line in lines if (labels := _ruler(line))]
    body = [line for line in lines if all(line is not ruler for ruler, _ in rulers)]
    labelled = {line: match for line in body if (match := _ROW_LABEL.match(line.text))}
    names = [match[1] for match in labelled.values()]
    has_names = (_counts(names) or _counts(names[::-1])) and len(labelled) >= sum(
        map(_is_row, body)
    )
    # A corner touches three cells, so a row or column of real clues never counts up to 4.
    width = next(
        (len(labels) for _, labels in rulers if has_names or not set(labels) <= set("0123")), None
    )
    if has_names and (width or not set(names) <= set("0123")):
        for line, match in labelled.items():
            bar = match[0].rfind("|", match.end(1))  # is kept, as the row's frame
            rest = line.after(bar if bar > 0 else match.end())
            mirrored = re.fullmatch(rf"(.*[ |]){match[1]}[ |]*", rest.text)
            is_twice = mirrored and width and len(rest.cells) > width
            body[body.index(line)] = (
                rest._replace(text=mirrored[1]) if mirrored and is_twice else rest
            )
        return body, width
    return (body, width) if width and body else (lines, None)


def _ruler(line: _Line) -> list[str] | None:
    words = re.findall("[^ ,|]+", line.text[: 10 * MAX_SIDE])
    labels = list(words[0]) if len(words) == 1 else words
    if len(labels) > 2 and labels[0] not in "012345678A.F?*X-":
        del labels[0]  # the heading of the rows' labels
    return labels if _counts(labels) else None


def _counts(labels: list[str]) -> bool:
    """Whether they run 0, 1, 2 or 1, 2, 3 or A, B, C, perhaps by their last digit alone."""
    if len(labels) < 2 or labels[0] not in ("0", "1", "00", "01", "A"):
        return False
    if labels[0] == "A":
        return labels == list(string.ascii_uppercase[: len(labels)])
    numbered = enumerate(labels, int(labels[0]))
    return all(label in (str(n), f"{n:02}", str(n % 10)) for n, label in numbered)


def _without_prose(lines: list[_Line]) -> list[_Line]:
    """Drops titles and notes above and below, but not a row with a slip or a remark in it."""
    width = _usual_width(lines)

    def is_prose(line: _Line) -> bool:
        cells = line.cells
        known = sum(
            symbol in MEANINGS for symbol in re.sub("[A-EG-WYZ]", "§", line.text) if symbol != " "
        )
        first = line._replace(text=line.text.strip().partition(" ")[0])
        has_a_remark = _is_row(first) and len(first.cells) == width
        has_a_slip = 2 * known >= max(width, len(cells))
        return bool(cells) and not (_is_row(line) or has_a_remark or has_a_slip)

    rows = [at for at, line in enumerate(lines) if line.cells and not is_prose(line)]
    if not rows:
        return lines
    start = max((at + 1 for at in range(rows[0]) if lines[at].cells), default=0)
    stop = next((at for at in range(rows[-1] + 1, len(lines)) if lines[at].cells), len(lines))
    return lines[start:stop]


def _read(
    lines: list[_Line], header: _Header | None, width: int | None, mines: int | None
) -> list[_Row]:
    """The first way of cutting the lines into cells for which the rules allow a reading."""
    is_table = _is_table(lines)
    for rows in _layouts(lines, is_table, width):
        symbols = [row.symbols for row in rows]
        has_size = width in (None, len(symbols[0])) and (not header or len(rows) == header.height)
        if not has_size or not any(EMPTY in row for row in symbols):
            continue
        check_size(len(symbols[0]), len(rows))
        if read := _by_the_rules(rows, mines, empty_is_open=not is_table):
            if not is_table and not width and all(row.startswith(4 * EMPTY) for row in symbols):
                raise rows[0].line.error(
                    0, "these spaces may be an indent or open cells; remove them, or write 0s"
                )
            if is_table and not width:
                _check_whole_sheet(rows, read)
            return _checked(read, header, width)

    rows = [
        _Row(line, line.cells, [m.start() for m in _CELL.finditer(line.text)])
        for line in lines
        if line.cells
    ]
    widest = max(width or 0, *(len(row.symbols) for row in rows))
    for row in rows:
        if len(row.symbols) != width:
            _check_gaps(row, is_table, is_short=len(row.symbols) < widest)
    symbols = [row.symbols for row in _checked(rows, header, width)]
    if read := _by_the_rules(rows, mines):
        return read
    if key := plain_key(symbols):
        return _translated(rows, key)
    blanks = sorted(symbol for symbol in set("".join(symbols)) if "." in MEANINGS[symbol][0])
    raise _error_at(
        rows,
        set(blanks) - {".", "#"},
        f"the clues fit no way of reading {' and '.join(map(repr, blanks))} "
        f"as covered and open cells; {_LEGEND}",
    )


def _check_whole_sheet(rows: list[_Row], read: list[_Row]) -> None:
    """A spreadsheet saves nothing past its last filled cell. A 0 shows that the board ends."""
    written, meant = ("".join(row.symbols for row in each) for each in (rows, read))
    width = len(rows[0].symbols)
    edges = written[width - 1 :: width], written[-width:]
    may_be_cut = all(edge.strip(EMPTY) for edge in edges) and not all("0" in e for e in edges)
    is_usual = (width, len(rows)) in (level[:2] for level in LEVELS.values())
    is_sheet = "|" not in rows[0].line.text and meant[written.index(EMPTY)] == "."
    if is_sheet and may_be_cut and not is_usual:
        raise rows[0].line.error(
            0,
            "a spreadsheet leaves out empty columns and rows at its end, so this board may be"
            " larger; write . in the covered cells, or add a WIDTHxHEIGHTxMINES line",
        )


def _is_table(lines: list[_Line]) -> bool:
    """Whether commas or bars part the cells, and do not merely frame the rows."""
    texts = [line.text for line in lines]
    has_fields = any(re.search(r",|.\|.", text.strip()) for text in texts)
    return has_fields and not any(re.search("[^ ,|] *[^ ,|]", text) for text in texts)


def _layouts(lines: list[_Line], is_table: bool, width: int | None) -> Iterator[list[_Row]]:
    """The lines as cells of which some may be empty: with any empty margins, and then without."""
    rows = _fields(lines) if is_table else _by_position(lines, width)
    if len({len(row.symbols) for row in rows}) != 1:
        return
    yield rows
    filled = [at for at, row in enumerate(rows) if row.symbols.strip(EMPTY)]
    rows = rows[filled[0] : filled[-1] + 1]
    yield rows
    left = min(len(row.symbols) - len(row.symbols.lstrip(EMPTY)) for row in rows)
    right = max(len(row.symbols.rstrip(EMPTY)) for row in rows)
    for start, stop in ((0, right), (left, None), (left, right)):
        yield [_Row(row.line, row.symbols[start:stop], row.places[start:stop]) for row in rows]


def _fields(lines: list[_Line]) -> list[_Row]:
    """Bars may frame a row. A comma at its end is followed by a cell, as in any spreadsheet."""
    lines = [line for line in lines if line.text.strip()]
    has_left = all(line.text.lstrip().startswith("|") for line in lines)
    inner = slice(has_left, -1 if all(line.text.rstrip()[-1] == "|" for line in lines) else None)
    rows = []
    for line, fields in zip(
        lines, csv.reader(e.text.replace("|", ",") for e in lines), strict=True
    ):
        ends = accumulate(len(field) + 1 for field in fields)
        places = [end - 1 - len(field.lstrip()) for field, end in zip(fields, ends, strict=True)]
        symbols = "".join(field.strip() or EMPTY for field in fields[inner])
        rows.append(_Row(line, symbols.translate(_SYNONYMS), places[inner]))
    return rows


def _by_position(lines: list[_Line], width: int | None) -> list[_Row]:
    """Each cell by its column, which shows where a space stands for one."""
    if any("," in line.text.strip() or line.text.startswith(",") for line in lines):
        return []
    lines = [
        line.after(line.text.find("|") + 1) if line.text.lstrip().startswith("|") else line
        for line in lines
    ]
    taken = sorted({match.start() for line in lines for match in _CELL.finditer(line.text)})
    step = math.gcd(*(place - taken[0] for place in taken)) or 1
    start = taken[0] % step
    # Spaces at the end count up to a frame, or as far as the board is known to go, or where they
    # make the rows equally long and stand for cells elsewhere too.
    frame = max(line.text.rfind("|") for line in lines)
    if frame < 0 and any(
        " " in line.text[start : taken[-1] + 1 : step] for line in lines if line.cells
    ):
        frame = min(len(line.text) for line in lines if line.cells)
    stop = max(taken[-1] + 1, frame, start + step * (width or 0) - step + 1)
    places = range(start, min(stop, taken[-1] + 1 + step * MAX_SIDE), step)
    rows = []
    for line in lines:
        if line.cells or len(line.text) > taken[-1]:
            text = line.text.replace("|", " ").ljust(places.stop)[start : places.stop : step]
            rows.append(_Row(line, text.replace(" ", EMPTY).translate(_SYNONYMS), places))
    return rows


def _by_the_rules(
    rows: list[_Row], mines: int | None, empty_is_open: bool = False
) -> list[_Row] | None:
    keys = keys_allowed([row.symbols for row in rows], mines, empty_is_open)
    for key in keys[1:]:
        if doubtful := opened_by(key) ^ opened_by(keys[0]):
            name = "an empty cell" if EMPTY in doubtful else repr(min(doubtful))
            cause = f"{name} may be open or covered, and the clues allow both; {_LEGEND}"
            raise _error_at(rows, {min(doubtful)}, cause)
    return _translated(rows, keys[0]) if keys else None


def _translated(rows: list[_Row], key: dict[str, str]) -> list[_Row]:
    table = str.maketrans(key)
    return [row._replace(symbols=row.symbols.translate(table)) for row in rows]


def _error_at(rows: list[_Row], symbols: set[str], cause: str) -> BoardError:
    cells = ((row, at) for row in rows for at, each in enumerate(row.symbols) if each in symbols)
    row, at = next(cells)
    return row.line.error(row.places[at], cause)


def _check_gaps(row: _Row, is_table: bool, is_short: bool) -> None:
    """Refuse a gap that might be a cell, now that the clues have not made it an open one."""
    line, start, end = row.line, row.places[0], row.places[-1]
    cause = f"a cell is empty, and the clues do not show it to be open or covered; {_LEGEND}"
    if is_short and is_table and "," in line.text[:start]:
        raise line.error(0, cause)
    if empty := re.compile("[,|](?= *[,|])").search(line.text, start, end):
        raise line.error(empty.end(), cause)
    gap = re.compile("[ ,|]").search(line.text, start, end)
    if gap and re.search("[^ ,|]{2}", line.text):
        raise line.error(
            gap.start(),
            "this gap may be a separator or an empty cell; separate all cells or none, "
            "and write 0 for an open one",
        )


def _checked(rows: list[_Row], header: _Header | None, width: int | None) -> list[_Row]:
    if header:
        _check_header(header, rows)
    else:
        _check_one_board([row.line for row in rows])
    source = "the header says" if header else "the labels say" if width else "other rows have"
    width = width or _usual_width([row.line._replace(text=row.symbols) for row in rows])
    for line, symbols, places in rows:
        if len(symbols) != width:
            place = places[width] if len(symbols) > width else places[-1] + 1
            raise line.error(
                place, f"this row has {counted(len(symbols), 'cell')}, but {source} {width}"
            )
    return rows


def _check_header(header: _Header, rows: Sequence[_Row]) -> None:
    try:
        check_size(header.width, header.height, header.mines)
    except BoardError as error:
        raise header.line.error(0, str(error).rstrip(".")) from None
    if len(rows) == header.height:
        return
    is_swapped = (len(rows), len(rows[0].symbols)) == (header.width, header.height)
    remedy = "it reads WIDTHxHEIGHTxMINES" if is_swapped else "correct one or the other"
    wanted = counted(header.height, "row")
    raise header.line.error(0, f"the header says {wanted}, but the text has {len(rows)}; {remedy}")


def _check_one_board(lines: Sequence[_Line]) -> None:
    """Without a header, a stray blank line may part two boards, or stand for a row."""
    steps = [b - a for a, b in pairwise(line.number - line.rules_above for line in lines)]
    for line, step in zip(lines[1:], steps, strict=True):
        if step > min(steps):
            raise line.error(
                0, "a blank line splits the board here; remove it, or add a WIDTHxHEIGHTxMINES line"
            )
