"""Live play of a page whose first click opens an area, beside the solver alone on the same deals.

python -m benchmarks.live_wins [--games N] [--first-click RULE] [--level L] [--fast]
"""

import argparse
import tempfile
from collections import Counter

import numpy as np

from minebot import Board, Classic, analyze
from minebot.board import Tile, count_around, with_floods
from minebot.rules import Level
from tests.support.display import Display
from tests.support.seated import run_seated
from tests.support.seeded_game import PLAIN, SeededGame


def simulated(level, first, places):
    """The outcome from the same first click, with the total known."""
    mines = np.isin(np.arange(level.width * level.height), places).reshape(level.height, -1)
    digits, opened = count_around(mines), np.zeros_like(mines)
    cells = [divmod(first, level.width)]
    while not any(mines[cell] for cell in cells):
        opened[tuple(np.transpose(cells))] = True
        opened = with_floods(opened, (digits == 0) & ~mines)
        if (opened | mines).all():
            return "won"
        analysis = analyze(Board(np.where(opened, digits, Tile.COVERED), level.mines), Classic())
        cells = analysis.safe or [analysis.move]
    return "lost"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--first-click", choices=["opening", "safe"], default="opening")
    parser.add_argument("--level", type=Level.parse, default="expert")
    parser.add_argument("--fast", action="store_true")
    given = parser.parse_args()
    level, manner = given.level, {"firstClick": given.first_click, "size": 20, "restart": "f2"}
    with tempfile.TemporaryDirectory() as folder, Display(folder, (900, 640)) as display:
        game = SeededGame(display, 5, **PLAIN | manner | {"level": list(level), "look": "dark"})
        options = "--games", given.games, "--json", "--no-record", *["--fast"] * given.fast
        run = run_seated(display, "play", *options, limit=30 * given.games)
        live, deals = game.verdicts(), game.deals()
    if run.outcomes != live:
        print(f"minebot's outcomes differ from the page's: {run.said[-3:]}")
    alone = [simulated(level, first, mines) for first, mines, _ in deals[: len(live)]]
    print(f"{len(live)} games: {live.count('won')} won live, {alone.count('won')} by the solver")
    print("live, solver:", dict(Counter(zip(live, alone, strict=True))))
    print("differing games:", [n + 1 for n in range(len(live)) if live[n] != alone[n]])
    print("games begun in a corner:", [n for n, deal in enumerate(deals, 1) if deal[0] == 0])
    print(f"lost on a safe cell: {run.summary['lost_on_safe']}; {run.seconds:.0f} s")


if __name__ == "__main__":
    main()
