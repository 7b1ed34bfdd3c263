"""`minebot game`."""

from pathlib import Path
from typing import Any

import click

from minebot.cli import options
from minebot.cli.output import tell, tell_of_recording
from minebot.rules import DRILLS, SMALLEST_CELL_DRAWN

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command(cls=options.Grouped)
@options.level
@options.seed
@options.first_click
@options.no_guess
@click.option(
    "--drill",
    type=click.Choice(DRILLS),
    help="Practise one pattern, a position at a time.",
)
@click.option("--layout", type=_FILE, metavar="FILE.mbf", help="Play the mines of this file.")
@options.rules
@click.option(
    "--against",
    type=click.Choice(["person", "easy", "medium", "hard"]),
    help="Flags: a second person at this mouse, or the computer. Default: medium.",
)
@options.me
@options.bomb
@click.option(
    "--pace",
    type=click.IntRange(0, 10_000),
    default=600,
    show_default=True,
    metavar="MS",
    help="Flags: the computer's pause before each move.",
)
@click.option(
    "--cell-size",
    type=click.IntRange(SMALLEST_CELL_DRAWN, 96),
    metavar="PIXELS",
    help="Default: 32, or less to fit the screen.",
)
@click.option("--report", type=_FILE, help="Append a line of JSON here for each finished game.")
@click.option("--watched", hidden=True)
@options.record
@options.no_record
def game(**given: Any) -> None:
    """Open the built-in game, for a person or the bot."""
    layout, first_click = given["layout"], given["first_click"]
    is_flags = given["rules_name"] == "flags"
    if layout and (given["level"] or first_click):
        raise click.UsageError("--layout fixes the mines: leave out --level and --first-click.")
    options.check_no_guess(given["no_guess"], given["rules_name"], first_click)
    if layout and given["no_guess"]:
        raise click.UsageError("--layout fixes the mines: leave out --no-guess.")
    if given["drill"] and (layout or is_flags):
        raise click.UsageError("--drill deals classic positions: leave out --layout and --rules.")
    if is_flags and first_click:
        raise click.UsageError(
            "Flags promises nothing of the first click: leave out --first-click."
        )
    if not is_flags and (given["against"] or given["me"]):
        raise click.UsageError("--against and --me are for two players: add --rules flags.")
    if not is_flags and (note := options.ignored_in_classic()):
        tell(note)

    from minebot.workflows.game import GameOptions, open_game

    open_game(GameOptions(**given), tell, tell_of_recording)
