"""`minebot read`: print the board that the eyes see."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from minebot.cli import options
from minebot.cli.output import print_json, tell
from minebot.errors import MinebotError

if TYPE_CHECKING:
    from minebot.eyes import View
    from minebot.geometry import Box, Frame
    from minebot.reading import Reading
    from minebot.vision.skin import Skin


@click.command()
@click.argument("image", required=False, type=click.Path(path_type=Path))
@options.skin
@options.skins_file
@options.mines
@options.region
@options.board_number
@options.wait
@options.as_json
def read(
    image: Path | None,
    skin: str | None,
    skins_file: Path | None,
    mines: int | None,
    region: "Box | None",
    board_number: int | None,
    wait: float,
    as_json: bool,
) -> None:
    """Print the board in a screenshot, or on the screen."""
    from minebot.vision.skins import pick_skins

    skins = pick_skins(skin, skins_file)
    if image is None:
        from minebot.cli.live import look

        reading = look(skins, mines, region, board_number, wait, skin is None).reading
    else:
        frame = _picture(image, region)
        reading = view_in_picture(frame, skins, mines, board_number, skin is None).read(frame)
    if as_json:
        print_json(_as_json(reading))
    else:
        click.echo(reading.board.to_text())
    for line in _remarks(reading):
        tell(line)


def _picture(image: Path, region: "Box | None") -> "Frame":
    from minebot.vision.pictures import load_picture

    frame = load_picture(image)
    if region is not None and not (region & frame.box).area:
        size = f"{frame.box.width}x{frame.box.height}"
        raise MinebotError(f"--region lies outside the {size} picture: correct it or leave it out.")
    return frame.crop(region or frame.box)


def view_in_picture(
    frame: "Frame", skins: "list[Skin]", mines: int | None, choice: int | None, may_guess: bool
) -> "View":
    """The picture's board. Learning is slow to load, so it waits until the skins fall short."""
    from minebot.board import Tile
    from minebot.eyes import choose_board, find_boards, refuse_if_hidden
    from minebot.vision.skins import learnt_among

    views = find_boards(frame, skins, mines)
    learnt = learnt_among(skins)
    if learnt and all(view.trouble for view in views):
        from minebot.learning import at_another_size

        if resized := at_another_size(frame, learnt, mines):
            return choose_board([resized], choice)
    if not views:
        refuse_if_hidden(frame, skins)
    if not views and may_guess:
        from minebot.learning import on_the_spot

        view = choose_board(list(filter(None, [on_the_spot(frame, mines)])), choice)
        tell("No skin knows this game, so it was learnt from this picture alone.")
        return view
    view = choose_board(views, choice)
    reading = view.read(frame)
    if reading.board.count(Tile.UNREADABLE) and view.skin.missing:
        from minebot.learning import learn_digits

        return learn_digits(view, frame, reading) or view
    return view


def _as_json(reading: "Reading") -> dict[str, object]:
    from dataclasses import asdict

    panel = asdict(reading.panel)
    return {
        "rows": reading.board.rows,
        "box": list(reading.grid.box),
        "state": reading.state,
        "skin": reading.skin,
        "mine_count": reading.board.mine_count,
        "assumed_mines": reading.board.assumed_mines,
        "total_source": reading.total_source,
        "confidence": reading.confidence.astype(float).round(2).tolist(),
    } | (panel if any(value is not None for value in panel.values()) else {})


def _remarks(reading: "Reading") -> list[str]:
    from minebot.board import Tile, name_cell
    from minebot.eyes import doubtful_cells
    from minebot.text import counted

    board, box = reading.board, reading.grid.box
    mines = counted(board.mine_count or board.assumed_mines or 0, "mine")
    total = {
        "given": mines,
        "counter": f"{mines} by its counter",
        "remembered": f"{mines}, as remembered",
        "level": f"{mines} only assumed (give --mines to be sure)",
        "unknown": "no mine total (give --mines)",
    }[reading.total_source]
    size = f"{board.width}x{board.height} at {box.left},{box.top}"
    lines = [f"{reading.skin}, {size}: {reading.state}, {total}."]
    if reading.panel.turn:
        lines.append(f"It is {reading.panel.turn}'s turn.")
    if unreadable := board.count(Tile.UNREADABLE):
        lines.append(f"{counted(unreadable, 'cell')} could not be read, shown as !")
    if doubtful := doubtful_cells(reading, None):
        lines.append(f"The digit at {name_cell(doubtful[0])} breaks the rules: capture it again.")
    return lines
