"""`minebot play`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from minebot.cli import options
from minebot.cli.output import tell
from minebot.rules import BombRule, FirstClick, Player, RulesName

if TYPE_CHECKING:
    from minebot.geometry import Box


@click.command()
@options.games
@options.yes
@options.flag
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
def play(
    games: int,
    yes: bool,
    flag_mines: bool,
    delay: float | None,
    strategy: str,
    skin: str | None,
    skins_file: Path | None,
    mines: int | None,
    region: "Box | None",
    board_number: int | None,
    wait: float,
    first_click: FirstClick | None,
    rules_name: RulesName | None,
    me: Player | None,
    bomb: BombRule,
    my_bomb: bool | None,
    their_bomb: bool | None,
    panic_key: str | None,
    pause_key: str | None,
    record: Path | None,
    no_record: bool,
    as_json: bool,
) -> None:
    """Play the game that is on the screen, with the mouse."""
    from minebot.cli.autoplay import Run, autoplay
    from minebot.cli.live import controlling, learning
    from minebot.playing.lookout import Looking, Lookout
    from minebot.playing.tactics import Thinking
    from minebot.vision.skins import pick_skins

    looking = Looking(pick_skins(skin, skins_file), mines, region, board_number, wait, not skin)
    thinking = Thinking(strategy, rules_name, first_click, me, my_bomb, their_bomb, bomb)
    run = Run(games, thinking, flag_mines, delay or 0, record, no_record, as_json, yes)
    with controlling(panic_key, yes, pause_key) as (desktop, hands):
        lookout = Lookout(desktop, learning(looking, rules_name), tell, hands.brake.idle)
        lookout.wait_for_board(wait)
        autoplay(run, lookout, hands)
