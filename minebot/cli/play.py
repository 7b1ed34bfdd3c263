"""`minebot play`."""

from typing import Any

import click

from minebot.cli import options


@click.command(cls=options.Grouped)
@options.games
@options.yes
@click.option("--overlay", is_flag=True, help="Show the odds and the reason on the game, slowly.")
@options.flag
@options.fast
@options.delay
@options.strategy
@options.style
@options.skin
@options.skins_file
@options.mines
@options.region
@options.board_number
@options.wait
@options.first_click
@options.rules
@options.me
@options.bomb
@options.my_bomb
@options.their_bomb
@options.panic_key
@options.pause_key
@options.record
@options.no_record
@options.trace
@options.as_json
def play(**given: Any) -> None:
    """Play the game that is on the screen, with the mouse."""
    from minebot.cli.autoplay import run_from
    from minebot.workflows.autoplay import play_on_screen
    from minebot.workflows.commentary import WATCHABLE_DELAY

    if given["overlay"] and given["delay"] is None:
        given["delay"] = WATCHABLE_DELAY["classic"]
    with run_from(given, options.rule_options_from(given), "play") as run:
        play_on_screen(options.search_from(given), run)
