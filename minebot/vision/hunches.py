"""What appearance suggests about each group. Scores are rough log odds, and none is a proof."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

import cv2
import numpy as np

from minebot.board import Tile, count_around
from minebot.vision.groups import (
    Group,
    Sorting,
    colour_gap,
    differ_inside,
    ink_gap,
    were_told_apart,
)

CLOSED = int(Tile.COVERED)
"""The name of every group that is not an open cell. `marks` tells those apart afterwards."""

_STRONGEST_SHAPE = 7.0
_PER_DIGIT = 0.5
_PER_ZERO = 0.6
_RARITY = (0, 0, 0, 0, 0.2, 0.5, 0.9, 1.5, 2.0)


class Tie(NamedTuple):
    """A relation between two groups' names, and the score that is lost by breaking it."""

    kind: Literal["same", "same side", "different", "not zero beside closed"]
    one: int
    other: int
    weight: float


def name_scores(sorting: Sorting, digits_by_logic: bool) -> list[dict[int, float]]:
    """For each group, the names that it may have and what each scores.

    "All is covered" fits any picture, so every cell that is explained as open earns something.
    """
    plain = np.array([group.plain or group.ignored for group in sorting.groups])
    shore = np.zeros(len(plain))
    fresh = np.zeros(len(plain), bool)
    for labels in sorting.maps:
        np.add.at(shore, labels[count_around(~plain[labels]) > 0], 1)
        fresh[labels] |= plain[labels].all()
    common = [group for group in sorting.groups if not (group.plain or group.ignored)][:4]
    scores: list[dict[int, float]] = []
    for number, group in enumerate(sorting.groups):
        if group.known is not None:
            scores.append({min(group.known, CLOSED): 0})
        elif group.plain:
            scores.append({CLOSED: 10.0 * fresh[number], 0: _PER_ZERO * shore[number]})
        elif any(_share_a_badge(group, other) for other in common):
            # The outline is the badge's, and says nothing of the digit on it.
            digits = {digit: _PER_DIGIT * group.size - _RARITY[digit] for digit in range(1, 9)}
            scores.append({CLOSED: 0.0} | digits)
        else:
            scores.append(_glyph_scores(group, digits_by_logic))
    return scores


def ties(sorting: Sorting) -> Iterator[Tie]:
    groups = sorting.groups
    seen = [number for number, group in enumerate(groups) if not group.ignored]
    blanks = [number for number in seen if groups[number].plain]
    glyphs = [number for number in seen if not groups[number].plain]
    yield from _flood_ties(sorting)
    yield from _blank_ties(groups, blanks)
    yield from _glyph_ties(groups, glyphs)
    for number in glyphs:
        yield from _ground_tie(groups, number, blanks)


def _glyph_scores(group: Group, digits_by_logic: bool) -> dict[int, float]:
    resembles = group.glyph.resembles
    likeness = {digit: resembles[str(digit)] for digit in range(9)}
    likeness[CLOSED] = max(0.7, *(resembles[shape] for shape in ("?", "flag", "mine", "cross")))
    best = max(likeness.values())
    # Where nothing is a good likeness, as with gems for digits, shape has no say.
    trust = float(np.clip((best - 0.7) / 0.15, 0, 1))
    scores = {
        name: -trust * min(45 * (best - like), _STRONGEST_SHAPE) for name, like in likeness.items()
    }
    digit_like = 1 + max(scores[digit] for digit in range(1, 9)) / _STRONGEST_SHAPE
    for digit in range(9):
        scores[digit] += _PER_DIGIT * digit_like * group.size - _RARITY[digit]
    if digits_by_logic:
        scores |= dict.fromkeys(range(1, 9), max(scores[digit] for digit in range(1, 9)))
    if likeness[0] < best - 0.03:
        del scores[0]
    return scores


def _share_a_badge(one: Group, other: Group) -> bool:
    return float(one.glyph.outline @ other.glyph.outline) > 0.93 and differ_inside(one, other)


