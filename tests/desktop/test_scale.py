"""Monitors left of the origin, and captures in other units than clicks, on a mock of mss."""

from types import SimpleNamespace

import numpy as np
import pytest

from minebot.core.geometry import Box
from minebot.desktop import mouse, screen
from minebot.desktop.ports import Abilities, Desktop, Window
from minebot.desktop.simulated import SimulatedDesktop
from minebot.desktop.system import DisplayLost
from minebot.game.table import Table
from minebot.rules import LEVELS, Classic
from tests.support.in_memory import Session

MONITORS = {"left": -700, "top": -150, "width": 900, "height": 600}
GAME_CORNER = 120, 60
"""In pixels from the corner of the captured desktop."""


class OddDesk(SimulatedDesktop):
    """The real screen and mouse classes over a pretended mss and pyautogui."""

    def __init__(self, table, scale, monkeypatch):
        super().__init__(table)
        self.scale = scale
        pretended = SimpleNamespace(monitors=[MONITORS] * 2, grab=self._grab, close=lambda: None)
        monkeypatch.setattr(screen.mss, "MSS", lambda: pretended)
        monkeypatch.setattr(mouse, "_import_pyautogui", lambda: SimpleNamespace(click=self._click))
        self._screen = screen.RealScreen()
        self._mouse = mouse.PyAutoGuiMouse(self.desktop)

    @property
    def desktop(self):
        return Desktop(self._screen, self, Abilities(scale=self._screen.scale))

    def at(self, point):
        return self.focused()

    def focused(self):
        return Window(1, 1, Box(-5000, -5000, 10000, 10000))

    def click(self, point, button):
        self.move(point)
        self._mouse.click(point, button)

    def _to_pixels(self, x, y):
        return round((x - MONITORS["left"]) * self.scale), round((y - MONITORS["top"]) * self.scale)

    def _grab(self, area):
        size = [round(MONITORS[side] * self.scale) for side in ("height", "width")]
        whole, game = np.zeros((*size, 4), np.uint8), self.program.draw()
        x, y = GAME_CORNER
        whole[y : y + game.shape[0], x : x + game.shape[1], :3] = game
        left, top = self._to_pixels(area["left"], area["top"])
        right, bottom = self._to_pixels(area["left"] + area["width"], area["top"] + area["height"])
        return whole[top:bottom, left:right].copy()

    def _click(self, x, y, button, _pause):
        self.program.click(*np.subtract(self._to_pixels(x, y), GAME_CORNER).tolist(), button)


@pytest.mark.parametrize("scale", [1, 1.5, 2])
def test_plays_on_a_monitor_at_negative_coordinates(scale, monkeypatch):
    table = Table(LEVELS["beginner"], Classic("opening"), 4, cell_size=24)
    session = Session(table, desk=OddDesk(table, scale, monkeypatch))
    (result,) = session.play()
    assert session.tracker.reader.grid.box.left < 0
    assert (result.outcome, result.clicks) == ("won", table.verdicts[0]["clicks"])


def test_a_server_that_dies_during_a_capture_is_a_lost_display(monkeypatch):
    def grab(area):
        raise AssertionError  # as mss does when no reply comes

    monkeypatch.setattr(
        screen.mss, "MSS", lambda: SimpleNamespace(monitors=[MONITORS] * 2, grab=grab)
    )
    with pytest.raises(DisplayLost):
        screen.RealScreen()
