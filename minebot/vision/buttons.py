"""What a game shows around its board: the controls that may start a new game, and its verdict."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

import cv2
import numpy as np

from minebot.core.geometry import Box, Frame, Grid, Pixels
from minebot.vision.cells import beside
from minebot.vision.changes import changed_pixels, likeness
from minebot.vision.recogniser import CLOCK, FACE, FLAG, MINE, RESTART
from minebot.vision.text import Word, find_lines, join_lines, read_lines

Purpose = Literal["restart", "cancel", "accept", "level", "menu", "unknown"]

_LABELS: dict[Purpose, str] = {
    "restart": (
        "new game|start a new game|start new game|play again|new|try again|start over|restart"
        "|restart game|reset|reset game|retry|replay|again|neues spiel|nochmal|neustart"
        "|nouvelle partie|rejouer|recommencer|nuevo juego|nueva partida|jugar de nuevo|reiniciar"
        "|novo jogo|jogar novamente|nuova partita|ricomincia|nieuw spel|nowa gra|yeni oyun"
    ),
    "cancel": "cancel|close|no thanks|skip|forget|no|back|main menu",
    "accept": "ok|done|continue",
    "level": (
        "easy|beginner|novice|small|medium|intermediate|normal|hard|expert|large"
        "|play|start|start game"
    ),
    "menu": "game|menu",
}
"""Whole labels, by what they do. The first is tried first: beside "New", "Restart" deals the same
board again."""
_LEVEL_WORDS = ("easy|beginner|novice|small", "medium|intermediate|normal", "hard|expert|large")
_OFFERS_A_GAME = "again|newgame|another"
_ASKS_A_NAME = "name|initials|nick|pseudo|nom"
_VERDICTS: dict[Literal["won", "lost"], str] = {
    "won": r"youw[ilo]n|havewon|gamewon|victory|congratul|\|w[io]n\||\|winner\|"
    "|gewonnen|gagn|ganaste",
    "lost": r"youlos[et]|havelost|gamelost|\|defeat\||\|los[et]\||\|boom\||verloren|perdu|perdiste",
}
LABEL_GAP = 0.8
"""The widest space within a label, in heights."""
FACE_LABEL = "face"
_LONG_LABEL, _LEGIBLE = 7, 0.9
_PANEL_CELLS, _PANEL_PIXELS = 4, 110
_SAME_PICTURE = 0.85


class Button(NamedTuple):
    """One whose words cannot be read has no `wording`."""

    box: Box
    wording: str = ""
    purpose: Purpose = "unknown"

    @property
    def label(self) -> str:
        """Its letters alone, as a skin keeps them."""
        return letters(self.wording)


class Message(NamedTuple):
    """What a game has put up since it went on."""

    verdict: Literal["won", "lost"] | None = None
    says_game_over: bool = False
    offers_a_game: bool = False
    is_alert: bool = False
    """Whether it waits for an OK, as a page's `alert()` and `prompt()` do."""
    asks_a_name: bool = False

    @property
    def is_over(self) -> bool:
        return bool(self.verdict) or self.says_game_over or self.offers_a_game or self.is_alert


def read_labels(frame: Frame) -> list[Word]:
    return join_lines(read_lines(frame, find_lines(frame)), LABEL_GAP)


def new_message(earlier: Frame | None, window: Frame, dialog: Frame | None, grid: Grid) -> Message:
    """From the words in a dialog, and those that were not in the window `earlier`."""
    lines = [box for box in find_lines(window) if not (dialog and dialog.box.contains(box.centre))]
    if earlier:  # a veil changes the pixels of the old words, but not their shape
        lines = [line for line in lines if likeness(earlier, window, line) < 0.7]
    return message_in(read_lines(window, lines) + (read_labels(dialog) if dialog else []), grid)


def message_in(words: Sequence[Word], grid: Grid) -> Message:
    text = "".join(f"|{letters(line.text)}|" for line in join_lines(words, 2))
    said = [outcome for outcome, pattern in _VERDICTS.items() if re.search(pattern, text)]
    buttons = find_buttons(join_lines(words, LABEL_GAP), grid)
    return Message(
        said[0] if len(said) == 1 else None,
        "gameover" in text,
        any(each.purpose == "restart" for each in buttons),
        any(letters(word.text) in ("ok", "cancel") for word in words),
        asks_a_name(words),
    )


