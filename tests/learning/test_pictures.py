import pytest

from benchmarks.learn_pictures import examine_random


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "zooms"), [(0, (1, 1)), (1, (2, 0.5)), (4, (1, 1))])
def test_a_random_skin_is_learnt_from_three_pictures_and_reads_others(seed, zooms):
    score = examine_random(seed, zooms=zooms)
    assert score.passes, str(score)
    assert score.cells == 16 * 16 + 30 * 16
