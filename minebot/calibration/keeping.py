"""Where a skin under study comes from, and where it goes."""

from __future__ import annotations

from pathlib import Path

from minebot.errors import MinebotError
from minebot.rules import RulesName
from minebot.skins.model import Skin
from minebot.skins.store import (
    check_name,
    load_skins,
    read_skins_file,
    user_skins_file,
)
from minebot.vision.teaching import blank_skin, is_usable


def starting_skin(
    name: str, rules: RulesName | None, file: Path | None, add: bool, force: bool
) -> Skin:
    """The skin to extend if `add`, else a blank one. A taken name is refused at once."""
    check_name(name)
    target = file or user_skins_file()
    there = read_skins_file(target) if target.exists() else {}
    if not add:
        if name in there and not force:
            raise MinebotError(
                f"{target} already has a skin {name!r}: use --add to extend it, or --force."
            )
        return blank_skin(name, rules or "classic")
    skin = there.get(name) or load_skins().get(name)
    if skin is None:
        raise MinebotError(f"There is no skin {name!r} to change: make it first, without --add.")
    if rules not in (None, skin.rules):
        raise MinebotError(f"The skin {name!r} is for {skin.rules} rules: leave out --rules.")
    return skin


def check_enough(skin: Skin) -> None:
    if not is_usable(skin):
        raise MinebotError(
            "That is too little to learn from, so nothing was saved: it takes a game in progress,"
            " with covered cells, an open area and several digits. Add such a screenshot with"
            " --image, or let minebot play with --auto."
        )
