"""What a capture says about the account. `examine` uses nothing but its two arguments."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from minebot.board import Board, Mask, Tile, count_around, with_floods
from minebot.core.geometry import Frame, Grid, Point
from minebot.errors import MinebotError
from minebot.eyes import BoardReader, Obscured, Observation, SearchOptions, find_board
from minebot.playing.account import Account, Capture, Finding, Kind, Position
from minebot.playing.answers import study
from minebot.skins.store import is_shipped
from minebot.vision.changes import (
    REDRAWN,
    cell_changes,
    find_shift,
    has_other_margins,
    is_confined,
    margin_changes,
)
from minebot.vision.consistency import broken_clues
from minebot.vision.extent import hides_clues, is_obscured, propose
from minebot.vision.labelling import Names
from minebot.vision.spacing import snapped

OBSCURED = "The board is obscured, or the game is paused."
_SAME_MARGIN = 0.02
_BARELY = 0.7
"""The confidence of a cell that only just fits a template."""


def examine(account: Account, capture: Capture) -> Finding:
    """A quick capture gets the skin's templates. One at rest also gets a search and networks."""
    position = account.position
    if capture.obstacle:
        return Finding(Kind.COVERED, position, position.seen, cause=capture.obstacle)
    read = _as_far_as_clicks_agree(account, position.reader.read(capture.frame))
    found = _new_game(account, read) or (_after_end if account.is_over else _compare)(account, read)
    if capture.window is None:
        return found
    if not found.is_complete and (elsewhere := _elsewhere(account, found, capture)):
        return elsewhere
    if found.kind is Kind.FRESH:
        return found._replace(is_complete=True)
    if _is_under_a_banner(account, capture):
        return Finding(Kind.COVERED, position, read, cause=OBSCURED)
    if not (found.is_complete or account.is_over):
        found = _judged(account, *study(account, found.position, read, capture.dialog))
    if capture.dialog:
        cause = "One of the game's dialogs is open."
        return found._replace(kind=Kind.COVERED, is_complete=False, cause=cause)
    return found


def is_new_game(now: Board, before: Board) -> bool:
    """A few open cells that change are a misreading. Many are another board."""
    if now.tiles.shape != before.tiles.shape:
        return True
    comparable = _revealed(before) & ~now.showing(Tile.UNREADABLE)
    changed = comparable & (now.tiles != before.tiles)
    return bool(
        changed.sum() > max(comparable.sum() / 4, 1) or (changed.any() and now.covered.all())
    )


def _as_far_as_clicks_agree(account: Account, read: Observation) -> Observation:
    """A 0 may look much like a closed cell. Where our clicks say otherwise, it is in doubt."""
    if account.is_shared or account.is_own or account.is_over:
        return read
    position, board = account.position, read.board
    reached, zeros = account.clicked | position.opened, board.tiles == 0
    stray = zeros & ~with_floods(reached, zeros)
    stray |= (
        board.showing(Tile.QUESTION)
        & ~position.seen.board.showing(Tile.QUESTION)
        & (all(kind != "mark" for kind, _ in account.sent))
    )
    reached |= position.seen.board.showing(Tile.UNREADABLE)
    stray |= reached & board.showing(Tile.COVERED) & (read.confidence < _BARELY)
    if not stray.any():
        return read
    board = replace(board, tiles=np.where(stray, Tile.UNREADABLE, board.tiles))
    return replace(read, board=board, confidence=read.confidence * ~stray)


def _is_under_a_banner(account: Account, capture: Capture) -> bool:
    """Something has come over the board from outside. However blank it is, it is no opening."""
    seen, window = account.position.seen, capture.window
    if account.is_over or not (window and account.earlier and account.is_page):
        return False
    is_hidden = is_obscured(cell_changes(capture.frame, seen.frame, seen.grid) > 0.5)
    is_from_outside = is_hidden and has_other_margins(capture.frame, seen.frame, seen.grid)
    return is_from_outside and not is_confined(window, account.earlier, seen.grid.box)


