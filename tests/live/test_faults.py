"""Faults in mid-game. sgt-mines never needs a guess, so a run that recovers must also win."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from tests.support.commands import wait_for
from tests.support.display import end
from tests.support.input_log import InputLog
from tests.support.real_games import start_game

pytestmark = pytest.mark.live

PLAY = ("play", "--yes", "--json", "--delay", 0.02)


def start_playing(display, name="sgt-mines", *arguments, command=None):
    game, log = start_game(display, name, "intermediate"), InputLog(display)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    program = command or [sys.executable, "-m", "minebot"]
    bot = display.start([*program, *PLAY, *arguments], **pipes)
    wait_for(lambda: log.clicks >= 5 or bot.poll() is not None, "the first clicks", 200)
    return SimpleNamespace(game=game, log=log, bot=bot)


@pytest.fixture
def run(display):
    return start_playing(display)


def finish(run):
    output, messages = run.bot.communicate(timeout=120)
    assert "Traceback" not in messages
    summary = json.loads(output)
    assert summary["lost_on_safe"] == 0
    assert run.log is None or not run.log.is_anything_held()
    return run.bot.returncode, summary, messages.splitlines()[-1]


def assert_wins(run):
    status, summary, last_line = finish(run)
    assert (status, summary["won"]) == (0, 1), last_line


def assert_stops(run, expected_status, cause):
    status, summary, last_line = finish(run)
    assert (status, summary["results"][-1]["outcome"]) == (expected_status, "stopped"), last_line
    assert cause in last_line


def start_bystander(display, geometry):
    """Another program's window. Returns it, and a function that counts the input that it got."""
    report = display.folder / "bystander.txt"
    with report.open("w") as file:
        events = ["-event", "button", "-event", "keyboard"]
        process = display.start(
            ["stdbuf", "-oL", "xev", "-geometry", geometry, *events], stdout=file
        )
    display.wait_for_window("Event Tester")
    return process, lambda: report.read_text().count("Press event")


def over(display, window):
    box = display.window_box(window).grown(30)
    return f"{box.width}x{box.height}+{box.left}+{box.top}"


def test_window_is_moved(display, run):
    display.xdotool("windowmove", run.game.window, 90, 60)
    assert_wins(run)


def test_window_is_resized(display):
    # Slowly, because the one click that may be on its way would land on another cell.
    run = start_playing(display, "sgt-mines", "--delay", 0.1)
    display.xdotool("windowsize", run.game.window, 560, 640)
    assert_wins(run)


def test_window_is_minimised(display, run):
    display.xdotool("windowminimize", run.game.window)
    assert_stops(run, 1, "minimised")


def test_window_is_covered(display, run):
    _, inputs = start_bystander(display, over(display, run.game.window))
    assert_stops(run, 1, "covered")
    assert inputs() <= 1


def test_window_is_covered_for_a_moment(display, run):
    bystander, inputs = start_bystander(display, over(display, run.game.window))
    time.sleep(0.5)
    end(bystander)
    assert_wins(run)
    assert inputs() <= 1


def test_another_window_takes_the_focus(display, run):
    _, inputs = start_bystander(display, "100x100+0+0")
    status, summary, last_line = finish(run)
    # The click that was on its way may have won the focus back.
    assert (status, summary["won"]) == (0, 1) or "took the focus" in last_line
    assert inputs() == 0


def test_window_is_closed(run):
    end(run.game.process)
    assert_stops(run, 1, "closed")


def test_game_is_paused(display):
    run = start_playing(display, "gnome-mines", "--games", 50)

    def has_paused():
        # Between two games the key does nothing.
        display.xdotool("key", "Pause", "sleep", 2)
        clicks = run.log.clicks
        time.sleep(2)
        return run.log.clicks == clicks

    wait_for(has_paused, "the pause")
    status, _, last_line = finish(run)
    assert (status, "paused" in last_line) == (1, True), last_line


def test_game_freezes(display, run):
    def freezes_alone():
        """GTK grabs the X server for moments. Stopped in one, it would freeze the whole desktop."""
        os.kill(run.game.process.pid, signal.SIGSTOP)
        probe = display.start(["xdotool", "getmouselocation"])
        with contextlib.suppress(subprocess.TimeoutExpired):
            return probe.wait(3) == 0
        os.kill(run.game.process.pid, signal.SIGCONT)
        return False

    wait_for(freezes_alone, "the game to freeze")
    assert_stops(run, 1, "frozen")


def test_game_freezes_for_a_moment(run):
    os.kill(run.game.process.pid, signal.SIGSTOP)
    time.sleep(1)
    os.kill(run.game.process.pid, signal.SIGCONT)
    assert_wins(run)


def play_faulty_game(display, fault, games):
    display.start([sys.executable, "-m", "tests.support.faulty_game", fault])
    bot = display.start_minebot("play", "--yes", "--json", "--games", games, "--wait", 120)
    return SimpleNamespace(bot=bot, log=InputLog(display))


def test_clicks_are_dropped(display):
    status, summary, _ = finish(play_faulty_game(display, "drops-clicks", 1))
    assert (status, summary["won"] + summary["lost"]) == (0, 1)


def test_game_ignores_a_cell(display):
    assert_stops(play_faulty_game(display, "ignores-a-cell", 30), 1, "ignores that cell")


def test_person_grabs_the_mouse(display, run):
    display.xdotool("mousemove", 40, 40)
    assert_stops(run, 130, "moved the mouse")


def test_panic_key(display, run):
    display.xdotool("key", "F8")
    assert_stops(run, 130, "F8")


def test_pause_key_suspends_and_resumes(display, run):
    display.xdotool("key", "F9")
    wait_for(lambda: "Paused" in run.bot.stderr.readline(), "the pause")
    display.xdotool("mousemove", 40, 40, "sleep", 0.3)
    clicks = run.log.clicks
    display.xdotool("windowmove", run.game.window, 200, 100, "sleep", 0.7)
    assert run.log.clicks == clicks
    display.xdotool("key", "F9")
    assert_wins(run)


@pytest.mark.parametrize(
    ("number", "cause"), [(signal.SIGTERM, "SIGTERM"), (signal.SIGINT, "Ctrl+C")]
)
def test_signal_arrives(run, number, cause):
    run.bot.send_signal(number)
    assert_stops(run, 130, cause)


KILLS_ITS_LISTENER = """
import threading
from minebot.cli import main
from minebot.desktop.brake import Brake
Brake.key_pressed = lambda self, key: 1 / 0
main()
"""


def test_key_listener_dies(display):
    run = start_playing(display, command=[sys.executable, "-c", KILLS_ITS_LISTENER])
    display.xdotool("key", "F6")
    assert_stops(run, 1, "listener died")


def test_x_server_goes_away(display, run):
    end(display.server)
    run.log = None
    assert_stops(run, 1, "display")


def test_second_minebot_is_refused(display, run):
    display.xdotool("key", "F9")
    second = display.minebot("play", "--yes")
    assert (second.returncode, "Another minebot" in second.stderr) == (1, True)
    display.xdotool("key", "F9")
    assert_wins(run)


def test_the_next_start_releases_what_a_killed_run_held(display, run):
    run.bot.kill()
    run.bot.wait()
    display.xdotool("mousemove", 5, 5, "keydown", "ctrl", "mousedown", 1)
    assert run.log.is_anything_held()
    run.bot = display.start_minebot("play", "--yes", "--json")
    assert_wins(run)
