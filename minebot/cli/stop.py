"""`minebot stop`."""

import click

from minebot.cli.output import tell
from minebot.core.text import counted


@click.command()
def stop() -> None:
    """Stop the running autoplay, as the panic key does."""
    from minebot.desktop.lock import stop_players

    count = stop_players()
    tell(f"Stopped {counted(count, 'run')} of autoplay." if count else "No autoplay is running.")
