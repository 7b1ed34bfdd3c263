import pytest

from minebot.board import cells_of
from minebot.desktop.simulated import SimulatedDesktop
from minebot.eyes import SearchOptions
from minebot.game.table import Table
from minebot.playing.events import BoardGone, GameEnded, GameStarted, Step
from minebot.playing.tracker import BoardTracker
from minebot.rules import LEVELS, Classic, Level
from tests.support.in_memory import Session, follow

pytestmark = pytest.mark.usefixtures("own_clock")


def test_each_position_is_told_once_from_game_to_game_and_level_to_level():
    table = Table(LEVELS["beginner"], Classic("opening"), 4, cell_size=16)
    session = Session(table)

    def lose():
        table.click(*table.grid.centre(cells_of(table.session.game.field.mines)[0]))

    script = [
        lambda: table.click(*table.grid.centre((4, 4))),
        lambda: None,
        lose,
        table.new_game,
        lambda: table.resize(Level(20, 12, 30), 16),
    ]
    follow(session, script)
    steps = session.of_kind(Step)
    assert [(step.game, step.seen.state, step.seen.board.width) for step in steps] == [
        (1, "fresh", 9),
        (1, "playing", 9),
        (1, "lost", 9),
        (2, "fresh", 9),
        (3, "fresh", 20),
    ]
    assert steps[-1].seen.board.mine_count == 30
    assert not any(step.actions for step in steps)
    assert session.of_kind(GameEnded)[0].result.outcome == "lost"


def test_a_game_with_no_skin_is_followed_from_its_fresh_board():
    table = Table(LEVELS["beginner"], Classic("opening"), 4, cell_size=24)
    session = Session(table)
    session.tracker = BoardTracker(session.desk.desktop, SearchOptions([]), session.loop.say)
    session.tracker.wait_for_board(0)
    follow(session, [lambda: table.click(*table.grid.centre((4, 4))), lambda: None])
    last = session.of_kind(Step)[-1].seen
    assert last.state == "playing"
    assert cells_of(last.board.tiles < 2) == cells_of(table.board.tiles < 2)


def test_advice_is_withdrawn_while_the_board_is_hidden():
    class Hideable(Table):
        is_hidden = False

        def draw(self):
            return super().draw() * (not self.is_hidden)

    table = Hideable(LEVELS["beginner"], Classic("opening"), 4, cell_size=16)
    table.click(*table.grid.centre((4, 4)))
    session = Session(table)
    follow(session, [lambda hide=hide: setattr(table, "is_hidden", hide) for hide in (True, False)])
    kinds = [type(event) for event in session.events]
    assert kinds == [GameStarted, Step, BoardGone, Step, GameEnded]


def test_nothing_is_read_while_a_button_is_held():
    class Holding(SimulatedDesktop):
        def pointer(self):
            return super().pointer()._replace(held=frozenset({"left"}))

    table = Table(LEVELS["beginner"], cell_size=16)
    session = Session(table, desk=Holding(table))
    follow(session, [])
    assert session.events == []
