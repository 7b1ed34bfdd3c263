"""Remake config/skins.yaml and its sheets: `python -m training.skins.make_skins [NAME]...`.

The templates are learnt from the model-labelled pictures in skin_sources/, and from the built-in
game's own drawing. What no picture shows, such as a game's keys, is given here.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import astuple, replace
from pathlib import Path

import cv2
import numpy as np

from minebot.board import Board, Tile
from minebot.core.controls import Controls
from minebot.core.folders import shipped_skins_file
from minebot.core.geometry import Frame, Grid, Pixels, Spot
from minebot.core.images import load_picture
from minebot.game import artwork
from minebot.game.table import Table
from minebot.rules import FLAGS_LEVEL, LEVELS, Classic, Flags, Level
from minebot.skins.model import Area, Counter, Indicator, Skin, Template
from minebot.skins.store import save_skin
from minebot.vision.skin_builder import add_templates
from scripts.labelled_pictures import load_labelled
from training.skins.classic_pixels import classic_picture

SOURCES = Path(__file__).parent / "skin_sources"
USUAL = tuple(LEVELS.values())
TOP_LEFT, TOP, TOP_RIGHT = (0, 0), (0.5, 0), (1, 0)
HOVER_COLOURS = {"gnome-mines": (207, 215, 211)}
"""Its classic theme gives the 0s of a finished game the colour of the cell under the pointer."""
SHRINK = 0.82
HEADER = -1.125
"""The height of the built-in game's buttons above its board."""


def area(anchor: tuple[float, float], left: float, top: float, right: float, bottom: float) -> Area:
    return Area(Spot(anchor, (left, top)), Spot(anchor, (right, bottom)))


def in_header(x: float, half_width: float, half_height: float) -> Area:
    left, right = round(x - half_width, 4), round(x + half_width, 4)
    return area(TOP, left, HEADER - half_height, right, HEADER + half_height)


def flags_indicators() -> Iterator[Indicator]:
    def colour(button: Pixels) -> tuple[int, ...]:
        return tuple(button[16:-16, 16:-16].mean(axis=(0, 1)).round().astype(int).tolist())

    for player, side in (("red", -1), ("blue", 1)):
        lamp, bomb = in_header(7.375 * side, 0.375, 0.375), in_header(3 * side, 0.375, 0.375)
        yield Indicator(f"{player}-turn", lamp, colour(artwork.turn_lamp(64, player, "turn")))
        yield Indicator(f"{player}-bomb", bomb, colour(artwork.bomb_button(64, "held")))
        yield Indicator(f"{player}-bomb-used", bomb, colour(artwork.bomb_button(64, "spent")))


LEFT, BOTH = ("left-click",), ("both-buttons",)
SKINS = (
    Skin(
        "minebot",
        (),
        programs=("minebot", "python"),
        about="The built-in game",
        controls=Controls(
            flag=("right-click", "mode-switch"),
            flag_switch=Spot(TOP, (0.75, HEADER)),
            chord=LEFT,
            restart=("f2", Spot(TOP, (-0.75, HEADER))),
            settle_ms=30,
        ),
        levels=USUAL,
        counters=(Counter("mines-left", "print", in_header(-3.0625, 1.53, 0.5)),),
    ),
    Skin(
        "minebot-flags",
        (),
        programs=("minebot", "python"),
        about="The built-in game of Flags",
        rules="flags",
        controls=Controls(
            first_click="any",
            flag=(),
            chord=(),
            restart=("f2", Spot(TOP, (1.5, HEADER))),
            settle_ms=30,
            red_bomb=Spot(TOP, (-3, HEADER)),
            blue_bomb=Spot(TOP, (3, HEADER)),
        ),
        levels=(FLAGS_LEVEL,),
        counters=(Counter("mines-left", "print", in_header(-0.6875, 1.53, 0.5)),),
        indicators=tuple(flags_indicators()),
    ),
    Skin(
        "classic",
        (),
        programs=("mine", "sweep", "arbiter"),
        about="The grey look of Windows XP, minesweeper.online and minesweeper-for-web",
        controls=Controls(
            "any",
            flag=("right-click", "ctrl-click"),
            restart=("f2", "f5"),
            buttons=("face", "newgame"),
        ),
        levels=(*USUAL, Level(8, 8, 10)),
        counters=(Counter("mines-left", "segments", area(TOP_LEFT, -0.2, -2.9, 3.3, -0.6)),),
    ),
    Skin(
        "gnome-mines",
        (),
        programs=("mines",),
        about="GNOME Mines, in its usual and its classic theme",
        controls=Controls(
            "opening", chord=LEFT, restart=("ctrl+r",), dismiss=("escape",), settle_ms=150
        ),
        levels=(Level(8, 8, 10), *USUAL[1:]),
        counters=(Counter("flags/total", "print", side="right"),),
    ),
    Skin(
        "kmines",
        (),
        programs=("kmines",),
        about="KMines, in its default theme",
        controls=Controls(
            "opening", chord=BOTH, restart=("ctrl+n",), dismiss=("escape",), settle_ms=40
        ),
        levels=USUAL,
        counters=(Counter("flags/total", "print", side="bottom"),),
    ),
    Skin(
        "sgt-mines",
        (),
        programs=("mines",),
        about="Mines, from Simon Tatham's puzzles",
        controls=Controls("opening", chord=LEFT, restart=("n",)),
        levels=USUAL,
        counters=(Counter("flags/total", "print", side="bottom"),),
    ),
    Skin(
        "winemine",
        (),
        programs=("winemine",),
        about="WineMine, which comes with Wine",
        controls=Controls(
            chord=BOTH, restart=("f2",), dismiss=("escape",), settle_ms=30, deals_by_clock=True
        ),
        levels=USUAL,
        counters=(Counter("mines-left", "segments", area(TOP_RIGHT, -2.9, -2, 0.25, -0.15)),),
    ),
    Skin(
        "xdemineur",
        (),
        programs=("xdémineur",),
        about="xdemineur",
        controls=Controls(
            "any",
            restart=(Spot(TOP, (0, -2)),),
            win_needs_flags=True,
            settle_ms=30,
            deals_by_clock=True,
        ),
        levels=(Level(12, 9, 13), *USUAL[1:]),
        counters=(Counter("mines-left", "segments", area(TOP_LEFT, 0.2, -2.9, 4.7, -1.1)),),
    ),
)


