"""One template, with the small ways in which a game may draw it differently and still mean it."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from minebot.board import Mask
from minebot.vision.features import Features
from minebot.vision.network import Floats

GLYPH_ZOOMS = (1.0, 0.8, 1.25, 0.64, 1.56)
"""Games scale a glyph more slowly or quickly than its cell."""

_CORE = 0.36
"""Glyphs lie within this distance of the middle, in cells. The rest is rim: bevel, line or gap."""

_NOISE = 9.0
_OF_CONTRAST = 0.10
_OF_EDGES = 0.22
_OF_RIM = 0.6
_PLATE_NOISE = 7.0
_FAINTEST_RIM = 0.2
_DISTORTION_PENALTY = 0.2
"""The share of a distortion that still counts against a template when templates are ranked."""


def zoom_glyphs(pictures: Floats, features: Features, zoom: float) -> Floats:
    """Scale the middle of each picture, and leave its rim alone."""
    knots = np.array([-0.5, -0.4, -0.34, 0.34, 0.4, 0.5])
    shown, source = knots.copy(), knots.copy()
    shown[2:4] *= min(zoom, 1)
    source[2:4] /= max(zoom, 1)
    places = (np.interp(features.along, shown, source) + 0.5) * features.size - 0.5
    reach = max(1 / zoom, 1)
    weights = np.maximum(1 - np.abs(places[:, None] - np.arange(features.size)) / reach, 0)
    warp = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    return np.asarray(warp @ pictures @ warp.T)


class Comparison(NamedTuple):
    """For each cell: what the fit leaves over, the same as it counts in ranking, and the misfit.

    A misfit of at most 1 means that the cell may well be this template.
    """

    left: Floats
    charged: Floats
    misfit: Floats


class FittedTemplate:
    """A template in feature space, through a mask (`visible`: 1 or 0 for each pixel)."""

    def __init__(self, picture: Floats, features: Features, visible: Floats | None) -> None:
        zones = _zones(features.size)
        ink = picture - np.median(picture[:, zones.ring], axis=1)[:, None, None]
        ways, self._least, self._most = _distortions(ink, zones.core, features)
        seen_ink = features.see(ink)
        in_core = zones.in_core
        self._tolerance, self._plate = _tolerances(seen_ink, in_core, features)
        if visible is not None:
            picture, ways = picture * visible, ways * visible
            share = features.see_plane(visible)
            self._tolerance *= np.maximum(share, 0.5)
            self._plate *= share
        self._plate = features.by_channel(self._plate)
        self._plate /= self._plate.sum(axis=1, keepdims=True) + 1e-3
        self._seen = features.see(picture)
        self._ways = features.see(ways)
        self._weights = 0.5 + 0.5 * in_core
        weighted = self._ways * self._weights
        # The ridge holds a distortion near zero unless the picture gives evidence for it.
        gram = weighted @ self._ways.T
        ridge = 0.01 * np.diag(gram) + 60 / self._most**2
        self._solver = np.linalg.inv(gram + np.diag(ridge)).astype(np.float32) @ weighted
        self._least_relief = _FAINTEST_RIM * features.reliefs(self._seen[None], visible)
        self._plate_tolerance = _PLATE_NOISE + 0.05 * float(np.abs(seen_ink * in_core).max())

    def compare(self, seen: Floats, reliefs: Floats) -> Comparison:
        plain = seen - self._seen
        amounts = np.minimum(np.maximum(plain @ self._solver.T, self._least), self._most)
        left = plain - amounts @ self._ways
        stray = (np.abs(left) / self._tolerance).max(axis=1)
        tint = np.abs(left @ self._plate.T).max(axis=1)
        # A dialog or a margin may have the colour of a blank cell, but has not its lines.
        flatness = (self._least_relief / (reliefs + 0.1)).max(axis=1)
        misfit = np.maximum(np.maximum(stray, flatness), tint / self._plate_tolerance)
        return Comparison(
            left, (left + _DISTORTION_PENALTY * (plain - left)) * self._weights**0.5, misfit
        )


class _Zones(NamedTuple):
    core: Floats
    in_core: Floats
    """The core in feature space."""
    ring: Mask
    """Where the bare tile shows, between the glyph and the rim."""


@cache
def _zones(size: int) -> _Zones:
    features = Features(size)
    distance = np.maximum.outer(np.abs(features.along), np.abs(features.along))
    core = np.clip((_CORE - distance) * size / 1.5 + 0.5, 0, 1).astype(np.float32)
    return _Zones(core, features.see_plane(core), (distance > 0.2) & (distance < _CORE))


def _distortions(ink: Floats, core: Floats, features: Features) -> tuple[Floats, Floats, Floats]:
    """What one unit of each distortion adds to the picture, and the least and most of each."""
    steps = np.arange(features.size)
    left, right, up, down = (
        ink.take(steps - step, axis, mode="wrap") for axis in (2, 1) for step in (1, -1)
    )
    across, downward = (right - left) / 2, (down - up) / 2
    spread = (left + right + up + down) / 2 - 2 * ink
    x, y = features.along * features.size, features.along[:, None] * features.size
    outward = across * np.sin(2 * np.pi * features.along) + downward * np.sin(
        2 * np.pi * features.along[:, None]
    )
    rim = 1 - core
    bright = np.array([1, 0, 0], np.float32)[:, None, None]
    colour = 1 - bright
    ways = [
        (across * core, -1.3, 1.3),
        (downward * core, -1.3, 1.3),
        (across * x * core, -0.16, 0.16),
        (downward * y * core, -0.16, 0.16),
        (ink * core * bright, -0.3, 0.35),
        (ink * core * colour, -0.4, 0.35),
        (spread * core * bright, -0.7, 1.0),
        (spread * core * colour, -0.7, 1.5),
        (across * rim, -1.2, 1.2),
        (downward * rim, -1.2, 1.2),
        (outward * rim, -1.5, 1.5),
        (ink * rim, -0.55, 1.0),
        (spread * rim, -0.7, 0.7),
        (np.ones_like(ink) * bright, -8.0, 8.0),
    ]
    pictures, least, most = (np.array(part, np.float32) for part in zip(*ways, strict=True))
    return pictures, least, most


def _tolerances(seen_ink: Floats, in_core: Floats, features: Features) -> tuple[Floats, Floats]:
    """How far each value may stray, and a weight that is high on the plain plate behind the glyph.

    Edges may stray further than plain parts, where a stroke more or less makes another digit.
    """
    size, half = features.size, features.size // 2
    planes = [seen_ink[features.bright].reshape(size, size)]
    planes += list(seen_ink[features.colours].reshape(2, half, half))
    around = np.ones((3, 3), np.uint8)
    edges = np.concatenate(
        [cv2.morphologyEx(plane, cv2.MORPH_GRADIENT, around).ravel() for plane in planes]
    )
    strength = np.abs(seen_ink)
    contrast = float((strength * (in_core > 0.8)).max())
    rim_contrast = float((strength * (in_core < 0.3)).max())
    tolerance = _NOISE + _OF_CONTRAST * contrast + _OF_EDGES * edges
    tolerance += (1 - in_core) ** 2 * (2.5 * _NOISE + _OF_RIM * rim_contrast)
    tolerance[features.colours] += 0.5 * _NOISE
    plate = in_core / (1 + (strength + edges) / 8) ** 2
    return tolerance.astype(np.float32), plate.astype(np.float32)
