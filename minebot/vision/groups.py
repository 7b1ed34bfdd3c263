"""Sorting cells into groups that look so alike that they must mean the same."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from minebot.board import Mask, Tile
from minebot.vision.evidence import Shot
from minebot.vision.glyphs import SIDE, Glyph, glyph_on
from minebot.vision.shapes import Floats

Numbers = NDArray[np.int64]

_FAINTEST_GLYPH = 13
_STRONGEST_TEXTURE = 40
_SAME_OUTLINE = 0.965


@dataclass(frozen=True, eq=False)
class Group:
    """`patch` is its typical cell. A `plain` group has nothing drawn on it but its texture."""

    patch: Floats
    glyph: Glyph
    size: int
    plain: bool
    known: int | None

    @property
    def ignored(self) -> bool:
        return self.known == Tile.UNREADABLE

    @cached_property
    def thumbnail(self) -> Floats:
        return _thumbnail(self.patch)


@dataclass(frozen=True, eq=False)
class Sorting:
    """The groups, largest first, and for each shot the group of each cell."""

    groups: list[Group]
    maps: list[Numbers]


def sort_cells(shots: Sequence[Shot], most: int) -> Sorting | None:
    """None if the cells have over `most` different looks, as no board does."""
    patches = np.concatenate([shot.patches for shot in shots])
    known = np.concatenate([_known_tiles(shot) for shot in shots])
    labels = _twins(patches, known, most)
    if labels is None:
        return None
    twins = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    means = [patches[cells].mean(axis=0) for cells in twins]
    glyphs = [glyph_on(mean) for mean in means]
    plain = _plain(means, glyphs, _split(labels, shots))

    groups: list[Group] = []
    group_of = np.zeros(len(twins), np.int64)
    for twin in sorted(range(len(twins)), key=lambda twin: -len(twins[twin])):
        vouched = int(known[twins[twin]].max())
        group = Group(
            means[twin],
            glyphs[twin],
            len(twins[twin]),
            plain[twin],
            None if vouched < 0 else vouched,
        )
        group_of[twin] = _join(groups, group)
    order = np.argsort([-group.size for group in groups], kind="stable")
    return Sorting([groups[at] for at in order], _split(np.argsort(order)[group_of[labels]], shots))


def colour_gap(one: Floats, other: Floats) -> float:
    return float(np.linalg.norm(one - other) / np.sqrt(3))


def ink_gap(one: Glyph, other: Glyph) -> float:
    """How much two inks differ, from 0 to 2. Small print is paler, so strength is left out."""
    first, second = one.colour - one.ground, other.colour - other.ground
    lengths = np.linalg.norm(first) + 1e-6, np.linalg.norm(second) + 1e-6
    return float(np.linalg.norm(first / lengths[0] - second / lengths[1]))


def differ_inside(one: Group, other: Group) -> bool:
    """Whether two glyphs fill the same place but bear other signs, as digits on a badge do."""
    if not _fill_one_place(one.glyph, other.glyph, 0.8):
        return False
    inside = cv2.erode(np.maximum(one.glyph.ink, other.glyph.ink), np.ones((3, 3), np.uint8)) > 0.5
    first, second = (cv2.GaussianBlur(group.patch, (0, 0), 1.0) for group in (one, other))
    # One glyph may lie a little off the other.
    shifted = (np.roll(second, (dy, dx), axis=(0, 1)) for dy in (0, -1, 1) for dx in (0, -1, 1))
    return all(
        np.count_nonzero(np.abs(first - each).max(axis=2)[inside] > 45) > 3 for each in shifted
    )


def were_told_apart(one: Group, other: Group) -> bool:
    """Whether a skin read only one of two glyphs, though their size, place and tile are alike."""
    is_one_known = (one.known is None) != (other.known is None)
    return is_one_known and _fill_one_place(one.glyph, other.glyph, 0.7)


def _fill_one_place(one: Glyph, other: Glyph, share: float) -> bool:
    common, either = np.minimum(one.ink, other.ink), np.maximum(one.ink, other.ink)
    return bool(common.sum() > share * either.sum()) and colour_gap(one.ground, other.ground) < 8


def _thumbnail(patch: Floats) -> Floats:
    """Blurred, and without the outer pixels, which change with the neighbours."""
    inner = cv2.GaussianBlur(patch, (0, 0), 1.0)[1:-1, 1:-1]
    side = SIDE // 3
    return np.asarray(cv2.resize(inner, (side, side), interpolation=cv2.INTER_AREA), np.float32)


def _middle(patch: Floats) -> Floats:
    brightness = patch[6:-6, 6:-6].mean(axis=2)
    return np.asarray(cv2.resize(brightness, (10, 10), interpolation=cv2.INTER_AREA)).ravel()


def _known_tiles(shot: Shot) -> Numbers:
    tiles = np.full(shot.shape, -1)
    for cell, tile in shot.known.items():
        tiles[cell] = tile
    return tiles.ravel()


def _split(labels: Numbers, shots: Sequence[Shot]) -> list[Numbers]:
    ends = np.cumsum([len(shot.patches) for shot in shots])
    parts = np.split(labels, ends[:-1])
    return [part.reshape(shot.shape) for part, shot in zip(parts, shots, strict=True)]


def _twins(patches: Floats, known: Numbers, most: int) -> Numbers | None:
    """Label the cells that differ by no more than noise. Known cells lead, and never mix."""
    flat = np.array([_thumbnail(patch).ravel() for patch in patches])
    # Thin digits in one ink differ only in a sharper look at the middle.
    middles = np.array([_middle(patch) for patch in patches])
    tolerance = np.maximum(0.35 * np.ptp(middles, axis=1), 12)
    labels = np.zeros(len(flat), np.int64)
    waiting = np.argsort(known < 0, kind="stable")
    for label in range(most):
        gaps = np.abs(flat[waiting] - flat[waiting[0]])
        same = (gaps.max(axis=1) < 18) & (gaps.mean(axis=1) < 4)
        near = waiting[same]
        same[same] = np.abs(middles[near] - middles[near[0]]).max(axis=1) < tolerance[near[0]]
        leader = known[waiting[0]]
        same &= (known[waiting] < 0) | (known[waiting] == leader)
        if leader == Tile.UNREADABLE:
            same = known[waiting] == leader
        labels[waiting[same]] = label
        waiting = waiting[~same]
        if not len(waiting):
            return labels
    return None


def _plain(patches: list[Floats], glyphs: list[Glyph], maps: list[Numbers]) -> list[bool]:
    """Faint tiles are plain, and so are textures: whatever fills whole blocks of the board."""
    contrast = np.array([glyph.contrast for glyph in glyphs])
    shapely = np.array([max(glyph.resembles.values()) for glyph in glyphs])
    mine_like = np.array([glyph.resembles["mine"] > 0.8 for glyph in glyphs]) & (contrast > 30)
    plain = (contrast < _FAINTEST_GLYPH) | ((contrast < _STRONGEST_TEXTURE) & (shapely < 0.72))
    alike = _same_texture(patches, contrast, shapely)
    for labels in maps:
        if min(labels.shape) >= 3:
            blocks = sliding_window_view(labels, (3, 3)).reshape(-1, 9)
            middles = blocks[alike[blocks[:, 4:5], blocks].all(axis=1), 4]
            plain[middles[~mine_like[middles]]] = True
        plain[labels] |= alike[labels[0, 0], labels].all()
    for _ in range(2):
        plain |= alike[plain].any(axis=0) & (shapely < 0.85)
    # What stands out no more than the game's own texture is no glyph either.
    common = np.bincount(np.concatenate([labels.ravel() for labels in maps])) >= 4
    texture = min(contrast[plain & common].max(initial=0), _STRONGEST_TEXTURE)
    plain |= (contrast < 1.5 * texture) & (shapely < 0.85)
    return [bool(flag) for flag in plain]


def _same_texture(
    patches: list[Floats], contrast: NDArray[np.float64], shapely: NDArray[np.float64]
) -> Mask:
    """For each pair, whether they have the same pattern in any light, or any ripple in the same."""
    middles = np.array([_thumbnail(patch)[2:-2, 2:-2] for patch in patches])
    colours = middles.mean(axis=(1, 2))
    patterns = (middles - colours[:, None, None]).reshape(len(patches), -1)
    patterns /= np.linalg.norm(patterns, axis=1, keepdims=True) + 1e-6
    likeness = patterns @ patterns.T
    same_colour = np.abs(colours[:, None] - colours).max(axis=2) < 25
    shapeless = shapely < 0.8
    ratio = (contrast[:, None] + 2) / (contrast + 2)
    alike = (likeness > 0.75) | (same_colour & shapeless & shapeless[:, None])
    # Small digits are much the same blot, so what stands out must be a true copy.
    faint = (contrast < 1.75 * _STRONGEST_TEXTURE) & ((shapely < 0.85) | (contrast < 25))
    alike &= (faint & faint[:, None]) | ((likeness > 0.985) & same_colour)
    return np.asarray(alike & (ratio > 0.55) & (ratio < 1.8) | np.eye(len(patches), dtype=bool))


def _join(groups: list[Group], new: Group) -> int:
    """Add `new` to the group with the same glyph at another size or offset, or start a group."""
    for number, group in enumerate(groups):
        if _same_glyph(group, new):
            known = new.known if group.known is None else group.known
            groups[number] = Group(group.patch, group.glyph, group.size + new.size, False, known)
            return number
    groups.append(new)
    return len(groups) - 1


def _same_glyph(one: Group, other: Group) -> bool:
    if one.ignored or other.ignored:
        return False
    if one.plain or other.plain or len({one.known, other.known} - {None}) > 1:
        return False
    return (
        float(one.glyph.outline @ other.glyph.outline) > _SAME_OUTLINE
        and ink_gap(one.glyph, other.glyph) < 0.12
        and colour_gap(one.glyph.ground, other.glyph.ground) < 20
        and not (differ_inside(one, other) or were_told_apart(one, other))
    )