def asks_a_name(lines: Sequence[Word]) -> bool:
    return any(re.search(_ASKS_A_NAME, letters(line.text)) for line in lines)


def find_buttons(lines: Sequence[Word], grid: Grid) -> list[Button]:
    """The labels that may lead to a new game of this size, the likeliest first."""
    other_levels = level_words(grid)[1]
    labels = [letters(line.text) for line in lines]
    has_answers = not {"yes", "no", "ok", "cancel"}.isdisjoint(labels)
    # Above a Yes and a No, "Reset the game?" is no button.
    offers = [line for line in lines if not (has_answers and line.text.endswith("?"))]
    buttons = []
    if any(re.search(_OFFERS_A_GAME, label) for label in labels):
        buttons += [Button(line.box, "yes", "restart") for line in offers if says(line, "yes")]
    for purpose, patterns in _LABELS.items():
        if purpose == "accept" and asks_a_name(lines):
            continue  # that would submit a score
        for pattern in patterns.split("|"):
            if not re.fullmatch(other_levels, pattern):
                buttons += [
                    Button(line.box, pattern, purpose) for line in offers if says(line, pattern)
                ]
    return buttons


def level_words(grid: Grid) -> tuple[str, str]:
    """Patterns for the names of this board's level, and of the others."""
    cells, words = grid.rows * grid.columns, list(_LEVEL_WORDS)
    return words.pop((cells > 150) + (cells > 350)), "|".join(words)


def is_known_label(label: str) -> bool:
    return label in ("yes", "submit", *map(letters, "|".join(_LABELS.values()).split("|")))


def says(line: Word, wording: str) -> bool:
    """A long label survives a key's name beside it, or a letter that was hard to read."""
    label, wanted = letters(line.text), letters(wording)
    if len(wanted) < _LONG_LABEL:
        return label == wanted
    is_misread = line.confidence < _LEGIBLE and SequenceMatcher(None, label, wanted).ratio() >= 0.8
    return is_misread or (wanted in label and len(label) <= len(wanted) + 2)


def letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.replace("0", "o"))


