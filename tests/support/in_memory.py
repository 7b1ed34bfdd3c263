"""The real eyes, brain, hands and loop, on the built-in game in memory."""

from dataclasses import replace
from functools import cache

from minebot.desktop.brake import Brake
from minebot.desktop.memory import MemoryDesktop
from minebot.folders import shipped_skins_file
from minebot.hands import Hands
from minebot.loop import Loop
from minebot.playing.autoplayer import Autoplayer
from minebot.playing.lookout import Looking, Lookout
from minebot.playing.tactics import Thinking
from minebot.vision.skins import load_skins


@cache
def shipped_skin(name):
    return load_skins(shipped_skins_file())[name]


def built_in_skin(name="minebot", **controls):
    """Frames in memory are never half drawn, so there is nothing to wait out."""
    skin = shipped_skin(name)
    return replace(skin, controls=replace(skin.controls, settle_ms=0, **controls))


class Session:
    def __init__(self, table, skin=None, thinking=None, mines=None, desk=None, **options):
        self.events = []
        self.desk = desk or MemoryDesktop(table)
        self.brake = Brake()
        self.thinking = thinking or Thinking("safest")
        self.loop = Loop([self.events.append], self.thinking.strategy)
        looking = Looking([skin or built_in_skin()], mines)
        self.lookout = Lookout(self.desk.desktop, looking, self.loop.say)
        self.lookout.find_again()
        self.hands = Hands(self.desk, self.desk, self.brake)
        self.options = options

    def play(self, games=1):
        self.loop.run(Autoplayer(self.lookout, self.hands, self.thinking, **self.options), games)
        return self.loop.results

    def of_kind(self, kind):
        return [event for event in self.events if isinstance(event, kind)]
