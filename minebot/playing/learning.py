"""Naming the cells that a skin cannot read, and teaching them to it.

The networks propose, but what our own input has shown outranks how a cell looks.
"""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from minebot.board import Board, Cell, Mask, Tile, cells_of, count_around, with_floods
from minebot.core.geometry import Frame
from minebot.eyes import BoardReader, Observation
from minebot.playing.account import Account, Finding, Position
from minebot.skins.model import Skin
from minebot.skins.store import is_shipped
from minebot.vision.cell_reader import trusted_tiles
from minebot.vision.changes import cell_changes, slipped_cells
from minebot.vision.classifier import Glyph, Proposal
from minebot.vision.extent import is_obscured, propose
from minebot.vision.identify import with_found_counter
from minebot.vision.labelling import Names, label_cells, with_open_cells
from minebot.vision.network import Floats
from minebot.vision.skin_builder import add_templates

_CHANGED = 0.02
"""The share of a cell's pixels from which it counts as redrawn."""
_PLAIN, _SAME_GROUND = 0.9, 6
_MOST_TEMPLATES = 400


def study(
    account: Account, compared: Position, read: Observation, dialog: Frame | None
) -> tuple[Position, Observation]:
    """The position with all that can be named, and what the screen shows.

    `compared` is the position as far as the templates could bring it.
    """
    before, was = account.position, account.position.seen.board
    change = cell_changes(read.frame, before.seen.frame, read.grid)
    # Nothing has happened to a cell that has only slipped, or was redrawn with all the others.
    change[(change <= 2 * change.min()) & (read.board.tiles == was.tiles)] = 0
    change[slipped_cells(read.frame, before.seen.frame, read.grid, change > _CHANGED)] = 0
    unread = read.board.showing(Tile.UNREADABLE)
    is_new = (change > _CHANGED) | before.hidden | was.showing(Tile.UNREADABLE)
    if not (is_new & ~was.opened & (unread | read.board.showing(Tile.COVERED))).any():
        return _with_redrawn_clues(compared, read, was.opened & is_new)
    proposal = propose(read.frame, read.grid)
    if read.skin.rules == "flags":  # which has no hints, so a glyph means that its cell was taken
        proposal = _as_taken(proposal, (change > 0.5) | before.hidden | before.opened)
    in_sight = (proposal.hidden < 0.5) & ~_under(dialog, read)
    trusted = trusted_tiles(read.skin, read.board.tiles, read.confidence)
    known = np.where(is_new & ~was.opened, trusted, was.tiles)
    sides = read.board.open_sides
    free = np.where(
        in_sight, label_cells(proposal, read.skin.rules, known, sides).board.tiles, known
    )
    shown = read.board.tiles.copy()
    has_digit = _has_digit(proposal)
    mines = _new_mines(Board(free), unread & is_new & ~has_digit, change, proposal)
    was_risked = is_new & ~was.opened if account.is_shared else _guess(account)
    mines |= was_risked & unread & in_sight & _has_exploded(account, read, proposal)
    shown[mines] = Tile.MINE
    lost_clues = was.opened & unread & is_new
    if lost_clues.sum() > max(was.opened.sum() / 3, 2):
        return compared, replace(read, board=replace(read.board, tiles=shown))

    # A covered cell from which a tutorial has gone has changed too, but has not opened.
    change[before.hidden & read.board.showing(Tile.COVERED)] = 0
    struck = account.clicked & (change > _CHANGED) & in_sight
    seeds = compared.opened | (free <= (8 if account.is_shared else 0))
    spreads = _spreads(account, compared, change, proposal) & in_sight
    seeds |= spreads & (proposal.chances[..., 0] > 0.5) & account.is_shared
    flooded = with_floods(seeds | struck, spreads | (free == 0))
    unexplained = unread & is_new & ~before.opened & ~flooded & (count_around(flooded) == 0)
    if before.doubtful_guess:
        unexplained[before.doubtful_guess] = False
    is_quiet = unexplained.sum() < 2 and (~flooded & ~is_new).any() and not mines.any()
    if not is_quiet:  # an ending or hints: only a blank cell is taken for a 0
        spreads &= proposal.glyphs[..., [Glyph.BLANK, Glyph.ZERO]].sum(axis=2) > 0.5
        spreads &= not flooded.all()
    zeros = with_floods(seeds | struck, spreads | (free == 0)) & spreads
    opened = with_floods(seeds | zeros, zeros | (free == 0)) | (struck & (free <= 8))
    opened &= is_new | compared.opened  # not every game's 0 opens all around it
    guess = _guess(account)
    is_written = struck & (proposal.glyphs[..., Glyph.ZERO] > _PLAIN) & is_quiet
    opened, has_digit = opened | is_written, has_digit | is_written
    if is_quiet:
        opened |= struck & unread & (has_digit | ~guess)
        if before.doubtful_guess and struck.any():  # the game has gone on
            opened[before.doubtful_guess] = True

    tiles, lone_zeros = compared.seen.board.tiles.copy(), np.zeros_like(opened)
    if read.skin.rules == "classic":
        tiles[opened & ~was.opened & (tiles > 8)] = Tile.UNREADABLE
        lone_zeros = _like_a_bare_clue(proposal, was) & opened & unread & (change <= _CHANGED)
        lone_zeros |= is_written & ~zeros
        tiles[zeros | lone_zeros] = 0
        named = label_cells(
            with_open_cells(proposal, opened), "classic", _closed(tiles, opened), sides
        )
        tiles = np.where(opened & named.board.opened, named.board.tiles, tiles)
        tiles = _with_proved_digits(account, tiles, opened & in_sight & is_quiet)
    else:
        tiles[opened & (tiles == Tile.COVERED)] = Tile.UNREADABLE
    if account.is_shared:
        is_named = unread & is_new & (free != Tile.UNREADABLE) & (free != Tile.MINE)
        tiles[is_named & (tiles > 8)] = free[is_named & (tiles > 8)]
    for kind, cell in account.sent:
        if kind == "mark" and unread[cell] and is_new[cell] and is_quiet and not opened[cell]:
            is_planted = was.tiles[cell] == Tile.COVERED and free[cell] > 8
            tiles[cell] = Tile.FLAG if is_planted else free[cell]
    is_a_cell = np.isin(free, (Tile.COVERED, Tile.FLAG, Tile.QUESTION)) & ~struck
    hidden = compared.hidden & ~opened & ~is_a_cell & (tiles == compared.seen.board.tiles)

    doubtful = cells_of(guess & struck & unread & ~zeros & ~has_digit)
    if doubtful and is_quiet:
        tiles[doubtful[0]], hidden[doubtful[0]], opened[doubtful[0]] = Tile.UNREADABLE, False, False
    elif doubtful:
        return replace(compared, hidden=hidden | guess), _with_tiles(read, shown)
    reader = compared.reader
    if is_quiet or not (mines.any() or is_obscured(opened & (tiles > 8))):
        reader = _taught(account, compared, read, tiles, opened)
        if (lone_zeros & (count_around(~opened) > 0)).any():
            controls = replace(reader.skin.controls, partial_floods=True)
            reader = reader.changed(replace(reader.skin, controls=controls))
    read = reader.read(read.frame)
    shown = np.where(mines, shown, read.board.tiles)
    doubtful_guess = doubtful[0] if doubtful else before.doubtful_guess
    position = Position(reader, reader.filled(read, tiles), opened, hidden, doubtful_guess)
    return position, _with_tiles(read, shown)


