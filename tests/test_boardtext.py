import contextlib
import csv
import io
import json
import random
from functools import partial

import numpy as np
import pytest

from minebot.board import SYMBOLS, Board, Tile, count_around, with_floods
from minebot.brain import analyze
from minebot.core.boardtext import parse_board_text, place_of
from minebot.display.advice import AdviceOptions, advice_on
from minebot.display.textboard import Room, render
from minebot.errors import BoardError

ROWS = ["01F..", "012?.", "001.."]
CLEAN = "5x3x2\n" + "\n".join(ROWS) + "\n"


def joined(separator, end=""):
    return "\n".join(separator.join(row) + end for row in ROWS)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.lower(),
        CLEAN.upper(),
        CLEAN.replace(".", "H"),
        CLEAN.replace(".", "h"),
        CLEAN.replace(".", "#"),
        CLEAN.replace("x", " \u00d7 "),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", "  \n", "\u2028")),
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        CLEAN.encode("utf-32"),
        "\ufeff" + CLEAN + "\x1a",
        *("5x3x2\n" + joined(gap) for gap in (" ", "  ", "\t", ",", ";", ", ", "\xa0", " | ")),
        "5x3x2,,,,\n" + joined(",", end=",") + "\n,,,,\n",
        '"5x3x2"\n"' + joined('";"', end='"').replace("\n", '\n"'),
        "\n\nMy game\n=======\n\n" + CLEAN,
        "2024\n" + CLEAN,
        "Partie préférée\n".encode("cp1252") + CLEAN.encode(),
        CLEAN.replace("\n", "\nStuck here\n", 1),
        "```\n" + CLEAN + "```\nWhat now?",
    ],
)
def test_every_spelling_gives_the_clean_board(text):
    assert parse_board_text(text) == (ROWS, 2)


@pytest.mark.parametrize("title", ["", "Board", "# Game 12", "Saved 2024-01-02 10:30", "sep=;"])
@pytest.mark.parametrize("gap", ["", " ", ";"])
def test_without_a_header_the_total_is_unknown(title, gap):
    assert parse_board_text(f"{title}\n{joined(gap)}") == (ROWS, None)


POSITION = ["001..", "001..", "112..", ".....", "....."]
DIGITS = {"0": ":zero:", "1": ":one:", "2": ":two:"}
KEYCAPS = {digit: f"{digit}\ufe0f\u20e3" for digit in "012"}


def drawn(symbols=None, gap="", row="{cells}", above="", between="\n"):
    cells = (gap.join((symbols or {}).get(cell, cell) for cell in line) for line in POSITION)
    lines = (
        row.format(cells=text, n=n, letter="ABCDE"[n - 1], down=6 - n)
        for n, text in enumerate(cells, 1)
    )
    return above + between.join(lines) + "\n"


PASTED = [
    *(drawn({".": covered}, gap) for covered in "-_x*■□⬜█E" for gap in ("", " ")),
    *(
        drawn({"0": zero, ".": covered}, gap)
        for zero, covered in (".#", " .", " #", "-■", "⬛⬜", "⬜🟦", ".x", "_#")
        for gap in ("", " ", ",")
    ),
    drawn(KEYCAPS | {".": "⬜"}),
    drawn(KEYCAPS | {".": "||💣||"}, " "),
    drawn(DIGITS | {".": "||:grey_question:||"}),
    drawn(DIGITS | {".": ":white_large_square:"}, " "),
    drawn({".": ">!1!<"}, " "),
    drawn(gap=" ", row="{n} {cells}", above="  1 2 3 4 5\n"),
    drawn(gap=" ", row="{n} {cells}", above="  A B C D E\n"),
    drawn(gap=" ", row="{down} {cells} {down}", above="  a b c d e\n") + "  a b c d e",
    drawn(gap=" ", row="{letter} | {cells}", above="    0 1 2 3 4\n  +----------\n"),
    drawn(row="{n}: {cells}"),
    drawn(row="{n} {cells}", above="  12345\n"),
    drawn({"0": " "}, " ", "{n} {cells}", "  A B C D E\n"),
    drawn(gap=",", row="{n},{cells}", above=",A,B,C,D,E\n"),
    drawn(gap=",", row=",{cells}", above=",,,,,\n"),
    drawn(gap=" | ", row="| {cells} |", above="| | | | | |\n|---|:-:|---|---|---|\n"),
    drawn(
        gap=" | ",
        row="| **{n}** | {cells} |",
        above="| | A | B | C | D | E |\n" + "|---" * 6 + "|\n",
    ),
    drawn(gap="|", row="|{cells}|").replace("\n", "\n|---|---|---|---|---|\n", 1),
    drawn({".": " "}, " | ", "| {cells} |", between="\n" + "+---" * 5 + "+\n"),
    drawn({"0": " ", ".": "░"}, row="│{cells}│", above="┌─────┐\n") + "└─────┘",
    drawn({".": " "}, "][", "[{cells}]"),
    drawn(row="> {cells}", above="> Which is safe?\n"),
    drawn(row="`{cells}`"),
    drawn(row="    {cells}"),
    drawn({"1": "\x1b[34m1\x1b[0m"}, " "),
    drawn(above="5x5\n"),
    drawn({".": "-"}, above="2024-01-02\n"),
    drawn({".": "'#'"}, ", ", " [{cells}],"),
    json.dumps(POSITION),
    json.dumps([list(row) for row in POSITION], indent=2),
    json.dumps({"board": [[-1 if cell == "." else int(cell) for cell in row] for row in POSITION]}),
    repr([[None if cell == "." else int(cell) for cell in row] for row in POSITION]),
]


