"""The numbers that a game shows around its board, and what their labels say of them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from minebot.core.geometry import Box, Frame
from minebot.vision.recogniser import CLOCK, FLAG, MINE
from minebot.vision.text import Word, join_lines

Label = Literal["clock", "other", "left", "flags", "mine-icon", "mines"]

_LABELS: dict[Label, str] = {
    "clock": rf"{CLOCK}|\b(time|zeit|temp[so]|tiempo|tijd|sec|elapsed|clock)",
    "other": r"\b(score|best|record|level|move|click|width|height|row|col|size|cell|tile|square"
    r"|safe|open|win|won|los[st]|li[fv]e|hint|point|streak|seed|3bv|rank|coin|page)",
    "left": r"\b(left|remain|unmarked|rest[ae]|verbl)",
    "flags": rf"{FLAG}|\b(f[li1]ag|mark|drapeau|bande[ri]|fahne)",
    "mine-icon": MINE,
    "mines": r"\b(m[il1]n(e|es|en|as)|b[o0]mb(s|es|en|as)?|mijnen)\b",
}
"""The first that matches counts."""

_NUMBER = re.compile(r"(-?\d{1,5})(?:/(\d{1,5}))?")
_TIME = re.compile(r"\(?(\d+(:\d\d)+(\.\d+)?|\d+\.\d+s?|\d+s)\)?")
_RUN_TOGETHER = re.compile(r"([a-z]{4,}:?(?=-?\d)|[a-z?]*:(?=-?\d+$)|\d+(?=[a-z]{2,}$))(.+)")
_MIN_CONFIDENCE = 0.6
_MIN_ICON_CONFIDENCE = 0.75


class Number(NamedTuple):
    """Such as "040", or "3/40" where there is a `total`."""

    number: int
    total: int | None
    word: Word
    label: Label | None = None

    @property
    def box(self) -> Box:
        return self.word.box


def numbers_among(words: list[Word], frame: Frame, room: float = 0.4) -> list[Number]:
    """Those that are plainly to be seen, with `room` heights at each end where no digit hides."""
    words = list(_tokens(words))
    numbers = []
    for word in words:
        match = _NUMBER.fullmatch(word.text)
        # Leading zeros show that the whole of a display is there.
        is_whole = _in_full_view(
            frame, word.box, room / 3 if re.match(r"0\d\d", word.text) else room
        )
        if match and word.confidence > _MIN_CONFIDENCE and is_whole:
            numbers.append(Number(int(match[1]), int(match[2]) if match[2] else None, word))
        elif _TIME.fullmatch(word.text):
            numbers.append(Number(0, None, word, "clock"))
    phrases = join_lines([word for word in words if re.match(r"[^\W\d]{2}|:", word.text)], 0.7)
    icons = [word for word in words if word.text in (FLAG, MINE, CLOCK)]
    return _labelled(numbers, phrases + icons)


def gap_between(one: Box, other: Box) -> float:
    both = one | other
    across, down = both.width - one.width - other.width, both.height - one.height - other.height
    return math.hypot(max(across, 0), max(down, 0))


def are_level(one: Box, other: Box) -> bool:
    return abs(one.centre[1] - other.centre[1]) < 0.5 * max(one.height, other.height)


def _tokens(words: list[Word]) -> Iterator[Word]:
    """With "3 / 40" as one word, and "mines:40" as two."""
    joined: list[Word] = []
    for word in sorted(words, key=lambda word: word.box.left):
        for at, last in enumerate(joined):
            is_near = (
                are_level(last.box, word.box)
                and gap_between(last.box, word.box) < 1.5 * word.box.height
            )
            if is_near and re.search(r"\d\n/|/\n\d|^-\n\d", f"{last.text}\n{word.text}"):
                confidence = min(last.confidence, word.confidence)
                joined[at] = Word(last.text + word.text, last.box | word.box, confidence)
                break
        else:
            joined.append(word)
    for text, box, confidence in joined:
        if match := _RUN_TOGETHER.fullmatch(text):
            cut = box.left + box.width * len(match[1]) / len(text)
            yield Word(match[1], Box.between(box.left, box.top, cut, box.bottom), confidence)
            yield Word(match[2], Box.between(cut, box.top, box.right, box.bottom), confidence)
        else:
            yield Word(text, box, confidence)


def _labelled(numbers: list[Number], labels: list[Word]) -> list[Number]:
    """A label belongs to the nearest number, and a number takes the nearest of its labels."""
    claims: list[tuple[float, int, Label]] = []
    for label in labels:
        kind = next((kind for kind, words in _LABELS.items() if re.search(words, label.text)), None)
        gaps = [
            (_label_gap(label, number.box), at)
            for at, number in enumerate(numbers)
            if (number.total is None if kind == "clock" else number.label is None)
        ]
        if kind and gaps and (len(label.text) > 1 or label.confidence > _MIN_ICON_CONFIDENCE):
            claims.append((*min(gaps), kind))
    labelled = list(numbers)
    for gap, at, kind in sorted(claims, reverse=True):
        if gap < math.inf:
            labelled[at] = numbers[at]._replace(label=kind)
    return labelled


def _label_gap(label: Word, number: Box) -> float:
    """In pixels, weighted: a label more often leads its number than follows it or stands above."""
    box = label.box
    height = max(box.height, min(number.height, 1.5 * box.height))
    gap, has_colon = gap_between(box, number) + 0.3 * height, label.text.endswith(":")
    if are_level(box, number):
        weight = 1 if box.left < number.left else math.inf if has_colon else 2
    else:
        is_centred = abs(box.centre[0] - number.centre[0]) < 0.6 * max(box.width, number.width)
        weight = math.inf if not is_centred else 2.5 if box.top < number.top else 3.5
    is_in_reach = weight * gap < (6 if has_colon else 4) * height and height < 4 * number.height
    return weight * gap if is_in_reach else math.inf


def _in_full_view(frame: Frame, box: Box, room: float) -> bool:
    """Whether no further digit could lie past the picture's edge or under our overlay."""
    margin = max(round(room * box.height), 1)
    around = Box(box.left - margin, box.top - 1, box.width + 2 * margin, box.height + 2)
    hidden = frame.crop(around).hidden
    return around & frame.box == around and (hidden is None or not hidden.any())
