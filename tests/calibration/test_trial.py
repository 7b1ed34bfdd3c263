"""Learning by playing and by watching, on the built-in game in memory and a clock of our own."""

import contextlib
import time

import numpy as np
import pytest

from minebot.board import Tile, cells_of
from minebot.calibration.by_playing import Trial
from minebot.calibration.by_watching import Spectator
from minebot.core.controls import RestartStep
from minebot.core.geometry import Box, Frame
from minebot.desktop.brake import Brake
from minebot.desktop.inputs import Input
from minebot.desktop.ports import Window
from minebot.desktop.simulated import SimulatedDesktop
from minebot.errors import MinebotError, Stopped
from minebot.eyes import BoardReader, SearchOptions
from minebot.game.table import Table
from minebot.hands import Hands
from minebot.loop import Loop
from minebot.playing.adviser import Adviser
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.rules import Classic, Level
from tests.support.faulty_game import LaidBare

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("own_clock")]
LEVEL = Level(10, 9, 12)
F2 = RestartStep("board", "f2")


class Watched(Table):
    """Notes all input. `restart_key` stands in for F2."""

    def __init__(self, restart_key="f2"):
        super().__init__(LEVEL, Classic("opening"), seed=3, cell_size=22)
        self.restart_key, self.keys, self.points = restart_key, [], []

    def key(self, name):
        self.keys.append(name)
        if name == self.restart_key:
            super().key("f2")

    def click(self, x, y, button="left"):
        self.points.append((x, y))
        super().click(x, y, button)


class WithDialog(SimulatedDesktop):
    """A win opens a dialog, which takes every key and is closed by Return or Escape."""

    def __init__(self, table):
        super().__init__(table)
        self.closed = 0

    @property
    def has_dialog(self):
        return [each["outcome"] for each in self.program.verdicts].count("won") > self.closed

    def focused(self):
        return Window(2, 1, self._box) if self.has_dialog else super().focused()

    def key_down(self, key):
        if self.has_dialog:
            self.program.keys.append(key)
            self.closed += key in ("return", "escape")
        else:
            super().key_down(key)


class WithMenu(Watched):
    """A right click opens a menu, as on a web page. The next key or click only closes it."""

    menu = None

    def draw(self):
        pixels = super().draw().copy()
        if self.menu:
            Frame(pixels).crop(self.menu).pixels[:] = 255
        return pixels

    def key(self, name):
        self.menu = None
        super().key(name)

    def click(self, x, y, button="left"):
        if self.menu:
            assert not self.menu.contains((x, y))
            self.menu = None
        elif button == "right":
            self.menu = Box(x, y, 70, 90)
        else:
            super().click(x, y, button)


class Helper:
    """A person who approves of no control, and shows these keys when asked for a new game."""

    def __init__(self, desktop, *keys):
        self._desktop, self._keys, self._heard = desktop, keys, []

    def approves(self, box, question, is_likely):
        return False

    def overheard(self):
        return contextlib.nullcontext(self._heard)

    def helps(self, request, is_done):
        assert request.startswith("Show minebot how to start a new game")
        for key in self._keys:
            assert not is_done()
            time.sleep(0.5)
            self._desktop.key_down(key)
            self._heard.append(Input(key))
        return is_done()


def tracker_for(desktop, sleep):
    tracker = BoardTracker(desktop.desktop, SearchOptions([]), lambda _: None, sleep)
    tracker.wait_for_board(0)
    return tracker


def play_to_learn(table, brake=None, person=None, desktop=None):
    desktop, brake = desktop or SimulatedDesktop(table), brake or Brake()
    hands = Hands(desktop, desktop, brake)
    return Trial(tracker_for(desktop, brake.sleep), hands, person).run()


def assert_reads(skin, table):
    board = BoardReader(skin, table.grid).read(Frame(table.draw())).board
    sure = board.tiles != Tile.UNREADABLE
    assert np.array_equal(board.tiles[sure], table.board.tiles[sure])
    assert sure.mean() > 0.95
    return board


def test_playing_learns_the_tiles_the_controls_and_the_total():
    table = Watched()
    skin = play_to_learn(table)
    assert {0, 1, 2, Tile.COVERED, Tile.FLAG, Tile.MINE} <= skin.tiles
    assert (skin.controls.flag, skin.controls.steps) == (("right-click",), (F2,))
    assert not skin.controls.win_needs_flags
    assert {verdict["outcome"] for verdict in table.verdicts} == {"won", "lost"}
    assert table.state == "fresh"
    assert assert_reads(skin, table).mine_count == LEVEL.mines
    table.click(*table.grid.centre((4, 4)))
    assert_reads(skin, table)


def test_without_a_restart_it_tries_only_f2_and_keeps_what_it_has():
    table = Watched(restart_key="n")
    skin = play_to_learn(table)
    assert table.keys == ["f2"]
    assert all(table.grid.box.contains(point) for point in table.points)
    assert not skin.controls.can_restart
    assert {0, 1, 2, Tile.COVERED, Tile.FLAG} <= skin.tiles


