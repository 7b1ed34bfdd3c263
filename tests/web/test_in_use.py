"""The page never changes or loses a position behind the person's back, and says nothing false."""

import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from minebot import Board, Flags, analyze
from minebot.core.geometry import Frame
from minebot.core.images import encode_png
from minebot.game.field import ClickLog
from minebot.recording.recorder import Recorder
from minebot.rules import Classic
from tests.cli.test_read import run
from tests.recording.runs import layout
from tests.support.commands import ROOT, serving, wait_for
from tests.support.screens import pasted, screen
from tests.web.conftest import MINES, clicks
from tests.web.test_in_chromium import FLAGS, GUESS, MARKUP, ONE_TWO_ONE, RAWVF

pytestmark = [pytest.mark.live, pytest.mark.slow]
PHONE = {"width": 400, "height": 800, "has_touch": True, "is_mobile": True}


def doubtful_picture(name="winemine/beginner"):
    """With two cells that cannot be read."""
    frame, grid, board, _ = screen(name)
    cells = [tuple(cell) for cell in np.argwhere(board.tiles == 1)[[0, -1]].tolist()]
    for cell in cells:
        frame.crop(grid.cell_box(cell).grown(-2)).pixels[:] = 255, 0, 255
    return encode_png(frame.pixels), cells


def open_game(me, words):
    me["#tabs >> text=Your games"].click()
    me[f"#played tr:has-text('{words}')"].first.click()
    me.sees("#position", "Step 1 of")


def test_the_page_takes_input_before_any_answer_has_come(me):
    me.page.route("**/api/**", lambda route: None)
    me.page.reload()
    me.press("New")
    me.press("Beginner")
    assert me.text().split()[0] == "9x9x10"


def test_a_file_given_to_the_command_is_shown_and_its_text_stays_text(tmp_path, visit):
    name = "</script><img src=x onerror=x> $review"
    (tmp_path / "game.rawvf").write_text(RAWVF.replace(MARKUP, name))
    with serving(tmp_path / "game.rawvf") as address:
        visit(address).sees("#review-title", name)


def test_the_wheel_and_a_swipe_only_scroll(visit):
    me = visit(height=420)
    me.begin_with(ONE_TWO_ONE)
    me.hover(1, 2)
    me.page.mouse.wheel(0, 120)
    wait_for(lambda: me.page.evaluate("scrollY"), "the page to scroll")
    assert me.text() == ONE_TWO_ONE
    me = visit(**PHONE)
    me.settle()
    before, (x, y) = me.text(), me.point(12, 3)
    touch = me.context.new_cdp_session(me.page)
    for kind, *points in (
        ("touchStart", y),
        *(("touchMove", y - 20 * step) for step in range(1, 9)),
        ("touchEnd",),
    ):
        points = [{"x": x, "y": each} for each in points]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert me.text() == before
    assert (
        me.page.evaluate("getComputedStyle(document.documentElement).overscrollBehaviorX") == "none"
    )


def test_keys_go_to_the_chosen_cell_wherever_the_pointer_strays(me):
    png, (first, _) = doubtful_picture()
    me.paste(png)
    me.press("Go to the next")
    me.hover(8, 8)
    me.type("1")
    me.sees("#doubts", "1 cell in doubt")
    assert me.text().split()[-9:][first[0]][first[1]] == "1"


def test_a_supposition_is_of_the_cell_that_the_pointer_left_for_the_button(me):
    me.begin_with(GUESS)
    me.hover(1, 0)
    me.sees("#suppose-title", "ROW 2, COLUMN 1")
    expect(me["#findings"]).to_have_attribute("aria-busy", "false")  # the buttons are this cell's
    me.page.evaluate("window.setTimeout = () => 0")  # a busy machine must not look like a rest
    box = me["#outcomes button:last-child"].bounding_box()
    me.page.mouse.move(box["x"] + 9, box["y"] + 9, steps=25)
    me.press("Suppose a mine")
    me.sees("#suppositions", "row 2, column 1")


def test_the_settings_do_not_keep_keys_that_are_meant_for_the_board(me):
    me.begin_with(FLAGS)
    me["#total"].fill("9")
    me.hover(0, 5)
    me.type("2")
    me["select[name=me]"].focus()
    me["select[name=me]"].select_option("blue")
    me.type("r")
    assert me.text().split("\n")[:2] == ["6x4x9", ".....R"]
    assert "blue to move" in me.text()
    me["#total"].focus()
    me.begin_with(GUESS)
    assert me.text() == GUESS


def test_a_reload_keeps_the_screenshot_its_doubts_and_undo(me):
    me.begin_with(GUESS)
    me.paste(doubtful_picture()[0])
    me.sees("#doubts", "2 cells in doubt")
    me.page.reload()
    me.sees("#doubts", "2 cells in doubt")
    expect(me["#shot canvas"]).to_be_visible()
    me.press("Undo")
    assert me.text() == GUESS


