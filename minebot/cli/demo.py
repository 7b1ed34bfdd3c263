"""`minebot demo`."""

from pathlib import Path

import click

from minebot.cli import options
from minebot.rules import FLAGS_LEVEL, LEVELS, BombRule, Level, RulesName

_WATCHABLE_DELAY = {"classic": 0.04, "flags": 0.25}
_SHORTEST_SIDE, _FEWEST_CELLS = 3, 12
"""The eyes take nothing smaller for a board."""


@click.command()
@options.games
@options.level
@options.seed
@options.rules
@options.bomb
@options.yes
@options.flag
@options.delay
@options.strategy
@options.panic_key
@options.pause_key
@options.record
@options.no_record
@options.as_json
def demo(
    games: int,
    level: Level | None,
    seed: int | None,
    rules_name: RulesName | None,
    bomb: BombRule,
    yes: bool,
    flag_mines: bool,
    delay: float | None,
    strategy: str,
    panic_key: str | None,
    pause_key: str | None,
    record: Path | None,
    no_record: bool,
    as_json: bool,
) -> None:
    """Start the built-in game, and play it by pixels and clicks."""
    if level and (min(level[:2]) < _SHORTEST_SIDE or level.width * level.height < _FEWEST_CELLS):
        raise click.UsageError(
            f"{level} is too small to be found on a screen: give a --level of at least"
            f" {_SHORTEST_SIDE} cells a side and {_FEWEST_CELLS} in all."
        )
    from minebot.cli.autoplay import Run
    from minebot.cli.showcase import Show, demonstrate
    from minebot.playing.tactics import Thinking

    rules_name = rules_name or "classic"
    usual_level = FLAGS_LEVEL if rules_name == "flags" else LEVELS["intermediate"]
    show = Show(
        level or usual_level, seed, _WATCHABLE_DELAY[rules_name] if delay is None else delay
    )
    thinking = Thinking(strategy, rules_name, me="red", bomb=bomb)
    run = Run(games, thinking, flag_mines, delay or 0, record, no_record, as_json, yes, "demo")
    demonstrate(show, run, panic_key, pause_key)
