"""How quickly and how exactly the shipped skins read.

python -m benchmarks.eyes speed
python -m benchmarks.eyes screens [--folder ../shared/screens] [--seed 0]
"""

from __future__ import annotations

import argparse
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from minebot.board import Tile, cells_of
from minebot.errors import MinebotError
from minebot.eyes import find_boards, the_board
from minebot.game.table import Table
from minebot.geometry import Box, Frame
from minebot.rules import LEVELS, Classic
from minebot.vision.pictures import load_picture
from scripts.labelled_pictures import Labelled, load_labelled
from tests.support.screens import SCREENS, as_jpeg, clutter, pasted, rescaled, screen, shipped


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - started)


def report(what: str, times: list[float]) -> None:
    median, high = np.percentile(times, [50, 95])
    print(f"{what}: median {median:.2f} ms, 95% {high:.2f} ms, most {max(times):.2f} ms")


def speed() -> None:
    skins = list(shipped().values())
    plain = Frame(np.full((1080, 1920, 3), (90, 60, 30), np.uint8))
    for name, desktop in (("plain", lambda _: plain), ("busy", clutter)):
        screens = (
            pasted(desktop(seed), screen(game).frame, 300, 20) for seed, game in enumerate(SCREENS)
        )
        times = [[milliseconds(find_boards, frame, skins) for _ in range(2)] for frame in screens]
        for when, each in zip(("first", "again"), zip(*times, strict=True), strict=True):
            report(f"Find a board on a {name} 1920x1080 screen, {when}", list(each))
    for size in (16, 32):
        table = Table(LEVELS["expert"], Classic("opening"), seed=1, cell_size=size)
        view = the_board(Frame(table.draw()), skins)
        table.click(*table.grid.centre((8, 15)))
        changed, still = [], []
        while table.state == "playing":
            frame = Frame(table.draw()).crop(view.area)
            changed.append(milliseconds(view.read, frame))
            still.append(milliseconds(view.read, frame))
            safe = cells_of(table.board.covered & ~table.sitting.game.field.mines)
            table.click(*table.grid.centre(safe[0]))
        report(f"Re-read an expert board of {size} px cells after a click", changed)
        report(f"Re-read an expert board of {size} px cells unchanged", still)


def window_of(labelled: Labelled) -> Frame:
    """The game's window, without the black desktop around it."""
    lit = Box(*cv2.boundingRect(labelled.frame.pixels.max(axis=2)))
    return Frame(labelled.frame.crop(lit).pixels)


def on_clutter(window: Frame, rng: np.random.Generator) -> Frame:
    size = max(window.box.width + 100, 1920), max(window.box.height + 100, 1080)
    left, top = rng.integers(size[0] - window.box.width), rng.integers(size[1] - window.box.height)
    return pasted(clutter(int(rng.integers(10**6)), *size), window, left, top)


def score(name: str, frame: Frame, labelled: Labelled, tally: Counter[str]) -> None:
    tally["pictures"] += 1
    try:
        reading = the_board(frame, shipped().values()).read(frame)
    except MinebotError as error:
        print(f"  {name}: {error}")
        return
    board, truth = reading.board, labelled.board
    if (board.rows, reading.state) == (truth.rows, labelled.state):
        tally["exact"] += 1
    elif board.tiles.shape != truth.tiles.shape:
        tally["wrong size"] += 1
        print(f"  {name}: read as {board.width}x{board.height}")
    else:
        unreadable = board.showing(Tile.UNREADABLE)
        wrong = int(np.count_nonzero((board.tiles != truth.tiles) & ~unreadable))
        tally["wrong cells"] += wrong
        print(f"  {name}: {wrong} wrong, {unreadable.sum()} unreadable, {reading.state}")
    if board.mine_count is not None:
        tally["right totals" if board.mine_count == truth.mine_count else "wrong totals"] += 1


def screens(folder: Path, seed: int) -> None:
    files = [file.with_suffix(".png") for file in sorted(folder.glob("*/*.json"))]
    if not files:
        print(f"There are no labelled screenshots in {folder}, so nothing was measured.")
        return
    rng = np.random.default_rng(seed)
    trials: dict[str, Callable[[Frame], Frame]] = {
        "As captured": lambda window: window,
        "JPEG at quality 75": lambda window: as_jpeg(window, 75),
        "0.8x on clutter": lambda window: on_clutter(rescaled(window, 0.8), rng),
        "0.8x to 2x on clutter": lambda window: on_clutter(
            rescaled(window, rng.uniform(0.8, 2)), rng
        ),
    }
    for trial, alter in trials.items():
        tally: Counter[str] = Counter({"wrong cells": 0, "wrong totals": 0})
        for file in files:
            labelled = load_labelled(file)
            score(f"{file.parent.name}/{file.stem}", alter(window_of(labelled)), labelled, tally)
        print(f"{trial}: {dict(tally)}", flush=True)
    for file in sorted(folder.glob("obscured/*.png")):
        try:
            the_board(load_picture(file), shipped().values())
            print(f"{file.stem}: NOT refused")
        except MinebotError as error:
            print(f"{file.stem}: {str(error)[:70]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "screens"])
    parser.add_argument("--folder", type=Path, default=Path("../shared/screens"))
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    cv2.setNumThreads(1)
    if given.what == "speed":
        speed()
    else:
        screens(given.folder, given.seed)


if __name__ == "__main__":
    main()