def with_ending_learnt(account: Account, found: Finding, is_lost: bool) -> BoardReader:
    """A reader that also knows the mines and flags which an ending shows, unless it is veiled."""
    reader, was = found.position.reader, account.position.seen
    read = reader.read(found.shown.frame)
    unread = read.board.showing(Tile.UNREADABLE)
    new = unread & ~was.board.opened & (cell_changes(read.frame, was.frame, read.grid) > _CHANGED)
    if not new.any() or (unread & was.board.opened).sum() > 2 or reader.skin.rules != "classic":
        return reader
    proposal = propose(read.frame, read.grid)
    known = np.where(new, Tile.UNREADABLE, found.position.seen.board.tiles).astype(np.int8)
    tiles = label_cells(proposal, "classic", known).board.tiles.copy()
    if is_lost and account.analysis:
        is_mine = (account.analysis.probabilities == 1) | _guess(account)
        tiles[is_mine & ~_has_digit(proposal)] = Tile.MINE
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


def _with_redrawn_clues(
    position: Position, read: Observation, redrawn: Mask
) -> tuple[Position, Observation]:
    """Digits may have been learnt as they faded in. The networks must see the same ones again."""
    tiles = position.seen.board.tiles
    if (redrawn & (tiles > 0)).sum() < 2 or (read.board.tiles == tiles)[redrawn].all():
        return position, read
    free = label_cells(propose(read.frame, read.grid), read.skin.rules).board.tiles
    if (free != tiles)[redrawn].any():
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


def _taught(
    account: Account, compared: Position, read: Observation, tiles: Names, opened: Mask
) -> BoardReader:
    """A skin is a hypothesis: it is dropped if the click contradicts it, or it explains little."""
    reader, skin, now = compared.reader, read.skin, read.board.tiles
    new = (tiles != now) & (tiles != Tile.UNREADABLE)
    new &= (tiles != account.position.seen.board.tiles) | (now != Tile.UNREADABLE)
    held_down = reader.held_down(read)
    if (held_down & account.position.opened).any() and (opened & account.clicked).any():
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


