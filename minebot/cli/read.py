"""`minebot read`: print the board that the eyes see."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from minebot.cli import options
from minebot.cli.output import print_json, tell

if TYPE_CHECKING:
    from minebot.eyes import Observation


@click.command()
@click.argument("image", required=False, type=click.Path(path_type=Path))
@options.skin
@options.skins_file
@options.mines
@options.region
@options.board_number
@options.wait
@options.as_json
def read(image: Path | None, as_json: bool, **given: Any) -> None:
    """Print the board in a screenshot, or on the screen."""
    from minebot.core.images import load_picture
    from minebot.workflows.reading import read_frame, read_screen

    search = options.search_from(given)
    reading = read_frame(load_picture(image), search, tell) if image else read_screen(search, tell)
    if as_json:
        print_json(_as_json(reading))
    else:
        click.echo(reading.board.to_text())
    for line in _remarks(reading):
        tell(line)


def _as_json(reading: "Observation") -> dict[str, object]:
    from dataclasses import asdict

    panel = asdict(reading.panel)
    return {
        "rows": reading.board.rows,
        "open_sides": reading.board.open_sides,
        "box": list(reading.grid.box),
        "state": reading.state,
        "skin": reading.skin.name,
        "rules": reading.skin.rules,
        "mine_count": reading.board.mine_count,
        "assumed_mines": reading.board.assumed_mines,
        "total_source": reading.total_source,
        "confidence": reading.confidence.astype(float).round(2).tolist(),
    } | (panel if any(value is not None for value in panel.values()) else {})


def _remarks(reading: "Observation") -> list[str]:
    from minebot.board import Tile, name_cell
    from minebot.core.text import counted
    from minebot.display.advice import open_sides_warning
    from minebot.eyes import doubtful_cells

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
    lines = [f"{reading.skin.name}, {size}: {reading.state}, {total}."]
    if board.open_sides:
        lines = [f"{reading.skin.name}, {size}: {reading.state}.", open_sides_warning(board)]
    if reading.panel.turn:
        lines.append(f"It is {reading.panel.turn}'s turn.")
    if unreadable := board.count(Tile.UNREADABLE):
        lines.append(f"{counted(unreadable, 'cell')} could not be read, shown as !")
    if doubtful := doubtful_cells(reading, None):
        lines.append(f"The digit at {name_cell(doubtful[0])} breaks the rules: capture it again.")
    return lines
