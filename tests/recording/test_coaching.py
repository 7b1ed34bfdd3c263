"""What a review teaches, from .rawvf replays whose clicks and times are known."""

import json

import pytest

WALL = "0*0*0", "00000", "00000"
RING = "00000", "0*0*0", "00000"
LEFT, RIGHT, BOTH, MIDDLE = "lc lr", "rc rr", "lc rc rr lr", "mc mr"


def rawvf(rows, *clicks, header=""):
    events = [
        f"{seconds:.3f} {event} {column + 1} {row + 1} ({16 * column + 8} {16 * row + 8})"
        for seconds, gesture, (row, column) in clicks
        for event in ("mv", *gesture.split())
    ]
    head = f"RawVF_Version: Rev6\nPlayer: <b>Ann\n{header}Board:"
    return "\n".join([head, *rows, "Events:", "0.000 start", *events, "number1 2 2", ""])


@pytest.fixture
def reviewed(replay, tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "game.rawvf").write_bytes(text.encode(encoding))
        figures = json.loads(replay("game.rawvf", "--json").stdout)
        return figures, {each["title"]: each["remarks"] for each in figures["coaching"]}

    return run


def test_a_pause_is_told_with_what_was_there_to_find(reviewed):
    clicks = (1, LEFT, (2, 2)), (7, LEFT, (0, 2)), (7.2, LEFT, (0, 0)), (7.4, LEFT, (0, 4))
    figures, said = reviewed(rawvf(WALL, *clicks))
    assert (figures["outcome"], figures["seconds"], figures["wasted_clicks"]) == ("won", 6.4, 0)
    assert said["Longest pauses"] == ["6.0 s at step 2: a 1-2-1 proved row 1, column 3 safe."]
    assert said["To practise"] == ["The 1-2-1 pattern: `minebot game --drill 1-2-1`."]


def test_a_pattern_that_was_missed_is_named(reviewed):
    figures, said = reviewed(rawvf(WALL, (0, LEFT, (2, 2)), (0.3, LEFT, (0, 3))))
    assert figures["verdict"] == "avoidable guess"
    assert "you opened a proved mine, but a 1-2-1" in said["Patterns missed"][0]


def test_wasted_clicks_are_told_apart(reviewed):
    cells = [(row, column) for row in (0, 2, 1) for column in range(5) if RING[row][column] == "0"]
    first = [(0, LEFT, cell) for cell in ((0, 0), (0, 1), (1, 0), (2, 0), (2, 1), (0, 2))]
    flags = [(0, RIGHT, (1, 1)), (0, RIGHT, (1, 3))]
    figures, said = reviewed(rawvf(RING, *first, *flags, *((0, LEFT, cell) for cell in cells)))
    assert figures["wasted_clicks"] == 21 - figures["zini"] > 0
    assert said["Wasted clicks"][1:3] == [
        "6 clicks changed nothing.",
        "2 clicks went on flags that no chord used.",
    ]


def test_a_missed_chord_is_found(reviewed):
    rows = "*0*000", "000000", "0000*0", "0*0000", "000*00"
    opening = [(0, LEFT, cell) for cell in ((0, 1), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2))]
    rest = [(1, LEFT, (r, c)) for r in range(5) for c in range(6) if rows[r][c] == "0"]
    _, said = reviewed(rawvf(rows, *opening, *rest))
    assert any("a chord at row" in remark for remark in said["Wasted clicks"])


@pytest.mark.parametrize(
    ("gesture", "header", "outcome"),
    [
        (BOTH, "", "won"),
        ("rc lc lr rr", "", "won"),
        (MIDDLE, "", "won"),
        ("sc lr", "", "won"),
        (LEFT, "SuperClick: On\n", "won"),
        (LEFT, "", "unfinished"),
    ],
)
def test_every_way_to_chord_is_read(reviewed, gesture, header, outcome):
    clicks = (0, LEFT, (0, 1)), (1, RIGHT, (0, 0)), (2, gesture, (0, 1))
    figures, _ = reviewed(rawvf(("*00", "000"), *clicks, header=header))
    assert figures["outcome"] == outcome
    assert outcome != "won" or figures["efficiency"] == 2 / 3, "three clicks for a 3BV of two"


def test_a_question_mark_does_not_protect_its_cell(reviewed):
    clicks = (0, LEFT, (0, 0)), *[(1, RIGHT, (0, 2))] * 3, (2, LEFT, (0, 2))
    assert reviewed(rawvf(("0*0",), *clicks, header="Marks: On\n"))[0]["outcome"] == "won"
    assert reviewed(rawvf(("0*0",), *clicks))[0]["outcome"] == "unfinished"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(reviewed, encoding):
    text = rawvf(WALL, (0, LEFT, (2, 2)), (1, LEFT, (0, 2))).replace("Ann", "Zo\xeb")
    assert reviewed(text.replace("\n", "\r\n"), encoding) == reviewed(text)
