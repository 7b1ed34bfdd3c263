"""All the advice for a Flags position, each part worked out when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from minebot.board import Board, Cell
from minebot.core import flags_rules
from minebot.rules import Flags
from minebot.solver.explain import Explanation
from minebot.solver.flags import reasons
from minebot.solver.flags.glance import Floats
from minebot.solver.flags.judge import fitted_judge
from minebot.solver.flags.miss_cost import miss_costs
from minebot.solver.flags.player import Choice, FlagsPlayer
from minebot.solver.odds import find_odds


class Plan:
    """`chances` are those of `find_odds`. The "safest" strategy just takes the likeliest mine."""

    def __init__(self, board: Board, rules: Flags, strategy: str, chances: Floats) -> None:
        self._player = FlagsPlayer(board, rules, chances, fitted_judge())
        self._strategy = strategy

    @property
    def move(self) -> Cell | None:
        return self._choice.cell if self._choice else None

    @property
    def bomb(self) -> bool:
        return bool(self._choice and self._choice.bomb)

    @property
    def win_chance(self) -> float | None:
        """Only where the endgame search finished on a known total. A draw counts as half."""
        if self._is_over or self._player.board.mine_count is None or not self._player.ending:
            return None
        return self._player.ending.win_chance

    @cached_property
    def miss_cost(self) -> Floats:
        player = self._player
        return miss_costs(player.board, player.chances, player.position())

    def explain_move(self, proof_of: Callable[[Cell], Explanation]) -> Explanation:
        """`proof_of` tells why a sure mine is one."""
        player, choice = self._player, self._choice
        if choice is None:
            return Explanation(reasons.for_finished_game(player))
        if choice.why == "sure":
            proof = proof_of(choice.cell)
            return replace(proof, text=f"{proof.text} {reasons.for_sure_mine(player)}")
        if choice.bomb:
            return Explanation(reasons.for_bomb(player, choice))
        return Explanation(reasons.for_cell(player, choice, self.miss_cost))

    @property
    def _is_over(self) -> bool:
        return self._player.standing.over or not self._player.board.covered.any()

    @cached_property
    def _choice(self) -> Choice | None:
        if self._is_over:
            return None
        return self._player.choose() if self._strategy == "best" else self._player.likeliest()


def with_usual_total(board: Board) -> Board:
    """Where the total is unknown, assume that of the standard game: 51 on 16x16."""
    if board.mine_count is not None:
        return board
    return replace(board, assumed_mines=flags_rules.total_mines(board))


def warm_up() -> None:
    """Load the kernels of the lookahead, the endgame and the cost of a miss."""
    for board in (Board.fresh(6, 6, 7), Board.fresh(3, 2, 3)):
        plan = Plan(board, Flags(bomb="always"), "best", find_odds(board).chances)
        _ = plan.move, plan.miss_cost
