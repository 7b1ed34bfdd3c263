"""Naming a board's cells: the networks propose, and the rules of the game decide.

Alike cells form a group and vote together. A name stands if the group is sure of it and no clue
clashes, or if it is the only likely one that the rules allow. All else is unreadable.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Mask, Tile, count_around
from minebot.rules import RulesName
from minebot.vision.classifier import Glyph, Kind, thumbnails
from minebot.vision.consistency import propagate
from minebot.vision.locating import Proposal
from minebot.vision.network import Floats

Names = NDArray[np.int8]

_CLOSED = int(Tile.COVERED)
"""Among the names that the rules can tell apart, this one stands for every tile but the digits."""
_SURE = 0.95
_SURE_OF_MARK = 0.6
_SURE_OF_COVER = 0.7
"""Enough where the doubt is not of a digit: to take a cell for covered proves nothing of it."""
_STRAY_SHAPE = 0.25
_SAME_PIXELS = 26
_SAME_GROUND, _SAME_INK = 16, 7
_SLACK = 2e-4
"""The least chance that any name keeps, so that the rules can overrule the networks."""
_FIT_EVIDENCE = 0.5
"""Log odds for each cell of a group that obeys the rules as a digit. As closed, it always does."""
_BEAM, _BEAM_MARGIN, _MOST_JOINT = 24, 7.0, 8
_SIDEWAYS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_DIGIT_SHARES = np.array([0.4, 0.28, 0.17, 0.08, 0.04, 0.02, 0.007, 0.003], np.float32)


class Labels(NamedTuple):
    board: Board
    confidence: Floats
    rules: RulesName


@dataclass
class _Group:
    cells: Mask
    chances: Floats
    """Of each tile."""
    is_token: bool

    @property
    def size(self) -> int:
        return int(self.cells.sum())

    @property
    def name_chances(self) -> Floats:
        return np.append(self.chances[:_CLOSED], self.chances[_CLOSED : Tile.UNREADABLE].sum())


def label_cells(proposal: Proposal, rules: RulesName | None, known: Names | None = None) -> Labels:
    """`known` holds the tiles that a skin or a click vouches for, and is unreadable elsewhere."""
    tiles = (
        np.full(proposal.grid.shape, Tile.UNREADABLE, np.int8) if known is None else known.copy()
    )
    colours = None if rules == "classic" else _flag_colours(proposal)
    rules = rules or ("classic" if colours is None else "flags")
    if colours is not None:
        tiles = np.where(tiles == Tile.UNREADABLE, colours, tiles)
    is_given = tiles != Tile.UNREADABLE
    groups = _group(proposal, ~is_given)
    confidence = is_given.astype(np.float32)
    doubtful = []
    for group in groups:
        chances = group.name_chances
        is_covered = group.chances[Tile.COVERED] > _SURE_OF_COVER and chances[:_CLOSED].sum() < 0.05
        if chances.max() >= _SURE or is_covered:
            tiles[group.cells] = _tile(group, int(chances.argmax()), rules)
            confidence[group.cells] = chances.max()
        elif group.chances[Tile.UNREADABLE] < 0.5:
            doubtful.append(group)
    for group in _overruled(tiles, groups):
        tiles[group.cells] = Tile.UNREADABLE
        doubtful.append(group)
    _drop_clashes(tiles, confidence + is_given)
    doubtful.sort(key=lambda group: -group.size)
    surely_open = np.zeros(tiles.shape, np.bool_)
    for group in doubtful:
        surely_open |= group.cells & (group.name_chances[:_CLOSED].sum() > _SURE)
    joint = [group for group in doubtful if group.is_token or group.size > 2][:_MOST_JOINT]
    for batch in (joint, *([group] for group in doubtful if not any(group is j for j in joint))):
        for group, (name, chance) in zip(batch, _search(tiles, batch, surely_open), strict=True):
            if chance >= _SURE:
                tiles[group.cells], confidence[group.cells] = _tile(group, name, rules), 0.75
    is_odd = _odd_flags(proposal, tiles) | _odd_covers(proposal, tiles)
    tiles[is_odd & ~is_given] = Tile.UNREADABLE
    confidence[tiles == Tile.UNREADABLE] = 0
    return Labels(Board(tiles), confidence, rules)


def with_open_cells(proposal: Proposal, opened: Mask) -> Proposal:
    """These cells are open, though a game may draw that as an ornament on the covered tile."""
    kinds, glyphs = proposal.kinds.copy(), proposal.tiles.glyphs.copy()
    is_zero = opened & (count_around(~opened) == 0)
    # A blank cell may only be lit by the pointer, and one click may have met a mine.
    is_digit = opened & ~is_zero & (glyphs[..., [Glyph.BLANK, Glyph.MINE]].sum(axis=2) < 0.5)
    closed = [Kind.OUTSIDE, Kind.COVERED, Kind.MARK]
    is_mistaken = kinds[..., closed].sum(axis=2) > 0.2
    # A digit on a signpost may have a flag's shape, which says nothing of its value.
    is_ornament = glyphs[..., Glyph.FLAG : Glyph.QUESTION + 1].sum(axis=2) > 0.5
    is_mistaken |= is_ornament & (kinds[..., Kind.DIGIT] > 0.5)
    for cells, kind in ((is_zero, Kind.ZERO), (is_digit, Kind.DIGIT)):
        kinds[cells & is_mistaken] = np.eye(len(Kind))[kind]
    kinds[is_digit & (kinds[..., Kind.DIGIT] > 0.5)] = np.eye(len(Kind))[Kind.DIGIT]
    glyphs[is_digit & is_mistaken] = np.eye(glyphs.shape[2])[Glyph.CLUTTER]  # any digit
    return Proposal(proposal.grid, proposal.tiles._replace(glyphs=glyphs), kinds)


def _tile_chances(proposal: Proposal) -> Floats:
    """For each cell: the board network's kind, shared out by the tile network's glyph."""
    kinds, glyphs = proposal.kinds, proposal.tiles.glyphs
    chances = np.zeros((*kinds.shape[:2], len(Tile) + _CLOSED), np.float32)
    chances[..., 0], chances[..., Tile.COVERED] = kinds[..., Kind.ZERO], kinds[..., Kind.COVERED]
    digits = glyphs[..., 1:9]
    # A token or clutter may stand for any digit. Other shapes are but a digit's likeness.
    unnamed = glyphs[..., [Glyph.TOKEN, Glyph.CLUTTER]].sum(axis=2, keepdims=True)
    unnamed += _STRAY_SHAPE * (1 - unnamed - digits.sum(axis=2, keepdims=True))
    digits = digits + unnamed * _DIGIT_SHARES
    digits /= digits.sum(axis=2, keepdims=True)
    chances[..., 1:9] = kinds[..., Kind.DIGIT, None] * digits
    marks = {
        Tile.FLAG: Glyph.FLAG,
        Tile.QUESTION: Glyph.QUESTION,
        Tile.MINE: Glyph.MINE,
        Tile.WRONG_FLAG: Glyph.CROSS,
        Tile.RED: Glyph.RED_FLAG,
        Tile.BLUE: Glyph.BLUE_FLAG,
    }
    shapes = glyphs[..., list(marks.values())] + 0.01
    if not (kinds[..., Kind.MARK] * glyphs[..., Glyph.MINE] > 0.5).any():
        shapes[..., list(marks).index(Tile.WRONG_FLAG)] *= 0.02  # only a lost game shows them
    # A plain flag or question mark is a mark, unless most covered cells bear the like.
    signs = glyphs[..., Glyph.FLAG : Glyph.QUESTION + 1].sum(axis=2)
    usual = np.average(signs, weights=kinds[..., Kind.COVERED] + 1e-6)
    marked = kinds[..., Kind.COVERED] * (signs > 0.8) * (usual < 0.3)
    # With nothing drawn on it, a cell is marked by its colour only if the board network is sure.
    marked -= (
        kinds[..., Kind.MARK] * (glyphs[..., Glyph.BLANK] > 0.9) * (kinds[..., Kind.MARK] < 0.85)
    )
    chances[..., Tile.COVERED] -= marked
    marked += kinds[..., Kind.MARK]
    chances[..., list(marks)] = marked[..., None] * shapes / shapes.sum(2, keepdims=True)
    chances[..., Tile.UNREADABLE] = kinds[..., Kind.HIDDEN]
    return np.asarray(chances / (chances.sum(axis=2, keepdims=True) + 1e-6), np.float32)


def _group(proposal: Proposal, wanted: Mask) -> list[_Group]:
    """Leader clustering: cells that differ by no more than noise, in pixels and in glyph."""
    chances = _tile_chances(proposal).reshape(wanted.size, -1)
    small = thumbnails(proposal.tiles.pixels, 8).reshape(wanted.size, -1)
    glyphs = proposal.tiles.glyphs.reshape(wanted.size, -1)
    is_drawn = glyphs[:, Glyph.BLANK] < 0.5
    middles = thumbnails(proposal.tiles.pixels, 6)[:, :, 1:5, 1:5].reshape(wanted.size, -1)
    # A token's colour is all its meaning, so a pixel's shift must not part it from its like.
    inks = thumbnails(proposal.tiles.pixels, 6)[:, :, 1:5, 1:5].mean(axis=(2, 3)).reshape(-1, 3)
    details = thumbnails(proposal.tiles.pixels, 12)[:, :, 2:-2, 2:-2].reshape(wanted.size, -1)
    groups, waiting = [], np.flatnonzero(wanted)
    waiting = waiting[np.argsort(-chances[waiting].max(axis=1), kind="stable")]
    while len(waiting):
        leader = waiting[0]
        # A blank tile's meaning may lie in a faint shade or bevel, and a glyph's does not.
        seen = middles if is_drawn[leader] else small
        gaps = np.abs(seen[waiting] - seen[leader])
        same = gaps.max(axis=1) < _SAME_PIXELS * (1 if is_drawn[leader] else 0.5)
        same &= gaps.mean(axis=1) < (8 if is_drawn[leader] else 2.5)
        if glyphs[leader, Glyph.TOKEN] > 0.8:
            same |= np.abs(inks[waiting] - inks[leader]).max(axis=1) < _SAME_INK
        elif glyphs[leader, Glyph.CLUTTER] > 0.8:  # ornaments may differ only in a detail
            same &= np.abs(details[waiting] - details[leader]).max(axis=1) < _SAME_PIXELS
        same &= np.abs(glyphs[waiting] - glyphs[leader]).max(axis=1) < 0.75
        members, waiting = waiting[same], waiting[~same]
        cells = np.isin(np.arange(wanted.size), members).reshape(wanted.shape)
        # Their votes are no independent witnesses, so many count as a few.
        votes = np.log(chances[members] + 1e-4).mean(axis=0) * min(len(members), 4) ** 0.3
        weights = np.exp(votes - votes.max())
        is_token = glyphs[members, 1:9].sum(axis=1).mean() < 0.5 and is_drawn[leader]
        groups.append(_Group(cells, weights / weights.sum(), bool(is_token)))
    return groups


def _flag_colours(proposal: Proposal) -> Names | None:
    """Each flag's colour, if there are red ones and blue ones, as only the two-player game has."""
    glyphs = proposal.tiles.glyphs
    # A blurred flag may look like a cross, but not like a mine or a question mark.
    others = glyphs[..., [Glyph.MINE, Glyph.QUESTION]].sum(axis=2)
    flags = (proposal.kinds[..., Kind.MARK] > 0.8) & (others < 0.3)
    if flags.sum() < 2:
        return None
    cloths = proposal.tiles.pixels[flags][:, 3:-3, 3:-3].astype(np.int16)
    warmths = np.quantile(cloths[..., 2] - cloths[..., 0], [0.05, 0.95], axis=(1, 2)).sum(axis=0)
    ranked = np.sort(warmths)
    widest = np.diff(ranked).argmax()
    is_red = warmths > ranked[widest]
    # A few blue flags among many red ones are some games' question marks.
    counts = np.bincount(is_red)
    if ranked[widest + 1] - ranked[widest] < _SAME_GROUND or counts.min() < counts.max() // 5:
        return None
    red, blue = glyphs[flags][:, [Glyph.RED_FLAG, Glyph.BLUE_FLAG]].T
    if red[is_red].mean() < 0.7 or blue[~is_red].mean() < 2 * red[~is_red].mean() + 0.1:
        return None
    colours = np.full(flags.shape, Tile.UNREADABLE, np.int8)
    colours[flags] = np.where(is_red, Tile.RED, Tile.BLUE)
    return colours


