"""The real eyes, brain, hands and loop, on the built-in game in memory."""

import time
from dataclasses import replace
from functools import cache

import pytest

from minebot.core.folders import shipped_skins_file
from minebot.desktop.brake import Brake
from minebot.desktop.simulated import SimulatedDesktop
from minebot.errors import Stopped
from minebot.eyes import SearchOptions
from minebot.hands import Hands
from minebot.loop import Loop
from minebot.playing.adviser import Adviser
from minebot.playing.autoplayer import Autoplayer
from minebot.playing.tactics import RuleOptions
from minebot.playing.tracker import BoardTracker
from minebot.skins.store import load_skins


@cache
def shipped_skin(name):
    return load_skins(shipped_skins_file())[name]


def built_in_skin(name="minebot", **controls):
    """Frames in memory are never half drawn, so there is nothing to wait out."""
    skin = shipped_skin(name)
    return replace(skin, controls=replace(skin.controls, settle_ms=0, **controls))


class Session:
    def __init__(self, table, skin=None, rule_options=None, mines=None, desk=None, **options):
        self.events = []
        self.desk = desk or SimulatedDesktop(table)
        self.brake = Brake()
        self.rule_options = rule_options or RuleOptions("safest")
        self.loop = Loop([self.events.append], self.rule_options.strategy)
        search = SearchOptions([skin or built_in_skin()], mines)
        self.tracker = BoardTracker(self.desk.desktop, search, self.loop.say, self.brake.sleep)
        self.tracker.find()
        self.hands = Hands(self.desk, self.desk, self.brake)
        self.options = options

    def play(self, games=1, trace=None):
        player = Autoplayer(self.tracker, self.hands, self.rule_options, **self.options)
        player.trace = trace
        self.loop.run(player, games)
        return self.loop.results

    def of_kind(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


def follow(session, script, idle_polls=120):
    """Advise while the person does each thing in `script`, with idle time after each."""
    things, idle = iter(script), 0

    def sleep(seconds):
        nonlocal idle
        time.sleep(seconds)
        idle += 1
        if idle % idle_polls == 0:
            next(things, stop)()

    def stop():
        raise Stopped

    session.tracker.sleep = sleep
    with pytest.raises(Stopped):
        session.loop.run(Adviser(session.tracker, session.rule_options, session.loop.emit, False))
