"""What the fitting relies on. The fitting itself needs PyTorch, which the tests do without."""

import numpy as np
import pytest

from minebot.solver.guessing.search_state import NETWORK_FILE
from training.guessing.samples import batch_of
from training.guessing.self_play import play

pytestmark = pytest.mark.slow


def test_a_batch_of_self_play_has_chances_as_labels_and_mutual_links_within_each_position():
    samples = play(np.load(NETWORK_FILE)[0], 300, 1, 0.0)
    chosen = np.random.default_rng(0).integers(len(samples.positions), size=200)
    batch = batch_of(samples, chosen)
    assert 0 <= batch.labels.min() < 0.4 < 0.9 < batch.labels.max() < 1.01
    rows, places = np.nonzero(batch.links)
    others = batch.links[rows, places]
    assert set(zip(rows, others, strict=True)) == set(zip(others, rows, strict=True)) != set()
    assert np.array_equal(batch.owners[rows - 1], batch.owners[others - 1])
    compared = np.flatnonzero(batch.move_counts > 1)
    assert len(compared)
    assert np.array_equal(batch.owners[batch.moves["node"][compared, 1] - 1], compared)
