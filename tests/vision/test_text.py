import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from minebot.core.geometry import Box, Frame
from minebot.vision.recogniser import FACE
from minebot.vision.text import join_lines, read_text
from tests.support.screens import screen


@pytest.mark.parametrize(
    "label", ["Restart", "New game", "PLAY AGAIN", "Try again", "Reset", "Easy"]
)
@pytest.mark.parametrize(
    ("size", "ink", "face"),
    [(13, "black", "#efefef"), (20, "white", "#2266cc"), (36, "#ddd", "#333")],
)
def test_a_button_is_read_where_it_stands(label, size, ink, face):
    image, font = Image.new("RGB", (400, 140), "#c0c0c0"), ImageFont.load_default(size)
    pen = ImageDraw.Draw(image)
    printed = Box.between(*pen.textbbox((60, 50), label, font))
    button = printed.grown(size // 2)
    pen.rounded_rectangle((*button[:2], button.right, button.bottom), 4, face, "#555")
    pen.text((60, 50), label, ink, font)
    frame = Frame(np.ascontiguousarray(np.asarray(image)[..., ::-1]), left=1000)
    [line] = join_lines(read_text(frame, frame.box))
    assert line.text.replace(" ", "") == label.lower().replace(" ", "")
    assert line.confidence > 0.5
    assert printed.contains((line.box.centre[0] - 1000, line.box.centre[1]))


def test_a_face_is_a_word():
    frame, grid, _, _ = screen("xdemineur/new-game")
    panel = Box(grid.box.left, grid.box.top - 70, grid.box.width, 70)
    [face] = [word for word in read_text(frame, panel) if word.text == FACE]
    assert abs(face.box.centre[0] - grid.box.centre[0]) < 5


@pytest.mark.parametrize("box", [Box(0, 0, 50, 50), Box(90, 90, 20, 20), Box(0, 0, 50, 2)])
def test_a_plain_or_empty_box_holds_no_words(box):
    assert read_text(Frame(np.zeros((50, 50, 3), np.uint8)), box) == []
