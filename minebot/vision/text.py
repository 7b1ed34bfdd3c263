"""The words, numbers and icons in a part of a picture."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from minebot.core.geometry import Box, Frame, Pixels
from minebot.vision.recogniser import ICONS, Character, recognise

Boxes = NDArray[np.int32]
"""Left, top, right and bottom, in a row for each."""

MIN_HEIGHT, MAX_HEIGHT = 6, 130
_MIN_CONTRAST = 36
_VIVID = 70
_MAX_MARKS = 800
_SURE = 0.95
_EDGE = 1
"""In a mask, ink at an edge, as opposed to a plain area."""


class Word(NamedTuple):
    """In small letters. An icon is a word of its own: one of `recogniser.ICONS`."""

    text: str
    box: Box
    confidence: float
    """That of its least sure character."""


def read_text(frame: Frame, box: Box) -> list[Word]:
    """Every word in `box`. It takes about a millisecond a word, so keep boards out of it."""
    part = frame.crop(box)
    return read_lines(part, find_lines(part))


def join_lines(words: Iterable[Word], gap: float = 1) -> list[Word]:
    """Each run of words that stand side by side, at most `gap` heights apart, as one."""
    lines: list[Word] = []
    for word in sorted(words, key=lambda word: word.box.left):
        for at, line in enumerate(lines):
            height = min(line.box.height, word.box.height)
            is_level = abs(line.box.centre[1] - word.box.centre[1]) < 0.5 * height
            if is_level and word.box.left - line.box.right <= gap * height:
                confidence = min(line.confidence, word.confidence)
                lines[at] = Word(f"{line.text} {word.text}", line.box | word.box, confidence)
                break
        else:
            lines.append(word)
    return sorted(lines, key=lambda line: (line.box.top, line.box.left))


def find_lines(frame: Frame, ignore: Box | None = None) -> list[Box]:
    """What may be a line of text or an icon. Light and dark ink are looked for apart."""
    if min(frame.pixels.shape[:2]) < MIN_HEIGHT:
        return []
    lines: dict[Box, None] = {}
    for ink in _ink_masks(_without_hidden(frame)):
        if ignore and (inside := ignore & frame.box).area:
            ink[inside.top - frame.top :, inside.left - frame.left :][
                : inside.height, : inside.width
            ] = 0
        for left, top, right, bottom in _lines_of(_marks(ink)).tolist():
            lines[Box(left + frame.left, top + frame.top, right - left, bottom - top)] = None
    return list(lines)


def read_lines(frame: Frame, lines: Iterable[Box]) -> list[Word]:
    """The words in these lines. Where they overlap, the better reading stays."""
    frame = Frame(_without_hidden(frame), frame.left, frame.top)
    words: list[Word] = []
    for line in sorted(lines, key=lambda line: -line.height):
        # The holes in letters are found as lines too.
        around = [
            word
            for word in words
            if line.height < word.box.height < 2.2 * line.height
            and word.confidence > _SURE
            and len(word.text) > 1
        ]
        if sum((word.box & line).area for word in around) < 0.7 * line.area:
            words += _words(frame, line)
        # A window's frame may have drawn a word out to the picture's edge, where it seems cut off.
        elif loose := {word.text for word in around if _reaches_edge(word.box, frame.box)}:
            words += [word for word in _words(frame, line) if word.text in loose]
    kept: list[Word] = []
    for word in sorted(words, key=_score, reverse=True):
        if not any(_overlap(word.box, other.box) for other in kept):
            kept.append(word)
    return sorted(kept, key=lambda word: (word.box.top, word.box.left))


def _score(word: Word) -> float:
    """A whole word beats a surer part of it, and an icon the letters seen in its details.

    Between equals, the closer cut wins.
    """
    length = 2.5 if word.text in ICONS else len(word.text) - 0.9 * word.text.count("?")
    return float(word.confidence**2 * length / word.box.height**0.05)


def _reaches_edge(box: Box, picture: Box) -> bool:
    return box.grown(1) & picture != box.grown(1)


def _overlap(one: Box, other: Box) -> bool:
    return (one & other).area > 0.4 * min(one.area, other.area)


def _without_hidden(frame: Frame) -> Pixels:
    """The picture with its usual colour in place of what is hidden, whose edges are no text."""
    if frame.hidden is None or not frame.hidden.any() or frame.hidden.all():
        return frame.pixels
    usual = np.median(frame.pixels[~frame.hidden][::7], axis=0).astype(np.uint8)
    return np.where(frame.hidden[..., None], usual, frame.pixels)


def _ink_masks(pixels: Pixels) -> Iterator[Pixels]:
    """Light ink and dark ink, by Bernsen's threshold: a level between the extremes nearby.

    Light ink is sought in the strongest channel, where red segments are as bright as white,
    and dark ink in the weakest, where subpixel smoothing leaves thin strokes whole. On a ground
    of strong colour those channels show nothing, so there both are sought by brightness.
    """
    blue, green, red = cv2.split(pixels)
    strongest, weakest = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
    near = np.ones((9, 9), np.uint8)
    inks = [(strongest, 0.45), (cv2.bitwise_not(weakest), 0.35)]
    is_vivid = cv2.blur(cv2.subtract(strongest, weakest), (15, 15)) > _VIVID
    if is_vivid.any():
        grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
        inks += [(grey, 0.45), (cv2.bitwise_not(grey), 0.4)]
    for at, (light, level) in enumerate(inks):
        most, least = cv2.dilate(light, near), cv2.erode(light, near)
        is_light = cv2.compare(light, cv2.addWeighted(most, level, least, 1 - level, 0), cv2.CMP_GT)
        # Plain areas join in, so that the paper is one piece, and too large for a character.
        is_plain = cv2.threshold(
            cv2.subtract(most, least), _MIN_CONTRAST, 255, cv2.THRESH_BINARY_INV
        )[1]
        if at > 1:
            is_plain[~is_vivid] = 255
        yield np.asarray(cv2.max(np.asarray(is_light, np.uint8) & _EDGE, is_plain), np.uint8)


def _marks(ink: Pixels) -> Boxes:
    """The connected components that could be characters, or parts of one."""
    outlines, family = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = [
        cv2.boundingRect(each)
        for at, each in enumerate(outlines)
        if family[0, at, 3] < 0 and ink[each[0, 0, 1], each[0, 0, 0]] == _EDGE
    ]
    marks = np.array(outer, np.int32).reshape(-1, 4)
    width, height = marks[:, 2:].T
    marks = marks[(height <= MAX_HEIGHT) & (width <= 10 * height) & (width + height > 4)]
    # On a crowded screen, the marks nearest to the middle are kept.
    offsets = np.abs(2 * marks[:, :2] - ink.shape[::-1]) / ink.shape[::-1]
    marks = marks[np.argsort(offsets.max(axis=1), kind="stable")[:_MAX_MARKS]]
    marks[:, 2:] += marks[:, :2]
    edges = (marks == (0, 0, ink.shape[1], ink.shape[0])).sum(axis=1)
    return np.asarray(marks[edges < 2], np.int32)  # the rest is paper


def _lines_of(marks: Boxes) -> Boxes:
    characters = _merged(marks, _are_segments(marks))
    characters = characters[characters[:, 3] - characters[:, 1] >= MIN_HEIGHT - 1]
    width, height = (characters[:, 2:] - characters[:, :2]).T
    lower, taller = np.minimum.outer(height, height), np.maximum.outer(height, height)
    across, down = _gaps(characters, characters)
    in_a_row = (across <= 1.1 * taller) & (down <= -0.65 * lower) & (taller <= 1.7 * lower)
    # A button or a panel would draw the print beside it into too tall a line.
    is_print = (width < 1.8 * height) | (height < 18)
    lines = _merged(characters, in_a_row & np.outer(is_print, is_print))
    width, height = (lines[:, 2:] - lines[:, :2]).T
    lines = lines[(height >= MIN_HEIGHT) & (height <= MAX_HEIGHT) & (8 * width >= height)]

    # A minus, or a piece of a broken digit, is too low to join a row but must be read with it.
    across, down = _gaps(lines, marks)
    height, low = lines[:, 3:] - lines[:, 1:2], marks[:, 3] - marks[:, 1]
    is_short = (low < 0.6 * height) & (marks[:, 2] - marks[:, 0] < height)
    line, mark = np.nonzero(is_short & (across <= 0.6 * height) & (down <= -low))
    np.minimum.at(lines[:, 0], line, marks[mark, 0])
    np.maximum.at(lines[:, 2], line, marks[mark, 2])
    return np.asarray(lines, np.int32)


def _are_segments(marks: Boxes) -> NDArray[np.bool_]:
    """Which two are parts of one seven-segment digit: bars that meet, or its two halves."""
    size = marks[:, 2:] - marks[:, :2]
    length, is_bar = size.max(axis=1), size.max(axis=1) >= 2 * size.min(axis=1)
    shorter, longer = np.minimum.outer(length, length), np.maximum.outer(length, length)
    across, down = _gaps(marks, marks)
    meet = np.outer(is_bar, is_bar) & (np.maximum(across, down) <= 0.3 * shorter)
    halves = (across <= -0.7 * shorter) & (down >= 0) & (down <= 0.15 * shorter)
    return np.asarray((meet & (longer < 1.9 * shorter)) | (halves & (longer < 1.3 * shorter)))


def _gaps(boxes: Boxes, others: Boxes) -> Iterator[Boxes]:
    """Between each box and each other, across and down. An overlap is a negative gap."""
    for axis in (0, 1):
        start = np.maximum.outer(boxes[:, axis], others[:, axis])
        yield start - np.minimum.outer(boxes[:, axis + 2], others[:, axis + 2])


def _merged(boxes: Boxes, linked: NDArray[np.bool_]) -> Boxes:
    """A box around each connected group, by label propagation."""
    one, other = np.nonzero(linked)
    groups = np.arange(len(boxes))
    while (groups[one] != groups[other]).any():
        np.minimum.at(groups, one, groups[other])
        groups = groups[groups]
    merged = boxes.copy()
    np.minimum.at(merged[:, :2], groups, boxes[:, :2])
    np.maximum.at(merged[:, 2:], groups, boxes[:, 2:])
    return merged.take(np.unique(groups), axis=0)


def _without_doubles(digits: list[Character], closest: float) -> list[Character]:
    """Greedy decoding may give one digit twice. Only 1s are narrow enough to stand so close."""
    kept = digits[:1]
    for digit in digits[1:]:
        if digit.x - kept[-1].x < closest and not {digit.text, kept[-1].text} & set("1-/:.()"):
            digit = max(kept.pop(), digit, key=lambda each: each.confidence)
        kept.append(digit)
    return kept


def _words(frame: Frame, line: Box) -> Iterator[Word]:
    across, down = 0.4 * line.height, max(0.14 * line.height, 1)
    part = frame.crop(
        Box.between(line.left - across, line.top - down, line.right + across, line.bottom + down)
    )
    runs: list[list[Character]] = [[]]
    for character in recognise(part.pixels):
        if character.text in (" ", *ICONS):
            runs += [[character] * (character.text != " "), []]
        else:
            runs[-1].append(character)
    runs = [run for run in runs if run]
    for at, run in enumerate(runs):
        text = "".join(character.text for character in run)
        if re.fullmatch(r"[-/:.()o]*\d[-/:.()o\d]*", text):
            zeros = (
                c._replace(text="0", confidence=c.as_zero) if c.text in "0o" else c for c in run
            )
            run = _without_doubles(list(zeros), 0.2 * part.box.height)
            text = "".join(character.text for character in run)
        reach = line.height * (0.5 if text in ICONS else 0.35)
        left, right = part.left + run[0].x - reach, part.left + run[-1].x + reach
        # The outer words own the line's ends, where a digit may be cut off by the picture's edge.
        left -= 0.7 * line.height * (at == 0)
        right += 0.7 * line.height * (at == len(runs) - 1)
        box = Box.between(left, line.top, right, line.bottom) & line
        if box.area:
            yield Word(text, box, min(character.confidence for character in run))
