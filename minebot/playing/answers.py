"""Working out what the last input did, where the skin's templates cannot read it.

The networks propose, but what our own input has shown outranks how a cell looks.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from minebot.board import Cell, Mask, Tile, cells_of, count_around, with_floods
from minebot.core.geometry import Frame
from minebot.eyes import Observation
from minebot.playing.account import Account, Position
from minebot.playing.learning import taught, with_redrawn_clues
from minebot.vision.cell_reader import trusted_tiles
from minebot.vision.changes import REDRAWN, cell_changes, cells_like, slipped_cells
from minebot.vision.classifier import DIGITS, Glyph, Proposal
from minebot.vision.extent import hides_clues, is_obscured, propose
from minebot.vision.labelling import Names, label_cells, with_open_cells
from minebot.vision.network import Floats

_SAME_GROUND, _OTHER_GROUND = 6, 60


def study(
    account: Account, compared: Position, read: Observation, dialog: Frame | None
) -> tuple[Position, Observation]:
    """The position with all that can be named, and what the screen shows.

    `compared` is the position as far as the templates could bring it.
    """
    before, was = account.position, account.position.seen.board
    change = _changes(before, read)
    is_new = (change > REDRAWN) | before.hidden | was.showing(Tile.UNREADABLE)
    compared, read = with_redrawn_clues(compared, read, was.opened & is_new)
    may_have_opened = read.board.showing(Tile.UNREADABLE) | read.board.showing(Tile.COVERED)
    if not (is_new & ~was.opened & may_have_opened).any():
        return compared, read
    return _Answer(account, compared, read, dialog, change, is_new).worked_out()


def _changes(before: Position, read: Observation) -> Floats:
    """The share of each cell that differs, and 0 where nothing has happened to the cell itself."""
    frame, grid, was = read.frame, read.grid, before.seen.board
    change = cell_changes(frame, before.seen.frame, grid)
    is_same, least = read.board.tiles == was.tiles, change.min()
    covered = is_same & was.showing(Tile.COVERED) & ~before.opened
    # A faint message that lay over some cells has gone, and they look like the others again.
    change[cells_like(frame, grid, covered & (change > REDRAWN), covered & (change <= REDRAWN))] = 0
    if 0 in read.skin.tiles:  # on a zoomed page, a neighbour's colour reaches into a cell's rim
        change[covered & (read.confidence > 0.9) & (change < 4 / grid.cell_size)] = 0
    change[(change <= 2 * least) & is_same] = 0  # redrawn with all the others
    change[slipped_cells(frame, before.seen.frame, grid, change > REDRAWN)] = 0
    return change


class _Answer:
    """One picture's cells, set against the account. `change` is the share of each that differs."""

    def __init__(
        self,
        account: Account,
        compared: Position,
        read: Observation,
        dialog: Frame | None,
        change: Floats,
        is_new: Mask,
    ) -> None:
        self.account, self.compared, self.read = account, compared, read
        self.before = before = account.position
        self.was = was = before.seen.board
        self.unread = read.board.showing(Tile.UNREADABLE)
        self.is_classic = read.skin.rules == "classic"
        self.proposal = proposal = propose(read.frame, read.grid)
        if not self.is_classic:  # Flags has no hints, so a glyph means that its cell was taken
            self.proposal = _as_taken(proposal, (change > 0.5) | before.hidden | before.opened)
        self.in_sight = (self.proposal.hidden < 0.5) & ~_under(dialog, read)
        trusted = trusted_tiles(read.skin, read.board.tiles, read.confidence)
        known = np.where(is_new & ~was.opened, trusted, was.tiles)
        named = label_cells(self.proposal, read.skin.rules, known, read.board.open_sides)
        self.apparent = np.where(self.in_sight, named.board.tiles, known)
        """What each cell would be by its picture alone."""
        # A covered cell has not opened because its hint has changed, or a tutorial has left it.
        is_hint = self._hints(proposal)
        self.has_hints = before.has_hints or bool(is_hint.any())
        self.apparent[is_hint] = Tile.COVERED
        self.is_new = is_new & ~is_hint
        is_idle = is_hint | (before.hidden & read.board.showing(Tile.COVERED))
        self.change = np.where(is_idle, np.float32(0), change)
        self.struck = account.clicked & (self.change > REDRAWN) & self.in_sight

    def worked_out(self) -> tuple[Position, Observation]:
        account, compared, read, was = self.account, self.compared, self.read, self.was
        mines = self._mines()
        shown = _with_mines(read, mines)
        is_veiled = self.before.opened.any() and self.is_new.all()  # no later click changes all
        if is_veiled or hides_clues(was.opened & self.unread & self.is_new, was.opened):
            return compared, shown
        opened, zeros, goes_on = self._opened(bool(mines.any()))
        tiles, lone_zeros = self._tiles(opened, zeros, goes_on)
        is_a_cell = np.isin(self.apparent, (Tile.COVERED, Tile.FLAG, Tile.QUESTION)) & ~self.struck
        if self.has_hints and not account.is_shared:  # a tint or a lone digit is one too
            is_a_cell |= self.in_sight & ~self.struck & ~mines
        hidden = compared.hidden & ~opened & ~is_a_cell & (tiles == compared.seen.board.tiles)
        is_unnamed = self.unread & ~zeros & ~lone_zeros & ~self.proposal.plainly(*DIGITS)
        doubtful = next(iter(cells_of(account.guessed & self.struck & is_unnamed)), None)
        if doubtful and not goes_on:
            return replace(compared, hidden=hidden | account.guessed), shown
        if doubtful:
            tiles[doubtful], hidden[doubtful], opened[doubtful] = Tile.UNREADABLE, False, False
        reader = compared.reader
        if goes_on or not (mines.any() or is_obscured(opened & (tiles > 8))):
            is_unflooded = (lone_zeros & (count_around(~opened) > 0)).any()
            reader = taught(account, reader, read, tiles, opened, bool(is_unflooded))
        read, doubtful = reader.read(read.frame), doubtful or self.before.doubtful_guess
        # Late in a game, the mines of an ending may outnumber the other covered cells.
        has_hints = self.before.has_hints or bool(self.has_hints and was.covered.mean() > 0.5)
        position = Position(reader, reader.filled(read, tiles), opened, hidden, doubtful, has_hints)
        return position, _with_mines(read, mines)

    def _hints(self, proposal: Proposal) -> Mask:
        """The covered cells that show a hint, in a game that prints one on most of them."""
        was, before = self.was, self.before
        hints = proposal.chances[..., Tile.COVERED] * proposal.glyphs[..., Glyph.CLUTTER] > 0.5
        hints &= was.showing(Tile.COVERED) & self.in_sight & ~self.account.clicked
        earlier = sum(was.covered[c] and not before.hidden[c] for c in before.seen.remembered)
        is_usual = hints.sum() > 2 and max(hints.sum(), earlier) > was.covered.sum() / 2
        return np.asarray(hints & (is_usual or before.has_hints))

    def _mines(self) -> Mask:
        """A loss shows several at once, or one where a cell was risked. Else it may be a flag."""
        proposal, new = self.proposal, self.unread & self.is_new
        mines = new & (self.apparent == Tile.MINE) & ~proposal.plainly(*DIGITS)
        if mines.sum() <= 2:
            mines &= (self.change > 0.6) & proposal.plainly(Glyph.MINE)
        is_a_picture = proposal.plainly(Glyph.MINE, Glyph.TOKEN)
        is_a_picture |= proposal.chances[..., Tile.MINE] > 0.5
        risked = ~self.was.opened if self.account.is_shared else self.account.guessed
        for cell in cells_of(risked & new & self.in_sight & is_a_picture):
            mines[cell] |= self._has_exploded(cell)
        return np.asarray(mines | self._dealt_like_mines())

    def _dealt_like_mines(self) -> Mask:
        """Whatever they look like: pictures that have come to just where the mines lie."""
        analysis, was = self.account.analysis, self.was
        new = self.unread & self.is_new & was.showing(Tile.COVERED)
        new &= ~self.proposal.plainly(Glyph.BLANK, *DIGITS, Glyph.FLAG, Glyph.QUESTION)
        if not (analysis and self.is_classic) or self.has_hints or new.sum() < 3:
            return np.zeros_like(new)
        mines = new | was.showing(Tile.FLAG) | (self.apparent == Tile.MINE)
        fits = count_around(mines) == was.tiles
        # A person may have planted flags there, but one at a time, and only beside clues.
        is_unflaggable = (count_around(was.opened) == 0) | (
            (analysis.probabilities < 1) & ((new & (self.change > REDRAWN)).sum() > 1)
        )
        is_news = (new & is_unflaggable).any()
        return np.asarray(new & (was.opened.sum() > 3 and fits[was.opened].all() and is_news))

    def _has_exploded(self, cell: Cell) -> bool:
        """A round mine may pass for a gem. But no gem turns its ground red, or stands on a ground
        of its own among numerals."""
        clues = self.was.opened & (self.was.tiles > 0)
        has_numerals = (
            self.is_classic and clues.any() and self.proposal.plainly(*DIGITS)[clues].all()
        )
        if (
            has_numerals
            and not self.account.is_shared
            and self._off_the_clues_ground[cell] > _OTHER_GROUND
        ):
            return True
        box = self.read.grid.cell_box(cell)
        return _is_red(self.read.frame.crop(box)) and not _is_red(self.before.seen.frame.crop(box))

    def _opened(self, shows_mines: bool) -> tuple[Mask, Mask, bool]:
        """The open cells, the new 0s, and whether the input explains all, so that play goes on."""
        account, proposal, struck, unread = self.account, self.proposal, self.struck, self.unread
        spreads, seems_zero = self._spreads(), self.apparent == 0
        seeds = self.compared.opened | (seems_zero & (not self.has_hints))
        if account.is_shared:  # their click may have been anywhere
            seeds |= (self.apparent <= 8) | (spreads & (proposal.chances[..., 0] > 0.5))
        flooded = with_floods(seeds | struck, spreads | seems_zero)
        is_apart = ~self.before.opened & ~flooded & (count_around(flooded) == 0)
        unexplained = set(cells_of(unread & self.is_new & is_apart)) - {self.before.doubtful_guess}
        goes_on = len(unexplained) < 2 and (~flooded & ~self.is_new).any() and not shows_mines
        if not goes_on:  # an ending or hints: only a blank cell is taken for a 0
            spreads &= proposal.glyphs[..., [Glyph.BLANK, Glyph.ZERO]].sum(axis=2) > 0.5
            spreads &= not flooded.all()
        zeros = with_floods(seeds | struck, spreads | seems_zero) & spreads
        opened = with_floods(seeds | zeros, zeros | seems_zero) | (struck & (self.apparent <= 8))
        opened &= self.is_new | self.compared.opened  # not every game's 0 opens all around it
        # However a safe cell came to be open, a plain digit or a bare 0 on it shows that it is.
        safe = account.analysis.probabilities == 0 if account.analysis else np.False_
        may_be_clicked = safe | (self.is_new & account.is_shared & (not self.has_hints))
        if not self.is_new.all():  # as it is under a veil
            is_open = proposal.plainly(*DIGITS) & (struck | may_be_clicked)
            is_open |= safe & self._bare_zeros & (self.change <= REDRAWN)
            opened |= is_open & unread & self.in_sight
        if goes_on:
            opened |= struck & (proposal.plainly(Glyph.ZERO, *DIGITS) | (unread & ~account.guessed))
            if self.before.doubtful_guess and struck.any():  # so it was no mine
                opened[self.before.doubtful_guess] = True
        return opened, zeros, bool(goes_on)

    def _spreads(self) -> Mask:
        """The cells that behave as a 0 does, whatever they look like: all around has changed."""
        closed, tiles, change = ~self.before.opened, self.compared.seen.board.tiles, self.change
        least = cv2.erode(np.where(closed, change, np.float32(1)), np.ones((3, 3), np.uint8))
        is_digit = ((tiles > 0) & (tiles <= 8)) | self.proposal.plainly(*DIGITS)
        spreads = closed & (change > REDRAWN) & (least > change / 2) & (count_around(closed) > 0)
        if self.account.analysis:
            mines = self.account.analysis.probabilities == 1
            spreads &= ~mines & (count_around(mines) == 0)
        return np.asarray(spreads & ~is_digit & self.in_sight & self.is_classic)

    def _tiles(self, opened: Mask, zeros: Mask, goes_on: bool) -> tuple[Names, Mask]:
        """Each cell's name, and the 0s that have opened nothing around them."""
        account, was, apparent = self.account, self.was, self.apparent
        new = self.unread & self.is_new
        tiles, lone_zeros = self.compared.seen.board.tiles.copy(), np.zeros_like(opened)
        if self.is_classic:
            tiles[opened & ~was.opened & (tiles > 8)] = Tile.UNREADABLE
            lone_zeros = self._bare_zeros & self.unread & (self.change <= REDRAWN)
            lone_zeros |= self.struck & self.proposal.plainly(Glyph.ZERO) & ~zeros & goes_on
            lone_zeros &= opened
            tiles[zeros | lone_zeros] = 0
            known = np.where(~opened & (tiles == Tile.UNREADABLE), np.int8(Tile.COVERED), tiles)
            proposal, sides = with_open_cells(self.proposal, opened), self.read.board.open_sides
            named = label_cells(proposal, "classic", known, sides).board
            tiles = np.where(opened & named.opened, named.tiles, tiles)
            tiles = self._with_proved_digits(tiles, opened & self.in_sight & goes_on)
        else:
            tiles[opened & (tiles == Tile.COVERED)] = Tile.UNREADABLE
        if account.is_shared:
            is_named = new & (tiles > 8) & (apparent != Tile.UNREADABLE) & (apparent != Tile.MINE)
            tiles[is_named] = apparent[is_named]
        for kind, cell in account.sent:
            if kind == "mark" and new[cell] and goes_on and not opened[cell]:
                is_planted = was.tiles[cell] == Tile.COVERED and apparent[cell] > 8
                tiles[cell] = Tile.FLAG if is_planted else apparent[cell]
        return tiles, lone_zeros

    @cached_property
    def _bare_zeros(self) -> Mask:
        """Blank, on the ground of the digits. In some games such a 0 opens nothing around it."""
        bare = (self._off_the_clues_ground < _SAME_GROUND) & self.proposal.plainly(Glyph.BLANK)
        covered = self.was.showing(Tile.COVERED) & ~self.before.opened
        are_covers_bare = bare[covered].sum() > covered.sum() / 2
        return np.asarray(bare & ~are_covers_bare)

    @cached_property
    def _off_the_clues_ground(self) -> Floats:
        """How far each cell's colour is from the nearest that a known digit stands on."""
        grounds = np.median(self.proposal.pixels, axis=(2, 3))
        known = np.unique(grounds[self.was.opened & (self.was.tiles > 0)], axis=0)
        return np.asarray(np.abs(grounds[:, :, None] - known).max(axis=3).min(axis=2, initial=255))

    def _with_proved_digits(self, tiles: Names, opened: Mask) -> Names:
        """An open cell whose neighbours are all proved shows the number of mines among them."""
        if self.account.analysis is None:
            return tiles
        chances = np.where(opened, 0, np.nan_to_num(self.account.analysis.probabilities))
        mines = count_around(chances == 1)
        is_proved = opened & (tiles > 8) & (count_around(chances % 1 > 0) == 0) & (mines > 0)
        return np.where(is_proved, mines, tiles)


