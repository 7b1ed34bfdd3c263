"""What to show of an analysis. The terminal, the overlay, the picture and the JSON all use it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from math import isnan
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, Mask, Tile, count_around, name_cell
from minebot.brain import Analysis, analyze
from minebot.core import flags_rules
from minebot.core.status import State
from minebot.core.text import counted
from minebot.errors import BoardError
from minebot.rules import Flags
from minebot.solver.clicks import Click
from minebot.solver.explain import Explanation, ProofStep, easiest, name_pattern
from minebot.solver.explain.wording import CELL_LETTERS, listed, subject

HelpLevel = Literal["nothing", "hint", "answer", "odds"]

_WRONG_FLAGS_NAMED = _SHORT_PROOF = 3
_NO_REASON = Explanation("")


@dataclass(frozen=True)
class AdviceOptions:
    """What the person asked to see."""

    level: HelpLevel = "odds"
    explain: Cell | None = None
    show_reading: bool = False
    show_miss_cost: bool = False
    style: str = "plain"
    detail: int | None = None
    """With 0, long proofs and a guess's rivals are left out. From 1, it is the step to show."""


@dataclass(frozen=True, eq=False)
class Advice:
    """A board, the marks on it and the words beside it. Whatever is left out is not drawn."""

    board: Board
    headline: str
    why: Explanation = _NO_REASON
    warnings: tuple[str, ...] = ()
    probabilities: NDArray[np.float64] | None = None
    safe: frozenset[Cell] = frozenset()
    mines: frozenset[Cell] = frozenset()
    wrong_flags: frozenset[Cell] = frozenset()
    move: Cell | None = None
    asked: Cell | None = None
    """The cell that the person asked about, or that they opened by mistake."""
    mines_wanted: bool = False
    """Under Flags a mine is the prize, and a safe cell is to be avoided."""
    bomb_area: tuple[slice, slice] | None = None
    miss_cost: NDArray[np.float64] | None = None
    show_reading: bool = False
    more: str = ""
    """What the next `detail` would show, if anything."""
    footnote: str = ""

    @property
    def paragraphs(self) -> list[str]:
        """The reason, for a view that draws the `labels`."""
        return [text for text in (self.why.summary, *(s.text for s in self.why.steps)) if text]

    @property
    def labels(self) -> Mapping[Cell, str]:
        return self.why.labels

    @property
    def clues(self) -> frozenset[Cell]:
        """The clues to frame: those that the words speak of."""
        spoken_of = {clue for step in self.why.steps for clue in step.clues}
        return frozenset(spoken_of or (() if self.why.kind == "total" else self.why.clues))

    @property
    def far(self) -> Mask:
        """The cells away from the clues, which share one chance."""
        return self.board.showing(Tile.COVERED) & ~(count_around(self.board.opened) > 0)

    @property
    def far_chance(self) -> float | None:
        """None where there are no such cells, or they are proved, or estimates make them differ."""
        chances = np.empty(0) if self.probabilities is None else self.probabilities[self.far]
        is_shared = chances.size and np.ptp(chances) < 1e-6 and 0 < chances[0] < 1
        return float(chances[0]) if is_shared else None

    @property
    def focus(self) -> Cell:
        """The cell to keep in view where the board does not fit."""
        middle = self.board.height // 2, self.board.width // 2
        return self.asked or self.move or min(self.clues, default=middle)


def advice_on(analysis: Analysis, options: AdviceOptions, near: Cell | None = None) -> Advice:
    """Of the easiest deductions, the one nearest to `near`, the last move, is offered."""
    if options.level == "nothing":
        advice = Advice(analysis.board, "", mines_wanted=_facts(analysis).mines_wanted)
    elif options.level == "hint":
        advice = _hint(analysis, near)
    elif isinstance(analysis.rules, Flags):
        advice = _flags_advice(analysis, analysis.rules)
        advice = replace(advice, miss_cost=analysis.miss_cost) if options.show_miss_cost else advice
    else:
        advice = _classic_advice(analysis, near)
        if options.style == "efficient" and analysis.safe:
            advice = _with_fewest_clicks(analysis, advice)
    if options.explain is not None:
        advice = _with_answer(analysis, advice, options.explain)
    if options.level == "answer":
        advice = answer_only(advice)
    if options.detail is not None and advice.move and not advice.asked:
        advice = _in_detail(advice, advice.move, options.detail)
    return replace(advice, show_reading=options.show_reading)


