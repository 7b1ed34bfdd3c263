import pytest

from tests.support.input_log import InputLog
from tests.support.real_games import start_game

pytestmark = pytest.mark.live


@pytest.mark.parametrize(("game", "asked"), [("classic", "flags"), ("flags", "classic")])
def test_the_other_games_rules_are_refused(display, game, asked):
    display.start_minebot("game", "--rules", game)
    display.wait_for_window("^minebot$")
    log = InputLog(display)
    run = display.minebot("play", "--yes", "--rules", asked)
    assert (run.returncode, log.inputs) == (1, [])
    assert f"is for {game} rules" in run.stderr


def test_what_is_said_at_the_start_is_true(display):
    start_game(display, "sgt-mines")
    assert "Ignoring --me: " in display.minebot("play", "--yes", "--me", "blue").stderr
    told = display.minebot("play", "--yes").stderr
    assert told.startswith("Found sgt-mines: 9x9, a finished game.")
