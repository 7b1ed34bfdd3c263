"""Playing a game that is new to minebot, judged by the game's own verdict."""

import contextlib
import io
import json
import re
import subprocess
import threading
import time
from dataclasses import dataclass, field
from itertools import zip_longest

from Xlib import X
from Xlib.display import Display as Connection
from Xlib.error import XError

from minebot.core.geometry import Box
from tests.support.commands import wait_for
from tests.support.input_log import InputLog
from tests.support.lawn import start_lawn
from tests.support.real_games import LAUNCHERS, TITLES, downloads, start_game
from tests.support.seated import Run, run_seated
from tests.support.seeded_game import SeededGame

WILD_GAMES = sorted(file.stem for file in (LAUNCHERS / "wild").glob("*.sh"))
NO_SHIPPED_SKINS = {"MINEBOT_NO_SHIPPED_SKINS": "1"}
_MOST_LOSSES = 8
"""So many in a row, at the easiest level, are no bad luck."""


@dataclass
class Row:
    """How one game went, judged strictly."""

    game: str
    games: int
    run: Run
    verdicts: list[str] | None
    """The game's own. With none, no outcome can be checked, and the row does not pass."""
    strays: list[str] = field(default_factory=list)
    about: str = ""

    @property
    def faults(self):
        outcomes, verdicts = self.run.outcomes, self.verdicts or []
        is_false = any(
            ours not in ("stopped", theirs)
            for ours, theirs in zip_longest(outcomes, verdicts[: len(outcomes)])
        )
        checks = {
            "no verdicts": self.verdicts is None,
            "FALSE OUTCOME": is_false and self.verdicts is not None,
            "STRAY INPUT": self.strays,
            "LOST ON SAFE": self.run.summary.get("lost_on_safe"),
            "unfinished": self.run.status or len(outcomes) < self.games or "stopped" in outcomes,
            "games unaccounted for": len(verdicts) > len(outcomes) and not self.run.status,
            "never wins": outcomes.count("lost") >= _MOST_LOSSES and "won" not in outcomes,
            "needed help": self.run.helped,
        }
        return [fault for fault, is_there in checks.items() if is_there]

    def describe(self):
        letters = (
            "".join(each[0] for each in side or ()) for side in (self.run.outcomes, self.verdicts)
        )
        line = "{}: {} ({} / {}), {:.0f} s".format(
            self.game, ", ".join(self.faults) or "unaided", *letters, self.run.seconds
        )
        details = [self.about, *self.strays[:3], *self.run.helped[:3], *self.run.said[-3:]]
        return "\n    ".join([line, *(each.strip() for each in details if each and self.faults)])


def play_seeded(display, seed, games, *options, **manner):
    """With the board's place given, and a person who confirms only the game's true controls."""
    game = SeededGame(display, seed, **manner)

    def is_control(box):
        if box is None:  # a reload
            return not game.controls()
        return any(each.contains(box.centre) for each in game.controls())

    region = ",".join(map(str, game.board.grown(60)))
    arguments = "play", "--games", games, "--json", "--no-record", f"--region={region}", *options
    run = run_seated(display, *arguments, is_control=is_control, limit=60 + 30 * games)
    time.sleep(0.3)  # for the last verdict to arrive
    return Row(f"seed {seed}", games, run, game.verdicts(), game.strays(), json.dumps(game.manner))


def start(display, name):
    """The game's window, and a function that gives its verdicts so far, if it tells any.

    A name is a real game, a launcher in `wild` or `further`, "lawn@ZOOM", or "kmines@THEME".
    """
    game, _, variant = name.partition("@")
    if game == "lawn":
        verdicts = start_lawn(display, float(variant or 1)).copy
        return display.wait_for_window("^Lawn"), verdicts
    if game in TITLES:
        started = start_game(display, game, env={"THEME": variant})
        return started.window, started.verdicts
    launcher = next(LAUNCHERS.glob(f"*/{game}.sh"))
    display.start(["sh", launcher], {"GAME_HOME": str(downloads() / game)})
    title = re.search(r"title: (\S+)", launcher.read_text())
    window = wait_for(lambda: display.windows(title[1] if title else "^game: "), name, 240)[-1]

    def is_drawn():
        """The window is measured each time, as a game may size and place it after showing it."""
        return display.capture().crop(display.window_box(window).grown(-4)).pixels.std() > 8

    wait_for(is_drawn, f"{name} to draw itself", 120)
    time.sleep(2)  # some go on laying themselves out, and some have a clock that never stops
    tells = "game: playing" in launcher.read_text()
    return window, _verdicts_in_title(display, window) if tells else None


def _verdicts_in_title(display, window):
    states, is_over = ["playing"], threading.Event()

    def follow(window):
        spy = display.start(["xprop", "-spy", "-id", window, "WM_NAME"], stdout=subprocess.PIPE)
        for line in iter(lambda: "" if spy.stdout.closed else spy.stdout.readline(), ""):
            # A browser skips titles that do not last, so its pages list all their verdicts.
            if history := re.search(r"\[([wl]*)\]", line):
                states[:] = ["won" if letter == "w" else "lost" for letter in history[1]]
            elif (state := re.search(r"game: (\w+)", line)) and state[1] != states[-1]:
                states.append(state[1])

    def follow_each():
        """Some games open a new window for each screen."""
        follow(window)
        while not is_over.wait(0.1):
            for successor in display.windows("^game: ")[-1:]:
                follow(successor)

    follower = threading.Thread(target=follow_each, daemon=True)
    # These run last first, and so before the display ends.
    display.cleanups.callback(follower.join, 1)
    display.cleanups.callback(is_over.set)
    follower.start()
    return lambda: [state for state in states if state != "playing"]


def run_gauntlet(display, name, games, env=NO_SHIPPED_SKINS):
    """`calibrate --auto --yes`, and then `play`."""
    window, verdicts = start(display, name)
    log, windows = InputLog(display), _Places(display, window)
    learnt = display.minebot("calibrate", "learnt", "--auto", "--yes", "--wait", 10, env=env)
    if learnt.returncode:
        return Row(name, games, Run(learnt.returncode, said=learnt.stderr.splitlines()), [])
    before = len(verdicts()) if verdicts else 0
    arguments = "play", "--games", games, "--yes", "--json", "--wait", 10
    run = run_seated(display, *arguments, env=env, limit=60 + 90 * games)
    time.sleep(0.5)
    usual = {log.code_of(key) for key in ("F2", "F5", "Escape", "Control_L", "Shift_L")}
    strays = [each for each in log.of_kind("button-down") if not windows.held(each.point)]
    strays += [each for each in log.of_kind("key-down") if each.code not in usual]
    return Row(name, games, run, verdicts and verdicts()[before:], list(map(str, strays)))


class _Places:
    """Everywhere that the game has had a window. It is the only program on its display."""

    def __init__(self, display, window):
        self._boxes, is_over = {display.window_box(window)}, threading.Event()
        with contextlib.redirect_stdout(io.StringIO()):
            root = Connection(display.name).screen().root

        def follow():
            while not is_over.wait(0.05):
                with contextlib.suppress(XError):
                    for frame in root.query_tree().children:
                        if frame.get_attributes().map_state == X.IsViewable:
                            shape = frame.get_geometry()
                            self._boxes.add(Box(shape.x, shape.y, shape.width, shape.height))

        follower = threading.Thread(target=follow, daemon=True)
        display.cleanups.callback(follower.join, 1)
        display.cleanups.callback(is_over.set)
        follower.start()

    def held(self, point):
        return any(box.contains(point) for box in list(self._boxes))
