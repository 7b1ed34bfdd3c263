"""`minebot calibrate`."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from minebot.cli import options
from minebot.cli.output import tell

if TYPE_CHECKING:
    from minebot.core.geometry import Grid
    from minebot.skins.model import Skin

_FILE = click.Path(dir_okay=False, path_type=Path)
_MOST_PICTURES = 12


def _parse_tiles(_: Any, __: Any, values: tuple[str, ...]) -> dict[int, str]:
    words = {"covered": ".", "flag": "F", "question": "?", "mine": "*", "wrong-flag": "X"}
    words |= {"red": "R", "blue": "B", "unknown": "!"}
    meanings = {}
    for value in values:
        number, _, meaning = value.partition("=")
        symbol = words.get(meaning.lower(), meaning.upper())
        if not re.fullmatch(r"#?[0-9]{1,4}=[0-8.F?*XRB!]", f"{number}={symbol}"):
            raise click.BadParameter(
                f"{value!r} is not NUMBER=MEANING, such as 7=3: a meaning is a digit or one of"
                f" {', '.join(words)}."
            )
        meanings[int(number.lstrip("#"))] = symbol
    return meanings


@click.command(cls=options.Grouped)
@click.argument("name", required=False)
@click.option("--auto", is_flag=True, help="Play the game on the screen to learn it.")
@click.option("--image", "images", type=_FILE, multiple=True, help="Learn from this screenshot.")
@click.option(
    "--board",
    "boards",
    metavar="TEXT",
    multiple=True,
    help="What the first --image shows (repeat it for the next): board text, or a file of it.",
)
@click.option(
    "--tile",
    "tiles",
    metavar="NUMBER=MEANING",
    multiple=True,
    callback=_parse_tiles,
    help="Correct a tile of the sheet, such as 7=3 or 12=flag. Alone, it changes a saved skin.",
)
@click.option("--sheet", type=_FILE, metavar="OUT.png", help="Also save the tile sheet here.")
@click.option("--add", is_flag=True, help="Give an existing skin more evidence.")
@click.option("--force", is_flag=True, help="Replace a skin of that name.")
@options.rules
@options.region
@options.mines
@options.skins_file
@options.panic_key
@options.wait
@options.yes
def calibrate(
    tiles: dict[int, str], sheet: Path | None, yes: bool, panic_key: str | None, **given: Any
) -> None:
    """Learn a new game: by watching you play, by playing (--auto), or from screenshots."""
    _check_usage(
        given["auto"], len(given["images"]), len(given["boards"]), given["add"] and given["force"]
    )
    from minebot.display.tile_sheet import describe
    from minebot.skins.store import free_name
    from minebot.workflows import calibrate as workflow
    from minebot.workflows.consent import ConsentOptions

    given["name"] = given["name"] or free_name("my-game")
    given["rules"], given["file"] = given.pop("rules_name"), given.pop("skins_file")
    consent = ConsentOptions(yes, panic_key)
    skin, grid = workflow.calibrate(
        workflow.CalibrationOptions(say=tell, consent=consent, **given), tiles
    )
    tell("\n".join([f"The tiles of {skin.name}:", *describe(skin)]))
    tell(f"Saved the skin {skin.name} in {skin.origin}")
    if sheet:
        workflow.write_sheet(skin, sheet)
        tell(f"Wrote the tile sheet to {sheet}")
    if grid and not skin.controls.can_restart:
        tell("How to start a new game is not known, so `minebot play` plays one game at a time.")
    if not yes:
        workflow.review(skin, _ask_total(skin, grid), sys.stdin.isatty(), tell)


def _check_usage(auto: bool, images: int, boards: int, adds_and_forces: bool) -> None:
    for is_wrong, message in (
        (auto and images, "--auto learns from the screen and --image from files: choose one."),
        (boards > images, "Each --board needs an --image that shows it."),
        (images > _MOST_PICTURES, f"Give at most {_MOST_PICTURES} pictures; --add takes more."),
        (adds_and_forces, "--add extends a skin and --force replaces it: choose one."),
    ):
        if is_wrong:
            raise click.UsageError(message)


def _ask_total(skin: "Skin", grid: "Grid | None") -> "Skin":
    if grid is None or skin.knows_total(grid) or not sys.stdin.isatty():
        return skin
    question = f"How many mines has this {grid.columns}x{grid.rows} board? (Enter skips this)"
    most = grid.columns * grid.rows - 1
    mines = click.prompt(question, 0, type=click.IntRange(0, most), err=True, show_default=False)
    return skin.with_total(grid, mines) if mines else skin