def _new_game(account: Account, read: Observation) -> Finding | None:
    """Only a fresh board is one, or a whole other position in a game that deals some cells open."""
    board, was, fresh = read.board, account.position.seen.board, account.fresh
    if not (account.is_over or _revealed(was).any()):
        return None
    unreadable = board.showing(Tile.UNREADABLE)
    position = Position.of(account.position.reader, read)
    if unreadable.any() and not _revealed(board).any():
        # A hint, a tutorial or the pointer may lie on a fresh board, as it did on the last.
        like_fresh = np.zeros_like(unreadable)
        if fresh and fresh.seen.grid == read.grid:
            like_fresh = cell_changes(read.frame, fresh.seen.frame, read.grid) < 0.1
        was_hidden = fresh.hidden if fresh else like_fresh
        unexplained = unreadable & ~like_fresh & ~was_hidden
        if unexplained.sum() > 2 or (unexplained & (account.clicked | _revealed(was))).sum() > 1:
            return None
        if (unexplained & account.clicked).any() and not (account.is_over and was.opened.any()):
            return None  # it may be the mine that a first click has met
        seen = position.reader.filled(read, np.where(unreadable, Tile.COVERED, board.tiles))
        position = replace(position, seen=seen, hidden=unreadable & (was_hidden | ~like_fresh))
    elif read.state != "fresh":
        is_unflooded = (board.tiles == 0) & (count_around(board.covered) > 0)
        is_sound = (
            read.state == "playing" and not (unreadable | broken_clues(board) | is_unflooded).any()
        )
        if not (is_sound and account.is_over and is_new_game(board, was)):
            return None
    # Another level can leave the old grid looking like a whole, fresh board.
    known = fresh if fresh and fresh.seen.grid == read.grid else account.position
    is_whole = max(margin_changes(read.frame, known.seen.frame, read.grid)) < _SAME_MARGIN
    if known is fresh:
        is_whole &= bool(np.median(cell_changes(read.frame, known.seen.frame, read.grid)) < 0.1)
    return Finding(Kind.FRESH, position, read, is_whole and not unreadable.any())


def _after_end(account: Account, read: Observation) -> Finding:
    position, was = account.position, account.position.seen
    is_undone = account.is_shared and was.state == "lost" and was.board.count(Tile.MINE)
    if is_undone and read.state == "playing" and not read.board.count(Tile.UNREADABLE):
        return Finding(Kind.ANSWERED, Position.of(position.reader, read), read, True)
    if (cell_changes(read.frame, was.frame, read.grid) > 0.1).mean() < 0.1:
        is_there = not has_other_margins(read.frame, was.frame, read.grid)
        return Finding(Kind.UNCHANGED, position, read, is_there)
    return Finding(Kind.COVERED, position, read, cause=OBSCURED)


def _compare(account: Account, read: Observation) -> Finding:
    """Cells that the templates cannot read keep what the account says of them."""
    before = account.position
    was, now = before.seen.board.tiles, read.board.tiles
    is_kept = ((now == Tile.UNREADABLE) & (was != now)) | _revealed(before.seen.board)
    hidden = (now == Tile.UNREADABLE) & ~before.opened & (was != now)
    if hidden.any():
        hidden &= before.hidden | (cell_changes(read.frame, before.seen.frame, read.grid) > REDRAWN)
    tiles = np.where(is_kept, was, now)
    is_corrected = before.seen.board.opened & read.board.opened & (was != now)
    if is_corrected.sum() == 1 and _is_broken(read, tiles) and not _is_broken(read, now):
        tiles[is_corrected] = now[is_corrected]  # it was read while it was being drawn
    seen = before.reader.filled(read, tiles)
    opened = before.opened | seen.board.opened
    found = _judged(account, replace(before, seen=seen, opened=opened, hidden=hidden), read)
    is_in_doubt = has_other_margins(read.frame, before.seen.frame, read.grid)
    return found._replace(is_complete=False) if is_in_doubt else found


def _judged(account: Account, position: Position, shown: Observation) -> Finding:
    before, board = account.position, position.seen.board
    was, guess = before.seen.board, before.doubtful_guess
    if guess and (account.clicked & board.opened & ~before.opened).any():  # the game has gone on
        opened = position.opened.copy()
        opened[guess] = True
        still = position.doubtful_guess if position.doubtful_guess != guess else None
        position = replace(position, opened=opened, doubtful_guess=still)
    other = _revealed(was) & (shown.board.tiles != board.tiles)
    if other.any():
        other &= cell_changes(shown.frame, before.seen.frame, shown.grid) > REDRAWN
    found = Finding(Kind.COVERED, position, shown, cause=OBSCURED)
    if hides_clues(other, _revealed(was)):
        return found
    if found.mines.any():
        return found._replace(kind=Kind.CHANGED, is_complete=shown.is_over)
    if (other & ~shown.board.showing(Tile.UNREADABLE)).any() or broken_clues(board).any():
        return found._replace(kind=Kind.CHANGED, cause="")
    has_news = not position.seen.shows_same(before.seen) or (position.opened != before.opened).any()
    is_answered = not any(found.has_ignored(account, action) for action in account.sent)
    if has_news and is_answered and not _is_flooding(account, position):
        is_all_read = not (position.opened & ~board.opened & ~before.opened).any()
        is_all_read &= not (account.is_shared and position.hidden.any())
        return Finding(Kind.ANSWERED, position, shown, bool(is_all_read))
    new = position.hidden & ~before.hidden
    if is_obscured(new | other):
        return found
    if (new & account.clicked).any():
        return found._replace(kind=Kind.CHANGED)
    has_cleared = (before.hidden & ~position.hidden).any()
    kind = Kind.ANSWERED if has_news or (has_cleared and not account.sent) else Kind.UNCHANGED
    return Finding(kind, position, shown, not (account.sent or has_news or position.hidden.any()))


