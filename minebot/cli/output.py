"""The two voices of the command line: messages for people, and JSON for programs."""

import json
import shutil
import sys
import textwrap
from collections.abc import Mapping
from pathlib import Path

import click

from minebot.core.text import printable


def tell(message: str) -> None:
    """A message for the person, on standard error."""
    print_text(message, is_message=True)


def print_text(words: str, is_message: bool = False) -> None:
    text, stream = printable(words), sys.stderr if is_message else sys.stdout
    if stream and stream.isatty():  # a terminal would break its lines in mid-word
        width = shutil.get_terminal_size().columns
        wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
        text = "\n".join(map(wrapper.fill, text.split("\n")))
    click.echo(text, err=is_message)


def print_json(record: Mapping[str, object]) -> None:
    click.echo(json.dumps(record, allow_nan=False))


def tell_of_recording(folder: Path | None) -> None:
    """Say where a run was recorded, if it was, and a command that will find it."""
    from minebot.core.folders import recordings_folder

    if folder:
        is_usual = folder.parent == recordings_folder()
        words = "last" if is_usual else f'"{folder}"' if " " in str(folder) else folder
        tell(f"Recorded in {folder}. `minebot replay {words}` plays it back.")
