"""Gradient descent on the weights of `minebot.solver.guessing.network`."""

import numpy as np

from minebot.solver.guessing.search_state import KINDS, MAXIMA, NETWORK, SEARCH_STATE, aligned
from minebot.solver.guessing.simd import LANES
from training.guessing.gradients import BACK, add_gradients
from training.guessing.samples import NODE_SCALE, Samples
from training.guessing.soap import Soap

_BATCH = 512
_DECAY = 0.01
# For each field of the network: the size of its first weights, and its share of the learning rate.
_FIELDS = {
    "context": (0.05, 1),
    "first": (0.18, 1),
    "rounds": (0.08, 1),
    "head": (0.06, 1),
    "last": (0.002, 0.1),
    "policy": (0.002, 0.1),
}


class Trainer:
    """It works on standardised nodes, and folds the standardisation into the exported weights."""

    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._minds, self._backs = aligned(SEARCH_STATE), aligned(BACK)
        self._network = self._minds["network"]
        self._weights = {name: _matrices(self._network, name) for name in _FIELDS}
        self._gradients = {name: _matrices(self._backs["gradients"], name) for name in _FIELDS}
        self._optimisers = {name: Soap(each.shape) for name, each in self._weights.items()}
        for name, weights in self._weights.items():
            weights[:] = self._random.normal(size=weights.shape) * _FIELDS[name][0]
        self._weights["last"][0, -1] = -0.6 / LANES
        self._backs["scale"] = 1 / NODE_SCALE
        self._mean = self._network.view(np.float32).copy()

    def standardise(self, samples: Samples) -> None:
        positions = samples.positions
        self._network["centre"]["numbers"] = positions["graph"].mean(0)
        counts = np.diff(positions["starts"]).ravel()
        kinds = np.repeat(np.arange(len(counts)) % KINDS, counts)
        for kind in range(KINDS):
            nodes = samples.nodes[1 + np.flatnonzero(kinds == kind)] / NODE_SCALE
            broadcast = nodes.std(0) + 0.03
            self._backs["scale"][0, kind] = 1 / (NODE_SCALE * broadcast)
            self._backs["shift"][0, kind] = nodes.mean(0) / broadcast

    def adopt(self, network: np.ndarray) -> None:
        """After `standardise`: go on from an exported network."""
        self._network[:] = network.view(NETWORK)
        first = self._weights["first"]
        first[:, :-1] /= self._backs["scale"][0, :, :, None] * NODE_SCALE
        first[:, -1] += np.einsum("ki,kio->ko", self._backs["shift"][0], first[:, :-1])
        self._mean[:] = self._network.view(np.float32)

    def fit(self, rounds: list[Samples], positions: int, rates: tuple[float, float]) -> None:
        steps, flat = positions // _BATCH, self._network.view(np.float32)
        for done, rate in enumerate(np.linspace(*rates, steps, dtype=np.float32)):
            samples = rounds[self._random.integers(len(rounds))]
            self._find_gradients(
                samples, self._random.integers(len(samples.positions), size=_BATCH)
            )
            for name, weights in self._weights.items():
                step = self._optimisers[name].step(self._gradients[name])
                weights -= rate * _FIELDS[name][1] * (step + _DECAY * weights)
            self._mean += (flat - self._mean) / max(done - steps // 2, 1)

    def measure(self, samples: Samples) -> tuple[float, float]:
        """On side branches: the root mean square error, and the mean regret of the favourite guess.

        It also notes the range of the head's inputs.
        """
        chosen = np.flatnonzero(samples.positions["weight"] == 1)[:20_000]
        heads, report = self._find_gradients(samples, chosen)
        self._network["ceiling"]["numbers"] = np.quantile(heads, 0.9995, axis=0)
        return float(np.sqrt(np.mean(report[:, 0] ** 2))), float(np.nanmean(report[:, 1]))

    def export(self) -> np.ndarray:
        """The mean over the second half of the last fit, which evens out the noise of its steps."""
        network = self._mean.copy().view(NETWORK)
        first = _matrices(network, "first")
        first[:, -1] -= np.einsum("ki,kio->ko", self._backs["shift"][0], first[:, :-1])
        first[:, :-1] *= self._backs["scale"][0, :, :, None] * NODE_SCALE
        flat = network.view(np.float32)
        flat[abs(flat) < 1e-8] = 0
        return flat

    def _find_gradients(
        self, samples: Samples, chosen: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        for gradients in self._gradients.values():
            gradients[:] = 0
        for name in "rounds", "head":
            blocks = self._network[name]["blocks"]["numbers"]
            self._backs["transposed"][name]["blocks"]["numbers"] = blocks.swapaxes(-1, -2)
        heads, report = np.empty((len(chosen), MAXIMA, LANES), "f4"), np.empty((len(chosen), 2))
        add_gradients(self._minds, self._backs, samples, chosen, heads, report)
        return heads, report


def _matrices(network: np.ndarray, name: str) -> np.ndarray:
    """A field as a stack of matrices. The last row of a layer's is its bias."""
    layers = network[name].reshape(-1)
    return layers.view(np.float32).reshape(len(layers), -1, LANES)