def _is_broken(read: Observation, tiles: Names) -> bool:
    return bool(broken_clues(replace(read.board, tiles=tiles)).any())


def _is_flooding(account: Account, position: Position) -> bool:
    """Whether a new 0 touches a covered cell, so that an opening is only half drawn."""
    board = position.seen.board
    if position.seen.skin.controls.partial_floods:
        return False
    zeros = (board.tiles == 0) & (account.position.seen.board.tiles != 0)
    closed = board.showing(Tile.COVERED) & ~position.opened
    return bool(zeros.any() and (zeros & (count_around(closed) > 0)).any())


def _elsewhere(account: Account, found: Finding, capture: Capture) -> Finding | None:
    """The board at another place or of another size, or a fresh one in the program's new window."""
    before, window = account.position, capture.window
    grid, frame, reader = before.seen.grid, before.seen.frame, before.reader
    assert window
    if account.is_over and capture.dialog and (other := _search(account, capture.dialog)):
        return other if other.kind is Kind.FRESH else None
    if found.kind is Kind.FRESH:
        return _search(account, window)
    earlier = account.earlier or frame
    shift: Point | None = 0, 0
    if found.kind is Kind.COVERED or max(margin_changes(capture.frame, frame, grid)) > 0:
        shift = find_shift(frame, earlier, grid, window)
        if shift is None and account.is_over and account.fresh:
            shift = find_shift(account.fresh.seen.frame, earlier, grid, window)
    if shift and any(shift):
        position = moved(before, reader.changed(reader.skin, grid.moved(*shift)), window)
        return Finding(Kind.MOVED, position, position.seen, True)
    if found.position.hidden.any() and not account.is_over and (bent := _bent(account, window)):
        return _miscounted(account, window) or bent
    is_explained = shift and found.kind is Kind.ANSWERED
    is_displaced = has_other_margins(capture.frame, frame, grid) or _knows_no_fresh_board(account)
    is_displaced |= account.is_over and found.kind is Kind.COVERED
    # Open cells that slide into a margin of their own colour change little of it.
    is_displaced |= shift is None and bool(found.position.hidden.mean() > 0.9)
    return _search(account, window) if is_displaced and not is_explained else None


def _bent(account: Account, window: Frame) -> Finding | None:
    """The same board with rows or columns of other sizes, if that explains more of the picture."""
    before = account.position
    grid = None if account.is_own else snapped(window, before.seen.grid)
    if grid is None:
        return None
    reader = before.reader.changed(before.reader.skin, grid)
    old, new = before.seen, moved(before, reader, window).seen
    is_better = _unreadable(reader, window) < _unreadable(before.reader, window) or (
        cell_changes(window, new.frame, grid).mean()
        < cell_changes(window, old.frame, old.grid).mean()
    )
    is_a_board = is_better and propose(window, grid).likelihood > 0.9
    return _there(account, reader, window) if is_a_board else None


def _miscounted(account: Account, window: Frame) -> Finding | None:
    """The same board with more or fewer cells. A fresh one may not have shown all its lines."""
    old, reader = account.position.seen.grid, account.position.reader
    if reader.skin.origin:
        return None
    try:
        found = find_board(window, SearchOptions([], reader.mines, old.box.grown(40)))
    except MinebotError:
        return None
    read, box = found.read(window), found.grid.box
    is_in_place = np.abs(np.subtract(box, old.box)).max() < old.cell_size / 3
    is_plain = read.board.opened.any() and not read.board.count(Tile.UNREADABLE)
    if found.grid.shape == old.shape or not (is_in_place and is_plain):
        return None
    return Finding(Kind.MOVED, Position.of(found, read), read, True)


