"""The page in Chromium, by mouse, finger and keyboard."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from minebot import Board, Flags, analyze
from minebot.game.field import encode_mbf
from tests.recording.runs import layout
from tests.support.commands import serving
from tests.support.screens import DATA, screen

pytestmark = [pytest.mark.live, pytest.mark.slow]

ONE_TWO_ONE = "5x3x2\n.....\n11211\n00000"
GUESS = "6x4x5\n1.....\n......\n......\n......"
FLAGS = "6x4x7\n......\n.2R...\n......\n....B."
MARKUP = "<img src=x onerror=x>"
RAWVF = f"""Player: {MARKUP}
Board:
00*00
00000
0000*
Events:
0.00 lc 1 3 (8 40)
0.00 lr 1 3 (8 40)
1.50 lc 3 1 (40 8)
1.50 lr 3 1 (40 8)
"""


def test_a_position_is_drawn_by_click_drag_and_keys_and_undone(me):
    me.press("New")
    me.press("Beginner")
    me.pick("2")
    me.click(0, 0)
    me.sees("#details", "Cells away from the clues: 10.4% each.")  # 8 mines in 77 cells
    me.pick("0")
    me.hover(8, 0)
    me.page.mouse.down()
    me.hover(8, 3)
    me.page.mouse.up()
    me.sees("#summary", "6 cells are safe")
    assert me.colour(7, 2) == me.theme("safe") != me.colour(5, 2)
    me.click(0, 1, button="right")
    me.hover(4, 4)
    me.type("3", "1")
    me.hover(2, 8)
    me.type("3", "+", "+")
    me.type("-")
    expect(me["#total"]).to_have_value("11")
    rows = ["2F.......", "." * 9, "........3", "." * 9, "....1....", *["." * 9] * 3, "0000....."]
    assert me.text() == "\n".join(["9x9x11", *rows])

    me.type(*["Control+z"] * 7)
    assert me.text().split()[::9] == ["9x9x10", "0000....."]
    me.press("Undo")  # the whole drag
    assert me.text().count("0") == 1
    me.press("Redo")
    me["#width"].fill("5")
    me.type("Enter")
    me.settle()
    me.page.reload()
    me.settle()
    assert me.text().split()[::9] == ["5x9x10", "0000."]


def test_clashing_clues_light_up_until_they_are_mended(me):
    me.begin_with("5x3x2\n.....\n11411\n00000")
    me.sees("#summary", "impossible")
    me.sees("#details", "4 at row 2, column 3")
    assert me.colour(1, 2) != me.theme("open") == me.colour(1, 0)
    me.hover(1, 2)
    me.type("2")
    me.sees("#summary", "3 cells are safe")
    me.page.mouse.move(0, 0)
    assert me.colour(1, 2, within=0.2) == me.theme("open")


def test_pointing_gives_the_reason_with_its_clues_lettered_on_the_board(me):
    me.begin_with(ONE_TWO_ONE)
    why = analyze(Board.from_text(ONE_TWO_ONE)).explain((0, 3))
    me.hover(0, 3)
    me.sees("#why", why.summary)
    letters = me["#why .letter"].all_text_contents()
    assert set(letters) == set(why.labels.values())
    clues = {column for (row, column), letter in why.labels.items() if letter.isupper()}
    framed = {at for at in range(5) if me.colour(1, at, within=0.02) == me.theme("clue")}
    assert framed == clues


def test_a_supposition_shows_what_follows_and_is_taken_back(me):
    me.begin_with(GUESS)
    me.click(0, 1)
    me.sees("#outcomes button:last-child", "33.3%")
    me.press("Suppose a mine")
    me.sees("#follows", "That proves 2 more safe cells")
    assert me.colour(1, 0) == me.theme("safe")
    me.click(1, 0)
    me.sees("#why", "Row 2, column 1 is safe")
    me.press("Suppose 3")
    me.sees("#follows", "2 more mines")
    me.press("Take back")
    me.press("Take back")
    me.sees("#summary", "Guess here")
    assert me.text() == GUESS
    assert me.colour(1, 0) != me.theme("safe")


def test_the_table_compares_the_best_guesses(me):
    me.begin_with(GUESS)
    analysis = analyze(Board.from_text(GUESS))
    me.sees("#comparison", "Progress")
    rows = [row.split("\t") for row in me["#guesses tr"].all_inner_texts()]
    cells = [tuple(int(each) - 1 for each in re.findall(r"\d+", row[0])) for row in rows]
    assert (cells[0], len(set(cells))) == (analysis.move, 6)
    for cell, row in zip(cells, rows, strict=True):
        assert float(row[1][:-1]) == pytest.approx(100 * analysis.probabilities[cell], abs=0.06)
    me["#guesses tr"].nth(2).click()
    me.sees("#why", f"Row {cells[2][0] + 1}, column {cells[2][1] + 1} is not proved")


def test_flags_has_the_cost_of_a_miss(me):
    me.begin_with(FLAGS)
    me.page.get_by_label("To move").select_option("blue")
    me.sees("#summary", "advice for blue")
    cost = analyze(Board.from_text(FLAGS), Flags("blue")).miss_cost[3, 0]
    me.sees("#comparison", "Cost of a miss")
    assert me.colour(3, 2) == me.theme("covered")
    me["#with-costs"].check()
    assert me.colour(3, 2) != me.theme("covered")
    me.hover(3, 0)
    me.sees("#why", f"gives away {cost:.2f}")


def test_a_screenshot_is_shown_beside_its_reading_and_a_doubtful_cell_is_mended(me):
    labelled = screen("winemine/beginner")
    rows, grid = labelled.board.rows, labelled.grid
    cell = next((y, x) for y in range(1, 8) for x in range(1, 8) if rows[y][x] in "12")
    box = grid.cell_box(cell).grown(-2)
    image, png = Image.open(DATA / "screens/winemine/beginner.png").convert("RGB"), io.BytesIO()
    image.paste("magenta", (box.left, box.top, box.right, box.bottom))
    image.save(png, "PNG")
    me.paste(png.getvalue())
    me.sees("#doubts", "1 cell in doubt")
    expect(me["#shot canvas"]).to_be_visible()
    assert me["#shot"].bounding_box()["x"] > me["#grid"].bounding_box()["x"]
    assert me.colour(*cell, within=0.5, board="#shot") == "#ff00ff"
    me.press("Go to the next")
    me.type(rows[cell[0]][cell[1]])
    me.sees("#doubts", "No cell is in doubt")
    assert me.text().split()[-9:] == rows


def test_the_game_on_the_screen_is_read(display, visit):
    display.start_minebot("game", "--level", "12x7x15", "--no-record")
    display.wait_for_window("(?i)mine")
    with serving(env=display.env) as address:
        me = visit(address)
        me.settle()
        display.wait_until_still()
        me.press("Read the screen")
        expect(me["#shot"]).to_be_visible()
        assert me.text().split() == ["12x7x15", *["." * 12] * 7]


def test_what_cannot_be_used_is_told_and_the_position_is_kept(me, tmp_path):
    me.begin_with(GUESS)
    me.press("Read the screen")
    me.sees("#notice", "There is no display")
    for name, content, words in (
        (f"{MARKUP}.mbf", b"12", f"{MARKUP}.mbf is no usable .mbf layout"),
        ("cut.avf", b"12", "cut.avf is no readable .avf replay"),
        ("ragged.txt", b"1..\n..\n...", "Line 2"),
        ("huge.png", bytes(20_000_001), "huge.png is over 20 MB"),
    ):
        (tmp_path / name).write_bytes(content)
        me.open(tmp_path / name)
        me.sees("#notice", words)
    assert me.text() == GUESS


def test_a_position_goes_out_as_text_mine_file_and_picture_and_comes_back(me, tmp_path):
    me.begin_with(ONE_TWO_ONE)
    me.click(0, 1, button="right")
    me.sees("#summary", "3 cells are safe")
    picture = Image.open(me.download("Picture")).convert("RGB")
    counts = {"#{:02x}{:02x}{:02x}".format(*rgb): n for n, rgb in picture.getcolors(1 << 24)}
    assert 2 * 48**2 * 0.6 < counts[me.theme("safe")] < 3 * 48**2
    saved = tmp_path / "saved.mine"
    saved.write_bytes(me.download(".mine file").read_bytes())
    assert saved.read_text() == "5x3x2\nHFHHH\n11211\n00000\n"

    me.press("Export")
    me.press("Board text")
    expect(me["#text"]).to_have_value("5x3x2\n.F...\n11211\n00000\n")
    me["#text"].fill(GUESS)
    me.press("Analyse this text")
    me.sees("#summary", "Guess here")
    me.drop(saved)
    me.sees("#summary", "3 cells are safe")
    assert me.text() == "5x3x2\n.F...\n11211\n00000"


def test_a_dropped_layout_is_played(me, tmp_path):
    (tmp_path / "board.mbf").write_bytes(encode_mbf(layout("*..", "...", "...")))
    me.drop(tmp_path / "board.mbf")
    me.sees("#retry", "Your move")
    me.click(1, 1)
    me.click(0, 0, button="right")
    me.click(1, 1)
    me.sees("#retry", "You won")
    assert me.text() == "3x3x1\nF10\n110\n000"


def test_a_dropped_replay_is_reviewed_and_retried(me, tmp_path):
    (tmp_path / "game.rawvf").write_text(RAWVF)
    me.drop(tmp_path / "game.rawvf")
    me.sees("#review-title", f"game.rawvf, played by {MARKUP}")
    me.press("Avoidable guess")
    me.sees("#position", "Step 2 of 3")
    me.press("Retry from here")
    me.click(0, 2)
    me.sees("#retry", "You lost")
    me.sees("#retry-note", "a proved mine")
    me.press("Undo")
    me.sees("#retry", "Your move")
    assert me.colour(0, 3) == me.theme("covered")
    me["#with-odds"].check()
    me.sees("#summary", "safe")
    for cell in (0, 4), (1, 4):
        me.click(*cell)
    me.sees("#retry", "You won")


def test_games_are_listed_plotted_and_reviewed(me):
    me["#tabs >> text=Your games"].click()
    expect(me["#played tr"]).to_have_count(6)
    listed = [row.split("\t")[1:6] for row in me["#played tr"].all_inner_texts()]
    assert listed[1:4] == [
        ["You", "5x3x2", "1.00 s", "1.00", "lost"],
        ["You", "5x3x2", "1.00 s", "2.00", "won"],
        ["You", "5x3x2", "1.00 s", "2.00", "won"],
    ]
    expect(me["#progress circle"]).to_have_count(2)
    me["#measure"].select_option("wins")
    expect(me["#progress circle"]).to_have_count(3)
    me["#player"].select_option("minebot")
    me["#played tr"].first.click()
    me.sees("#review-title", MARKUP)
    me.type("ArrowRight")
    me.sees("#position", "Step 2 of")
    me.press("Analyse this position")
    me.sees("#summary", me["#headline"].text_content())
    assert me["main img"].count() == 0


def test_a_flags_match_is_retried_against_minebot(me):
    me["#tabs >> text=Your games"].click()
    me["#played tr:has-text('Flags')"].click()
    me.press("Retry from here")
    me.click(4, 4)
    me.sees("#retry-note", "Red 1, blue 0")
    me.click(0, 4)
    me.sees("#retry-note", "Blue found")
    assert "B" in me.text()


def test_the_keyboard_alone_will_do(me):
    def tab_to(selector, key="Tab"):
        for _ in range(40):
            if me[selector].evaluate("(it) => it === document.activeElement"):
                return
            me.type(key)
        pytest.fail(f"{selector} is out of the keyboard's reach")

    me.settle()
    tab_to("[popovertarget=new-menu]")
    me.type("Enter", "Tab", "Enter")
    tab_to("#grid")
    me.type("Enter", "ArrowRight", "-")
    me.sees("#why", "Row 1, column 2 is not proved")
    me.type("s", "m")
    me.sees("#follows", "2 more safe cells")
    me.type("Escape", "ArrowDown", "f")
    assert me.text().split()[:3] == ["9x9x9", "1........", ".F......."]
    tab_to("#tabs a:nth-child(2)", "Shift+Tab")
    me.type("Enter")
    me.sees("#played", "lost")
    tab_to("#played tr:nth-child(2) button")
    me.type("Enter")
    me.sees("#position", "Step 1 of 3")
    tab_to("#retry-here")
    me.type("Enter")
    me.sees("#retry", "Your move")
    tab_to("#grid")
    me.type("ArrowDown", "ArrowDown", "Enter")
    me.settle()
    expect(me["#hint"]).to_have_text("Row 3, column 1: 0")


def test_a_phone_is_wide_enough_and_taps_ask_and_set_in_the_dark(visit):
    me = visit(width=400, height=800, has_touch=True, is_mobile=True, color_scheme="dark")

    def fits():
        return me.page.evaluate("document.documentElement.scrollWidth") <= 400

    me.begin_with("\n".join(["30x16x99", "1" + "." * 29, *["." * 30] * 15]))
    me.sees("#comparison", "Risk")
    me["#grid"].evaluate("(board) => board.scrollTo(0, 0)")
    me.page.touchscreen.tap(*me.point(1, 1))
    me.sees("#why", "Row 2, column 2 is not proved: its chance of a mine is 33.3%")
    expect(me["#subject"]).to_be_in_viewport()
    me.pick("3")
    me.page.touchscreen.tap(*me.point(4, 4))
    assert me.text().split()[5].startswith("....3.")
    assert int(me.colour(0, 0)[1:3], 16) < 64
    assert fits()
    me["#tabs >> text=Your games"].tap()
    me.sees("#played", "lost")
    assert fits()
    me["#played tr:has-text('lost')"].tap()
    me.sees("#position", "Step 1")
    assert fits()


def test_an_answer_that_never_comes_holds_nothing_up(me):
    me.begin_with(GUESS)
    held = []
    me.page.route("**/api/odds", lambda route: held.append(route), times=1)
    me.hover(3, 5)
    me.type("4")
    me.sees("#summary", "Counting")
    me.type("0")
    me.sees("#summary", "3 cells are safe")
    assert len(held) == 1
