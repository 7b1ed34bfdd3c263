"""One game on the table: how it looks, and what the mouse does to it.

This is the only place where the built-in game tells classic from Flags.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell
from minebot.core import flags_rules
from minebot.core.controls import Action
from minebot.core.geometry import Pixels
from minebot.core.status import State
from minebot.game import artwork
from minebot.game.classic import ClassicGame, Drill
from minebot.game.flags import FlagsGame
from minebot.game.scoring import three_bv
from minebot.rules import Flags, Player

Button = Literal["left", "middle", "right"]

STYLE_STEP = 32
"""A cell's sprite id is its tile plus a multiple of this, for the style in which it is drawn."""
_LONGEST_TIME = 99 * 60 + 59
_STATUS: dict[State, str] = {
    "fresh": "Click a cell to begin.",
    "playing": "Right click flags. Click a number to open around it.",
    "won": "You won! F2 starts a new game.",
    "lost": "That was a mine. H says why, and U undoes it.",
}
Computer = Callable[[Board, Flags], Action]
_FRAMES: tuple[Player | None, ...] = (None, "red", "blue")
_AIMED = len(_FRAMES)
_SIDES: dict[Player, int] = {"red": -1, "blue": 1}


class Widget(NamedTuple):
    """A sprite in the header. `x` is its centre, in cells from the middle of the board."""

    x: float
    sprite: Pixels
    on_click: Callable[[], None] | None = None


class Session(Protocol):
    """One game at the table: how it looks, and what the mouse does to it."""

    header_cells: int
    """How wide the header is."""

    @property
    def board(self) -> Board: ...

    @property
    def state(self) -> State: ...

    @property
    def status(self) -> str:
        """A line for the person."""

    @property
    def awaits_computer(self) -> bool: ...

    def play_computer(self) -> Action | None:
        """Make one move for the computer."""

    def click(self, cell: Cell, button: Button) -> Action | None:
        """What the click meant, even if it changed nothing."""

    def undo(self) -> bool:
        """Take back the move that lost, if there is one."""

    @property
    def game(self) -> ClassicGame | FlagsGame: ...

    def key(self, name: str) -> None: ...

    def sprite_ids(self, pointer: Cell | None, pressed: bool) -> NDArray[np.int16]:
        """Each cell's sprite id, with the pointer over the given cell."""

    def sprite(self, cell_size: int, sprite_id: int) -> Pixels: ...

    def widgets(
        self, cell_size: int, seconds: int, restart: Callable[[], None]
    ) -> list[Widget]: ...

    def verdict(self, seconds: float, clicks: int) -> dict[str, object]:
        """The result of the finished game."""


class ClassicSession:
    header_cells = 9
    awaits_computer = False

    def __init__(self, game: ClassicGame) -> None:
        self.game = game
        self.flag_mode = False

    @property
    def board(self) -> Board:
        return self.game.board

    @property
    def state(self) -> State:
        return self.game.state

    @property
    def status(self) -> str:
        return _STATUS[self.state]

    def play_computer(self) -> None:
        """The classic game has no opponent."""

    def click(self, cell: Cell, button: Button) -> Action:
        is_open = self.game.field.tiles[cell] <= 8
        if button == "right" or (button == "left" and self.flag_mode and not is_open):
            action = Action("mark", cell)
        else:
            action = Action("chord" if is_open or button == "middle" else "open", cell)
        self.game.play(action)
        return action

    def undo(self) -> bool:
        can_undo = self.game.before_loss is not None
        self.game.undo()
        return can_undo

    def key(self, name: str) -> None:
        if name == "f":
            self._switch_mode()

    def sprite_ids(self, pointer: Cell | None, pressed: bool) -> NDArray[np.int16]:
        field = self.game.field
        stressed = self.game.exploded
        if pointer and pressed and not self.game.over:
            reach = field.around(pointer) if 1 <= field.tiles[pointer] <= 8 else [pointer]
            stressed = [cell for cell in reach if field.is_covered(cell)]
        sprite_ids = field.tiles.astype(np.int16)
        for cell in stressed:
            sprite_ids[cell] += STYLE_STEP
        return sprite_ids

    def sprite(self, cell_size: int, sprite_id: int) -> Pixels:
        return artwork.classic_tile(cell_size, sprite_id % STYLE_STEP, sprite_id >= STYLE_STEP)

    def widgets(self, cell_size: int, seconds: int, restart: Callable[[], None]) -> list[Widget]:
        clock = "{}:{:02}".format(*divmod(min(seconds, _LONGEST_TIME), 60))
        counter = f"{max(self.game.mines_left, -9999):03}"
        return [
            Widget(-3.0625, artwork.readout(cell_size, counter)),
            Widget(-0.75, artwork.face(cell_size, self.state), restart),
            Widget(0.75, artwork.flag_switch(cell_size, self.flag_mode), self._switch_mode),
            Widget(3.0625, artwork.readout(cell_size, clock, "#aab4cf")),
        ]

    def verdict(self, seconds: float, clicks: int) -> dict[str, object]:
        mines = self.game.field.mines
        cleared = three_bv(mines, self.board.opened)
        return {
            "outcome": self.state,
            "3bv": three_bv(mines),
            "3bv_per_second": cleared / seconds if seconds else None,
            "efficiency": cleared / clicks if clicks else None,
        }

    def _switch_mode(self) -> None:
        self.flag_mode = not self.flag_mode


