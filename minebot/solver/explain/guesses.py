"""Cells that nothing proves: their odds, forced 50/50s, dead cells, and guesses compared."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from minebot.board import Board, Cell, Tile, cells_of, count_around, name_cell
from minebot.rules import FirstClick
from minebot.solver import Floats
from minebot.solver.counting import Tally, tally
from minebot.solver.counting.workspace import COUNTED, IMPOSSIBLE, NO_TOTAL, TOO_HARD
from minebot.solver.explain.deduction import Clues
from minebot.solver.explain.narration import Letters
from minebot.solver.explain.wording import (
    CELL_LETTERS,
    Candidate,
    Explanation,
    ProofStep,
    percent,
    subject,
)
from minebot.solver.guessing import Guess, best_guess, win_chance
from minebot.solver.odds import Odds, find_odds

_CANDIDATES = 3
_SAME = 1e-9
_LONGEST_FRONTIER = 200
_COSTLIEST_COUNT = 2_000_000
_DEAD = "its number is known already, so opening it tells nothing new"


def explain_opening(move: Cell, first_click: FirstClick, risk: float) -> Explanation:
    promise = {
        "safe": "The first click should be safe, and here it has the best chance of an opening",
        "opening": "The first click should give an opening, and one here tends to show the most",
        "any": f"Every cell has a risk of {percent(risk)}, and this one may well give an opening",
    }
    return Explanation(f"Start at {name_cell(move)}. {promise[first_click]}.")


def explain_odds(board: Board, cell: Cell, odds: Odds) -> Explanation:
    letters, touching = Letters(), Clues(board).touching(cell)
    chance = float(odds.chances[cell])
    summary = f"{subject(cell)} is not proved: its chance of a mine is {percent(chance)}."
    if not touching:
        steps = [ProofStep("No clue touches it, so it shares the mines that the clues leave over.")]
    else:
        verb = "does" if len(touching) == 1 else "do"
        steps = [ProofStep(f"It touches {letters.clue(*touching)}, which {verb} not settle it.")]
    if twins := _forced_fifty_fifty(board, cell, odds):
        summary, steps = f"{subject(cell)} is part of a forced 50/50.", [_forced(twins)]
        letters.labels.clear()
    elif abs(chance - 0.5) < _SAME:
        steps.append(ProofStep("This need not be a forced 50/50: a later clue may settle it."))
    candidate = _weigh(board, cell, odds)
    if candidate.is_dead and not twins:
        steps.append(ProofStep(f"It is a dead cell: {_DEAD}."))
    places = tuple(clue.place for clue in touching)
    return Explanation(
        summary, places, "odds", tuple(steps), letters.labels, candidates=(candidate,)
    )


def explain_guess(board: Board, guess: Guess, odds: Odds) -> Explanation:
    """The guess beside its rivals, by risk, by chance of progress and by chance to win."""
    move, is_exact = guess.cell, guess.kind == "endgame" and board.mine_count is not None
    clues = tuple(cell for cell in board.neighbours(move) if board.tiles[cell] <= 8)

    def summary(name: str) -> str:
        return f"Nothing is proved safe, so guess {name}: a risk of {percent(odds.chances[move])}."

    twins = _forced_fifty_fifty(board, move, odds)
    if twins or guess.kind == "coin-flip":
        sealed = "No later clue can remove this risk, so it has to be taken some time."
        steps = [_forced(twins) if twins else ProofStep(sealed)]
        chosen = _weigh(board, move, odds)
        gain = "" if chosen.is_dead else ", and its number may help"
        steps.append(ProofStep(f"Take it now: waiting gains nothing{gain}."))
        return Explanation(
            summary(name_cell(move)), clues, steps=tuple(steps), candidates=(chosen,)
        )
    candidates = compare_guesses(board, guess, odds, _CANDIDATES)
    labels = dict(zip((each.cell for each in candidates), CELL_LETTERS, strict=False))
    win = "clears this area" if guess.kind == "sealed" else "win" if is_exact else "win about"
    lines = [_describe(each, labels[each.cell], win) for each in candidates]
    if any(each.progress is not None for each in candidates):
        lines.append("Progress is the chance to survive and then have a safe cell.")
    lines.insert(0, _verdict(candidates, labels))
    steps = [ProofStep(line) for line in lines]
    lettered = summary(f"{labels[move]}, at {name_cell(move)}")
    return Explanation(lettered, clues, "guess", tuple(steps), labels, candidates=tuple(candidates))


def compare_guesses(board: Board, guess: Guess, odds: Odds, count: int) -> list[Candidate]:
    """The guess and its best rivals, `count` in all."""
    move, is_exact = guess.cell, guess.kind == "endgame" and board.mine_count is not None
    if guess.kind == "book" and (searched := best_guess(board, odds, booked=False)):
        # The book keeps no rivals. A quicker search names them, less any that it overrates.
        lesser = {cell: win for cell, win in searched.scores.items() if win <= guess.scores[move]}
        guess = (
            searched if searched.cell == move else replace(guess, scores={**lesser, **guess.scores})
        )
    rivals = _rivals(board, guess, odds, count)
    return [_weigh(board, cell, odds, guess.scores.get(cell), is_exact) for cell in rivals]


def digit_chances(board: Board, cell: Cell, odds: Odds) -> dict[int, float] | None:
    """The chance of each number that a cell may show. None if that is too hard to count."""
    if odds.chances[cell] == 1:
        return {}
    if (weighed := _weighed_outcomes(board, cell, odds)) is None:
        return None
    return {
        int(after.tiles[cell]): float(weight) for (after, _), weight in zip(*weighed, strict=True)
    }


def dead_cells(board: Board, odds: Odds) -> list[Cell]:
    """The unproved frontier cells that can show only one number, as far as is cheap to tell."""
    unproved = board.covered & (odds.chances > 0) & (odds.chances < 1)
    frontier, dead = cells_of(unproved & (count_around(board.opened) > 0)), list[Cell]()
    for cell in frontier if odds.exact and len(frontier) <= _LONGEST_FRONTIER else ():
        statuses = [counted.status for _, counted in islice(_outcomes(board, cell, odds), 2)]
        if TOO_HARD in statuses:
            break
        if statuses == [COUNTED]:
            dead.append(cell)
    return dead


def _rivals(board: Board, guess: Guess, odds: Odds, count: int) -> list[Cell]:
    """The guess, the safest cell, and then the best of the others."""
    risks = np.where(board.covered & (odds.chances < 1), odds.chances, np.inf)
    order = np.argsort(risks.round(9), axis=None, kind="stable")[:count].tolist()
    safest = [divmod(index, board.width) for index in order if np.isfinite(risks.flat[index])]
    by_score = sorted(guess.scores, key=lambda cell: -guess.scores[cell])
    lowest = [cell for cell in (guess.cell, *by_score) if risks[cell] <= risks.min() + _SAME]
    ranked = [guess.cell, *(lowest or safest)[:1], *by_score, *safest]
    return list(dict.fromkeys(ranked))[:count]


def _describe(candidate: Candidate, letter: str, win: str) -> str:
    def share(chance: float) -> str:
        return percent(chance) if chance > _SAME else "0%"

    facts = [f"risk {percent(candidate.risk)}"]
    if candidate.progress is not None:
        facts.append(f"progress {share(candidate.progress)}")
    if candidate.win is not None:
        facts.append(f"{win} {share(candidate.win)}")
    return f"{letter}: {', '.join(facts)}.{f' A dead cell: {_DEAD}.' * candidate.is_dead}"


def _verdict(candidates: list[Candidate], labels: dict[Cell, str]) -> str:
    chosen, safest = candidates[0], min(candidates, key=lambda each: each.risk)
    a, b = labels[chosen.cell], labels[safest.cell]
    if safest.risk > chosen.risk - _SAME:
        for rival in candidates[1:]:
            if rival.risk < chosen.risk + _SAME and _is_likelier_to_progress(rival, chosen):
                rival_name = labels[rival.cell]
                return f"{rival_name} is as safe as {a}, but {a} leaves the better chance to win."
        return f"No cell is safer than {a}."
    if safest.is_dead:
        return f"{b} is safer than {a}, but it is a dead cell."
    if _is_likelier_to_progress(chosen, safest):
        return f"{b} is safer than {a}, but less likely to make progress."
    return f"{b} is safer than {a}, but what {a} may show leaves the better chance to win."


def _is_likelier_to_progress(one: Candidate, other: Candidate) -> bool:
    return (one.progress or 0) > (other.progress or 0) + 0.01


def _weigh(
    board: Board, cell: Cell, odds: Odds, win: float | None = None, solve: bool = False
) -> Candidate:
    """With `solve`, a missing chance to win is found by perfect play after each number."""
    risk = float(odds.chances[cell])
    if (weighed := _weighed_outcomes(board, cell, odds)) is None:
        return Candidate(cell, risk, win=win)
    outcomes, weights = weighed
    left = [counted.chances[after.covered] for after, counted in outcomes]
    helps = [(chances == 0).any() or (chances == 1).all() for chances in left]
    if solve and win is None:
        wins = [win_chance(after, find_odds(after)) for after, _ in outcomes]
        win = None if None in wins else float(weights @ np.array(wins))
    return Candidate(cell, risk, float(weights @ helps), win, is_dead=len(outcomes) == 1)


def _weighed_outcomes(
    board: Board, cell: Cell, odds: Odds
) -> tuple[list[tuple[Board, Tally]], Floats] | None:
    """The outcomes and their chances, or None if one could not be counted."""
    outcomes = list(_outcomes(board, cell, odds)) if odds.exact else []
    if not outcomes or any(counted.status != COUNTED for _, counted in outcomes):
        return None
    logs = np.array([counted.log_layouts for _, counted in outcomes])
    weights = np.exp(logs - logs.max())
    return outcomes, weights * ((1 - odds.chances[cell]) / weights.sum())


def _outcomes(board: Board, cell: Cell, odds: Odds) -> Iterator[tuple[Board, Tally]]:
    """The position after each number that the cell may show."""
    around = np.array([odds.chances[near] for near in board.neighbours(cell)])
    total = NO_TOTAL if odds.total is None else odds.total
    mine_odds = odds.density / (1 - odds.density) if odds.density else 0.0
    for digit in range(np.count_nonzero(around == 1), np.count_nonzero(around) + 1):
        tiles = board.tiles.copy()
        tiles[cell] = digit
        counted = tally(tiles, total, mine_odds)
        if counted.effort > _COSTLIEST_COUNT:
            yield board, counted._replace(status=TOO_HARD)
            return
        if counted.status != IMPOSSIBLE:
            yield replace(board, tiles=tiles), counted


def _forced_fifty_fifty(board: Board, cell: Cell, odds: Odds) -> tuple[Cell, ...]:
    """Cells that alternate, mine and safe, where no count and no clue can tell which way."""
    if abs(odds.chances[cell] - 0.5) > _SAME or board.open_sides:
        return ()
    clues, sides, chain = Clues(board), {cell: 1}, [cell]
    for link in chain:
        for clue in clues.touching(link):
            free = [other for other in clue.cells if 0 < odds.chances[other] < 1]
            for other in free if len(free) == 2 else ():
                if other not in sides:
                    sides[other] = -sides[link]
                    chain.append(other)
    watchers = {near for link in chain for near in board.neighbours(link)} - sides.keys()
    can_tell = any(
        sum(sides.get(near, 0) for near in board.neighbours(watcher))
        for watcher in watchers
        if odds.chances[watcher] < 1 and board.tiles[watcher] != Tile.WRONG_FLAG
    )
    return () if can_tell or sum(sides.values()) != 0 else tuple(sorted(chain))


def _forced(twins: tuple[Cell, ...]) -> ProofStep:
    return ProofStep(
        "The shaded cells are a forced 50/50: their mines fit in two ways, and neither a later"
        " clue nor the mine count can tell which.",
        shared=twins,
    )
