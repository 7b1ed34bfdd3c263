"""`minebot demo`."""

from pathlib import Path

import click

from minebot.cli import options
from minebot.rules import (
    FEWEST_CELLS_SEEN,
    FLAGS_LEVEL,
    LEVELS,
    SHORTEST_SIDE_SEEN,
    BombRule,
    Level,
    RulesName,
)

_WATCHABLE_DELAY = {"classic": 0.04, "flags": 0.25}


@click.command()
@options.games
@options.level
@options.seed
@options.rules
@options.bomb
@options.yes
@options.flag
@options.fast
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
    fast: bool,
    delay: float | None,
    strategy: str,
    panic_key: str | None,
    pause_key: str | None,
    record: Path | None,
    no_record: bool,
    as_json: bool,
) -> None:
    """Start the built-in game, and play it by pixels and clicks."""
    if level and (
        min(level[:2]) < SHORTEST_SIDE_SEEN or level.width * level.height < FEWEST_CELLS_SEEN
    ):
        raise click.UsageError(
            f"{level} is too small to be found on a screen: give a --level of at least"
            f" {SHORTEST_SIDE_SEEN} cells a side and {FEWEST_CELLS_SEEN} in all."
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
    run = Run(
        games, thinking, flag_mines, delay or 0, record, no_record, as_json, yes, "demo", fast
    )
    demonstrate(show, run, panic_key, pause_key)