def test_the_address_says_which_game_step_and_filters_and_back_follows_it(me, visit):
    me["#tabs >> text=Your games"].click()
    me["#player"].select_option("You")
    open_game(me, "lost")
    me.press("Next")
    me.page.reload()
    me.sees("#position", "Step 2 of")
    visit(me.page.url).sees("#position", "Step 2 of")
    open_game(me, "Flags")
    expect(me["#player"]).to_have_value("You")
    me.page.go_back()
    me.page.reload()
    expect(me["#player"]).to_have_value("You")
    me.page.go_back()
    me.sees("#review-title", "game 3")
    me.sees("#position", "Step 2 of")


def test_a_retry_has_an_undo_and_real_mines_of_its_own(me):
    me.begin_with(GUESS)
    open_game(me, "lost")
    me.press("Next")
    me.press("Retry from here")
    me["#with-mines"].check()
    me.click(0, 2)
    me.sees("#retry", "You lost")
    me.page.reload()
    me.press("Undo")
    me.sees("#retry", "Your move")
    expect(me["#undo"]).to_be_disabled()
    me.page.go_back()
    me.press("Retry from here")
    expect(me["#with-mines"]).not_to_be_checked()
    me.page.evaluate("history.go(-3)")
    me.sees("#summary", "Guess here")
    assert me.text() == GUESS


def test_a_supposed_miss_passes_the_turn_and_no_letter_serves_twice(me):
    me.begin_with("6x4x7\n001...\n001...\n001...\n001..B")
    me.sees("#comparison", "Cost of a miss")
    lettered = me.page.evaluate("import('./static/stage.js').then(({scene}) => scene().labels)")
    assert len({tuple(each) for each in lettered}) == len({letter for *_, letter in lettered}) > 5
    me.click(0, 5)
    me.press("Suppose 1")
    me.sees("#summary", "for blue")


def test_a_clash_blames_the_supposition_and_not_the_clues(me):
    me.begin_with(ONE_TWO_ONE)
    me.click(0, 2)
    me.press("Suppose a mine")
    me.sees("#details", "What you have supposed")
    assert me.colour(1, 2, within=0.2) == me.theme("open")


def test_flags_comes_back_from_its_text_with_its_turn_and_bombs(me, tmp_path):
    me.begin_with("6x4x7\n......\n.2....\n......\n......")
    me["#rules"].select_option("flags")
    me.page.get_by_label("To move").select_option("blue")
    me.page.get_by_label("Opponent has one").uncheck()
    me["select[name=bomb]"].select_option("always")
    text = me.text()
    me.begin_with(GUESS)
    me.begin_with(text)
    assert me.text() == text
    rules = me.page.evaluate(
        "import('./static/state.js').then((it) => it.state.sheet.position.rules)"
    )
    assert rules == {"name": "flags", **vars(Flags("blue", True, False, "always"))}
    (tmp_path / "position.txt").write_text(text)
    advice = json.loads(run("advise", tmp_path / "position.txt", "--json").stdout)
    assert (
        advice["reason"]
        == analyze(Board.from_text(text), Flags("blue", True, False, "always")).reason
    )
    me.download(".mine file")
    me.sees("#notice", "cannot hold the rules of Flags")


def test_unreadable_cells_are_not_exported_as_covered_and_the_picture_warns(me):
    def height_of_picture():
        me.sees("#why", "is")
        return Image.open(io.BytesIO(me.download("Picture").read_bytes())).height

    me.begin_with("5x3x2\n.....\n11211\n00000")
    plain = height_of_picture()
    me.begin_with("5x3x2\n....!\n11211\n00000")
    me.sees("#caveats", "could not be read")
    me.page.evaluate(
        "const { fillText } = CanvasRenderingContext2D.prototype; window.written = [];"
        "CanvasRenderingContext2D.prototype.fillText = function (...all) {"
        " written.push(all[0]); fillText.apply(this, all); }; 0"
    )
    assert height_of_picture() > plain / 2
    assert "could not be read" in " ".join(map(str, me.page.evaluate("written")))
    me.press("Export")
    me.press(".mine file")
    me.sees("#notice", "1 unreadable cell")


@pytest.mark.parametrize("by", ["click", "drag"])
def test_one_of_two_boards_is_chosen(me, by):
    left, right = screen("sgt-mines/beginner"), screen("winemine/beginner")
    desktop = Frame(np.zeros((400, 700, 3), np.uint8))
    me.paste(encode_png(pasted(pasted(desktop, left.frame, 10, 40), right.frame, 400, 10).pixels))
    box = me["#choice button:has-text('Board 2')"].bounding_box()
    me.page.mouse.move(
        box["x"] + (20 if by == "click" else -20), box["y"] + 20 - 70 * (by == "drag")
    )
    me.page.mouse.down()
    if by == "drag":
        me.page.mouse.move(box["x"] + box["width"] + 20, box["y"] + box["height"] + 20, steps=4)
    me.page.mouse.up()
    me.sees("#doubts", "No cell")
    assert me.text().split()[-9:] == right.board.rows


