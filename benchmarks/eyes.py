"""How quickly and how exactly the shipped skins read.

python -m benchmarks.eyes speed
python -m benchmarks.eyes screens [--folder ../shared/screens] [--seed 0]
python -m benchmarks.eyes cuts [--folder ../shared/screens] [--seed 0]
"""

from __future__ import annotations

import argparse
import contextlib
import time
from collections import Counter
from collections.abc import Callable
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from minebot.board import SIDES, Tile, cells_of
from minebot.core.geometry import Box, Frame
from minebot.core.images import load_picture
from minebot.errors import MinebotError
from minebot.eyes import SearchOptions, SeveralBoards, find_board
from minebot.game.table import Table
from minebot.rules import LEVELS, Classic
from scripts.labelled_pictures import Labelled, load_labelled
from tests.support.screens import (
    SCREENS,
    as_jpeg,
    clutter,
    cut_off,
    pasted,
    rescaled,
    screen,
    shipped,
)


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    with contextlib.suppress(SeveralBoards):  # the clutter may hold a grid that passes for one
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
        times = [
            [milliseconds(find_board, frame, SearchOptions(skins)) for _ in range(2)]
            for frame in screens
        ]
        for when, each in zip(("first", "again"), zip(*times, strict=True), strict=True):
            report(f"Find a board on a {name} 1920x1080 screen, {when}", list(each))
    for size in (16, 32):
        table = Table(LEVELS["expert"], Classic("opening"), seed=1, cell_size=size)
        view = find_board(Frame(table.draw()), SearchOptions(skins))
        table.click(*table.grid.centre((8, 15)))
        changed, still = [], []
        while table.state == "playing":
            frame = Frame(table.draw()).crop(view.area)
            changed.append(milliseconds(view.read, frame))
            still.append(milliseconds(view.read, frame))
            safe = cells_of(table.board.covered & ~table.session.game.field.mines)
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
        reading = find_board(frame, SearchOptions(shipped().values())).read(frame)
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


def labelled_files(folder: Path) -> list[Path]:
    files = [file.with_suffix(".png") for file in sorted(folder.glob("*/*.json"))]
    if not files:
        raise SystemExit(f"There are no labelled screenshots in {folder}: nothing was measured.")
    return files


def screens(folder: Path, seed: int) -> None:
    files = labelled_files(folder)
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
            find_board(load_picture(file), SearchOptions(shipped().values()))
            print(f"{file.stem}: NOT refused")
        except MinebotError as error:
            print(f"{file.stem}: {str(error)[:70]}")


def cuts(folder: Path, seed: int) -> None:
    """Cut a side off each board, by the screen's edge or by a window, and see it refused."""
    rng = np.random.default_rng(seed)
    tallies = {by: Counter[str]({"read as smaller": 0}) for by in ("screen", "window")}
    for file in labelled_files(folder):
        frame, grid, board, _ = load_labelled(file)
        for by, on_a_line in product(tallies, (True, False)):
            side = SIDES[rng.integers(4)]
            cells = rng.uniform(1, (grid.columns if side in ("left", "right") else grid.rows) / 2)
            cells = round(cells) if on_a_line else cells
            colour = rng.choice([0, 40, 128, 192, 240, 255]) if by == "window" else None
            shown = cut_off(frame, grid, side, cells, colour).crop(grid.box.grown(150))
            try:
                size = "{1}x{0}".format(
                    *find_board(shown, SearchOptions(shipped().values())).grid.shape
                )
            except MinebotError:
                size = None
            tallies[by]["read as smaller" if size else "refused"] += 1
            if size:
                print(
                    f"  {file.parent.name}/{file.stem}, {board.width}x{board.height} less"
                    f" {cells:.1f} at the {side} by the {by} ({colour}): read as {size}"
                )
    for by, tally in tallies.items():
        print(f"Cut by the {by}: {dict(tally)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "screens", "cuts"])
    parser.add_argument("--folder", type=Path, default=Path("../shared/screens"))
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    cv2.setNumThreads(1)
    if given.what == "speed":
        speed()
    else:
        {"screens": screens, "cuts": cuts}[given.what](given.folder, given.seed)


if __name__ == "__main__":
    main()
