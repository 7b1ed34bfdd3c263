import numpy as np
import pytest

from minebot.solver.guessing.search_state import NETWORK_FILE
from training.guessing.self_play import play
from training.guessing.trainer import Trainer

pytestmark = pytest.mark.slow


def test_training_from_nothing_learns_the_chances_and_the_best_guesses():
    teacher = np.load(NETWORK_FILE)[0]
    seen, unseen = play(teacher, 6000, 1, 0.0), play(teacher, 2000, 2, 0.0)
    trainer = Trainer(seed=0)
    trainer.standardise(seen)
    error, regret = trainer.measure(unseen)
    trainer.fit([seen], 60_000, (3e-3, 1e-4))
    new_error, new_regret = trainer.measure(unseen)
    assert new_error < error / 2
    assert new_regret < regret


def test_a_network_is_the_same_after_it_is_adopted_and_exported():
    network = np.load(NETWORK_FILE)[1]
    trainer = Trainer(seed=0)
    trainer.standardise(play(network, 500, 1, 0.0, log_layouts=20.0))
    trainer.adopt(network)
    assert trainer.export() == pytest.approx(network, rel=1e-3, abs=1e-4)
