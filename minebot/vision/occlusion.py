"""Whether a board is all there. A part of one, played as a smaller board, would lose."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Mask, Tile
from minebot.core.geometry import Box, Frame, Grid, Pixels
from minebot.skins.model import SIDES, Colour, Side, Skin
from minebot.vision.cells import beside, cut, side_boxes
from minebot.vision.classifier import Kind
from minebot.vision.consistency import broken_clues, pressed_cells
from minebot.vision.features import Floats
from minebot.vision.locating import Proposal
from minebot.vision.skin_fitting import Fit
from minebot.vision.spacing import resized

_THUMBNAIL = 10
_SLIVERS = (2, 4)
"""How many tenths of a further row of cells are looked for beyond each side."""
_FAINTEST_RIPPLE = 4
_SAME_SLIVER = 100
_TIGHT_CROP = 0.5
_SAME_MARGIN = 6
_SAME_BORDER = 22
_FAINTEST_EDGE = 4
_MOST_UNREADABLE = 0.3
_LEAST_VISIBLE = 0.7
_LONG_RUN = 6
_SCREEN_SCALES = (1, 2)
_ALIKE = 0.92
_WORTH_ANOTHER_TRY = 0.7


class Occlusion(NamedTuple):
    """Why a board must not be read: it is cut off at a `side`, or something lies over it."""

    side: Side | None = None

    def __str__(self) -> str:
        if self.side is None:
            return "The board is obscured: close the dialog or move the window that covers it."
        return (
            f"The board is cut off or obscured at its {self.side} edge: bring all of it into view,"
            " by moving or enlarging its window or closing what covers it."
        )


def occlusion_of_fit(frame: Frame, fit: Fit) -> Occlusion | None:
    if is_obscured(~fit.readable):
        return Occlusion()
    side = _continued_side(frame, fit) or _unfinished_side(frame, fit) or _starved_side(fit.board)
    return Occlusion(side) if side else None


def occlusion_of_proposal(
    frame: Frame, proposal: Proposal, board: Board, skin: Skin
) -> Occlusion | None:
    """The board network has learnt to tell hidden cells, and slivers of cells, from a frame."""
    kinds, grid = proposal.kinds.argmax(axis=2), proposal.grid
    hidden = (kinds == Kind.HIDDEN) | (proposal.tiles.visible < _LEAST_VISIBLE)
    for side, edge in zip(SIDES, _edges(hidden), strict=True):
        # Something long along an edge may hide further rows.
        if edge.mean() > 0.6 or np.convolve(edge, np.ones(_LONG_RUN)).max() == _LONG_RUN:
            return Occlusion(side)
    if is_obscured(hidden) or board.showing(Tile.UNREADABLE).mean() > _MOST_UNREADABLE:
        return Occlusion()
    digits = proposal.tiles.glyphs[..., 1:9]
    is_digit = (kinds == Kind.DIGIT) & (digits.max(axis=2) > 0.9)
    closed = np.where(kinds == Kind.ZERO, 0, Tile.UNREADABLE)
    as_drawn = Board(np.where(is_digit, digits.argmax(axis=2) + 1, closed))
    if starved := _starved_side(as_drawn):
        return Occlusion(starved)
    # A picture that ends exactly on a line leaves no sliver. Then only the size and digits tell.
    is_usual = grid.rows == grid.columns or any(
        level[1::-1] in (grid.shape, grid.shape[::-1]) for level in skin.levels
    )
    flush = [_border(frame, grid, side) is None for side in SIDES]
    for at, (side, edge) in enumerate(zip(SIDES, _edges(is_digit), strict=True)):
        if flush[at] and sum(flush) == 1 and not is_usual and edge.sum() < 2:
            return Occlusion(side)
    return None


def _edges(mask: Mask) -> tuple[Mask, ...]:
    return mask[:, 0], mask[0], mask[:, -1], mask[-1]


def with_borders(skin: Skin, frame: Frame, grid: Grid) -> tuple[tuple[Side, Colour], ...]:
    """The skin's borders, and any new ones that this whole board shows."""
    seen = ((side, _border(frame, grid, side)) for side in SIDES)
    bounded = {side for side, _ in skin.borders}
    new = [
        (side, colour)
        for side, colour in seen
        if colour and (side not in bounded or _border_gap(skin, side, colour) > _SAME_MARGIN)
    ]
    return (*skin.borders, *new)


