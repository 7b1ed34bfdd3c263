"""Naming a board's cells: the networks propose, and the rules of the game decide.

A name stands if the networks are sure of it and no clue clashes. Doubtful cells that look alike
form a group, which is named if the rules allow only one likely name. All else is unreadable.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Mask, Side, Tile, count_around, margins
from minebot.core.geometry import Pixels
from minebot.rules import RulesName
from minebot.vision.classifier import OUTSIDE, Glyph, Proposal, thumbnails
from minebot.vision.comparing import compared
from minebot.vision.consistency import propagate
from minebot.vision.network import Floats

Names = NDArray[np.int8]

_CLOSED = int(Tile.COVERED)
"""Among the names that the rules can tell apart, this one stands for every tile but the digits."""
_SURE = 0.97
"""Of what a proof can rest on: an open cell, or a mine that is shown."""
_LIKELY, _LIKELY_MARK = 0.8, 0.85
"""Enough for a cell that is not open: to take it for covered or flagged proves nothing of it."""
_TEMPLATES_ODDS = 20
"""How much a template that only resembles a cell adds to the networks' odds."""
_SAME_PIXELS = 26
_SLACK = 2e-4
"""The least chance that any name keeps, so that the rules can overrule the networks."""
_FIT_EVIDENCE = 0.5
"""Log odds for each cell of a group that obeys the rules as a digit. As closed, it always does."""
_BEAM, _BEAM_MARGIN, _MOST_JOINT, _MOST_GROUPS = 24, 7.0, 8, 60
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


def chance_of_flags(proposal: Proposal) -> float:
    """That this is the two-player game, by the clearest flag of each colour."""
    # Red flags alone are most games'. One colour leaves it in doubt, and on the classic side.
    rarer, commoner = np.sort(proposal.chances[..., Tile.RED : Tile.BLUE + 1].max(axis=(0, 1)))
    return float(0.7 * rarer + 0.3 * commoner)


def label_cells(
    proposal: Proposal,
    rules: RulesName | None,
    known: Names | None = None,
    open_sides: tuple[Side, ...] = (),
) -> Labels:
    """`known` holds the tiles that a skin or a click has made sure, and is unreadable elsewhere."""
    rules = rules or ("flags" if chance_of_flags(proposal) > 0.5 else "classic")
    blank = Board(np.full(proposal.grid.shape, Tile.UNREADABLE), open_sides=open_sides)
    tiles = Board(blank.tiles if known is None else known, open_sides=open_sides).widened.tiles
    padding = *margins(open_sides), (0, 0)
    pixels = np.pad(proposal.pixels, (*padding, (0, 0), (0, 0)))
    glyphs = np.pad(proposal.glyphs, padding)
    chances = np.pad(compared(proposal._replace(chances=_under(rules, proposal.chances))), padding)
    is_given = tiles != Tile.UNREADABLE
    tiles = np.where(is_given, tiles, _sure_names(chances))
    confidence = np.where(is_given, np.float32(1), chances.max(axis=2))
    _drop_misleading_shapes(tiles, is_given)
    _drop_clashes(tiles, confidence + is_given)
    is_doubtful = (tiles == Tile.UNREADABLE) & (chances[..., : Tile.UNREADABLE].sum(axis=2) > 0.5)
    groups = _groups(pixels, glyphs, chances, is_doubtful)
    surely_open = is_doubtful & (chances[..., :_CLOSED].sum(axis=2) > _SURE)
    joint = [group for group in groups if group.is_token or group.size > 2][:_MOST_JOINT]
    for batch in (joint, *([group] for group in groups if not any(group is j for j in joint))):
        for group, (name, chance) in zip(batch, _search(tiles, batch, surely_open), strict=True):
            if chance >= _SURE:
                closed = group.chances * (np.arange(OUTSIDE) >= _CLOSED)
                tile = name if name < _CLOSED else _sure_names(closed / (closed.sum() + 1e-9))
                tiles[group.cells], confidence[group.cells] = tile, 0.75
    tiles[(tiles == Tile.QUESTION) & (rules == "flags")] = Tile.UNREADABLE  # it has none
    confidence[tiles == Tile.UNREADABLE] = 0
    board = Board(blank.narrowed(tiles), open_sides=open_sides)
    return Labels(board, blank.narrowed(confidence), rules)


def with_templates(proposal: Proposal, resembled: Names) -> Proposal:
    """With a second witness: the template of a skin that each cell resembles, if any."""
    named = np.eye(OUTSIDE + 1, dtype=np.float32)[resembled]
    named[resembled == Tile.UNREADABLE] = 0
    # A witness against the networks leaves doubt, however sure they are.
    chances = proposal.chances * (1 + _TEMPLATES_ODDS * named) + (1 - _LIKELY) * 1.5 * named
    # So does a skin that reads the other cells of a name, but not this one.
    names, is_unread = proposal.chances.argmax(axis=2), resembled == Tile.UNREADABLE
    misses = np.bincount(names[is_unread], minlength=OUTSIDE + 1)
    is_rare_miss = 4 * misses <= np.bincount(names.ravel(), minlength=OUTSIDE + 1)
    chances[
        is_unread & is_rare_miss[names] & ~np.isin(names, (0, Tile.COVERED)), Tile.UNREADABLE
    ] += 0.25
    return proposal._replace(chances=chances / chances.sum(axis=2, keepdims=True))


