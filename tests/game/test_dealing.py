import json

import pytest
from click.testing import CliRunner

from minebot.brain import analyze
from minebot.cli import cli
from minebot.errors import MinebotError
from minebot.game.classic import ClassicGame
from minebot.game.dealing import MINED, deal_no_guess
from minebot.rules import LEVELS, Level


@pytest.mark.parametrize(
    "level", [LEVELS["expert"], Level(9, 9, 28), Level(60, 60, 800), Level(3, 3, 8)], ids=str
)
def test_logic_alone_clears_a_no_guess_board(level):
    for seed, first in enumerate([(0, 0), (2, 1)]):
        mines = deal_no_guess(level, seed, first) == MINED
        assert mines.sum() == level.mines
        game = ClassicGame(level, layout=mines)
        game.open(first)
        while safe := analyze(game.board).safe:
            for cell in safe:
                game.open(cell)
        assert game.state == "won"


def test_a_level_with_no_such_board_is_refused():
    with pytest.raises(MinebotError, match="use fewer mines"):
        deal_no_guess(Level(2, 2, 1), 0, (0, 0))


def test_the_bench_wins_every_no_guess_game_but_not_with_one_clue_at_a_time():
    words = "bench --no-guess --games 30 --against single-clue --json"
    said = json.loads(CliRunner().invoke(cli, words.split()).stdout)
    assert said["won"] == 30 > said["against"]["won"]
