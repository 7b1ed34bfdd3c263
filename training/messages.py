"""The step that both graph networks share."""

import torch
from torch.nn.functional import embedding_bag


def neighbour_sums(vectors: torch.Tensor, links: torch.Tensor) -> torch.Tensor:
    """For each row, the sum of the rows that it links to. Row 0 is zero: a missing neighbour."""
    return _MutualSum.apply(vectors, links)


class _MutualSum(torch.autograd.Function):
    """Links are mutual, so the sum is its own transpose, which is far quicker than a scatter."""

    @staticmethod
    def forward(context, vectors, links):
        context.links = links
        return embedding_bag(links, vectors, mode="sum")

    @staticmethod
    def backward(context, gradients):
        gradients = gradients.clone()
        gradients[0] = 0
        return embedding_bag(context.links, gradients, mode="sum"), None
