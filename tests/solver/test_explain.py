import re
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest

from minebot.board import Board, Tile, cells_of, count_around
from minebot.brain import analyze
from minebot.errors import BoardError
from minebot.solver.explain import easiest, percent
from tests.support.positions import all_layouts, random_position, wins_by_move


def fits(board, clues, cell, mine, with_total):
    """Whether some layout fits just these clues, by a solver that shares no code with ours."""
    around = [set(board.neighbours(clue)) for clue in clues]
    needs = [
        int(board.tiles[clue]) - sum(int(board.shown_mines[place]) for place in places)
        for clue, places in zip(clues, around, strict=True)
    ]
    if with_total:
        around.append(set(cells_of(board.covered)))
        needs.append(board.mine_count - int(board.shown_mines.sum()))
    # What each clue still needs, for every way to fill the cells so far.
    states, left = {tuple(needs)}, set(cells_of(board.covered))
    for place in sorted(left):
        left.remove(place)
        rooms = [len(places & left) for places in around]
        states = {
            tuple(
                need - (put and place in places) for need, places in zip(state, around, strict=True)
            )
            for state in states
            for put in ([mine] if place == cell else [False, True])
        }
        states = {
            state
            for state in states
            if all(0 <= n <= room for n, room in zip(state, rooms, strict=True))
        }
    return bool(states)


def scattered_board(seed):
    chance = np.random.default_rng(seed)
    mines = chance.random((6, 7)) < 0.25
    opened = ~mines & (chance.random(mines.shape) < chance.uniform(0.3, 0.8))
    tiles = np.where(opened, count_around(mines), Tile.COVERED)
    tiles[mines & (chance.random(mines.shape) < 0.1)] = Tile.RED
    tiles[~opened & (chance.random(mines.shape) < 0.1)] = Tile.FLAG
    return Board(tiles, int(mines.sum()))


def why(text, cell):
    return analyze(Board.from_text(text)).explain(cell)


def test_the_cited_clues_prove_the_cell_and_every_step_is_true():
    kinds, patterns = Counter(), Counter()
    for seed in range(60):
        board = scattered_board(seed)
        analysis = analyze(board)
        for cell in analysis.safe + analysis.mines:
            mine, reason = cell in analysis.mines, analysis.explain(cell)
            for step in reason.steps:
                assert step.is_supposed or set(step.mines) <= set(analysis.mines), reason
                assert step.is_supposed or set(step.safe) <= set(analysis.safe), reason
            words = " ".join([reason.summary, *(step.text for step in reason.steps)])
            assert set(re.findall(r"\b[B-Zb-z]\b", words)) == set(reason.labels.values()) - {"A"}
            kinds[reason.kind] += 1
            patterns[reason.pattern] += 1
            if min(kinds[reason.kind], patterns[reason.pattern]) <= 40:
                is_total = reason.kind == "total"
                assert fits(board, reason.clues, cell, mine, is_total)
                assert not fits(board, reason.clues, cell, not mine, is_total), reason
    assert set(kinds) == {"basic", "pattern", "chain", "contradiction", "total"}
    assert {"1-1", "1-2", "2-2", "mine counting"} <= set(patterns)


# X is an open cell that gives no clue, and R a known mine. In the answer, m is a mine and s safe.
@pytest.mark.parametrize(
    ("pattern", "reduced", "rows", "answer"),
    [
        ("1-1", False, "11X ...", "___ __s"),
        ("1-1", True, "RXX 22X ...", "___ ___ __s"),
        ("1-2", False, "X12X ....", "____ s__m"),
        ("1-2", True, "XRXX X23X ....", "____ ____ s__m"),
        ("2-2", False, "..X 22X ...", "___ ___ __s"),
        ("1-2-1", False, "X121X .....", "_____ smsms"),
        ("1-2-1", False, "11211 .....", "_____ _msm_"),
        ("1-2-1", True, "XXRXX X232X .....", "_____ _____ smsms"),
        ("1-2-2-1", False, "X1221X ......", "______ ssmmss"),
        ("1-2-2-1", True, "XRXXXX X2321X ......", "______ ______ ssmmss"),
        ("1-3-1 corner", False, "XXX. XX1. X13. ....", "___s ____ ____ s__m"),
        ("1-2-1 corner", False, "X1. 12. ...", "___ ___ __s"),
        ("1-2-1 corner", True, "R2. 23. ...", "___ ___ __s"),
        ("hole", False, "X1X .1. ...", "___ ___ sss"),
        ("hole", True, "XRX X2X .1. ...", "___ ___ ___ sss"),
    ],
)
def test_a_pattern_is_named_in_every_rotation_and_proves_its_cells(pattern, reduced, rows, answer):
    grids = np.array([[list(row) for row in text.split()] for text in (rows, answer)])
    for turns, flip in product(range(4), (1, -1)):
        symbols, wanted = np.rot90(grids, turns, (1, 2))[:, ::flip]
        board = Board.from_rows(["".join(row) for row in symbols])
        for cell in cells_of(wanted != "_"):
            reason, mine = analyze(board).explain(cell), wanted[cell] == "m"
            assert (reason.pattern, reason.is_reduced) == (pattern, reduced), reason
            assert pattern in reason.summary
            assert reason.shared
            assert not fits(board, reason.labels, cell, not mine, with_total=False)


