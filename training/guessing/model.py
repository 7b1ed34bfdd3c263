"""The network of `minebot.solver.guessing.network` in PyTorch, for a batch of positions."""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import pad

from minebot.solver.guessing.network import MESSAGE_SCALE, SUM_SCALE
from minebot.solver.guessing.search_state import KINDS, NETWORK, ROUNDS
from minebot.solver.guessing.simd import LANES
from training.guessing.samples import Batch
from training.messages import neighbour_sums

# For each field of the network: the size of its first weights.
_FIELDS = {
    "context": 0.05,
    "first": 0.18,
    "rounds": 0.08,
    "head": 0.06,
    "last": 0.002,
    "policy": 0.002,
}


class Model(nn.Module):
    """It works on standardised nodes, and folds the standardisation into the exported weights."""

    def __init__(self, typical: Batch, start: np.ndarray | None = None) -> None:
        """The weights are those of an exported network, or else random."""
        super().__init__()
        by_kind = np.split(typical.nodes, np.cumsum(typical.kind_sizes)[:-1])
        self.mean = np.array([nodes.mean(0) for nodes in by_kind])
        self.spread = np.array([nodes.std(0) + 0.03 for nodes in by_kind])
        network = np.zeros(1, NETWORK) if start is None else start.copy().view(NETWORK)
        if start is None:
            rng = np.random.default_rng(0)
            for name, size in _FIELDS.items():
                _matrices(network, name)[:] = rng.normal(0, size, _matrices(network, name).shape)
            _matrices(network, "last")[0, -1] = -0.6 / LANES
            network["centre"]["numbers"] = typical.graphs.mean(0)
        else:
            first = _matrices(network, "first")
            first[:, -1] += np.einsum("ki,kio->ko", self.mean, first[:, :-1])
            first[:, :-1] *= self.spread[:, :, None]
        self.centre = network["centre"]["numbers"].ravel()
        for name in _FIELDS:
            self.add_module(name, nn.ParameterList(map(torch.tensor, _matrices(network, name))))

    def forward(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The logarithms of the chances to win, the policy of each row, and the head's inputs."""
        sizes, graphs = batch.kind_sizes, torch.from_numpy(batch.graphs - self.centre)
        owners, links = torch.from_numpy(batch.owners), torch.from_numpy(batch.links)
        nodes = (batch.nodes - self.mean.repeat(sizes, 0)) / self.spread.repeat(sizes, 0)

        def by_kind(layers: list[torch.Tensor], inputs: torch.Tensor) -> torch.Tensor:
            return torch.cat(list(map(_affine, layers, inputs.split(sizes))))

        shared = _affine(self.context[0], graphs).index_select(0, owners)
        hidden = (by_kind(list(self.first), torch.from_numpy(nodes)) + shared).relu()
        for done in range(ROUNDS):
            messages = neighbour_sums(pad(hidden, (0, 0, 1, 0)), links)[1:] * MESSAGE_SCALE
            layers = list(self.rounds)[done * KINDS : (done + 1) * KINDS]
            update = by_kind(layers, torch.cat([hidden, messages], 1)).relu()
            hidden = hidden + update if done + 1 < ROUNDS else update
        zeros = torch.zeros_like(graphs)
        sums = zeros.index_add(0, owners, hidden) * SUM_SCALE
        maxima = zeros.scatter_reduce(0, owners[:, None].expand_as(hidden), hidden, "amax")
        head = torch.cat([graphs, sums, maxima], 1)
        for layer in self.head:
            head = torch.cat([head, _affine(layer, head).relu()], 1)
        last, policies = self.last[0], pad(hidden @ self.policy[0][0], (1, 0))
        return head @ last[:-1].ravel() + last[-1].sum(), policies, torch.stack([graphs, sums], 1)

    @torch.no_grad()
    def export(self, typical: Batch) -> np.ndarray:
        """As the solver loads it, with the range of the head's inputs on these positions."""
        network = np.zeros(1, NETWORK)
        for name in _FIELDS:
            _matrices(network, name)[:] = torch.stack(list(getattr(self, name)))
        first = _matrices(network, "first")
        first[:, :-1] /= self.spread[:, :, None]
        first[:, -1] -= np.einsum("ki,kio->ko", self.mean, first[:, :-1])
        network["centre"]["numbers"] = self.centre
        network["ceiling"]["numbers"] = np.quantile(self(typical)[2].numpy(), 0.9995, axis=0)
        flat = network.view(np.float32)
        flat[abs(flat) < 1e-8] = 0  # subnormal floats are slow
        return flat


def _affine(layer: torch.Tensor, inputs: torch.Tensor) -> torch.Tensor:
    return torch.addmm(layer[-1], inputs, layer[: inputs.shape[1]])


def _matrices(network: np.ndarray, name: str) -> np.ndarray:
    """A field as a stack of matrices. The last row of a layer's is its bias."""
    layers = network[name].reshape(-1)
    return layers.view(np.float32).reshape(len(layers), -1, LANES)