def _search(account: Account, window: Frame) -> Finding | None:
    before = account.position
    old, skin = before.seen.grid, before.seen.skin
    search = SearchOptions([skin], before.reader.mines, rules=skin.rules, is_in_play=True)
    try:
        found = find_board(window, search, preference=lambda grid: -_distance(grid, old))
    except Obscured as error:
        part = error.reader  # a board of the size that is known to be whole has no open side
        if before.reader.open_sides or not (
            part and part.open_sides and part.grid.shape == old.shape
        ):
            return None
        found = BoardReader(part.skin, part.grid, part.mines)
    except MinebotError:
        return None
    grid, is_ours = found.grid, found.skin.templates[: len(skin.templates)] == skin.templates
    read = found.read(window)
    is_first_sight = _knows_no_fresh_board(account) and not is_ours and read.state == "fresh"
    if is_first_sight or before.reader.open_sides:  # or all of the board has come into view
        return Finding(Kind.FRESH, Position.of(found, read), read, True)
    is_in_place = np.abs(np.subtract(grid.box, old.box)).max() <= max(old.cell_size / 8, 2)
    if is_in_place and 0 < np.abs(np.subtract(grid.shape, old.shape)).max() < min(old.shape) / 9:
        return None  # a fresh board may not show all its lines
    if grid.shape == old.shape:
        there = _there(
            account, before.reader.changed(found.skin if is_ours else skin, grid), window
        )
        return None if is_in_place and there and there.kind is Kind.MOVED else there
    # A banner may hide rows, or pass for one more. A true change of size comes with a new game.
    is_a_part = grid.box & old.box.grown(2) == grid.box and np.equal(grid.shape, old.shape).any()
    is_begun = read.board.opened.any() and (is_a_part or not is_shipped(skin))
    is_next_game = account.is_over and read.state == "fresh" and not is_a_part
    if not (is_ours or is_next_game) or is_begun or read.board.count(Tile.UNREADABLE):
        return None
    if not np.ptp(window.crop(grid.box.grown(-2)).pixels, axis=(0, 1)).any():
        return None  # a plain card may have the colour of a flat game's covered cells
    return Finding(Kind.FRESH, Position.of(found, read), read, True)


def _there(account: Account, reader: BoardReader, window: Frame) -> Finding | None:
    """The same game at this reader's place, or the next, if its cells bear that out."""
    read, was = reader.read(window), account.position.seen.board
    if read.state == "fresh" and (account.is_over or _revealed(was).any()):
        return Finding(Kind.FRESH, Position.of(reader, read), read, True)
    is_same = read.board.tiles == was.tiles
    if not (is_same[was.opened].mean() > 0.7 if was.opened.any() else is_same.mean() > 0.1):
        return None
    position = moved(account.position, reader, window)
    return Finding(Kind.MOVED, position, position.seen, True)


def _knows_no_fresh_board(account: Account) -> bool:
    """The run began on a finished game, and may have learnt its tiles through a veil."""
    return account.is_over and not account.fresh and not account.position.seen.skin.origin


def _unreadable(reader: BoardReader, frame: Frame) -> int:
    return int(np.count_nonzero(reader.read_cells(frame) == Tile.UNREADABLE))


def moved(position: Position, reader: BoardReader, window: Frame) -> Position:
    """The same position, with its picture carried over to the reader's place in this window."""
    old, new = position.seen.grid, reader.grid
    part = window.crop(reader.area | new.box.grown(round(new.cell_size)))
    frame = replace(part, pixels=part.pixels.copy())
    board, was = frame.crop(new.box), position.seen.frame
    places = (
        np.interp(np.arange(length) + start, np.round(to), np.round(source)) - origin
        for length, start, to, source, origin in zip(
            board.box[2:], board.box[:2], new.edges, old.edges, was.box[:2], strict=True
        )
    )
    xs, ys = np.meshgrid(*(each.astype(np.float32) for each in places))
    board.pixels[:] = cv2.remap(was.pixels, xs, ys, cv2.INTER_LINEAR)
    seen = replace(
        position.seen, frame=frame, skin=reader.skin, grid=new, parts=reader.parts, area=reader.area
    )
    return replace(position, reader=reader, seen=seen)


def _distance(grid: Grid, other: Grid) -> float:
    return float(np.hypot(*np.subtract(grid.box.centre, other.box.centre)))


def _revealed(board: Board) -> Mask:
    return np.asarray(board.opened | board.shown_mines)
