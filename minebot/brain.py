"""The brain: from a board to the chance of a mine in every cell, the move, and the reason.

It is given a `Board` and nothing else, and remembers nothing from one position to the next.
"""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from minebot.board import SYMBOLS, Board, Cell, Tile, cells_of, name_cell
from minebot.core import flags_rules
from minebot.core.rulebook import may_be_cleared
from minebot.core.strategy import Chooser, ask, name_of
from minebot.errors import StrategyError
from minebot.rules import Classic, Flags, Rules, RulesName
from minebot.solver import Floats, guessing
from minebot.solver.clicks import Click, opening, plan_clicks
from minebot.solver.explain import (
    Explanation,
    ProofStep,
    easiest,
    explain,
    explain_guess,
    explain_opening,
)
from minebot.solver.explain.wording import percent
from minebot.solver.flags import Choice, FlagsPlayer, reasons
from minebot.solver.flags.miss_cost import miss_costs
from minebot.solver.flags.value_network import trained_network
from minebot.solver.guessing import Guess
from minebot.solver.jit import announcing
from minebot.solver.odds import find_odds

Strategy = str | Chooser
"""Either "best" or "safest", or a function that is asked when no cell is proved safe."""
Style = Literal["plain", "efficient"]

COMPILING = "Compiling the solver for this use. That can take a minute, and happens once."
STILL_COMPILING = "Still compiling: {:.0f} s so far."
PROGRESS_SECONDS = 5
_CLASSIC = Classic()
_IS_REVEALED = np.isin(np.arange(len(SYMBOLS)), [*range(9), Tile.MINE, Tile.RED, Tile.BLUE])


def analyze(
    board: Board,
    rules: Rules | RulesName = _CLASSIC,
    strategy: Strategy = "best",
    style: str = "plain",
) -> Analysis:
    """Work out a position. Raises ImpossibleBoard, naming the clues that clash, if none fits."""
    if not isinstance(board, Board):
        raise TypeError("board must be a Board, from Board.from_text(...) or read(...).board")
    rules = _rules_from(rules)
    check_strategy(strategy, rules.name)
    if style not in get_args(Style):
        raise ValueError(f"style must be plain or efficient, not {style!r}")
    return (FlagsAnalysis if isinstance(rules, Flags) else Analysis)(board, rules, strategy, style)


def check_strategy(strategy: Strategy, rules: RulesName) -> None:
    if not callable(strategy) and strategy not in ("best", "safest"):
        raise ValueError(f"strategy must be best, safest or a function, not {strategy!r}")
    if callable(strategy) and rules == "flags":
        raise StrategyError("A strategy of your own plays the classic game: in Flags, use best.")


def built_in(strategy: Strategy) -> str:
    """The strategy whose search is needed: a person's own may ask for the best move."""
    return strategy if isinstance(strategy, str) else "best"


def _rules_from(given: object) -> Rules:
    for kind in Classic, Flags:
        if isinstance(given, kind):
            return given
        if given in (kind, kind.name):
            return kind()
    raise ValueError(f'rules must be Classic(), Flags(), "classic" or "flags", not {given!r}')


