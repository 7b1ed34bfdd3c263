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
@click.option(
    "--report",
    type=options.OUT_FILE,
    is_flag=False,
    flag_value="minebot-report.txt",
    metavar="[OUT]",
    help="Also write what a bug report needs, with no picture. Default: minebot-report.txt.",
)
@options.as_json
def doctor(
    skins_file: Path | None, panic_key: str | None, report: Path | None, as_json: bool
) -> None:
    """Check that this computer can run minebot.

    It ends with a trial: it opens a small game of its own, clicks once, and hears the panic key.
    """
    from minebot.workflows.doctor import Checkup

    checkup, failures = Checkup(skins_file, panic_key, tell), 0
    for finding in checkup.findings():
        failures += finding.status == "failed"
        if as_json:
            print_json(finding._asdict())
        else:
            click.echo(printable(str(finding)))
    if report:
        checkup.write_report(report)
        tell(f"Wrote {report}. It is plain text: read it before you send it.")
    if failures:
        raise MinebotError(f"{counted(failures, 'check')} failed: each says what to do.")
