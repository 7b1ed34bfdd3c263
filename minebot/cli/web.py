"""`minebot web`: the analyser and your games, on a local page."""

from pathlib import Path

import click

from minebot.cli import options
from minebot.cli.output import tell


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free port."
)
@click.option("--games", is_flag=True, help="Begin at the list of your games.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option(
    "--record",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of recordings to list.",
)
@options.skins_file
def web(
    file: Path | None,
    port: int,
    games: bool,
    no_browser: bool,
    record: Path | None,
    skins_file: Path | None,
) -> None:
    """Set up and analyse positions in your browser.

    FILE is a screenshot, board text, a .mine or .mbf file, a replay file or a recording's folder.
    """
    from minebot.recording.library import usual_folders
    from minebot.workflows.web import serve

    def announce(address: str) -> None:
        click.echo(address)
        tell("The page is at that address, for this computer only. Ctrl+C stops it.")

    parents = [record] if record else usual_folders()
    serve(
        file, port, parents, skins_file, None if no_browser else "#/library" * games, announce, tell
    )
