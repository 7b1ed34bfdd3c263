"""Teaching a skin the tiles that play has named."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from minebot.board import Board, Mask, Tile
from minebot.core.geometry import Frame
from minebot.eyes import BoardReader, Observation
from minebot.playing.account import Account, Finding, Position
from minebot.skins.model import Skin
from minebot.skins.store import is_shipped
from minebot.vision.changes import REDRAWN, cell_changes
from minebot.vision.classifier import DIGITS
from minebot.vision.extent import is_obscured, propose
from minebot.vision.identify import with_found_counter
from minebot.vision.labelling import Names, label_cells, with_open_cells
from minebot.vision.skin_builder import add_templates

_MOST_TEMPLATES = 400


def with_ending_learnt(account: Account, found: Finding, is_lost: bool) -> BoardReader:
    """A reader that also knows the mines and flags which an ending shows, unless it is veiled."""
    reader, was = found.position.reader, account.position.seen
    read = reader.read(found.shown.frame)
    unread = read.board.showing(Tile.UNREADABLE)
    new = unread & ~was.board.opened & (cell_changes(read.frame, was.frame, read.grid) > REDRAWN)
    if not new.any() or (unread & was.board.opened).sum() > 2 or reader.skin.rules != "classic":
        return reader
    proposal = propose(read.frame, read.grid)
    known = np.where(new, Tile.UNREADABLE, found.position.seen.board.tiles).astype(np.int8)
    tiles = label_cells(proposal, "classic", known).board.tiles.copy()
    if is_lost and account.analysis:
        is_mine = (account.analysis.probabilities == 1) | account.guessed
        tiles[is_mine & ~proposal.plainly(*DIGITS)] = Tile.MINE
    hidden = new & ((proposal.hidden > 0.5) | (tiles == Tile.UNREADABLE))
    if is_obscured(hidden):
        return reader
    is_mark = np.isin(tiles, (Tile.FLAG, Tile.MINE, Tile.WRONG_FLAG))
    board = Board(np.where(new & is_mark & ~hidden, tiles, read.board.tiles))
    return _with_templates(reader, reader.skin, read, board)


def first_position(reader: BoardReader, frame: Frame, plays: bool) -> Position:
    """A board that was just found, with what the networks can add to its skin."""
    read = reader.read(frame)
    unread = read.board.showing(Tile.UNREADABLE)
    is_blank = not (read.board.opened | read.board.shown_mines).any()
    if is_blank and (unread.any() or (plays and not read.skin.origin)):
        # On a board that has had no click, a mark that no stored skin knows is a hint.
        tiles = np.where(unread | (plays and not read.skin.origin), Tile.COVERED, read.board.tiles)
        hidden = unread & (propose(frame, read.grid).hidden > 0.1) if unread.any() else unread
        if (tiles != read.board.tiles)[~unread].any():
            templates = (replace(each, tile=Tile.COVERED) for each in read.skin.templates)
            reader = reader.changed(replace(read.skin, templates=tuple(templates)))
            read = reader.read(frame)
        return replace(Position.of(reader, reader.filled(read, tiles)), hidden=hidden)
    if unread.any() and not is_obscured(unread):
        board = reader.second_opinion(read).board
        board = Board(np.where(reader.held_down(read), Tile.UNREADABLE, board.tiles))
        reader = _with_templates(reader, read.skin, read, board)
    return Position.of(reader, reader.read(frame))


def read_at_sight(reader: BoardReader, frame: Frame, opened: Mask) -> BoardReader:
    """A reader that has dropped its skin, and knows only what the networks see in this frame."""
    proposal = with_open_cells(propose(frame, reader.grid), opened)
    return _reader_of(reader, frame, label_cells(proposal, reader.skin.rules).board)


def with_redrawn_clues(
    position: Position, read: Observation, redrawn: Mask
) -> tuple[Position, Observation]:
    """Digits may have been learnt as they faded in. The networks must see the same ones again."""
    tiles = position.seen.board.tiles
    if (redrawn & (tiles > 0)).sum() < 2 or (read.board.tiles == tiles)[redrawn].all():
        return position, read
    covered = position.seen.board.showing(Tile.COVERED)
    if covered.any() and not read.board.covered[covered].any():
        return position, read  # a veil leaves the digits legible too, but no covered cell as it was
    proposal = propose(read.frame, read.grid)
    is_same = label_cells(proposal, read.skin.rules).board.tiles == tiles
    is_written = proposal.plainly(*DIGITS) & (proposal.hidden < 0.5)
    is_same |= is_written & (proposal.glyphs[..., :9].argmax(axis=2) == tiles)
    if not is_same[redrawn].all():
        return position, read
    board = Board(np.where(redrawn, tiles, read.board.tiles))
    reader = _with_templates(position.reader, read.skin, read, board)
    read = reader.read(read.frame)
    return replace(position, reader=reader, seen=reader.filled(read, tiles)), read


def _reader_of(reader: BoardReader, frame: Frame, board: Board) -> BoardReader:
    skin = add_templates(Skin.blank(rules=reader.skin.rules), frame, reader.grid, board)
    if reader.mines is None:
        skin = with_found_counter(skin, frame, reader.grid, board)
    return (
        BoardReader(skin, reader.grid, reader.mines, reader.open_sides)
        if skin.templates
        else reader
    )


def taught(
    account: Account,
    reader: BoardReader,
    read: Observation,
    tiles: Names,
    opened: Mask,
    is_unflooded: bool,
) -> BoardReader:
    """A skin is a hypothesis: it is dropped if the click contradicts it, or it explains little."""
    skin, now = read.skin, read.board.tiles
    new = (tiles != now) & (tiles != Tile.UNREADABLE)
    new &= (tiles != account.position.seen.board.tiles) | (now != Tile.UNREADABLE)
    held_down = reader.held_down(read)
    is_unflooded |= bool(
        (held_down & account.position.opened).any() and (opened & account.clicked).any()
    )
    if is_unflooded:
        skin = replace(skin, controls=replace(skin.controls, partial_floods=True))
    new &= ~held_down
    board = Board(np.where(new | (tiles == now), tiles, Tile.UNREADABLE))
    is_contradicted = (new & opened & (now != Tile.UNREADABLE)).sum() > 1
    should_read = opened & np.isin(tiles, list(skin.tiles))
    explains_little = (new & should_read).sum() > max(should_read.sum() / 2, 2) and (
        is_shipped(skin) or not skin.origin
    )
    if (
        (skin.origin or skin.programs)
        and not account.is_own
        and (is_contradicted or explains_little)
    ):
        return _reader_of(reader, read.frame, board)
    return _with_templates(reader, skin, read, board)


def _with_templates(
    reader: BoardReader, skin: Skin, read: Observation, board: Board
) -> BoardReader:
    is_new = (board.tiles != read.board.tiles) & ~board.showing(Tile.UNREADABLE)
    if is_new.any() and len(skin.templates) < _MOST_TEMPLATES:
        skin = add_templates(skin, read.frame, read.grid, board)
    return reader if skin is reader.skin else reader.changed(skin)
