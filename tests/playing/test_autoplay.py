import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from minebot.board import Tile, cells_of
from minebot.core.controls import Action
from minebot.core.geometry import Frame
from minebot.desktop.ports import Window
from minebot.desktop.simulated import SimulatedDesktop
from minebot.errors import MinebotError, OffTarget, Stopped
from minebot.game.artwork import classic_tile
from minebot.game.table import Table
from minebot.hands import Trust
from minebot.playing import restart
from minebot.playing.events import GameEnded, GameStarted, Step
from minebot.rules import LEVELS, Classic, Level
from tests.support.faulty_game import DropsClicks, IgnoresACell, LaidBare, Shifts
from tests.support.in_memory import Session, built_in_skin

NO_GUESS = [
    "........",
    "........",
    "..*.....",
    "......*.",
    "...*....",
    "........",
    ".*...*..",
    "...*....",
]
MINES = np.array([[symbol == "*" for symbol in row] for row in NO_GUESS])


pytestmark = pytest.mark.usefixtures("own_clock")


def no_guess_table(kind=Table):
    return kind(Level(8, 8, 6), layout=MINES, cell_size=16)


def outcomes(results):
    return [result.outcome for result in results]


def test_results_agree_with_the_games_own_verdicts():
    table = Table(Level(9, 9, 16), seed=5, cell_size=16)
    results = Session(table).play(12)
    assert outcomes(results) == [verdict["outcome"] for verdict in table.verdicts]
    assert set(outcomes(results)) == {"won", "lost"}
    assert [result.clicks for result in results] == [game["clicks"] for game in table.verdicts]
    assert not any(result.lost_on_safe for result in results)
    assert all(result.guesses for result in results if result.outcome == "lost")


def test_a_game_is_told_as_start_steps_end():
    session = Session(no_guess_table())
    (result,) = session.play()
    first, *steps, last = session.events
    assert (first, last) == (GameStarted(1), GameEnded(1, result))
    assert [step.seen.state for step in (steps[0], steps[-1])] == ["fresh", "won"]
    assert steps[-1].analysis is None
    assert (result.outcome, result.guesses) == ("won", 0)
    assert result.clicks == sum(len(step.actions) for step in steps)


def test_a_finished_board_is_restarted_and_not_counted():
    table = no_guess_table()
    table.click(*table.grid.centre((2, 2)))
    assert outcomes(Session(table).play()) == ["won"]
    assert [verdict["outcome"] for verdict in table.verdicts] == ["lost", "won"]


def test_a_skin_that_cannot_restart_plays_one_game_and_says_so():
    session = Session(no_guess_table(), built_in_skin(restart=()))
    with pytest.raises(MinebotError, match="does not know how to start another"):
        session.play(2)
    assert outcomes(session.loop.results) == ["won"]


@pytest.mark.parametrize("method", ["right-click", "mode-switch"])
def test_takes_over_a_game_with_wrong_flags(method):
    table = no_guess_table()
    table.click(*table.grid.centre((0, 0)))
    for cell in cells_of(table.board.covered & ~MINES)[::3]:
        table.click(*table.grid.centre(cell), "right")
    assert table.board.count(Tile.FLAG) > 3
    assert outcomes(Session(table, built_in_skin(flag=(method,))).play()) == ["won"]


@pytest.mark.parametrize(
    "methods", [("right-click",), ("mode-switch",), ("ctrl-click", "right-click")]
)
def test_flags_only_mines_and_a_way_that_the_game_lacks_does_no_harm(methods):
    session = Session(no_guess_table(), built_in_skin(flag=methods), flag_mines=True)
    assert outcomes(session.play()) == ["won"]
    last_flags = session.of_kind(Step)[-2].seen.board.showing(Tile.FLAG)
    assert last_flags.any()
    assert not (last_flags & ~MINES).any()


def test_a_flag_mode_that_was_left_on_is_noticed():
    table, skin = no_guess_table(), built_in_skin()
    table.click(*skin.controls.flag_switch.on(table.grid))
    assert outcomes(Session(table, skin).play()) == ["won"]


def test_dropped_clicks_are_sent_again():
    table = no_guess_table(DropsClicks)
    (result,) = Session(table).play()
    assert result.outcome == "won"
    assert result.clicks > table.verdicts[0]["clicks"]


def test_a_game_that_polls_the_mouse_gets_clicks_that_last():
    class Polled(SimulatedDesktop):
        def click(self, point, button):
            """Over between two of the game's frames."""
            self.move(point)

        def button_down(self, point, button):
            self.pressed_at = time.monotonic()

        def button_up(self, point, button):
            if time.monotonic() - self.pressed_at > 1 / 30:
                super().click(point, button)

    table = no_guess_table()
    assert outcomes(Session(table, desk=Polled(table)).play()) == ["won"]


