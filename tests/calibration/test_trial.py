"""Learning by playing and by watching, on the built-in game in memory and a clock of our own."""

import time

import numpy as np
import pytest

from minebot.board import Tile, cells_of
from minebot.calibration.by_playing import Trial
from minebot.calibration.by_watching import Spectator
from minebot.core.geometry import Box, Frame
from minebot.desktop.brake import Brake
from minebot.desktop.listening import Input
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

pytestmark = pytest.mark.slow
LEVEL = Level(10, 9, 12)


@pytest.fixture(autouse=True)
def _sleep_takes_no_time(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: now.append(now.pop() + 3 * seconds))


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
    """A person who approves of no control, and may show one."""

    def __init__(self, shows):
        self.shows = shows

    def approves(self, box, question):
        return False


def tracker_for(desktop, sleep):
    tracker = BoardTracker(desktop.desktop, SearchOptions([]), lambda _: None, sleep)
    tracker.wait_for_board(0)
    return tracker


def play_to_learn(table, brake=None, ask=None, desktop=None):
    desktop, brake = desktop or SimulatedDesktop(table), brake or Brake()
    hands = Hands(desktop, desktop, brake)
    return Trial(tracker_for(desktop, brake.sleep), hands, ask and Helper(ask)).run()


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
    assert (skin.controls.flag, skin.controls.restart) == (("right-click",), ("f2",))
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
    assert skin.controls.restart == ()
    assert {0, 1, 2, Tile.COVERED, Tile.FLAG} <= skin.tiles


def test_a_first_click_that_loses_with_no_restart_is_named_as_the_cause():
    table = Table(Level(9, 9, 30), Classic("any"), seed=1, cell_size=22)
    table.key = lambda name: None
    with pytest.raises(MinebotError, match="found no way to start another"):
        play_to_learn(table)


@pytest.mark.parametrize(("shown", "kept"), [("n", ("n",)), ("q", ())])
def test_a_restart_that_the_person_shows_is_kept_if_it_works_again(shown, kept):
    table = Watched(restart_key="n")

    def show(task, is_done):
        assert not is_done()
        table.key("n")
        assert is_done()
        return [shown]

    assert play_to_learn(table, ask=show).controls.restart == kept


def test_no_key_is_tried_on_a_dialog_and_the_restart_is_known_by_then():
    table = Watched()
    desktop = WithDialog(table)
    skin = play_to_learn(table, desktop=desktop)
    assert desktop.has_dialog
    assert set(table.keys) == {"f2"}
    assert skin.controls.restart == ("f2",)
    assert Tile.MINE in skin.tiles


def test_the_person_shows_how_a_dialog_is_closed():
    table = Watched()
    desktop = WithDialog(table)

    def show(task, is_done):
        assert (task, is_done()) == ("close the game's dialog and start a new game", False)
        desktop.key_down("return")
        desktop.key_down("f2")
        assert is_done()
        return ["return", "f2"]

    skin = play_to_learn(table, ask=show, desktop=desktop)
    assert (skin.controls.dismiss, table.state) == (("return",), "fresh")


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
    table, heard = game(), []
    desktop = SimulatedDesktop(table)

    def moves():
        yield (4, 4), "left"
        mines = table.session.game.field.mines
        for cell in cells_of(mines)[:3]:
            yield cell, "right"
        for _ in range(6):
            yield cells_of(table.board.covered & ~mines)[0], "left"
        yield cells_of(mines)[-1], "left"

    person, looks = moves(), iter(range(10**6))

    def sleep(seconds):
        time.sleep(seconds)
        if spectator.has_seen_enough:
            raise Stopped
        if next(looks) % 12 == 0 and (move := next(person, None)):
            heard.append(Input(move[1], point=table.grid.centre(move[0])))
            table.click(*heard[-1].point, move[1])

    tracker = tracker_for(desktop, sleep)
    spectator = Spectator(tracker, heard)
    loop = Loop([spectator], "safest")
    with pytest.raises(Stopped):
        loop.run(Adviser(tracker, RuleOptions("safest"), loop.emit, strict=False))
    skin = spectator.finished_skin()
    assert {0, 1, 2, Tile.COVERED, Tile.FLAG, Tile.MINE} <= skin.tiles
    assert (len(table.points), table.keys) == (len(heard), [])
    assert BoardReader(skin, table.grid).read(Frame(table.draw())).board.count(Tile.MINE) >= 9
    table.key("f2")
    assert assert_reads(skin, table).mine_count == LEVEL.mines
