from dataclasses import replace

import pytest

from minebot.board import Board, cells_of
from minebot.brain import analyze
from minebot.core.controls import Action
from minebot.core.geometry import Frame
from minebot.eyes import BoardReader
from minebot.game.field import read_mbf
from minebot.playing.events import Step
from minebot.recording.reader import Recording
from minebot.recording.review import review
from minebot.rules import Flags
from tests.recording.runs import Run, edit_log, layout, of_type

MINES = layout(
    "...*.....",
    ".........",
    "...*.....",
    "*..*.....",
    ".........",
    "......*.*",
    ".........",
    ".*.....*.",
    "....*...*",
)
OPENING, LONE_DIGIT, SAFE, MINE = (0, 0), (8, 0), (3, 2), (8, 8)


def reviewed(run):
    return review(Recording(run.close()), 1)


@pytest.mark.parametrize("command", ["play", "advise"])
@pytest.mark.parametrize(
    ("first", "kind"), [(LONE_DIGIT, "forced guess"), (OPENING, "avoidable guess")]
)
def test_a_lost_guess_was_forced_or_avoidable(tmp_path, command, first, kind):
    run = Run(tmp_path, command, layout=MINES)
    run.step(first)
    run.step(MINE)
    verdict = reviewed(run).verdict
    assert verdict.kind == kind
    assert "row 9, column 9" in verdict.text


def test_a_click_that_landed_elsewhere_is_told_from_bad_luck(tmp_path):
    run = Run(tmp_path, layout=MINES)
    run.step(OPENING)
    run.step(SAFE, lands_on=[MINE])
    assert reviewed(run).verdict.kind == "lost click"


def test_a_board_that_moved_under_the_click_is_not_blamed_on_a_misread(tmp_path):
    run = Run(tmp_path, layout=MINES)
    run.step(OPENING)
    run.step(SAFE, lands_on=[MINE])
    frame, _ = run.look()
    moved = Frame(frame.pixels, frame.left, frame.top + 32)
    run.view = BoardReader(run.view.skin, run.view.grid.moved(0, 32))
    run.look = lambda: (moved, run.view.read(moved))
    assert reviewed(run).verdict.kind == "moved board"


def test_a_misread_digit_is_named(tmp_path):
    run = Run(tmp_path, layout=MINES)
    run.step(LONE_DIGIT)
    frame, reading = run.look()
    misread = Board.from_text(reading.board.to_text().replace("\n1.", "\n0."))
    run.step((7, 1), seen=(frame, replace(reading, board=misread)))
    assert reviewed(run).verdict == (
        "misread",
        "The cell at row 9, column 1 was read as 0, but later as 1.",
    )


def test_a_persons_guesses_are_marked_from_the_boards_alone(tmp_path):
    run = Run(tmp_path, "advise", layout=MINES)
    for cell in (LONE_DIGIT, (7, 0), OPENING, SAFE, (6, 8)):
        run.step(cell)
    plays = reviewed(run).plays
    assert [(play.cell, play.mark) for play in plays[:2]] == [
        (LONE_DIGIT, "opening"),
        ((7, 0), "worse guess"),
    ]
    assert [(play.cell, play.mark) for play in plays[3:5]] == [
        (SAFE, "safe"),
        ((6, 8), "needless guess"),
    ]


def test_a_persons_time_runs_from_their_first_click(tmp_path):
    run = Run(tmp_path, "advise", layout=MINES)
    run.step(OPENING)
    run.step(MINE)
    assert reviewed(run).seconds == run.steps[2].seconds - run.steps[1].seconds


def test_a_game_that_was_taken_over_gets_no_credit_for_what_was_open(tmp_path):
    run = Run(tmp_path, layout=MINES)
    for cell in cells_of(~MINES)[:-3]:
        run.table.click(*run.table.grid.centre(cell))
    pace = reviewed(run).pace
    assert 0 < pace.solved <= 3
    assert pace.efficiency <= 1


def test_the_bots_chords_are_recorded_verified_and_reviewed(tmp_path, replay):
    run = Run(tmp_path, layout=layout("*...", "....", "....", "...*"))
    run.step((0, 1))
    _, seen = run.look()
    actions = Action("mark", (1, 0)), Action("chord", (0, 1))
    for (_, cell), button in zip(actions, ("right", "left"), strict=True):
        run.table.click(*run.table.grid.centre(cell), button)
    run.recorder(Step(1, 0.7, seen, analyze(seen.board, strategy="safest"), actions))
    folder = run.close()
    moment = Recording(folder).game(1).moments[1]
    assert moment.actions == actions
    assert moment.cells_opened == [(0, 0), (0, 2), (1, 1), (1, 2)]
    assert review(Recording(folder), 1).verdict.kind == "forced guess"
    assert replay(folder, "--verify", "--html", "page.html").exit_code == 0


@pytest.mark.parametrize("moves", [[OPENING], [OPENING, MINE]])
def test_a_finished_games_layout_is_exported(tmp_path, replay, moves):
    run = Run(tmp_path, layout=MINES)
    for cell in moves:
        run.step(cell)
    assert replay(run.close(), "--mbf", "game.mbf").exit_code == 0
    assert (read_mbf(tmp_path / "game.mbf") == MINES).all()


def test_an_unfinished_game_has_no_layout(tmp_path, replay):
    run = Run(tmp_path, layout=MINES)
    run.step(OPENING)
    assert "never showed all its mines" in replay(run.close(games=0), "--mbf", "game.mbf").stderr
    assert not (tmp_path / "game.mbf").exists()


def test_both_players_moves_are_rated_even_between_two_frames(tmp_path):
    run = Run(tmp_path, "advise", Flags(bomb="always"), layout=MINES)
    run.step(MINE, LONE_DIGIT, (0, 3))
    run.step((1, 3))
    run.table.key("b")
    run.step((4, 7))
    run.step((3, 0))
    ratings = review(Recording(run.close(games=0)), 1).ratings
    assert [(move.player, move.bomb, move.hits) for move in ratings] == [
        ("red", False, 1),
        ("red", False, 0),
        ("blue", False, 1),
        ("blue", False, 0),
        ("red", True, 2),
    ]
    assert ratings[0].chance == pytest.approx(10 / 81)
    assert ratings[0].luck == pytest.approx(71 / 81)
    assert ratings[1].miss_cost > 0


def test_without_a_turn_lamp_a_miss_is_marked_as_inferred_or_left_out(tmp_path):
    run = Run(tmp_path, "advise", Flags(bomb="off"), layout=MINES)
    for cell in (LONE_DIGIT, MINE, (1, 3), (0, 3), (0, 3)):
        run.step(cell)
    folder = run.close(games=0)
    assert not any(move.is_inferred for move in review(Recording(folder), 1).ratings)
    edit_log(folder, lambda log: [step.pop("panel", None) for step in of_type(log, "step")])
    blind = review(Recording(folder), 1)
    assert [(move.player, move.cell, move.is_inferred) for move in blind.ratings] == [
        ("blue", MINE, False),
        ("blue", (1, 3), True),
        ("red", (0, 3), False),
    ]
    assert blind.figures["Blue's luck"].startswith("about")
