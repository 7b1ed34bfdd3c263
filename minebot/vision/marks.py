"""Telling the closed tiles apart: covered, flag, question mark, mine and wrong flag.

The rules say little here, as a player may mark anything. So each name needs two things to agree:
what the glyph looks like, and where it stands.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from minebot.board import Mask, Tile, count_around
from minebot.rules import RulesName
from minebot.vision.groups import Group, Numbers, Sorting, colour_gap, ink_gap
from minebot.vision.hunches import CLOSED, ground_gap

_UNKNOWN = int(Tile.UNREADABLE)


@dataclass(eq=False)
class _Mark:
    """A closed group with a glyph, and counts of where its cells stand."""

    number: int
    group: Group
    on_covered_tile: bool
    shots: set[int]
    on_mines: int = 0
    on_safe: int = 0
    far_from_digits: int = 0
    completes: bool = True
    """Whether in all its shots the marks can account for every digit, as after a loss."""
    laid_bare: bool = True
    """Whether none of its shots has a covered cell left."""

    @property
    def shape(self) -> str | None:
        resembles = self.group.glyph.resembles
        best = max(("?", "flag", "mine", "cross"), key=resembles.__getitem__)
        roundness = self.group.glyph.roundness
        if roundness > 0.75 or (roundness > 0.6 and resembles["mine"] > resembles["flag"] + 0.15):
            return "round"
        if resembles[best] < 0.76 or best not in ("?", "flag"):
            return None
        # A slanted question mark has a flag's outline, but none of its cloth.
        return None if best == "flag" and resembles["?"] > resembles["flag"] - 0.08 else best

    @property
    def keeps_to_mines(self) -> bool:
        return self.on_mines >= max(2, 3 * self.on_safe)

    def likeness(self, other: _Mark) -> float:
        return float(self.group.glyph.outline @ other.group.glyph.outline)

    def is_like(self, other: _Mark, least: float) -> bool:
        return self.likeness(other) > least and ink_gap(self.group.glyph, other.group.glyph) < 0.3


def name_marks(sorting: Sorting, names: Sequence[int | None], rules: RulesName) -> list[int]:
    """Each group's tile, given its digit or `CLOSED`. What is not sure is `Tile.UNREADABLE`."""
    groups = sorting.groups
    tiles = [_UNKNOWN if name is None else name for name in names]
    tiles = [_UNKNOWN if group.ignored else tile for group, tile in zip(groups, tiles, strict=True)]
    closed = [number for number, tile in enumerate(tiles) if tile == CLOSED]
    covers = [groups[number] for number in closed if groups[number].plain]
    marks = _survey(sorting, np.array(tiles), closed, covers)
    for mark in marks:
        known = mark.group.known
        tiles[mark.number] = _blank_tile(mark, covers) if known is None else known
    drawn = [mark for mark in marks if not mark.group.plain]
    if rules == "flags":
        _name_colours(drawn, tiles)
    else:
        _name_mines(drawn, tiles)
        _name_flags(drawn, tiles)
        _name_the_rest(drawn, tiles)
    return tiles


def _survey(
    sorting: Sorting, names: Numbers, closed: list[int], covers: list[Group]
) -> list[_Mark]:
    plain = np.array([group.plain for group in sorting.groups])
    marks = []
    for number in closed:
        group = sorting.groups[number]
        gap = min((ground_gap(group, cover) for cover in covers), default=0)
        marks.append(_Mark(number, group, gap < 16, set()))
    for shot, labels in enumerate(sorting.maps):
        tiles = names[labels]
        opened = tiles <= 8
        mines, safe = plain_deductions(tiles)
        inland = count_around(opened) == 0
        drawn = ~opened & ~plain[labels]
        complete = (count_around(drawn) >= tiles)[opened].all()
        for mark in marks:
            here = labels == mark.number
            if here.any():
                mark.shots.add(shot)
                mark.on_mines += int(mines[here].sum())
                mark.on_safe += int(safe[here].sum())
                mark.far_from_digits += int(inland[here].sum())
                mark.completes &= bool(complete)
                mark.laid_bare &= bool((opened | drawn).all())
    return marks


def plain_deductions(tiles: Numbers) -> tuple[Mask, Mask]:
    """The mines and the safe cells that follow from one digit at a time."""
    opened = tiles <= 8
    mines, safe = np.zeros_like(opened), opened.copy()
    while True:
        undecided = ~mines & ~safe
        missing = tiles - count_around(mines)
        more_mines = undecided & (count_around(opened & (missing == count_around(undecided))) > 0)
        more_safe = undecided & (count_around(opened & (missing == 0)) > 0)
        if not (more_mines | more_safe).any():
            return mines, safe
        mines |= more_mines
        safe |= more_safe


def _blank_tile(mark: _Mark, covers: list[Group]) -> int:
    """Covered, unless its colour is all its own and it may be some game's way to show a mine."""
    if not mark.group.plain:
        return _UNKNOWN
    ground = mark.group.glyph.ground
    gaps = [colour_gap(ground, cover.glyph.ground) for cover in covers if cover is not mark.group]
    odd = min(gaps, default=0) > 30 and mark.group is not covers[0]
    suspect = mark.group.size < 3 or mark.on_mines > 0.8 * mark.group.size
    return _UNKNOWN if odd and suspect else Tile.COVERED


