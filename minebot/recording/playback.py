"""Showing a game again: in the terminal, or as an animated GIF."""

from __future__ import annotations

import io
import sys
import time
from collections.abc import Sequence
from dataclasses import replace

from PIL import Image

from minebot.display import theme
from minebot.display.picture import annotate
from minebot.display.terminal import ReadKey, Terminal, keyboard
from minebot.recording.model import Game, Source
from minebot.recording.review import Review, advice_at, review
from minebot.solver.explain import Explanation

_SHORTEST_STEP, _LONGEST_STEP, _BETWEEN_GAMES = 0.3, 2.0, 2.5
_KEYS = "space pause, arrows step, +/- speed, n/p game, q quit"
_MOST_FRAMES = 240
_LARGEST_SIDE = 1100
_WHOLE_GAME_MS = 20_000
_QUICKEST_MS, _SLOWEST_MS, _LAST_MS = 120, 900, 2500
_PALETTE_SAMPLES = 4


def play_back(source: Source, numbers: Sequence[int], speed: float, paused: bool) -> None:
    """In a terminal the keys steer it. Piped, every step is printed at once."""
    with Terminal() as terminal:
        if not terminal.is_interactive:
            for number in numbers:
                game = review(source, number)
                for step in range(len(game.plays)):
                    _show(terminal, game, step, "")
                terminal.say(game.summary())
        elif sys.stdin.isatty():
            with keyboard() as read_key:
                Playback(source, numbers, terminal, speed, paused).run(read_key)
        else:
            Playback(source, numbers, terminal, speed, paused=False).run(_no_keys)


def _no_keys(seconds: float | None) -> None:
    time.sleep(seconds or 0)


def _show(terminal: Terminal, game: Review, step: int, status: str) -> None:
    moments, play = game.game.moments, game.plays[step]
    advice = advice_at(moments[step])
    if play and play.is_mistake:
        advice = replace(advice, warnings=(play.note, *advice.warnings))
    if game.verdict and step == len(moments) - 1:
        advice = replace(
            advice, why=Explanation(f"Verdict: {game.verdict.kind}. {game.verdict.text}")
        )
    seconds = moments[step].seconds - moments[0].seconds
    place = f"Game {game.game.number}, step {step + 1} of {len(moments)}, {seconds:.2f} s"
    terminal.show(advice, footer=place + status)


class Playback:
    def __init__(
        self, source: Source, numbers: Sequence[int], terminal: Terminal, speed: float, paused: bool
    ) -> None:
        self._source, self._numbers, self._terminal = source, numbers, terminal
        self._speed, self._paused = speed, paused
        self._index, self._step = 0, 0
        self._game = review(source, numbers[0])

    def run(self, read_key: ReadKey) -> None:
        self._play(read_key)
        self._terminal.say(self._game.summary())

    def _play(self, read_key: ReadKey) -> None:
        while True:
            status = "paused" if self._paused else f"speed {self._speed:g}"
            _show(self._terminal, self._game, self._step, f", {status}\n{_KEYS}")
            if not self._paused and self._is_at_the_end():
                if read_key is _no_keys:
                    return
                self._paused = True  # so that the last moves can be stepped back to
                continue
            key = read_key(None if self._paused else self._delay() / self._speed)
            if key in ("q", "\x1b"):
                return
            self._obey(key)

    def _obey(self, key: str | None) -> None:
        if key is None:
            self._advance()
        elif key == " ":
            self._paused = not self._paused
        elif key in ("right", "."):
            self._paused = True
            self._advance()
        elif key in ("left", ","):
            self._paused, self._step = True, max(self._step - 1, 0)
        elif key in ("+", "=", "-"):
            self._speed = min(max(self._speed * (0.5 if key == "-" else 2), 1 / 16), 64)
        elif key in ("n", "p"):
            self._open(self._index + (1 if key == "n" else -1))

    def _advance(self) -> None:
        if self._step < len(self._game.plays) - 1:
            self._step += 1
        else:
            self._open(self._index + 1)

    def _open(self, index: int) -> None:
        if 0 <= index < len(self._numbers):
            self._index, self._step = index, 0
            self._game = review(self._source, self._numbers[index])

    def _is_at_the_end(self) -> bool:
        return (self._index, self._step) == (len(self._numbers) - 1, len(self._game.plays) - 1)

    def _delay(self) -> float:
        """The recorded time, within what a person can follow and will wait for."""
        now, *following = self._game.game.moments[self._step : self._step + 2]
        if not following:
            return _BETWEEN_GAMES
        return min(max(following[0].seconds - now.seconds, _SHORTEST_STEP), _LONGEST_STEP)


def animate(source: Source, game: Game) -> bytes:
    """A long game is thinned out evenly. Its last position is always kept, and held."""
    last = len(game.moments) - 1
    stride = last // _MOST_FRAMES + 1
    pictures = []
    for index, (frame, grid) in enumerate(source.frames(game)):
        if (last - index) % stride == 0:
            advice = replace(advice_at(game.moments[index]), warnings=())
            picture = annotate(advice, frame, grid)
            picture.thumbnail((_LARGEST_SIDE, 2 * _LARGEST_SIDE))
            pictures.append(picture)
    size = max(picture.width for picture in pictures), max(picture.height for picture in pictures)
    colours = _shared_palette(pictures, size)
    for index, picture in enumerate(pictures):
        padded = Image.new("RGB", size, theme.INK)
        padded.paste(picture)
        pictures[index] = padded.quantize(palette=colours, dither=Image.Dither.NONE)
    pace = min(max(_WHOLE_GAME_MS // len(pictures), _QUICKEST_MS), _SLOWEST_MS)
    durations = [pace] * (len(pictures) - 1) + [_LAST_MS]
    file = io.BytesIO()
    first, *others = pictures
    first.save(file, "GIF", save_all=True, append_images=others, duration=durations, loop=0)
    return file.getvalue()


def _shared_palette(pictures: list[Image.Image], size: tuple[int, int]) -> Image.Image:
    """One palette for all frames: colours do not shimmer, and unchanged areas cost nothing."""
    samples = Image.new("RGB", (size[0], size[1] * (_PALETTE_SAMPLES + 1)), theme.INK)
    for place in range(_PALETTE_SAMPLES + 1):
        samples.paste(
            pictures[place * (len(pictures) - 1) // _PALETTE_SAMPLES], (0, place * size[1])
        )
    return samples.quantize(255, Image.Quantize.FASTOCTREE)
