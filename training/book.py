"""Remake the opening book, by a deep search of the commonest early positions of the usual levels.

python -m training.book
"""

import math
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from minebot.board import Tile
from minebot.rules import LEVELS, Level
from minebot.solver import Tiles
from minebot.solver.counting import tally
from minebot.solver.counting.workspace import COUNTED
from minebot.solver.guessing import search_within
from minebot.solver.guessing.book import BOOK_FILE, MOST_OPEN, mirrored_keys
from minebot.solver.guessing.search_state import Budget

RAREST = {"expert": 4e-5, "intermediate": 2e-4, "beginner": 2e-4}
"""The least share of games in which a position must come up."""


def budget_for(share: float) -> Budget:
    stages = 3 + sum(share > common for common in (1e-4, 7e-4, 5e-3, 3e-2))
    return Budget(0, 0, candidates=24, stages=stages, lookahead_effort=10**10)


def lines_for(level: Level, rarest: float) -> Iterator[str]:
    fresh = np.full((level.height, level.width), Tile.COVERED, np.int8)
    positions = {}
    follow(positions, fresh, level.mines, (0, 0), 1 / (1 - level.mines / fresh.size))
    for _ in range(MOST_OPEN):
        earlier, positions = positions, {}
        for key, (tiles, share) in earlier.items():
            if share < rarest:
                continue
            safe = np.argwhere((tally(tiles, level.mines).chances == 0) & (tiles == Tile.COVERED))
            if len(safe):
                follow(positions, tiles, level.mines, tuple(safe[0]), share)
                continue
            guess = search_within(budget_for(share), tiles, level.mines)
            if guess.kind == "lookahead":
                yield f"{key} > {guess.cell[0]},{guess.cell[1]} {guess.scores[guess.cell]:.3f}\n"
            follow(positions, tiles, level.mines, guess.cell, share)


def follow(positions: dict, tiles: Tiles, mines: int, cell: tuple[int, int], share: float) -> None:
    """Add what a cell may show, each position in the first of its mirror images."""
    before = tally(tiles, mines).log_layouts
    for digit in range(9):
        after = tiles.copy()
        after[cell] = digit
        counted = tally(after, mines)
        if counted.status == COUNTED:
            key, image = min(mirrored_keys(after, mines), key=lambda pair: pair[0])
            known = positions.get(key, (None, 0.0))[1]
            chance = math.exp(counted.log_layouts - before)
            positions[key] = np.ascontiguousarray(after[np.ix_(*image)]), known + share * chance


@click.command()
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=BOOK_FILE)
def main(out: Path) -> None:
    lines = []
    for name, rarest in RAREST.items():
        lines += lines_for(LEVELS[name], rarest)
        print(f"{len(lines)} positions after {name}", flush=True)
    out.write_text("".join(lines), encoding="ascii", newline="\n")


if __name__ == "__main__":
    main()