def with_open_cells(proposal: Proposal, opened: Mask) -> Proposal:
    """These cells are open, though a game may draw that as an ornament on the covered tile."""
    chances, glyphs = proposal.chances.copy(), proposal.glyphs
    is_zero = opened & (count_around(~opened) == 0)
    # A blank cell may only be lit by the pointer, and one click may have met a mine.
    is_digit = opened & ~is_zero & (glyphs[..., [Glyph.BLANK, Glyph.MINE]].sum(axis=2) < 0.5)
    chances[is_zero & (chances[..., :_CLOSED].sum(axis=2) < 0.8)] = np.eye(OUTSIDE + 1)[0]
    shapes = glyphs[is_digit, 1:9]
    shapes += (1 - shapes.sum(axis=1, keepdims=True)) * _DIGIT_SHARES
    closed = chances[is_digit, _CLOSED:].sum(axis=1, keepdims=True)
    chances[is_digit, 1:9] += closed * shapes
    chances[is_digit, _CLOSED:] = 0
    return proposal._replace(chances=chances)


def _under(rules: RulesName, proposed: Floats) -> Floats:
    """The chances of the tiles that these rules have. Within a board, nothing is outside it."""
    chances = proposed[..., :OUTSIDE].copy()
    chances[..., Tile.COVERED] += proposed[..., OUTSIDE] * (proposed[..., OUTSIDE].mean() > 0.1)
    colours = chances[..., Tile.RED : Tile.BLUE + 1]
    if rules == "classic":
        chances[..., Tile.FLAG] += colours.sum(axis=2)
        colours[:] = 0
    else:
        share = (colours + 1e-9) / (colours + 1e-9).sum(axis=2, keepdims=True)
        colours += share * chances[..., Tile.FLAG, None]
        chances[..., Tile.FLAG] = 0
    return chances


def _sure_names(chances: Floats) -> Names:
    names, best = chances.argmax(axis=-1), chances.max(axis=-1)
    is_mark = np.isin(names, (Tile.FLAG, Tile.QUESTION))
    is_sure = best > np.select([names == Tile.COVERED, is_mark], [_LIKELY, _LIKELY_MARK], _SURE)
    return np.where(is_sure, names, Tile.UNREADABLE).astype(np.int8)


def _groups(pixels: Pixels, glyphs: Floats, chances: Floats, wanted: Mask) -> list[_Group]:
    """Leader clustering of cells that differ by no more than noise. The largest come first."""
    places = np.flatnonzero(wanted)
    if not len(places):
        return []
    glyphs, chances = glyphs[wanted], chances[wanted]
    small = thumbnails(pixels[wanted], 16)[:, 2:-2, 2:-2].reshape(len(places), -1)
    groups: list[_Group] = []
    waiting = np.argsort(-chances.max(axis=1), kind="stable")
    while len(waiting) and len(groups) < _MOST_GROUPS:
        is_drawn = glyphs[waiting[0], Glyph.BLANK] < 0.5
        digits = glyphs[waiting[0], 1:9]
        is_blurred = digits.sum() > 0.5 and digits.max() < _SURE
        # The meaning of a blank tile or of a blurred digit may lie in a faint difference.
        gaps = np.abs(small[waiting] - small[waiting[0]]) * (3 if is_blurred or not is_drawn else 1)
        same = (gaps.max(axis=1) < 2 * _SAME_PIXELS) & (gaps.mean(axis=1) < _SAME_PIXELS / 4)
        same &= np.abs(glyphs[waiting] - glyphs[waiting[0]]).max(axis=1) < 0.75
        members, waiting = waiting[same], waiting[~same]
        cells = np.isin(np.arange(wanted.size), places[members]).reshape(wanted.shape)
        is_token = is_drawn and glyphs[members, 1:9].sum(axis=1).mean() < 0.5
        groups.append(_Group(cells, chances[members].mean(axis=0), bool(is_token)))
    return sorted(groups, key=lambda group: -group.size)


def _clashes(tiles: Names, surely_open: Mask | None = None) -> tuple[Mask, int]:
    """The clues that break the rules, and how many flags stand on safe cells."""
    may_be_mine = tiles > 8 if surely_open is None else (tiles > 8) & ~surely_open
    _, safe, clashing = propagate(tiles, may_be_mine)
    # Some games do not open the cells that touch a 0 only at a corner.
    covered = (tiles == Tile.COVERED).view(np.uint8)
    clashing |= (tiles == 0) & (cv2.dilate(covered, _SIDEWAYS) > 0)
    return clashing, int(np.count_nonzero(safe & (tiles == Tile.FLAG)))


def _drop_misleading_shapes(tiles: Names, is_given: Mask) -> None:
    """A digit that clashes wherever it stands is misread, and so may the rarer ones be."""
    while (clashing := _clashes(tiles)[0] & ~is_given).sum() > 2:
        counts, wrong = (
            np.bincount(tiles[each], minlength=9)[:9] for each in (~is_given, clashing)
        )
        worst = (wrong / (counts + 3)).argmax()
        if wrong[worst] < max(3, 0.2 * counts[worst]):
            return
        tiles[~is_given & ((tiles == worst) | ((tiles > 1) & (tiles <= 8)))] = Tile.UNREADABLE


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
        beside_digits = np.count_nonzero(
            group.cells & (count_around((tiles > 0) & (tiles <= 8)) > 0)
        )
        costs[0] -= _FIT_EVIDENCE * np.clip(beside_digits - 1, 0, 4)
        # A flag may stand beside a 0, and a bare covered cell may not.
        is_bare = group.chances[_CLOSED] > 0.7 * group.name_chances[_CLOSED]
        longer, closed = [], Tile.COVERED if is_bare else Tile.QUESTION
        for _, cost, names, board in beam:
            for name in np.flatnonzero(
                costs < costs.min() + _BEAM_MARGIN + 2 * (group.size > 2)
            ).tolist():
                named = np.where(group.cells, np.int8(name if name < _CLOSED else closed), board)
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
