"""The real eyes, brain, hands and loop, on the built-in game in memory."""

from dataclasses import replace
from functools import cache

from minebot.core.folders import shipped_skins_file
from minebot.desktop.brake import Brake
from minebot.desktop.simulated import SimulatedDesktop
from minebot.eyes import SearchOptions
from minebot.hands import Hands
from minebot.loop import Loop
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
        self.tracker = BoardTracker(self.desk.desktop, search, self.loop.say)
        self.tracker.find_again()
        self.hands = Hands(self.desk, self.desk, self.brake)
        self.options = options

    def play(self, games=1):
        self.loop.run(
            Autoplayer(self.tracker, self.hands, self.rule_options, **self.options), games
        )
        return self.loop.results

    def of_kind(self, kind):
        return [event for event in self.events if isinstance(event, kind)]
