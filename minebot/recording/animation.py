"""A game as an animated GIF."""

from __future__ import annotations

import io
from dataclasses import replace

from PIL import Image

from minebot.display import palette
from minebot.display.picture import annotate
from minebot.recording.model import Game, Source
from minebot.recording.review import advice_at

_MOST_FRAMES = 240
_LARGEST_SIDE = 1100
_WHOLE_GAME_MS = 20_000
_QUICKEST_MS, _SLOWEST_MS, _LAST_MS = 120, 900, 2500
_PALETTE_SAMPLES = 4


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
        padded = Image.new("RGB", size, palette.INK)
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
    samples = Image.new("RGB", (size[0], size[1] * (_PALETTE_SAMPLES + 1)), palette.INK)
    for place in range(_PALETTE_SAMPLES + 1):
        samples.paste(
            pictures[place * (len(pictures) - 1) // _PALETTE_SAMPLES], (0, place * size[1])
        )
    return samples.quantize(255, Image.Quantize.FASTOCTREE)
