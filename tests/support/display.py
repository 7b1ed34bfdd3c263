"""A private X server, and the programs that a test starts on it."""

import contextlib
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import mss
import numpy as np

from minebot.core.geometry import Box, Frame
from tests.support.commands import MINEBOT, minebot_env, run_minebot, wait_for


class Display:
    def __init__(self, folder, size=(1600, 1000), window_manager=True, inside=None):
        """With `inside`, the server is a Xephyr window on that other display."""
        self.inside = inside
        self.folder = Path(folder)
        self.size = size
        self.window_manager = window_manager
        self.cleanups = contextlib.ExitStack()

    def __enter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        self.env = minebot_env(
            XDG_CONFIG_HOME=str(self.folder / "config"),
            XDG_DATA_HOME=str(self.folder / "data"),
            XAUTHORITY=os.devnull,
        )
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
            self.env.pop(name, None)
        server = ["Xephyr", "-screen"] if self.inside else ["Xvfb", "-screen", "0"]
        self.server = self.start(
            [
                *server,
                "{}x{}x24".format(*self.size),
                "-displayfd",
                1,
                "-nolisten",
                "tcp",
                "-noreset",
            ],
            {"DISPLAY": self.inside.name} if self.inside else {},
            stdout=subprocess.PIPE,
        )
        self.name = self.env["DISPLAY"] = f":{int(self.server.stdout.readline())}"
        if self.window_manager:
            ready = self.folder / f"openbox-{self.server.pid}"
            self.start(["openbox", "--sm-disable", "--startup", f"touch '{ready}'"])
            wait_for(ready.exists, "openbox")
        self.xdotool("mousemove", self.size[0] - 5, self.size[1] - 5)
        return self

    def __exit__(self, *_):
        self.cleanups.close()

    def start(self, command, env=None, **options):
        """Start a program here. It and its children end when the display does."""
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process = subprocess.Popen(
            [str(word) for word in command],
            env={**self.env, **(env or {})},
            cwd=self.folder,
            start_new_session=True,
            # A shell has what it starts in the background ignore Ctrl+C, and that is inherited.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            text=True,
            **{**quiet, **options},
        )
        self.cleanups.callback(end, process)
        return process

    def minebot(self, *arguments, env=None, **options):
        """Run minebot to its end."""
        return run_minebot(*arguments, cwd=self.folder, env={**self.env, **(env or {})}, **options)

    def start_minebot(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return self.start([*MINEBOT, *arguments], **{**pipes, **options})

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=30)
        return done.stdout.strip()

    def click(self, point, button=1):
        self.xdotool("mousemove", *point, "click", button, "sleep", 0.01)

    def pointer(self):
        x, y = self.xdotool("getmouselocation").split()[:2]
        return int(x[2:]), int(y[2:])

    def windows(self, title):
        """The visible windows whose title matches a regular expression."""
        # Not `xdotool search`, which misses the titles of Qt's windows.
        named = re.findall(r'^ +(0x\w+) "(.*)": \(', self._xwininfo("-root", "-tree"), re.MULTILINE)
        return [
            str(int(window, 16))
            for window, name in named
            if re.search(title, name) and "IsViewable" in self._xwininfo("-id", window)
        ]

    def _xwininfo(self, *arguments):
        done = subprocess.run(["xwininfo", *arguments], env=self.env, capture_output=True)
        return done.stdout.decode(errors="replace")

    def wait_for_window(self, title):
        return wait_for(lambda: self.windows(title), f"a window named {title}", 90)[-1]

    def window_box(self, window):
        report = self._xwininfo("-id", window)
        facts = dict(line.strip().partition(":")[::2] for line in report.splitlines())
        names = ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
        return Box(*(int(facts[name]) for name in names))

    def capture(self):
        with mss.MSS(display=self.name) as screen:
            return Frame(np.asarray(screen.grab(screen.monitors[0]))[..., :3].copy())

    def wait_until_still(self, seconds=0.3):
        """The screen, once two captures `seconds` apart are alike."""

        def still():
            before = self.capture()
            time.sleep(seconds)
            return before if np.array_equal(before.pixels, self.capture().pixels) else None

        return wait_for(still, "a still screen")


def end(process):
    """End a process that `Display.start` made, with the group that it leads."""
    for request in (signal.SIGCONT, signal.SIGTERM):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, request)
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    for pipe in (process.stdin, process.stdout, process.stderr):
        if pipe:
            pipe.close()
