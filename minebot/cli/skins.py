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
@click.option("--remove", metavar="NAME", help="Remove a skin of your own, or of the --skins file.")
@click.option("--force", is_flag=True, help="Replace a file, or a skin of the same name.")
@options.skins_file
@options.as_json
def skins(
    export: tuple[str, Path] | None,
    received: Path | None,
    remove: str | None,
    force: bool,
    skins_file: Path | None,
    as_json: bool,
) -> None:
    """List the skins and where each comes from, or export, import or remove one."""
    from minebot.skins.sharing import export_skin, import_skin
    from minebot.skins.store import pick_skins, remove_skin

    if sum(each is not None for each in (export, received, remove)) > 1:
        raise click.UsageError("Give only one of --export, --import and --remove.")
    if remove is not None:
        name, file = remove, remove_skin(remove, skins_file)
        tell(f"Removed the skin {name} from {file}.")
    elif export:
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
        print_json({"name": skin.name if received else name, "file": str(file)})


def _list(skins_file: Path | None, as_json: bool) -> None:
    from minebot.core.text import printable
    from minebot.skins.store import origin_of, pick_skins, user_skins_file

    known = {skin.name: skin for skin in pick_skins(None, skins_file, tell)}
    width = max(map(len, known), default=0)
    for name, skin in known.items():
        origin, missing = origin_of(skin), skin.missing
        if as_json:
            about = {"about": skin.about, "rules": skin.rules, "missing": missing}
            print_json({"name": name, "origin": origin, "file": str(skin.origin)} | about)
            continue
        source = origin if origin == "shipped" else f"{origin}: {skin.origin}"
        source += f", changed in {skin.changed_in}" * bool(skin.changed_in)
        notes = [" ".join(skin.about.split()), f"({source})"]
        notes += [f"not yet seen: {' '.join(missing)}"] if missing else []
        click.echo(printable(f"{name:{width}}  {' '.join(filter(None, notes))}"))
    tell(f"`minebot calibrate NAME` adds skins to {user_skins_file()}.")
