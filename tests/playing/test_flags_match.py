from dataclasses import replace

import pytest

from minebot.board import Board
from minebot.brain import FlagsAnalysis
from minebot.game.baselines import opponent
from minebot.game.table import Table
from minebot.playing.events import Step
from minebot.playing.outcome import by_score
from minebot.playing.tactics import RuleOptions
from minebot.rules import FLAGS_LEVEL, Flags
from tests.support.in_memory import Session, built_in_skin

pytestmark = pytest.mark.slow


def test_a_match_whose_mines_are_shared_evenly_is_drawn():
    board = Board.from_rows(["R1001B", "110011"], 2)
    assert by_score(board, "red").outcome == by_score(board, "blue").outcome == "drawn"


class SlowOpponent(Table):
    """Makes the computer's moves one at a time between looks, and counts clicks out of turn."""

    looks = 0
    wasted_clicks = 0

    def draw(self):
        self.looks += 1
        if self.looks % 3 == 0:
            self.play_computer()
        return super().draw()

    def click(self, x, y, button="left"):
        before = self.board
        super().click(x, y, button)
        self.wasted_clicks += bool(self.picture.cell_at((x, y))) and self.board == before


@pytest.mark.parametrize(("me", "reads_the_turn"), [("red", True), ("red", False), ("blue", False)])
def test_waits_for_its_turn_and_drops_its_bomb(me, reads_the_turn, monkeypatch):
    eager = property(lambda self: self.rules.my_bomb and self.board.opened.any())
    monkeypatch.setattr(FlagsAnalysis, "bomb", eager)
    rules, skin = Flags(me, bomb="always"), built_in_skin("minebot-flags")
    table = SlowOpponent(
        FLAGS_LEVEL, rules, 3, cell_size=16, computer=opponent("easy", 3), paced=True
    )
    skin = skin if reads_the_turn else replace(skin, indicators=())
    session = Session(table, skin, RuleOptions(me=me, bomb="always"))
    (result,) = session.play()
    assert result.outcome == table.verdicts[0]["outcome"]
    assert table.wasted_clicks == 0
    assert [kind for step in session.of_kind(Step) for kind, _ in step.actions].count("bomb") == 1
