import numpy as np
import pytest

from minebot.board import Tile, cells_of
from minebot.core.geometry import Spot
from minebot.errors import MinebotError
from minebot.game import artwork
from minebot.game.baselines import STRENGTHS, opponent
from minebot.game.table import Table
from minebot.rules import FLAGS_LEVEL, LEVELS, Classic, Flags, Level

FACE, FLAG_SWITCH, RED_BOMB, BLUE_BOMB = (Spot((0.5, 0), (x, -1.125)) for x in (-0.75, 0.75, -3, 3))


def click(table, cell, button="left"):
    table.click(*table.grid.centre(cell), button)


def mines_of(table):
    return table.session.game.field.mines


def test_a_won_game_is_reported_once_and_the_face_starts_another():
    reported = []
    table = Table(LEVELS["beginner"], seed=1, on_finish=reported.append)
    click(table, (4, 4))
    for cell in cells_of(~mines_of(table)) * 2:
        click(table, cell)
    assert [verdict["outcome"] for verdict in reported] == ["won"]
    assert table.seconds == table.seconds > 0

    table.click(*FACE.on(table.grid))
    assert (table.state, table.seconds) == ("fresh", 0)


def test_a_seed_fixes_a_series_of_different_games():
    def series(spare_restarts):
        table, layouts = Table(LEVELS["beginner"], seed=7), []
        for _ in range(3):
            click(table, (0, 0))
            layouts.append(mines_of(table).tobytes())
            for _ in range(1 + spare_restarts):
                table.key("f2")
        return layouts

    assert series(0) == series(2)
    assert len(set(series(0))) == 3


@pytest.mark.parametrize("level", [Level(3, 3, 1), Level(30, 16, 99)])
@pytest.mark.parametrize("cell_size", [12, 25])
def test_the_switch_makes_the_left_button_plant_flags(level, cell_size):
    table = Table(level, cell_size=cell_size)
    table.click(*FLAG_SWITCH.on(table.grid))
    click(table, (0, 0))
    click(table, (0, 1), "right")
    table.key("f")
    click(table, (2, 2))

    assert table.board.rows[0][:2] == "FF"
    assert table.board.opened[2, 2]


def test_a_click_on_a_digit_chords():
    table = Table(Level(3, 2, 1), layout=np.array([[1, 0, 0], [0, 0, 0]], bool))
    click(table, (0, 1))
    click(table, (0, 0), "right")
    click(table, (0, 1))

    assert table.state == "won"


@pytest.mark.parametrize("rules", [Classic(), Flags(bomb="always")], ids=["classic", "flags"])
def test_repainting_what_changed_gives_the_whole_picture(rules):
    table, rng = Table(Level(12, 8, 20), rules, seed=2, cell_size=15), np.random.default_rng(0)
    shown = table.draw()
    for _ in range(80):
        point = rng.integers(0, shown.shape[1::-1]).tolist()
        table.click(*point, rng.choice(["left", "right"]))
        for box in table.repaint(point, pressed=rng.random() < 0.3):
            part = np.s_[box.top : box.bottom, box.left : box.right]
            shown[part] = table.picture.pixels[part]
        assert np.array_equal(shown, table.picture.pixels)


@pytest.mark.parametrize("cell_size", [12, 32])
def test_every_tile_looks_clearly_unlike_every_other(cell_size):
    classic = [*range(9), Tile.COVERED, Tile.FLAG, Tile.MINE, Tile.WRONG_FLAG]
    flags = [*range(9), Tile.COVERED, Tile.RED, Tile.BLUE]
    sprites = [artwork.classic_tile(cell_size, tile, False) for tile in classic]
    sprites += [artwork.flags_tile(cell_size, tile, None, False) for tile in flags]
    stack = np.array(sprites, float).reshape(len(sprites), -1)
    distances = np.abs(stack[:, None] - stack).mean(axis=2)

    assert distances[np.triu_indices(len(sprites), 1)].min() > 5


def test_a_picture_too_large_to_draw_is_refused():
    with pytest.raises(MinebotError, match="cell size up to 32"):
        Table(Level(200, 200, 10), cell_size=64)


def test_only_the_mover_can_arm_a_bomb_and_the_next_click_drops_it():
    table = Table(FLAGS_LEVEL, Flags(bomb="always"), seed=1)
    table.click(*BLUE_BOMB.on(table.grid))
    assert not table.session.armed

    table.click(*RED_BOMB.on(table.grid))
    click(table, (8, 8))
    assert not table.board.covered[6:11, 6:11].any()
    assert table.board.count(Tile.RED) == mines_of(table)[6:11, 6:11].sum()


@pytest.mark.parametrize("strength", STRENGTHS)
def test_the_computer_answers_and_starts_every_other_game(strength):
    table = Table(Level(8, 8, 13), Flags("red"), seed=1, computer=opponent(strength, 1))
    assert table.state == "fresh"
    while table.state in ("fresh", "playing"):
        assert table.session.game.turn == "red"
        click(table, cells_of(table.board.covered)[0])
    assert (table.state, table.verdicts[0]["winner"]) == ("lost", "blue")

    table.key("f2")
    assert list(table.session.game.last_moves) == ["blue"]


def test_clicks_do_nothing_while_a_paced_computer_is_to_move():
    table = Table(FLAGS_LEVEL, Flags("blue"), computer=opponent("easy"), paced=True)
    click(table, (0, 0))
    assert table.state == "fresh"

    table.play_computer()
    assert table.state == "playing"
