import json
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minebot import Board, ImpossibleBoard, analyze
from minebot.board import Tile, cells_of
from minebot.solver.counting import tally
from minebot.solver.counting.totals import count, draw_layout, weigh, write_chances
from minebot.solver.counting.workspace import (
    COUNTED,
    IMPOSSIBLE,
    MINE,
    cell_at,
    checkpoint,
    load,
    open_cell,
    rollback,
    thread_workspace,
)
from minebot.solver.jit import kernel
from tests.support.positions import all_layouts, random_position

POSITIONS = Path(__file__).parents[1] / "data" / "positions" / "probabilities.jsonl"
REFERENCES = [json.loads(line) for line in POSITIONS.read_text().splitlines()]


@pytest.mark.parametrize("reference", REFERENCES, ids=lambda reference: reference["id"])
def test_probabilities_match_two_other_engines(reference):
    analysis = analyze(Board.from_rows(reference["rows"], reference["mines"]))
    assert analysis.exact
    np.testing.assert_allclose(analysis.probabilities, np.array(reference["p"], float), atol=1e-9)


@st.composite
def small_boards(draw):
    """With every kind of tile, and now and then a wrong digit or total."""
    width, height = draw(st.integers(1, 5)), draw(st.integers(1, 3))
    seed, mines = draw(st.integers(0, 10**6)), draw(st.integers(0, width * height // 2))
    board, mined = random_position(seed, width, height, mines, 0.5)
    tiles = board.tiles.copy()
    for _ in range(draw(st.integers(0, 3))):
        cell = draw(st.integers(0, height - 1)), draw(st.integers(0, width - 1))
        truthful = [Tile.MINE, Tile.RED, Tile.BLUE] if mined[cell] else [Tile.WRONG_FLAG]
        tiles[cell] = draw(
            st.sampled_from([Tile.FLAG, Tile.QUESTION, Tile.UNREADABLE, 2, *truthful])
        )
    return Board(tiles, draw(st.sampled_from([mines, mines, None, min(mines + 1, tiles.size)])))


@settings(max_examples=400)
@given(small_boards())
def test_chances_and_proofs_match_enumeration(board):
    layouts = all_layouts(board)
    if not layouts:
        with pytest.raises(ImpossibleBoard):
            analyze(board)
        return
    analysis = analyze(board, strategy="safest")
    odds = 1 if board.mine_count is not None else 0.25
    total = sum(odds ** len(mines) for mines in layouts)
    covered = cells_of(board.covered)
    for cell in covered:
        expected = sum(odds ** len(mines) for mines in layouts if cell in mines) / total
        assert analysis.probabilities[cell] == pytest.approx(expected, abs=1e-12)
    assert analysis.safe == [c for c in covered if all(c not in mines for mines in layouts)]
    assert analysis.mines == [c for c in covered if all(c in mines for mines in layouts)]
    assert analysis.move in (set(covered) - set(analysis.mines) or {None})


def test_the_total_alone_proves_cells():
    assert analyze(Board.from_text("4x1x1\n.1..")).safe == [(0, 3)]
    assert analyze(Board.from_text("4x1x2\n.1..")).mines == [(0, 3)]


def test_an_assumed_total_weights_but_proves_nothing():
    analysis = analyze(Board(Board.from_text(".1..").tiles, assumed_mines=1))
    assert analysis.safe == []
    assert 0 < analysis.probabilities[0, 3] < 1e-6
    assert analysis.move == (0, 3)
    assert analysis.win_chance is None


@pytest.mark.parametrize("assumed", [-5, 0, 4, 99])
def test_an_assumed_total_that_cannot_fit_gives_way_to_a_density(assumed):
    analysis = analyze(Board(Board.from_text(".1..").tiles, assumed_mines=assumed))
    assert analysis.assumed_density is not None
    assert analysis.probabilities[0, 0] == pytest.approx(0.5)


def test_only_the_clues_that_clash_are_named():
    with pytest.raises(
        ImpossibleBoard, match="the 1 at row 1, column 1 and the 3 at row 2"
    ) as error:
        analyze(Board.from_text("1.....1\n3......\n1....2."))
    assert error.value.clues == ((0, 0), (1, 0))


def test_a_wrong_total_is_blamed():
    with pytest.raises(ImpossibleBoard, match="total of 9 mines"):
        analyze(Board.from_text("4x3x9\n01..\n01..\n01.."))


def _assert_sound(analysis, mined):
    assert not any(mined[cell] for cell in analysis.safe)
    assert all(mined[cell] for cell in analysis.mines)
    assert np.isfinite(analysis.probabilities[analysis.board.covered]).all()


@pytest.mark.slow
def test_a_tangle_too_large_to_count_gets_sound_estimates():
    board, mined = random_position(1, 200, 200, 9000, 0.35)
    analysis = analyze(board)
    assert not analysis.exact
    _assert_sound(analysis, mined)
    assert len(analysis.safe) > 1000
    doubtful = board.covered & (analysis.probabilities > 0.7) & (analysis.probabilities < 0.9)
    assert mined[doubtful].mean() == pytest.approx(0.8, abs=0.07)


def test_a_total_below_the_proved_mines_is_refused_even_in_such_a_tangle():
    board, _ = random_position(1, 50, 50, 750, 0.3)
    with pytest.raises(ImpossibleBoard, match="total of 5 mines"):
        analyze(Board(board.tiles, 5))


def test_a_tangle_that_yields_only_in_another_order_is_counted():
    board, mined = random_position(1, 100, 100, 2200, 0.22)
    analysis = analyze(board)
    assert analysis.exact
    _assert_sound(analysis, mined)
    assert np.nansum(analysis.probabilities) == pytest.approx(2200)


def test_a_clash_is_found_inside_such_a_tangle():
    board, _ = random_position(1, 60, 60, 1200, 0.3)
    tiles = board.tiles.copy()
    tiles[49:53, 49:54] = Tile.COVERED
    tiles[50, 50], tiles[50, 51] = 6, 1
    with pytest.raises(ImpossibleBoard) as error:
        analyze(Board(tiles, 1200))
    assert all(abs(row - 50) + abs(column - 50) < 12 for row, column in error.value.clues)


@pytest.mark.parametrize("spare", [0, 1, 700])
def test_weights_far_below_the_range_of_a_float_stay_exact(spare):
    """Each pair of 1s holds one mine in 3 ways, or two in 25. The total forces most to one."""
    pair = Board.from_text(".....\n.1.1.\n.....").tiles
    pairs = 60 * 40
    board = Board(np.tile(pair, (60, 40)), pairs + spare)
    analysis = analyze(board, strategy="safest")
    assert analysis.exact
    assert analysis.probabilities[0, 0] == pytest.approx(spare / pairs / 5, rel=1e-8)
    assert len(analysis.safe) == (0 if spare else 10 * pairs)


@kernel
def _suppose_and_return(space, tiles, mines, row, column, digit, chances):
    work = space[0]
    load(work, tiles, mines)
    count(work)
    mark = checkpoint(work)
    status = IMPOSSIBLE
    if work.state[cell_at(work, row, column)] != MINE:
        open_cell(work, cell_at(work, row, column), digit)
        status = count(work)
    write_chances(work, chances[0])
    log_layouts = work.log_layouts
    rollback(work, mark)
    count(work)
    write_chances(work, chances[1])
    return status, log_layouts


@pytest.mark.parametrize("seed", range(20))
def test_a_supposition_equals_a_fresh_count_and_leaves_no_trace(seed):
    board, _ = random_position(seed, 14, 10, 30, 0.25)
    before, chances = tally(board.tiles, 30), np.empty((2, 10, 14))
    for cell in cells_of(board.covered)[::7]:
        for digit in range(4):
            tiles = board.tiles.copy()
            status, log_layouts = _suppose_and_return(
                thread_workspace(), tiles, 30, *cell, digit, chances
            )
            tiles[cell] = digit
            fresh = tally(tiles, 30)
            assert status == fresh.status
            assert np.allclose(chances[1], before.chances, atol=1e-12)
            if status == COUNTED:
                assert np.allclose(chances[0], fresh.chances, atol=1e-12)
                assert log_layouts == pytest.approx(fresh.log_layouts)


@kernel
def _draw(space, tiles, mines, layouts):
    work = space[0]
    load(work, tiles, mines)
    weigh(work)
    work.random = 1
    for index in range(len(layouts)):
        draw_layout(work, layouts[index])


def test_drawn_layouts_are_uniform():
    board = Board.from_text("9x2x5\n.1.2..1..\n.........")
    layouts = all_layouts(board)
    drawn = np.zeros((100 * len(layouts), 4 * 11), np.int8)
    _draw(thread_workspace(), board.tiles.copy(), 5, drawn)
    masks = drawn.reshape(-1, 4, 11)[:, 1:-1, 1:-1].astype(bool)
    seen = Counter(frozenset(cells_of(mask)) for mask in masks)
    assert set(seen) == set(layouts)
    chi_squared = sum((count - 100) ** 2 / 100 for count in seen.values())
    assert chi_squared < len(layouts) + 4 * math.sqrt(2 * len(layouts))
