"""Which windows belong to the game, on a desktop that is only a list of them."""

from types import SimpleNamespace

import pytest

from minebot.core.controls import Controls
from minebot.core.geometry import Box, Grid
from minebot.desktop.brake import Brake
from minebot.desktop.game_window import GameWindow
from minebot.desktop.ports import Pointer, Window
from minebot.hands import Hands

GAME = Window(1, 1, Box(100, 100, 200, 260), "mines")
GRID = Grid.even(Box(120, 150, 160, 160), 8, 8)


class Windows(list):
    """The last one is on top, and has the focus."""

    def at(self, point):
        return next((each for each in reversed(self) if each.box.contains(point)), None)

    def focused(self):
        return self[-1]

    def state_of(self, window):
        return "shown" if window.id in [each.id for each in self] else "closed"

    def activate(self, window):
        self.append(self.pop(self.index(window)))

    def pointer(self):
        return Pointer((0, 0))


def attached(*others):
    game = GameWindow(Windows([GAME]))
    game.attach(GRID)
    assert game.has_focus()
    game.windows.extend(others)
    return game


@pytest.mark.parametrize(
    ("program", "is_between_games", "is_followed"),
    [("mines", True, True), ("mines", False, False), ("editor", True, False)],
)
def test_only_its_own_program_may_reopen_the_window_between_games(
    program, is_between_games, is_followed
):
    other = Window(2, 2, Box(400, 300, 200, 260), program)
    game = attached(other)
    game.windows.remove(GAME)
    assert game.follow(is_between_games) is is_followed
    assert game.window == (other if is_followed else GAME)
    assert game.grid == (GRID.moved(300, 200) if is_followed else GRID)


def test_a_message_box_with_no_owner_is_the_games_if_its_program_is():
    box = Box(110, 180, 180, 90)
    ours, theirs = attached(Window(2, 2, box, "mines")), attached(Window(2, 2, box, "editor"))
    assert (ours.second_window().id, ours.obstacle()) == (2, None)
    assert theirs.second_window() is None
    assert "covered by another window" in theirs.obstacle()


@pytest.mark.parametrize("board", [GRID.box, Box(100, 150, 160, 160), Box(100, 160, 200, 200)])
def test_the_pointer_is_parked_in_the_window_and_off_the_board(board):
    moves = []
    hands = Hands(SimpleNamespace(move=moves.append), Windows([GAME]), Brake())
    hands.attach(Grid.even(board, 8, 8), Controls())
    hands.park()
    assert GAME.box.contains(moves[-1])
    assert not board.contains(moves[-1])
