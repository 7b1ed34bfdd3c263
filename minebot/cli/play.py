"""`minebot play`."""

from typing import Any

import click

from minebot.cli import options
from minebot.cli.output import tell


@click.command()
@options.games
@options.yes
@options.flag
@options.fast
@options.delay
@options.strategy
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
@options.as_json
def play(yes: bool, panic_key: str | None, pause_key: str | None, **given: Any) -> None:
    """Play the game that is on the screen, with the mouse."""
    from minebot.cli.autoplay import Run, autoplay
    from minebot.cli.live import controlling, learning
    from minebot.playing.lookout import Lookout

    looking, thinking = options.looking_from(given), options.thinking_from(given)
    plain = {
        name: given[name]
        for name in ("games", "flag_mines", "record", "no_record", "as_json", "fast")
    }
    run = Run(thinking=thinking, delay=given["delay"] or 0, yes=yes, **plain)
    with controlling(panic_key, yes, pause_key) as (desktop, hands):
        lookout = Lookout(desktop, learning(looking, thinking.rules_name), tell, hands.brake.idle)
        lookout.wait_for_board(looking.wait)
        autoplay(run, lookout, hands)
