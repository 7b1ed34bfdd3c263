"""How a game ended, and how that is known. `outcome_of` uses nothing but its arguments.

The rules speak first: the game is won when no safe cell is left, a proved cell cannot lose, and a
guess that could not have won has lost if the game is over. Shown mines and words only break ties.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, count_around, with_floods
from minebot.core import flags_rules
from minebot.core.geometry import Frame
from minebot.core.rulebook import is_cleared, may_be_cleared
from minebot.playing.account import Account, Capture, Finding, Kind
from minebot.playing.events import Outcome
from minebot.rules import Player
from minebot.solver import Floats
from minebot.vision.buttons import Message, find_plates, new_message, page_top
from minebot.vision.cells import exploded_cell
from minebot.vision.changes import (
    cell_changes,
    has_other_margins,
    is_confined,
    is_dimmed,
    share_changed,
)
from minebot.vision.extent import edges_of
from minebot.vision.pause_screens import pause_screen

_MOST_IN_A_CHORD = 7
_DEALS = 300
_SILENCES = 2


class Verdict(NamedTuple):
    """An outcome of "stopped" means that the game is over, but nothing tells how it went."""

    outcome: Outcome
    evidence: str


def outcome_of(account: Account, capture: Capture, found: Finding) -> Verdict | None:
    """None while the game goes on, or may."""
    if account.is_over or capture.obstacle or found.kind is Kind.MOVED:
        return None
    if account.me:
        return by_score(found.position.seen.board, account.me)
    state = account.position.seen.state
    if account.analysis is None and account.fresh is None and (state == "won" or state == "lost"):
        return Verdict(state, "the board shows it")
    if found.kind is not Kind.FRESH and (verdict := _by_the_board(account, found)):
        return verdict
    if capture.window is None:
        return None
    if found.kind is Kind.ANSWERED:
        guess = found.position.doubtful_guess
        if not (guess and account.clicked[guess]):
            return None
        message = new_message(account.earlier, capture.window, None, found.shown.grid)
        return _by_words(message) if message.verdict == "lost" else None
    if found.kind is Kind.UNCHANGED:
        is_silent = account.unanswered >= _SILENCES and found.position.doubtful_guess
        return Verdict("lost", "the game took no click after a guess") if is_silent else None
    message = new_message(account.earlier, capture.window, capture.dialog, found.shown.grid)
    if _is_an_ending(account, capture, found, message):
        if account.sent:
            return _by_the_clicks(account, found, message, capture.glimpsed)
        return _by_the_ending(account, found, message)
    return None


def by_score(board: Board, me: Player) -> Verdict | None:
    if not flags_rules.is_over(board):
        return None
    winner = flags_rules.winner(board)
    if winner is None:
        return Verdict("drawn", "both players found half of the mines")
    return Verdict("won" if winner == me else "lost", f"{winner} found more than half of the mines")


def _by_the_board(account: Account, found: Finding) -> Verdict | None:
    """The endings that are in plain sight."""
    position, clicked = found.position, account.clicked
    board = position.seen.board
    # An assumed total is good enough for a person's game, which the next click would take up again.
    totals = board.mine_count, board.assumed_mines if account.is_shared else None
    closed = Board(np.where(board.opened, board.tiles, Tile.COVERED), *totals)
    if may_be_cleared(closed) and not (position.opened & ~board.opened).any():
        if _was_laid_bare(account, found):
            return Verdict("lost", "a mine was opened, and the game uncovered every cell")
        if (clicked & found.mines).any():
            return Verdict("lost", "the clicked cell shows a mine")
        if position.doubtful_guess and not position.opened[position.doubtful_guess]:
            return None  # it may have been a mine
        looks_covered = found.shown.board.showing(Tile.COVERED)
        # While our flags stand as we planted them, a mine that cannot be read is still to do.
        is_flagging = account.may_need_flags and found.shown.board.count(Tile.FLAG) > 1
        is_under_a_card = (board.opened & found.shown.board.showing(Tile.UNREADABLE)).sum() > 2
        is_flagging &= not is_under_a_card or any(kind == "mark" for kind, _ in account.sent)
        bare = board.showing(Tile.COVERED) & ((looks_covered & ~position.hidden) | is_flagging)
        has_reacted = account.has_reacted or not (bare.any() or (clicked & position.hidden).any())
        is_plain = not (account.may_need_flags or (board.opened & looks_covered).any())
        if is_cleared(closed) and (has_reacted or found.kind is Kind.COVERED or is_plain):
            return Verdict("won", "every safe cell is open")
        if has_reacted or account.unanswered >= _SILENCES:
            return Verdict("won", "the game ended with only mines left")
    is_in_sight = found.shown.board.showing(Tile.COVERED).any() and found.kind is Kind.CHANGED
    if is_in_sight and (found.mines & clicked).any():
        return Verdict("lost", "the clicked cell shows a mine")
    if is_in_sight and found.mines.any() and not account.sent:
        if _has_no_safe_cell_in_sight(account, found):
            return Verdict("won", "the game ended with only mines left")
        return Verdict("lost", "mines are shown, and safe cells are still covered")
    return None


def _has_no_safe_cell_in_sight(account: Account, found: Finding) -> bool:
    """All our clicks have shown digits, and a cell that could not be read may well be open."""
    if account.is_shared or account.position.doubtful_guess or not account.analysis:
        return False
    is_closed = found.shown.board.showing(Tile.COVERED) | found.mines
    return not (is_closed & (account.analysis.probabilities < 1)).any()


def _was_laid_bare(account: Account, found: Finding) -> bool:
    """Some games uncover every cell on a loss. That opens more than any click can."""
    board, shown = found.position.seen.board, found.shown
    if account.sent:  # then the clicked cell is among those that are left, which are the mines
        has_opened = (board.opened & ~account.position.opened).any()
        return bool(has_opened and (account.clicked & ~board.opened).any())
    unread = shown.board.showing(Tile.UNREADABLE) & ~board.opened
    if found.mines.any() and (found.mines | unread).sum() > 2:
        lone = board.opened & ~account.position.opened & (count_around(board.tiles == 0) == 0)
        most = _MOST_IN_A_CHORD if account.position.seen.board.count(Tile.FLAG) else 1
        mines = Board(np.where(found.mines | unread, Tile.MINE, board.tiles))
        return lone.sum() > most or bool(exploded_cell(mines, shown.frame, shown.grid))
    return False


def _is_an_ending(account: Account, capture: Capture, found: Finding, message: Message) -> bool:
    """Whether what hides the board is the game's own doing, and no pause, advert or other tab."""
    seen, window = account.position.seen, capture.window
    assert window
    if found.mines.any() or message.verdict:
        is_veiled = bool(account.sent) and is_dimmed(window, seen.frame, seen.grid)
        return account.is_trusted or found.kind is Kind.CHANGED or is_veiled
    if not account.is_trusted or all(kind == "mark" for kind, _ in account.sent) * account.sent:
        return False
    if found.kind is Kind.FRESH:
        return found.shown.grid.shape == seen.grid.shape and bool(account.sent)
    if capture.dialog or message.is_over:
        return True
    if not found.cause or pause_screen(window, [seen.skin]):
        return False
    is_redrawn = cell_changes(found.shown.frame, seen.frame, seen.grid) > 0.1
    is_other = is_redrawn & (found.shown.board.tiles != seen.board.tiles)  # a new hint is not
    if found.kind is Kind.CHANGED and not (is_other & ~account.clicked).any():
        return False  # only the clicked cell has changed, to a tile that is yet to be learnt
    if _may_be_an_opening(account, is_other) and not has_other_margins(
        window, seen.frame, seen.grid
    ):
        return False
    is_only_the_closed = (is_redrawn == account.position.opened).sum() <= 2  # but for the pointer
    if is_only_the_closed or not (account.is_page and account.earlier):
        return True
    is_a_card = is_confined(window, account.earlier, seen.grid.box)
    return (
        is_a_card or is_dimmed(window, seen.frame, seen.grid) or _is_an_end_screen(account, window)
    )