@pytest.mark.parametrize(
    ("text", "cell", "kind", "words"),
    [
        ("1.", (0, 1), "basic", "A has only 1 covered cell for its mine"),
        ("R1.", (0, 2), "basic", "A already has its mine"),
        ("1F1.", (0, 3), "basic", "safe. A already has its mine"),
        ("1.1.", (0, 3), "basic", "so that cell is a mine. B now has its mine"),
        ("4x1x1\n1...", (0, 3), "total", "0 mines are left"),
        ("4x1x3\n1...", (0, 3), "total", "every one of them is a mine"),
        ("5x1x1\n.1...", (0, 4), "total", "A needs 1 in the shaded cells. That leaves none"),
        ("5x1x3\n.1...", (0, 4), "total", "That leaves 2 for the 2 other cells"),
        ("5x1x1\n.1.1.", (0, 0), "total", "every other cell is safe"),
        ("X.X.X\nX1X1X\nXX.XX", (2, 2), "odds", "It touches A and B"),
    ],
)
def test_the_simplest_argument_is_chosen(text, cell, kind, words):
    reason = why(text, cell)
    assert reason.kind == kind
    assert words in reason.text


def test_a_wrong_flag_is_never_taken_for_a_mine():
    assert why("11X\nF..", (1, 2)).pattern == "1-1"


def test_a_contradiction_is_walked_through():
    # Three clues in a ring each take one mine from two of three cells, so A must look elsewhere.
    reason = why(".XXXX\nX1.1X\nX.X.X\nXX1XX", (0, 0))
    texts = [step.text for step in reason.steps]
    opened = np.cumsum(
        [text.startswith("Suppose") - text.startswith("That cannot") for text in texts]
    )
    assert list(opened > 0) == [step.is_supposed for step in reason.steps], texts
    assert texts[-1].endswith("so this cell is a mine.")
    assert sum(letter.isupper() for letter in reason.labels.values()) == 3


def test_a_proof_that_spans_a_huge_board_still_cites_enough():
    # Mines alternate along the strip, so its far end is settled only by its near end.
    row = "".join("." if column % 2 else "1" for column in range(199))
    assert len(why("0" + row[1:-1] + ".", (0, 197)).clues) == 99


def test_the_easiest_cell_is_offered_and_then_the_nearest():
    board = Board.from_text("X12XXXXX1XXXXX1XX\n....XXXXX.1.XXX.1\nXXXXXXXXXXXXXXXX.")
    analysis = analyze(board)
    assert analysis.safe[0] == (1, 0)
    assert analysis.move == (1, 11)
    assert easiest(board, analysis.safe, analysis.mines, near=(0, 16)) == (2, 16)
    assert easiest(board, analysis.safe, analysis.mines, near=(1, 0)) == (1, 11)


def test_guesses_are_compared_by_risk_progress_and_chance_to_win():
    compared = 0
    for seed in range(40):
        board, _ = random_position(seed, 4, 3, 3, 0.2)
        analysis = analyze(board)
        if not analysis.guess or analysis.guess.kind != "endgame":
            continue
        wins, total = wins_by_move(board)
        for candidate in analysis.explain(analysis.move).candidates:
            groups = defaultdict(list)
            for mines in all_layouts(board):
                if candidate.cell not in mines:
                    groups[len(mines & set(board.neighbours(candidate.cell)))].append(mines)
            others = set(cells_of(board.covered)) - {candidate.cell}
            helped = [g for g in groups.values() if others - set().union(*g) or len(others) == 3]
            assert candidate.progress == pytest.approx(sum(map(len, helped)) / total)
            assert candidate.is_dead == (len(groups) == 1)
            assert candidate.win in (None, pytest.approx(wins[candidate.cell] / total))
            compared += candidate.win is not None
    assert compared > 20


def test_a_guess_from_the_opening_book_has_rivals_with_a_chance_to_win():
    analysis = analyze(Board.from_rows(["1" + "." * 29] + ["." * 30] * 15, 99))
    chosen, *rivals = analysis.explain(analysis.move).candidates
    assert analysis.guess.kind == "book"
    assert len(rivals) == 2
    assert all(0 < rival.win <= chosen.win for rival in rivals if rival.risk > chosen.risk)
    assert rivals[-1].win


def test_a_forced_fifty_fifty_is_told_from_one_that_may_be_settled():
    forced = why("2x2x1\n11\n..", (1, 1))
    assert "forced 50/50" in forced.summary
    assert forced.shared == ((1, 0), (1, 1))
    assert "a later clue may settle it" in why(".1..", (0, 2)).text


def test_any_cell_can_be_asked_about():
    assert "33.3%" in why("1.\n.!", (1, 0)).text
    assert "dead cell" in why("2x2x1\n1.\n..", (1, 1)).text
    assert "is open" in why("1.\n.!", (0, 0)).text
    assert "could not be read" in why("1.\n.!", (1, 1)).text
    with pytest.raises(BoardError, match="off the board"):
        why("1.\n.!", (2, 0))


def test_a_mere_chance_never_reads_as_certain():
    assert [percent(p) for p in (0, 0.0004, 0.5, 0.9996)] == [
        "under 0.1%",
        "under 0.1%",
        "50%",
        "over 99.9%",
    ]
