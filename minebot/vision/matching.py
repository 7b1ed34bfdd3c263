"""Which of a skin's templates each cell shows.

A quick comparison with every template shortlists a few meanings. Each is then fitted to the cell,
allowing for shift, blur and scale. The best must leave nothing unexplained and clearly beat the
rest; otherwise the cell is unreadable.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.board import Tile
from minebot.core.geometry import Box, Frame
from minebot.skins.model import Template
from minebot.vision.cells import Patch, cut
from minebot.vision.features import Features
from minebot.vision.network import Floats
from minebot.vision.template import GLYPH_ZOOMS, Comparison, FittedTemplate, zoom_glyphs

Indices = NDArray[np.intp]

BARELY = 0.62
"""A cell that is read with less confidence than this only just passes."""
_SHORTLIST = (3, 2, 1)
"""How many templates are fitted of the nearest meaning, of the next, and so on."""
_RIVAL_REACH = 5
_CLEAR_LEAD = 0.35
"""Where a cell must lie between two meanings: 0 is midway, and 1 is on the better."""
_LEAST_GAP = 0.25
_STRAY_STROKES = {5: 0.24, 6: 0.26, 7: 0.28, 8: 0.3, 9: 0.6}
"""How much of a digit's strokes may be unexplained, by the commonest digit that has no template."""
_NOISE_STROKES = 0.15
_BENEFIT_OF_DOUBT = 1.6
"""Where every digit has a template, the clearly nearest is right even if drawn a little oddly."""
_LEAST_VISIBLE = 0.15
_NEAR_MISS = 400
_MOST_RETRIES = 150
_NUDGES = (
    *((step, 0, 0, 0) for step in (-1, 1)),
    *((0, step, 0, 0) for step in (-1, 1)),
    *((step, step, 0, 0) for step in (-1, 1)),
    (-1, -1, 1, 1),
    (0, 0, 1, 1),
)
_MOST_TEMPLATES = 400


class Matches(NamedTuple):
    """One value for each cell. `template` is the index of the nearest, even if it is too far."""

    tiles: Indices
    confidence: Floats
    misfit: Floats
    template: Indices
    cost: Floats


class CellFeatures(NamedTuple):
    """Cells in feature space. `visible` is None unless some of their pixels are hidden."""

    seen: Floats
    visible: Floats | None


