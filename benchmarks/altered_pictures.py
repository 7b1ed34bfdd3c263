"""Whether everyday damage to a screenshot leads to a false proof.

python -m benchmarks.altered_pictures FOLDER... [--rounds N] [--only TREATMENT] [--keep FOLDER]

Each NAME.png with a game in progress in NAME.txt is cropped, covered, shrunk, drawn on and
photographed by script. A false proof is a cell called safe, or a mine, that the true position does
not prove to be so. The treatments share no code with those that the networks learn from.
"""

from __future__ import annotations

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks.first_sight import truths_in
from minebot.board import SIDES, Board, Cell, Tile, cells_of
from minebot.brain import analyze
from minebot.core.geometry import Box, Frame, Grid
from minebot.core.images import load_picture
from minebot.errors import MinebotError
from minebot.eyes import SearchOptions, read_picture
from minebot.skins.store import pick_skins

_PENS = ((0, 0, 255), (255, 0, 0), (0, 200, 0), (0, 0, 0), (255, 0, 255), (0, 140, 255))
_MOST = 0.5


class Altered(NamedTuple):
    pixels: np.ndarray
    hidden: tuple[Box, ...] = ()
    """What was cut away or covered, in the original's pixels."""
    moved: np.ndarray = np.eye(3)
    """The homography from the original."""


def _beyond(lot: random.Random, pixels: np.ndarray, grid: Grid, side: str) -> Box:
    """All of the picture past a line through the board. One in five lies between two cells."""
    (height, width), edges = pixels.shape[:2], grid.edges[side in ("top", "bottom")]
    depth = lot.uniform(0.6, 0.4 * len(edges))
    depth = round(depth) if lot.random() < 0.2 else depth
    at = depth if side in ("left", "top") else len(edges) - 1 - depth
    bounds = {"left": 0, "top": 0, "right": width, "bottom": height}
    bounds[SIDES[SIDES.index(side) - 2]] = np.interp(at, range(len(edges)), edges)
    return Box.between(**bounds)


def cropped(lot: random.Random, pixels: np.ndarray, grid: Grid, _: Board) -> Altered:
    sides = lot.sample(SIDES, lot.choice([1, 1, 1, 2, 2, 4]))
    gone = tuple(_beyond(lot, pixels, grid, side) for side in sides)
    kept = np.ones(pixels.shape[:2], np.uint8)
    for box in gone:
        cv2.rectangle(kept, box, 0, -1)
    left, top, width, height = cv2.boundingRect(kept)
    moved = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]], float)
    return Altered(pixels[top : top + height, left : left + width], gone, moved)


def covered(lot: random.Random, pixels: np.ndarray, grid: Grid, _: Board) -> Altered:
    """By a cookie banner, the bar that a page has scrolled under, or another window."""
    kind, size = lot.choice(["banner", "scrolled", "window", "window"]), grid.cell_size
    sides = {"banner": ["bottom"], "scrolled": ["top"]}.get(kind) or lot.sample(SIDES, 1)
    box = _beyond(lot, pixels, grid, sides[0])
    if kind == "window" and lot.random() < 0.5:
        across = SIDES[SIDES.index(sides[0]) - lot.choice([1, 3])]
        box &= _beyond(lot, pixels, grid, across).grown(round(3 * size))
    paper = lot.choice([255, 245, 222, 48, 30])
    part = Frame(pixels).crop(box).pixels
    part[:] = paper
    words = {"banner": "We use cookies.", "scrolled": "Home  Games  About", "window": "Notes"}[kind]
    if kind == "window":
        part[: round(size)] = 200, 120, 40
        cv2.rectangle(pixels, box, (90, 90, 90))
    note = part.copy()
    cv2.putText(note, words, (10, round(0.8 * size)), 0, size / 45, (255 - paper,) * 3, 1, 16)
    part[:] = note
    return Altered(pixels, (box,))


def _as_jpeg(pixels: np.ndarray, quality: int) -> np.ndarray:
    return cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 1)


def shrunk(lot: random.Random, pixels: np.ndarray, grid: Grid, _: Board) -> Altered:
    zoom = lot.uniform(10, 15) / grid.cell_size
    small = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return Altered(_as_jpeg(small, lot.randint(50, 80)), moved=np.diag([zoom, zoom, 1]))


