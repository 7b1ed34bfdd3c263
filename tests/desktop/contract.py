"""What every desktop back end must do, tried on the desktop at hand with windows of its own.

It takes the mouse, so pytest runs it only when it is named:

    pytest --noconftest tests/desktop/contract.py

`tests/live/test_back_ends.py` does that on X11 and on the stand-in for macOS, and
`benchmarks/windows_under_wine.py` under Wine.
"""

import contextlib
import ctypes
import json
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from minebot.core.controls import Controls
from minebot.core.geometry import Box, Frame, Grid
from minebot.desktop.brake import Brake
from minebot.desktop.control import take_control
from minebot.desktop.listening import overhear
from minebot.desktop.opening import open_desktop
from minebot.desktop.overlay import OverlayWindow
from minebot.desktop.signals import CTRL_C
from minebot.desktop.system import UnknownKey
from minebot.errors import MinebotError
from minebot.hands import Hands
from tests.support.commands import ROOT, wait_for
from tests.support.probe import GREY, SIZE

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="a habit of Windows")


def soon(condition, what):
    return wait_for(condition, what, 15)


class Probe:
    def __init__(self, process, windows):
        self.process, self.events = process, []
        self.box = Box(*json.loads(process.stdout.readline())[1:], SIZE, SIZE)
        threading.Thread(target=self._read, daemon=True).start()
        self.window = soon(lambda: windows.at(self.box.centre), "the window")

    def point(self, x, y):
        return self.box.left + x, self.box.top + y

    def order(self, command):
        print(command, file=self.process.stdin, flush=True)

    def keys(self, count):
        soon(lambda: len(self.events) >= count, f"{count} keys")
        return [name for _, name in self.events]

    def _read(self):
        with contextlib.suppress(ValueError):
            for line in self.process.stdout:
                self.events.append(tuple(json.loads(line)))


@pytest.fixture(scope="module")
def desktop():
    return open_desktop()


