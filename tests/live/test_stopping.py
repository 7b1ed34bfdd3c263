"""Any keyboard and mouse, and every way to stop, judged by what the X server reports."""

import contextlib
import json
import os
import pty
import select
import signal
import subprocess
import sys
import termios
import time
from types import SimpleNamespace

import pytest
from Xlib import X
from Xlib.display import Display as Connection
from Xlib.ext import xtest

from minebot.desktop.input_x11 import X11Mouse
from tests.support.browser import open_page
from tests.support.commands import MINEBOT, minebot_env, run_minebot, wait_for
from tests.support.display import Display
from tests.support.input_log import InputLog
from tests.support.real_games import start_game

pytestmark = pytest.mark.live

PLAY = ("play", "--yes", "--json", "--no-record")
CTRL, CAPS_LOCK, Q, C, LEFT = 37, 66, 24, 54, 1
"""Keys by their place on a US keyboard, and a physical button."""


@pytest.fixture
def server(display):
    connection = Connection(display.name)
    yield connection
    connection.close()


def press(server, *codes):
    """By keycode, as fingers do. xdotool would switch the layout to suit a letter."""
    for code in codes:
        xtest.fake_input(server, X.KeyPress, code)
    for code in reversed(codes):
        xtest.fake_input(server, X.KeyRelease, code)
    server.sync()


def set_layout(display, server, layout):
    """Of two layouts, the second is put in use."""
    command = ["setxkbmap", *layout.split(), "-option", "grp:caps_toggle"]
    press(server, CTRL)  # the first key from XTEST resets that keyboard's layout
    subprocess.run(command, env=display.env, check=True)
    if "," in layout:
        press(server, CAPS_LOCK)
    assert server.screen().root.query_pointer().mask >> 13 == layout.count(",")


def is_anything_held(server):
    buttons_and_modifiers = server.screen().root.query_pointer().mask & 0x1FFF  # not the layout
    return bool(buttons_and_modifiers) or any(server.query_keymap())


def keymap(server):
    return [[keysym for keysym in row if keysym][:1] for row in server.get_keyboard_mapping(8, 248)]


def start_playing(display, server, chance, *arguments):
    """Returns at a random moment of a run that would go on for long."""
    game, log = start_game(display, "sgt-mines", "intermediate"), InputLog(display)
    bot = display.start_minebot(*PLAY, "--games", 1000, "--delay", 0.02, *arguments)
    clicks = chance.randint(3, 40)
    wait_for(lambda: log.clicks >= clicks or bot.poll() is not None, "the first clicks", 200)
    time.sleep(chance.uniform(0, 0.05))
    return SimpleNamespace(game=game, log=log, bot=bot, server=server)


def assert_stopped(run, cause):
    output, messages = run.bot.communicate(timeout=60)
    assert (run.bot.returncode, cause in messages.splitlines()[-1]) == (130, True), messages
    assert "by force" not in messages and json.loads(output)["lost_on_safe"] == 0
    assert not is_anything_held(run.server)


def clicks_after(log, code):
    presses = [entry[:2] for entry in log.of_kind("key-down", "button-down")]
    return [kind for kind, _ in presses[presses.index(("key-down", code)) :]].count("button-down")


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        *(("sgt-mines", layout) for layout in ("ru", "us,ru", "fr", "us -variant dvorak")),
        *((name, layout) for name in ("kmines", "gnome-mines") for layout in ("ru", "us,ru")),
    ],
)
def test_restarts_on_any_layout_and_leaves_it_as_it_was(display, server, chance, name, layout):
    set_layout(display, server, layout)
    start_game(display, name)
    log, before = InputLog(display), keymap(server)
    run = display.minebot(*PLAY, "--games", 3, "--delay", chance.uniform(0, 0.01))
    assert run.returncode == 0, run.stderr
    summary = json.loads(run.stdout)
    assert (summary["won"] + summary["lost"], summary["lost_on_safe"]) == (3, 0)
    assert len(log.of_kind("key-down")) >= 2
    assert (keymap(server), is_anything_held(server)) == (before, False)


