"""`minebot demo`."""

import sys
from typing import Any

import click

from minebot.cli import options
from minebot.rules import FEWEST_CELLS_SEEN, FLAGS_LEVEL, LEVELS, SHORTEST_SIDE_SEEN, Level


@click.command(cls=options.Grouped)
@options.games
@options.level
@options.seed
@options.no_guess
@options.rules
@options.bomb
@options.yes
@options.flag
@click.option("--fast", is_flag=True, hidden=True)
@options.delay
@options.strategy
@options.style
@options.panic_key
@options.pause_key
@options.record
@options.no_record
@options.as_json
def demo(level: Level | None, seed: int | None, **given: Any) -> None:
    """Watch the bot play the built-in game."""
    options.check_no_guess(given["no_guess"], given["rules_name"], None)
    if given["style"] == "efficient" and given["rules_name"] == "flags":
        raise click.UsageError("Flags has no chords: leave out --style efficient.")
    if level and (
        min(level[:2]) < SHORTEST_SIDE_SEEN or level.width * level.height < FEWEST_CELLS_SEEN
    ):
        raise click.UsageError(
            f"{level} is too small to be found on a screen: give a --level of at least"
            f" {SHORTEST_SIDE_SEEN} cells a side and {FEWEST_CELLS_SEEN} in all."
        )
    from minebot.cli.autoplay import run_from
    from minebot.playing.tactics import RuleOptions
    from minebot.workflows.commentary import WATCHABLE_DELAY
    from minebot.workflows.demo import DemoOptions, demonstrate

    rules = RuleOptions(
        given["strategy"],
        given["rules_name"] or "classic",
        "opening" if given["no_guess"] else None,
        me="red",
        bomb=given["bomb"],
        style=given["style"],
    )
    name = rules.rules_name or "classic"
    show = DemoOptions(
        level or (FLAGS_LEVEL if name == "flags" else LEVELS["intermediate"]),
        seed,
        WATCHABLE_DELAY[name] if given["delay"] is None else given["delay"],
        is_watched=not given["as_json"],
        no_guess=given["no_guess"],
        wait_at_end=bool(sys.stdin and sys.stdin.isatty()),
    )
    with run_from(given, rules, "demo") as run:
        demonstrate(show, run)