def _in_detail(advice: Advice, move: Cell, detail: int) -> Advice:
    why, count = advice.why, len(advice.why.steps)
    if len(why.candidates) > 1 and not detail:
        words = f"Nothing is proved safe. The best guess is {name_cell(move)}."
        return replace(advice, why=Explanation(words), more="its rivals")
    if why.candidates or count <= _SHORT_PROOF:
        return advice
    steps = why.steps[detail - 1 : detail] if detail else ()
    words = " ".join(step.text for step in steps)
    labels = {cell: each for cell, each in why.labels.items() if re.search(rf"\b{each}\b", words)}
    place = f"Step {detail} of {count}:" if detail else f"The proof has {count} steps."
    summary = f"{subject(move)} is {'a mine' if advice.mines_wanted else 'safe'}. {place}"
    more = ("the next" if detail else "the first") * (detail < count)
    return replace(advice, why=Explanation(summary, (), why.kind, steps, labels), more=more)


def odds_only(analysis: Analysis) -> Advice:
    """The odds and the proofs, without starting the search for a move."""
    board = analysis.board
    return replace(
        _facts(analysis),
        probabilities=np.where(board.covered, analysis.probabilities, np.nan),
        safe=frozenset(analysis.safe),
        mines=frozenset(analysis.mines),
    )


def wrong_flags_only(analysis: Analysis) -> Advice | None:
    """Why the first provably wrong flag is wrong, if there is one."""
    facts = _facts(analysis)
    if not facts.wrong_flags:
        return None
    advice = _with_answer(analysis, odds_only(analysis), min(facts.wrong_flags))
    return replace(answer_only(advice), headline="A wrong flag")


def answer_only(advice: Advice) -> Advice:
    """Only the marks that the reason speaks of."""
    steps = [step for step in advice.why.steps if not step.is_supposed]
    cells = {advice.move, advice.asked, *(c for step in steps for c in step.mines + step.safe)}
    return replace(advice, probabilities=None, safe=advice.safe & cells, mines=advice.mines & cells)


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


def open_sides_warning(board: Board) -> str:
    edges = f"{listed(board.open_sides)} edge{'s' * (len(board.open_sides) > 1)}"
    return (
        f"The board may go on beyond its {edges}, so no proof rests on what lies there, or on the"
        " mine total. For exact odds, show the whole board with its frame."
    )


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
    if board.open_sides:
        lines.append(open_sides_warning(board))
    elif board.mine_count is None:
        assumed = board.assumed_mines
        guess = "a usual density" if assumed is None else counted(assumed, "mine")
        lines.append(f"The mine total is unknown, so the odds assume {guess}: give --mines N.")
    if unreadable := board.count(Tile.UNREADABLE):
        lines.append(f"{counted(unreadable, 'cell')} could not be read, and may hold anything.")
    if not analysis.exact and not board.open_sides:
        lines.append("The odds are estimates, as the position is too hard to count. Proofs hold.")
    return tuple(lines)


def _classic_advice(analysis: Analysis, near: Cell | None) -> Advice:
    board, advice = analysis.board, odds_only(analysis)
    move = easiest(board, analysis.safe, analysis.mines, near) if analysis.safe else analysis.move
    if move is None:
        return replace(advice, headline="Nothing is left to open", why=Explanation(analysis.reason))
    if not board.opened.any():
        advice = replace(advice, headline="A new game")
    elif not analysis.safe:
        advice = replace(advice, headline=f"Guess here: {short_percent(analysis.risk)}% risk")
    return replace(advice, move=move, why=analysis.explain(move))


def _actions(analysis: Analysis, style: str) -> list[Click]:
    if style != analysis.style:
        analysis = analyze(analysis.board, analysis.rules, analysis.strategy, style)
    return analysis.actions


def _with_fewest_clicks(analysis: Analysis, advice: Advice) -> Advice:
    """The best chord and the flags that it needs, or the single click that beats every chord."""
    board, (*marks, (kind, cell)) = analysis.board, _actions(analysis, "efficient")
    if kind != "chord":
        why = analysis.explain(cell)
        note = ProofStep("For the fewest clicks, this comes before any chord.")
        return replace(advice, move=cell, why=replace(why, steps=(*why.steps, note)))
    flags = {near: letter for (_, near), letter in zip(marks, CELL_LETTERS, strict=False)}
    mines = tuple(near for near in board.neighbours(cell) if near in advice.mines)
    opened = tuple(near for near in board.neighbours(cell) if near in advice.safe)
    first = f"Flag {listed(flags.values())}, and then chord" if flags else "Chord"
    shaded = "shaded cell" if len(opened) == 1 else f"{len(opened)} shaded cells"
    text = (
        f"{'Its mine is' if len(mines) == 1 else 'Its mines are'} proved, so a click on the"
        " number (a chord) opens the"
        f" {shaded} in {counted(len(marks) + 1, 'click')}."
    )
    step = ProofStep(text, (cell,), mines, opened, opened)
    why = Explanation(
        f"{first} on the {board.tiles[cell]} at A.", (cell,), "shown", (step,), {cell: "A"} | flags
    )
    return replace(advice, headline=f"Chord at {name_cell(cell)}", move=cell, why=why)


