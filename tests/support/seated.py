"""Running minebot with a person beside it, who confirms what it outlines and counts all else."""

import json
import re
import threading
import time
from dataclasses import dataclass, field

import cv2
import numpy as np

from minebot.core.geometry import Box
from minebot.display import theme
from tests.support.commands import wait_for

_ASKS_FOR_HELP = re.compile("Show minebot|To go on|Press W|drag round it")


@dataclass
class Run:
    status: int = 0
    summary: dict = field(default_factory=dict)
    said: list[str] = field(default_factory=list)
    helped: list[str] = field(default_factory=list)
    """The questions that took more than a yes."""
    seconds: float = 0

    @property
    def outcomes(self):
        return [result["outcome"] for result in self.summary.get("results", ())]


def outline(display):
    """The box that minebot has drawn on the screen, if any."""
    is_ours = (display.capture().pixels == theme.MOVE[::-1]).all(axis=2).astype(np.uint8)
    return Box(*cv2.boundingRect(is_ours)) if is_ours.any() else None


def run_seated(display, *arguments, is_control=lambda box: True, helps=None, env=None, limit=300):
    """`helps(question)` does what is asked. With none, a call for help ends the run."""
    run, began = Run(), time.monotonic()
    bot = display.start_minebot(*arguments, env=env)
    timer = threading.Timer(limit, bot.terminate)
    timer.start()
    for line in bot.stderr:
        run.said.append(line.rstrip())
        if "to keep what was learnt" in line:
            display.xdotool("key", "F9")
        elif "Press F9" in line:
            time.sleep(0.2)
            if "outlined" in line:
                wait_for(lambda: outline(display), "the outline")
            is_right = not re.search("for a new game|reload", line) or is_control(outline(display))
            run.helped += [line] * (not is_right)
            display.xdotool("key", "F9" if is_right else "Shift_L")
        elif _ASKS_FOR_HELP.search(line):
            run.helped.append(line)
            if not (helps and helps(line)):
                display.xdotool("key", "F8")
    timer.cancel()
    run.summary = json.loads(bot.stdout.read() or "{}")
    run.status, run.seconds = bot.wait(), time.monotonic() - began
    return run
