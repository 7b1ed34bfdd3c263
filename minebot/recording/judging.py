"""The moves of a classic game, each weighed against what could be known, and why it was lost."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, cells_of, name_cell
from minebot.brain import Analysis, analyze
from minebot.core.geometry import Frame, Grid
from minebot.core.text import counted
from minebot.errors import BoardError
from minebot.recording.model import Game, Moment
from minebot.rules import Classic
from minebot.solver.explain import percent

Mark = Literal["opening", "safe", "guess", "needless guess", "worse guess"]
VerdictKind = Literal[
    "forced guess", "avoidable guess", "misread", "moved board", "lost click", "unknown"
]

_NOTICEABLY_RISKIER = 0.005


@dataclass(frozen=True)
class Play:
    """The riskiest cell that was opened from a position."""

    cell: Cell
    risk: float
    mark: Mark
    note: str = ""


class Verdict(NamedTuple):
    kind: VerdictKind
    text: str


def steady_boards(moments: Sequence[Moment]) -> Iterator[Board]:
    """Each board, with a cell that was unreadable for a moment showing what it last did."""
    before = None
    for moment in moments:
        board = moment.board
        is_first = before is None or before.shape != board.tiles.shape
        fallback = Tile.COVERED if before is None or is_first else before
        before = np.where(board.showing(Tile.UNREADABLE), fallback, board.tiles)
        yield replace(board, tiles=before)


def analysis_of(moment: Moment, board: Board | None = None) -> Analysis | None:
    """Today's analysis, or None for a position that was misread so that nothing fits it."""
    try:
        return analyze(board or moment.board, moment.rules, moment.strategy)
    except BoardError:
        return None


def judge(game: Game, exploded: Cell | None) -> list[Play | None]:
    """What was played from each moment. A person's clicks are worked out from the next board."""
    boards = list(steady_boards(game.moments))
    plays: list[Play | None] = []
    for index, moment in enumerate(game.moments):
        opened = [cell for kind, cell in moment.actions if kind == "open"]
        board = boards[index] if game.by_person else moment.board
        analysis = None if moment.state in ("won", "lost") else analysis_of(moment, board)
        after = game.moments[index + 1] if index + 1 < len(boards) else None
        play = None
        if analysis and opened:
            riskiest = max(opened, key=lambda cell: _risk(analysis, cell))
            play = _weigh(analysis, riskiest, game.by_person)
        elif analysis and game.by_person and after and after.scene and not moment.actions:
            fatal = exploded if after.state == "lost" else None
            play = _infer(analysis, boards[index + 1], fatal)
        plays.append(play)
    return plays


def _risk(analysis: Analysis, cell: Cell) -> float:
    return float(np.nan_to_num(analysis.probabilities[cell]))


def _weigh(analysis: Analysis, cell: Cell, by_person: bool) -> Play:
    risk, rules = _risk(analysis, cell), analysis.rules
    if not analysis.board.opened.any():
        can_lose = isinstance(rules, Classic) and rules.first_click == "any"
        return Play(cell, risk * can_lose, "opening")
    if risk == 0:
        return Play(cell, 0, "safe")
    taken = f"Guessed {name_cell(cell)} at a risk of {percent(risk)}"
    if risk == 1:
        taken = f"Opened {name_cell(cell)}, a proved mine"
    if analysis.safe:
        safe = counted(len(analysis.safe), "cell was", "cells were")
        return Play(cell, risk, "needless guess", f"{taken}, while {safe} proved safe.")
    best = analysis.move if by_person else None
    if best and risk > _risk(analysis, best) + _NOTICEABLY_RISKIER:
        better = f"{name_cell(best)}, at {percent(_risk(analysis, best))}"
        return Play(cell, risk, "worse guess", f"{taken}; the best guess was {better}.")
    return Play(cell, risk, "guess", f"{taken}, with nothing proved safe.")