def _flags_advice(analysis: Analysis, rules: Flags) -> Advice:
    board, advice, move = analysis.board, odds_only(analysis), analysis.move
    if move is None:
        return replace(advice, headline=score_line(board), why=Explanation(analysis.reason))
    if analysis.bomb:
        headline = f"{score_line(board)}: {rules.me} should drop the bomb"
        area = flags_rules.bomb_area(board, move, rules.bomb)
        advice = replace(advice, headline=headline, bomb_area=area)
    return replace(advice, move=move, why=analysis.explain(move))


def _with_answer(analysis: Analysis, advice: Advice, cell: Cell) -> Advice:
    try:
        return replace(advice, why=analysis.explain(cell), asked=cell)
    except BoardError as error:
        # A live game can change to a smaller level, which is no reason to stop advising.
        return replace(advice, warnings=(*advice.warnings, str(error)))


def _hint(analysis: Analysis, near: Cell | None) -> Advice:
    """Point at the clues of the easiest deduction, giving away neither its cell nor its result."""
    board, facts = analysis.board, _facts(analysis)
    unflagged = [cell for cell in analysis.mines if board.tiles[cell] != Tile.FLAG]
    wanted = unflagged if facts.mines_wanted else analysis.safe
    warnings = ("A flag is wrong.",) * bool(facts.wrong_flags) + _caveats(analysis)
    blank = replace(facts, wrong_flags=frozenset(), warnings=warnings)
    if not wanted:
        prize = "a sure mine" if facts.mines_wanted else "a safe cell"
        why = Explanation(f"No deduction leads to {prize} here.")
        return replace(blank, headline="No hint", why=why)
    proof = analysis.explain(easiest(board, wanted, analysis.mines, near))
    letters = {cell: letter for cell, letter in proof.labels.items() if letter.isupper()}
    if proof.pattern:  # its own clues have the first letters
        letters = dict(list(letters.items())[: max(proof.pattern.count("-") + 1, 2)])
    if proof.pattern == "mine counting":
        why = Explanation("Count the mines that are left.", kind="total")
    elif not letters:
        why = Explanation("The framed clues settle a cell, but only all together.", proof.clues)
    else:
        clues = listed(f"the {board.tiles[cell]} at {letter}" for cell, letter in letters.items())
        text = f"Look at {clues}."
        if proof.pattern:
            text += f" There is {name_pattern(proof.pattern, proof.is_reduced)}."
        elif proof.kind == "contradiction":
            text += " Suppose a mine beside them, and see what follows."
        why = Explanation(text, tuple(letters), proof.kind, labels=letters)
    return replace(blank, headline="A hint", why=replace(why, pattern=proof.pattern))


def report(advice: Advice, analysis: Analysis | None, options: AdviceOptions) -> dict[str, object]:
    """What `advise --json` prints. A finished game has every key too, with nothing in it."""
    board = advice.board
    is_at_hand = advice.move and board.covered[advice.move] and not advice.asked
    if analysis is None:
        odds, move, reason = np.full(board.tiles.shape, np.nan), None, f"{advice.headline}."
    else:
        odds, move = analysis.probabilities, advice.move if is_at_hand else analysis.move
        reason = advice.why.text if is_at_hand else analysis.reason
    record: dict[str, object] = {
        "rows": board.rows,
        "open_sides": board.open_sides,
        "mine_count": board.mine_count,
        "probabilities": _table(odds),
        "safe": analysis.safe if analysis else [],
        "mines": analysis.mines if analysis else [],
        "move": move,
        "risk": float(odds[move]) if move and board.covered[move] else None,
        "win_chance": analysis.win_chance if analysis else None,
        "exact": analysis.exact if analysis else True,
        "reason": reason,
        "warnings": advice.warnings,
    }
    if options.style != "plain":
        record["actions"] = _actions(analysis, options.style) if analysis else []
    if analysis and advice.mines_wanted:
        costs = analysis.miss_cost
        record |= {"miss_cost": None if costs is None else _table(costs), "bomb": analysis.bomb}
    if analysis and (options.level == "hint" or advice.asked):
        record["explanation" if advice.asked else "hint"] = explanation_json(advice.why)
    return record


def explanation_json(why: Explanation) -> dict[str, object]:
    return {
        "text": why.text,
        "clues": sorted(why.clues),
        "pattern": why.pattern,
        "reduced": why.is_reduced,
        "letters": {letter: cell for cell, letter in why.labels.items()},
        "shared": why.shared,
        "steps": [step.text for step in why.steps],
        "candidates": [asdict(candidate) for candidate in why.candidates],
    }


def _table(values: NDArray[np.float64]) -> list[list[float | None]]:
    return [[None if isnan(value) else value for value in row] for row in values.tolist()]
