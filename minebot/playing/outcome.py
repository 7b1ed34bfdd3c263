"""How a classic game ended, from what the clicks imply and what the board shows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from minebot.board import Board, Mask, Tile, count_around, with_floods
from minebot.brain import Analysis
from minebot.core.controls import Action
from minebot.playing.changes import newly_unreadable
from minebot.playing.events import Outcome
from minebot.rules import Classic
from minebot.vision.occlusion import under_banner

_MOST_IN_A_CHORD = 7
_MOST_IN_A_LAST_OPENING = 25


def infer_ending(analysis: Analysis, sent: Sequence[Action], now: Board) -> Outcome | None:
    """What the clicks imply, given the analysis that they came from and the board after them.

    A banner may hide a win, and a skin may never have seen a mine or one of the digits.
    """
    before = analysis.board
    clicked = _opened_by(sent, before)
    if not isinstance(analysis.rules, Classic) or not clicked.any():
        return None
    if was_uncovered_by_a_loss(before, sent, now):
        return "lost"
    if _has_flagged_the_rest(before, now, sent):
        return "won"
    strange = newly_unreadable(now, before)
    if not analysis.safe and (strange & clicked).any():
        return "lost" if _shows_strange_mines(before, now, strange, clicked) else None
    if analysis.safe and not (strange & clicked).any() and _is_complete(now):
        return "won"
    just_opened = clicked | (count_around(now.tiles == 0) > 0)
    is_cleared = now.covered.sum() == now.mine_count and not (strange & ~just_opened).any()
    return "won" if is_cleared or _was_last_click(analysis, now, clicked) else None


def was_uncovered_by_a_loss(before: Board, sent: Sequence[Action], now: Board) -> bool:
    """Some games uncover every cell on a loss, which by itself looks just like a win.

    A win opens only what was clicked. With no clicks to go by, that is one area at most.
    """
    if before.tiles.shape != now.tiles.shape:
        return False
    clicked, opened = _opened_by(sent, before), now.opened & ~before.opened
    if (clicked & now.showing(Tile.MINE)).any():
        return True
    if sent:
        # A digit that was unreadable has only just been learnt, not opened.
        unasked = opened & before.covered & ~with_floods(clicked, now.tiles == 0)
        hidden = under_banner(now.showing(Tile.UNREADABLE))
        has_gone_off = now.count(Tile.MINE) or (clicked & ~now.opened & ~hidden).any()
        return bool(clicked.any() and has_gone_off and unasked.any() and _is_counted(now))
    lone_digits = opened & (now.tiles > 0) & (count_around(now.tiles == 0) == 0)
    return bool(now.count(Tile.MINE) and lone_digits.sum() > _MOST_IN_A_CHORD)


def was_uncovered_by_a_win(sent: Sequence[Action], now: Board) -> bool:
    """Some games uncover the mines on a win too. Then no click of ours has met one."""
    clicked = _opened_by(sent, now)
    is_unhurt = clicked.any() and now.opened[clicked].all()
    return bool(now.count(Tile.MINE) and is_unhurt and _is_counted(now))


def hidden_ending(
    analysis: Analysis, sent: Sequence[Action], announced: Outcome | None, is_final: bool
) -> Outcome | None:
    """How a game ended whose board has gone from sight, straight after the input that was `sent`.

    `announced` is what the game says in words. `is_final` is true if nothing but an ending
    explains the change. A proved cell cannot lose, and a guess far from the end cannot win.
    """
    if not sent or not isinstance(analysis.rules, Classic):
        return None
    if only_mines_are_left(analysis):
        return "won"
    guesses = [cell for kind, cell in sent if kind == "open" and analysis.probabilities[cell] > 0]
    if announced == "won" or (announced and guesses):
        return announced
    board = analysis.board
    if guesses and analysis.probabilities[guesses[0]] == 1:
        return "lost"
    if not is_final or not guesses:
        return None
    may_be_zero = not (
        count_around(analysis.probabilities == 1)[guesses[0]]
        or count_around(board.opened)[guesses[0]]
    )
    total = board.mine_count or board.assumed_mines
    safe_left = board.covered.sum() - total if total else (analysis.probabilities < 1).sum() / 2
    return (
        "lost"
        if safe_left > (_MOST_IN_A_LAST_OPENING if may_be_zero else _MOST_IN_A_CHORD)
        else None
    )


def shows_loss_in_part(
    analysis: Analysis, sent: Sequence[Action], now: Board, in_sight: Mask
) -> bool:
    """Whether the cells beside a dialog show a guess gone wrong, in tiles that no skin knows.

    The guess and a proved mine have changed, while the digits have not been dimmed.
    """
    before, chances = analysis.board, analysis.probabilities
    strange = in_sight & newly_unreadable(now, before)
    is_guess_strange = (strange & _opened_by(sent, before) & (chances > 0)).any()
    is_dimmed = (strange & before.opened).sum() > 0.25 * (in_sight & before.opened).sum()
    return bool(is_guess_strange and (strange & (chances == 1)).any() and not is_dimmed)


def uncovered_by(sent: Sequence[Action], before: Board, now: Board) -> Mask:
    """The cells that took on an unknown look under a click: each is a digit or a mine."""
    strange = newly_unreadable(now, before)
    return _opened_by(sent, now) & strange & ~under_banner(strange)


def only_mines_are_left(analysis: Analysis) -> bool:
    is_all_read = not analysis.board.count(Tile.UNREADABLE)
    return isinstance(analysis.rules, Classic) and is_all_read and analysis.move is None


def _opened_by(sent: Sequence[Action], board: Board) -> Mask:
    clicked = np.zeros(board.tiles.shape, np.bool_)
    for kind, cell in sent:
        clicked[cell] = kind == "open"
    return clicked


def _has_flagged_the_rest(before: Board, now: Board, sent: Sequence[Action]) -> bool:
    """Only a win makes a game plant flags of its own, and leave no cell bare."""
    planted = now.showing(Tile.FLAG) & before.showing(Tile.COVERED)
    for _, cell in sent:
        planted[cell] = False
    return bool(planted.any()) and not now.count(Tile.COVERED)


def _is_counted(board: Board) -> bool:
    """Whether all but the mines is open, as far as the digits tell. Some may be unreadable."""
    out_of_sight = ~board.opened & (count_around(board.opened) == 0)
    digits = board.opened & (board.tiles > 0)
    is_met = (count_around(~board.opened) == board.tiles) | (
        count_around(board.showing(Tile.UNREADABLE)) > 0
    )
    return bool(digits.any() and is_met[digits].mean() > 0.9 and out_of_sight.mean() < 0.03)


def _is_complete(board: Board) -> bool:
    """Whether no cell is bare, and the digits show every cell that is not open to be a mine."""
    opened = board.opened
    is_counted = (count_around(~opened) == board.tiles)[opened].all()
    return bool(
        is_counted and not board.count(Tile.COVERED) and count_around(opened)[~opened].all()
    )


def _shows_strange_mines(before: Board, now: Board, strange: Mask, clicked: Mask) -> bool:
    """An unknown digit changes one cell, an opening shows zeros, and a banner is solid.

    A loss shows other mines, scattered.
    """
    far_off = strange & before.covered & ~clicked & (count_around(clicked) == 0)
    scattered = far_off & (count_around(strange) < 3)
    has_opened = (now.opened & ~before.opened).any()
    if not before.opened.any():  # every digit may be strange yet, but none stands all alone
        return bool((far_off & (count_around(strange) == 0)).sum() > 2)
    return bool(not has_opened and scattered.sum() > 1)


def _was_last_click(analysis: Analysis, now: Board, clicked: Mask) -> bool:
    """Whether every cell but the proved mines is now open, or was clicked and is out of sight."""
    left = analysis.board.covered & (analysis.probabilities < 1)
    done = now.opened | (clicked & now.showing(Tile.UNREADABLE))
    return not (left & ((analysis.probabilities > 0) | ~done)).any()