def _may_be_an_opening(account: Account, changed: Mask) -> bool:
    """One patch of closed cells round the click. Mines lie scattered, and a card is an oblong."""
    if (changed & account.position.opened).any() or (changed | account.position.opened).all():
        return False
    rows, columns = changed.any(axis=1), changed.any(axis=0)
    is_oblong = changed.sum() == rows.sum() * columns.sum()
    is_at_an_edge = any(edge.any() for edge in edges_of(changed))
    is_one_patch = not (changed & ~with_floods(account.clicked & changed, changed)).any()
    return bool(is_one_patch and (is_at_an_edge or not is_oblong))


def _is_an_end_screen(account: Account, window: Frame) -> bool:
    """Right after our click, the same page has put a button in the place of its board."""
    assert account.earlier
    # That picture follows the board as it shifts, but the browser's bars stay with the window.
    seen, earlier = account.position.seen, Frame(account.earlier.pixels, window.left, window.top)
    if not (seen.board.opened.any() and account.clicked.any()):
        return False
    bars = window.box._replace(height=page_top(earlier, seen.grid.box) - window.top)
    has_bars = bars.area > 0 and share_changed(window, earlier, bars) == 0
    return has_bars and bool(find_plates(window.crop(seen.grid.box.grown(40))))


def _by_the_clicks(
    account: Account, found: Finding, message: Message, glimpsed: tuple[Cell, ...]
) -> Verdict | None:
    analysis, clicked = account.analysis, account.clicked
    assert analysis
    was, shown = account.position.seen.board, found.shown.board
    chances = np.nan_to_num(analysis.probabilities)
    guessed = clicked & (chances > 0) & ~found.position.opened
    for cell in glimpsed:
        guessed[cell] = False
    undecided = was.covered & (chances < 1) & ~clicked
    if (guessed & (chances == 1)).any():
        return Verdict("lost", "a proved mine was opened")
    if not guessed.any() and not undecided.any():
        return Verdict("won", "the last safe cell was opened")
    is_left = (undecided & (chances == 0) & shown.showing(Tile.COVERED)).any()
    if found.mines.any():  # the ending is drawn, so what is still closed would all be mines
        closed = (shown.showing(Tile.COVERED) | found.mines) & ~found.position.opened
        is_left |= (count_around(closed) > was.tiles)[was.opened].any()
    # A game may say that it is won before it has drawn all of the last opening.
    is_told = message.asks_a_name or message.verdict == "won"
    is_left &= not (found.kind is Kind.FRESH or (is_told and not guessed.any()))
    may_be_open = account.position.hidden & (chances == 0)
    could_win = not is_left and _could_win(was, chances, clicked | may_be_open)
    if guessed.any() and may_be_cleared(was) and not (found.mines & guessed).any():
        return _by_words(message)  # it may have been won before this guess
    if not guessed.any():
        if could_win or (
            is_told and not (undecided & shown.showing(Tile.COVERED) & (chances == 0)).any()
        ):
            return Verdict("won", "the game ended on a proved cell, which cannot lose")
        is_lost = found.mines.any() or message.verdict == "lost"
        return Verdict("lost", "the game shows a loss, with safe cells left") if is_lost else None
    if not could_win:
        return Verdict("lost", "the game ended on a guess, with safe cells left")
    if (found.mines & guessed).any():
        return Verdict("lost", "the clicked cell shows a mine")
    if (shown.showing(Tile.FLAG) & undecided & was.showing(Tile.COVERED)).any():
        return Verdict("won", "the game flagged the last mines")
    return _by_words(message)