KEY_PAGE = """<title>Keys</title><script>
navigator.sendBeacon("/", "loaded");
onkeydown = event => navigator.sendBeacon("/", event.code + " " + event.keyCode);
</script>"""


@pytest.mark.usefixtures("repeat")
@pytest.mark.parametrize("layout", ["ru", "us,ru"])
def test_letters_reach_a_browser_on_any_layout(display, server, monkeypatch, layout):
    set_layout(display, server, layout)
    _, posts = open_page(display, {"index.html": KEY_PAGE})
    display.wait_for_window("^Keys$")
    display.wait_until_still()
    monkeypatch.setenv("DISPLAY", display.name)
    with contextlib.closing(X11Mouse()) as mouse:
        mouse.key_down("n")
        mouse.key_up("n")
        wait_for(lambda: "KeyN 78" in posts, "the letter")
        for send, keys in ((mouse.key_down, ("ctrl", "r")), (mouse.key_up, ("r", "ctrl"))):
            for key in keys:
                send(key)
        wait_for(lambda: posts.count("loaded") == 2, "the reload")


def test_plays_and_overhears_with_swapped_buttons(display, server, chance):
    mapping = server.get_pointer_mapping()
    server.set_pointer_mapping([3, 2, 1, *mapping[3:]])  # as xmodmap -e "pointer = 3 2 1" does
    game = start_game(display, "minebot", "beginner", "--seed", chance.randrange(1000))
    run = display.minebot(*PLAY, "--flag")
    assert run.returncode == 0, run.stderr
    summary = json.loads(run.stdout)
    assert wait_for(game.verdicts, "the verdict") == [summary["results"][0]["outcome"]]
    assert summary["lost_on_safe"] == 0

    program = (
        "from minebot.desktop.listening import overhear\n"
        "from minebot.desktop.ports import Abilities\n"
        "with overhear(Abilities()) as heard:\n"
        "    print(flush=True)\n"
        "    while not heard: pass\n"
        "print(heard[0].name, heard[0].point)"
    )
    listener = display.start([sys.executable, "-c", program], stdout=subprocess.PIPE)
    listener.stdout.readline()
    display.click((7, 9), LEFT)
    assert listener.stdout.readline() == "right (7, 9)\n"


@pytest.mark.parametrize(
    ("layout", "code"), [("ru", Q), ("us,ru", Q), ("fr", 38), ("us,fr", 38)], ids=str
)
def test_a_letter_stops_it_on_any_layout(display, server, chance, layout, code):
    set_layout(display, server, layout)
    run = start_playing(display, server, chance, "--panic-key", "q")
    press(server, code)
    assert_stopped(run, "you pressed Q")
    assert clicks_after(run.log, code) <= 1


@pytest.mark.parametrize(
    ("layout", "code"), [("us", C), ("ru", C), ("us,ru", C), ("us -variant dvorak", 31)], ids=str
)
def test_ctrl_c_stops_it_while_the_game_has_the_focus(display, server, chance, layout, code):
    set_layout(display, server, layout)
    run = start_playing(display, server, chance)
    assert display.xdotool("getactivewindow") == run.game.window
    press(server, CTRL, code)
    assert_stopped(run, "Ctrl+C")
    assert clicks_after(run.log, code) <= 1


def test_ctrl_c_is_the_persons_during_a_pause(display, server, chance):
    run = start_playing(display, server, chance)
    run.log.press("F9")
    wait_for(lambda: "Paused" in run.bot.stderr.readline(), "the pause")
    press(server, CTRL, C)
    run.log.press("F8")
    assert_stopped(run, "F8")


@pytest.mark.parametrize("has_display", [True, False])
def test_the_stop_command_stops_it(display, server, chance, tmp_path, has_display):
    display.env["TMPDIR"] = str(tmp_path)  # out of the reach of other tests' runs
    run = start_playing(display, server, chance)
    with Display(tmp_path / "other", window_manager=False) as other:
        elsewhere = other.minebot("stop", env={"TMPDIR": str(tmp_path)})
    assert (elsewhere.returncode, elsewhere.stderr) == (0, "No autoplay is running.\n")
    assert run.bot.poll() is None
    env = display.env if has_display else minebot_env(TMPDIR=str(tmp_path))
    done = run_minebot("stop", env=env)
    assert (done.returncode, done.stderr) == (0, "Stopped 1 run of autoplay.\n")
    assert_stopped(run, "minebot stop")
    assert display.minebot(*PLAY).returncode == 0


