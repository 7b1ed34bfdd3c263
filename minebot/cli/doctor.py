"""`minebot doctor`."""

from pathlib import Path

import click

from minebot.cli import options
from minebot.cli.output import print_json, tell
from minebot.core.text import counted, printable
from minebot.errors import MinebotError


@click.command()
@options.skins_file
@options.panic_key
@options.as_json
def doctor(skins_file: Path | None, panic_key: str | None, as_json: bool) -> None:
    """Check that this computer can run minebot. It nudges the pointer, and clicks nothing."""
    from minebot.workflows.doctor import Checkup

    failures = 0
    for finding in Checkup(skins_file, panic_key, tell).findings():
        failures += finding.status == "failed"
        if as_json:
            print_json(finding._asdict())
        else:
            click.echo(printable(f"{finding.status:<8}{finding.check:<11}{finding.detail}"))
    if failures:
        raise MinebotError(f"{counted(failures, 'check')} failed: each says what to do.")
