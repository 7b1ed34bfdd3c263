"""The desktop contract on X11 and on the stand-in for macOS, and whole commands on the latter."""

import json
import subprocess
import sys

import pytest

from tests.support.commands import ROOT, json_lines, wait_for
from tests.support.input_log import InputLog
from tests.support.real_games import start_game

pytestmark = pytest.mark.live

ON_A_MAC = "tests.support.macos"
CONTRACT = "pytest", "--noconftest", "-p", "no:cacheprovider", ROOT / "tests/desktop/contract.py"


def start(display, *words, faults=""):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return display.start([sys.executable, "-m", *words], {"MAC_FAULTS": faults}, **pipes)


def finish(process):
    output, messages = process.communicate(timeout=240)
    return process.returncode, output, messages


@pytest.mark.parametrize("system", [(), (ON_A_MAC,)], ids=["X11", "macOS"])
def test_the_contract_holds(display, system):
    status, output, messages = finish(start(display, *system, *CONTRACT))
    assert status == 0, output + messages


def test_the_demo_sees_and_wins_its_own_game_on_a_mac(display):
    demo = "demo", "--yes", "--json", "--level", "beginner", "--no-guess", "--delay", 0
    status, output, messages = finish(start(display, ON_A_MAC, "minebot", *demo))
    assert status == 0, messages
    assert json.loads(output)["won"] == 1


def test_doctor_passes_on_a_mac(display):
    status, output, _ = finish(start(display, ON_A_MAC, "minebot", "doctor", "--json"))
    assert (status, json_lines(output)[-1]["status"]) == (0, "ok"), output


@pytest.mark.parametrize(
    ("denied", "panels"),
    [
        ("screen accessibility", ["Screen Recording", "Accessibility"]),
        ("accessibility monitoring", ["Accessibility", "Input Monitoring"]),
    ],
)
def test_a_mac_is_told_every_permission_that_it_lacks(display, denied, panels):
    status, _, messages = finish(start(display, ON_A_MAC, "minebot", "play", faults=denied))
    every = ("Screen Recording", "Accessibility", "Input Monitoring")
    assert (status, [panel for panel in every if panel in messages]) == (1, panels)


def test_a_key_that_a_mac_lacks_is_refused(display):
    status, _, messages = finish(start(display, ON_A_MAC, "minebot", "play", "--panic-key=pause"))
    assert (status, "no usable key here" in messages) == (2, True)


def test_the_panic_key_works_though_the_listener_is_deaf(display):
    bot = start(display, ON_A_MAC, "minebot", "play", "--yes", "--wait", 100, faults="deaf")
    wait_for(lambda: "Waiting" in bot.stderr.readline(), "the wait for a board")
    display.xdotool("keydown", "F8", "sleep", 0.5, "keyup", "F8")
    status, _, messages = finish(bot)
    assert (status, "you pressed F8" in messages) == (130, True)


def test_the_person_is_asked_for_the_focus_that_a_mac_refuses(display):
    game = start_game(display, "minebot", "beginner", "--seed", 1)
    assert display.minebot("play", "--yes").returncode == 0
    display.start(["xterm", "-T", "shell", "-geometry", "30x12+1300+700"])
    display.xdotool("windowactivate", "--sync", display.wait_for_window("shell"))
    log = InputLog(display)
    bot = start(display, ON_A_MAC, "minebot", "play", "--yes", faults="stubborn")
    wait_for(lambda: "click its title bar" in bot.stderr.readline(), "the request")
    assert not log.of_kind("key-down")
    display.xdotool("windowactivate", game.window)
    status, _, messages = finish(bot)
    assert status == 0, messages