HANGS = """
import ctypes, signal, sys
from minebot.cli import main
from minebot.desktop.input_x11 import X11Mouse

click, clicks = X11Mouse.click, iter(range(int(sys.argv.pop(1)), -1, -1))

def hang(self, point, button):
    if next(clicks):
        return click(self, point, button)
    self.key_down("n")
    self.key_down("ctrl")
    self.button_down(point, button)
    self._display = None
    # Stuck in C, where Python runs no signal handler.
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    ctypes.CDLL(None).sleep(1000)

X11Mouse.click = hang
main()
"""


@pytest.mark.parametrize("cause", ["F8", "SIGTERM", "minebot stop"])
def test_a_back_end_that_hangs_does_not_outlast_the_brake(display, server, chance, cause):
    set_layout(display, server, "ru")
    start_game(display, "sgt-mines", "intermediate")
    log, before = InputLog(display), keymap(server)
    master, terminal = pty.openpty()
    for descriptor in (master, terminal):
        display.cleanups.callback(os.close, descriptor)
    command = [sys.executable, "-c", HANGS, chance.randint(0, 20), *PLAY]
    bot = display.start(command, stdin=terminal, stderr=subprocess.PIPE)
    both = X.ControlMask | X.Button1Mask
    wait_for(lambda: server.screen().root.query_pointer().mask == both, "the hang", 200)
    assert not termios.tcgetattr(terminal)[3] & termios.ECHO
    assert keymap(server) != before
    os.write(master, b"typed\n")
    if cause == "F8":
        log.press("F8")
    elif cause == "SIGTERM":
        bot.send_signal(signal.SIGTERM)
    else:
        assert display.minebot("stop").returncode == 0
    assert bot.wait(60) == 130
    last_line = bot.stderr.read().splitlines()[-1]
    assert cause in last_line and "by force" in last_line
    assert (is_anything_held(server), keymap(server)) == (False, before)
    assert termios.tcgetattr(terminal)[3] & termios.ECHO
    assert not select.select([terminal], [], [], 0)[0]


def start_in_xterm(display, *arguments):
    """Returns a wait for a message, and one for the line that the shell reads afterwards."""
    said, read = display.folder / "said", display.folder / "read"
    script = '"$@" 2>said; echo "status $?" >>said; read -r line; echo "$line" >read'
    said.touch()
    xterm = ["xterm", "-T", "shell", "-geometry", "40x8+0+0", "-e", "sh", "-c", script, "sh"]
    display.start([*xterm, *MINEBOT, *arguments])
    display.xdotool("windowactivate", "--sync", display.wait_for_window("^shell$"))

    def await_message(text):
        wait_for(lambda: text in said.read_text(), text, 200)

    def next_command():
        await_message("status")
        display.xdotool("type", "ls\n")
        return wait_for(lambda: read.exists() and read.read_text(), "the shell").strip()

    return await_message, next_command


def test_our_keys_do_not_reach_the_shell(display, chance):
    await_message, next_command = start_in_xterm(display, "play", "--wait", 200)
    await_message("Press the panic key")
    display.xdotool("key", "F8")
    await_message("The panic key is F8")
    time.sleep(chance.uniform(0, 0.5))
    # Long enough to repeat.
    display.xdotool("keydown", "F8", "sleep", chance.uniform(0.7, 0.9), "keyup", "F8")
    await_message("status 130")
    assert next_command() == "ls"


def test_the_key_that_ends_a_lesson_does_not_reach_the_shell(display, chance):
    start_game(display, "minebot")
    await_message, next_command = start_in_xterm(display, "calibrate", "new", "--yes")
    await_message("Watching")
    time.sleep(chance.uniform(0, 0.5))
    display.xdotool("key", "F8")
    assert next_command() == "ls"
