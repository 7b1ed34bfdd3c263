"""What to show of an analysis. The terminal, the overlay, the picture and the JSON all use it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import isnan

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, Tile, name_cell
from minebot.brain import Analysis
from minebot.core import flags_rules
from minebot.core.status import State
from minebot.core.text import counted
from minebot.errors import BoardError
from minebot.rules import Flags
from minebot.solver.explain import Explanation, percent

_HINT_CANDIDATES = 24
_WRONG_FLAGS_NAMED = 3


@dataclass(frozen=True)
class AdviceOptions:
    """What the person asked to see."""

    hint: bool = False
    explain: Cell | None = None
    show_reading: bool = False
    show_miss_cost: bool = False


@dataclass(frozen=True, eq=False)
class Advice:
    """A board, the marks on it and the words beside it. Whatever is left out is not drawn."""

    board: Board
    headline: str
    reason: str = ""
    warnings: tuple[str, ...] = ()
    probabilities: NDArray[np.float64] | None = None
    safe: frozenset[Cell] = frozenset()
    mines: frozenset[Cell] = frozenset()
    wrong_flags: frozenset[Cell] = frozenset()
    move: Cell | None = None
    clues: frozenset[Cell] = frozenset()
    asked: Cell | None = None
    mines_wanted: bool = False
    """Under Flags a mine is the prize, and a safe cell is to be avoided."""
    bomb_area: tuple[slice, slice] | None = None
    miss_cost: NDArray[np.float64] | None = None
    show_reading: bool = False

    @property
    def focus(self) -> Cell:
        """The cell to keep in view where the board does not fit."""
        middle = self.board.height // 2, self.board.width // 2
        return self.asked or self.move or min(self.clues, default=middle)


def advice_on(analysis: Analysis, options: AdviceOptions) -> Advice:
    facts = _facts(analysis)
    advice = _hint(analysis, facts) if options.hint else _with_move(analysis, facts)
    if options.show_miss_cost and not options.hint:
        advice = replace(advice, miss_cost=analysis.miss_cost)
    if options.explain is not None:
        advice = _with_answer(analysis, advice, options.explain)
    return replace(advice, show_reading=options.show_reading)


def odds_only(analysis: Analysis) -> Advice:
    """The odds and the proofs, without starting the search for a move."""
    board = analysis.board
    return replace(
        _facts(analysis),
        probabilities=np.where(board.covered, analysis.probabilities, np.nan),
        safe=frozenset(analysis.safe),
        mines=frozenset(cell for cell in analysis.mines if board.covered[cell]),
    )


def without_advice(board: Board, state: State, options: AdviceOptions | None = None) -> Advice:
    """A position that has no move: the game is over, or it is the opponent's turn."""
    is_flags = flags_rules.has_found_mines(board)
    headlines = {"won": "The game is won", "lost": "The game is lost"}
    headline = (
        score_line(board) if is_flags else headlines.get(state, "No advice for this position")
    )
    show_reading = options is not None and options.show_reading
    return Advice(board, headline, mines_wanted=is_flags, show_reading=show_reading)


def score_line(board: Board) -> str:
    score = f"Red {flags_rules.score(board, 'red')}, blue {flags_rules.score(board, 'blue')}"
    winner = flags_rules.winner(board)
    return f"{score}: {winner} has won" if winner else score


def short_percent(chance: float) -> str:
    """A chance that is no proof, in whole percent without the sign: never 0 or 100."""
    return (
        "<1" if chance < 0.005 else ">99" if chance >= 0.995 else str(max(round(100 * chance), 1))
    )


def _facts(analysis: Analysis) -> Advice:
    board = analysis.board
    wrong = [cell for cell in analysis.safe if board.tiles[cell] == Tile.FLAG]
    return Advice(
        board,
        _headline(analysis),
        warnings=_flag_warnings(wrong) + _caveats(analysis),
        wrong_flags=frozenset(wrong),
        mines_wanted=isinstance(analysis.rules, Flags),
    )


def _headline(analysis: Analysis) -> str:
    board, rules = analysis.board, analysis.rules
    if isinstance(rules, Flags):
        sure = counted(len(analysis.mines), "sure mine") if analysis.mines else "advice"
        return f"{score_line(board)}: {sure} for {rules.me}"
    if not analysis.safe:
        return "No cell is proved safe"
    return f"{counted(len(analysis.safe), 'cell is', 'cells are')} safe"


def _flag_warnings(wrong: list[Cell]) -> tuple[str, ...]:
    named, others = wrong[:_WRONG_FLAGS_NAMED], wrong[_WRONG_FLAGS_NAMED:]
    lines = [f"The flag at {name_cell(cell)} is wrong: that cell is safe." for cell in named]
    if others:
        lines.append(f"{counted(len(others), 'more flag is', 'more flags are')} wrong too.")
    return tuple(lines)


