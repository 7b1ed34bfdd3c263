"""`minebot skins`: list the games that minebot knows."""

from pathlib import Path

import click

from minebot.cli import options
from minebot.cli.output import print_json, tell


@click.command()
@options.skins_file
@options.as_json
def skins(skins_file: Path | None, as_json: bool) -> None:
    """List the skins, and where each comes from."""
    from minebot.core.text import printable
    from minebot.skins.store import load_skins, origin_of, user_skins_file

    known = load_skins(skins_file)
    width = max(map(len, known), default=0)
    for name, skin in known.items():
        origin, missing = origin_of(skin), skin.missing
        if as_json:
            about = {"about": skin.about, "rules": skin.rules, "missing": missing}
            print_json({"name": name, "origin": origin, "file": str(skin.origin)} | about)
            continue
        source = origin if origin == "shipped" else f"{origin}: {skin.origin}"
        notes = [" ".join(skin.about.split()), f"({source})"]
        notes += [f"not yet seen: {' '.join(missing)}"] if missing else []
        click.echo(printable(f"{name:{width}}  {' '.join(filter(None, notes))}"))
    tell(f"`minebot calibrate NAME` adds skins to {user_skins_file()}.")
