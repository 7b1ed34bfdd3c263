"""The search of a picture for boards: where each lies, whose it is, and what its cells show."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from minebot.board import Board, Mask, Side, Tile
from minebot.core.geometry import Box, Frame, Grid
from minebot.errors import MinebotError
from minebot.rules import MAX_SIDE, RulesName
from minebot.skins.model import Skin
from minebot.skins.store import is_shipped
from minebot.vision.classifier import DIGITS, Glyph, Proposal
from minebot.vision.extent import (
    Extent,
    edges_of,
    find_extent,
    is_obscured,
    log_odds,
    open_sides,
)
from minebot.vision.identify import identify
from minebot.vision.labelling import Labels, chance_of_flags, label_cells, with_templates
from minebot.vision.locator import Lattice, find_lattices, straightened
from minebot.vision.skin_fitting import Fit, best_fit

_LEAST_SIDE, _LEAST_CELL = 5, 8
"""In cells and in pixels, of a board that no skin knows."""
_MOST_UNREADABLE = 0.4
_MOST_GUESSES = 12
"""Hardly anybody opens more separate places than this without meeting a mine or a 0."""
_WIDEST_CELL = 2.6
_CUT_SIDE, _CLUE = -2.0, 0.2
"""Log odds that a grid is a game. Other grids seldom have a board's clean edges, or its clues."""
_BLANK_GRID, _BLANK_WEIGHT = 0.8, 0.25
_MOST_LATTICES, _PLAIN_LATTICE = 8, 0.9
_CLEAR_RULES = 0.25
"""How far from even the chance of Flags must be."""


@dataclass(frozen=True)
class SearchOptions:
    """What to look for. `mines` and `rules` are the person's word, and `wait` is in seconds."""

    skins: Sequence[Skin]
    mines: int | None = None
    region: Box | None = None
    choice: int | None = None
    """Which of several boards, counting from 1 at the left."""
    wait: float = 30
    may_guess: bool = True
    """False if a skin was asked for by name, so that no other game is wanted."""
    rules: RulesName | None = None
    is_in_play: bool = False
    """If so, a board in other colours is dimmed, and the clicks tell best what new tiles are."""
    is_pointed_at: bool = False
    """Whether a person will confirm the grid, so that it need not look much like a game."""


@dataclass(frozen=True)
class Found:
    """A board in `frame`, which is straightened if it was a photograph."""

    frame: Frame
    proposal: Proposal
    skin: Skin
    open_sides: tuple[Side, ...]
    fit: Fit | None
    """How the skin's own templates read it, if they do."""
    are_rules_in_doubt: bool = False

    @property
    def grid(self) -> Grid:
        return (self.fit or self.proposal).grid

    @cached_property
    def labels(self) -> Labels:
        """A copy of a template is beyond doubt. A mere likeness needs the networks to agree."""
        if self.fit is None:
            return label_cells(self.proposal, self.skin.rules, None, self.open_sides)
        tiles = self.fit.board.tiles
        known = np.where(self.fit.is_copy, tiles, np.int8(Tile.UNREADABLE))
        proposal = with_templates(self.proposal, tiles)
        return label_cells(proposal, self.skin.rules, known, self.open_sides)

    @property
    def is_confirmed(self) -> bool:
        """Whether a skin or some clues show that it is a game, and no blank grid."""
        return bool(self.fit or np.count_nonzero(self.labels.board.opened) > 2)

    @property
    def is_whole(self) -> bool:
        return not (self.open_sides or is_obscured(self._hidden.astype(bool)))

    @property
    def is_under_a_dialog(self) -> bool:
        """A window comes in over a side. A dialog lies within, and may have ended the game."""
        if (
            self.proposal.chances[..., Tile.COVERED] + self._hidden
        ).min() > 0.2 and self._hidden.mean() < 0.2:
            return False  # a fresh board cannot have ended, so that is a tutorial
        count, patches = cv2.connectedComponents(self._hidden)
        return any(
            is_obscured(patch) and (patch.mean() > 0.5 or not any(map(np.any, edges_of(patch))))
            for patch in (patches == number for number in range(1, count))
        )

    @property
    def _hidden(self) -> np.ndarray:
        is_read = self.fit.is_copy if self.fit else np.False_
        return ((self.proposal.hidden > 0.5) & ~is_read).view(np.uint8)


def find_boards(
    frame: Frame, search: SearchOptions, is_eligible: Callable[[Grid], bool], is_live: bool
) -> list[Found]:
    """Every board of the first and quickest search that finds any, or else what may be one."""
    found: list[Found] = []
    doubtful: list[Found] = []
    for lattices in find_lattices(frame.crop(search.region or frame.box)):
        for _, lattice in zip(range(_MOST_LATTICES), lattices, strict=False):
            is_new = all(_overlap(lattice.grid, each.grid) < 0.3 for each in found)
            if not (is_new and is_eligible(lattice.grid)) or (is_live and lattice.warp is not None):
                continue
            picture, straight = straightened(frame, lattice)
            if board := _board_at(picture, straight, search, is_live):
                is_plain = straight.likelihood > _PLAIN_LATTICE or board.is_confirmed
                (found if is_plain else doubtful).append(board)
        if found:
            break
    found = found or doubtful
    return [
        each
        for at, each in enumerate(found)
        if all(_overlap(each.grid, other.grid) < 0.3 for other in found[:at])
    ]