@pytest.fixture
def open_probe(desktop):
    def start(left=200, top=200):
        command = [sys.executable, "-m", "tests.support.probe", str(left), str(top)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = stack.enter_context(subprocess.Popen(command, cwd=ROOT, text=True, **pipes))
        stack.callback(process.kill)
        return Probe(process, desktop.windows)

    with contextlib.ExitStack() as stack:
        yield start


@pytest.fixture
def probe(open_probe, desktop, mouse):
    opened = open_probe()
    give_focus(opened, desktop, mouse)
    return opened


def give_focus(probe, desktop, mouse):
    """By a click. The one that activates a window need not reach it, so it is repeated."""

    def click():
        mouse.click(probe.point(200, 200), "left")
        time.sleep(0.3)
        return probe.events and probe.events[-1][0] == "up"

    soon(click, "a click to arrive")
    soon(lambda: desktop.windows.focused() == probe.window, "the focus")
    probe.events.clear()


@pytest.fixture
def brake():
    return Brake()


@pytest.fixture
def mouse(desktop, brake):
    with take_control(desktop, brake) as taken:
        yield taken


def press(mouse, *keys):
    for key in keys:
        mouse.key_down(key)
    for key in reversed(keys):
        mouse.key_up(key)


def test_a_capture_and_the_window_list_agree_on_places(desktop, probe):
    pixels = desktop.screen.grab(probe.box).pixels[:100, :100]
    rows, columns = np.nonzero(pixels.max(axis=2) < 50)
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == (40, 20, 59, 49)
    assert np.abs(pixels[80, 80].astype(int) - GREY).max() < 12
    assert desktop.screen.grab().box & probe.box == probe.box
    assert probe.window.box & probe.box == probe.box
    assert probe.window.box.area < 1.5 * probe.box.area
    assert desktop.windows.at(desktop.windows.pointer().point) == probe.window


def test_clicks_land_on_their_pixel_and_nothing_stays_held(desktop, probe, mouse):
    for button in ("left", "right"):
        mouse.click(probe.point(17, 130), button)
        soon(lambda: not desktop.windows.pointer().held, "the button to come up")
    mouse.button_down(probe.point(90, 70), "left")
    soon(lambda: desktop.windows.pointer() == (probe.point(90, 70), {"left"}), "a held button")
    mouse.release_all()
    soon(lambda: len(probe.events) == 6, "three clicks")
    clicks = ("left", 17, 130), ("right", 17, 130), ("left", 90, 70)
    assert probe.events == [(way, *click) for click in clicks for way in ("down", "up")]
    assert not desktop.windows.pointer().held


def test_keys_reach_the_focused_window(probe, mouse):
    for chord in ("f2", "escape", "ctrl+n", "cmd+r"):
        press(mouse, *chord.split("+"))
    *keys, command, last = probe.keys(6)
    assert (keys, last) == (["f2", "escape", "control_l", "n"], "r")
    assert command in (("meta_l", "super_l") if sys.platform == "darwin" else ("control_l",))
    with pytest.raises(UnknownKey):
        mouse.key_down("nosuchkey")


def test_the_focus_and_the_state_of_windows_are_followed(desktop, probe, open_probe, mouse):
    windows, other = desktop.windows, open_probe(520, 200)
    give_focus(other, desktop, mouse)
    windows.activate(probe.window)
    if sys.platform != "win32":  # which grants that only on conditions
        soon(lambda: windows.focused() == probe.window, "the focus to come back")
    assert windows.state_of(other.window) == "shown"
    other.order("hide")
    soon(lambda: windows.state_of(other.window) == "hidden", "it to be minimised")
    other.process.kill()
    soon(lambda: windows.state_of(other.window) == "closed", "it to close")


def test_a_dialog_is_in_the_way(desktop, probe, mouse, brake):
    hands = Hands(mouse, desktop.windows, brake)
    hands.attach(Grid.even(probe.box, 3, 3), Controls())
    assert hands.game.obstacle() is None and hands.game.dialog() is None
    probe.order("dialog")
    soon(lambda: desktop.windows.at(probe.box.centre) != probe.window, "the dialog")
    # macOS does not say whose dialog an ordinary window is.
    if sys.platform == "darwin":
        soon(lambda: "covered" in (hands.game.obstacle() or ""), "the word covered")
    else:
        soon(hands.game.dialog, "the dialog to be the game's")


def test_the_panic_key_stops_us(probe, mouse, brake):
    press(mouse, "f8")
    assert soon(lambda: brake.reason, "the brake") == "you pressed F8."


def test_an_overlay_leaves_us_the_focus_ctrl_c_and_our_ears(desktop, probe, mouse, brake):
    with contextlib.closing(OverlayWindow()) as overlay:
        overlay.show(
            Frame(np.full((120, 120, 3), 90, np.uint8), 520, 200), np.ones((120, 120), bool)
        )
        assert overlay.screen == desktop.screen.grab().box
        soon(lambda: overlay.pump() or desktop.windows.focused() == probe.window, "the focus")
    modifier = "cmd" if sys.platform == "darwin" else "ctrl"
    with overhear(desktop.abilities) as heard:
        press(mouse, modifier, "r")
        soon(lambda: heard, "the keys")
        time.sleep(0.2)
        mouse.click(probe.box.centre, "right")
        soon(lambda: heard[1:], "the click")
    assert [each[:3] for each in heard] == [
        ("r", (modifier,), None),
        ("right", (), probe.box.centre),
    ]
    signal.raise_signal(signal.SIGINT)
    assert soon(lambda: brake.reason, "the brake") == CTRL_C


@on_windows
def test_the_pause_key_is_kept_from_the_game(probe, mouse, brake):
    press(mouse, "f9")
    press(mouse, "f2")
    assert probe.keys(1) == ["f2"]
    assert not brake.allows_input


@on_windows
def test_a_left_handed_mouse_is_allowed_for(desktop, probe, mouse):
    was_swapped = ctypes.windll.user32.SwapMouseButton(True)
    try:
        mouse.button_down(probe.box.centre, "left")
        soon(lambda: desktop.windows.pointer().held, "a held button")
        mouse.release_all()
        soon(lambda: not desktop.windows.pointer().held, "the button to come up")
    finally:
        ctypes.windll.user32.SwapMouseButton(was_swapped)


@on_windows
def test_a_game_that_runs_as_administrator_is_named_as_the_cause(desktop, probe, monkeypatch):
    from minebot.desktop import windows_win32

    is_elevated = windows_win32._is_elevated
    assert is_elevated(probe.process.pid) == is_elevated(os.getpid())
    monkeypatch.setattr(windows_win32, "_is_elevated", lambda process: process != os.getpid())
    with pytest.raises(MinebotError, match="administrator"):
        desktop.windows.activate(probe.window)
