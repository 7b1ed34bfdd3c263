"""Learning a skin from screenshots."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from minebot.board import Tile
from minebot.core.geometry import Box, Frame
from minebot.errors import MinebotError
from minebot.eyes import NoBoard, Observation, SearchOptions, read_picture
from minebot.playing.counters import counter_from_game
from minebot.skins.model import Skin
from minebot.vision.skin_builder import add_templates, add_unknown_templates
from minebot.vision.skin_fitting import align


def learn_from_pictures(
    skin: Skin, pictures: Mapping[str, Frame], region: Box | None = None, mines: int | None = None
) -> Skin:
    """`skin` with all that the pictures surely show. They need no labels, order or common size."""
    search = SearchOptions(
        [], region=region and region.grown(2), rules=skin.rules, is_pointed_at=bool(region)
    )
    readings = [_read(name, frame, search) for name, frame in pictures.items()]
    # The lines of a fresh board are the plainest, so the others are cut to match it.
    for seen in sorted(readings, key=lambda seen: seen.board.opened.mean()):
        grid = align(seen.frame, seen.grid, skin) if skin.templates else seen.grid
        skin = add_templates(skin, seen.frame, grid, seen.board)
        skin = add_unknown_templates(skin, seen.frame, grid, seen.board)
    if mines is not None:
        if len({seen.grid.shape for seen in readings}) > 1:
            raise MinebotError(
                "--mines is for boards of one size: leave it out, or the other sizes."
            )
        skin = skin.with_total(readings[0].grid, mines)
    if skin.counters:
        return skin
    proved = [seen.skin.counters[0] for seen in readings if seen.skin.has_proved_counter]
    live = [seen for seen in readings if not seen.board.count(Tile.MINE)]
    counter = proved[0] if proved else counter_from_game(live)
    plain = next((seen.skin.counters for seen in readings if seen.skin.counters), ())
    return replace(skin, counters=(counter,) if counter else plain)


def _read(name: str, frame: Frame, search: SearchOptions) -> Observation:
    try:
        return read_picture(frame, search)
    except NoBoard:
        raise MinebotError(
            f"No board was found in {name}: give a screenshot that shows a whole board,"
            " say where it is with --region, or label it with --board."
        ) from None
    except MinebotError as error:
        raise MinebotError(f"{name}: {error}") from None