def _odd_flags(proposal: Proposal, tiles: Names) -> Mask:
    """Flags of another shape, cloth or ground than most: question marks, or wrong flags."""
    flags, odd = tiles == Tile.FLAG, np.zeros(tiles.shape, np.bool_)
    if flags.sum() < 3:
        return odd
    grounds = np.median(proposal.tiles.pixels[:, :, 3:-3, 3:-3], axis=(2, 3))
    # A ground may shade across the board, as the covered cells' then does.
    usual = np.vstack([grounds[tiles == Tile.COVERED], np.median(grounds[flags], axis=0)])
    gaps = np.abs(grounds[flags][:, None] - usual).max(axis=2).min(axis=1)
    spread = np.median(np.abs(grounds[flags] - usual[-1]).max(axis=1))
    shapes = proposal.tiles.embeddings[flags]
    typical = np.median(shapes, axis=0)
    strangeness = np.linalg.norm(shapes - typical, axis=1) / np.linalg.norm(typical)
    red, blue = proposal.tiles.glyphs[flags][:, [Glyph.RED_FLAG, Glyph.BLUE_FLAG]].T
    odd[flags] = (
        (gaps > _SAME_GROUND + 3 * spread)
        | (strangeness > 0.3 + 3 * np.median(strangeness))
        | ((blue > 0.8) & (np.median(red) > 0.8))
    )
    return odd


