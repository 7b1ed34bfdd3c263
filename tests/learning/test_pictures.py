from pathlib import Path

import pytest

from benchmarks.learn_pictures import examine, examine_random
from minebot.board import Board
from minebot.vision.pictures import load_picture


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "zooms"), [(0, (1, 1)), (1, (2, 0.5)), (4, (1, 1))])
def test_a_random_skin_is_learnt_from_three_pictures_and_reads_others(seed, zooms):
    score = examine_random(seed, zooms=zooms)
    assert score.passes, str(score)
    assert score.cells == 16 * 16 + 30 * 16


@pytest.mark.slow
def test_a_real_game_with_tiny_glyphs_is_learnt_across_sizes():
    """The lost board's digits are blots of 7 px. The labels are model-labelled."""
    data = Path(__file__).parent / "data"
    *lessons, exam = (
        load_picture(data / f"gnome-mines-{name}.png")
        for name in ("lost", "fresh-beginner", "beginner", "expert-flags")
    )
    truth = Board.from_text((data / "gnome-mines-expert-flags.txt").read_text())
    score = examine(lessons, [(exam, truth)])
    assert score.passes, str(score)
    assert score.cells == 480
