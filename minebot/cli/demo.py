"""`minebot demo`."""

import sys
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
_READING_SECONDS = {"classic": 1.8, "flags": 1.0}


@click.command()
@options.games
@options.level
@options.seed
@options.no_guess
@options.rules
@options.bomb
@options.yes
@options.flag
@options.fast
@options.delay
@options.strategy
@options.style
@options.panic_key
@options.pause_key
@options.record
@options.no_record
@options.as_json
def demo(level: Level | None, seed: int | None, **given: Any) -> None:
    """Start the built-in game, and play it by pixels and clicks."""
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
    from minebot.workflows.demo import DemoOptions, demonstrate

    rules_name, delay = given["rules_name"] or "classic", given["delay"]
    usual_level = FLAGS_LEVEL if rules_name == "flags" else LEVELS["intermediate"]
    pace = _WATCHABLE_DELAY[rules_name] if delay is None else delay
    rules = RuleOptions(
        given["strategy"],
        given["rules_name"] or "classic",
        "opening" if given["no_guess"] else None,
        me="red",
        bomb=given["bomb"],
        style=given["style"],
    )
    is_watched = not given["as_json"]
    reading = _READING_SECONDS[rules_name] * pace / _WATCHABLE_DELAY[rules_name]
    if given["style"] == "efficient":
        reading /= 2  # it has a turn for every click
    show = DemoOptions(
        level or usual_level,
        seed,
        pace,
        shows_board=is_watched,
        no_guess=given["no_guess"],
        reading_seconds=min(reading, 10) * is_watched,
        wait_at_end=bool(sys.stdin and sys.stdin.isatty()),
    )
    with run_from(given, rules, "demo") as run:
        demonstrate(show, run)