def _odd_covers(proposal: Proposal, tiles: Names) -> Mask:
    """Covered cells that bear what most do not, such as a digit or a faint mark."""
    covered, glyphs = tiles == Tile.COVERED, proposal.tiles.glyphs
    may_be_marked = (proposal.kinds[..., Kind.COVERED] < 0.8) & (glyphs[..., Glyph.BLANK] < 0.9)
    odd = covered & (may_be_marked | (glyphs[..., 1:9].max(axis=2) > 0.99))
    return np.asarray(odd & (odd.sum() < 0.1 * covered.sum()))


def _tile(group: _Group, name: int, rules: RulesName) -> int:
    if name < _CLOSED:
        return name
    chances = group.chances.copy()
    chances[:_CLOSED] = chances[Tile.UNREADABLE] = 0
    if rules == "classic":
        chances[Tile.FLAG] += chances[Tile.RED] + chances[Tile.BLUE]
        chances[[Tile.RED, Tile.BLUE]] = 0
    else:
        chances[[Tile.FLAG, Tile.QUESTION, Tile.WRONG_FLAG]] = 0
    is_sure = chances.max() > _SURE_OF_MARK * group.name_chances[_CLOSED]
    return int(chances.argmax()) if is_sure else Tile.UNREADABLE


def _clashes(tiles: Names, surely_open: Mask | None = None) -> tuple[Mask, int]:
    """The clues that break the rules, and how many flags stand on safe cells."""
    may_be_mine = tiles > 8 if surely_open is None else (tiles > 8) & ~surely_open
    _, safe, clashing = propagate(tiles, may_be_mine)
    # Some games do not open the cells that touch a 0 only at a corner.
    covered = (tiles == Tile.COVERED).view(np.uint8)
    clashing |= (tiles == 0) & (cv2.dilate(covered, _SIDEWAYS) > 0)
    return clashing, int(np.count_nonzero(safe & (tiles == Tile.FLAG)))


