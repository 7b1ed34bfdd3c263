import numpy as np
import pytest

from benchmarks.fitting.descent import Learner
from benchmarks.fitting.self_play import play
from minebot.solver.guessing.mind import NETWORK_FILE

pytestmark = pytest.mark.slow


def test_fitting_from_nothing_learns_the_chances_and_the_best_guesses():
    teacher = np.load(NETWORK_FILE)[0]
    seen, unseen = play(teacher, 6000, 1, 0.0), play(teacher, 2000, 2, 0.0)
    learner = Learner(seed=0)
    learner.standardise(seen)
    error, regret = learner.measure(unseen)
    learner.fit([seen], 60_000, (3e-3, 1e-4))
    new_error, new_regret = learner.measure(unseen)
    assert new_error < error / 2
    assert new_regret < regret


def test_a_network_is_the_same_after_it_is_adopted_and_exported():
    network = np.load(NETWORK_FILE)[1]
    learner = Learner(seed=0)
    learner.standardise(play(network, 500, 1, 0.0, log_layouts=20.0))
    learner.adopt(network)
    assert learner.export() == pytest.approx(network, rel=1e-3, abs=1e-4)
