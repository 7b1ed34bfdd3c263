import random
from collections import Counter

import numpy as np
import pytest
from ortools.sat.python import cp_model

from minebot.board import Board, Tile, cells_of, count_around
from minebot.brain import analyze
from minebot.errors import BoardError
from minebot.solver.explain import explain, explain_guess, percent
from minebot.solver.explain.proofs import prove


def fits(board, clues, cell, mine, with_total):
    """Whether some layout fits just these clues, by a solver that shares no code with ours."""
    model = cp_model.CpModel()
    unknown = {place: model.new_bool_var("") for place in cells_of(board.covered)}
    for clue in clues:
        around = list(board.neighbours(clue))
        need = int(board.tiles[clue]) - sum(int(board.shown_mines[place]) for place in around)
        model.add(sum(unknown[place] for place in around if place in unknown) == need)
    if with_total:
        model.add(sum(unknown.values()) == board.mine_count - int(board.shown_mines.sum()))
    model.add(unknown[cell] == mine)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    return solver.solve(model) != cp_model.INFEASIBLE


def scattered_board(seed):
    chance = np.random.default_rng(seed)
    mines = chance.random((6, 7)) < 0.25
    opened = ~mines & (chance.random(mines.shape) < chance.uniform(0.3, 0.8))
    tiles = np.where(opened, count_around(mines), Tile.COVERED)
    tiles[mines & (chance.random(mines.shape) < 0.1)] = Tile.RED
    tiles[~opened & (chance.random(mines.shape) < 0.1)] = Tile.FLAG
    return Board(tiles, int(mines.sum()))


def test_the_cited_clues_prove_the_cell_on_their_own():
    kinds = Counter()
    for seed in range(60):
        board = scattered_board(seed)
        analysis = analyze(board)
        for cell in analysis.safe + analysis.mines:
            mine = cell in analysis.mines
            reason = prove(board, cell, mine)
            kinds[reason.kind] += 1
            if kinds[reason.kind] > 80:
                continue
            assert not fits(board, reason.clues, cell, not mine, reason.kind == "total"), reason
            if reason.kind == "total":
                assert fits(board, reason.clues, cell, not mine, with_total=False), reason
            elif reason.kind in ("contradiction", "set"):
                spare = random.Random(seed).choice(reason.clues)
                assert fits(board, set(reason.clues) - {spare}, cell, not mine, False), reason
    assert set(kinds) == {"one clue", "two clues", "chain", "contradiction", "set", "total"}


@pytest.mark.parametrize(
    ("text", "cell", "mine", "kind", "words"),
    [
        ("1.", (0, 1), True, "one clue", "the 1 at row 1, column 1 needs 1 mine and has only"),
        ("R1.", (0, 2), False, "one clue", "already touches its mine"),
        ("1F1.", (0, 3), False, "two clues", "its mine, proved by the 1 at row 1, column 1"),
        ("11X\n...", (1, 2), False, "two clues", "puts 1 mine in the cells it shares"),
        ("X12X\n....", (1, 3), True, "two clues", "can share only 1 mine with the 1"),
        ("4x1x1\n1...", (0, 3), False, "total", "use up the total of 1 mine"),
        ("4x1x3\n1...", (0, 3), True, "total", "every cell away from the clues"),
    ],
)
def test_the_simplest_argument_is_chosen(text, cell, mine, kind, words):
    reason = prove(Board.from_text(text), cell, mine)
    assert reason.kind == kind
    assert words in reason.text


def test_a_proof_that_spans_a_huge_board_still_cites_enough():
    # Mines alternate along the strip, so its far end is settled only by its near end.
    rows = ["".join("." if column % 2 else "1" for column in range(199))]
    rows[0] = "0" + rows[0][1:-1] + "."
    reason = prove(Board.from_rows(rows), (0, 197), mine=False)
    assert len(reason.clues) == 99


def test_a_guess_names_its_risk_its_rivals_and_why_it_beats_a_safer_cell():
    board = Board.from_text("...")
    odds = np.array([[0.1, 0.2, 0.3]])
    reason = explain_guess(board, (0, 1), odds, {(0, 1): 0.7, (0, 0): 0.6})
    assert reason.text == (
        "Nothing is proved safe, so guess row 1, column 2: a risk of 20%. It beats the safer "
        "row 1, column 1 (10%) because its chance to win is 70%, against 60%. "
        "Runners-up: row 1, column 1 (10%) and row 1, column 3 (30%)."
    )


def test_any_cell_can_be_asked_about():
    board = Board.from_text("1.\n.!")
    odds = np.full((2, 2), 1 / 3)
    assert "33.3%" in explain(board, (0, 1), odds, [], []).text
    assert "is open" in explain(board, (0, 0), odds, [], []).text
    assert "could not be read" in explain(board, (1, 1), odds, [], []).text
    with pytest.raises(BoardError, match="off the board"):
        explain(board, (2, 0), odds, [], [])


def test_a_mere_chance_never_reads_as_certain():
    assert [percent(p) for p in (0, 0.0004, 0.5, 0.9996)] == [
        "under 0.1%",
        "under 0.1%",
        "50%",
        "over 99.9%",
    ]
