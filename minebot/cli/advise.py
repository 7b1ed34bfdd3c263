"""`minebot advise`: what is safe, what is likely, and why. It never sends any input."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from minebot.cli import options
from minebot.cli.output import print_json, tell
from minebot.errors import MinebotError

if TYPE_CHECKING:
    from minebot.display.coach import Coach
    from minebot.display.overlay import Overlay
    from minebot.events import Listener
    from minebot.eyes import View
    from minebot.geometry import Frame


def _cell(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r" *0*([1-9][0-9]{0,5}) *[, ] *0*([1-9][0-9]{0,5}) *", text)
    if not match:
        raise click.BadParameter(f"{text!r} is not ROW,COLUMN, counted from 1, such as 3,7.")
    return int(match[1]) - 1, int(match[2]) - 1


@click.command()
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
@click.option("--hint", is_flag=True, help="Only point at where a deduction exists.")
@click.option("--show-reading", is_flag=True, help="Draw what the eyes read in each cell.")
@click.option("--miss-cost", is_flag=True, help="Flags: show each cell's cost of a miss.")
@options.mines
@options.strategy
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
@options.as_json
def advise(file: str | None, watch: Path | None, picture: Path | None, **given: Any) -> None:
    """Show what is safe, what is likely, and why.

    Advises on the live screen, or on FILE: a screenshot, a board text, or - for standard input.
    """
    if file is not None and watch:
        raise click.UsageError("Give a FILE or --watch FOLDER, not both.")
    if given["overlay"] and (file is not None or watch):
        raise click.UsageError("--overlay draws on a live game: for a file, use --picture OUT.")
    from minebot.display.advice import Coaching
    from minebot.display.coach import Coach
    from minebot.display.picture import check_picture_path
    from minebot.display.terminal import Terminal

    if picture:
        check_picture_path(picture, source=file)
    coaching = Coaching(given["hint"], given["explain"], given["show_reading"], given["miss_cost"])
    coach = Coach(coaching, Terminal(), tell, print_json if given["as_json"] else None, picture)
    coach.note_if_classic = options.ignored_in_classic()
    if file == "-" and sys.stdin.isatty():
        end = "Ctrl+Z and Enter" if sys.platform == "win32" else "Ctrl+D"
        tell(f"Type the board, a row to a line (. covered, 0-8 open, F flag), and then {end}.")
    try:
        if file is not None:
            _advise_on_file(file, coach, given)
        elif watch:
            _watch(watch, coach, given)
        else:
            _advise_live(coach, given)
    finally:
        if coach.has_written_picture:
            tell(f"Wrote {picture}")


def _advise_on_file(name: str, coach: Coach, given: dict[str, Any]) -> None:
    from minebot.brain import COMPILING
    from minebot.display.positions import load_position
    from minebot.solver.jit import announcing

    position = load_position(name, given["mines"], lambda frame: _find_board(frame, given))
    with announcing(lambda: coach.say(COMPILING)):
        analysis = position.analysis(options.thinking_from(given))
        if analysis and given["explain"]:
            analysis.explain(given["explain"])  # a cell off the board is an error here
        coach.show(position, analysis, repeat=True)


def _find_board(frame: Frame, given: dict[str, Any]) -> View:
    from minebot.cli.read import view_in_picture

    looking = options.looking_from(given)
    frame = frame.crop(looking.region or frame.box)
    if not frame.box.area:
        raise MinebotError("--region lies outside the picture: correct it or leave it out.")
    skins = list(looking.skins)
    return view_in_picture(frame, skins, looking.mines, looking.choice, looking.may_guess)


def _watch(folder: Path, coach: Coach, given: dict[str, Any]) -> None:
    from minebot.display.watching import new_screenshots

    options.looking_from(given)  # a wrong skin is told now, not at each picture
    screenshots = new_screenshots(folder, ignore=coach.picture)
    tell(f"Watching {folder} for new screenshots. Ctrl+C stops.")
    with coach.redrawing(not given["once"]):
        for path in screenshots:
            try:
                _advise_on_file(str(path), coach, given)
            except MinebotError as error:
                if given["once"]:
                    raise
                coach.terminal.clear("Waiting for the next screenshot.")
                coach.say(f"{path.name}: {error}")
            if given["once"]:
                return


def _advise_live(coach: Coach, given: dict[str, Any]) -> None:
    from minebot.cli.live import advise_live
    from minebot.cli.replay import tell_of_recording
    from minebot.desktop.signals import interrupt, on_request_to_end
    from minebot.display.overlay import run_with_overlay
    from minebot.recording import Recorder

    looking, thinking = options.looking_from(given), options.thinking_from(given)
    recorder = Recorder(given["record"], "advise", coach.say)
    listeners: list[Listener] = [coach] if given["no_record"] else [coach, recorder]

    def with_overlay(overlay: Overlay) -> None:
        if not overlay.is_see_through:
            coach.say("This desktop has no click-through windows: advice is shown beside the game.")
        coach.overlay = overlay
        advise_live(looking, thinking, listeners, given["once"], overlay.mask)

    try:
        with on_request_to_end(interrupt), recorder, coach.redrawing(not given["once"]):
            if given["overlay"]:
                run_with_overlay(with_overlay)
            else:
                advise_live(looking, thinking, listeners, given["once"])
    finally:
        tell_of_recording(recorder.path)
