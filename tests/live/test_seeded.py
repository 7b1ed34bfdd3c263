"""Games in many manners, from the first click to the next game, judged by the page itself."""

import time

import pytest

from tests.support.commands import wait_for
from tests.support.gauntlet import Row, play_seeded
from tests.support.seated import run_seated
from tests.support.seeded_game import SeededGame

pytestmark = [pytest.mark.live, pytest.mark.slow]

PLAIN = {
    "look": "rounded",
    "size": 28,
    "level": [8, 8, 7],
    "firstClick": "opening",
    "animation": "none",
    "pointer": "press",
    "shift": "none",
    "delay": 0,
    "backdrop": "still",
    "floods": True,
    "language": "en",
    "message": "none",
    "restart": "button",
    **dict.fromkeys(("needsFlags", "tutorial", "hints", "writesZero"), False),
}
MANNERS = {
    "a name is asked before the win is painted": {"message": "prompt", "win": "mines"},
    "a card in another alphabet hides a loss": {
        "message": "card",
        "language": "ru",
        "level": [8, 8, 22],
    },
    "a whole screen hides a loss, before a drifting backdrop": {
        "message": "screen",
        "language": "el",
        "level": [8, 8, 20],
        "backdrop": "drifting",
    },
    "a 0 opens nothing around it": {"floods": False, "firstClick": "safe", "pointer": "none"},
    "a 0 is written, and opens nothing": {"floods": False, "writesZero": True, "pointer": "none"},
    "every covered cell prints a hint": {"hints": True, "size": 32},
    "a whole screen hides a win, in another language": {"message": "screen", "language": "es"},
    "a status line is no button": {
        "message": "status",
        "language": "de",
        "restart": "reload",
        "hasMenuPage": False,
    },
    "a tooltip lies over small clues": {"size": 20, "pointer": "tooltip", "firstClick": "safe"},
    "a reload leads to a menu": {"restart": "reload", "hasMenuPage": True},
    "a victory animation": {
        "look": "lawn",
        "win": "water",
        "message": "veil",
        "delay": 1200,
        "tutorial": True,
    },
    "blanks like covers, and a shift": {
        "look": "silver",
        "shift": "first click",
        "restart": "face",
    },
    "a win needs every flag": {"needsFlags": True, "win": "nothing", "pointer": "tooltip"},
}


@pytest.mark.parametrize("name", MANNERS)
def test_three_games_are_played_unaided(display, name):
    row = play_seeded(display, 1, 3, **PLAIN | MANNERS[name])
    assert not row.faults, row.describe()


@pytest.mark.parametrize(("seed", "games"), [(3007, 2), (3025, 2), (5075, 1)])
def test_no_veil_or_pale_cover_is_taken_for_an_opening(display, seed, games):
    row = play_seeded(display, seed, games)
    assert not row.faults, row.describe()


def test_a_restart_that_was_shown_once_is_replayed_whole(display):
    game = SeededGame(display, 2, **PLAIN | {"restart": "menu", "language": "ru"})

    def show(question):
        for _ in range(2):
            time.sleep(0.8)
            display.click(game.controls()[-1].centre)
        return question.startswith("Show minebot")

    run = run_seated(
        display, "play", "--games", 3, "--json", is_control=lambda box: False, helps=show
    )
    assert Row("menu", 3, run, game.verdicts(), game.strays()).faults == ["needed help"], run.said
    assert sum(line.startswith("Show minebot") for line in run.said) == 1


def test_a_new_run_starts_on_a_board_that_is_won_and_veiled(display):
    game = SeededGame(display, 3, **PLAIN | {"message": "veil", "win": "stars"})
    runs = [run_seated(display, "play", "--json") for _ in range(2)]
    assert [(run.status, run.helped) for run in runs] == [(0, [])] * 2, runs[1].said
    assert (runs[0].outcomes + runs[1].outcomes, game.strays()) == (game.verdicts(), [])


def test_the_drag_is_offered_at_once_and_the_board_is_kept_from_game_to_game(display):
    game = SeededGame(display, 4, **PLAIN)
    board = game.board.grown(3)

    def drag(question):
        display.xdotool("key", "Shift_L")
        display.wait_for_window("^Drag")
        display.xdotool(
            *("mousemove", board.left, board.top, "mousedown", 1, "sleep", 0.1),
            *("mousemove", board.right, board.bottom, "sleep", 0.1, "mouseup", 1),
        )
        return "drag round it" in question

    elsewhere = "--region=1200,600,200,200"
    run = run_seated(display, "play", "--games", 2, "--json", elsewhere, helps=drag)
    wait_for(lambda: game.verdicts()[1:], "the second verdict", 5)
    assert (run.status, len(run.helped), run.outcomes) == (0, 1, game.verdicts()), run.said
