"""Native GNOME Mines on a headless GNOME, through the real portals and their dialog."""

import contextlib
import itertools
import json
import os
import pty
import re
import subprocess
import sys
import termios
import time

import numpy as np
import pytest

from minebot.core.geometry import Box
from tests.support.commands import MINEBOT, minebot_env, wait_for
from tests.support.display import end
from tests.support.gnome import Gnome, Person
from tests.support.launcher import Home
from tests.support.shortcuts_portal import shortcuts_portal

pytestmark = pytest.mark.live

COVER = """
import tkinter
root = tkinter.Tk(className="cover")
root.attributes("-topmost", True)
root.overrideredirect({})
root.geometry("{}x{}+{}+{}")
for event in ("<ButtonPress>", "<KeyPress>"):
    root.bind(event, lambda event: print(event, flush=True))
root.wait_visibility()
print("shown", flush=True)
root.mainloop()
"""


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    with Gnome(tmp_path_factory.mktemp("gnome")) as started:
        yield started


@pytest.fixture
def gnome(desktop):
    """What a test starts on the desktop ends with the test."""
    with desktop.clearing_up():
        yield desktop


@pytest.fixture
def person(gnome):
    with contextlib.closing(Person(gnome)) as seated:
        yield seated


def finish(bot):
    output, messages = bot.communicate(timeout=120)
    return bot.returncode, output, messages


