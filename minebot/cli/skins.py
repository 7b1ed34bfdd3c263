"""`minebot skins`: list the games that minebot knows, and share them."""

from pathlib import Path

import click

from minebot.cli import options
from minebot.cli.output import print_json, tell


@click.command()
@click.option(
    "--export",
    type=(str, click.Path(dir_okay=False, path_type=Path)),
    metavar="NAME FILE",
    help="Write a skin as one file, to send to a friend.",
)
@click.option(
    "--import",
    "received",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add an exported skin to your own, or to the --skins file.",
)
@click.option("--force", is_flag=True, help="Replace a file, or a skin of the same name.")
@options.skins_file
@options.as_json
def skins(
    export: tuple[str, Path] | None,
    received: Path | None,
    force: bool,
    skins_file: Path | None,
    as_json: bool,
) -> None:
    """List the skins and where each comes from, or export or import one."""
    from minebot.skins.sharing import export_skin, import_skin
    from minebot.skins.store import pick_skins

    if export and received:
        raise click.UsageError("Give --export or --import, not both.")
    if export:
        name, file = export
        export_skin(pick_skins(name, skins_file)[0], file, force)
        tell(f"Wrote {file}. `minebot skins --import FILE` adds it to another minebot.")
    elif received:
        skin, file = import_skin(received, skins_file, force)
        tell(f"Added the skin {skin.name} to {file}.")
        gestures = (*skin.controls.restart, *skin.controls.dismiss)
        if keys := dict.fromkeys(each for each in gestures if isinstance(each, str)):
            tell(f"Autoplay with it may press these keys: {', '.join(keys)}.")
        if skin.programs:
            tell(f"It trusts programs whose name contains: {', '.join(map(repr, skin.programs))}.")
    else:
        _list(skins_file, as_json)
        return
    if as_json:
        print_json({"name": name if export else skin.name, "file": str(file)})


def _list(skins_file: Path | None, as_json: bool) -> None:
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