def find_plates(frame: Frame) -> list[Box]:
    """What has the shape of a button, in any language: a plain oblong with ink in its middle."""
    if min(frame.pixels.shape[:2]) < 12:
        return []
    plain = (_gradient(frame.pixels) < 8).view(np.uint8)
    _, areas, stats, _ = cv2.connectedComponentsWithStats(plain, connectivity=4)
    plates = []
    for number, (x, y, width, height, area) in enumerate(stats.tolist()):
        if number and 12 <= height <= 110 and height <= width <= 20 * height:
            own = areas[y : y + height, x : x + width] == number
            rim = np.concatenate([own[0], own[-1], own[:, 0], own[:, -1]])
            middle = own[height // 4 : -height // 4, width // 5 : -width // 5]
            if area > 0.4 * own.size and rim.mean() > 0.5 and middle.mean() < 0.92:
                plates.append(Box(x + frame.left, y + frame.top, width, height))
    return [each for each in plates if sum(each & other == other for other in plates) == 1]


def submits_a_field(frame: Frame, plate: Box) -> bool:
    """Whether a wide and nearly empty box stands right before this button, as for a name."""
    row = frame.crop(
        Box.between(plate.left - 8 * plate.height, plate.top, plate.left, plate.bottom)
    )
    row = frame.crop(row.box.grown(6))
    edges = (_gradient(row.pixels) > 6).view(np.uint8)
    outlines = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    return any(
        abs(height - plate.height) < 7
        and width > max(1.8 * plate.width, 3 * height)
        and 0 < plate.left - (row.left + x + width) < height
        and not edges[y + 4 : y + height - 4, x + 2 * width // 3 : x + width - height // 3].any()
        for x, y, width, height in map(cv2.boundingRect, outlines)
    )


def find_icons(
    frame: Frame, earlier: Frame | None, grid: Grid, lines: Sequence[Word]
) -> list[Button]:
    """The icons in the game's panel that may restart it, faces first."""
    reach = max(_PANEL_CELLS * grid.cell_size, _PANEL_PIXELS)
    panels = (frame.crop(beside(grid.box, side, 1, reach)) for side in ("top", "bottom"))
    blobs = [box for panel in panels for box in _blobs(panel, grid.cell_size)]
    icons: list[Button] = []
    for box in sorted(
        blobs, key=lambda box: (abs(box.centre[0] - grid.box.centre[0]) // 20, -box.area)
    ):
        text = "".join(line.text for line in lines if (line.box & box).area > 0.3 * box.area)
        blue, green, red = cv2.split(frame.crop(box).pixels.astype(np.int16))
        is_yellow = np.mean(np.minimum(green, red) > blue + 70) > 0.2
        is_central = abs(box.centre[0] - grid.box.centre[0]) < max(0.6 * box.width, grid.cell_width)
        has_changed = earlier is not None and changed_pixels(frame, earlier, box).any()
        # A face changes. What has come where nothing stood is a message, or a board that has moved.
        is_new = (
            earlier is not None and has_changed and _gradient(earlier.crop(box).pixels).max() <= 30
        )
        is_other = re.search(f"[{CLOCK}{FLAG}{MINE}]|[a-z0-9].*[a-z0-9]", text)
        is_a_letter = re.search("[a-z]{4}", text) and not is_yellow
        is_no_icon = is_new or is_a_letter or _labels_a_number(box, lines)
        if FACE not in text and RESTART not in text and is_no_icon:
            continue
        if FACE in text or (is_yellow and (has_changed or (is_central and not is_other))):
            icons.append(Button(box, FACE_LABEL, "restart"))
        elif RESTART in text or (is_central and has_changed and not _is_in_a_display(box, blobs)):
            icons.append(Button(box, "", "restart"))
        elif (is_central or has_changed) and not (is_other or _is_in_a_display(box, blobs)):
            icons.append(Button(box))
    return sorted(icons, key=lambda icon: icon.purpose != "restart")


def find_picture(frame: Frame, picture: Pixels) -> Box | None:
    """Where this piece of the screen is now. The pointer may have changed its colours."""
    if np.greater(picture.shape[:2], frame.pixels.shape[:2]).any() or not np.ptp(picture):
        return None
    now, wanted = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (frame.pixels, picture))
    _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(now, wanted, cv2.TM_CCOEFF_NORMED))
    box = Box(x + frame.left, y + frame.top, *wanted.shape[::-1])
    return box if score > _SAME_PICTURE else None


def page_top(window: Frame, board: Box) -> int:
    """Where a browser's own bars end: at the first line below its tabs that spans the window."""
    rows = window.pixels[: min(board.top - window.top + 2, 260), 8:-8].astype(np.int16)
    is_edge = (np.abs(np.diff(rows, axis=0)).max(axis=2) > 3).mean(axis=1) > 0.97
    below_tabs = np.flatnonzero(is_edge[60:])
    return window.top + (60 + int(below_tabs[0]) + 1 if len(below_tabs) else 0)


def _gradient(pixels: Pixels) -> Pixels:
    steps = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    return np.asarray(steps.max(axis=2))


def _blobs(frame: Frame, cell: float) -> list[Box]:
    """The shapes that are about as wide as they are high."""
    if min(frame.pixels.shape[:2]) < 9:
        return []
    edges = (_gradient(frame.pixels) > 30).view(np.uint8)
    outlines = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [
        Box(x + frame.left, y + frame.top, width, height)
        for x, y, width, height in map(cv2.boundingRect, outlines)
        if max(9, 0.3 * cell) <= height <= max(3 * cell, 64) and 0.75 < width / height < 1.35
    ]


def _labels_a_number(icon: Box, lines: Sequence[Word]) -> bool:
    """As a stopwatch or a flag does, which stands right before its figures."""
    after = Box(icon.right, icon.top, icon.width // 2, icon.height)
    return any((line.box & after).area and re.search(r"\d", line.text) for line in lines)


def _is_in_a_display(box: Box, blobs: list[Box]) -> bool:
    """A clock's digit or a message's letter changes too, but it has its like right beside it."""
    return any(
        max(abs(each.top - box.top), abs(each.bottom - box.bottom)) <= box.height / 10
        and box.width / 2 < abs(each.left - box.left) < 1.5 * box.width
        for each in blobs
    )
