"""Advice as a picture: a captured or a drawn board, the overlay's marks, rulers and the reason."""

from __future__ import annotations

import copy
import io
from contextlib import suppress
from math import ceil
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from minebot.board import Board, Mask, Tile
from minebot.core.files import write_atomically
from minebot.core.geometry import Box, Frame, Grid, Pixels
from minebot.display import theme
from minebot.display.advice import Advice
from minebot.display.annotations import Layer, draw_caption, draw_marks, mark_unreadable
from minebot.display.theme import font
from minebot.errors import MinebotError
from minebot.game.artwork import classic_tile, flags_tile
from minebot.vision.cells import cell_boxes

_PITCH = 36
_SMALLEST_PITCH = 16
_LARGEST_SIDE = 3200
_MARGIN, _RULER = 14, 26
_NARROWEST = 420
_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp")


def annotate(advice: Advice, frame: Frame | None = None, grid: Grid | None = None) -> Image.Image:
    """Draw on the board in `frame`, enlarged if it is small. With no frame, draw the board too."""
    if frame is None or grid is None:
        frame, grid = draw_board(advice.board, advice.mines_wanted)
    board = to_image(for_viewing(frame, grid, advice.board).crop(grid.box).pixels)
    zoom = max(min(ceil(30 / grid.cell_size), _LARGEST_SIDE // max(board.size)), 1)
    board = board.resize((board.width * zoom, board.height * zoom), Image.Resampling.NEAREST)
    width = max(board.width + _RULER + 2 * _MARGIN, _NARROWEST)
    left, top = (width - board.width + _RULER) // 2, _MARGIN + _RULER - 8
    grid = Grid(
        tuple(left + zoom * (round(x) - grid.box.left) for x in grid.x_edges),
        tuple(top + zoom * (round(y) - grid.box.top) for y in grid.y_edges),
    )
    caption = draw_caption(advice, width - 2 * _MARGIN, 16 if width < 900 else 18)
    layer = Layer(Box(0, 0, width, grid.box.bottom + caption.height + 2 * _MARGIN))
    layer.image.paste(theme.INK, (0, 0, *layer.image.size))
    layer.image.paste(board, (left, top))
    _draw_rulers(layer.image, grid, advice)
    mark_unreadable(layer, advice, grid)
    draw_marks(layer, advice, grid, may_tint=True)
    layer.stamp(caption, _MARGIN, grid.box.bottom + _MARGIN)
    return layer.image.convert("RGB")


def with_marks(advice: Advice, frame: Frame, grid: Grid) -> Pixels:
    """The frame at its own size, with the marks and no words."""
    layer = Layer(frame.box)
    layer.image.paste(to_image(frame.pixels))
    draw_marks(layer, advice, grid, may_tint=True)
    return to_pixels(layer.image)


def draw_board(board: Board, flags_rules: bool) -> tuple[Frame, Grid]:
    """A board in the built-in game's artwork."""
    pitch = max(min(_PITCH, _LARGEST_SIDE // max(board.width, board.height)), _SMALLEST_PITCH)
    sprites = np.array([_sprite(tile, pitch, flags_rules) for tile in range(max(Tile) + 1)])
    cells = sprites[board.tiles].transpose(0, 2, 1, 3, 4)
    frame = Frame(cells.reshape(board.height * pitch, board.width * pitch, 3))
    return frame, Grid.even(frame.box, board.width, board.height)


def for_viewing(frame: Frame, grid: Grid, board: Board) -> Frame:
    """The frame, with the holes that the overlay left filled from a cell that shows the same."""
    hidden = frame.crop(grid.box).hidden
    if hidden is None or not hidden.any():
        return frame
    filled = copy.deepcopy(frame)
    alike: dict[object, list[tuple[Pixels, Mask]]] = {}
    for tile, box in zip(board.tiles.flat, cell_boxes(grid), strict=True):
        cell = filled.crop(box)
        assert cell.hidden is not None
        alike.setdefault((tile, cell.hidden.shape), []).append((cell.pixels, cell.hidden))
    for cells in alike.values():
        model, holes = min(cells, key=lambda cell: np.count_nonzero(cell[1]))
        if not holes.all():
            model[holes] = np.median(model[~holes], axis=0)
        for pixels, holes in cells:
            pixels[holes] = model[holes]
            holes[:] = False
    return filled


def check_picture_path(path: Path, source: str | None = None) -> None:
    with suppress(OSError):
        if source and path.samefile(source):
            raise MinebotError(f"The picture would overwrite {source}: choose another name.")
    if path.suffix.lower() not in _SUFFIXES:
        raise MinebotError(f"Cannot tell what kind of picture {path} is: end its name in .png.")


def save_picture(image: Image.Image, path: Path) -> None:
    check_picture_path(path)
    data = io.BytesIO()
    image.save(data, Image.registered_extensions()[path.suffix.lower()], quality=95)
    try:
        write_atomically(path, data.getvalue())
    except OSError as error:
        raise MinebotError(f"Cannot write {path}: {error.strerror}. Choose another file.") from None


def to_image(pixels: Pixels) -> Image.Image:
    return Image.fromarray(np.ascontiguousarray(pixels[..., ::-1]))


def to_pixels(image: Image.Image) -> Pixels:
    return np.asarray(image)[..., 2::-1]


def _sprite(tile: int, pitch: int, flags_rules: bool) -> Pixels:
    if tile in (Tile.RED, Tile.BLUE) or (flags_rules and tile <= Tile.COVERED):
        return flags_tile(pitch, tile, None, False)
    if tile not in (Tile.QUESTION, Tile.UNREADABLE):
        return classic_tile(pitch, tile, False)
    image = to_image(classic_tile(pitch, Tile.COVERED, tile == Tile.UNREADABLE))
    sign, place = "?" if tile == Tile.QUESTION else "!", (0.55 * pitch, 0.55 * pitch)
    ImageDraw.Draw(image).text(place, sign, theme.WHITE, font(2 * pitch // 3), "mm")
    return to_pixels(image)


def _draw_rulers(image: Image.Image, grid: Grid, advice: Advice) -> None:
    draw, face, box = ImageDraw.Draw(image), font(13), grid.box
    step = 1 if grid.cell_size >= 24 else 5
    move_row, move_column = advice.move or (None, None)
    for column in range(step - 1, grid.columns, step):
        colour = theme.MOVE if column == move_column else theme.QUIET
        draw.text((grid.centre((0, column))[0], box.top - 8), str(column + 1), colour, face, "ms")
    for row in range(step - 1, grid.rows, step):
        colour = theme.MOVE if row == move_row else theme.QUIET
        draw.text((box.left - 8, grid.centre((row, 0))[1]), str(row + 1), colour, face, "rm")