def _named(marks: list[_Mark], tiles: list[int], tile: int) -> list[_Mark]:
    return [mark for mark in marks if tiles[mark.number] == tile]


def _name_mines(marks: list[_Mark], tiles: list[int]) -> None:
    """A loss shows mines where no player could have known of them, or blows up just one."""
    flags = [mark for mark in marks if mark.shape == "flag" or mark.group.known == Tile.FLAG]
    possible = [mark for mark in _named(marks, tiles, _UNKNOWN) if not mark.on_safe]
    for mark in possible:
        size, far = mark.group.size, mark.far_from_digits
        if not mark.completes or size < 2:
            continue
        # Some games uncover everything, and a win that does so plants the usual flag.
        if mark.laid_bare:
            is_no_flag = all(mark.likeness(flag) < 0.8 for flag in flags)
            if flags and is_no_flag and mark.on_mines > 0.8 * size:
                tiles[mark.number] = Tile.MINE
        elif (mark.shape == "round" and (far or flags or not mark.on_covered_tile)) or (
            mark.shape is None and far >= max(3, size / 5)
        ):
            tiles[mark.number] = Tile.MINE
    mines = _named(marks, tiles, Tile.MINE)
    for mark in _named(possible, tiles, _UNKNOWN):
        beside = [mine for mine in mines if mine.shots & mark.shots]
        proved = mark.on_mines == mark.group.size
        if beside:
            likeness = max(mark.likeness(mine) for mine in beside)
            blown = likeness > 0.93 or (proved and mark.shape == "round")
        else:
            alone = mark.group.size == len(mark.shots)
            blown = alone and mark.shape == "round" and not mark.on_covered_tile
            blown &= mark.group.glyph.resembles["mine"] > 0.75
        if blown:
            tiles[mark.number] = Tile.MINE


def _name_flags(marks: list[_Mark], tiles: list[int]) -> None:
    """A picture's commonest mark is the flag, if it looks like one or keeps to the mines."""
    lost = {shot for mine in _named(marks, tiles, Tile.MINE) for shot in mine.shots}
    rivals = [
        mark for mark in marks if tiles[mark.number] in (_UNKNOWN, Tile.FLAG) and mark.shape != "?"
    ]
    leaders = [
        mark
        for at, mark in enumerate(rivals)
        if not any(mark.shots & larger.shots for larger in rivals[:at])
        and tiles[mark.number] == _UNKNOWN
        and mark.on_mines >= mark.on_safe
    ]
    vouched = _named(marks, tiles, Tile.FLAG)
    for mark in leaders:
        if vouched and all(mark.likeness(flag) < 0.85 for flag in vouched):
            continue
        maybe_mines = mark.completes and not mark.shots & lost
        if mark.shape == "flag":
            sure = mark.on_mines > 0 or mark.group.size > 2
        else:
            sure = mark.keeps_to_mines and not maybe_mines and mark.on_covered_tile
        if sure:
            tiles[mark.number] = Tile.FLAG
    flags = _named(marks, tiles, Tile.FLAG)
    for mark in _named(rivals, tiles, _UNKNOWN):
        least = 0.85 if mark in leaders else 0.94
        twin = any(mark.is_like(flag, least) for flag in flags)
        repainted = mark.keeps_to_mines and any(mark.likeness(flag) > 0.94 for flag in flags)
        if mark.on_covered_tile and (twin or (repainted and mark.group.size > 5)):
            tiles[mark.number] = Tile.FLAG


def _name_the_rest(marks: list[_Mark], tiles: list[int]) -> None:
    lost = {shot for mine in _named(marks, tiles, Tile.MINE) for shot in mine.shots}
    flags = _named(marks, tiles, Tile.FLAG)
    for mark in _named(marks, tiles, _UNKNOWN):
        size = mark.group.size
        unlike_a_mark = mark.shape == "round" or not mark.on_covered_tile
        second_mark = (
            mark.on_covered_tile
            and 1 < size > mark.on_mines
            and any((flag.shots & mark.shots) - lost for flag in flags)
            and all(mark.likeness(flag) < 0.75 for flag in flags)
            and mark.shape != "flag"
        )
        if (mark.shape == "?" and mark.group.glyph.resembles["?"] > 0.82) or second_mark:
            tiles[mark.number] = Tile.QUESTION
        elif mark.shots <= lost and mark.on_safe and not mark.on_mines and unlike_a_mark:
            tiles[mark.number] = Tile.WRONG_FLAG


def _name_colours(marks: list[_Mark], tiles: list[int]) -> None:
    """In Flags every mark is a found mine, and its cloth says whose."""
    unknown = [mark for mark in _named(marks, tiles, _UNKNOWN) if not mark.on_safe]
    for mark in unknown:
        company = any(other is not mark and mark.is_like(other, 0.8) for other in marks)
        if company or mark.on_mines or mark.group.size > 1 or mark.shape == "flag":
            cloth = mark.group.patch[mark.group.glyph.ink > 0.8]
            warmth = cloth[:, 2] - cloth[:, 0]
            red, blue = np.mean(warmth > 40), np.mean(warmth < -40)
            # Blue water tints any blurred flag, so a little red outweighs much blue.
            if red > 0.12:
                tiles[mark.number] = Tile.RED
            elif red < 0.03 and blue > 0.25:
                tiles[mark.number] = Tile.BLUE
