import numpy as np
import pytest

from minebot.board import Tile, cells_of
from minebot.game.classic import ClassicGame
from minebot.game.field import deal, level_of
from minebot.rules import Level


def game_of(*rows):
    mines = np.array([[symbol == "*" for symbol in row] for row in rows])
    return ClassicGame(level_of(mines), layout=mines)


@pytest.mark.parametrize("seed", range(20))
def test_the_first_click_keeps_its_promise(seed):
    safe, opening = (
        ClassicGame(Level(5, 5, 16), promise, np.random.default_rng(seed))
        for promise in ("safe", "opening")
    )
    for game in (safe, opening):
        game.open((1, 2))
        assert game.field.mines.sum() == 16

    assert safe.board.opened[1, 2]
    assert opening.board.tiles[1, 2] == 0


def test_an_opening_that_cannot_fit_is_still_safe():
    game = ClassicGame(Level(3, 3, 8), "opening")
    game.open((1, 1))

    assert game.state == "won"


def test_any_first_click_may_lose_and_the_other_cells_are_alike():
    rng = np.random.default_rng(0)
    anywhere = np.mean([deal(Level(3, 3, 4), rng) for _ in range(2000)], axis=0)
    spared = np.mean([deal(Level(3, 3, 4), rng, "safe") for _ in range(2000)], axis=0)

    assert anywhere == pytest.approx(4 / 9, abs=0.04)
    assert spared.ravel()[1:] == pytest.approx(4 / 8, abs=0.04)


def test_a_flood_stops_at_digits_and_flags():
    game = game_of("....*.", "......", "....*.")
    game.toggle_flag((2, 0))
    game.open((0, 0))

    assert game.board.rows == ["0001..", "0002..", "F001.."]
    assert (game.state, game.mines_left) == ("playing", 1)


def test_a_flood_covers_the_largest_board():
    game = ClassicGame(Level(200, 200, 1), "opening", np.random.default_rng(0))
    game.open((100, 100))

    assert game.state == "won"
    assert game.board.count(Tile.FLAG) == 1


def test_a_chord_needs_as_many_flags_as_the_digit():
    game = game_of("*..", "...", "...", "..*", "...")
    game.open((0, 1))
    game.chord((0, 1))
    assert len(cells_of(game.board.opened)) == 1

    game.toggle_flag((0, 0))
    game.chord((0, 1))
    assert game.board.rows[:3] == ["F10", "110", ".11"]


def test_a_chord_on_a_wrong_flag_loses_and_ends_the_game():
    game = game_of("*.*", "...", "*..")
    game.open((1, 0))
    game.toggle_flag((0, 0))
    game.toggle_flag((0, 1))
    game.chord((1, 0))
    game.open((2, 2))
    game.toggle_flag((1, 2))

    assert (game.state, game.exploded) == ("lost", [(2, 0)])
    assert game.board.rows == ["FX*", "23.", "*1."]


def test_a_flag_protects_its_cell():
    game = game_of("*.")
    game.toggle_flag((0, 0))
    game.open((0, 0))

    assert game.state == "fresh"