def _infer(analysis: Analysis, after: Board, fatal: Cell | None) -> Play | None:
    """Several clicks may lie between two boards. The player gets the benefit of the doubt."""
    if after.tiles.shape != analysis.board.tiles.shape:
        return None
    left = analysis.board.covered & after.opened
    play = None
    while proved := [cell for cell in analysis.safe if left[cell]]:
        play = play or Play(proved[0], 0, "safe")
        tiles, index = analysis.board.tiles.copy(), tuple(np.transpose(proved))
        tiles[index], left[index] = after.tiles[index], False
        try:
            analysis = analyze(replace(after, tiles=tiles), analysis.rules, analysis.strategy)
        except BoardError:
            return play
    if fatal:
        return _weigh(analysis, fatal, by_person=True)
    guessed = cells_of(left & (after.tiles == 0)) or cells_of(left)
    if not guessed:
        return play
    return _weigh(analysis, min(guessed, key=lambda cell: _risk(analysis, cell)), by_person=True)


def exploded_cell(board: Board, frame: Frame, grid: Grid) -> Cell | None:
    """The mine that went off: games draw it unlike the others."""
    mines = cells_of(board.showing(Tile.MINE))
    if len(mines) < 3:
        return mines[0] if len(mines) == 1 else None
    colours = np.array([frame.crop(grid.cell_box(cell)).pixels.mean((0, 1)) for cell in mines])
    oddness = np.abs(colours - np.median(colours, axis=0)).sum(axis=1)
    second, first = np.argsort(oddness)[-2:]
    return mines[first] if oddness[first] > 1.5 * oddness[second] + 10 else None


def verdict_on_loss(game: Game, plays: Sequence[Play | None]) -> Verdict:
    final = game.moments[-1].board
    playing = [i for i, moment in enumerate(game.moments) if moment.state in ("fresh", "playing")]
    acting = [i for i in playing if any(kind == "open" for kind, _ in game.moments[i].actions)]
    if not playing or game.moments[playing[-1]].board.tiles.shape != final.tiles.shape:
        return Verdict("unknown", "The recording does not show the last move.")
    index = (acting or playing)[-1]
    last, play = game.moments[index], plays[index]
    scenes = last.scene, game.moments[-1].scene
    aimed_well = not any(final.shown_mines[cell] for kind, cell in last.actions if kind == "open")
    if last.actions and aimed_well and len({scene and scene.grid.box for scene in scenes}) > 1:
        return Verdict("moved board", "The board moved as a click was on its way to a safe cell.")
    if misread := _misreading(last, final):
        return Verdict("misread", misread)
    clicked = [cell for kind, cell in last.actions if kind == "open"]
    maybe_mines = final.shown_mines | final.showing(Tile.UNREADABLE)
    if clicked and final.count(Tile.MINE) and not any(maybe_mines[cell] for cell in clicked):
        return Verdict(
            "lost click", "No cell that was aimed at holds a mine, so a click landed elsewhere."
        )
    if play is None or play.mark == "safe" or (not clicked and not maybe_mines[play.cell]):
        return Verdict("unknown", "The recording does not show which mine was opened.")
    if play.mark == "needless guess":
        return Verdict("avoidable guess", play.note)
    return Verdict("forced guess", play.note or "The first click was a mine.")


def _misreading(last: Moment, final: Board) -> str | None:
    """How the final board contradicts the one that the last move was chosen on."""
    board = last.board
    legible: Mask = ~final.showing(Tile.UNREADABLE)
    for cell in cells_of(board.opened & legible & (board.tiles != final.tiles))[:1]:
        was, now = board.rows[cell[0]][cell[1]], final.rows[cell[0]][cell[1]]
        return f"The cell at {name_cell(cell)} was read as {was}, but later as {now}."
    analysis = analysis_of(last)
    if analysis is None:
        return "No layout of mines fits the board as it was read."
    called_safe = last.decision.safe if last.decision else analysis.safe
    for cell in called_safe:
        if final.shown_mines[cell]:
            return (
                f"The cell at {name_cell(cell)} was called safe but holds a mine, "
                "so a clue or the mine total was misread."
            )
    return None