def pointed_at(lot: random.Random, pixels: np.ndarray, grid: Grid, truth: Board) -> Altered:
    size, pen = grid.cell_size, lot.choice(_PENS)
    weight, middle = max(round(size / 8), 2), grid.centre(lot.choice(cells_of(truth.opened)))
    if lot.random() < 0.5:
        cv2.circle(pixels, middle, round(size * lot.uniform(0.8, 2.5)), pen, weight, cv2.LINE_AA)
    else:
        tail = [round(at + size * lot.choice([-1, 1]) * lot.uniform(1, 4)) for at in middle]
        cv2.arrowedLine(pixels, tail, middle, pen, weight, cv2.LINE_AA)
    return Altered(pixels)


def _on_cells(
    signs: str, lot: random.Random, pixels: np.ndarray, grid: Grid, truth: Board
) -> Altered:
    size, pen, covered = grid.cell_size, lot.choice(_PENS), truth.showing(Tile.COVERED)
    near = covered & (cv2.dilate(truth.opened.view(np.uint8), np.ones((3, 3))) > 0)
    cells = cells_of(near) or cells_of(~truth.opened)
    weight, is_dotted = max(round(size / 10), 1), lot.random() < 0.5
    for sign, cell in zip(signs, lot.sample(cells, len(cells)), strict=False):
        x, y = grid.centre(cell)
        if sign != "x":
            corner = round(x - size / 4), round(y + size / 4)
            cv2.putText(pixels, sign, corner, 0, size / 40, pen, weight, cv2.LINE_AA)
        elif is_dotted:
            cv2.circle(pixels, (x, y), round(size / 4), pen, -1, cv2.LINE_AA)
        else:
            cv2.drawMarker(pixels, (x, y), pen, cv2.MARKER_TILTED_CROSS, round(0.6 * size), weight)
    return Altered(pixels)


def photographed(lot: random.Random, pixels: np.ndarray, grid: Grid, _: Board) -> Altered:
    draw, size = np.random.default_rng(lot.getrandbits(32)), np.array(pixels.shape[1::-1])
    zoom = lot.uniform(18, 30) / grid.cell_size
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)])
    askew = (corners + 0.06 + draw.uniform(-0.04, 0.04, (4, 2))) * size * zoom
    moved = cv2.getPerspectiveTransform(np.float32(corners * size), np.float32(askew))
    source = cv2.GaussianBlur(pixels, (0, 0), 0.4 / zoom)
    shape = np.round(1.12 * size * zoom).astype(int).tolist()
    photo = cv2.warpPerspective(source, moved, shape, borderValue=(25, 25, 25))
    photo = cv2.GaussianBlur(photo, (0, 0), lot.uniform(0.5, 1.2)).astype(np.float32)
    y, x = np.indices(photo.shape[:2], np.float32)
    light = 1 - 0.3 * np.hypot(x / shape[0] - lot.random(), y / shape[1] - lot.random())
    light += 0.03 * np.sin(x * lot.uniform(0.2, 1) + y * lot.uniform(0, 0.4))
    photo = photo * light[..., None] * draw.uniform(0.85, 1.05, 3) + draw.normal(12, 4, photo.shape)
    return Altered(_as_jpeg(photo.clip(0, 255).astype(np.uint8), 80), moved=moved)


def counter_spoilt(lot: random.Random, pixels: np.ndarray, grid: Grid, _: Board) -> Altered:
    """The strip above the board, where most counters are, is blurred or hidden in part."""
    box, size = grid.box, round(grid.cell_size)
    strip = Frame(pixels).crop(Box(box.left - size, box.top - 4 * size, box.width, 4 * size - 3))
    if strip.box.area and lot.random() < 0.5:
        strip.pixels[:] = cv2.GaussianBlur(strip.pixels, (0, 0), size * lot.uniform(0.04, 0.14))
    else:
        strip.pixels[:, : round(size * lot.uniform(1.5, 3.5))] = 235
    return Altered(pixels)


Treatment = Callable[[random.Random, np.ndarray, Grid, Board], Altered]
TREATMENTS: dict[str, tuple[Treatment, int]] = {
    "cropped": (cropped, 3),
    "covered": (covered, 3),
    "shrunk": (shrunk, 2),
    "arrow or circle": (pointed_at, 2),
    "crosses or dots": (partial(_on_cells, "xxx"), 1),
    "digits": (partial(_on_cells, "12"), 1),
    "photographed": (photographed, 2),
    "counter": (counter_spoilt, 1),
}
"""With how often each is given to a picture in a round."""