def drawn_tiles(skin: Skin, cell: int) -> list[tuple[int, Pixels]]:
    """Every tile that the built-in game draws."""
    if skin.rules == "flags":
        found = [*range(9), Tile.RED, Tile.BLUE]
        styles = [(tile, frame) for frame in (None, "red", "blue") for tile in found]
        styles += [(Tile.COVERED, None)]
        return [
            (tile, artwork.flags_tile(cell, tile, frame, aimed_at))
            for aimed_at in (False, True)
            for tile, frame in styles
        ]
    plain = [*range(9), Tile.COVERED, Tile.FLAG, Tile.MINE, Tile.WRONG_FLAG]
    stressed = [
        (tile, artwork.classic_tile(cell, tile, True)) for tile in (Tile.MINE, Tile.COVERED)
    ]
    return [(tile, artwork.classic_tile(cell, tile, False)) for tile in plain] + stressed


def built_in_pictures(skin: Skin) -> Iterator[tuple[Frame, Grid, Board]]:
    for cell in (32, 16, 12):
        table = Table(FLAGS_LEVEL, Flags() if skin.rules == "flags" else Classic(), cell_size=cell)
        frame, tiles = Frame(table.draw()), table.board.tiles.copy()
        for place, (tile, pixels) in enumerate(drawn_tiles(skin, cell)):
            at = divmod(place, FLAGS_LEVEL.width)
            frame.crop(table.grid.cell_box(at)).pixels[:], tiles[at] = pixels, tile
        yield frame, table.grid, Board(np.array(tiles))


def pictures_of(skin: Skin) -> Iterator[tuple[Frame, Grid, Board]]:
    if skin.name == "classic":
        yield classic_picture()
    if not (SOURCES / skin.name).exists():
        yield from built_in_pictures(skin)
    for file in sorted((SOURCES / skin.name).glob("*.png")):
        frame, grid, board, _ = load_labelled(file)
        yield frame, grid, board
        if 15 <= grid.cell_size <= 25:
            yield *shrunk(frame, grid), board


def shrunk(frame: Frame, grid: Grid) -> tuple[Frame, Grid]:
    """Small marks blur together in a scaled-down screenshot, and may need further templates."""
    pixels = cv2.resize(frame.pixels, None, fx=SHRINK, fy=SHRINK, interpolation=cv2.INTER_AREA)
    x_edges, y_edges = (tuple(SHRINK * at for at in edges) for edges in astuple(grid))
    return Frame(pixels), Grid(x_edges, y_edges)


def make(skin: Skin) -> Skin:
    learnt = replace(skin, templates=())
    # Twice, because a later picture's template may come too near an earlier picture's cell.
    for frame, grid, board in 2 * list(pictures_of(skin)):
        learnt = add_templates(learnt, frame, grid, board)
    templates = tuple(marked_if_hovered(skin, template) for template in learnt.templates)
    return replace(learnt, templates=templates, pause_pictures=pause_pictures_of(skin))


def pause_pictures_of(skin: Skin) -> tuple[Pixels, ...]:
    files = sorted((SOURCES / skin.name).glob("signs/*.png"))
    return tuple(load_picture(file).pixels for file in files)


def marked_if_hovered(skin: Skin, template: Template) -> Template:
    middle = len(template.pixels) // 2
    plate = tuple(template.pixels[middle, middle].tolist())
    return replace(template, hovered=template.tile == 0 and plate == HOVER_COLOURS.get(skin.name))


def main(names: list[str]) -> None:
    for skin in SKINS:
        if skin.name in names or not names:
            learnt = make(skin)
            save_skin(learnt, shipped_skins_file(), force=True)
            print(f"{skin.name}: {len(learnt.templates)} looks")


if __name__ == "__main__":
    main(sys.argv[1:])