def is_obscured(hidden: Mask) -> bool:
    """A solid block of unreadable cells is larger than a pointer, and unlike unlearnt digits."""
    unreadable = hidden.astype(np.uint8)
    blocks = (
        cv2.erode(unreadable, np.ones(shape, np.uint8), borderValue=(0,)).any()
        for shape in ((2, 4), (4, 2), (3, 3))
    )
    return bool(unreadable.mean() > _MOST_UNREADABLE) or any(blocks)


def _continued_side(frame: Frame, fit: Fit) -> Side | None:
    """A side beyond which more cells begin: strips that look like the same part of other cells."""
    grid = fit.grid
    own = (cut(frame, box) for side in SIDES for box in side_boxes(grid, side)[1:-1:3])
    cells = [patch.pixels for patch in own if patch.hidden is None]
    known = _thumbnails(cells + [look.pixels for look in fit.skin.looks])
    near = _SAME_SLIVER + 3 * float(np.median(fit.matches.cost))
    for side in SIDES:
        beyond = [cut(frame, box) for box in side_boxes(resized(grid, **{side: 1}), side)]
        seen = _thumbnails([patch.pixels for patch in beyond])
        for depth in _SLIVERS:
            slivers, usual = (_sliver(each, side, depth) for each in (seen, known))
            distances = ((slivers[:, None] - usual) ** 2).mean(axis=(2, 3, 4)).min(axis=1)
            # Cells vary along the side, at each line between them. A frame does not.
            ripples = slivers.var(axis=2).mean(axis=(1, 2))
            alike = (ripples > _FAINTEST_RIPPLE) & (distances < np.minimum(near, 0.5 * ripples))
            if alike.sum() >= max(2, 0.25 * len(beyond)):
                return side
    return None


def _thumbnails(cells: list[Pixels]) -> Floats:
    size = _THUMBNAIL, _THUMBNAIL
    small = [cv2.resize(pixels, size, interpolation=cv2.INTER_AREA) for pixels in cells]
    return np.array(small, np.float32)


def _sliver(thumbnails: Floats, side: Side, depth: int) -> Floats:
    """The part of each that would touch a board on that side, by depth and then length.

    The nearest tenth is left out: a board found a pixel off has its own rim there.
    """
    turned = thumbnails.swapaxes(1, 2) if side in ("left", "right") else thumbnails
    return turned[:, -depth:-1] if side in ("left", "top") else turned[:, 1:depth]


def _starved_side(board: Board) -> Side | None:
    """A side whose digits count mines that would have to lie beyond it."""
    broken = broken_clues(board)
    if broken[1:-1, 1:-1].any() or pressed_cells(board).any():
        return None
    counts = [edge.sum() for edge in _edges(broken)]
    return SIDES[int(np.argmax(counts))] if max(counts) >= 2 else None


def _unfinished_side(frame: Frame, fit: Fit) -> Side | None:
    """A side that ends at the picture's edge or without the usual border, unlike the others.

    That is also how a cropped screenshot or another host's frame looks, so a board of one of the
    game's own sizes gets the benefit of the doubt, unless a larger size could be cut down to it.
    """
    skin, grid = fit.skin, fit.grid
    if frame.box & grid.box.grown(round(_TIGHT_CROP * grid.cell_size)) == frame.box:
        return None
    sizes = {level[:2] for level in (*skin.levels, *skin.totals)}
    is_usual = (grid.columns, grid.rows) in sizes
    gaps = {side: _border_gap(skin, side, _border(frame, grid, side)) for side in SIDES}
    slack = _SAME_BORDER * (1 + is_usual)
    has_plain_margin = len({colour for _, colour in skin.borders}) == 1
    if has_plain_margin and not is_usual and sorted(gaps.values())[2] <= _SAME_MARGIN / 2:
        slack = _SAME_MARGIN
    severed = [side for side in SIDES if gaps[side] == np.inf or _is_overlaid(frame, fit, side)]
    suspects = [side for side, gap in gaps.items() if gap > slack or side in severed]
    if not is_usual:
        # In another host's frame every border is strange, and only the plainest signs count.
        suspects = suspects if len(suspects) <= 2 else severed
        return suspects[0] if 1 <= len(suspects) <= 2 else None
    wider = any(width > grid.columns and height == grid.rows for width, height in sizes)
    return suspects[0] if wider and suspects in (["left"], ["right"]) else None