class DrillSession(ClassicSession):
    def __init__(self, game: Drill, pattern: str) -> None:
        super().__init__(game)
        self._pattern = pattern

    @property
    def status(self) -> str:
        if self.game.over:
            return f"{'Right' if self.state == 'won' else 'Not proved safe'}. F2 gives the next."
        return f"Drill, {self._pattern}: open a cell that is proved safe."

    def verdict(self, seconds: float, clicks: int) -> dict[str, object]:
        return {"outcome": self.state, "drill": self._pattern}


class FlagsSession:
    """`me` is the person's colour. Without a `computer`, the mouse moves for both players."""

    header_cells = 16

    def __init__(self, game: FlagsGame, me: Player, computer: Computer | None) -> None:
        self.game = game
        self.armed = False
        self._me = me
        self._computer = computer

    @property
    def board(self) -> Board:
        return self.game.board

    @property
    def state(self) -> State:
        if self.game.over:
            return "won" if self.game.winner == self._me else "lost"
        return "playing" if self.game.last_moves else "fresh"

    @property
    def status(self) -> str:
        game = self.game
        if game.over:
            result = f"{game.winner.title()} wins" if game.winner else "A draw"
            scores = " to ".join(map(str, sorted(game.scores.values(), reverse=True)))
            return f"{result}, {scores}. F2 starts a new game."
        if self.awaits_computer:
            return f"{game.turn.title()}, the computer, is thinking."
        if self.armed:
            return "Click the centre of the area to bomb."
        goal = flags_rules.mines_to_win(game.field.level.mines)
        return f"{game.turn.title()} to move: find a mine. The first to {goal} wins."

    @property
    def awaits_computer(self) -> bool:
        return self._computer is not None and self.game.turn != self._me and not self.game.over

    def play_computer(self) -> Action | None:
        if not (self._computer and self.awaits_computer):
            return None
        self.game.play(action := self._computer(self.board, self.game.rules))
        return action

    def click(self, cell: Cell, button: Button) -> Action | None:
        action, self.armed = Action("bomb" if self.armed else "open", cell), False
        if self.awaits_computer or button != "left":
            return None
        self.game.play(action)
        return action

    def undo(self) -> bool:
        return False

    def key(self, name: str) -> None:
        if name == "b":
            self._toggle_bomb(self.game.turn)
        elif name == "escape":
            self.armed = False

    def sprite_ids(self, pointer: Cell | None, pressed: bool) -> NDArray[np.int16]:
        tiles = self.game.field.tiles
        sprite_ids = tiles.astype(np.int16)
        for player, cell in self.game.last_moves.items():
            sprite_ids[cell] = tiles[cell] + STYLE_STEP * _FRAMES.index(player)
        if pointer and self.armed:
            for cell in self.game.bomb_cells(pointer):
                sprite_ids[cell] = tiles[cell] + STYLE_STEP * _AIMED
        return sprite_ids

    def sprite(self, cell_size: int, sprite_id: int) -> Pixels:
        style, tile = divmod(sprite_id, STYLE_STEP)
        return artwork.flags_tile(cell_size, tile, _FRAMES[style % _AIMED], style == _AIMED)

    def widgets(self, cell_size: int, seconds: int, restart: Callable[[], None]) -> list[Widget]:
        widgets = [
            Widget(-0.6875, artwork.readout(cell_size, f"{self.game.mines_left:03}")),
            Widget(1.5, artwork.face(cell_size, self._mood()), restart),
        ]
        for player, side in _SIDES.items():
            bomb = artwork.bomb_button(cell_size, self._bomb_state(player))
            widgets += [
                Widget(
                    7.375 * side, artwork.turn_lamp(cell_size, player, self._lamp_state(player))
                ),
                Widget(
                    5.1875 * side, artwork.score_card(cell_size, player, self.game.scores[player])
                ),
                Widget(3 * side, bomb, partial(self._toggle_bomb, player)),
            ]
        return widgets

    def verdict(self, seconds: float, clicks: int) -> dict[str, object]:
        outcome = self.state if self.game.winner else "drawn"
        return {"outcome": outcome, "winner": self.game.winner, "scores": dict(self.game.scores)}

    def _mood(self) -> State:
        """Between two people, either one's win is good news."""
        return "won" if self.game.over and not self._computer else self.state

    def _lamp_state(self, player: Player) -> artwork.LampState:
        if self.game.over:
            return "winner" if self.game.winner == player else "off"
        return "turn" if self.game.turn == player else "off"

    def _bomb_state(self, player: Player) -> artwork.BombState:
        if not self.game.has_bomb[player]:
            return "spent"
        if not self._may_arm(player):
            return "held"
        return "armed" if self.armed else "ready"

    def _may_arm(self, player: Player) -> bool:
        return player == self.game.turn and self.game.may_bomb and not self.awaits_computer

    def _toggle_bomb(self, player: Player) -> None:
        if self._may_arm(player):
            self.armed = not self.armed
