"""What one game teaches about the next: the first click's rule, the total, and the counter."""

import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest

from minebot.board import Board, Tile
from minebot.core.geometry import Frame
from minebot.desktop.simulated import SimulatedDesktop
from minebot.game.table import Table
from minebot.playing.events import Step
from minebot.playing.experience import Experience
from minebot.rules import Classic, Level
from minebot.vision.cells import marked_cell
from tests.support.in_memory import Session, built_in_skin

pytestmark = pytest.mark.usefixtures("own_clock")

DENSE = Level(9, 9, 20)
CORNER, INSIDE = (0, 0), (2, 2)


def first_steps(session):
    return [step for step in session.of_kind(Step) if step.seen.state == "fresh" and step.actions]


def first_clicks(rule, games, stated="safe"):
    table = Table(DENSE, Classic(rule), seed=2, cell_size=16)
    session = Session(table, built_in_skin(first_click=stated))
    session.play(games)
    return [step.actions[0].cell for step in first_steps(session)]


def test_play_leaves_the_corner_once_it_has_opened_an_area_too_often_for_luck():
    assert first_clicks("opening", 7) == [CORNER] * 5 + [INSIDE] * 2


def test_the_next_run_remembers_that():
    first_clicks("opening", 3)
    assert first_clicks("opening", 3) == [CORNER, CORNER, INSIDE]


def test_it_stays_in_the_corner_of_a_game_that_promises_less():
    assert set(first_clicks("safe", 25)) == {CORNER}


def test_one_digit_refutes_a_skin_that_promises_an_opening():
    clicks = first_clicks("safe", 8, stated="opening")
    assert (clicks[0], set(clicks[-5:])) == (INSIDE, {CORNER})


@pytest.mark.parametrize(
    ("rows", "rule"),
    [
        (["..1001", "..1001", "..1111", "......"], "safe"),
        (["......", ".111..", ".101..", ".111.."], "opening"),
        (["1.....", ".111..", ".101..", ".111.."], "safe"),
    ],
    ids=["at an edge", "inside", "two clicks"],
)
def test_a_persons_first_click_counts_by_the_luck_that_it_would_need(rows, rule):
    experience, board = Experience(print), Board.from_rows(rows, 4)
    experience.note_first_click(board, np.zeros(board.tiles.shape, bool))
    assert experience.likeliest_rule == rule


def test_a_total_that_an_ending_has_shown_is_assumed_and_proves_nothing():
    class WithoutCounter(Table):
        def draw(self):
            pixels = super().draw().copy()
            pixels[: self.grid.box.top - 6] = 200
            return pixels

    table = WithoutCounter(Level(10, 7, 9), seed=1, cell_size=16)
    session = Session(table, replace(built_in_skin(), counters=()))
    session.play(3)
    totals = [step.seen.board.totals for step in first_steps(session)]
    assert totals == [(None, None), (None, 9), (None, 9)]


def test_one_flag_finds_the_counter_of_an_unusual_total():
    table = Table(Level(12, 10, 17), Classic("opening"), seed=1, cell_size=24)
    session = Session(table, replace(built_in_skin(), counters=()))
    session.play(2)
    steps = session.of_kind(Step)
    assert [kind for step in steps for kind, _ in step.actions].count("mark") == 1
    assert [step.seen.board.mine_count for step in first_steps(session)] == [None, 17]


class MarksItsStart(Table):
    start = 5, 3

    def draw(self):
        pixels = super().draw().copy()
        if self.board.covered.all():
            cv2.drawMarker(pixels, self.grid.centre(self.start), (0, 140, 0), 1, 14, 3)
        return pixels


def test_play_starts_on_the_cell_that_the_game_marks():
    session = Session(MarksItsStart(DENSE, Classic("opening"), seed=1, cell_size=24))
    session.play(3)
    steps = first_steps(session)
    assert [step.actions[0].cell for step in steps] == [MarksItsStart.start] * 3
    assert "The game marks this cell" in steps[0].analysis.reason


def test_a_lit_cell_is_no_mark():
    table = Table(DENSE, cell_size=24)
    frame = Frame(table.draw().copy())
    frame.crop(table.grid.cell_box((2, 2))).pixels[:] += 15
    assert marked_cell(frame, table.grid) is None


class AnswersLate(SimulatedDesktop):
    """Each click shows only when two more have come, or when the screen has been left a while."""

    def __init__(self, table):
        super().__init__(table)
        self.late, self.looks = [], 0

    def click(self, point, button="left"):
        self.late.append((point, button))
        self.looks = 0
        if len(self.late) > 2:
            super().click(*self.late.pop(0))

    def grab(self, box=None):
        self.looks += 1
        if self.late and self.looks % 8 == 0:
            super().click(*self.late.pop(0))
        return super().grab(box)


def test_play_goes_on_ahead_of_slow_answers_and_clicks_no_cell_twice():
    table = Table(Level(16, 16, 40), Classic("opening"), seed=3, cell_size=16)
    session = Session(table, desk=AnswersLate(table))
    results = session.play(3)
    assert [result.outcome for result in results] == [game["outcome"] for game in table.verdicts]
    steps, ahead = session.of_kind(Step), 0
    for last, step in itertools.pairwise(steps):
        is_waiting = any(step.seen.board.tiles[cell] == Tile.COVERED for _, cell in last.actions)
        if is_waiting and step.actions:
            ahead += 1
            assert {cell for _, cell in step.actions} <= set(step.analysis.safe)
    assert ahead > 10
    clicks = [(step.game, cell) for step in steps for _, cell in step.actions]
    assert len(clicks) == len(set(clicks))
