"""The built-in game as a place to train: hints, undo, drills, figures and recorded clicks."""

import numpy as np
import pytest

from minebot.board import cells_of
from minebot.brain import analyze
from minebot.cli.game import game as command
from minebot.errors import MinebotError
from minebot.game.baselines import opponent
from minebot.game.table import Table
from minebot.recording.reader import Recording
from minebot.recording.review import review
from minebot.rules import LEVELS, Flags, Level
from minebot.web.review_page import review_page
from minebot.workflows.game import recording_clicks
from minebot.workflows.practice import coach
from tests.recording.runs import edit_log, layout, of_type

MINES = layout(".*.*.", ".....", ".....")
(DRILLS,) = (each.type.choices for each in command.params if each.name == "drill")


def click(table, *cells, button="left"):
    for cell in cells:
        table.click(*table.grid.centre(cell), button)


def test_help_steps_from_a_hint_to_the_odds_and_off():
    table = Table(Level(5, 3, 2), layout=MINES)
    click(table, (2, 2))
    (hinted, hint), (_, answer), (marked, _), off = (coach(table, step) for step in (1, 2, 3, 4))
    assert "1-2-1" in hint
    assert "safe" not in hint
    assert "is safe, by a 1-2-1" in answer
    assert off is None
    plain = table.draw()
    assert 0 < (hinted != plain).sum() < (marked != plain).sum()


def test_a_loss_is_explained_and_undone_and_the_game_is_then_practice(tmp_path):
    folders = []
    with recording_clicks(tmp_path, print, folders.append) as on_log:
        table = Table(Level(5, 3, 2), layout=MINES, on_log=on_log)
        click(table, (2, 2))
        before = table.board
        table.key("u")
        assert not table.is_practice
        click(table, (0, 1))
        assert coach(table, 1)[1].startswith("That was avoidable. Opened row 1, column 2")
        table.key("u")
        assert (table.board, table.state) == (before, "playing")
        click(table, (0, 0), (0, 2), (0, 2), (0, 4))
        table.key("f2")
        click(table, (2, 2))
        table.abandon()
    assert [(each["outcome"], each["practice"]) for each in table.verdicts] == [
        ("lost", False),
        ("won", True),
    ]
    assert (table.verdicts[1]["3bv"], table.verdicts[1]["efficiency"]) == (4, 4 / 5)
    run = Recording(*folders)  # the undone loss is no game of its own
    won, left = (review(run, number).as_json() for number in run.game_numbers)
    assert (won["outcome"], won["practice"], won["zini"], won["wasted_clicks"]) == (
        "won",
        True,
        4,
        1,
    )
    assert left["outcome"] == "unfinished"


@pytest.mark.parametrize(
    "damage",
    [
        {"mines": []},
        {"mines": ["..", "."]},
        {"mines": [3]},
        {"clicks": [[]]},
        {"clicks": [[0, "open", 9, 9]]},
        {"clicks": [[-1, "open", 0, 0]]},
    ],
)
def test_damaged_clicks_are_named(tmp_path, damage):
    folders = []
    with recording_clicks(tmp_path, print, folders.append) as on_log:
        click(Table(Level(5, 3, 2), layout=MINES, on_log=on_log), (0, 1))
    edit_log(*folders, lambda log: of_type(log, "clicks")[0].update(damage))
    with pytest.raises(MinebotError, match="damaged at line 4"):
        Recording(*folders).game(1)


def test_both_players_clicks_are_recorded_in_flags(tmp_path):
    folders = []
    with recording_clicks(tmp_path, print, folders.append) as on_log:
        table = Table(Level(6, 6, 9), Flags(), 1, computer=opponent("medium", 1), on_log=on_log)
        while table.state in ("fresh", "playing"):
            click(table, cells_of(table.board.covered)[0])
    reviewed = review(Recording(*folders), 1)
    assert reviewed.game.moments[-1].board == table.board
    assert '"minesWanted":true' in review_page(Recording(*folders), [reviewed])
    assert len(reviewed.ratings) == len(reviewed.game.moments) - 1
    assert not any(move.is_inferred for move in reviewed.ratings)


def test_a_no_guess_table_is_cleared_by_logic():
    table = Table(LEVELS["expert"], seed=3, no_guess=True)
    click(table, (15, 29))
    while safe := analyze(table.board).safe:
        click(table, *safe)
    assert table.state == "won"


@pytest.mark.parametrize("pattern", DRILLS)
def test_a_drill_calls_for_its_pattern_and_takes_no_lucky_guess(pattern):
    table = Table(Level(11, 9, 20), seed=1, drill=pattern)
    analysis = analyze(table.board)
    why = analysis.explain(analysis.move)
    assert why.is_reduced == (pattern == "reduction")
    assert why.is_reduced or why.pattern.endswith(pattern)
    click(table, analysis.move)
    assert table.state == "won"
    assert why.summary in coach(table, 1)[1]

    table.key("f2")
    assert table.board != analysis.board
    chances = analyze(table.board).probabilities
    unproved = np.where(table.board.tiles == 9, chances, 0) > 0
    click(table, cells_of(unproved)[0])
    assert table.state == "lost"
    assert pattern == "reduction" or pattern in coach(table, 1)[1]


def test_a_drill_that_cannot_come_up_is_refused():
    with pytest.raises(MinebotError, match="choose another --level"):
        Table(Level(3, 3, 1), drill="1-2-2-1")