def _by_the_ending(account: Account, found: Finding, message: Message) -> Verdict | None:
    """With no click of ours to go by: a person played, or the ending came late."""
    was = account.position.seen.board
    if account.position.doubtful_guess and not account.is_shared:
        if may_be_cleared(was):
            return _by_words(message)
        return Verdict("lost", "the game ended on a guess, with safe cells left")
    if may_be_cleared(was) and not account.is_shared:
        return Verdict("won", "the game ended with only mines left")
    is_untouched = found.position.seen.board.showing(Tile.COVERED) & ~found.position.hidden
    if found.mines.any() and (
        found.shown.board.count(Tile.COVERED) or (is_untouched & ~found.position.opened).any()
    ):
        return Verdict("lost", "mines are shown, and safe cells are still covered")
    if found.mines.any() and found.shown.is_over and not found.shown.board.count(Tile.UNREADABLE):
        return Verdict("lost", "mines are shown, and safe cells were left")
    is_far_from_won = account.analysis and len(account.analysis.safe) > _MOST_IN_A_CHORD
    if message.says_game_over and not message.verdict and is_far_from_won:
        return Verdict("lost", "the game is over, with safe cells left")
    return _by_words(message) if message.verdict else None


def _by_words(message: Message) -> Verdict:
    if message.verdict:
        return Verdict(message.verdict, f"the game says that it is {message.verdict}")
    return Verdict("stopped", "the last click could have won or lost, and the game does not say")


def _could_win(board: Board, chances: Floats, clicked: Mask) -> bool:
    """Whether these clicks open every safe cell in any of many deals, drawn by the odds."""
    undecided = np.flatnonzero((chances % 1 > 0) & ~clicked)
    log_odds = np.log(chances.flat[undecided] / (1 - chances.flat[undecided]))
    expected, draw = float((chances % 1).sum()), np.random.default_rng(0)
    for _ in range(_DEALS if len(undecided) else 1):
        count = round(expected) if board.mine_count is not None else _likely_count(expected, draw)
        mines = chances == 1
        mines.flat[undecided[np.argsort(-log_odds - draw.gumbel(size=len(log_odds)))[:count]]] = (
            True
        )
        opened = with_floods(clicked, ~board.opened & ~mines & (count_around(mines) == 0))
        if (opened | mines | board.opened).all():
            return True
    return False


def _likely_count(expected: float, draw: np.random.Generator) -> int:
    """With no sure total there may be any number of a few mines, but hardly half of many."""
    return max(int(draw.poisson(expected)), int(0.7 * expected))