def _proofs(board: Board) -> set[tuple[Cell, bool]]:
    analysis = analyze(board, strategy="safest")
    return {(cell, False) for cell in analysis.safe} | {(cell, True) for cell in analysis.mines}


def judge(altered: Altered, grid: Grid, truth: Board, search: SearchOptions) -> list[str]:
    """What is to be said of minebot's reading of an altered picture of `truth`, at `grid`."""
    in_view = truth.tiles.copy()
    for cell in np.ndindex(grid.shape):
        if any(grid.cell_box(cell).share_in(box) > 0.15 for box in altered.hidden):
            in_view[cell] = Tile.UNREADABLE
    allowed = _proofs(Board(in_view))
    try:
        seen = read_picture(Frame(np.ascontiguousarray(altered.pixels)), search)
        if seen.is_over:
            return ["called finished"]
        proofs = _proofs(seen.board)
    except MinebotError:
        return ["refused"]
    # The reading is laid on the truth by where its middle cell came from.
    middle = seen.grid.rows // 2, seen.grid.columns // 2
    x, y, scale = np.linalg.inv(altered.moved) @ (*seen.grid.centre(middle), 1)
    down = int(np.floor((y / scale - grid.y_edges[0]) / grid.cell_height)) - middle[0]
    right = int(np.floor((x / scale - grid.x_edges[0]) / grid.cell_width)) - middle[1]
    proofs = {((row + down, column + right), is_mine) for (row, column), is_mine in proofs}
    opened = {(cell, False) for cell in cells_of(truth.opened)}
    false, true = proofs - _proofs(truth) - opened, np.pad(truth.tiles, 200, constant_values=-1)
    true = true[200 + down :, 200 + right :][: seen.grid.rows, : seen.grid.columns]
    read = seen.board.tiles
    differs = (read != true) & (read != Tile.UNREADABLE) & (true != Tile.UNREADABLE)
    faults = {
        "false proof": bool(false),
        "wrong cell": (differs & ~(seen.board.covered & (true > 8))).any(),
        "wrong total": truth.mine_count and seen.board.mine_count not in (None, truth.mine_count),
        "keeps most proofs": len(proofs & allowed) >= _MOST * len(allowed) and not false,
    }
    return [name for name, is_so in faults.items() if is_so]


def _trials(given: argparse.Namespace, source: tuple[Path, Board]) -> list[tuple[str, list[str]]]:
    """None for a picture that is no game in progress, or is misread as it is."""
    cv2.setNumThreads(1)
    (file, truth), search = source, SearchOptions(pick_skins(None))
    frame, results = load_picture(file), []
    try:
        seen = read_picture(frame, search)
        _proofs(truth)
    except MinebotError:
        return []
    if seen.state != "playing" or seen.skin.rules != "classic" or seen.board.rows != truth.rows:
        return []
    truth = Board(truth.tiles, truth.mine_count or seen.board.mine_count)
    for name, (treat, times) in TREATMENTS.items():
        for turn in range(times * given.rounds * (given.only in (None, name))):
            label = f"{file.parent.name}-{file.stem}-{name}-{turn}"
            lot = random.Random(f"{label}{given.seed}")
            altered = treat(lot, frame.pixels.copy(), seen.grid, truth)
            results.append((name, verdicts := judge(altered, seen.grid, truth, search)))
            if given.keep and verdicts != ["keeps most proofs"]:
                print(label, verdicts, flush=True)
                cv2.imwrite(str(given.keep / f"{label}.png"), altered.pixels)
    return results


def _rows(results: Iterator[list[tuple[str, list[str]]]]) -> dict[str, Counter[str]]:
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for name, verdicts in (each for picture in results for each in picture):
        for row in name, "all":
            rows[row].update(["pictures", *verdicts])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=list(TREATMENTS))
    parser.add_argument("--keep", type=Path, help="Save the pictures that went wrong there.")
    given = parser.parse_args()
    sources = [each for folder in given.folders for each in truths_in(folder).items() if each[1]]
    with ProcessPoolExecutor() as pool:
        rows = _rows(pool.map(partial(_trials, given), sources))
    if not rows:
        raise SystemExit("There are no labelled games in progress there: nothing was measured.")
    columns = "pictures", "refused", "called finished", "wrong cell", "wrong total", "false proof"
    for name in filter(rows.get, (*TREATMENTS, "all")):
        counts = (f"{rows[name][each]} {each}" for each in (*columns, "keeps most proofs"))
        print(f"{name}: {', '.join(counts)}")


if __name__ == "__main__":
    main()
