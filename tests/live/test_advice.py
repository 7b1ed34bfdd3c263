"""Advice and calibration that follow a person's game to its end."""

import contextlib
import json
import signal
import threading
import time

import pytest

from minebot import Board, analyze
from minebot.board import Tile
from minebot.core.controls import RestartStep
from minebot.eyes import SearchOptions, find_board
from minebot.skins.store import pick_skins, read_skins_file
from tests.support.commands import json_lines, wait_for
from tests.support.real_games import SIX_GAMES, start_game
from tests.support.seated import run_seated

pytestmark = [pytest.mark.live, pytest.mark.slow]


def collect(pipe):
    lines = []

    def read():
        with contextlib.suppress(ValueError):  # the pipe closes with the display
            lines.extend(pipe)

    threading.Thread(target=read, daemon=True).start()
    return lines


class Person:
    """Plays by a reading of their own, which no overlay has to be in the way of."""

    def __init__(self, display, name):
        self.display = display
        self.reader = find_board(display.capture(), SearchOptions(pick_skins(None)))
        self._flag_key = "ctrl" if name == "minesweeper-for-web" else None

    def open(self, cell):
        self.display.click(self.reader.grid.centre(cell))

    def flag(self, cell):
        if self._flag_key:
            x, y = self.reader.grid.centre(cell)
            self.display.xdotool("mousemove", x, y, "keydown", "ctrl", "click", 1, "keyup", "ctrl")
        else:
            self.display.click(self.reader.grid.centre(cell), 3)

    def look(self):
        self.display.xdotool("mousemove", 2, 2)
        return self.reader.read(self.display.wait_until_still())

    def play_until_mines(self, count):
        """Opens cells until so many mines are proved, and starts anew if the game ends first."""
        while True:
            seen = self.look()
            if seen.is_over:
                assert run_seated(self.display, "play", "--json", "--no-record").status == 0
                self._restart(seen)
            elif len((analysis := analyze(seen.board)).mines) >= count:
                return analysis
            else:
                self.open(analysis.move if seen.board.opened.any() else (5, 5))

    def _restart(self, seen):
        gesture = seen.skin.controls.restart[-1]
        self.display.xdotool("key", "Escape", "sleep", 0.5)
        if isinstance(gesture, str):
            self.display.xdotool("key", gesture.replace("f", "F"))
        else:
            self.display.click(gesture.on(seen.grid))
        time.sleep(1.5)


@pytest.mark.parametrize("name", [*SIX_GAMES, "minebot"])
def test_the_overlay_changes_no_reading_and_a_loss_is_told(display, name):
    start_game(display, name, "intermediate")
    person = Person(display, name)
    *flagged, fatal = person.play_until_mines(4).mines[:4]
    adviser = display.start_minebot("advise", "--overlay", "--json", "--record", "runs")
    said = collect(adviser.stdout)
    wait_for(lambda: said, "the first advice", 120)
    expected = [json.loads(said[0])["rows"]]
    for cell in flagged:
        person.flag(cell)  # and the pointer stays there
        tiles = Board.from_rows(expected[-1]).tiles.copy()
        tiles[cell] = Tile.FLAG
        expected.append(Board(tiles).rows)
        wait_for(lambda: len(said) >= len(expected), "advice on the flag")
    assert [json.loads(line)["rows"] for line in said] == expected
    person.open(fatal)
    wait_for(lambda: len(said) > len(expected), "the verdict")
    adviser.send_signal(signal.SIGINT)
    adviser.wait(60)
    (game,) = json_lines(display.minebot("replay", "last", "--record", "runs", "--json").stdout)
    assert game["outcome"] == "lost"


def test_watching_learns_a_loss_and_a_restart_and_says_so(display):
    start_game(display, "sgt-mines", "intermediate")
    person = Person(display, "sgt-mines")
    arguments = "calibrate", "mine", "--skins", "s.yaml"
    watcher = display.start_minebot(*arguments, env={"MINEBOT_NO_SHIPPED_SKINS": "1"})
    said = collect(watcher.stderr)
    wait_for(lambda: "Watching" in "".join(said), "the lesson", 120)
    *flagged, fatal = person.play_until_mines(4).mines[:4]
    for cell in flagged:
        person.flag(cell)
        person.look()
    person.open(fatal)
    wait_for(lambda: "was lost. Now start a new game" in "".join(said), "the loss")
    time.sleep(0.5)
    display.xdotool("key", "n")
    wait_for(lambda: "Saved the skin" in "".join(said), "the skin")
    skin = read_skins_file(display.folder / "s.yaml")["mine"]
    assert ({Tile.FLAG, Tile.MINE} <= skin.tiles, skin.controls.steps) == (
        True,
        (RestartStep("board", "n"),),
    )
