"""`minebot advise`: what is safe, what is likely, and why. It never sends any input."""

from __future__ import annotations

import re
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from minebot.cli import options
from minebot.cli.output import print_json, tell, tell_of_recording


def _cell(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r" *0*([1-9][0-9]{0,5}) *[, ] *0*([1-9][0-9]{0,5}) *", text)
    if not match:
        raise click.BadParameter(f"{text!r} is not ROW,COLUMN, counted from 1, such as 3,7.")
    return int(match[1]) - 1, int(match[2]) - 1


@click.command(cls=options.Grouped)
@click.argument("file", required=False)
@click.option("--once", is_flag=True, help="Advise on one position and stop.")
@click.option("--overlay", is_flag=True, help="Draw the advice on the game itself.")
@click.option(
    "--picture",
    type=options.OUT_FILE,
    metavar="OUT",
    help="Write the advice as an image.",
)
@click.option(
    "--watch",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Advise on each new screenshot saved there.",
)
@click.option(
    "--explain", callback=_cell, metavar="ROW,COLUMN", help="Ask about a cell, counting from 1."
)
@click.option("--hint", is_flag=True, help="Short for --show hint.")
@click.option(
    "--show",
    type=click.Choice(["nothing", "mistakes", "hint", "answer", "odds"]),
    help="How much help to start with. Default: odds.",
)
@click.option("--quiet", is_flag=True, help="Short for --show mistakes.")
@click.option(
    "--help-key",
    type=options.KEY,
    default="f9",
    help="Live: the key that steps through the kinds of help. Default: F9.",
)
@click.option("--show-reading", is_flag=True, help="Draw what the eyes read in each cell.")
@click.option("--miss-cost", is_flag=True, help="Flags: show each cell's cost of a miss.")
@options.mines
@options.strategy
@options.style
@options.first_click
@options.rules
@options.me
@options.bomb
@options.my_bomb
@options.their_bomb
@options.skin
@options.skins_file
@options.region
@options.board_number
@options.wait
@options.record
@options.no_record
@options.trace
@options.as_json
def advise(file: str | None, watch: Path | None, picture: Path | None, **given: Any) -> None:
    """Show what is safe, what is likely, and why.

    Advises on the live screen, or on FILE: a screenshot, a board text, or - for standard input.
    """
    if file is not None and watch:
        raise click.UsageError("Give a FILE or --watch FOLDER, not both.")
    if given["overlay"] and (file is not None or watch):
        raise click.UsageError("--overlay draws on a live game: for a file, use --picture OUT.")
    if sum(map(bool, (given["hint"], given["show"], given["quiet"]))) > 1:
        raise click.UsageError("--hint, --show and --quiet each say how much to show: give one.")
    level = "hint" if given["hint"] else "mistakes" if given["quiet"] else given["show"] or "odds"
    if level in ("nothing", "mistakes") and (file is not None or watch or given["once"]):
        raise click.UsageError(
            f"--show {level} must follow a live game: leave out FILE, --watch and --once."
        )
    from minebot.display.advice import AdviceOptions
    from minebot.display.picture import check_picture_path
    from minebot.display.presenter import Presenter
    from minebot.display.terminal import Terminal
    from minebot.recording.recorder import Recorder
    from minebot.recording.trace import Tracer
    from minebot.workflows.advice import advise_on_file, advise_on_folder, advise_on_screen
    from minebot.workflows.help_key import help_key

    if picture:
        check_picture_path(picture, source=file)
    detail = None if given["explain"] or given["as_json"] else 0
    shown = AdviceOptions(
        "odds", given["explain"], given["show_reading"], given["miss_cost"], given["style"], detail
    )
    presenter = Presenter(
        shown, Terminal(), tell, print_json if given["as_json"] else None, picture
    )
    presenter.set_level(level)
    presenter.key = None if file or watch or given["once"] else given["help_key"].upper()
    presenter.note_if_classic = options.ignored_in_classic()
    if file == "-" and sys.stdin.isatty():
        end = "Ctrl+Z and Enter" if sys.platform == "win32" else "Ctrl+D"
        tell(f"Type the board, a row to a line (. covered, 0-8 open, F flag), and then {end}.")
    rules, once = options.rule_options_from(given), given["once"]
    recorder = Recorder(given["record"], "advise", presenter.say)
    try:
        if file is not None:
            advise_on_file(file, lambda: options.search_from(given), rules, presenter)
        elif watch:
            advise_on_folder(watch, options.search_from(given), rules, presenter, once)
        else:
            # The key is heard here, as advice may not import a library that can also send input.
            key = given["help_key"]
            with recorder, nullcontext(bool) if once else help_key(key, tell) as asks:
                recorders = [] if given["no_record"] else [recorder]
                search = options.search_from(given)
                trace = given["trace"] and Tracer(given["trace"])
                advise_on_screen(
                    search, rules, presenter, recorders, once, given["overlay"], asks, trace
                )
    finally:
        tell_of_recording(recorder.path)
        if presenter.has_written_picture:
            tell(f"Wrote {picture}")
