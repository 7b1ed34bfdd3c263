"""`minebot bench`: the win rate and the cost, without a screen."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click

from minebot.cli import options
from minebot.cli.output import print_json, tell
from minebot.rules import FLAGS_LEVEL, LEVELS, BombRule, FirstClick, Flags, Level, RulesName

if TYPE_CHECKING:
    from minebot.bench.flags import Matches
    from minebot.bench.series import Series

STRATEGIES = ("best", "safest", "contradiction", "single-clue")
OPPONENTS = ("greedy", "careful", "lookahead")


@click.command()
@options.level
@click.option(
    "--games", type=click.IntRange(1, 10**12), metavar="N", help="Default: 10,000, or 200 in Flags."
)
@options.seed
@options.first_click
@options.no_guess
@click.option(
    "--strategy",
    type=options.StrategyType(*STRATEGIES),
    default="best",
    show_default=True,
    help="contradiction and single-clue are textbook baselines that guess at random.",
)
@click.option(
    "--against",
    type=options.StrategyType(*STRATEGIES, *OPPONENTS),
    help="A second strategy, on the same boards: best, if the first is your own."
    f" In Flags, the opponent: {', '.join(OPPONENTS)}.",
)
@options.style
@options.rules
@options.bomb
@options.as_json
def bench(
    level: Level | None,
    games: int | None,
    seed: int | None,
    first_click: FirstClick | None,
    no_guess: bool,
    strategy: Any,
    against: Any,
    style: str,
    rules_name: RulesName | None,
    bomb: BombRule,
    as_json: bool,
) -> None:
    """Measure the win rate and the cost, without a screen."""
    options.check_no_guess(no_guess, rules_name, first_click)
    if style == "efficient" and (rules_name == "flags" or strategy in STRATEGIES[2:]):
        raise click.UsageError("--style efficient needs classic rules and --strategy best|safest.")
    if rules_name == "flags":
        if first_click or strategy not in STRATEGIES[:2] or against not in (None, *OPPONENTS):
            raise click.UsageError(
                f"Flags takes --strategy best|safest, --against {'|'.join(OPPONENTS)}"
                " and no --first-click."
            )
        from minebot.bench.flags import Matches
        from minebot.brain import warm_up

        warm_up(Flags(), strategy, tell)
        matches = Matches(level or FLAGS_LEVEL, against or OPPONENTS[0], bomb, strategy, seed or 0)
        _play(matches, games or 200, as_json)
    elif against in OPPONENTS:
        raise click.UsageError(f"--against {against} is a Flags opponent: add --rules flags.")
    else:
        from minebot.bench.series import Series

        against = against or ("best" if callable(strategy) else None)
        strategies = (strategy, against) if against else (strategy,)
        promise: FirstClick = "opening" if no_guess else first_click or "safe"
        series = Series(level or LEVELS["expert"], promise, strategies, seed or 0, no_guess, style)
        series.warm_up(tell)
        _play(series, games or 10_000, as_json)


def _play(series: "Series | Matches", games: int, as_json: bool) -> None:
    try:
        with _progress_bar(games) as progress:
            series.play(games, progress)
    except KeyboardInterrupt:
        _report(series.summary(), series.as_json(), as_json)
        raise
    _report(series.summary(), series.as_json(), as_json)


def _report(summary: str, record: dict[str, object], as_json: bool) -> None:
    click.echo(summary, err=as_json)
    if as_json:
        print_json(record)


@contextlib.contextmanager
def _progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Playing", total=games)
        yield lambda played: bar.update(task, completed=played)