def test_a_file_that_is_no_board_is_named_for_what_it_is(me, tmp_path):
    (tmp_path / "rules.pdf").write_bytes(b"%PDF-1.7\n1 0 obj")
    (tmp_path / "new.txt").touch()
    (tmp_path / "shots").mkdir()
    for name, kind in ("rules.pdf", "a PDF"), ("new.txt", "empty"), ("shots", "a folder"):
        me.drop(tmp_path / name)
        me.sees("#notice", f"{name} is {kind}")


def test_a_finger_can_paste_and_doubts_are_accepted_at_once(visit):
    me = visit(**PHONE)
    me.settle()
    me.page.evaluate("text => navigator.clipboard.writeText(text)", ONE_TWO_ONE)
    me["#paste"].tap()
    me.sees("#summary", "3 cells are safe")

    def doubting(route):
        opened = route.fetch().json()
        opened["shot"]["doubtful"] += [[0, 0], [0, 1], [0, 2]]
        route.fulfill(json=opened)

    me.page.route("**/api/open?*", doubting)
    me.paste(doubtful_picture()[0])
    me.sees("#doubts", "5 cells in doubt")
    me["#confirm-all"].tap()
    me.sees("#doubts", "2 cells in doubt")


@pytest.mark.parametrize("size", [(1280, 800), (1366, 650)])
def test_what_is_needed_lies_within_a_laptops_window(visit, size):
    me = visit(width=size[0], height=size[1])
    me.paste(doubtful_picture("gnome-mines/theme-classic-expert")[0])
    for part in "#shot", "#grid", "#next-doubt":
        expect(me[part]).to_be_in_viewport(ratio=0.99)
    open_game(me, "minebot")
    for part in "#back", "#play", "#forward", "#board":
        expect(me[part]).to_be_in_viewport(ratio=0.99)
    before = me["#board > div"].bounding_box()["width"]
    me["#review-in"].click()
    assert me["#board > div"].bounding_box()["width"] > 1.1 * before
    open_game(me, "Flags")
    me.sees("#review-key", "sure mine")


def test_the_list_tells_each_game_truly(tmp_path, visit):
    blue_wins, mines = clicks((0, 1), (0, 0), (1, 1), (2, 2)), np.eye(5, dtype=bool)
    pausing = [(0, (2, 0)), (1, (0, 0)), (1.1, (2, 2)), (1.2, (2, 3)), (60, (0, 4))]
    with Recorder(tmp_path, "game", print) as record:
        record(ClickLog(mines, Flags(bomb="off"), blue_wins, player="blue"))
        record(ClickLog(mines, Flags(bomb="off"), blue_wins))
        record(ClickLog(MINES, Classic(), clicks((2, 0), (0, 2))))
        log = [
            (at, action)
            for (at, _), (_, action) in zip(pausing, clicks(*(c for _, c in pausing)), strict=True)
        ]
        record(ClickLog(layout("..*..", ".....", ".*..*"), Classic(), log))
    file = record.path / "log.jsonl"
    outcomes = [
        json.loads(line)["outcome"]
        for line in run("replay", record.path, "--json").stdout.splitlines()
    ]
    assert outcomes[:3] == ["won", "blue won", "lost"]
    lines = file.read_text().split("\n")
    lines[11] = lines[11][:30]
    file.write_text("\n".join(lines))
    shutil.copytree(ROOT / "recordings/sgt-mines-advise", tmp_path / "sample")
    with serving("--record", tmp_path) as address:
        me = visit(address + "#/library")
        me.sees("#unread", "Game 3 is left out")
        rows = [row.split("\t") for row in me["#played tr"].all_inner_texts()]
        assert [(row[1], row[5]) for row in rows[1:4]] == [
            ("You", "blue won"),
            ("You", "won"),
            ("Sample", "won"),
        ]
        assert rows[0][0] != rows[1][0]
        me.sees("#records", "Games by you\n3")


def test_a_pauses_link_explains_the_cell_that_it_names(tmp_path, visit):
    mines = layout("*.*....*.*", "..........", "..........")
    cells = (2, 0), (0, 1), (1, 0), (0, 8)
    times = 0, 0.1, 0.2, 30
    with Recorder(tmp_path, "game", print) as record:
        log = [(at, action) for at, (_, action) in zip(times, clicks(*cells), strict=True)]
        record(
            ClickLog(
                mines,
                Classic(),
                [*log[:1], *((0.1, a) for _, a in clicks((0, 3), (0, 6))), *log[3:]],
            )
        )
    with serving("--record", tmp_path) as address:
        me = visit(address)
        open_game(me, "You")
        link = me["#coaching button:has-text('s at step')"].first
        expect(link).to_contain_text("row 1, column 9")
        link.click()
        me.sees("#reason", "Row 1, column 9 is safe")