def test_a_first_click_that_loses_with_no_restart_is_named_as_the_cause():
    table = Table(Level(9, 9, 30), Classic("any"), seed=1, cell_size=22)
    table.key = lambda name: None
    with pytest.raises(MinebotError, match="found no way to start another"):
        play_to_learn(table)


def test_a_restart_that_the_person_shows_is_kept_and_used():
    table = Watched(restart_key="n")
    desktop = SimulatedDesktop(table)
    person = Helper(desktop, "n")
    skin = play_to_learn(table, person=person, desktop=desktop)
    assert skin.controls.steps == (RestartStep("board", "n"),)
    assert (len(person._heard), table.keys.count("n")) == (1, len(table.verdicts))


def test_no_key_is_tried_on_a_dialog_and_the_restart_is_known_by_then():
    table = Watched()
    desktop = WithDialog(table)
    skin = play_to_learn(table, desktop=desktop)
    assert desktop.has_dialog
    assert set(table.keys) == {"f2"}
    assert skin.controls.steps == (F2,)
    assert Tile.MINE in skin.tiles


def test_the_person_shows_how_a_dialog_is_closed():
    table = Watched()
    desktop = WithDialog(table)

    person = Helper(desktop, "return", "f2")
    skin = play_to_learn(table, person=person, desktop=desktop)
    assert (set(skin.controls.steps), table.state) == (
        {RestartStep("dialog", "return"), F2},
        "fresh",
    )


def test_a_menu_is_closed_by_a_click_on_the_board():
    table = WithMenu()
    skin = play_to_learn(table)
    assert "escape" not in table.keys
    assert all(table.grid.box.contains(point) for point in table.points)
    assert {0, 1, 2, Tile.COVERED, Tile.MINE} <= skin.tiles


def test_the_panic_key_stops_it_at_once():
    table, brake = Watched(), Brake()
    click = table.click

    def click_and_panic(*arguments):
        click(*arguments)
        if len(table.points) == 3:
            brake.key_pressed("f8")

    table.click = click_and_panic
    with pytest.raises(Stopped):
        play_to_learn(table, brake)
    assert len(table.points) == 3


@pytest.mark.parametrize("seed", range(12))
def test_an_early_loss_that_uncovers_every_cell_is_not_learnt_as_an_opening(seed):
    table = LaidBare(Level(10, 9, 18), Classic("any"), seed=seed, cell_size=22)
    skin = play_to_learn(table)
    table.click(*table.grid.centre((4, 4)))
    while table.state != "lost":
        table.click(*table.grid.centre(cells_of(table.session.game.field.mines)[0]))
    read = BoardReader(skin, table.grid).read(Frame(table.draw())).board
    assert np.array_equal(read.showing(Tile.MINE), table.session.game.field.mines)


class WatchedLaidBare(Watched, LaidBare):
    pass


@pytest.mark.parametrize("game", [Watched, WatchedLaidBare])
def test_watching_learns_from_a_persons_game_without_any_input(game):
    table, heard, lost = game(), [], []
    desktop = SimulatedDesktop(table)

    def moves():
        yield (4, 4), "left"
        mines = table.session.game.field.mines
        for cell in cells_of(mines)[:3]:
            yield cell, "right"
        for _ in range(6):
            yield cells_of(table.board.covered & ~mines)[0], "left"
        yield cells_of(mines)[-1], "left"
        while not spectator.has_seen_a_game:
            yield None
        lost.append(Frame(table.draw().copy()))
        heard.append(Input("f2"))
        table.key("f2")

    person, templates = moves(), iter(range(10**6))

    def sleep(seconds):
        time.sleep(seconds)
        spectator.between_looks()
        if spectator.has_seen_a_restart:
            raise Stopped
        if next(templates) % 40 == 0 and (move := next(person, None)):
            heard.append(Input(move[1], point=table.grid.centre(move[0])))
            table.click(*heard[-1].point, move[1])

    tracker = tracker_for(desktop, sleep)
    adviser = Adviser(tracker, RuleOptions("safest"), lambda event: None, strict=False)
    spectator = Spectator(tracker, adviser, heard)
    loop = Loop([spectator], "safest")
    with pytest.raises(Stopped):
        loop.run(adviser)
    skin = spectator.finished_skin()
    assert {0, 1, 2, Tile.COVERED, Tile.FLAG, Tile.MINE} <= skin.tiles
    assert (len(table.points), table.keys) == (len(heard) - 1, ["f2"])
    assert BoardReader(skin, table.grid).read(lost[0]).board.count(Tile.MINE) >= 9
    assert skin.controls.steps == (F2,)
    assert assert_reads(skin, table).mine_count == LEVEL.mines
