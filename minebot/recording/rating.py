"""Both players' moves in a Flags match, rated by hit chance, cost of a miss and luck.

Only boards were seen, and a quick player makes several moves between two of them. The moves are
rebuilt in the likeliest order: a player's hits from the surest down, then the miss.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from minebot.board import Board, Cell, Mask, cells_of, count_around, with_floods
from minebot.brain import Analysis, analyze
from minebot.core import flags_rules
from minebot.errors import BoardError
from minebot.recording.judging import steady_boards
from minebot.recording.model import Game, Moment
from minebot.rules import Flags, Player, opponent_of

_FEWEST_BOMBED_PATCHES = 3
"""Without a panel that shows the bombs, this many separate misses at once mean a bomb."""


@dataclass(frozen=True)
class Rating:
    """For a bomb, `chance` is the number of mines that it could expect."""

    step: int
    player: Player
    cell: Cell
    bomb: bool
    chance: float
    hits: int
    miss_cost: float | None

    @property
    def luck(self) -> float:
        return self.hits - self.chance


def rate(game: Game, rules: Flags) -> list[Rating]:
    match = _Match(rules)
    boards = list(steady_boards(game.moments))
    ratings: list[Rating] = []
    for step, (before, after) in enumerate(pairwise(boards)):
        if before.tiles.shape == after.tiles.shape:
            try:
                ratings += match.moves(step, game.moments[step : step + 2], before, after)
            except BoardError:
                continue  # a misread board: its moves go unrated
    return ratings


class _Match:
    def __init__(self, rules: Flags) -> None:
        self._rules = rules
        self._turn: Player | None = None
        self._has_bomb: dict[Player, bool] = dict.fromkeys(flags_rules.FLAG_OF, rules.bomb != "off")

    def moves(
        self, step: int, moments: Sequence[Moment], board: Board, after: Board
    ) -> Iterator[Rating]:
        now, then = moments
        left = board.covered & ~after.covered & (after.opened | after.shown_mines)
        known = [action for action in now.actions if left[action.cell] or action.kind == "bomb"]
        self._turn = now.panel.turn or (self._rules.me if known else self._turn)
        while left.any():
            player = self._mover(left, after)
            analysis = analyze(board, self._rules_for(player))
            if known and player == self._rules.me:
                kind, cell = known.pop(0)
                bomb = kind == "bomb"
            else:
                cell, bomb = self._likeliest_move(analysis, player, left, after, then)
            shown = self._shown_by(cell, bomb, left, after)
            yield self._rating(step, player, analysis, cell, bomb, shown & after.shown_mines)
            board, left = (
                replace(board, tiles=np.where(shown, after.tiles, board.tiles)),
                left & ~shown,
            )
            self._has_bomb[player] &= not bomb
            self._turn = player if after.shown_mines[cell] and not bomb else opponent_of(player)

    def _mover(self, left: Mask, after: Board) -> Player:
        scorers = [
            player
            for player, flag in flags_rules.FLAG_OF.items()
            if after.showing(flag)[left].any()
        ]
        if self._turn and (self._turn in scorers or after.opened[left].any()):
            return self._turn
        return scorers[0] if scorers else "red"

    def _rules_for(self, player: Player) -> Flags:
        mine, theirs = self._has_bomb[player], self._has_bomb[opponent_of(player)]
        return replace(self._rules, me=player, my_bomb=mine, their_bomb=theirs)

    def _likeliest_move(
        self, analysis: Analysis, player: Player, left: Mask, after: Board, then: Moment
    ) -> tuple[Cell, bool]:
        hits = left & after.showing(flags_rules.FLAG_OF[player])
        centre = self._bomb_centre(player, left, after, then)
        if centre:
            hits[flags_rules.bomb_area(after, centre, self._rules.bomb)] = False
            if not hits.any():
                return centre, True
        misses = left & after.opened
        cells = cells_of(hits) or cells_of(misses & (after.tiles == 0)) or cells_of(misses)
        return max(cells or cells_of(left), key=lambda cell: analysis.probabilities[cell]), False

    def _bomb_centre(self, player: Player, left: Mask, after: Board, then: Moment) -> Cell | None:
        """The area that best explains what is left, if this player has dropped their bomb."""
        still_held = then.panel.red_bomb if player == "red" else then.panel.blue_bomb
        if not self._has_bomb[player] or still_held:
            return None
        zeros = left & (after.tiles == 0)
        unflooded = left & after.opened & ~zeros & (count_around(zeros) == 0)
        if still_held is None and unflooded.sum() < _FEWEST_BOMBED_PATCHES:
            return None
        evidence = unflooded * 2 + (left & ~after.showing(flags_rules.FLAG_OF[opponent_of(player)]))
        best, most = None, 0
        for centre in product(range(after.height), range(after.width)):
            area = flags_rules.bomb_area(after, centre, self._rules.bomb)
            if evidence[area].sum() > most and not after.covered[area].any():
                best, most = centre, evidence[area].sum()
        return best

    def _shown_by(self, cell: Cell, bomb: bool, left: Mask, after: Board) -> Mask:
        struck = np.zeros_like(left)
        struck[flags_rules.bomb_area(after, cell, self._rules.bomb) if bomb else cell] = True
        return left & with_floods(struck, left & (after.tiles == 0))

    def _rating(
        self, step: int, player: Player, analysis: Analysis, cell: Cell, bomb: bool, found: Mask
    ) -> Rating:
        place = flags_rules.bomb_area(analysis.board, cell, self._rules.bomb) if bomb else cell
        chance = float(np.nansum(analysis.probabilities[place]))
        costs = None if bomb or chance == 1 else analysis.miss_cost
        cost = None if costs is None or np.isnan(costs[cell]) else float(costs[cell])
        return Rating(step, player, cell, bomb, chance, int(found.sum()), cost)