def _as_taken(proposal: Proposal, cells: Mask) -> Proposal:
    """In Flags, a plain digit on these cells is a clue, and a flag is somebody's mine."""
    proposal = with_open_cells(proposal, cells & proposal.plainly(*DIGITS))
    chances, is_flag = proposal.chances, cells & (proposal.glyphs[..., Glyph.FLAG] > 0.5)
    colours = chances[is_flag, Tile.RED : Tile.BLUE + 1] + 1e-9
    chances[is_flag] = 0
    chances[is_flag, Tile.RED : Tile.BLUE + 1] = colours / colours.sum(axis=1, keepdims=True)
    return proposal


def _is_red(cell: Frame) -> bool:
    blue, green, red = np.median(cell.pixels, axis=(0, 1))
    return bool(red > 2 * max(blue, green, 60))


def _under(dialog: Frame | None, read: Observation) -> Mask:
    boxes = (read.grid.cell_box(cell) for cell in np.ndindex(read.grid.shape))
    under = [bool(dialog and (dialog.box & box).area) for box in boxes]
    return np.reshape(under, read.grid.shape)


def _with_mines(read: Observation, mines: Mask) -> Observation:
    tiles = np.where(mines, np.int8(Tile.MINE), read.board.tiles)
    return replace(read, board=replace(read.board, tiles=tiles))
