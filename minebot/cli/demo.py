"""`minebot demo`."""

from typing import Any

import click

from minebot.cli import options
from minebot.rules import (
    FEWEST_CELLS_SEEN,
    FLAGS_LEVEL,
    LEVELS,
    SHORTEST_SIDE_SEEN,
    Level,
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
def demo(level: Level | None, seed: int | None, **given: Any) -> None:
    """Start the built-in game, and play it by pixels and clicks."""
    if level and (
        min(level[:2]) < SHORTEST_SIDE_SEEN or level.width * level.height < FEWEST_CELLS_SEEN
    ):
        raise click.UsageError(
            f"{level} is too small to be found on a screen: give a --level of at least"
            f" {SHORTEST_SIDE_SEEN} cells a side and {FEWEST_CELLS_SEEN} in all."
        )
    from minebot.cli.autoplay import run_from
    from minebot.playing.tactics import RuleOptions
    from minebot.workflows.demo import DemoOptions, demonstrate

    rules_name, delay = given["rules_name"] or "classic", given["delay"]
    usual_level = FLAGS_LEVEL if rules_name == "flags" else LEVELS["intermediate"]
    pace = _WATCHABLE_DELAY[rules_name] if delay is None else delay
    rules = RuleOptions(
        given["strategy"], given["rules_name"] or "classic", me="red", bomb=given["bomb"]
    )
    with run_from(given, rules, "demo") as run:
        demonstrate(DemoOptions(level or usual_level, seed, pace, not given["as_json"]), run)