def _is_overlaid(frame: Frame, fit: Fit, side: Side) -> bool:
    """Whether something plain lies along this side and runs on past both corners, as a window does.

    The game's own frame turns the corners, and its own panel has a colour that the skin has seen.
    """
    box, pitch = fit.grid.box, fit.grid.cell_size
    upright = side in ("left", "right")
    near, far = max(0.06 * pitch, 1), max(0.22 * pitch, 3)
    ends: tuple[Side, Side] = ("top", "bottom") if upright else ("left", "right")
    margins = [beside(box, end, near, pitch) & frame.box for end in ends]
    outside = beside(margins[0] | margins[1], side, near, far)
    if not all(each.area for each in (*margins, outside)) or outside & frame.box != outside:
        return False

    def along(strip: Box) -> NDArray[np.float64]:
        return np.asarray(frame.crop(strip).pixels.mean(axis=int(upright)))

    cover = along(outside)
    colour = np.median(cover, axis=0)
    known = [each for where, each in fit.skin.borders if where == side]
    if any(np.abs(colour - each).max() <= 2 for each in known):
        return False
    contrasts = [np.abs(along(beside(each, side, -pitch, -far)) - colour).max() for each in margins]
    return bool(min(contrasts) > _FAINTEST_EDGE + 8 * np.abs(cover - colour).max())


def _border(frame: Frame, grid: Grid, side: Side) -> Colour | None:
    """The colour just outside one side. None where the picture ends there."""
    box = beside(grid.box, side, 0.06 * grid.cell_size, max(0.22 * grid.cell_size, 3))
    if (box & frame.box).area < 0.9 * box.area:
        return None
    across = frame.crop(box).pixels.mean(axis=1 if side in ("left", "right") else 0)
    blue, green, red = np.median(across, axis=0).round().astype(int).tolist()
    return blue, green, red


def _border_gap(skin: Skin, side: Side, colour: Colour | None) -> float:
    """How far a colour is from those known. A thin frame blends with the margin by any share."""
    known = [each for where, each in skin.borders if where == side]
    if colour is None or not known:
        return np.inf if colour is None else 0
    return float(np.abs(np.clip(colour, np.min(known, 0), np.max(known, 0)) - colour).max())


def pause_screen(frame: Frame, skins: Iterable[Skin]) -> Skin | None:
    """The skin whose pause screen, or dialog over all its board, is in the picture."""
    signs = [(skin, sign) for skin in skins for sign in skin.signs]
    for scale in _SCREEN_SCALES if signs else ():
        screen = _coarse(frame.pixels, scale)
        for skin, sign in signs:
            if _likeness(screen, sign) > _ALIKE:
                return skin
    return None


def _likeness(screen: Pixels, sign: Pixels) -> float:
    """Lettering is fine, so the sign is tried from both an odd and an even pixel."""
    best = 0.0
    for coarse in (_coarse(sign[y:, x:], 1) for y in (0, 1) for x in (0, 1)):
        if np.all(np.less_equal(coarse.shape, screen.shape)) and np.ptp(coarse) > 0:
            best = max(best, cv2.matchTemplate(screen, coarse, cv2.TM_CCOEFF_NORMED).max())
            if best < _WORTH_ANOTHER_TRY:
                break
    return best


def _coarse(pixels: Pixels, scale: int) -> Pixels:
    """Grey, and at half of the usual size, which is quick to search."""
    grey = cv2.GaussianBlur(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), (0, 0), scale)
    return np.ascontiguousarray(grey[:: 2 * scale, :: 2 * scale], np.uint8)