def test_a_macs_browser_is_reloaded_with_cmd_r(monkeypatch):
    class Safari(SimulatedDesktop):
        def focused(self):
            return super().focused()._replace(program="safari")

        def key_down(self, key):
            keys.append(key)
            if keys[-2:] == ["cmd", "r"]:
                super().key_down("f2")

    monkeypatch.setattr(restart, "sys", SimpleNamespace(platform="darwin"))
    table, keys = no_guess_table(), []
    session = Session(table, built_in_skin(restart=("f5",)), desk=Safari(table))
    assert (len(session.play(2)), keys) == (2, ["cmd", "r"])


def test_an_ignored_cell_is_played_around_and_then_named():
    table = IgnoresACell(LEVELS["intermediate"], Classic("opening"), 1, cell_size=16)
    with pytest.raises(MinebotError) as stop:
        Session(table).play(20)
    row, column = table.ignored
    assert f"row {row + 1}, column {column + 1}" in str(stop.value)


def test_a_stop_in_mid_batch_is_obeyed_at_once_and_the_step_is_still_told():
    class PullsTheBrake(Table):
        received = 0

        def click(self, x, y, button="left"):
            super().click(x, y, button)
            self.received += 1
            if self.received == 3:
                session.brake.key_pressed("f8")

    table = no_guess_table(PullsTheBrake)
    session = Session(table)
    with pytest.raises(Stopped, match="F8"):
        session.play()
    assert table.received == sum(len(step.actions) for step in session.of_kind(Step)) == 3
    assert outcomes(session.loop.results) == ["stopped"]


def test_a_panic_key_that_also_quits_the_game_is_named_as_the_cause():
    session = Session(no_guess_table())

    def closes(window):
        session.brake.key_pressed("f8")
        return "closed"

    session.desk.state_of, session.desk.click = closes, lambda *_: None
    with pytest.raises(Stopped, match="F8"):
        session.play()


def test_a_wrong_total_stops_play_with_a_picture():
    table = no_guess_table()
    with pytest.raises(MinebotError, match=r"See .*\.png") as stop:
        Session(table, mines=1).play()
    assert Path(str(stop.value).partition("See ")[2].partition(".png")[0] + ".png").exists()
    assert table.state == "playing"


def test_an_open_cell_that_changes_is_never_acted_on():
    class Glitches(Table):
        received = 0

        def click(self, x, y, button="left"):
            self.received += 1
            super().click(x, y, button)

        def draw(self):
            pixels = super().draw()
            if self.received > 1:
                one, zero = (self.grid.cell_box(cell) for cell in ((1, 1), (0, 0)))
                digit = pixels[one.top : one.bottom, one.left : one.right]
                pixels[zero.top : zero.bottom, zero.left : zero.right] = digit
            return pixels

    session = Session(no_guess_table(Glitches))
    with pytest.raises(MinebotError, match="cannot be trusted, the first at row 1, column 1"):
        session.play()
    assert len(session.of_kind(Step)) == 2


def test_an_unknown_digit_is_learnt_in_play():
    skin = built_in_skin()
    without_threes = replace(
        skin, templates=tuple(look for look in skin.templates if look.tile != 3)
    )
    table = Table(LEVELS["intermediate"], Classic("opening"), 3, cell_size=16)
    session = Session(table, without_threes)
    results = session.play(2)
    assert any(step.seen.board.count(3) for step in session.of_kind(Step))
    assert outcomes(results) == [verdict["outcome"] for verdict in table.verdicts]
    assert not any(result.lost_on_safe for result in results)


@pytest.mark.parametrize("is_misled", [True, False])
def test_a_loss_on_a_safe_cell_drops_the_tiles_that_were_lately_learnt(is_misled):
    class Explodes(Table):
        def click(self, x, y, button="left"):
            if is_misled and self.board.count(3) > 5 and not self.verdicts:
                self.session.game.field.mines[self.picture.cell_at((x, y))] = True
            super().click(x, y, button)

    skin = built_in_skin()
    looks = tuple(look for look in skin.templates if look.tile != 3)
    table = Explodes(LEVELS["intermediate"], Classic("opening"), 3, cell_size=16)
    session = Session(table, replace(skin, templates=looks, origin=None))
    assert session.play(2)[0].lost_on_safe == is_misled
    fresh = [step.seen for step in session.of_kind(Step) if step.seen.state == "fresh"]
    assert [3 in seen.skin.tiles for seen in fresh] == [False, not is_misled]


