"""The seam between classic and Flags rules: whose turn it is, who has won, and what to click."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, cells_of, count_around, with_floods
from minebot.brain import Analysis, Strategy
from minebot.core import flags_rules
from minebot.core.controls import Action
from minebot.core.rulebook import implied_rules
from minebot.core.status import Panel
from minebot.eyes import Observation
from minebot.rules import BombRule, Classic, FirstClick, Flags, Player, Rules, RulesName
from minebot.skins.model import Skin

_FEW_MINES = 5


@dataclass(frozen=True)
class RuleOptions:
    """What the person said about the rules. Where they said nothing, the skin and screen decide."""

    strategy: Strategy = "best"
    rules_name: RulesName | None = None
    first_click: FirstClick | None = None
    me: Player | None = None
    my_bomb: bool | None = None
    their_bomb: bool | None = None
    bomb: BombRule = "behind"
    mines: int | None = None
    style: str = "plain"

    def rules_for(self, board: Board, skin: Skin | None = None, panel: Panel = Panel()) -> Rules:  # noqa: B008
        implied = skin.rules if skin else implied_rules(board)
        if (self.rules_name or implied) == "classic":
            return Classic(self.first_click or (skin.controls.first_click if skin else "safe"))
        me = self.me or panel.turn or "red"
        shown = (panel.red_bomb, panel.blue_bomb)
        mine, theirs = shown if me == "red" else shown[::-1]
        return Flags(me, _has(self.my_bomb, mine), _has(self.their_bomb, theirs), self.bomb)

    def with_defaults(self, stated: Flags | None) -> RuleOptions:
        """With what a file states, wherever the person has said nothing."""
        if stated is None:
            return self
        unsaid = (key for key in vars(stated) if vars(self)[key] == vars(RuleOptions())[key])
        values = {key: vars(stated)[key] for key in unsaid}
        return replace(self, rules_name=self.rules_name or "flags", **values)

    def tactics_for(self, seen: Observation, playing: bool) -> Tactics:
        """A fresh memory for one game. `playing` is false when we only advise."""
        if isinstance(self.rules_for(seen.board, seen.skin), Classic):
            return ClassicTactics(self, self.style == "efficient")
        return FlagsTactics(replace(self, me=self.me or "red") if playing else self, playing)


class Tactics(Protocol):
    must_settle: bool
    """Whether the picture may go on changing although our own click has plainly arrived."""
    is_efficient: bool

    def rules(self, seen: Observation) -> Rules: ...

    def is_my_turn(
        self, seen: Observation, before: Observation | None, sent: Sequence[Action]
    ) -> bool: ...

    def plan(self, analysis: Analysis, avoid: Collection[Cell]) -> list[Action]:
        """What can be sent without looking in between, leaving out the cells to `avoid`."""


@dataclass
class ClassicTactics:
    rule_options: RuleOptions
    is_efficient: bool
    must_settle: bool = False

    def rules(self, seen: Observation) -> Rules:
        return self.rule_options.rules_for(seen.board, seen.skin)

    def is_my_turn(
        self, seen: Observation, before: Observation | None, sent: Sequence[Action]
    ) -> bool:
        return True

    def plan(self, analysis: Analysis, avoid: Collection[Cell]) -> list[Action]:
        if not analysis.safe:
            move = analysis.move
            if move in avoid and analysis.board.covered.all():  # any first click will do
                others = (cell for cell in cells_of(analysis.board.covered) if cell not in avoid)
                move = min(others, key=lambda cell: math.dist(cell, move or cell), default=None)
            return [] if move is None or move in avoid else [Action("open", move)]
        board = analysis.board
        proved_mines = analysis.probabilities == 1
        safe = board.covered & (analysis.probabilities == 0)
        for cell in avoid:
            safe[cell] = False
        may_be_zero = safe & (count_around(proved_mines) == 0)
        maybe_zeros = cells_of(may_be_zero)
        # The cells beside those can wait a round: an opening may clear them for free.
        digits = cells_of(safe & ~may_be_zero & (count_around(may_be_zero) == 0))
        # A zero may clear a cell before we click it, and a click on a digit chords in some games.
        # That is harmless only while every flag is right and the game goes on.
        if is_near_the_end(analysis) or (board.showing(Tile.FLAG) & ~proved_mines).any():
            maybe_zeros = maybe_zeros[:1]
        return [Action("open", cell) for cell in digits + _apart(maybe_zeros)]


@dataclass
class FlagsTactics:
    rule_options: RuleOptions
    playing: bool
    must_settle: bool = True
    is_efficient: bool = False
    my_turn: bool | None = None
    _bomb_dropped: bool = False

    def rules(self, seen: Observation) -> Flags:
        rules = self.rule_options.rules_for(seen.board, seen.skin, seen.panel)
        assert isinstance(rules, Flags)
        out_of_reach = self.playing and seen.skin.controls.bomb_button(rules.me) is None
        return replace(rules, my_bomb=False) if out_of_reach or self._bomb_dropped else rules

    def is_my_turn(
        self, seen: Observation, before: Observation | None, sent: Sequence[Action]
    ) -> bool:
        rules = self.rules(seen)
        if before is None:
            # Until the first miss, whoever started is still on. After it, there is no telling.
            starter = "blue" if seen.board.count(Tile.BLUE) else "red"
            self.my_turn = rules.me == starter or bool(seen.board.opened.any())
        elif seen.board != before.board:
            self._bomb_dropped |= any(action.kind == "bomb" for action in sent)
            self.my_turn = _turn_after(before.board, seen.board, sent, rules)
        turn = seen.panel.turn
        return bool(self.my_turn) if turn is None else turn == rules.me

    def plan(self, analysis: Analysis, avoid: Collection[Cell]) -> list[Action]:
        if analysis.move is None or analysis.move in avoid:
            return []
        return [Action("bomb" if analysis.bomb else "open", analysis.move)]


def is_near_the_end(analysis: Analysis) -> bool:
    """Whether so few mines are left to place that one opening may win the game."""
    return bool(np.nansum(analysis.probabilities % 1) < _FEW_MINES)


def kept_for_last(analysis: Analysis, clicked: Mask | np.bool_ = np.False_) -> Cell | None:
    """A safe cell that no opening will reach, and whose digit tells the least.

    While it is covered the game cannot be won, so any ending is a loss. Opened last, it wins.
    """
    board, chances = analysis.board, analysis.probabilities
    is_digit = count_around(chances == 1) > 0
    may_be_zero = ~board.opened & (chances < 1) & ~is_digit
    cost = 2 * count_around(chances % 1 > 0) + count_around(may_be_zero)
    cells = cells_of(board.showing(Tile.COVERED) & (chances == 0) & is_digit & ~clicked)
    return min(cells, key=lambda cell: cost[cell], default=None)


def _has(said: bool | None, shown: bool | None) -> bool:
    return said is not False and (shown is not False or said is True)


def _apart(cells: list[Cell]) -> list[Cell]:
    """Those that touch no earlier one: the rest may well be cleared for free."""
    chosen: dict[Cell, None] = {}
    for row, column in cells:
        earlier = (
            (row - 1, column - 1),
            (row - 1, column),
            (row - 1, column + 1),
            (row, column - 1),
        )
        if not any(cell in chosen for cell in earlier):
            chosen[row, column] = None
    return list(chosen)


def _turn_after(before: Board, now: Board, sent: Sequence[Action], rules: Flags) -> bool:
    """Whether it is our turn, told from the board: only a miss opens cells, and it ends a turn."""
    opened = now.opened & ~before.opened
    aimed = np.zeros_like(opened)
    for kind, cell in sent:
        aimed[flags_rules.bomb_area(now, cell, rules.bomb) if kind == "bomb" else cell] = True
    if (opened & ~with_floods(aimed, opened & (now.tiles == 0))).any():
        return True
    return bool(sent) and sent[-1].kind == "open" and not opened.any()