def _spreads(account: Account, compared: Position, change: Floats, proposal: Proposal) -> Mask:
    """The cells that behave as a 0 does, whatever they look like: all around them has changed."""
    closed, tiles = ~account.position.opened, compared.seen.board.tiles
    least = cv2.erode(np.where(closed, change, np.float32(1)), np.ones((3, 3), np.uint8))
    is_digit = ((tiles > 0) & (tiles <= 8)) | _has_digit(proposal)
    spreads = closed & (change > _CHANGED) & (least > change / 2) & (count_around(closed) > 0)
    if account.analysis:
        mines = account.analysis.probabilities == 1
        spreads &= ~mines & (count_around(mines) == 0)
    return np.asarray(spreads & ~is_digit & (compared.seen.skin.rules == "classic"))


def _like_a_bare_clue(proposal: Proposal, board: Board) -> Mask:
    """Blank, on the ground of the digits. In some games such a 0 opens nothing around it."""
    grounds, clues = np.median(proposal.pixels, axis=(2, 3)), board.opened & (board.tiles > 0)
    if not clues.any():
        return clues
    is_alike = np.abs(grounds - np.median(grounds[clues], axis=0)).max(axis=2) < _SAME_GROUND
    return np.asarray(is_alike & (proposal.glyphs[..., Glyph.BLANK] > _PLAIN))


def _as_taken(proposal: Proposal, cells: Mask) -> Proposal:
    """In Flags, a plain digit on these cells is a clue, and a flag is somebody's mine."""
    proposal = with_open_cells(proposal, cells & _has_digit(proposal))
    chances, is_flag = proposal.chances, cells & (proposal.glyphs[..., Glyph.FLAG] > 0.5)
    colours = chances[is_flag, Tile.RED : Tile.BLUE + 1] + 1e-9
    chances[is_flag] = 0
    chances[is_flag, Tile.RED : Tile.BLUE + 1] = colours / colours.sum(axis=1, keepdims=True)
    return proposal


def _has_digit(proposal: Proposal) -> Mask:
    """Whatever ground it stands on."""
    return np.asarray(proposal.glyphs[..., 1:9].max(axis=2) > _PLAIN)


def _new_mines(free: Board, new: Mask, change: Floats, proposal: Proposal) -> Mask:
    """A loss shows several at once, or a plain one on its own ground. Else it may be a flag."""
    mines = new & free.showing(Tile.MINE)
    is_plain = (change > 0.6) & (proposal.glyphs[..., Glyph.MINE] > _PLAIN)
    return np.asarray(mines & ((mines.sum() > 2) | is_plain))


def _has_exploded(account: Account, read: Observation, proposal: Proposal) -> Mask:
    """A round mine may pass for a gem, but no gem turns its ground from another colour to red."""
    is_round = proposal.glyphs[..., [Glyph.MINE, Glyph.TOKEN]].sum(axis=2) > _PLAIN

    def is_red(frame: Frame, cell: Cell) -> bool:
        pixels = frame.crop(read.grid.cell_box(cell)).pixels
        blue, green, red = np.median(pixels.reshape(-1, 3), axis=0)
        return bool(red > 2 * max(blue, green, 60))

    for cell in cells_of(is_round):
        is_round[cell] = is_red(read.frame, cell) and not is_red(account.position.seen.frame, cell)
    return np.asarray(is_round)


def _with_proved_digits(account: Account, tiles: Names, opened: Mask) -> Names:
    """An open cell whose neighbours are all proved shows the number of mines among them."""
    if account.analysis is None:
        return tiles
    chances = np.where(opened, 0, np.nan_to_num(account.analysis.probabilities))
    mines = count_around(chances == 1)
    is_proved = opened & (tiles > 8) & (count_around(chances % 1 > 0) == 0) & (mines > 0)
    return np.where(is_proved, mines, tiles)


def _closed(tiles: Names, opened: Mask) -> Names:
    return np.where(~opened & (tiles == Tile.UNREADABLE), np.int8(Tile.COVERED), tiles)


def _guess(account: Account) -> Mask:
    if account.analysis is None:
        return account.clicked
    return np.asarray(account.clicked & (account.analysis.probabilities > 0))


def _under(dialog: Frame | None, read: Observation) -> Mask:
    boxes = (read.grid.cell_box(cell) for cell in np.ndindex(read.grid.shape))
    under = [bool(dialog and (dialog.box & box).area) for box in boxes]
    return np.reshape(under, read.grid.shape)


def _with_tiles(read: Observation, tiles: Names) -> Observation:
    return replace(read, board=replace(read.board, tiles=tiles))
