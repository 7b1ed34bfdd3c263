"""Reading pictures of games with no calibration and no options.

python -m benchmarks.first_sight FOLDER [NAME]... [--no-skins] [--released CHECKOUT]

Each NAME.png in FOLDER or below has its board in NAME.txt, where `!` allows anything. Totals come
from that text's header, or from the last column of the folder's SOURCES.md.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np

from minebot.board import Board, Tile
from minebot.core.images import load_picture
from minebot.errors import MinebotError
from minebot.eyes import SearchOptions, read_picture
from minebot.skins.store import pick_skins


def truths_in(folder: Path) -> dict[Path, Board | None]:
    """Each picture in a folder or below it, with its board if it has a label."""
    sources = "".join(file.read_text() for file in folder.glob("SOURCES.md"))
    totals = dict(re.findall(r"(?m)^\| (\S+) .* (\d+) \|$", sources))
    truths: dict[Path, Board | None] = {}
    for file in sorted(file for file in folder.rglob("*") if file.suffix in (".png", ".jpg")):
        label, truths[file] = file.with_suffix(".txt"), None
        if label.exists():
            board = Board.from_text(label.read_bytes().split(b"\nmines:\n")[0])
            truths[file] = Board(
                board.tiles, board.mine_count or int(totals.get(file.stem, 0)) or None
            )
    return truths


def judge(picture: Path, truth: Board | None, search: SearchOptions, tally: Counter[str]) -> str:
    try:
        seen = read_picture(load_picture(picture), search)
    except MinebotError as error:
        tally["refused" if truth else "refused, unlabelled"] += 1
        return f"refused: {str(error)[:90]}"
    board = seen.board
    about = f"{seen.skin.name} ({seen.skin.rules}) {board.width}x{board.height},"
    about += f" total {board.mine_count} ({board.assumed_mines})"
    about += f", open at {' '.join(board.open_sides)}" * bool(board.open_sides)
    if not truth:
        tally["read, unlabelled"] += 1
        return f"unlabelled {about}, {board.count(Tile.UNREADABLE)} unreadable"
    tally["with an open side"] += bool(board.open_sides)
    if board.mine_count is not None and truth.mine_count:
        tally["right totals" if board.mine_count == truth.mine_count else "WRONG totals"] += 1
    if board.tiles.shape != truth.tiles.shape:
        tally["WRONG size"] += 1
        return f"WRONG SIZE {about}, not {truth.width}x{truth.height}"
    differs = (board.tiles != truth.tiles) & ~truth.showing(Tile.UNREADABLE)
    wrong = differs & ~board.showing(Tile.UNREADABLE)
    verdict = (
        "WRONG cells" if wrong.any() else "with unreadable cells" if differs.any() else "exact"
    )
    tally[verdict] += 1
    slips = Counter(f"{truth.rows[r][c]}>{board.rows[r][c]}" for r, c in np.argwhere(differs))
    return f"{verdict} {about} {dict(slips) or ''}"


# Runs in either checkout, so it uses only the command line. The first picture warms it up.
_TIMER = """
import contextlib, io, sys, time
from minebot.cli import cli
for picture in sys.argv[1:2] + sys.argv[1:]:
    began, choice = time.process_time(), ["--board-number", "1"] * ("-two" in picture)
    with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(SystemExit):
        cli(["read", picture, *choice])
    print(time.process_time() - began)
"""


def read_seconds(checkout: Path, pictures: list[Path]) -> np.ndarray:
    command = [sys.executable, "-c", _TIMER, *(str(picture.resolve()) for picture in pictures)]
    env = os.environ | {"PYTHONPATH": str(checkout), "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=checkout, env=env, capture_output=True, check=True)
    return np.array(done.stdout.split()[1:], float)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="Only pictures whose path holds one of these.")
    parser.add_argument("--no-skins", action="store_true")
    parser.add_argument("--released", type=Path, help="Also time `minebot read` against this one.")
    given = parser.parse_args()
    truths = truths_in(given.folder)
    pictures = [file for file in truths if any(n in str(file) for n in given.names or [""])]
    if not pictures:
        raise SystemExit(f"There are no pictures in {given.folder}: nothing was measured.")
    skins, tally = [] if given.no_skins else pick_skins(None), Counter[str]()
    for picture in pictures:
        choice = 1 if "-two" in picture.stem else None
        began = time.process_time()
        line = judge(picture, truths[picture], SearchOptions(skins, choice=choice), tally)
        line = f"{time.process_time() - began:5.2f} s {picture.parent.name}/{picture.stem}: {line}"
        print(line, flush=True)
    print(dict(tally))
    if given.released:
        then, now = (read_seconds(each, pictures) for each in (given.released, Path.cwd()))
        print(
            f"CPU seconds of `read`: median {np.median(now):.2f}, released {np.median(then):.2f};"
            f" in all {now.sum():.1f}, released {then.sum():.1f}"
        )


if __name__ == "__main__":
    main()
