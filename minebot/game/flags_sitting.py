"""A Flags match at the table."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell
from minebot.core import flags_rules
from minebot.core.controls import Action
from minebot.core.geometry import Pixels
from minebot.core.status import State
from minebot.game import artwork
from minebot.game.flags import FlagsGame
from minebot.game.sitting import STYLE_STEP, Button, Widget
from minebot.rules import Flags, Player

Computer = Callable[[Board, Flags], Action]

_FRAMES: tuple[Player | None, ...] = (None, "red", "blue")
_AIMED = len(_FRAMES)
_SIDES: dict[Player, int] = {"red": -1, "blue": 1}


class FlagsSitting:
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

    def play_computer(self) -> None:
        if self._computer and self.awaits_computer:
            self.game.play(self._computer(self.board, self.game.rules))

    def click(self, cell: Cell, button: Button) -> None:
        if self.awaits_computer:
            return
        if button == "left":
            self.game.play(Action("bomb" if self.armed else "open", cell))
        self.armed = False

    def key(self, name: str) -> None:
        if name == "b":
            self._toggle_bomb(self.game.turn)
        elif name == "escape":
            self.armed = False

    def looks(self, pointer: Cell | None, pressed: bool) -> NDArray[np.int16]:
        tiles = self.game.field.tiles
        looks = tiles.astype(np.int16)
        for player, cell in self.game.last_moves.items():
            looks[cell] = tiles[cell] + STYLE_STEP * _FRAMES.index(player)
        if pointer and self.armed:
            for cell in self.game.bomb_cells(pointer):
                looks[cell] = tiles[cell] + STYLE_STEP * _AIMED
        return looks

    def sprite(self, cell_size: int, look: int) -> Pixels:
        style, tile = divmod(look, STYLE_STEP)
        return artwork.flags_tile(cell_size, tile, _FRAMES[style % _AIMED], style == _AIMED)

    def widgets(self, cell_size: int, seconds: int, restart: Callable[[], None]) -> list[Widget]:
        widgets = [
            Widget(-0.6875, artwork.readout(cell_size, f"{self.game.mines_left:03}")),
            Widget(1.5, artwork.face(cell_size, self._mood()), restart),
        ]
        for player, side in _SIDES.items():
            bomb = artwork.bomb_button(cell_size, self._bomb_look(player))
            widgets += [
                Widget(7.375 * side, artwork.turn_lamp(cell_size, player, self._lamp_look(player))),
                Widget(
                    5.1875 * side, artwork.score_card(cell_size, player, self.game.scores[player])
                ),
                Widget(3 * side, bomb, partial(self._toggle_bomb, player)),
            ]
        return widgets

    def verdict(self) -> dict[str, object]:
        outcome = self.state if self.game.winner else "drawn"
        return {"outcome": outcome, "winner": self.game.winner, "scores": dict(self.game.scores)}

    def _mood(self) -> State:
        """Between two people, either one's win is good news."""
        return "won" if self.game.over and not self._computer else self.state

    def _lamp_look(self, player: Player) -> artwork.LampLook:
        if self.game.over:
            return "winner" if self.game.winner == player else "off"
        return "turn" if self.game.turn == player else "off"

    def _bomb_look(self, player: Player) -> artwork.BombLook:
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
