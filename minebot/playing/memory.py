"""What a run keeps of what it has learnt. A person's skin only ever gains, and only what held."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from minebot.board import Tile
from minebot.core.controls import RestartStep
from minebot.errors import MinebotError
from minebot.eyes import Observation
from minebot.playing.account import Account, Position
from minebot.playing.events import Outcome
from minebot.skins.model import Skin, Template
from minebot.skins.store import add_learnt


class SkinMemory:
    def __init__(self, skins: Sequence[Skin], say: Callable[[str], None]) -> None:
        self._confirmed = {template for skin in skins for template in skin.templates}
        self._kept_steps: set[RestartStep] = set()
        self._say = say
        self._is_misled = False

    def note_ending(self, account: Account, seen: Observation, outcome: Outcome) -> None:
        """A win confirms the digits on its board: had one been wrong, it would have clashed."""
        analysis, clicked = account.analysis, account.clicked
        if outcome == "won":
            new = (template for template in seen.skin.templates if template not in self._confirmed)
            templates = [
                template
                for template in new
                if template.tile > 8 or template.tile in seen.board.tiles
            ]
            self._confirmed.update(templates)
            self.keep(seen.skin, templates, ())
        elif outcome == "lost" and analysis and clicked.any() and not account.me:
            self._is_misled = not analysis.probabilities[clicked].any()

    def without_misleading_templates(self, position: Position) -> Position:
        is_misled, self._is_misled = self._is_misled, False
        skin = position.seen.skin
        sound = [
            template
            for template in skin.templates
            if template in self._confirmed or template.tile == Tile.COVERED
        ]
        if not is_misled or len(sound) == len(skin.templates):
            return position
        self._say("A safe cell lost, so the tiles that were lately learnt are dropped.")
        reader = position.reader.changed(replace(skin, templates=tuple(sound)))
        return replace(position, reader=reader, seen=replace(position.seen, skin=reader.skin))

    def keep(self, skin: Skin, templates: Sequence[Template], steps: Sequence[RestartStep]) -> None:
        steps = [step for step in steps if step not in self._kept_steps]
        self._kept_steps.update(steps)
        try:
            if file := add_learnt(skin, templates, steps):
                learnt = "how to start a new game" if steps else "more of this game's tiles"
                self._say(f"The skin {skin.name} has learnt {learnt}, saved in {file}.")
        except MinebotError as error:
            self._say(f"What was just learnt is for this run only. {error}")
