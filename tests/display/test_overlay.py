"""The overlay on a real game, followed by a clicker that sees only the screen."""

import contextlib
import json
import signal
import subprocess
import sys
import threading
from collections import Counter

import cv2
import numpy as np
import pytest
from Xlib import X
from Xlib.display import Display as Connection
from Xlib.error import ConnectionClosedError
from Xlib.ext import record

from minebot.board import Board
from minebot.core.geometry import Box
from minebot.display import theme
from minebot.eyes import SearchOptions, find_board
from minebot.recording.reader import Recording
from minebot.skins.store import pick_skins
from tests.support.commands import wait_for
from tests.support.real_games import start_game

pytestmark = [pytest.mark.live, pytest.mark.slow]

WITHOUT_SHAPES = """
import minebot.desktop.overlay as overlay
from minebot.cli import main
def refuse(widget_id):
    raise OSError
overlay.X11Shape = refuse
main()
"""
_EVENT_BYTES = 32


def count_input(display, monkeypatch):
    """The key, button and motion events that the X server gets from now on, by kind."""
    monkeypatch.setenv("XAUTHORITY", display.env["XAUTHORITY"])
    connection, counts, started = Connection(display.name), Counter(), threading.Event()
    nothing = dict.fromkeys(("core_requests", "core_replies", "delivered_events", "errors"), (0, 0))
    nothing |= dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0))
    wanted = {"client_started": False, "client_died": False, "device_events": (2, 6)}
    context = connection.record_create_context(0, [record.AllClients], [nothing | wanted])

    def note(reply):
        started.set()
        counts.update(reply.data[::_EVENT_BYTES])

    def listen():
        with contextlib.suppress(ConnectionClosedError):
            connection.record_enable_context(context, note)

    threading.Thread(target=listen, daemon=True).start()
    assert started.wait(60)
    return counts


def ring(display, area):
    """The box around the move's colour within an area of the screen, or None."""
    part = display.capture().crop(area)
    left, top, width, height = cv2.boundingRect(
        (part.pixels == theme.MOVE[::-1]).all(axis=2).astype(np.uint8)
    )
    return Box(part.left + left, part.top + top, width, height) if width else None


def lines_of(process):
    lines = []
    threading.Thread(
        target=lambda: lines.extend(map(json.loads, process.stdout)), daemon=True
    ).start()
    wait_for(lambda: lines, "the first advice", 120)
    return lines


def test_a_game_is_won_through_the_overlay_and_minebot_sends_no_input(display, monkeypatch):
    game = start_game(display, "sgt-mines")  # its boards never need a guess
    grid = find_board(display.capture(), SearchOptions(pick_skins(None))).grid
    counts = count_input(display, monkeypatch)
    process = display.start_minebot("advise", "--overlay", "--json", "--record", "runs")
    said = lines_of(process)

    for shift in (0, 90):
        if shift:
            before = display.window_box(game.window)
            display.xdotool("windowmove", "--sync", game.window, before.left + shift, before.top)
            after = display.window_box(game.window)
            grid = grid.moved(after.left - before.left, after.top - before.top)
        wanted, area = grid.centre(said[-1]["move"]), grid.box.grown(4)
        wait_for(lambda: (box := ring(display, area)) and box.centre == wanted, "the ring")  # noqa: B023

    clicks = 0
    while said[-1]["move"]:
        seen, box = len(said), ring(display, area)
        # On the cell's own mark, so the click counts only if it passes through the overlay.
        display.click((box.left + 6, box.top + 6))
        clicks += 1
        wait_for(lambda: len(said) > seen and "!" not in str(said[-1]["rows"]), "new advice")  # noqa: B023

    assert said[-1]["reason"] == "The game is won."
    assert np.count_nonzero(~Board.from_rows(said[-1]["rows"]).opened) == 10
    assert display.xdotool("getwindowfocus") == game.window
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert counts == dict.fromkeys((X.MotionNotify, X.ButtonPress, X.ButtonRelease), clicks)

    (folder,) = (display.folder / "runs").iterdir()
    recording = Recording(folder)
    for frame, _ in recording.frames(recording.game(recording.game_numbers[-1])):
        for colour in (theme.MOVE, theme.SAFE, theme.SLATE):
            assert not (frame.pixels == colour[::-1]).all(axis=2).any()
    verified = display.minebot("replay", folder, "--verify")
    assert verified.returncode == 0, verified.stderr


def test_a_key_in_the_games_window_steps_the_help(display):
    start_game(display, "sgt-mines")
    said = lines_of(display.start_minebot("advise", "--show", "nothing", "--json", "--no-record"))
    assert "hint" not in said[-1]
    display.xdotool("key", "F9")
    wait_for(lambda: "hint" in said[-1], "the hint")


@pytest.mark.parametrize("options", [(), ("--overlay",)])
def test_advice_that_is_asked_to_end_leaves_a_whole_recording(display, options):
    start_game(display, "sgt-mines")
    process = display.start_minebot("advise", *options, "--json", "--record", "runs")
    lines_of(process)
    wait_for(lambda: list(display.folder.glob("runs/*/log.jsonl")), "the recording")
    process.terminate()
    assert process.wait(60) == 130
    (folder,) = (display.folder / "runs").iterdir()
    assert Recording(folder).is_whole


def test_without_click_through_the_advice_stands_beside_the_game(display):
    game = start_game(display, "sgt-mines")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    words = [sys.executable, "-c", WITHOUT_SHAPES, "advise", "--overlay", "--json", "--no-record"]
    process = display.start(words, **pipes)
    lines_of(process)
    assert "steps through the help" in process.stderr.readline()
    assert "beside the game" in process.stderr.readline()
    window = display.window_box(display.wait_for_window("Advice from minebot"))
    assert not (window & display.window_box(game.window)).area
    wait_for(lambda: ring(display, window), "the advice")
    assert display.xdotool("getwindowfocus") == game.window