@pytest.mark.parametrize("text", PASTED, ids=lambda text: ascii(text[:24]))
def test_a_pasted_board_gives_the_position(text):
    assert parse_board_text(text.encode()) == (POSITION, None)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("  1..\n" * 3, ["001.."] * 3),
        ("3x3x1\n" + "  1..\n" * 3, ["1.."] * 3),
        ("  ..1\n" * 3, ["..1"] * 3),
        (".1 1.\n.1 1.", [".101."] * 2),
        ("#1\n#1\n#21\n###", [".10", ".10", ".21", "..."]),
        ("   \n111\n###", ["000", "111", "..."]),
        ("123\n...", ["123", "..."]),
        ("1 . .\n2 . .\n3 . .", ["1..", "2..", "3.."]),
        ("01*\n011", ["01*", "011"]),
        ("1🚩\n1❓", ["1F", "1."]),
        ("---\n---", ["...", "..."]),
    ],
)
def test_the_rules_choose_between_meanings(text, rows):
    assert parse_board_text(text)[0] == rows


def test_the_total_in_our_own_json_is_taken_but_not_the_list_of_proved_mines():
    for total in (2, 2.0, "2"):
        record = json.dumps({"rows": ROWS, "mine_count": total})
        assert parse_board_text(f"Here it is:\n```json\n{record}\n```") == (ROWS, 2)
    assert parse_board_text(json.dumps({"rows": ROWS, "mines": [[0, 2]]})) == (ROWS, None)


@pytest.mark.parametrize("columns", [80, 45, 32])
def test_printed_advice_can_be_pasted_back(columns):
    rows = ["001F........", "001.......2.", "112.........", "..........F."]
    board = Board.from_rows(rows, 9)
    lines = render(
        advice_on(analyze(board, strategy="safest"), AdviceOptions()),
        Room(columns, 40, coloured=False),
    )
    assert (
        parse_board_text("\n".join("".join(part.text for part in line) for line in lines))[0]
        == rows
    )


def test_no_spelling_of_a_real_position_is_misread():
    chance, read = random.Random(3), 0
    for _ in range(400):
        mines = np.array([[chance.random() < 0.15 for _ in range(7)] for _ in range(6)])
        clues, struck = (
            count_around(mines),
            np.array([[chance.random() < 0.1 for _ in range(7)] for _ in range(6)]),
        )
        shown = with_floods(struck & ~mines, (clues == 0) & ~mines)
        rows = Board(np.where(shown, clues, Tile.COVERED)).rows
        zero, covered = chance.choice(["0x", "0-", ".#", " #", " .", "□■", "■□", "_x"])
        text = "\n".join(" ".join(row) for row in rows)
        try:
            parsed = parse_board_text(text.translate(str.maketrans("0.", zero + covered)))
        except BoardError as error:
            assert "may be" in str(error)
        else:
            # Whole columns of spaces at the right are only line ends, and hold no clue.
            assert [row.ljust(7, "0") if zero == " " else row for row in parsed[0]] == rows
            read += 1
    assert read > 350


