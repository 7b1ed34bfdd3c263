"""The `minebot` command. Each subcommand is a module here, with its heavy imports inside it."""

import contextlib
import gc
import io
import os
import sys
from importlib import import_module

import click

from minebot import __version__
from minebot.cli.output import tell
from minebot.errors import MinebotError, Stopped

COMMANDS = (
    "demo",
    "advise",
    "play",
    "stop",
    "read",
    "calibrate",
    "replay",
    "web",
    "game",
    "bench",
    "skins",
    "doctor",
)
EXIT_FAILED = 1
EXIT_STOPPED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "help":
            return _help
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"minebot.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except MinebotError as error:
            tell(f"minebot: {error}")
            ctx.exit(EXIT_FAILED)
        except (Stopped, KeyboardInterrupt, click.Abort) as stop:
            from minebot.workflows.remote import remote

            window = remote()
            tell(f"Stopped: {str(stop) or (window and window.stopped_by) or 'you pressed Ctrl+C.'}")
            ctx.exit(EXIT_STOPPED)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="minebot")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Look at a Minesweeper game, work out the exact odds, and advise or play.

    \b
    Where to start:
      minebot                   opens a window with buttons for all of it
      minebot demo              shows the bot playing
      minebot advise --overlay  draws hints on your own game
      minebot advise PICTURE    advises on a screenshot
    """
    if ctx.invoked_subcommand is None:
        from minebot.workflows.home import open_home

        if cause := open_home():
            click.echo(f"{cause}\n\n{ctx.get_help()}")
    else:
        from minebot.workflows.remote import remote

        remote()  # if minebot's window has started us, its Stop works from now on


@click.command("help")
@click.argument("command", required=False, type=click.Choice(COMMANDS))
@click.pass_context
def _help(ctx: click.Context, command: str | None) -> None:
    root = ctx.find_root()
    wanted = cli.get_command(root, command) if command else None
    click.echo((click.Context(wanted, root, command) if wanted else root).get_help())


def main() -> None:
    # Our matrices are small: a pool of BLAS threads costs more to start and wake than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing numba makes a great many objects and no garbage, so early collections are wasted.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A legacy console must show "?" for a foreign file name instead of failing on it.
            with contextlib.suppress(OSError, ValueError):
                stream.reconfigure(errors="replace")
    cli(prog_name="minebot")
