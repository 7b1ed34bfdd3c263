"""Help on request, the quiet mode and the word after a loss, as a person's game is followed."""

import io
from dataclasses import replace

import pytest

from minebot.brain import analyze
from minebot.core.geometry import Frame
from minebot.display.advice import AdviceOptions
from minebot.display.presenter import Presenter
from minebot.display.terminal import Terminal
from minebot.eyes import BoardReader
from minebot.game.table import Table
from minebot.playing.events import Step
from minebot.rules import Level
from tests.recording.runs import layout
from tests.support.in_memory import shipped_skin

MINES = layout("*.......*", "..*......", ".*.*..*..", ".........", ".........")
OPENING, SAFE, MINE = (4, 4), (2, 2), (0, 0)


class Watched:
    def __init__(self, level="odds", mines=MINES, **options):
        self.table, self.output = Table(Level(9, 5, 6), layout=mines), io.StringIO()
        self.presenter = Presenter(AdviceOptions(level), Terminal(self.output), print, **options)
        self.reader = BoardReader(shipped_skin("minebot"), self.table.grid)
        self.play()

    def play(self, cell=None, button="left"):
        """What is said after the click."""
        if cell:
            self.table.click(*self.table.grid.centre(cell), button)
        seen = replace(self.reader.read(Frame(self.table.draw())), board=self.table.board)
        analysis = None if seen.is_over else analyze(seen.board)
        return self._said(lambda: self.presenter(Step(1, 0, seen, analysis)))

    def ask(self):
        return self._said(self.presenter.step_help)

    def _said(self, action):
        start = self.output.tell()
        action()
        return self.output.getvalue()[start:]


def test_one_key_steps_through_every_kind_of_help():
    game = Watched("nothing")
    assert game.play(OPENING) == ""
    hint, answer, odds, nothing = (game.ask() for _ in range(4))
    assert ("Look at" in hint, "is safe" in hint) == (True, False)
    assert ("is safe" in answer, "%" in answer) == (True, False)
    assert ("is safe" in odds, "%" in odds) == (True, True)
    assert nothing == ""


def test_the_quiet_mode_speaks_only_after_a_mistake():
    game = Watched("nothing", is_quiet=True)
    assert game.play(OPENING) == ""
    assert "Look at" in game.ask()
    assert "A wrong flag" in game.play(SAFE, "right")
    assert game.play(SAFE, "right") == ""
    assert game.play(SAFE) == ""
    assert "You were lucky. Guessed row 1, column 2" in game.play((0, 1))


@pytest.mark.parametrize(
    ("first", "verdict", "shows_safe"),
    [(OPENING, "That was avoidable.", True), ((0, 7), "That was bad luck.", False)],
)
def test_a_loss_is_put_down_to_luck_or_to_what_was_safe(first, verdict, shows_safe):
    game = Watched()
    game.play(first)
    said = game.play(MINE)
    assert f"{verdict} Guessed row 1, column 1" in said
    assert ("is safe" in said) == shows_safe