def start_playing(gnome, person, *before, **options):
    """A bot in the middle of a slow, long run, which has made its first click."""
    mines = gnome.start_mines("medium")
    command = [*before, *MINEBOT, "play", "--yes", "--no-record", "--games", 99, "--delay", 0.2]
    bot = gnome.start(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
    person.answer()
    played_in = gnome.folder / "data" / "minebot" / "played-in.txt"
    wait_for(lambda: played_in.exists() or bot.poll() is not None, "the first click", 200)
    assert bot.poll() is None, bot.stderr.read()
    return bot, mines


def cover(gnome, box, is_listed=True):
    """A window that prints each click and key that it gets."""
    script = COVER.format(not is_listed, box.width, box.height, box.left, box.top)
    process = gnome.start([sys.executable, "-c", script], stdout=subprocess.PIPE)
    assert process.stdout.readline() == "shown\n"
    return process


@pytest.mark.parametrize(("scale", "games"), [(1, 2), (1.5, 1), (2, 1)])
def test_plays_whole_games_that_the_games_own_scores_confirm(gnome, person, scale, games):
    gnome.set_scale(scale, fractional=scale == 1.5)
    mines, won = gnome.start_mines(), 0
    for _ in range(4):  # one game in ten is lost to a guess
        bot = gnome.start_minebot("play", "--yes", "--json", "--games", games)
        person.answer()
        status, output, messages = finish(bot)
        assert status == 0, messages
        summary = json.loads(output)
        assert (summary["won"] + summary["lost"], summary["lost_on_safe"]) == (games, 0)
        if summary["results"][-1]["outcome"] == "won":
            person.close_dialog("Congratulations")
        if won := summary["won"]:
            break
        end(mines.process)  # a finished board would have to be confirmed
        mines = gnome.start_mines()
    assert won
    wait_for(lambda: mines.wins() == won, f"{won} wins in the game's own list", 20)
    assert "There is no panic key" in messages
    assert "-m minebot stop" in messages


def test_advises_with_no_input_session_and_asks_once(gnome, person):
    gnome.set_scale(1, is_large=True)
    mines = gnome.start_mines()
    sessions = gnome.input_sessions()
    bot = gnome.start_minebot("advise", "--overlay", "--json", "--no-record")
    person.answer()
    assert json.loads(bot.stdout.readline())["rows"] == ["........"] * 8
    advice = gnome.window_box(gnome.wait_for_window("^Advice from minebot"))
    game = gnome.window_box(mines.window)
    assert not (advice & game).area
    person.click((game.left + 50, game.top + 90))  # the top left cell
    while (seen := json.loads(bot.stdout.readline()))["rows"][0][0] != "0":
        pass
    assert gnome.input_sessions() == sessions
    end(bot)
    again = gnome.minebot("read", "--json")  # with nobody to answer a dialog
    assert again.returncode == 0, again.stderr
    assert json.loads(again.stdout)["rows"] == seen["rows"]


@pytest.mark.parametrize("use", ["Play my game", "Help with my game"])
def test_the_window_follows_a_whole_game(gnome, person, use):
    gnome.set_scale(1, is_large=True)
    game = gnome.window_box(gnome.start_mines().window)
    home = Home(gnome, person.click)
    home.press("Full")
    home.start(use)
    if use == "Play my game":
        home.agree()  # to play with no panic key
        person.answer()
        home.agree_until(home.outcomes, "a whole game")
    else:
        person.answer()
        gnome.wait_for_window("^Advice from minebot")
        cells = iter(np.ndindex(8, 8))
        while not home.outcomes():
            row, column = next(cells)
            person.click((game.left + 50 + 46 * column, game.top + 90 + 46 * row))
            time.sleep(0.5)
    assert home.outcomes()[0] in ("won", "lost")
    if home.is_busy:
        home.stop()


@pytest.mark.parametrize(
    ("answer", "remedy"),
    [({"choice": "cancel"}, "press Share"), ({"interaction": False}, "was left off")],
    ids=["cancelled", "interaction-off"],
)
def test_a_refusal_gets_one_line(gnome, person, answer, remedy):
    gnome.start_mines()
    bot = gnome.start_minebot("play", "--yes")
    person.answer(**answer)
    status, _, messages = finish(bot)
    *_, announcement, last = messages.splitlines()
    assert "will ask" in announcement
    assert (status, remedy in last) == (1, True), messages


def test_a_covering_window_gets_at_most_one_click(gnome, person):
    bot, mines = start_playing(gnome, person)
    window = cover(gnome, gnome.window_box(mines.window).grown(60))
    status, _, messages = finish(bot)
    # GNOME Mines pauses as it loses the focus, and that may be seen first.
    assert status == 1
    assert re.search("covered by another window|paused", messages), messages
    person.click(gnome.window_box(mines.window).centre, button="right")
    stray = list(itertools.takewhile(lambda line: "num=3" not in line, window.stdout))
    assert window.poll() is None  # so it did report the person's click
    assert len(stray) <= 1, stray


def test_refuses_when_the_scale_is_in_doubt(gnome, person):
    """With its corner covered, the window might be one of half the size at twice the scale."""
    game = gnome.window_box(gnome.start_mines().window)
    cover(gnome, Box(game.right - 30, game.bottom - 30, 100, 100), is_listed=False)
    bot = gnome.start_minebot("play", "--yes", "--no-record")
    person.answer()
    status, _, messages = finish(bot)
    assert (status, "scale is in doubt" in messages) == (1, True), messages


def assert_stopped(bot, reason):
    status, _, messages = finish(bot)
    assert (status, messages.splitlines()[-1]) == (130, f"Stopped: {reason}"), messages
    return messages


def test_taking_the_mouse_stops_it(gnome, person):
    bot, _ = start_playing(gnome, person)
    wait_for(lambda: person.nudge(-6, 3) or bot.poll() is not None, "the bot to stop")
    assert_stopped(bot, "you moved the mouse.")


def test_stop_sharing_stops_it(gnome, person):
    bot, _ = start_playing(gnome, person)
    gnome.stop_sharing()
    assert_stopped(bot, "you stopped the sharing, or closed the game.")


def test_ctrl_c_in_the_terminal_stops_it(gnome, person):
    keyboard, terminal = pty.openpty()
    for descriptor in (keyboard, terminal):
        gnome.cleanups.callback(os.close, descriptor)
    owning = "sh", "-c", f'exec "$@" <{os.ttyname(terminal)}', "sh"
    bot, _ = start_playing(gnome, person, *owning)
    os.write(keyboard, b"\x03")
    assert_stopped(bot, "you pressed Ctrl+C.")


def test_questions_are_answered_in_the_terminal():
    keyboard, terminal = pty.openpty()
    program = (
        "from minebot.desktop.brake import Brake\n"
        "from minebot.desktop.wayland.keys import terminal_keys\n"
        "brake = Brake()\n"
        "brake.say = lambda prompt: print(prompt, flush=True)\n"
        "with terminal_keys(brake.key_tapped):\n"
        "    print(brake.await_answer(['f7', 'f9'], 60, 'Agree?'))"
    )
    pipes = {"stdin": terminal, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], env=minebot_env(), **pipes) as asker:
        assert "Agree?" in asker.stdout.readline()
        os.write(keyboard, b"x\x1b[20~")
        assert asker.stdout.read() == "f9\n"
    assert termios.tcgetattr(terminal)[3] & termios.ECHO
    os.close(keyboard)
    os.close(terminal)


def test_minebot_stop_stops_it(gnome, person):
    bot, _ = start_playing(gnome, person)
    assert gnome.minebot("stop").returncode == 0
    assert_stopped(bot, "you ran `minebot stop`.")


def test_the_panic_key_works_through_a_shortcuts_portal(gnome, person):
    with shortcuts_portal(gnome) as press:
        bot, _ = start_playing(gnome, person)
        press("F8")
        assert "To stop: press F8" in assert_stopped(bot, "you pressed F8.")


def test_doctor_passes_its_trial(gnome, person):
    bot = gnome.start_minebot("doctor")
    person.answer()
    status, output, messages = finish(bot)
    assert (status, "with one click" in output) == (0, True), output + messages


def test_without_a_portal_it_points_to_screenshots_and_xephyr(gnome):
    empty_bus = {"DBUS_SESSION_BUS_ADDRESS": gnome.env["DBUS_SYSTEM_BUS_ADDRESS"]}
    run = gnome.minebot("read", env=empty_bus)
    (line,) = run.stderr.splitlines()
    assert run.returncode == 1
    assert all(word in line for word in ("no portal", "--watch", "Xephyr"))