def _overruled(tiles: Names, groups: list[_Group]) -> list[_Group]:
    """The common digits that clash wherever they stand, so that their shape must mislead."""
    tiles, overruled = tiles.copy(), []
    common = [group for group in groups if group.size > 2 and tiles[group.cells][0] <= 8]
    while common and (clashing := _clashes(tiles)[0]).sum() > 2:
        worst = max(common, key=lambda group: (clashing & group.cells).sum() / (group.size + 3))
        if (clashing & worst.cells).sum() < max(2, 0.1 * worst.size):
            break
        named_alike = tiles == tiles[worst.cells][0]
        # If most cells of a digit are wrong, the shapes mislead, and the rarer ones may too.
        is_typical = 2 * worst.size > named_alike.sum()
        cells = named_alike | ((tiles > 1) & (tiles <= 8)) if is_typical else worst.cells
        overruled += [group for group in groups if cells[group.cells].all()]
        common = [group for group in common if not cells[group.cells].any()]
        tiles[cells] = Tile.UNREADABLE
    return overruled


def _drop_clashes(tiles: Names, confidence: Floats) -> None:
    """Make the least sure cell near each clash unreadable, until there is none."""
    for _ in range(tiles.size // 8):
        clashing = _clashes(tiles)[0]
        near = cv2.dilate(clashing.view(np.uint8), np.ones((5, 5), np.uint8)) > 0
        suspects = np.where(near & (tiles <= 8) & (confidence < 2), confidence - 0.01 * clashing, 9)
        if suspects.min() == 9:
            return
        tiles.flat[suspects.argmin()] = Tile.UNREADABLE


def _search(tiles: Names, groups: list[_Group], surely_open: Mask) -> list[tuple[int, float]]:
    """Each group's likeliest name and its chance, by a beam search over what the rules allow."""
    tolerated = int(_clashes(tiles)[0].sum())
    beam: list[tuple[float, float, tuple[int, ...], Names]] = [(0, 0, (), tiles)]
    for at, group in enumerate(groups):
        costs = -np.log(group.name_chances + _SLACK)
        costs[1:_CLOSED] -= (
            _FIT_EVIDENCE * min(group.size - 1, 12) * (not surely_open[group.cells][0])
        )
        longer = []
        for _, cost, names, board in beam:
            for name in np.flatnonzero(
                costs < costs.min() + _BEAM_MARGIN + 2 * (group.size > 2)
            ).tolist():
                named = np.where(
                    group.cells, np.int8(name if name < _CLOSED else Tile.QUESTION), board
                )
                clashing, wrong_flags = _clashes(named, surely_open & (named == Tile.UNREADABLE))
                # Two tokens that look different seldom stand for one digit.
                twins = sum(n == name and groups[k].is_token for k, n in enumerate(names[:at]))
                total = cost + costs[name] + 2 * twins * group.is_token
                if clashing.sum() <= tolerated:
                    longer.append((total + 1.5 * wrong_flags, total, (*names, name), named))
        beam = sorted(longer, key=lambda each: each[0])[:_BEAM]
    if not beam:
        return [(_CLOSED, 0)] * len(groups)
    weights = np.exp(beam[0][0] - np.array([each[0] for each in beam]))
    names_by_group = np.array([each[2] for each in beam]).T
    # A name that the networks all but rule out needs a whole group's clues behind it.
    return [
        (int(names[0]), weights[names == names[0]].sum() / (weights.sum() + doubt))
        for group, names in zip(groups, names_by_group, strict=True)
        for doubt in [
            (group.chances[Tile.UNREADABLE] + 0.003)
            / (group.name_chances[names[0]] + _SLACK)
            * 0.3 ** (group.size - 1)
        ]
    ]
