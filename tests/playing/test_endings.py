"""The outcome, from the account and one picture. The built-in game's tiles draw each board."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from minebot import Board, analyze
from minebot.board import Tile, cells_of
from minebot.brain import before_a_guess
from minebot.core.controls import RestartStep
from minebot.core.geometry import Box, Frame, Grid
from minebot.eyes import BoardReader
from minebot.game.artwork import classic_tile
from minebot.playing.account import Capture, Finding, Kind, Position
from minebot.playing.findings import _miscounted
from minebot.playing.outcome import outcome_of
from minebot.playing.scene import Scene
from minebot.playing.tactics import kept_for_last
from minebot.playing.target import CellTarget
from minebot.skins.model import Template
from minebot.vision.changes import cell_changes, find_shift, slipped_cells
from tests.support.in_memory import built_in_skin
from tests.support.rounds import account_of, concluded

CELL, CORNER = 24, 200
EARLY = "001.... 001.... 112.... ....... ....... ....... ......."
LAST_CELL = "0001.1. 0001110 1100000 .100000 1100000 0000000"
COIN_FLIP = "...2000 13.2000 0111000 0000000 0000000"


def picture(rows, words=(), cover=None):
    """`!` is a tile that no skin knows. `cover` is a dimming, or the box of a plain banner."""
    board = Board.from_rows(rows.split())
    grid = Grid.even(
        Box(CORNER, CORNER, CELL * board.width, CELL * board.height), *board.tiles.shape[::-1]
    )
    frame = Frame(np.full((600, 640, 3), 235, np.uint8))
    for cell, tile in np.ndenumerate(board.tiles):
        patch = frame.crop(grid.cell_box(cell)).pixels
        patch[:] = (40, 30, 230) if tile == Tile.UNREADABLE else classic_tile(CELL, tile, False)
    if cover == "dim":
        frame.pixels[:] //= 3
    elif cover:
        frame.crop(cover(grid.box)).pixels[:] = 70, 40, 40
    for line, text in enumerate(words):
        cv2.putText(
            frame.pixels,
            text,
            (CORNER + 4, CORNER + 30 + 30 * line),
            0,
            0.6,
            (255,) * 3,
            1,
            cv2.LINE_AA,
        )
    return frame, grid


def ending(before, clicks, after=None, mines=None, facts=None, **drawn):
    frame, grid = picture(before)
    account = account_of(BoardReader(built_in_skin(), grid, mines), frame, *clicks, **facts or {})
    found, verdict = concluded(account, picture(after or before, **drawn)[0])
    return verdict.outcome if verdict else found.kind


def card(board):
    return board.grown(10)


def banner(board):
    return Box(0, 150, 640, 450)


@pytest.mark.parametrize(
    "words", [(), ("Game over", "Cells cleared: 5"), ("Mission", "unsuccessful"), ("You win!",)]
)
def test_a_guess_far_from_the_end_has_lost_whatever_the_words(words):
    assert ending(EARLY, [(6, 6)], mines=10, cover=card, words=words) == "lost"


@pytest.mark.parametrize(
    "drawn", [{"cover": card}, {"cover": "dim"}, {"cover": card, "words": ["You lose"]}]
)
def test_the_last_safe_cell_has_won_though_it_was_never_seen_open(drawn):
    assert ending(LAST_CELL, [(0, 6)], mines=2, facts={"is_page": True}, **drawn) == "won"


def test_mines_that_a_win_shows_are_no_loss():
    after = LAST_CELL.replace("1.1.", "1*10").replace(".1", "*1")
    assert ending(LAST_CELL, [(0, 6)], after, mines=2) == "won"


@pytest.mark.parametrize(
    ("words", "outcome"),
    [((), "stopped"), (["You win!"], "won"), (["You lose"], "lost"), (["Game over"], "stopped")],
)
def test_words_break_the_tie_of_a_last_guess(words, outcome):
    assert ending(COIN_FLIP, [(0, 0)], mines=3, cover=card, words=words) == outcome


@pytest.mark.parametrize(("top", "outcome"), [("*1", "lost"), ("1*", "won"), ("1F", "won")])
def test_the_clicked_cell_breaks_it_first(top, outcome):
    assert ending(COIN_FLIP, [(0, 0)], top + COIN_FLIP[2:], mines=3) == outcome


@pytest.mark.parametrize("click", [(6, 6), (3, 2)], ids=["a guess", "a proved cell"])
def test_a_banner_across_the_page_ends_no_game(click):
    assert ending(EARLY, [click], mines=10, facts={"is_page": True}, cover=banner) is Kind.COVERED


def test_a_picture_that_never_answered_has_no_outcome():
    assert (
        ending(EARLY, [(6, 6)], mines=10, facts={"is_trusted": False}, cover=card) is Kind.COVERED
    )


def test_a_proved_cell_with_safe_cells_left_ends_nothing():
    assert ending(EARLY, [(3, 2)], mines=10, cover=card) is Kind.COVERED


def test_a_persons_loss_is_seen_beside_a_dialog():
    after = "001*... 001.... 112.... ....... ....... *...... ......*"
    assert ending(EARLY, [], after, mines=10, cover=lambda box: box.grown(-CELL)) == "lost"


def test_an_unknown_tile_under_a_guess_waits_for_the_next_click():
    assert ending(EARLY, [(6, 6)], EARLY[:-1] + "!", mines=10) in (Kind.ANSWERED, "lost")
    assert ending(EARLY, [(6, 6)], EARLY[:-1] + "2", mines=10) is Kind.ANSWERED


def test_an_animation_after_the_end_is_no_new_game():
    frame, grid = picture(LAST_CELL)
    account = account_of(BoardReader(built_in_skin(), grid), frame, (0, 6), is_over=True)
    fading = "!!!.!!! !!!!!!! !!..!!! .!!!!!! !!!!... ......."
    assert concluded(account, picture(fading)[0])[0].kind is not Kind.FRESH
    assert concluded(account, picture(" ".join(["......."] * 6))[0])[0].kind is Kind.FRESH


def test_a_cell_is_kept_for_last_only_while_it_can_tell_nothing():
    analysis = analyze(Board.from_rows(COIN_FLIP.replace("0111000", "011.000").split(), 3))
    assert kept_for_last(analysis) == (2, 3)
    guessing = before_a_guess(analysis)
    assert (guessing.safe, guessing.move in [(0, 0), (0, 1)]) == ([], True)
    wins = analyze(Board.from_rows(LAST_CELL.split(), 2))
    tells = analyze(Board.from_rows(["01..", "01..", "00.."]))
    assert (before_a_guess(wins), before_a_guess(tells)) == (wins, tells)


def test_nor_does_one_in_the_colour_of_the_page():
    frame, grid = picture(EARLY)
    account = account_of(BoardReader(built_in_skin(), grid, 10), frame, (6, 6), is_page=True)
    blank = Frame(np.full_like(frame.pixels, 235))
    assert concluded(account, blank)[1] is None


def test_a_loss_that_uncovers_all_is_no_win_though_its_mine_has_a_new_look():
    assert ending(COIN_FLIP, [(0, 0)], "!3*2000 13*2000 0111000 0000000 0000000", mines=3) == "lost"


def test_with_no_total_a_guess_far_from_the_end_has_still_lost():
    assert ending(EARLY, [(6, 6)], cover=card) == "lost"


def test_mines_in_sight_with_too_many_cells_closed_are_a_loss():
    before = "0112.... 01.3.... 122..... ..2..... ........ ........"
    after = "0112*..! 01*3.... 122.*... .*2..... ...*.... ..**...."
    assert ending(before, [(0, 7)], after) == "lost"


@pytest.mark.parametrize("ground", [(195, 136, 59), (40, 40, 200), (20, 20, 20)])
def test_a_digit_on_a_ground_of_its_own_is_no_mine(ground):
    frame, grid = picture(" ".join(["........"] * 8))
    account = account_of(BoardReader(built_in_skin(), grid, 10), frame, (0, 0))
    after = Frame(frame.pixels.copy())
    patch = after.crop(grid.cell_box((0, 0))).pixels
    patch[2:-2, 2:-2] = ground
    cv2.putText(patch, "2", (6, 18), 0, 0.55, (255,) * 3, 2, cv2.LINE_AA)
    found, verdict = concluded(account, after)
    assert (verdict, found.kind, found.position.opened[0, 0]) == (None, Kind.ANSWERED, True)


@pytest.mark.parametrize("lost_pixels", [3, 5])
def test_a_row_that_shrinks_as_it_opens_is_followed(lost_pixels):
    frame, grid = picture(" ".join(["........"] * 8))
    account = account_of(BoardReader(built_in_skin(), grid, 10), frame, (0, 0))
    after = picture("00000000 11111111 " + " ".join(["........"] * 6))[0]
    line = CORNER + CELL // 2
    after.pixels[line:-lost_pixels] = after.pixels[line + lost_pixels :].copy()
    found, verdict = concluded(account, after)
    assert (verdict, found.kind) == (None, Kind.MOVED)
    assert found.position.seen.grid.y_edges[2:] == pytest.approx(
        np.subtract(grid.y_edges[2:], lost_pixels), abs=1
    )


def test_a_second_dialog_over_a_dimmed_board_does_not_move_it():
    frame, grid = picture(LAST_CELL)
    shown = []
    for rows in (1.3, 3):
        dimmed = picture(LAST_CELL, cover="dim")[0]
        dimmed.pixels[100 : CORNER + round(rows * CELL), CORNER:] = 255
        shown.append(dimmed)
    assert find_shift(shown[0], frame, grid, shown[1]) in (None, (0, 0))


def test_a_new_game_is_seen_though_the_last_cell_clicked_is_still_lit():
    frame, grid = picture(EARLY)
    account = account_of(BoardReader(built_in_skin(), grid), frame, (6, 6), is_over=True)
    lit = " ".join(["......."] * 6 + ["......!"])
    assert concluded(account, picture(lit)[0])[0].kind is Kind.FRESH


@pytest.mark.parametrize(("left", "width", "is_there"), [(14, 60, True), (-200, 400, False)])
def test_a_tooltip_over_the_edge_stops_no_click_but_a_banner_does(left, width, is_there):
    frame, grid = picture(EARLY)
    position = account_of(BoardReader(built_in_skin(), grid), frame).position
    now, (x, y) = Frame(frame.pixels.copy()), grid.cell_box((6, 2)).centre
    now.crop(Box(x + left, y + 13, width, 22)).pixels[:] = 120, 255, 255
    screen = SimpleNamespace(grab=now.crop)
    assert CellTarget(screen, position, ((6, 2),), 0, False).is_there() is is_there


def test_open_cells_that_change_their_shade_are_learnt_again():
    frame, grid = picture(EARLY)
    account = account_of(BoardReader(built_in_skin(), grid, 10), frame)
    now = Frame(frame.pixels.copy())
    opened = now.crop(grid.cell_box((0, 0)) | grid.cell_box((2, 2))).pixels
    opened[(opened == opened[CELL // 2, CELL // 2]).all(axis=2)] = 200, 240, 250
    found, verdict = concluded(account, now)
    assert (verdict, found.kind) == (None, Kind.UNCHANGED)
    assert found.position.reader.read(now).board == account.position.seen.board


@pytest.mark.parametrize(("ground", "outcome"), [((50, 50, 245), "lost"), ((200,) * 3, None)])
def test_a_lone_disc_under_a_guess_is_a_mine_only_on_red(ground, outcome):
    frame, grid = picture(EARLY)
    account = account_of(BoardReader(built_in_skin(), grid, 10), frame, (6, 6))
    now = Frame(frame.pixels.copy())
    patch = now.crop(grid.cell_box((6, 6))).pixels
    patch[:] = ground
    cv2.circle(patch, (CELL // 2, CELL // 2), 6, (120, 20, 20), -1, cv2.LINE_AA)
    verdict = concluded(account, now)[1]
    assert (verdict and verdict.outcome) == outcome


def test_a_win_rests_on_no_cell_that_is_remembered_as_open_but_shown_as_covered():
    frame, grid = picture(LAST_CELL)
    account = account_of(BoardReader(built_in_skin(), grid, 2), frame)
    cleared = account.position.reader.read(picture(LAST_CELL.replace("1.1.", "1.10"))[0])
    believed = Position.of(account.position.reader, cleared)
    found = Finding(Kind.ANSWERED, believed, account.position.seen, True)
    account = replace(account, fresh=account.position)
    assert outcome_of(account, Capture(frame), found) is None
    assert outcome_of(account, Capture(frame), found._replace(shown=cleared)).outcome == "won"


def test_a_cell_that_has_only_slipped_is_told_from_one_that_has_opened():
    before, grid = picture(EARLY)
    now = picture(EARLY.replace("112.", "1120"))[0]
    last_rows = now.crop(Box(CORNER, CORNER + 4 * CELL, 7 * CELL, 3 * CELL + 2)).pixels
    last_rows[2:] = last_rows[:-2].copy()
    changed = cell_changes(now, before, grid) > 0.02
    slipped = slipped_cells(now, before, grid, changed)
    assert slipped[4:].all()
    assert cells_of(changed & ~slipped) == [(2, 3)]


def test_a_guess_that_shows_an_unknown_tile_has_lost_if_the_game_says_so():
    frame, grid = picture(EARLY)
    account = account_of(BoardReader(built_in_skin(), grid, 10), frame, (6, 6))
    doubtful = replace(account.position, doubtful_guess=(6, 6))
    found = Finding(Kind.ANSWERED, doubtful, doubtful.seen, True)
    assert outcome_of(account, Capture(frame, frame), found) is None
    told = Frame(frame.pixels.copy())
    cv2.putText(told.pixels, "You lost!", (420, 260), 0, 0.7, (0,) * 3, 2, cv2.LINE_AA)
    assert outcome_of(account, Capture(told, told), found).outcome == "lost"


@pytest.mark.parametrize(
    ("rows", "outcome"),
    [("00000 00122 002.. 002.!", "stopped"), ("1.... ..... ....!", "lost")],
)
def test_an_ending_after_a_guess_that_showed_no_digit_is_no_win(rows, outcome):
    frame, grid = picture(rows)
    account = account_of(BoardReader(built_in_skin(), grid), frame)
    (guess,) = cells_of(account.position.seen.board.showing(Tile.UNREADABLE))
    position = replace(account.position, doubtful_guess=guess)
    account = replace(account, position=position, is_shared=False)
    covered = picture(rows, cover=card)[0]
    found = Finding(Kind.COVERED, position, position.reader.read(covered), cause="covered")
    assert outcome_of(account, Capture(covered, covered), found).outcome == outcome


def test_a_disc_on_a_ground_of_its_own_among_numerals_is_a_mine():
    frame, grid = picture(EARLY)
    account = account_of(BoardReader(built_in_skin(), grid, 10), frame, (6, 6))
    now = Frame(frame.pixels.copy())
    patch = now.crop(grid.cell_box((6, 6))).pixels
    patch[:] = 40, 200, 250
    cv2.circle(patch, (CELL // 2, CELL // 2), 6, (120, 20, 20), -1, cv2.LINE_AA)
    assert concluded(account, now)[1].outcome == "lost"


def test_an_opening_that_cannot_be_read_is_no_loss():
    fresh = " ".join(["......."] * 7)
    opening = "!!!!... !!!.... !!..... " + " ".join(["......."] * 4)
    assert ending(fresh, [(0, 0)], opening, mines=10) != "lost"
    scattered = "!...... ...!... .!....! ....... ..!..!. !...... ....!.."
    assert ending(fresh, [(0, 0)], scattered, mines=10) == "lost"


def test_a_persons_loss_that_uncovers_two_lone_digits_is_no_win():
    before = "..1000 332000 ..1000 222000 ..1000"
    after = "**1000 332000 1*1000 222000 1*1000"
    assert ending(before, [], after, mines=4) == "lost"


def test_a_small_card_over_the_clues_is_no_answer():
    rows = " ".join(["0" * 12] * 8 + ["1" * 12, "." * 12, "." * 12])
    small = lambda box: Box(box.left + CELL, box.top + CELL, 4 * CELL, 3 * CELL)  # noqa: E731
    assert ending(rows, [], cover=small) is Kind.COVERED


def test_a_last_guess_whose_digit_was_glimpsed_before_the_card_has_won():
    frame, grid = picture(COIN_FLIP)
    account = account_of(BoardReader(built_in_skin(), grid, 3), frame, (0, 0))
    covered = picture(COIN_FLIP, cover=card)[0]
    capture = Capture(covered, covered, glimpsed=((0, 0),))
    assert outcome_of(account, capture, concluded(account, covered)[0]).outcome == "won"


def test_a_persons_first_lone_digit_is_read_in_a_look_that_is_new():
    frame, grid = picture(" ".join(["........"] * 8))
    account = account_of(BoardReader(built_in_skin(), grid, 10), frame)
    after = Frame(frame.pixels.copy())
    patch = after.crop(grid.cell_box((4, 4))).pixels
    patch[2:-2, 2:-2] = 200, 205, 205
    cv2.putText(patch, "2", (6, 18), 0, 0.55, (20, 90, 20), 2, cv2.LINE_AA)
    assert concluded(account, after)[0].position.seen.board.tiles[4, 4] == 2


def test_a_plain_card_in_the_colour_of_flat_covers_is_no_new_board():
    frame, grid = picture(LAST_CELL)
    flat = np.full((CELL, CELL, 3), (80, 210, 160), np.uint8)
    skin = built_in_skin()
    skin = replace(skin, templates=(*skin.templates, Template(Tile.COVERED, flat)))
    account = account_of(BoardReader(skin, grid), frame, (0, 6), is_over=True)
    over = picture(LAST_CELL, cover="dim")[0]
    over.crop(grid.box.grown(-12)).pixels[:] = flat[0, 0]
    assert concluded(account, over)[0].kind is Kind.COVERED


@pytest.mark.parametrize(("answers", "is_a_choice"), [(["Ja", "Nein"], True), (["OK"], False)])
def test_a_dialog_with_two_buttons_is_a_choice_in_any_language(answers, is_a_choice):
    frame, grid = picture(LAST_CELL)
    account = account_of(BoardReader(built_in_skin(), grid), frame, is_over=True)
    dialog = Frame(np.full((120, 300, 3), 225, np.uint8), 150, 220)
    cv2.putText(dialog.pixels, "Noch eine Runde?", (40, 40), 0, 0.6, (0,) * 3, 1, cv2.LINE_AA)
    for at, answer in enumerate(answers):
        cv2.rectangle(dialog.pixels, (40 + 120 * at, 70, 90, 30), (90,) * 3)
        cv2.putText(dialog.pixels, answer, (70 + 114 * at, 91), 0, 0.5, (0,) * 3, 1, cv2.LINE_AA)
    assert Scene(account, Capture(frame, frame, dialog)).is_a_choice is is_a_choice


def test_a_faint_message_that_a_click_dismisses_has_opened_nothing():
    clear, grid = picture(EARLY)
    veiled = Frame(clear.pixels.copy())
    band = veiled.crop(Box(CORNER, CORNER + 3 * CELL, 7 * CELL, 3 * CELL)).pixels
    band[:] = band * 0.95
    reader = BoardReader(built_in_skin(), grid, 10)
    account = account_of(reader, veiled, (4, 4))
    found, verdict = concluded(account, clear)
    assert (found.kind, verdict) == (Kind.UNCHANGED, None)
    assert found.position.reader.skin is reader.skin


def test_enter_is_not_pressed_while_a_name_is_asked_for():
    frame, grid = picture(LAST_CELL)
    account = account_of(BoardReader(built_in_skin(), grid), frame, is_over=True)
    enter, places = RestartStep("dialog", "enter"), []
    for words in "Press Enter to play again", "New record! Enter your name":
        dialog = Frame(np.full((120, 340, 3), 225, np.uint8), 150, 220)
        cv2.putText(dialog.pixels, words, (20, 40), 0, 0.6, (0,) * 3, 1, cv2.LINE_AA)
        places.append(Scene(account, Capture(frame, frame, dialog)).place_of(enter))
    assert places == ["enter", None]


def test_a_safe_cell_that_could_not_be_read_may_have_been_open_at_the_win():
    frame, grid = picture(LAST_CELL.replace("0001110", "0001.10"))
    account = account_of(BoardReader(built_in_skin(), grid, 2), frame, (0, 6), is_page=True)
    over = picture(LAST_CELL, cover=card)[0]
    assert concluded(account, over)[1] is None
    account.position.hidden[1, 4] = True
    assert concluded(account, over)[1].outcome == "won"


def test_no_game_that_needs_flags_is_won_while_an_unreadable_mine_lacks_one():
    before, after = "F100000 1100000 0000011 000001F 1100011 .100000", "!100000"
    frame, grid = picture(before)
    account = account_of(BoardReader(built_in_skin(), grid, 3), frame, may_need_flags=True)
    account = replace(account, is_shared=False)
    assert concluded(account, picture(before[:-7] + after)[0])[1] is None


def test_a_board_is_counted_again_once_open_cells_show_its_lines():
    rows = "001..... 001..... 112..... " + " ".join(["........"] * 5)
    now, grid = picture(rows)
    fresh = picture(" ".join(["........"] * 8))[0]
    reader = BoardReader(replace(built_in_skin(), origin=None), Grid.even(grid.box, 7, 8))
    found = _miscounted(account_of(reader, fresh), now)
    assert found.position.seen.board.rows == rows.split()


def test_a_neighbours_colour_in_a_covered_cells_rim_does_not_open_it():
    before, grid = picture(" ".join(["......."] * 7))
    now = picture(" ".join(["0000..."] * 3 + ["......."] * 4))[0]  # an opening that has paused
    now.crop(Box(CORNER, CORNER + 3 * CELL, 4 * CELL, 1)).pixels[:] -= 10
    account = account_of(BoardReader(built_in_skin(), grid, 10), before, (0, 0))
    assert not concluded(account, now)[0].position.opened[3:].any()


def test_a_card_over_the_last_mine_and_its_clues_ends_a_cleared_game():
    before = "F100000 1100000 0000011 000001F 1100011 .100000"
    facts = {"may_need_flags": True, "is_shared": False}
    frame, grid = picture(before)
    account = replace(account_of(BoardReader(built_in_skin(), grid, 3), frame), **facts)
    after = picture(before[:-15] + "!!00011 !!00000")[0]
    assert concluded(account, after)[1].outcome == "won"


@pytest.mark.parametrize(
    ("words", "key"),
    [
        ("Press R to restart", "r"),
        ("Press Enter to play again", "enter"),
        ("Name? Press Enter to restart", None),
    ],
)
def test_a_key_that_the_game_names_is_found(words, key):
    frame, grid = picture(LAST_CELL)
    account = account_of(BoardReader(built_in_skin(), grid), frame, is_over=True)
    dialog = Frame(np.full((120, 340, 3), 225, np.uint8), 150, 220)
    cv2.putText(dialog.pixels, words, (20, 40), 0, 0.6, (0,) * 3, 1, cv2.LINE_AA)
    assert Scene(account, Capture(frame, frame, dialog)).named_key == key
