"""`minebot game`."""

from pathlib import Path

import click

from minebot.cli import options
from minebot.cli.output import tell, tell_of_recording
from minebot.rules import (
    FLAGS_LEVEL,
    LEVELS,
    BombRule,
    Classic,
    FirstClick,
    Flags,
    Level,
    Player,
    Rules,
    RulesName,
)

_SMALLEST_CELL = 12
_DRILL_LEVEL = Level(11, 9, 20)
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@options.level
@options.seed
@options.first_click
@options.no_guess
@click.option(
    "--drill",
    type=click.Choice(["1-1", "1-2", "1-2-1", "1-2-2-1", "hole", "reduction", "counting"]),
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
    type=click.IntRange(_SMALLEST_CELL, 96),
    metavar="PIXELS",
    help="Default: 32, or less to fit the screen.",
)
@click.option("--report", type=_FILE, help="Append a line of JSON here for each finished game.")
@options.record
@options.no_record
def game(
    level: Level | None,
    seed: int | None,
    first_click: FirstClick | None,
    no_guess: bool,
    drill: str | None,
    layout: Path | None,
    rules_name: RulesName | None,
    against: str | None,
    me: Player | None,
    bomb: BombRule,
    pace: int,
    cell_size: int | None,
    report: Path | None,
    record: Path | None,
    no_record: bool,
) -> None:
    """Open the built-in game, for a person or the bot."""
    if layout and (level or first_click):
        raise click.UsageError("--layout fixes the mines: leave out --level and --first-click.")
    options.check_no_guess(no_guess, rules_name, first_click)
    if layout and no_guess:
        raise click.UsageError("--layout fixes the mines: leave out --no-guess.")
    if drill and (layout or rules_name == "flags"):
        raise click.UsageError("--drill deals classic positions: leave out --layout and --rules.")
    if rules_name == "flags" and first_click:
        raise click.UsageError(
            "Flags promises nothing of the first click: leave out --first-click."
        )
    if rules_name != "flags" and (against or me):
        raise click.UsageError("--against and --me are for two players: add --rules flags.")
    if rules_name != "flags" and (note := options.ignored_in_classic()):
        tell(note)

    from minebot.game.field import read_mbf
    from minebot.game.table import Table
    from minebot.workflows.game import (
        check_no_guess,
        flags_opponents,
        open_window,
        recording_clicks,
        report_to,
    )

    rules: Rules
    if rules_name == "flags":
        rules, usual_level = Flags(me or "red", bomb=bomb), FLAGS_LEVEL
    else:
        rules, usual_level = (
            Classic("opening" if no_guess else first_click or "safe"),
            _DRILL_LEVEL if drill else LEVELS["intermediate"],
        )
    mines = read_mbf(layout) if layout else None
    on_finish = report_to(report) if report else None
    opponents = flags_opponents(seed, tell) if rules_name == "flags" else None
    if no_guess:
        check_no_guess(level or usual_level, tell)
    with recording_clicks(record, tell, tell_of_recording) as on_log:
        table = Table(
            level or usual_level,
            rules,
            seed,
            cell_size=_SMALLEST_CELL,
            layout=mines,
            computer=opponents[against or "medium"] if opponents else None,
            paced=True,
            on_finish=on_finish,
            on_log=None if no_record else on_log,
            no_guess=no_guess,
            drill=drill,
        )
        open_window(table, cell_size, pace, opponents)
