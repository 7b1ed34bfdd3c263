"""`minebot replay`: list, play back, verify and review recordings."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from minebot.cli import options
from minebot.cli.output import print_json, tell
from minebot.errors import MinebotError

if TYPE_CHECKING:
    from minebot.recording.model import Source


@click.command()
@click.argument("path", required=False)
@click.option("--game", type=click.IntRange(1), metavar="N", help="Only this game of the run.")
@click.option(
    "--speed", type=click.FloatRange(0.05, 1000), default=1, metavar="X", help="Playback speed."
)
@click.option("--step", "paused", is_flag=True, help="Start paused, to step with the arrow keys.")
@click.option("--verify", is_flag=True, help="Check it against today's eyes and brain.")
@click.option("--html", type=options.OUT_FILE, metavar="OUT", help="Write a review page.")
@click.option("--gif", type=options.OUT_FILE, metavar="OUT", help="Write an animation of one game.")
@click.option(
    "--mbf", type=options.OUT_FILE, metavar="OUT", help="Write a finished game's mine layout."
)
@click.option("--force", is_flag=True, help="Overwrite OUT if it exists.")
@click.option(
    "--record",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of recordings to list, or to take `last` from.",
)
@click.option("--skin", metavar="NAME", help="Verify with this skin, not the recorded one.")
@options.skins_file
@options.as_json
def replay(
    path: str | None,
    game: int | None,
    speed: float,
    paused: bool,
    verify: bool,
    html: Path | None,
    gif: Path | None,
    mbf: Path | None,
    force: bool,
    record: Path | None,
    skin: str | None,
    skins_file: Path | None,
    as_json: bool,
) -> None:
    """Play back, verify or review a recording.

    PATH is a recording's folder, `last`, or a replay file (.avf, .rmv, .mvf, .evf). With no PATH,
    the recordings are listed.
    """
    from minebot.recording import library
    from minebot.recording.outputs import check_free

    outputs = [out for out in (html, gif, mbf) if out]
    parents = [record] if record else library.usual_folders()
    if path is None and (verify or outputs or game):
        raise click.UsageError(
            "Give a recording's PATH, or `last`, as in: minebot replay last --html review.html"
        )
    if not (verify and skin) and (
        note := options.ignored("skin", "skins_file", why="that is for --verify --skin NAME")
    ):
        tell(note)
    if path is None or (not verify and not outputs and library.is_parent(Path(path))):
        _list([Path(path)] if path else parents, as_json)
        return
    check_free(outputs, force)
    source = library.open_source(path, parents)
    numbers = library.choose_games(source, game)
    if not source.is_whole:
        tell(f"{source.title} was cut short, so it ends at its last whole step.")

    from minebot.brain import COMPILING
    from minebot.recording.playback import play_back
    from minebot.solver.jit import announcing

    with announcing(lambda: tell(COMPILING)):
        if html or (as_json and not verify):
            _review(source, numbers, html, force, as_json and not verify)
        if gif or mbf:
            _export(source, numbers, gif, mbf, force)
        if verify:
            _verify(source, numbers, skin, skins_file, as_json)
        elif not outputs and not as_json:
            play_back(source, numbers, speed, paused)


def _list(parents: list[Path], as_json: bool) -> None:
    from minebot.core.text import counted, printable
    from minebot.recording.library import listing, none_in

    runs = list(listing(parents))
    if not runs:
        tell(none_in(parents))
    width = max((len(run["path"]) for run in runs), default=0)
    for run in runs:
        if as_json:
            print_json(run)
        elif "error" in run:
            click.echo(printable(run["error"]))
        else:
            games = f"{counted(run['games'], 'game')}, {run['won']} won, {run['lost']} lost"
            click.echo(printable(f"{run['path']:{width}}  {run['bytes'] / 1000:7,.0f} kB  {games}"))


def _review(
    source: Source, numbers: list[int], html: Path | None, force: bool, as_json: bool
) -> None:
    from minebot.recording.outputs import write_file
    from minebot.recording.page import check_page_size, review_page
    from minebot.recording.review import review

    if html:
        check_page_size(numbers)
    reviews = []
    for number in numbers:
        looked_over = review(source, number)
        tell(looked_over.summary())
        if as_json:
            print_json(looked_over.as_json())
        if html:
            reviews.append(looked_over)
    if html:
        write_file(html, review_page(source, reviews).encode(), force)
        tell(f"Wrote {html}")


def _export(
    source: Source, numbers: list[int], gif: Path | None, mbf: Path | None, force: bool
) -> None:
    from minebot.recording.animation import animate
    from minebot.recording.layouts import layout_file
    from minebot.recording.outputs import write_file

    game = source.game(numbers[-1])
    others = "; --game N chooses another" if len(numbers) > 1 else ""
    if mbf:
        write_file(mbf, layout_file(game), force)
        tell(f"Wrote {mbf} (game {game.number}{others})")
    if gif:
        write_file(gif, animate(source, game), force)
        tell(f"Wrote {gif} (game {game.number}{others})")


def _verify(
    source: Source, numbers: list[int], skin: str | None, skins_file: Path | None, as_json: bool
) -> None:
    from minebot.core.text import counted
    from minebot.recording.reader import Recording
    from minebot.recording.verify import Verifier
    from minebot.skins.store import pick_skins

    if not isinstance(source, Recording):
        raise MinebotError("A replay file holds no frames to verify: review it with --html OUT.")
    verifier = Verifier(source, pick_skins(skin, skins_file)[0] if skin else None)
    found = []
    for difference in verifier.differences(numbers):
        found.append(difference)
        tell(f"Game {difference.game}, step {difference.step}: {difference.text}")
    faults = sum(difference.is_fault for difference in found)
    if as_json:
        counts = {"games": len(numbers), "steps": verifier.steps, "ok": not faults}
        print_json(counts | {"differences": [vars(difference) for difference in found]})
    scope = f"{counted(verifier.steps, 'step')} of {counted(len(numbers), 'game')}"
    if faults:
        raise MinebotError(f"{counted(faults, 'fault')} in {scope}: see them with --html OUT.")
    noted = f" Only {counted(len(found), 'guess differs', 'guesses differ')}." if found else ""
    tell(f"Verified {scope}: every reading and every safe cell agrees.{noted}")