class Analysis:
    """What is known of a position. The odds are counted at once; the move, when asked for."""

    def __init__(self, board: Board, rules: Rules, strategy: Strategy, style: str) -> None:
        self.board = board
        self.rules = rules
        self.strategy = strategy
        self.style = style
        self._odds = find_odds(board)

    @property
    def exact(self) -> bool:
        """False if the chances are estimates. `safe` and `mines` are proved all the same."""
        return self._odds.exact

    @property
    def assumed_density(self) -> float | None:
        """The density behind the chances, where there is no mine total to go by."""
        return self._odds.density

    @cached_property
    def probabilities(self) -> Floats:
        """Each cell's chance of a mine: exactly 0 or 1 only if proved, and NaN once it is open."""
        return np.where(_IS_REVEALED[self.board.tiles], np.nan, self._odds.chances)

    @cached_property
    def safe(self) -> list[Cell]:
        """Every covered cell that is proved to hold no mine, in reading order."""
        return cells_of(self.board.covered & (self._odds.chances == 0))

    @cached_property
    def mines(self) -> list[Cell]:
        """Every covered cell that is proved to hold a mine, flagged or not."""
        return cells_of(self.board.covered & (self._odds.chances == 1))

    @cached_property
    def guess(self) -> Guess | None:
        """The facts behind the move, if it is a guess."""
        board, odds = self.board, self._odds
        if self.safe or not isinstance(self.rules, Classic):
            return None
        safest = guessing.safest_guess(board.covered, odds.chances)
        if safest and callable(self.strategy):
            return Guess("own", ask(self.strategy, board, self._as_best()))
        if safest and board.covered.all():
            total = board.mine_count if self.strategy == "best" else None
            return guessing.first_guess(board.height, board.width, total, self.rules.first_click)
        if safest and self.strategy == "best":
            return guessing.best_guess(board, odds) or safest
        return safest

    def _as_best(self) -> Analysis:
        """The same odds, with the move that minebot would make."""
        best = copy(self)
        best.strategy = "best"
        return best

    @cached_property
    def move(self) -> Cell | None:
        """The safe cell that is easiest to see, else the guess, or None if nothing is left."""
        if self.guess:
            return self.guess.cell
        return easiest(self.board, self.safe, self.mines) if self.safe else None

    @cached_property
    def actions(self) -> list[Click]:
        """What to do next, in order and without looking in between. Empty only with no `move`."""
        if self.safe:
            is_efficient = self.style == "efficient" and not self.board.open_sides
            return plan_clicks(self.board, self._odds.chances, is_efficient)
        return opening(self.board, self.guess.cell) if self.guess else []

    @property
    def risk(self) -> float:
        """The chance of a mine at `move`."""
        return 0.0 if self.move is None else float(self._odds.chances[self.move])

    @cached_property
    def win_chance(self) -> float | None:
        """The chance to win with perfect play, where the endgame search finished."""
        if self.strategy != "best" or self.board.mine_count is None:
            return None
        if self.guess and self.guess.kind in ("first", "endgame"):
            return self.guess.scores.get(self.guess.cell)
        return guessing.win_chance(self.board, self._odds)

    @property
    def bomb(self) -> bool:
        """In Flags: whether to drop the bomb, centred on `move`."""
        return False

    @property
    def miss_cost(self) -> Floats | None:
        """In Flags: the mines that the opponent can expect from a miss at each cell."""
        return None

    @property
    def reason(self) -> str:
        if self.move is None:
            return "Nothing is left to open."
        return self.explain(self.move).text

    def explain(self, cell: Cell) -> Explanation:
        """Why a cell is safe, a mine, in doubt, or the move."""
        guess, rules, cell = self.guess, self.rules, (cell[0], cell[1])
        if guess is None or cell != guess.cell:
            return explain(self.board, cell, self._odds)
        if guess.kind == "own":
            chosen = f"The strategy {name_of(self.strategy)} chose {name_cell(cell)}"
            return Explanation(f"{chosen}, at a risk of {percent(self.risk)}.")
        if guess.kind == "marked":
            return Explanation(
                f"Start at {name_cell(cell)}. The game marks this cell as the start."
            )
        if guess.kind == "first" and isinstance(rules, Classic):
            return explain_opening(cell, rules.first_click, self.risk)
        return explain_guess(self.board, guess, self._odds)


