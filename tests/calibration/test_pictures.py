from pathlib import Path

import pytest

from benchmarks.learn_pictures import examine, examine_random
from minebot.board import Board
from minebot.core.images import load_picture
from tests.support.screens import rescaled


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "zooms"), [(0, (1, 1)), (1, (2, 0.5)), (4, (1, 1))])
def test_a_random_skin_is_learnt_from_three_pictures_and_reads_others(seed, zooms):
    score = examine_random(seed, zooms=zooms)
    assert score.passes, str(score)
    assert score.cells == 16 * 16 + 30 * 16


@pytest.mark.slow
@pytest.mark.parametrize("zoom", [1, 0.5])
def test_a_real_game_with_tiny_glyphs_is_learnt_across_sizes(zoom):
    """Its question mark, which no lesson shows, is nearly a flag. The board is model-labelled."""
    data = Path(__file__).parent / "data"
    *lessons, exam = (
        load_picture(data / f"gnome-mines-{name}.png")
        for name in ("lost", "fresh-beginner", "beginner", "expert-flags")
    )
    truth = Board.from_text((data / "gnome-mines-expert-flags.txt").read_text())
    score = examine(lessons, [(rescaled(exam, zoom), truth)])
    assert score.passes, str(score)
    assert score.cells == 480


@pytest.mark.slow
def test_a_last_column_that_the_game_itself_clips_is_part_of_the_board():
    """The board is model-labelled."""
    data = Path(__file__).parent / "data"
    *lessons, exam = (
        load_picture(data / f"web-{name}.png")
        for name in ("lost", "fresh", "intermediate", "clipped")
    )
    score = examine(lessons, [(exam, Board.from_text((data / "web-clipped.txt").read_text()))])
    assert score.passes, str(score)
    assert score.cells == 480
