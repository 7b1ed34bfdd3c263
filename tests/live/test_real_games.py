"""Whole games under openbox, by real capture and real clicks."""

import json
from pathlib import Path

import numpy as np
import pytest

from minebot.board import Board, Tile, cells_of
from minebot.core.geometry import Box, Grid
from tests.support.commands import wait_for
from tests.support.real_games import SIX_GAMES, start_game

pytestmark = pytest.mark.live


def play(display, *arguments):
    run = display.minebot("play", "--yes", "--json", *arguments)
    assert run.returncode == 0, run.stderr
    summary = json.loads(run.stdout)
    assert summary["lost_on_safe"] == 0
    return summary


def outcomes(summary):
    return [result["outcome"] for result in summary["results"]]


@pytest.mark.parametrize("name", [*SIX_GAMES, "minebot"])
def test_plays_games_in_a_row_with_no_options(display, name):
    display.env["SEED"] = "99454"
    game = start_game(display, name)
    summary = play(display, "--games", 5)
    assert summary["won"] + summary["lost"] == 5
    assert summary["won"] == 5 or name != "sgt-mines"
    if game.verdicts:
        assert wait_for(lambda: game.verdicts()[4:] and game.verdicts(), "5") == outcomes(summary)
    verified = display.minebot("replay", summary["recording"], "--verify")
    assert verified.returncode == 0, verified.stdout + verified.stderr
    lines = (Path(summary["recording"]) / "log.jsonl").read_text("utf-8").splitlines()
    has_bursts = any(len(json.loads(line).get("actions", ())) > 1 for line in lines)
    assert has_bursts
    # The native games take no seed, so five losses in a row may be bad luck.
    assert summary["won"] or play(display, "--games", 15)["won"]


def test_winemines_face_agrees_with_each_outcome(display):
    """The face is the game's own verdict, and no skin looks at it."""
    game = start_game(display, "winemine", "intermediate")
    window = display.window_box(game.window)
    face = Box(window.centre[0] - 12, window.top + 24, 24, 24)
    smiling = display.capture().crop(face).pixels.tobytes()
    faces = {"won": set(), "lost": set()}
    for _ in range(4):
        (outcome,) = outcomes(play(display, "--no-record"))
        faces[outcome].add(display.wait_until_still().crop(face).pixels.tobytes())
    assert all(len(seen) <= 1 and smiling not in seen for seen in faces.values())
    assert not faces["won"] & faces["lost"]


def test_takes_over_wrong_flags_and_question_marks(display):
    game = start_game(display, "winemine")
    window = display.window_box(game.window)
    face = Box(window.centre[0] - 12, window.top + 24, 24, 24)
    smiling = display.capture().crop(face).pixels.tobytes()
    seen = json.loads(display.minebot("read", "--json").stdout)
    grid = Grid.even(Box(*seen["box"]), 9, 9)
    for index, cell in enumerate(cells_of(np.eye(9, dtype=bool))):
        for _ in range(1 + index % 2):
            display.click(grid.centre(cell), 3)
    marked = Board.from_rows(json.loads(display.minebot("read", "--json").stdout)["rows"])
    assert (marked.count(Tile.FLAG), marked.count(Tile.QUESTION)) == (5, 4)
    (outcome,) = outcomes(play(display))
    assert display.wait_until_still().crop(face).pixels.tobytes() != smiling
    assert json.loads(display.minebot("read", "--json").stdout)["state"] == outcome


def test_finds_how_the_browser_game_flags(display):
    display.env["SEED"] = "99454"
    game = start_game(display, "minesweeper-for-web", "12x10x14")
    summary = play(display, "--flag", "--mines", 14, "--games", 5)
    log = (Path(display.folder, summary["recording"]) / "log.jsonl").read_text()
    steps = [json.loads(line) for line in log.splitlines()]
    playing = [step["rows"] for step in steps if step.get("state") == "playing"]
    assert any("F" in (row or "") for rows in playing for row in rows)
    assert wait_for(lambda: game.verdicts()[4:] and game.verdicts(), "5") == outcomes(summary)


def test_demo_plays_its_own_game_and_leaves_the_persons_alone(display):
    theirs = start_game(display, "minebot")
    display.xdotool("windowmove", theirs.window, 0, 0)
    before = display.wait_until_still().crop(display.window_box(theirs.window).grown(-60))
    run = display.minebot(
        "demo", "--yes", "--json", "--delay", 0, "--level", "beginner", "--no-guess"
    )
    assert run.returncode == 0, run.stderr
    assert outcomes(json.loads(run.stdout)) == ["won"]
    assert np.array_equal(before.pixels, display.wait_until_still().crop(before.box).pixels)
    assert display.windows("^minebot") == [theirs.window]


def test_waits_for_the_game_to_come_forward(display):
    bot = display.start_minebot("play", "--json", "--wait", 120)
    assert "bring the game forward" in bot.stderr.readline()
    display.xdotool("mousemove", 30, 30)
    start_game(display, "sgt-mines")
    output, messages = bot.communicate(timeout=120)
    assert "press F8" in messages
    assert outcomes(json.loads(output)) == ["won"]


def test_two_boards_must_be_chosen_between(display):
    left = start_game(display, "sgt-mines")
    display.xdotool("windowmove", left.window, 20, 20)
    start_game(display, "xdemineur")
    refused = display.minebot("play", "--yes", "--wait", 0)
    assert (refused.returncode, "--board-number" in refused.stderr) == (1, True)
    assert outcomes(play(display, "--board-number", 1, "--games", 2)) == ["won", "won"]


def test_chords_with_both_buttons_in_winemine(display):
    start_game(display, "winemine")
    summary = play(display, "--style", "efficient", "--games", 5)
    log = (Path(display.folder, summary["recording"]) / "log.jsonl").read_text()
    assert log.count('"chord"') > 4, "it gives up after two that fail"
    verified = display.minebot("replay", summary["recording"], "--verify")
    assert verified.returncode == 0, verified.stdout + verified.stderr