class FlagsAnalysis(Analysis):
    """The same odds, put to the opposite use: the move is the best way to find mines."""

    guess = None

    def __init__(self, board: Board, rules: Rules, strategy: Strategy, style: str) -> None:
        assert isinstance(rules, Flags)
        if board.mine_count is None:
            board = replace(board, assumed_mines=flags_rules.total_mines(board))
        super().__init__(board, rules, strategy, style)
        self._player = FlagsPlayer(board, rules, self._odds.chances, trained_network())

    @cached_property
    def _choice(self) -> Choice | None:
        if self._player.is_over:
            return None
        return self._player.choose() if self.strategy == "best" else self._player.likeliest()

    @cached_property
    def move(self) -> Cell | None:
        return self._choice.cell if self._choice else None

    @cached_property
    def actions(self) -> list[Click]:
        return [] if self.move is None else [("bomb" if self.bomb else "open", self.move)]

    @property
    def win_chance(self) -> float | None:
        if self._player.is_over or self.board.mine_count is None or not self._player.ending:
            return None
        return self._player.ending.win_chance

    @property
    def bomb(self) -> bool:
        return bool(self._choice and self._choice.bomb)

    @cached_property
    def miss_cost(self) -> Floats:
        return miss_costs(self.board, self._odds.chances, self._player.position())

    @property
    def reason(self) -> str:
        return super().reason if self._choice else reasons.for_finished_game(self._player)

    def explain(self, cell: Cell) -> Explanation:
        player, choice = self._player, self._choice
        if choice is None or cell != choice.cell:
            return reasons.in_its_words(super().explain(cell))
        if choice.why == "sure":
            proof = reasons.in_its_words(super().explain(cell))
            return replace(proof, steps=(*proof.steps, ProofStep(reasons.for_sure_mine(player))))
        if choice.bomb:
            return Explanation(reasons.for_bomb(player, choice))
        return Explanation(reasons.for_cell(player, choice, self.miss_cost))


def starting_at(analysis: Analysis, cell: Cell) -> Analysis:
    """A fresh board's analysis, with the move on the cell that the game marks for it."""
    marked = Analysis(analysis.board, analysis.rules, analysis.strategy, analysis.style)
    marked.guess = Guess("marked", cell)
    return marked


def before_a_guess(analysis: Analysis) -> Analysis:
    """The position as if its one safe cell were open, where that could tell nothing new."""
    board, chances = analysis.board, analysis.probabilities
    if len(analysis.safe) != 1 or not isinstance(analysis.rules, Classic):
        return analysis
    around = [chances[each] for each in board.neighbours(analysis.safe[0])]
    if any(0 < chance < 1 for chance in around):
        return analysis
    tiles = board.tiles.copy()
    tiles[analysis.safe[0]] = around.count(1)
    opened = replace(board, tiles=tiles)
    if may_be_cleared(opened):  # opening it may win
        return analysis
    return analyze(opened, analysis.rules, analysis.strategy, analysis.style)


def warm_up(
    rules: Rules = _CLASSIC,
    strategy: Strategy = "best",
    say: Callable[[str], None] = print,
    style: str = "plain",
) -> None:
    """Load every kernel that play will need. `say` is told first if any has to be compiled."""
    check_strategy(strategy, rules.name)
    strategy = built_in(strategy)
    with telling_of_compiling(say):
        warm_up_proofs()
        _ = analyze(Board.from_text("4x3x3\n1...\n....\n...."), rules, strategy).reason
        _ = analyze(Board.from_text("0.\n.."), rules, strategy, style).actions
        if isinstance(rules, Flags):
            for board in Board.fresh(6, 6, 7), Board.fresh(3, 2, 3):  # a lookahead, an endgame
                analysis = analyze(board, Flags(bomb="always"))
                _ = analysis.move, analysis.miss_cost


def warm_up_proofs() -> None:
    """Load only what it takes to count the odds and to open the safe cells."""
    _ = analyze(Board.from_text("0.\n..")).actions


@contextlib.contextmanager
def telling_of_compiling(say: Callable[[str], None]) -> Iterator[None]:
    """If anything in the block has to be compiled, say so, and then now and again until it ends."""
    has_ended = threading.Event()

    def report(began: float) -> None:
        while not has_ended.wait(PROGRESS_SECONDS):
            say(STILL_COMPILING.format(time.monotonic() - began))

    def begin() -> None:
        say(COMPILING)
        threading.Thread(target=report, args=[time.monotonic()], daemon=True).start()

    try:
        with announcing(begin):
            yield
    finally:
        has_ended.set()
