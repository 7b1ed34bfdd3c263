"""Fitting the network of `minebot.solver.guessing.value` to samples, by Adam."""

import numpy as np

from benchmarks.fitting.self_play import ROW_SCALE, Samples
from minebot.solver.guessing.mind import CELL_INPUTS, NARROW, NETWORK, WHOLE_INPUTS
from minebot.solver.guessing.value import SUM_SCALE
from minebot.solver.jit import kernel

_BATCH = 256
_LAYERS = "cell_first", "cell_second", "first", "second", "last", "direct"
_DECAY = 0.01


class Learner:
    """It works on standardised inputs, and folds the standardisation into the exported weights."""

    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._flat = np.zeros(NETWORK.itemsize // 4, np.float32)
        self._gradient = np.zeros_like(self._flat)
        self._momentum, self._variance = np.zeros_like(self._flat), np.full_like(self._flat, 1e-4)
        self._net, self._slopes = _views(self._flat), _views(self._gradient)
        for name, gain in zip(_LAYERS, (1, 0.5, 0.5, 1, 0.05, 0), strict=True):
            weights = self._net[name][0]
            weights[:] = self._random.normal(size=weights.shape) * gain / len(weights) ** 0.5
        self._net["last"][1][:] = -0.6
        self._mean, self._spread = np.zeros(CELL_INPUTS, "f4"), np.ones(CELL_INPUTS, "f4")
        self._whole_mean = np.zeros(WHOLE_INPUTS, "f4")
        self._ceiling = np.inf

    def standardise(self, samples: Samples) -> None:
        rows = samples.rows[: samples.starts[-1]] / np.float32(ROW_SCALE)
        self._mean, self._spread = rows.mean(0), rows.std(0) + np.float32(0.02)
        self._whole_mean = samples.wholes.mean(0)

    def fit(self, rounds: list[Samples], positions: int, rates: tuple[float, float]) -> None:
        for rate in np.linspace(*rates, positions // _BATCH, dtype=np.float32):
            samples = rounds[self._random.integers(len(rounds))]
            chosen = self._random.integers(len(samples.labels), size=_BATCH)
            chances, signals = self._forward(samples, chosen)
            # The slope of the Poisson loss: its minimum is the mean label, however noisy.
            error = (chances - samples.labels[chosen]) * samples.weights[chosen] / _BATCH
            self._backward(error[:, None], *signals)
            self._momentum += 0.1 * (self._gradient - self._momentum)
            self._variance += 0.003 * (self._gradient**2 - self._variance)
            step = self._momentum / (np.sqrt(self._variance) + 1e-7)
            self._flat -= rate * (step + _DECAY * self._flat)
            for numbers in (self._momentum, self._variance, self._flat):
                numbers[abs(numbers) < 1e-20] = 0  # subnormal floats are slow

    def error(self, samples: Samples) -> float:
        """The root mean square error on side branches. It also notes the range of the inputs."""
        chosen = np.flatnonzero(samples.weights == 1)[:20_000]
        chances, signals = self._forward(samples, chosen)
        self._ceiling = np.quantile(signals[-3], 0.9995, axis=0)
        self._ceiling[:WHOLE_INPUTS] += self._whole_mean
        return float(np.sqrt(np.mean((chances - samples.labels[chosen]) ** 2)))

    def export(self) -> np.ndarray:
        flat = self._flat.copy()
        net = _views(flat)
        weights, bias = net["cell_first"]
        weights /= self._spread[:, None]
        bias -= self._mean @ weights
        for weights, bias in (net["first"], net["direct"]):
            bias -= self._whole_mean @ weights[:WHOLE_INPUTS]
        flat.view(NETWORK)["ceiling"] = self._ceiling
        flat[abs(flat) < 1e-8] = 0
        return flat

    def _layer(self, name, inputs):
        weights, bias = self._net[name]
        outputs = inputs @ weights
        if len(bias) == 1:
            return outputs + bias
        _rectify(outputs, bias)
        return outputs

    def _forward(self, samples, chosen):
        scale = 1 / (np.float32(ROW_SCALE) * self._spread)
        rows, starts = _gather(
            samples.rows, samples.starts, chosen, scale, self._mean / self._spread
        )
        hidden = self._layer("cell_first", rows)
        cells = self._layer("cell_second", hidden)
        summary = np.hstack([samples.wholes[chosen] - self._whole_mean, _pool(cells, starts)])
        wide = self._layer("first", summary)
        narrow = self._layer("second", wide)
        log_chance = self._layer("last", narrow) + self._layer("direct", summary)
        signals = starts, rows, hidden, cells, summary, wide, narrow
        return np.exp(np.minimum(log_chance[:, 0], 0.5)), signals

    def _through(self, name, inputs, error):
        """Note a layer's gradient, and give the error of its inputs."""
        weights, bias = self._slopes[name]
        weights[:], bias[:] = inputs.T @ error, np.ones(len(error), np.float32) @ error
        return None if name == "cell_first" else error @ self._net[name][0].T

    def _backward(self, error, starts, rows, hidden, cells, summary, wide, narrow):
        back = _gate(self._through("last", narrow, error), narrow)
        back = _gate(self._through("second", wide, back), wide)
        back = self._through("first", summary, back) + self._through("direct", summary, error)
        back = _unpool(back, summary, cells, starts)
        back = _gate(self._through("cell_second", hidden, back), hidden)
        self._through("cell_first", rows, back)


def _views(flat):
    network = flat.view(NETWORK)
    return {name: (network[name]["weights"][0], network[name]["bias"][0]) for name in _LAYERS}


@kernel
def _gather(rows, starts, chosen, scale, shift):
    new_starts = np.zeros(len(chosen) + 1, np.int64)
    for place, position in enumerate(chosen):
        new_starts[place + 1] = new_starts[place] + starts[position + 1] - starts[position]
    gathered = np.empty((new_starts[-1], CELL_INPUTS), np.float32)
    for place, position in enumerate(chosen):
        for row in range(starts[position + 1] - starts[position]):
            source, goal = rows[starts[position] + row], gathered[new_starts[place] + row]
            for index in range(len(scale)):
                goal[index] = np.float32(source[index]) * scale[index] - shift[index]
    return gathered, new_starts


@kernel
def _rectify(signals, bias):
    for row in range(len(signals)):
        for unit in range(len(bias)):
            signal = signals[row, unit] + bias[unit]
            signals[row, unit] = signal if signal > 0 else np.float32(0)


@kernel
def _gate(error, signals):
    flat_error, flat_signals = error.ravel(), signals.ravel()
    for index in range(len(flat_error)):
        flat_error[index] *= np.float32(flat_signals[index] > 0)
    return error


@kernel
def _pool(cells, starts):
    pooled = np.zeros((len(starts) - 1, 2 * NARROW), np.float32)
    for position in range(len(pooled)):
        sums, peaks = pooled[position, :NARROW], pooled[position, NARROW:]
        for row in range(starts[position], starts[position + 1]):
            signals = cells[row]
            for unit in range(len(signals)):
                signal, peak = signals[unit], peaks[unit]
                sums[unit] += signal * np.float32(SUM_SCALE)
                peaks[unit] = signal if signal > peak else peak
    return pooled


@kernel
def _unpool(error, summary, cells, starts):
    back = np.empty_like(cells)
    for position in range(len(summary)):
        of_sums, of_peaks = error[position, WHOLE_INPUTS:], error[position, -NARROW:]
        peaks = summary[position, -NARROW:]
        for row in range(starts[position], starts[position + 1]):
            signals, goal = cells[row], back[row]
            for unit in range(len(signals)):
                is_peak = np.float32(signals[unit] == peaks[unit])
                total = of_sums[unit] * np.float32(SUM_SCALE) + of_peaks[unit] * is_peak
                goal[unit] = total * np.float32(signals[unit] > 0)
    return back
