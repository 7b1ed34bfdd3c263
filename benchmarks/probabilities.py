"""Time the probabilities beside ms_toollib on the shared positions, and check that they match.

python -m benchmarks.probabilities [FILE]
"""

import json
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

import click
import ms_toollib
import numpy as np

from minebot import Board, analyze

SHARED = Path(__file__).parents[2] / "shared" / "positions" / "probabilities.jsonl"
SELECTION = Path(__file__).parents[1] / "tests" / "data" / "positions" / "probabilities.jsonl"
COMPARED = "beginner", "intermediate", "expert", "dense16", "big50"
"""ms_toollib cannot be interrupted, so it is not given the largest and the hardest kinds."""


def least_ms(function, repeats: int) -> float:
    """The best of several runs, which leaves out what other programs take."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        function()
        times.append(time.perf_counter() - started)
    return 1000 * min(times)


def probabilities(board: Board) -> np.ndarray:
    return analyze(board).probabilities


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default=SHARED)
def main(file: Path) -> None:
    if not file.exists():
        print(f"{file} is absent: using the small selection in the tests.")
        file = SELECTION
    ours, theirs, sizes, error = defaultdict(list), defaultdict(list), {}, 0.0
    for line in file.read_text().splitlines():
        position = json.loads(line)
        board, kind = Board.from_rows(position["rows"], position["mines"]), position["kind"]
        error = max(error, np.nanmax(abs(probabilities(board) - np.array(position["p"], float))))
        sizes[kind] = f"{board.width}x{board.height}"
        ours[kind].append(least_ms(partial(probabilities, board), 7))
        if kind in COMPARED:
            grid = np.where(board.opened, board.tiles, 10).tolist()
            theirs[kind].append(
                least_ms(partial(ms_toollib.cal_probability_onboard, grid, board.mine_count), 3)
            )
    print("| Kind | Size | Positions | Median ms | Most ms | ms_toollib median ms | Ratio |")
    print("|---|---|---|---|---|---|---|")
    for kind, times in ours.items():
        rival = "- | -"
        if theirs[kind]:
            rival = f"{median(theirs[kind]):.3f} | {median(theirs[kind]) / median(times):.0f}x"
        spread = f"{median(times):.3f} | {max(times):.3f}"
        print(f"| {kind} | {sizes[kind]} | {len(times)} | {spread} | {rival} |")
    print(f"Largest difference from the reference: {error:.1e}")


if __name__ == "__main__":
    main()
