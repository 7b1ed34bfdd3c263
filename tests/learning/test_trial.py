"""Learning by playing and by watching, on the built-in game in memory and a clock of our own."""

import time

import numpy as np
import pytest

from minebot.board import Tile, cells_of
from minebot.controls import Controls
from minebot.desktop.brake import Brake
from minebot.desktop.listening import Input
from minebot.desktop.memory import MemoryDesktop
from minebot.errors import Stopped
from minebot.eyes import View
from minebot.game.table import Table
from minebot.geometry import Frame
from minebot.hands import Hands
from minebot.learning.camera import Camera
from minebot.learning.teaching import blank_skin
from minebot.learning.trial import Trial
from minebot.learning.watching import Spectator
from minebot.rules import Classic, Level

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


def play_to_learn(table, brake=None, show_restart=None):
    desktop, brake = MemoryDesktop(table), brake or Brake()
    hands = Hands(desktop, desktop, brake)
    hands.hold(table.grid, Controls())
    camera = Camera(desktop, table.grid, brake.sleep)
    return Trial(blank_skin("new"), hands, camera, lambda _: None, show_restart).run()


def assert_reads(skin, table):
    board = View(skin, table.grid).read(Frame(table.draw())).board
    sure = board.tiles != Tile.UNREADABLE
    assert np.array_equal(board.tiles[sure], table.board.tiles[sure])
    assert sure.mean() > 0.95
    return board


def test_playing_learns_the_tiles_the_controls_and_the_total():
    table = Watched()
    skin = play_to_learn(table)
    assert {0, 1, 2, Tile.COVERED, Tile.FLAG, Tile.MINE, Tile.WRONG_FLAG} <= skin.tiles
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


@pytest.mark.parametrize(("shown", "kept"), [("n", ("n",)), ("q", ())])
def test_a_restart_that_the_person_shows_is_kept_if_it_works_again(shown, kept):
    table = Watched(restart_key="n")

    def show(is_new, _):
        assert not is_new()
        table.key("n")
        assert is_new()
        return [shown]

    assert play_to_learn(table, show_restart=show).controls.restart == kept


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


def test_watching_learns_from_a_persons_game_without_any_input():
    table, heard = Watched(), []
    desktop = MemoryDesktop(table)

    def moves():
        yield (4, 4), "left"
        mines = table.sitting.game.field.mines
        yield cells_of(mines)[0], "right"
        for _ in range(6):
            yield cells_of(table.board.covered & ~mines)[0], "left"
        yield cells_of(mines)[-1], "left"

    person, looks = moves(), iter(range(10**6))

    def sleep(seconds):
        time.sleep(seconds)
        if next(looks) % 12 == 0 and (move := next(person, None)):
            heard.append(Input(move[1], point=table.grid.centre(move[0])))
            table.click(*heard[-1].point, move[1])

    camera = Camera(desktop, table.grid, sleep)
    spectator = Spectator(blank_skin("new"), camera, desktop, heard, "f8")
    skin = spectator.watch(lambda _: None)
    assert spectator.saw_the_end
    assert {0, 1, 2, Tile.COVERED, Tile.FLAG, Tile.MINE} <= skin.tiles
    assert (len(table.points), table.keys) == (len(heard), [])
    assert_reads(skin, table)
