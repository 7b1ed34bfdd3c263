"""What earlier games tell about the next: the rule of the first click, and the mine total.

Both only guide the choice of a cell. No proof rests on them.
"""

from __future__ import annotations

import contextlib
import json
import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from minebot.board import Board, Mask, Tile, count_around, with_floods
from minebot.core.files import write_atomically
from minebot.core.folders import data_folder
from minebot.desktop.ports import Window
from minebot.eyes import Observation
from minebot.playing.account import Position
from minebot.playing.events import Outcome
from minebot.rules import FirstClick, Level
from minebot.solver.odds import USUAL_DENSITY

_CONVINCED = math.log(60)
"""The log likelihood ratio from which a game is taken to open an area on every first click."""
_LIKELY = math.log(3)
_REFUTED = -12.0
"""After a first click that opened none. Only some twenty lucky ones in a row would outweigh it."""
_GAMES_KEPT = 100


class Experience:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._game = ""
        self._evidence = 0.0
        self.level: Level | None = None
        """The size and the total that the endings have shown."""
        self._is_level_sure = self._has_met_a_mine = False

    @property
    def likeliest_rule(self) -> FirstClick:
        """For a skin to begin with. Play soon corrects it."""
        if self._has_met_a_mine:
            return "any"
        return "opening" if self._evidence >= _LIKELY else "safe"

    def applied(self, position: Position, window: Window) -> Position:
        """A new game's position, with a skin that knows what the earlier games have shown."""
        seen, skin = position.seen, position.seen.skin
        if skin.rules != "classic":
            return position
        # Many games look alike, but seldom also a cell size and a place in their window.
        place = round(seen.grid.cell_size), round((seen.grid.box.top - window.box.top) / 8)
        game, stated = ascii((window.program, skin.name, *place)), skin.controls.first_click
        if game != self._game:
            self._game = game
            self._evidence = _stored().get(game, _CONVINCED * (stated == "opening"))
        rule: FirstClick = "safe" if stated == "opening" else stated
        rule = "opening" if self._evidence >= _CONVINCED else rule
        if rule != stated:
            self._say(_NEWS[rule == "opening"])
            skin = replace(skin, controls=replace(skin.controls, first_click=rule))
        level, board = self.level, seen.board
        is_wanted = level and level[1::-1] == seen.grid.shape and board.mine_count is None
        if level and is_wanted and board.assumed_mines != level.mines:
            counters = skin.counters if skin.has_proved_counter else ()
            skin = replace(skin, levels=(level, *skin.levels), counters=counters)
            board = replace(board, assumed_mines=level.mines)
        if skin is seen.skin:
            return position
        seen = replace(seen, skin=skin, board=board)
        return replace(position, reader=position.reader.changed(skin), seen=seen)

    def note_first_click(self, board: Board, clicked: Mask) -> None:
        """`board` is the first after the fresh one. Where a person clicked is not known."""
        zeros = board.tiles == 0
        if not clicked.any():
            first = np.zeros_like(zeros)
            first.flat[(zeros if zeros.any() else board.opened).argmax()] = True
            clicked = with_floods(first, zeros)
            if (clicked != board.opened).any():
                return
        if (clicked & zeros).any():
            total = board.mine_count or board.assumed_mines
            density = total / board.tiles.size if total else USUAL_DENSITY
            # Without the rule, a 0 needs luck at each of its neighbours.
            neighbours = count_around(np.ones_like(zeros))[clicked & zeros].min()
            self._keep(min(self._evidence - neighbours * math.log1p(-density), _CONVINCED))
        elif (clicked & (board.opened | board.shown_mines)).any():
            self._has_met_a_mine |= bool(board.shown_mines.any())
            self._keep(_REFUTED)

    def note_ending(self, seen: Observation, outcome: Outcome) -> None:
        """A win shows the total. A loss does if the mines that it shows satisfy every digit."""
        board, is_won = seen.board, outcome == "won"
        mines = ~board.opened if is_won else board.shown_mines | board.showing(Tile.FLAG)
        if (count_around(mines) != board.tiles)[board.opened].any():
            return
        if not is_won and (board.count(Tile.UNREADABLE) or board.count(Tile.MINE) < 3):
            return
        level, known = Level(board.width, board.height, int(mines.sum())), self.level
        # Some games show their mines one by one, so a loss may show too few.
        is_better = (
            not known or known[:2] != level[:2] or (level > known and not self._is_level_sure)
        )
        if is_won or is_better:
            self.level, self._is_level_sure = level, is_won

    def _keep(self, evidence: float) -> None:
        if evidence == self._evidence:
            return
        self._evidence = evidence = float(evidence)
        others = [each for each in _stored().items() if each[0] != self._game][-_GAMES_KEPT:]
        with contextlib.suppress(OSError):  # forgetting only means learning it again
            _file().parent.mkdir(parents=True, exist_ok=True)
            write_atomically(_file(), json.dumps(dict([*others, (self._game, evidence)])).encode())


_NEWS = (
    "The first click does not always open an area in this game, so the best start is a corner.",
    "The first click seems always to open an area in this game, so the best start is further in.",
)


def _stored() -> dict[str, float]:
    try:
        return {game: float(odds) for game, odds in json.loads(_file().read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def _file() -> Path:
    return data_folder() / "first-clicks.json"