def test_an_ellipsis_is_three_covered_cells():
    assert parse_board_text("1\u2026\n1...")[0] == ["1...", "1..."]


def test_jsminesweeper_marks_are_covered_cells():
    assert parse_board_text("6x1x3\n1HMIOF\n") == (["1...FF"], 3)


def test_a_lost_row_that_looks_like_a_header_is_a_row():
    assert parse_board_text("1X1X1\n..*..") == (["1X1X1", "..*.."], None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("01..\n01.\n01..", "Line 2, column 4: this row has 3 cells, but other rows have 4"),
        ("0 1 . . .\n0 1 . .\n0 1 . .", "Line 1, column 9: this row has 5 cells"),
        ("4x2x1\n01..\n01.", "Line 3, column 4: this row has 3 cells, but the header says 4"),
        ("01z.\n01..\n01..", "Line 1, column 3: 'z' is no cell"),
        ("01..\n01..\n01.9", "Line 3, column 4: '9' is no cell"),
        ("NaN,1,.,.\n0,1,.,.\n0,1,.,.", "Line 1, column 1: 'N' is no cell"),
        ("01.. stuck here\n01..\n01..", "Line 1, column 6: 's' is no cell"),
        ("__1.\n001.\n001.", "Line 1, column 1: the clues fit no way of reading '.' and '_'"),
        ("3x2x1\nO1.\n01.", "Line 2, column 1: 'O' is no cell"),
        ("1,,.\n1,,.", "Line 1, column 3: a cell is empty"),
        (",1,.\n,1,.\n0,1,.", "Line 1, column 1: a cell is empty"),
        (".. 1.\n.1 1.", "Line 1, column 3: this gap may be a separator or an empty cell"),
        ("-1+\n-1-", "Line 1, column 3: '\\+' is no cell"),
        ("⬜1⬛\n⬜1⬛", "'⬛' may be open or covered"),
        ("    1..\n    1..", "may be an indent or open cells"),
        (":one::cat:\n:one::one:", "Line 1, column 6: ':cat:' is no cell"),
        ("  A B C\n1 0 1 .\n2 0 1", "Line 3, column 6: this row has 2 cells, but the labels say 3"),
        ('{"rows": ["01.", "0', "The JSON is broken"),
        ('{"rows": ["1."], "mine_count": "n/a"}', "mine total is 'n/a'"),
        ('{"safe": []}', "holds no board"),
        ("[" * 100_000, "empty|no cell"),
        ("01.\n01.\n\n01.\n01.", "Line 4, column 1: a blank line splits the board"),
        ("5x5x3\n" + ".....\n" * 4, "Line 1, column 1: the header says 5 rows, but .* has 4"),
        ("2x3x1\n01.\n01.", "it reads WIDTHxHEIGHTxMINES"),
        ("2x1x3\n..", "Line 1, column 1: 3 mines do not fit"),
        ("201x1x3\n..", "use 1 to 200 cells a side"),
        ("." * 201, "use 1 to 200 cells a side"),
        (".\n" * 5000, "at most 200 rows"),
        ("." * 1_000_001, "too long"),
        ("3x3x1", "no rows follow"),
        (" \n", "empty"),
        ("\r" * 999_999, "empty"),
        ("2x2\n.1\n." + "]" * 999_000 + ".", "Line 1, column 1: the header says 2 rows"),
        (b"\x7fELF\x02\x01\x01\x00", "not text"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_doubtful_text_is_refused_with_its_place(text, message):
    with pytest.raises(BoardError, match=message):
        parse_board_text(text)


def test_a_cell_is_traced_to_its_place_in_the_text():
    assert place_of("Title\n\n5x3x2\n" + joined(", "), (1, 2)) == "Line 5, column 7"


def test_any_board_survives_the_round_trip():
    chance = random.Random(1)
    for _ in range(300):
        width, height = chance.randint(1, 7), chance.randint(1, 7)
        rows = ["".join(chance.choices(SYMBOLS, k=width)) for _ in range(height)]
        board = Board.from_rows(rows, chance.choice([None, 1]))
        assert Board.from_text(board.to_text()) == board


def test_damaged_text_gives_a_board_or_a_board_error():
    chance = random.Random(2)
    accepted = 0
    for _ in range(3000):
        data = bytearray(chance.choice([CLEAN, joined(",")]).encode(chance.choice(["u8", "u16"])))
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(data))
            data[at : at + chance.randint(0, 2)] = chance.choices(b'\0\n\r ,;"x9.H\xdf\xff', k=1)
        try:
            accepted += Board.from_text(bytes(data)).width > 0
        except BoardError as error:
            assert "\n" not in str(error)
    assert accepted > 20


def test_the_empty_last_column_of_a_spreadsheet_is_covered():
    text = "0,0,1,,\n0,0,2,,\n0,0,2,F,\n1,1,2,,\n,,,,\n"
    assert parse_board_text(text)[0] == ["001..", "002..", "002F.", "112..", "....."]


def test_a_sheet_that_was_saved_without_its_empty_last_column_is_refused():
    with pytest.raises(BoardError, match=r"leaves out empty columns.*WIDTHxHEIGHT"):
        parse_board_text("0,1,\n0,2,\n0,1,F")


def test_digits_that_were_saved_as_decimals_are_digits():
    assert parse_board_text("0,0.0,1.0,.\n0.0,1.0,2,.")[0] == ["001.", "012."]
    assert parse_board_text("1.0\n1.0")[0] == ["1.0", "1.0"]


def as_sheet(rows, separator, quoting):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    return file.getvalue()


def labelled(rows):
    return [["", *"ABCDEFGHIJKL"[: len(rows[0])]], *([str(n), *r] for n, r in enumerate(rows, 1))]


def spaced(rows, gap, frame="{}"):
    return "\n".join(frame.format(gap.join(cell or " " for cell in row)) for row in rows)


TABLES = {
    **{
        f"sheet {separator!r} {quoting}": partial(as_sheet, separator=separator, quoting=quoting)
        for separator in ",;\t"
        for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    },
    "labelled sheet": lambda rows: as_sheet(labelled(rows), ",", csv.QUOTE_MINIMAL),
    "markdown": partial(spaced, gap=" | ", frame="| {} |"),
    "brackets": partial(spaced, gap="][", frame="[{}]"),
    "json": json.dumps,
}
LINES = {
    "plain": partial(spaced, gap=""),
    "spaced": partial(spaced, gap=" "),
    "framed": partial(spaced, gap="", frame="|{}|"),
    "labelled": lambda rows: spaced(labelled(rows), " "),
}
SPELLINGS = ["0.", "0#", "0H", "0x", "0-", ".#", "□■", "■□", "_x", ("", "."), ("", "#")]


def any_position(chance):
    shape = chance.randint(4, 9), chance.randint(4, 12)
    draw = np.random.default_rng(chance.getrandbits(32))
    mines = draw.random(shape) < 0.14
    mines[0, 0] |= not mines.any()
    clues, struck = count_around(mines), draw.random(shape) < chance.choice([0.02, 0.05, 0.3])
    shown = with_floods(struck & ~mines, (clues == 0) & ~mines)
    flags = mines & (draw.random(shape) < chance.choice([0, 0.3]))
    return Board(np.select([shown, flags], [clues, Tile.FLAG], Tile.COVERED), int(mines.sum()))


@pytest.mark.parametrize("form", TABLES | LINES)
def test_any_position_in_any_form_reads_back_the_same_or_is_refused(form):
    chance, read = random.Random(form), 0
    for _ in range(300):
        board = any_position(chance)
        zero, covered = chance.choice(SPELLINGS + [("0", "")] * 5 * (form in TABLES))
        cells = [[{"0": zero, ".": covered}.get(cell, cell) for cell in row] for row in board.rows]
        header = f"{board.width}x{board.height}x{board.mine_count}\n" * (chance.random() < 0.3)
        text = header * (form != "json") + (TABLES | LINES)[form](cells)
        with contextlib.suppress(BoardError):
            rows, read = parse_board_text(text)[0], read + 1
            # Where nothing frames the rows, columns of spaces at the right are only line ends.
            width = board.width * (zero == "" and form in ("plain", "spaced"))
            assert [row.ljust(width, "0") for row in rows] == board.rows, text
    assert read > 240
