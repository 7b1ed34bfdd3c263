"""What a game shows around its board: the controls that may start a new game, and its verdict."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

import cv2
import numpy as np

from minebot.core.geometry import Box, Frame, Grid
from minebot.vision.cells import beside
from minebot.vision.recogniser import FACE, RESTART
from minebot.vision.text import Word, find_lines, join_lines, read_lines

Purpose = Literal["restart", "dismiss", "level", "menu"]

_LABELS: dict[Purpose, str] = {
    "restart": (
        "new game|play again|new|try again|start over|restart|restart game|reset|reset game"
        "|retry|replay|again"
    ),
    "dismiss": "ok|done|close|continue|cancel|no|no thanks|forget|skip|back|main menu|submit",
    "level": "easy|beginner|novice|medium|intermediate|normal|hard|expert|play|start|start game",
    "menu": "game|menu",
}
"""Whole labels, by what they do. The first is tried first: beside "New", "Restart" deals the same
board again."""
_LEVEL_WORDS = ("easy|beginner|novice", "medium|intermediate|normal", "hard|expert")
_OFFERS_A_GAME = "again|newgame|another"
_VERDICTS: dict[Literal["won", "lost"], str] = {
    "won": r"youw[ilo]n|havewon|gamewon|victory|congrat|cleared|winner|welldone|success|newrecord"
    r"|newbest|newhighscore|\|w[io]n\|",
    "lost": r"youlos[et]|havelost|gamelost|gameover|boom|defeat|exploded|dead|\|los[et]\|",
}
LABEL_GAP = 0.8
"""The widest space within a label, in heights."""
_LONG_LABEL, _LEGIBLE = 7, 0.9
_PANEL_CELLS, _PANEL_PIXELS = 4, 110


class Button(NamedTuple):
    """An icon has no `wording`."""

    box: Box
    wording: str = ""
    purpose: Purpose = "restart"

    @property
    def label(self) -> str:
        """Its letters alone, as a skin keeps them."""
        return _letters(self.wording)


def read_labels(frame: Frame) -> list[Word]:
    return join_lines(read_lines(frame, find_lines(frame)), LABEL_GAP)


def find_buttons(lines: Sequence[Word], grid: Grid) -> list[Button]:
    """The labels that may lead to a new game of this size, the likeliest first."""
    cells = grid.rows * grid.columns
    other_levels = "|".join(
        words for at, words in enumerate(_LEVEL_WORDS) if at != (cells > 150) + (cells > 350)
    )
    labels = [_letters(line.text) for line in lines]
    has_answers = not {"yes", "no"}.isdisjoint(labels)
    # Above a Yes and a No, "Reset the game?" is no button.
    offers = [line for line in lines if not (has_answers and line.text.endswith("?"))]
    buttons = []
    if any(re.search(_OFFERS_A_GAME, label) for label in labels):
        buttons += [Button(line.box, "yes") for line in offers if _says(line, "yes")]
    for purpose, patterns in _LABELS.items():
        for pattern in patterns.split("|"):
            if not re.fullmatch(other_levels, pattern):
                buttons += [
                    Button(line.box, pattern, purpose) for line in offers if _says(line, pattern)
                ]
    return buttons


def has_a_plate(frame: Frame, label: Box) -> bool:
    """Whether a label stands on a button. A link stands on the page itself."""
    part = frame.crop(
        Box.between(
            label.left - 1,
            label.top - 3 * label.height,
            label.right + 1,
            label.bottom + 3 * label.height,
        )
    )
    rows = np.median(part.pixels, axis=1)
    steps = np.abs(np.diff(rows, axis=0)).max(axis=1) > 12
    return bool(
        steps[: max(label.top - part.top - 1, 0)].any()
        and steps[label.bottom - part.top + 1 :].any()
    )


def announced_outcome(
    lines: Sequence[Word], earlier: Sequence[Word]
) -> Literal["won", "lost"] | None:
    """What the game says of its end, in words that were not there while it went on."""
    now, before = (
        "".join(f"|{_letters(line.text)}|" for line in join_lines(each, 2))
        for each in (lines, earlier)
    )
    for outcome, pattern in _VERDICTS.items():
        if set(re.findall(pattern, now)) - set(re.findall(pattern, before)):
            return outcome
    return None


def find_icons(
    frame: Frame, earlier: Frame | None, grid: Grid, lines: Sequence[Word]
) -> list[Button]:
    """Faces and the like in the game's own panel. One that changed at the end is the likeliest."""
    reach = max(_PANEL_CELLS * grid.cell_size, _PANEL_PIXELS)
    rated: list[tuple[float, Box]] = []
    for side in ("top", "bottom"):
        panel = beside(grid.box, side, 1, reach)
        blobs = _blobs(frame.crop(panel), grid.cell_size)
        for box in blobs:
            words = "".join(line.text for line in lines if (line.box & box).area > 0.3 * box.area)
            is_icon = FACE in words or RESTART in words
            blue, green, red = cv2.split(frame.crop(box).pixels.astype(np.int16))
            evidence = (
                3 * is_icon
                + 2
                * (abs(box.centre[0] - grid.box.centre[0]) < max(0.6 * box.width, grid.cell_width))
                + 2 * (np.mean(np.minimum(green, red) > blue + 70) > 0.2)
                + 2 * (earlier is not None and _has_changed(frame, earlier, box))
                - 3 * (not is_icon and len(re.findall("[a-z0-9]", words)) > 1)
                - 3 * (not is_icon and _is_in_a_display(box, blobs))
                + (side == "top")
            )
            rated.append((evidence - abs(box.centre[0] - grid.box.centre[0]) / grid.box.width, box))
    icons: list[Button] = []
    for merit, box in sorted(rated, reverse=True):
        if merit > 2.5 and not any((box & icon.box).area for icon in icons):
            icons.append(Button(box))
    return icons


def _says(line: Word, wording: str) -> bool:
    """A long label survives a key's name beside it, or a letter that was hard to read."""
    label, wanted = _letters(line.text), _letters(wording)
    if len(wanted) < _LONG_LABEL:
        return label == wanted
    is_misread = line.confidence < _LEGIBLE and SequenceMatcher(None, label, wanted).ratio() >= 0.8
    return is_misread or (wanted in label and len(label) <= len(wanted) + 2)


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.replace("0", "o"))


def _blobs(frame: Frame, cell: float) -> list[Box]:
    """The shapes that are about as wide as they are high."""
    if min(frame.pixels.shape[:2]) < 9:
        return []
    gradient = cv2.morphologyEx(frame.pixels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    outlines = cv2.findContours(
        (gradient.max(axis=2) > 30).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )[0]
    return [
        Box(x + frame.left, y + frame.top, width, height)
        for x, y, width, height in map(cv2.boundingRect, outlines)
        if max(9, 0.3 * cell) <= height <= max(3 * cell, 64) and 0.75 < width / height < 1.35
    ]


def _is_in_a_display(box: Box, blobs: list[Box]) -> bool:
    """A clock's digit changes too, but it has its like right beside it."""
    return any(
        each[2:] == box[2:]
        and each.top == box.top
        and 0 < abs(each.left - box.left) < 1.5 * box.width
        for each in blobs
    )


def _has_changed(frame: Frame, earlier: Frame, box: Box) -> bool:
    is_in_both = earlier.box & box == box
    return is_in_both and not np.array_equal(frame.crop(box).pixels, earlier.crop(box).pixels)