def _flood_ties(sorting: Sorting) -> Iterator[Tie]:
    """A zero opens its neighbours. Only a flag, or the pointer, now and then stands beside one."""
    groups = sorting.groups
    touching = np.zeros((len(groups), len(groups)))
    for labels in sorting.maps:
        for other in np.unique(labels):
            np.add.at(touching[:, other], labels[count_around(labels == other) > 0], 1)
    for one, other in zip(*np.nonzero(touching), strict=True):
        if one != other and groups[one].plain and not groups[other].ignored:
            weight = touching[one, other] * (2.0 if groups[other].plain else 0.8)
            yield Tie("not zero beside closed", int(one), int(other), weight)


def _blank_ties(groups: list[Group], blanks: list[int]) -> Iterator[Tie]:
    """Each blank probably means what the most similar of the larger blanks does."""
    thumbnails = np.array([groups[number].thumbnail for number in blanks])
    for at in range(1, len(blanks)):
        squares = (thumbnails[:at] - thumbnails[at]) ** 2
        whole = np.sqrt(squares.mean(axis=(1, 2, 3)))
        # A frame or a shadow changes only the rim.
        middle = np.sqrt(squares[:, 2:-2, 2:-2].mean(axis=(1, 2, 3)))
        gaps = np.minimum(whole, middle + 0.15 * whole + 2)
        weight = 5 * (1 - gaps.min() / 30)
        if weight > 0:
            yield Tie("same", blanks[at], blanks[int(gaps.argmin())], float(weight))


def _glyph_ties(groups: list[Group], glyphs: list[int]) -> Iterator[Tie]:
    """Much the same glyph in the same ink means the same; clearly other glyphs, other digits."""
    for at, number in enumerate(glyphs):
        glyph = groups[number].glyph
        closest = Tie("same", number, number, 0)
        for rank, other in enumerate(glyphs[:at]):
            larger = groups[other].glyph
            alike = float(glyph.outline @ larger.outline)
            if _share_a_badge(groups[number], groups[other]):
                alike = 0
            same_ink = ink_gap(glyph, larger) < 0.2
            weight = min(40 * (alike - 0.85), 4) if same_ink else 0
            if weight > closest.weight and not were_told_apart(groups[number], groups[other]):
                closest = Tie("same", number, other, weight)
            if alike < (0.75 if same_ink else 0.88):
                # What a skin cannot read, and is unlike a digit that it reads, is not that digit.
                if (groups[number].known is None) != (groups[other].known is None):
                    yield Tie("different", number, other, 6)
                elif rank < 12 and groups[other].size > 2:
                    yield Tie("different", number, other, 3)
        if closest.weight:
            yield closest


def _ground_tie(groups: list[Group], number: int, blanks: list[int]) -> Iterator[Tie]:
    """Digits are mostly drawn on the tile of a zero, and marks on a covered one."""
    gaps = [ground_gap(groups[number], groups[blank]) for blank in blanks]
    if gaps and min(gaps) < 12:
        # A glyph of no known shape would otherwise pass for a digit by sheer numbers.
        shapeless = max(groups[number].glyph.resembles.values()) < 0.75
        weight = 2 + shapeless * _PER_DIGIT * groups[number].size
        yield Tie("same side", number, blanks[int(np.argmin(gaps))], weight)


def ground_gap(marked: Group, blank: Group) -> float:
    """How much the tile under a glyph differs from a blank one."""
    ink = cv2.dilate(marked.glyph.ink, np.ones((5, 5), np.uint8))[1:-1, 1:-1]
    bare = cv2.resize(ink, marked.thumbnail.shape[:2], interpolation=cv2.INTER_AREA) < 0.05
    if not bare.any():
        return colour_gap(marked.glyph.ground, blank.glyph.ground)
    return float(np.sqrt(((marked.thumbnail - blank.thumbnail)[bare] ** 2).mean()))
