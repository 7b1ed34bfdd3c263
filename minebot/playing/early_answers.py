"""Going on before every click has had its answer.

A proved cell stays proved while turf flies elsewhere. So the digits that can already be read join
the account, and the clicks whose answers are still to come stay in it as sent.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from minebot.board import Mask, Tile, cells_of, count_around, with_floods
from minebot.core.geometry import Frame
from minebot.playing.account import Account, Finding, Kind
from minebot.vision.changes import cell_changes, has_other_margins
from minebot.vision.consistency import broken_clues
from minebot.vision.labelling import Names


class Glimpse(NamedTuple):
    """What the cells show that have been redrawn since the account's position."""

    frame: Frame
    redrawn: Mask
    tiles: Names

    @classmethod
    def of(cls, account: Account, frame: Frame) -> Glimpse:
        position, seen = account.position, account.position.seen
        redrawn = cell_changes(frame, seen.frame, seen.grid) > 0
        tiles = seen.board.tiles.copy()
        tiles[redrawn] = position.reader.peek(frame, cells_of(redrawn))
        return cls(frame, redrawn, tiles)

    @property
    def is_clear(self) -> bool:
        return not (self.tiles[self.redrawn] == Tile.UNREADABLE).any()


def answered_so_far(account: Account, glimpse: Glimpse) -> Finding | None:
    """None if there is no new digit, or anything that needs the full comparison."""
    position, analysis, clicked = account.position, account.analysis, account.clicked
    seen, (frame, redrawn, tiles) = position.seen, glimpse
    was, is_read = seen.board, tiles != Tile.UNREADABLE
    is_new = was.showing(Tile.COVERED) & (tiles <= 8)
    digits, zeros = is_new & (tiles > 0), is_new & (tiles == 0)
    if analysis is None or not digits.any() or (is_read & ~is_new & (tiles != was.tiles)).any():
        return None
    is_risk_left = (clicked & ~is_new & (analysis.probabilities > 0)).any()
    if is_risk_left or has_other_margins(frame, seen.frame, seen.grid):
        return None
    # A clicked 0 may be a cell held down, or an opening under way. It stays among the sent.
    reached = with_floods(clicked | (was.tiles == 0), (tiles == 0) | (~is_read & ~was.opened))
    taken = (digits | (zeros & ~clicked & (count_around(tiles == Tile.COVERED) == 0))) & reached
    board = replace(was, tiles=np.where(taken, tiles, was.tiles))
    waiting = tuple(action for action in account.sent if not taken[action.cell])
    if not (waiting and (taken & digits).any()) or broken_clues(board).any():
        return None
    # The account's picture shows its own board, so that the next capture shows what is still new.
    picture = replace(frame, pixels=frame.pixels.copy())
    for box in map(seen.grid.cell_box, cells_of(redrawn & ~taken)):
        picture.crop(box).pixels[:] = seen.frame.crop(box).pixels
    # Read alone, any part of an opening that is still under way may pass for cells held down.
    is_zero = board.tiles == 0
    under_way = is_zero & with_floods(is_zero & (count_around(board.covered) > 0), is_zero)
    remembered = tuple({*seen.remembered, *cells_of(under_way)})
    now = replace(seen, frame=picture, board=board, state="playing", remembered=remembered)
    shown = replace(now, frame=frame, board=replace(was, tiles=tiles))
    ahead = replace(
        position, seen=now, opened=position.opened | taken, hidden=position.hidden & ~taken
    )
    return Finding(Kind.ANSWERED, ahead, shown, True, waiting=waiting)