class Matcher:
    """Reads cells of about `pitch` pixels by these templates."""

    def __init__(self, templates: Sequence[Template], pitch: float) -> None:
        self._features = Features(_feature_size(pitch))
        pictures = self._features.pictures([template.pixels for template in templates])
        self._pictures = np.concatenate(
            [zoom_glyphs(pictures, self._features, zoom) for zoom in GLYPH_ZOOMS]
        )
        self._tiles = np.tile([int(template.tile) for template in templates], len(GLYPH_ZOOMS))
        self._seen = self._features.see(self._pictures)
        commonest_unlearnt = min(set(range(1, 10)) - (set(self._tiles.tolist()) - {Tile.COVERED}))
        self._stray_strokes = _STRAY_STROKES[max(commonest_unlearnt, 5)]
        self._benefit = _BENEFIT_OF_DOUBT if commonest_unlearnt > 8 else 1
        self._middle = self._seen.mean(axis=0)
        self._seen -= self._middle
        self._squares = self._seen**2
        self._lengths = self._squares.sum(axis=1)
        self._fitted: dict[tuple[int, bytes], FittedTemplate] = {}

    def read(self, frame: Frame, boxes: Sequence[Box]) -> Matches:
        """Match the cells in these boxes. One that nearly fits may have been cut a pixel off."""
        matches = self.match([cut(frame, box) for box in boxes])
        for_retry = (matches.confidence < BARELY) & (matches.cost < _NEAR_MISS)
        cells = np.flatnonzero(for_retry & (self._tiles[matches.template] != Tile.UNREADABLE))
        if not len(cells) or len(cells) > _MOST_RETRIES:
            return matches
        nudges = np.array(_NUDGES) * max(boxes[0].width // 28, 1)
        nudged = [Box(*box) for cell in cells.tolist() for box in (nudges + boxes[cell]).tolist()]
        again = self.match([cut(frame, box) for box in nudged])
        best = again.cost.reshape(len(cells), -1).argmin(axis=1)
        best += len(_NUDGES) * np.arange(len(cells))
        better = again.cost[best] < matches.cost[cells]
        better &= again.confidence[best] >= matches.confidence[cells]
        for part, retried in zip(matches, again, strict=True):
            np.put(np.asarray(part), cells[better], np.asarray(retried)[best[better]])
        return matches

    def match(self, patches: Sequence[Patch]) -> Matches:
        keys = [patch.key for patch in patches]
        distinct = dict(zip(keys, patches, strict=True))
        places = {key: place for place, key in enumerate(distinct)}
        order = [places[key] for key in keys]
        return Matches._make(part[order] for part in self._match(list(distinct.values())))

    def distances(self, patches: Sequence[Patch]) -> Floats:
        """Each cell's plain mean square distance to its nearest template: rough, but quick."""
        return self.distances_of(self.cell_features(patches))

    def cell_features(self, patches: Sequence[Patch]) -> CellFeatures:
        """The cells as any matcher for this pitch sees them."""
        pictures = self._features.pictures([patch.pixels for patch in patches])
        visible = self._visible(patches)
        seen = self._features.see(pictures if visible is None else pictures * visible[:, None])
        return CellFeatures(seen, visible)

    def distances_of(self, cell_features: CellFeatures) -> Floats:
        return np.asarray(self._distances(*cell_features).min(axis=1))

    def _match(self, patches: Sequence[Patch]) -> Matches:
        seen, visible = self.cell_features(patches)
        shortlist = self._shortlist(self._distances(seen, visible))
        left, charged, misfits = self._fit(seen, visible, shortlist)
        costs = np.einsum("...i,...i", charged, charged) / charged.shape[2]
        cells = np.arange(len(patches))
        best = costs.argmin(axis=1)
        cost, tiles = costs[cells, best], self._tiles[shortlist[cells, best]]
        same = self._tiles[shortlist] == tiles[:, None]
        misfit = np.where(same, misfits, np.inf).min(axis=1)
        rival = np.where(same, np.inf, costs).argmin(axis=1)
        gap = ((charged[cells, best] - charged[cells, rival]) ** 2).mean(axis=1)
        lead = (costs[cells, rival] - cost) / (gap + _LEAST_GAP + 0.3 * cost)
        lead[same.all(axis=1)] = 1
        stray = self._features.strokes(left[cells, best]) - _NOISE_STROKES
        stray /= self._stray_strokes * self._features.strokes(seen) + 1e-3
        is_digit = (tiles >= 1) & (tiles <= 8)
        unlike = np.where(is_digit, np.maximum(misfit / self._benefit, stray), misfit)
        sure = (unlike <= 1) & (lead > _CLEAR_LEAD) & (tiles != Tile.UNREADABLE)
        if visible is not None:
            sure &= visible.mean(axis=(1, 2)) >= _LEAST_VISIBLE
        doubt = np.maximum(unlike, (1 - lead) / (1 - _CLEAR_LEAD))
        confidence = np.where(sure, 1 - 0.5 * doubt**2, 0)
        return Matches(
            np.where(sure, tiles, Tile.UNREADABLE),
            confidence.astype(np.float32),
            misfit.astype(np.float32),
            shortlist[cells, best] % (len(self._tiles) // len(GLYPH_ZOOMS)),
            cost,
        )

    def _visible(self, patches: Sequence[Patch]) -> Floats | None:
        """1 for each feature pixel that nothing hidden has run into. None if nothing is hidden."""
        if all(patch.hidden is None for patch in patches):
            return None
        visible = np.ones((len(patches), self._features.size, self._features.size), np.float32)
        for place, patch in enumerate(patches):
            if patch.hidden is not None:
                visible[place] = self._features.shrink(patch.hidden * np.uint8(255)) == np.uint8(0)
        return visible

    def _distances(self, seen: Floats, visible: Floats | None) -> Floats:
        if visible is None:
            seen = seen - self._middle
            squares = np.einsum("ij,ij->i", seen, seen)[:, None] + self._lengths
            return np.asarray((squares - 2 * seen @ self._seen.T) / seen.shape[1])
        share = self._features.see_plane(visible)
        seen = seen / (share + 1e-4) - self._middle
        weights = share**4 / ((share**4).sum(axis=1, keepdims=True) + 1e-6)
        squares = (weights * seen**2).sum(axis=1)[:, None] + weights @ self._squares.T
        return np.asarray(squares - 2 * (weights * seen) @ self._seen.T)

    def _shortlist(self, distances: Floats) -> Indices:
        """For each cell, the nearest templates of its nearest few meanings."""
        nearest = distances.argmin(axis=1)[:, None]
        in_reach = _RIVAL_REACH * (np.maximum(distances.min(axis=1, keepdims=True), 0) + 25)
        distances = np.where(distances < in_reach, distances, np.inf)
        chosen = []
        for count in _SHORTLIST:
            same = self._tiles == self._tiles[distances.argmin(axis=1)][:, None]
            of_meaning = np.where(same, distances, np.inf)
            few = np.argpartition(of_meaning, count, axis=1)[:, :count]
            # A place that no template is near enough to fill repeats the nearest.
            chosen.append(np.where(np.isinf(np.take_along_axis(of_meaning, few, 1)), nearest, few))
            distances = np.where(same, np.inf, distances)
        return np.concatenate(chosen, axis=1)

    def _fit(self, seen: Floats, visible: Floats | None, shortlist: Indices) -> Comparison:
        """Compare each cell with each template on its shortlist."""
        reliefs = self._features.reliefs(seen, visible)
        groups: dict[tuple[int, bytes], list[tuple[int, int]]] = defaultdict(list)
        for cell, indices in enumerate(shortlist.tolist()):
            whole = visible is None or visible[cell].all()
            mask = b"" if visible is None or whole else np.packbits(visible[cell] > 0).tobytes()
            for place, index in enumerate(indices):
                groups[index, mask].append((cell, place))
        if len(self._fitted) > _MOST_TEMPLATES:
            self._fitted = {}
        left, charged = np.empty((2, *shortlist.shape, seen.shape[1]), np.float32)
        misfits = np.empty(shortlist.shape, np.float32)
        for key, members in groups.items():
            cells, places = np.array(members).T
            fitted = self._fitted.get(key)
            if fitted is None:
                through = visible[cells[0]] if visible is not None and key[1] else None
                fitted = FittedTemplate(self._pictures[key[0]], self._features, through)
                self._fitted[key] = fitted
            at = cells, places
            left[at], charged[at], misfits[at] = fitted.compare(seen[cells], reliefs[cells])
        return Comparison(left, charged, misfits)


def matcher_for(templates: tuple[Template, ...], pitch: float) -> Matcher:
    """A shared matcher, whose fitted templates outlive one search of the screen."""
    return _shared_matcher(templates, _feature_size(pitch))


@lru_cache(maxsize=24)
def _shared_matcher(templates: tuple[Template, ...], size: int) -> Matcher:
    return Matcher(templates, size)


def _feature_size(pitch: float) -> int:
    return min(max(2 * int(pitch / 2 + 0.1), 16), 24)