def test_a_win_under_a_banner_is_still_a_win():
    class ShowsABanner(Table):
        def draw(self):
            pixels = super().draw()
            if self.state == "won":
                box = self.grid.box
                pixels[box.top : box.bottom, box.left : box.right] = 200, 0, 200
            return pixels

    results = Session(no_guess_table(ShowsABanner)).play(2)
    assert [(result.outcome, result.inferred) for result in results] == [("won", True)] * 2
    assert not Session(no_guess_table()).play()[0].inferred


class HighScores(SimulatedDesktop):
    """A win brings a dialog. For `lateness` glances it is a window with no owner and no paint."""

    def __init__(self, table, lateness):
        super().__init__(table)
        self._lateness, self._in_play = lateness, table.draw()

    def focused(self):
        if self.program.state != "won":
            return super().focused()
        self._lateness -= 1
        return Window(2, 1 if self._lateness < 0 else 2, self._box)

    def grab(self, box=None):
        if self.program.state != "won":
            self._in_play = self.program.draw().copy()
        pixels = self._in_play.copy()
        if self._lateness < 0:
            pixels[:] = 240
            cv2.putText(pixels, "You win", (20, 60), 0, 0.7, (0, 0, 0), 1, cv2.LINE_AA)
        return Frame(pixels).crop(box or self._box)


@pytest.mark.parametrize("lateness", [0, 60])
def test_a_wins_dialog_may_come_in_the_middle_of_a_burst(lateness):
    """In this deal the winning click opens the cells that were to be clicked next."""
    table = Table(Level(9, 9, 10), Classic("opening"), seed=2, cell_size=16, no_guess=True)
    assert outcomes(Session(table, desk=HighScores(table, lateness)).play()) == ["won"]


def test_a_loss_is_told_by_a_skin_that_never_saw_a_mine():
    skin = built_in_skin()
    innocent = replace(
        skin, templates=tuple(look for look in skin.templates if look.tile < Tile.MINE)
    )
    table = Table(Level(9, 9, 22), seed=2, cell_size=16)
    results = Session(table, innocent).play(4)
    assert outcomes(results) == [verdict["outcome"] for verdict in table.verdicts]
    assert "lost" in outcomes(results)


@pytest.mark.parametrize("other", [Level(9, 9, 5), Level(22, 16, 12)])
def test_a_level_changed_in_mid_play_is_found_afresh(other):
    class Page(Table):
        """Its window keeps its size, as a browser's does."""

        received = 0

        def draw(self):
            page, game = np.zeros((500, 600, 3), np.uint8), super().draw()
            page[: game.shape[0], : game.shape[1]] = game
            return page

        def click(self, x, y, button="left"):
            super().click(x, y, button)
            self.received += 1
            if self.received == 1:
                self.resize(other, 16)
                super().click(*self.grid.centre((0, 0)))

    table = Page(LEVELS["intermediate"], Classic("opening"), 1, cell_size=16)
    table.session.click((8, 8), "left")
    session = Session(table)
    table.received = 0
    results = session.play(2)
    assert outcomes(results) == ["stopped", table.verdicts[-1]["outcome"]]
    assert {step.seen.board.width for step in session.of_kind(Step) if step.game == 2} == {
        other.width
    }


@pytest.mark.parametrize("dropped", [1, 2, 3, 4])
def test_a_lost_click_on_the_mode_switch_opens_no_mine(dropped):
    class LosesASwitch(Table):
        switches = 0

        def click(self, x, y, button="left"):
            is_switch = self.picture.cell_at((x, y)) is None
            self.switches += is_switch
            if not (is_switch and self.switches == dropped):
                super().click(x, y, button)

    table = no_guess_table(LosesASwitch)
    session = Session(table, built_in_skin(flag=("mode-switch",)), flag_mines=True)
    assert outcomes(session.play()) == ["won"]
    assert table.switches >= dropped


def test_a_few_lost_right_clicks_do_not_end_flagging():
    class LosesRightClicks(Table):
        right_clicks = 0

        def click(self, x, y, button="left"):
            self.right_clicks += button == "right"
            if button == "left" or self.right_clicks > 3:
                super().click(x, y, button)

    session = Session(no_guess_table(LosesRightClicks), flag_mines=True)
    session.play()
    assert session.of_kind(Step)[-2].seen.board.count(Tile.FLAG)


def test_a_lost_board_that_never_stops_blinking_still_ends_the_game():
    class Blinks(Table):
        frames = 0

        def draw(self):
            pixels, box = super().draw(), self.grid.cell_box((8, 8))
            self.frames += 1
            if self.state == "lost":
                pixels[box.top : box.bottom, box.left : box.right] = 255, self.frames % 99, 255
            return pixels

    skin = built_in_skin()
    slow_to_settle = replace(skin, controls=replace(skin.controls, settle_ms=50))
    session = Session(Blinks(Level(9, 9, 60), seed=1, cell_size=16), slow_to_settle)
    assert outcomes(session.play()) == ["lost"]