def _caveats(analysis: Analysis) -> tuple[str, ...]:
    board, lines = analysis.board, []
    if board.mine_count is None:
        assumed = board.assumed_mines
        guess = "a usual density" if assumed is None else counted(assumed, "mine")
        lines.append(f"The mine total is unknown, so the odds assume {guess}: give --mines N.")
    if unreadable := board.count(Tile.UNREADABLE):
        lines.append(f"{counted(unreadable, 'cell')} could not be read, and may hold anything.")
    if not analysis.exact:
        lines.append("The odds are estimates, as the position is too hard to count. Proofs hold.")
    return tuple(lines)


def _with_move(analysis: Analysis, facts: Advice) -> Advice:
    board, rules, move = analysis.board, analysis.rules, analysis.move
    advice = odds_only(analysis)
    if move is None:
        headline = score_line(board) if facts.mines_wanted else "Nothing is left to open"
        return replace(advice, headline=headline, reason=analysis.reason)
    headline, area = facts.headline, None
    if isinstance(rules, Flags):
        if analysis.bomb:
            headline = f"{score_line(board)}: {rules.me} should drop the bomb"
            area = flags_rules.bomb_area(board, move, rules.bomb)
    elif not board.opened.any():
        headline = "A new game"
    elif not analysis.safe:
        headline = f"A guess, with a risk of {percent(analysis.probabilities[move])}"
    why = analysis.explain(move)
    clues = _worth_showing(analysis, why)
    return replace(
        advice, headline=headline, reason=why.text, move=move, clues=clues, bomb_area=area
    )


def _with_answer(analysis: Analysis, advice: Advice, cell: Cell) -> Advice:
    try:
        answer = analysis.explain(cell)
    except BoardError as error:
        # A live game can change to a smaller level, which is no reason to stop advising.
        return replace(advice, warnings=(*advice.warnings, str(error)))
    return replace(advice, reason=answer.text, clues=_worth_showing(analysis, answer), asked=cell)


def _hint(analysis: Analysis, facts: Advice) -> Advice:
    """Point at the clues of the easiest deduction, giving away neither its cell nor its result."""
    board = analysis.board
    unflagged = [cell for cell in analysis.mines if board.tiles[cell] != Tile.FLAG]
    wanted = unflagged if facts.mines_wanted else analysis.safe
    warnings = ("A flag is wrong.",) * bool(facts.wrong_flags) + _caveats(analysis)
    blank = replace(facts, wrong_flags=frozenset(), warnings=warnings)
    if not wanted:
        prize = "a sure mine" if facts.mines_wanted else "a safe cell"
        return replace(blank, headline="No hint", reason=f"No deduction leads to {prize} here.")
    proofs = [analysis.explain(cell) for cell in wanted[:_HINT_CANDIDATES]]
    easiest = min(proofs, key=lambda proof: len(proof.clues))
    if easiest.kind == "total" or not easiest.clues:
        return replace(blank, headline="A hint", reason="Count the mines that are left.")
    first, *others = easiest.clues
    company = f", together with {counted(len(others), 'other clue')}" if others else ""
    reason = f"Look at the {board.tiles[first]} at {name_cell(first)}{company}."
    return replace(blank, headline="A hint", reason=reason, clues=frozenset(easiest.clues))


def _worth_showing(analysis: Analysis, explanation: Explanation) -> frozenset[Cell]:
    """A count of the total cites every clue. Those that touch only proved mines are clutter."""
    if explanation.kind != "total":
        return frozenset(explanation.clues)
    board, mines = analysis.board, set(analysis.mines)
    covered = board.covered
    return frozenset(
        clue
        for clue in explanation.clues
        if any(covered[cell] and cell not in mines for cell in board.neighbours(clue))
    )


def report(advice: Advice, analysis: Analysis | None, options: AdviceOptions) -> dict[str, object]:
    """Every key is there for a finished game too, with nothing in it."""
    board = advice.board
    if analysis is None:
        odds, reason = np.full(board.tiles.shape, np.nan), f"{advice.headline}."
    else:
        is_about_the_move = not (advice.asked or options.hint)
        odds = analysis.probabilities
        reason = advice.reason if is_about_the_move else analysis.reason
    record: dict[str, object] = {
        "rows": board.rows,
        "probabilities": _table(odds),
        "safe": analysis.safe if analysis else [],
        "mines": analysis.mines if analysis else [],
        "move": analysis.move if analysis else None,
        "exact": analysis.exact if analysis else True,
        "reason": reason,
        "warnings": advice.warnings,
    }
    if analysis and isinstance(analysis.rules, Flags):
        costs = analysis.miss_cost
        record |= {"miss_cost": None if costs is None else _table(costs), "bomb": analysis.bomb}
    if advice.asked:
        record["explanation"] = {"text": advice.reason, "clues": sorted(advice.clues)}
    elif options.hint and analysis:
        record["hint"] = {"text": advice.reason, "clues": sorted(advice.clues)}
    return record


def _table(values: NDArray[np.float64]) -> list[list[float | None]]:
    return [[None if isnan(value) else value for value in row] for row in values.tolist()]
