"""Fitting the network to labelled positions."""

import numpy as np
import torch
from pytorch_optimizer import SOAP
from torch.optim.swa_utils import AveragedModel

from training.guessing.model import Model
from training.guessing.samples import MOST_MOVES, Batch, Samples, batch_of

_BATCH, _MEASURED = 512, 10_000
_DECAY = 0.01
_OUTPUT_RATE = 0.1  # as a share of the other layers' learning rate
_TEMPERATURE = 0.03  # guesses further behind than this hardly matter
_POLICY_WEIGHT = 0.5
_FAR_BEHIND = -1e3


class Trainer:
    def __init__(self, samples: Samples, start: np.ndarray | None = None) -> None:
        """It goes on from an exported network, or starts from nothing."""
        self._random = np.random.default_rng(0)
        self._model = self._mean = model = Model(_side_branches(samples), start)
        inner = [*model.context, *model.first, *model.rounds, *model.head]
        self._optimiser = SOAP(
            [{"params": inner}, {"params": [*model.last, *model.policy]}],
            betas=(0.95, 0.99),
            weight_decay=_DECAY,
            precondition_frequency=40,
        )

    def fit(self, rounds: list[Samples], positions: int, rates: tuple[float, float]) -> None:
        steps, mean = max(positions // _BATCH, 1), AveragedModel(self._model)
        for done, rate in enumerate(np.linspace(*rates, steps).tolist()):
            samples = rounds[self._random.integers(len(rounds))]
            batch = batch_of(samples, self._random.integers(len(samples.positions), size=_BATCH))
            inner, outputs = self._optimiser.param_groups
            inner["lr"], outputs["lr"] = rate, rate * _OUTPUT_RATE
            self._optimiser.zero_grad()
            _loss(self._model, batch).backward()
            self._optimiser.step()
            if done >= steps // 2:
                mean.update_parameters(self._model)
        self._mean = mean.module

    @torch.no_grad()
    def measure(self, samples: Samples) -> tuple[float, float]:
        """The root mean square error, and the mean regret of the favourite guess."""
        batch = _side_branches(samples)
        logs, policies, _ = self._mean(batch)
        errors = logs.clamp(max=0).exp() - torch.from_numpy(batch.labels)
        expected, scores = _choices(batch, policies)
        regrets = scores.amax(1) - scores.gather(1, expected.argmax(1, keepdim=True))[:, 0]
        return float(errors.square().mean().sqrt()), float(regrets.mean())

    def export(self, samples: Samples) -> np.ndarray:
        """The mean over the second half of the last fit, which evens out the noise of its steps."""
        return self._mean.export(_side_branches(samples))


def _side_branches(samples: Samples) -> Batch:
    """Their labels have no noise."""
    return batch_of(samples, np.flatnonzero(samples.positions["weight"] == 1)[:_MEASURED])


def _loss(model: Model, batch: Batch) -> torch.Tensor:
    """The value's is the Poisson loss, whose minimum is the mean label, however noisy."""
    logs, policies, _ = model(batch)
    capped = logs.clamp(max=0.5)
    values = capped.exp() * (1 + logs - capped) - torch.from_numpy(batch.labels) * logs
    expected, scores = (each / _TEMPERATURE for each in _choices(batch, policies))
    choices = torch.nn.functional.cross_entropy(expected, scores.softmax(1), reduction="sum")
    return values @ torch.from_numpy(batch.weights) + _POLICY_WEIGHT * _TEMPERATURE**2 * choices


def _choices(batch: Batch, policies: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Where guesses were compared: what the network expects of each, and its true log score."""
    chosen = batch.move_counts > 1
    moves = batch.moves[chosen]
    is_spare = torch.from_numpy(np.arange(MOST_MOVES) >= batch.move_counts[chosen, None])
    rows, costs, scores = (
        torch.from_numpy(moves[name].copy()) for name in ("node", "cost", "log_score")
    )
    expected = policies[rows.masked_fill(is_spare, 0)] - costs
    return expected.masked_fill(is_spare, _FAR_BEHIND), scores.masked_fill(is_spare, _FAR_BEHIND)