def test_a_pause_lets_go_of_a_long_press_away_from_the_cell():
    table = no_guess_table()
    session = Session(table)
    session.hands.attach(table.grid, built_in_skin().controls)
    session.desk.button_down = lambda *_: session.brake.key_pressed("f9")
    with pytest.raises(OffTarget):
        session.hands.perform(Action("mark", (2, 2)), "long-press")
    assert session.desk.pointer().point[0] < table.grid.box.left
    assert table.state == "fresh"


def test_a_press_that_meets_a_banner_is_let_go_outside_the_page():
    class Browser(SimulatedDesktop):
        def focused(self):
            window = super().focused()
            return window._replace(box=window.box.grown(90), program="firefox", title_bar=20)

    table = no_guess_table()
    session = Session(table, desk=Browser(table))
    session.hands.attach(table.grid, built_in_skin().controls)
    covered = SimpleNamespace(
        hold_seconds=1, shows_press=lambda: True, is_there=lambda pressed=False: not pressed
    )
    with pytest.raises(OffTarget):
        session.hands.perform(Action("open", (2, 2)), target=covered)
    window, released = session.desk.focused(), session.desk.pointer().point
    assert window.box.contains(released)
    assert not window.content.contains(released)


def test_a_digit_that_is_wrong_for_a_moment_is_looked_at_again():
    class Flickers(Table):
        bad_frames = 0

        def draw(self):
            pixels = super().draw()
            if self.state == "playing" and self.bad_frames < 2:
                self.bad_frames += 1
                box = self.grid.cell_box((1, 1))
                pixels[box.top : box.bottom, box.left : box.right] = classic_tile(16, 2, False)
            return pixels

    table = no_guess_table(Flickers)
    assert outcomes(Session(table).play()) == ["won"]


def test_once_a_game_is_agreed_on_no_board_in_another_window_will_do():
    table = no_guess_table()
    session = Session(table)
    session.tracker.commit()
    session.desk.at = lambda _: Window(2, 2, table.grid.box)
    with pytest.raises(MinebotError, match="No board"):
        session.tracker.find()


def test_a_loss_that_uncovers_every_cell_is_not_a_win():
    table = LaidBare(Level(9, 9, 22), seed=2, cell_size=16)
    results = Session(table).play(4)
    assert outcomes(results) == [verdict["outcome"] for verdict in table.verdicts]
    assert "lost" in outcomes(results)


def test_a_board_that_never_answers_gets_two_clicks_and_no_outcome():
    class Picture(Table):
        received = 0

        def click(self, x, y, button="left"):
            self.received += 1

    table = no_guess_table(Picture)
    Table.click(table, *table.grid.centre((0, 0)))
    session = Session(table)
    with pytest.raises(MinebotError, match="it is a picture"):
        session.play()
    assert (table.received, outcomes(session.loop.results)) == (2, ["stopped"])


@pytest.mark.parametrize("shift", [(0, 16), (16, 0), (5, 40)])
@pytest.mark.parametrize("after", [1, 2, 3])
def test_a_burst_ends_as_soon_as_the_board_moves(shift, after):
    table = no_guess_table(Shifts)
    table.shift, table.after = shift, after
    (result,) = Session(table, fast=True).play()
    assert (result.outcome, result.clicks) == ("won", table.verdicts[0]["clicks"])


@pytest.mark.parametrize(("program", "is_taken"), [("minebot", True), ("othermines", False)])
def test_a_fresh_board_alone_does_not_give_a_shipped_skin_to_another_program(program, is_taken):
    table = Table(Level(9, 9, 10), seed=1, cell_size=24)
    desk = SimulatedDesktop(table)
    desk.focused = lambda: Window(1, 1, desk.grab().box, program)
    tracker = Session(table, desk=desk).tracker
    assert tracker.reader.grid.shape == (9, 9)
    assert (tracker.reader.skin.name == "minebot") is is_taken


def test_the_clicks_of_a_restart_are_not_the_boards_trial_clicks():
    table = no_guess_table()
    hands = Session(table).hands
    hands.attach(table.grid, built_in_skin().controls)
    hands.raise_trust(Trust.KEYS)
    for _ in range(3):
        hands.click_control((1, 1))
    for cell in (0, 0), (7, 7):
        hands.perform(Action("open", cell))
    with pytest.raises(MinebotError, match="did not answer 2 clicks"):
        hands.perform(Action("open", (7, 0)))