def _overlap(grid: Grid, other: Grid) -> float:
    return max(grid.box.share_in(other.box), other.box.share_in(grid.box))


def _board_at(frame: Frame, lattice: Lattice, search: SearchOptions, is_live: bool) -> Found | None:
    if max(lattice.grid.shape) > MAX_SIDE:
        if lattice.likelihood < 0.5:
            return None
        raise MinebotError(
            f"This board has {lattice.grid.columns}x{lattice.grid.rows} cells, and minebot reads"
            f" up to {MAX_SIDE} a side: show it a smaller one."
        )
    extent = find_extent(frame, lattice.grid)
    proposal = extent.proposal
    is_a_game = _looks_like_a_game(lattice, extent, is_live) or search.is_pointed_at
    fit = best_fit(frame, proposal.grid, search.skins)
    if fit and not (is_a_game and is_obscured(_unexplained(fit, proposal))):
        extent = extent._replace(proposal=proposal._replace(grid=fit.grid))
        return Found(frame, proposal, fit.skin, _sides(frame, extent, fit.skin, search), fit)
    if not is_a_game:
        return None
    labels = label_cells(proposal, search.rules, None, _sides(frame, extent, Skin.blank(), search))
    if not _could_be_played(labels.board, proposal):
        return None
    skin = identify(frame, proposal, labels, search.skins, not search.is_in_play)
    if not (search.may_guess or (skin and skin.templates)):
        return None
    is_in_doubt = not (skin or search.rules) and abs(chance_of_flags(proposal) - 0.5) < _CLEAR_RULES
    skin = skin or Skin.blank(rules=labels.rules)
    is_recoloured = skin.templates and not any(skin is each for each in search.skins)
    fit = (
        best_fit(frame, proposal.grid, [skin]) if is_recoloured and not search.is_in_play else None
    )
    fit = fit if fit and fit.readable.mean() > 0.9 else None
    return Found(frame, proposal, skin, _sides(frame, extent, skin, search), fit, is_in_doubt)


def _looks_like_a_game(lattice: Lattice, extent: Extent, is_live: bool) -> bool:
    proposal, evidence = extent.proposal, log_odds(lattice.likelihood)
    # Live games begin blank, and the board network knows a game mostly by what its cells show.
    may_be_fresh = is_live and proposal.glyphs[..., Glyph.BLANK].mean() > _BLANK_GRID
    by_cells = log_odds(proposal.likelihood) * (_BLANK_WEIGHT if may_be_fresh else 1)
    is_too_small = min(proposal.grid.shape) < _LEAST_SIDE or proposal.grid.cell_size < _LEAST_CELL
    if is_too_small or evidence + by_cells < 0:
        return False
    cut_sides = sum(chance > 0.3 for chance in extent.goes_on) * (lattice.likelihood < 0.95)
    clues = proposal.chances[..., : Tile.COVERED].sum()
    return not cut_sides or bool(evidence + _CUT_SIDE * cut_sides + _CLUE * clues > 0)


def _unexplained(fit: Fit, proposal: Proposal) -> Mask:
    """The cells in view that a skin cannot read, or that a shipped one mistakes for covered."""
    is_open = proposal.chances[..., : Tile.COVERED].sum(axis=2) > 0.9
    is_misread = fit.board.covered & is_open & is_shipped(fit.skin)
    return np.asarray((~fit.readable | is_misread) & (proposal.hidden < 0.5))


def _could_be_played(board: Board, proposal: Proposal) -> bool:
    """The rules allow a reading, and it is not that of figures scattered over a sheet."""
    grid, unread = proposal.grid, board.showing(Tile.UNREADABLE) & (proposal.hidden < 0.5)
    written = proposal.plainly(*DIGITS)
    guesses = cv2.connectedComponents((written | board.opened).view(np.uint8))[0] - 1
    is_scattered = guesses > _MOST_GUESSES and np.count_nonzero(board.tiles == 0) < guesses / 4
    is_too_wide = grid.cell_width > _WIDEST_CELL * grid.cell_height
    return not (unread.mean() > _MOST_UNREADABLE or is_scattered or is_too_wide)


def _sides(frame: Frame, extent: Extent, skin: Skin, search: SearchOptions) -> tuple[Side, ...]:
    """A region that the board just fills is the person's word for where it ends."""
    grid, region = extent.proposal.grid, search.region
    is_outlined = region and region.share_in(grid.box.grown(round(grid.cell_size))) == 1
    levels = (*skin.levels, *skin.totals)
    return open_sides(
        frame, extent, levels, not skin.is_unnamed, bool(search.is_pointed_at or is_outlined)
    )
