"""Fitting the network of `minebot.solver.guessing.network` to samples."""

import numpy as np

from benchmarks.fitting.samples import ROW_SCALE, Samples
from benchmarks.fitting.slopes import BACK, add_slopes
from benchmarks.fitting.soap import Soap
from minebot.solver.guessing.lanes import LANES
from minebot.solver.guessing.mind import KINDS, MIND, NETWORK, PEAKS, aligned

_BATCH = 512
_DECAY = 0.01
# For each field of the network: the size of its first weights, and its share of the learning rate.
_FIELDS = {
    "setting": (0.05, 1),
    "first": (0.18, 1),
    "rounds": (0.08, 1),
    "head": (0.06, 1),
    "last": (0.002, 0.1),
    "appeal": (0.002, 0.1),
}


class Learner:
    """It works on standardised rows, and folds the standardisation into the exported weights."""

    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._minds, self._backs = aligned(MIND), aligned(BACK)
        self._network = self._minds["network"]
        self._weights = {name: _matrices(self._network, name) for name in _FIELDS}
        self._slopes = {name: _matrices(self._backs["slopes"], name) for name in _FIELDS}
        self._optimisers = {name: Soap(each.shape) for name, each in self._weights.items()}
        for name, weights in self._weights.items():
            weights[:] = self._random.normal(size=weights.shape) * _FIELDS[name][0]
        self._weights["last"][0, -1] = -0.6 / LANES
        self._backs["scale"] = 1 / ROW_SCALE
        self._mean = self._network.view(np.float32).copy()

    def standardise(self, samples: Samples) -> None:
        positions = samples.positions
        self._network["centre"]["numbers"] = positions["whole"].mean(0)
        counts = np.diff(positions["starts"]).ravel()
        kinds = np.repeat(np.arange(len(counts)) % KINDS, counts)
        for kind in range(KINDS):
            rows = samples.rows[1 + np.flatnonzero(kinds == kind)] / ROW_SCALE
            spread = rows.std(0) + 0.03
            self._backs["scale"][0, kind] = 1 / (ROW_SCALE * spread)
            self._backs["shift"][0, kind] = rows.mean(0) / spread

    def adopt(self, network: np.ndarray) -> None:
        """After `standardise`: go on from an exported network."""
        self._network[:] = network.view(NETWORK)
        first = self._weights["first"]
        first[:, :-1] /= self._backs["scale"][0, :, :, None] * ROW_SCALE
        first[:, -1] += np.einsum("ki,kio->ko", self._backs["shift"][0], first[:, :-1])
        self._mean[:] = self._network.view(np.float32)

    def fit(self, rounds: list[Samples], positions: int, rates: tuple[float, float]) -> None:
        steps, flat = positions // _BATCH, self._network.view(np.float32)
        for done, rate in enumerate(np.linspace(*rates, steps, dtype=np.float32)):
            samples = rounds[self._random.integers(len(rounds))]
            self._find_slopes(samples, self._random.integers(len(samples.positions), size=_BATCH))
            for name, weights in self._weights.items():
                step = self._optimisers[name].step(self._slopes[name])
                weights -= rate * _FIELDS[name][1] * (step + _DECAY * weights)
            self._mean += (flat - self._mean) / max(done - steps // 2, 1)

    def measure(self, samples: Samples) -> tuple[float, float]:
        """On side branches: the root mean square error, and the mean regret of the favourite guess.

        It also notes the range of the head's inputs.
        """
        chosen = np.flatnonzero(samples.positions["weight"] == 1)[:20_000]
        heads, report = self._find_slopes(samples, chosen)
        self._network["ceiling"]["numbers"] = np.quantile(heads, 0.9995, axis=0)
        return float(np.sqrt(np.mean(report[:, 0] ** 2))), float(np.nanmean(report[:, 1]))

    def export(self) -> np.ndarray:
        """The mean over the second half of the last fit, which evens out the noise of its steps."""
        network = self._mean.copy().view(NETWORK)
        first = _matrices(network, "first")
        first[:, -1] -= np.einsum("ki,kio->ko", self._backs["shift"][0], first[:, :-1])
        first[:, :-1] *= self._backs["scale"][0, :, :, None] * ROW_SCALE
        flat = network.view(np.float32)
        flat[abs(flat) < 1e-8] = 0
        return flat

    def _find_slopes(self, samples: Samples, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        for slopes in self._slopes.values():
            slopes[:] = 0
        for name in "rounds", "head":
            blocks = self._network[name]["blocks"]["numbers"]
            self._backs["turned"][name]["blocks"]["numbers"] = blocks.swapaxes(-1, -2)
        heads, report = np.empty((len(chosen), PEAKS, LANES), "f4"), np.empty((len(chosen), 2))
        add_slopes(self._minds, self._backs, samples, chosen, heads, report)
        return heads, report


def _matrices(network: np.ndarray, name: str) -> np.ndarray:
    """A field as a stack of matrices. The last row of a layer's is its bias."""
    layers = network[name].reshape(-1)
    return layers.view(np.float32).reshape(len(layers), -1, LANES)
