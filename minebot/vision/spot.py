"""Learning in the middle of something else: a game with no skin, a new size, or a new digit."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from minebot.board import Board, Mask, Tile, cells_of, count_around
from minebot.core.geometry import Frame, Grid
from minebot.rules import RulesName
from minebot.skins.model import UNNAMED, Look, Skin
from minebot.vision.evidence import Shot
from minebot.vision.finding import find_game, likely_grids
from minebot.vision.glyphs import glyph_on
from minebot.vision.groups import colour_gap, ink_gap
from minebot.vision.occlusion import trouble_with
from minebot.vision.shapes import Floats
from minebot.vision.skin_fitting import Fit, fit_skins
from minebot.vision.study import Lesson, study
from minebot.vision.teaching import blank_skin, shot_through, taught, taught_board, vouched

_LEAST_BLANKS = 0.1
_MOST_UNREAD = 0.3
"""With more than this share unreadable, a known game is dimmed or covered up."""


def on_the_spot(frame: Frame, rules: RulesName = "classic") -> Fit | None:
    """A game that no skin knows, learnt from this one look. Nothing is saved.

    A fresh board teaches only its covered tile: `learn_digits` adds the rest as they appear.
    """
    lesson = find_game(frame, rules)
    if lesson is None:
        return None
    return _view_with(blank_skin(UNNAMED, rules), lesson)


def at_another_size(frame: Frame, skins: Sequence[Skin]) -> Fit | None:
    """A game whose blank tiles one of the skins knows, but not its glyphs. Nothing is saved.

    Some games draw their glyphs anew for each size, so that no scaling of a look matches them.
    """
    for grid in likely_grids(frame, "classic"):
        for skin in skins:
            shot = shot_through(skin, Shot(frame, grid))
            blanks = sum(tile in (0, Tile.COVERED) for tile in shot.known.values())
            if blanks < _LEAST_BLANKS * grid.rows * grid.columns:
                continue
            lesson = study([shot], skin.rules, quick=True)
            if lesson and lesson.share_named > 0.9 and _has_the_digits_of(skin, lesson):
                view = _view_with(skin, lesson)
                if view and trouble_with(frame, view) is None:
                    return view
    return None


def learn_digits(skin: Skin, frame: Frame, grid: Grid, board: Board, sure: Floats) -> Skin | None:
    """A view that also reads those "!" cells whose meaning is now sure. None if there are none.

    A saved skin takes a digit only once logic fixes its value, and no lone blank tiles: those are
    hovered or pressed cells.
    """
    unread = board.showing(Tile.UNREADABLE)
    if not unread.any():
        return None
    is_new = skin.name == UNNAMED or 0 not in skin.tiles
    if not is_new and unread.mean() > _MOST_UNREAD:
        return None
    confidence = sure if is_new else (~unread).astype(np.float32)
    known = vouched(skin, Shot(frame, grid), board, confidence)
    for cell in cells_of(unread) if frame.hidden is not None else ():
        hidden = frame.crop(grid.cell_box(cell)).hidden
        if hidden is not None and hidden.any():
            known[cell] = Tile.UNREADABLE
    lesson = study([Shot(frame, grid, known)], skin.rules, True, digits_by_logic=not is_new)
    if lesson is None:
        return None
    tiles = lesson.boards[0].tiles.copy()
    if not is_new:
        tiles[~_worth_keeping(lesson.boards[0], unread)] = Tile.UNREADABLE
    if (tiles[unread] == Tile.UNREADABLE).all():
        return None
    return taught_board(skin, frame, grid, Board(tiles))


def _view_with(skin: Skin, lesson: Lesson) -> Fit | None:
    fits = fit_skins(lesson.shots[0].frame, lesson.shots[0].grid, [taught(skin, lesson)])
    return fits[0] if fits and not fits[0].is_tiny else None


def _has_the_digits_of(skin: Skin, lesson: Lesson) -> bool:
    """Whether the digits are in the skin's inks, on its tiles. Another theme's are not."""
    glyphs = [(look.tile, glyph_on(_as_patch(look))) for look in skin.looks if 0 < look.tile <= 8]
    shared = [
        (group, [glyph for digit, glyph in glyphs if digit == tile])
        for group, tile in zip(lesson.sorting.groups, lesson.tiles, strict=True)
        if 0 < tile <= 8 and tile in skin.tiles
    ]
    alike = sum(
        group.size
        for group, known in shared
        if any(
            ink_gap(group.glyph, glyph) < 0.25 and colour_gap(group.glyph.ground, glyph.ground) < 12
            for glyph in known
        )
    )
    return alike >= max(0.9 * sum(group.size for group, _ in shared), 5)


def _as_patch(look: Look) -> Floats:
    whole = Frame(look.pixels)
    return np.asarray(Shot(whole, Grid.even(whole.box, 1, 1)).patches[0])


def _worth_keeping(board: Board, unread: Mask) -> Mask:
    """New tiles are scattered, but for zeros in a new shade. Other solid blocks are a banner."""
    zeros = board.tiles == 0
    flooded = zeros & (count_around(zeros) > 0)
    others = unread & ~flooded
    if (others & (count_around(others) == 8)).sum() > 1:
        return np.zeros_like(unread)
    return np.asarray(unread & (flooded | ~(zeros | board.showing(Tile.COVERED))))
