"""How well a skin learnt from three unlabelled pictures reads other pictures of its game.

python -m benchmarks.learn_pictures random [--skins 100]
python -m benchmarks.learn_pictures screens [--folder ../shared/screens]
"""

from __future__ import annotations

import argparse
import json
import random
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from benchmarks.random_skins import RandomSkin, position
from minebot.board import SYMBOLS, Board, Tile
from minebot.calibration.from_screenshots import learn_from_pictures
from minebot.core.geometry import Frame
from minebot.core.images import load_picture
from minebot.errors import MinebotError
from minebot.eyes import SearchOptions, read_picture
from minebot.rules import LEVELS
from minebot.skins.model import Skin

MOST_UNREADABLE = 0.05
Exam = tuple[Frame, Board]


@dataclass
class Score:
    cells: int = 0
    unreadable: int = 0
    worst: float = 0
    """The largest share of unreadable cells in one picture."""
    faults: tuple[str, ...] = ()
    seconds: float = 0

    @property
    def passes(self) -> bool:
        return not self.faults and self.worst <= MOST_UNREADABLE

    def __str__(self) -> str:
        return (
            f"{'pass' if self.passes else 'FAIL'}  {self.unreadable} of {self.cells} unreadable,"
            f" worst picture {self.worst:.1%}, {self.seconds:.1f} s  {'; '.join(self.faults)}"
        )


def examine(lessons: Sequence[Frame], exams: Sequence[Exam]) -> Score:
    began = time.process_time()
    try:
        pictures = {f"picture {at}": frame for at, frame in enumerate(lessons, 1)}
        skin = learn_from_pictures(Skin.blank("learnt"), pictures)
    except MinebotError as error:
        return Score(faults=(str(error).partition(":")[0],))
    score = Score(seconds=time.process_time() - began)
    for number, (frame, truth) in enumerate(exams, 1):
        try:
            seen = read_picture(frame, SearchOptions([skin], may_guess=False)).board
        except MinebotError:
            seen = None
        if seen is None or seen.tiles.shape != truth.tiles.shape:
            score.faults += (f"no whole board in exam {number}",)
            continue
        unreadable = seen.showing(Tile.UNREADABLE)
        wrong = ~unreadable & (seen.tiles != truth.tiles)
        pairs = zip(truth.tiles[wrong], seen.tiles[wrong], strict=True)
        score.faults += tuple({f"{SYMBOLS[was]} read as {SYMBOLS[read]}" for was, read in pairs})
        score.cells += unreadable.size
        score.unreadable += int(unreadable.sum())
        score.worst = max(score.worst, float(unreadable.mean()))
    return score


def examine_random(seed: int, fonts: Sequence[str] = (), zooms: Sequence[float] = (1, 1)) -> Score:
    """Learn a fresh, a mid-game and a lost board in any order; read two other positions."""
    skin, lot = RandomSkin.from_seed(seed, fonts), random.Random(seed)
    beginner, intermediate, expert = LEVELS.values()
    lessons = [
        skin.screenshot(position(beginner, seed, 0), lot.choice([1, 1.25]))[0],
        skin.screenshot(position(intermediate, seed, 0.55))[0],
        skin.screenshot(position(intermediate, seed + 1000, 0.4, lost=True))[0],
    ]
    lot.shuffle(lessons)
    boards = position(intermediate, seed + 2000, 0.7), position(expert, seed + 3000, 0.45)
    exams = [
        (skin.screenshot(board, max(zoom, 12 / skin.pitch))[0], board)
        for board, zoom in zip(boards, zooms, strict=True)
    ]
    return examine(lessons, exams)


def examine_folder(folder: Path, zooms: Sequence[float]) -> dict[str, Score]:
    """For each mid-game picture as the one to learn from, the score on the others."""
    files = sorted(folder.glob("*.png"))
    states = {file: json.loads(file.with_suffix(".json").read_text())["state"] for file in files}
    lost = next(file for file in files if states[file] == "lost")
    middles = [file for file in files[1:] if states[file] == "playing"]
    scores = {}
    for middle in middles:
        exams = [
            (_zoomed(load_picture(file), zoom), truth)
            for file in middles
            for truth in [Board.from_text(file.with_suffix(".txt").read_text())]
            for zoom in zooms
            if (file != middle or zoom != 1) and zoom * _pitch(file, truth) >= 12
        ]
        lessons = [load_picture(file) for file in (lost, files[0], middle)]
        scores[middle.stem] = examine(lessons, exams)
    return scores


def installed_fonts() -> list[str]:
    """Fonts with ordinary digits. None of them is known to the learner."""
    if not shutil.which("fc-list"):
        return []
    files = subprocess.check_output(["fc-list", "-f", "%{file}\n", ":lang=en"], text=True)
    return sorted({file for file in files.splitlines() if file.endswith((".ttf", ".otf"))})


def _pitch(file: Path, board: Board) -> float:
    return float(json.loads(file.with_suffix(".json").read_text())["box"][2] / board.width)


def _zoomed(frame: Frame, zoom: float) -> Frame:
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    return Frame(np.asarray(cv2.resize(frame.pixels, None, fx=zoom, fy=zoom, interpolation=method)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", choices=["random", "screens"])
    parser.add_argument("--skins", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--folder", type=Path, default=Path("../shared/screens"))
    parser.add_argument("--zoomed", action="store_true", help="read at half and at double size")
    options = parser.parse_args()
    scores = []
    if options.source == "random":
        fonts = installed_fonts()
        for seed in range(options.seed, options.seed + options.skins):
            scores.append(examine_random(seed, fonts, (2, 0.5) if options.zoomed else (1, 1)))
            print(f"skin {seed:<4} {scores[-1]}", flush=True)
    elif not options.folder.is_dir():
        parser.exit(message=f"{options.folder} is absent: this check needs its screenshots.\n")
    else:
        for folder in sorted({file.parent for file in options.folder.glob("*/*.json")}):
            for name, score in examine_folder(folder, (0.5, 2) if options.zoomed else (1,)).items():
                scores.append(score)
                print(f"{folder.name:<20} {name:<18} {score}", flush=True)
    print(f"{sum(score.passes for score in scores)} of {len(scores)} pass.")


if __name__ == "__main__":
    main()
