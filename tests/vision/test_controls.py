"""Controls that must not be offered for a new game."""

import cv2
import numpy as np
import pytest

from minebot.core.geometry import Box, Frame
from minebot.vision.buttons import submits_a_field


@pytest.mark.parametrize(
    ("before", "is_a_field"), [("nick", True), ("Show all of the best times", False)]
)
def test_a_button_after_an_empty_field_submits_it(before, is_a_field):
    page, button = np.full((120, 420, 3), 245, np.uint8), Box(270, 40, 60, 36)
    cv2.rectangle(page, (30, 40, 230, 36), (200, 200, 200))
    cv2.putText(page, before, (40, 64), 0, 0.5, (120, 120, 120))
    cv2.rectangle(page, button, (230, 120, 40), -1)
    assert submits_a_field(Frame(page), button) == is_a_field
