"""`minebot replay`: list, play back, verify and review recordings."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from minebot.cli import options
from minebot.cli.output import print_json, print_text, tell


@click.command()
@click.argument("path", required=False)
@click.option("--game", type=click.IntRange(1), metavar="N", help="Only this game of the run.")
@click.option(
    "--speed", type=click.FloatRange(0.05, 1000), default=1, metavar="X", help="Playback speed."
)
@click.option("--step", "paused", is_flag=True, help="Start paused, to step with the arrow keys.")
@click.option("--verify", is_flag=True, help="Check it against today's eyes and brain.")
@click.option("--review", is_flag=True, help="Print the figures and what to practise.")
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
def replay(path: str | None, record: Path | None, as_json: bool, **given: Any) -> None:
    """Play back, verify or review a recording.

    PATH is a recording's folder, `last`, or a replay file (.avf, .rmv, .mvf, .evf, .rawvf). With
    no PATH, the recordings are listed, or the last one is taken.
    """
    from minebot.recording import library
    from minebot.workflows import replay as workflow

    wanted = workflow.ReplayOptions(**given)
    parents = [record] if record else library.usual_folders()
    needs_a_game = wanted.verify or wanted.review or wanted.outputs
    if path is None and (needs_a_game or wanted.game):
        path = "last"
    if not (wanted.verify and wanted.skin) and (
        note := options.ignored("skin", "skins_file", why="that is for --verify --skin NAME")
    ):
        tell(note)
    if path is None or (not needs_a_game and library.is_parent(Path(path))):
        _list([Path(path)] if path else parents, as_json)
    else:
        workflow.replay(path, parents, wanted, tell, print_json if as_json else None, print_text)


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
