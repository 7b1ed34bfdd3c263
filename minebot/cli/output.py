"""The two voices of the command line: messages for people, and JSON for programs."""

import json
from collections.abc import Mapping

import click

from minebot.text import printable


def tell(message: str) -> None:
    """A message for the person, on standard error."""
    click.echo(printable(message), err=True)


def print_json(record: Mapping[str, object]) -> None:
    click.echo(json.dumps(record, allow_nan=False))
