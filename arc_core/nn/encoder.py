"""The ego-neighbour residual encoder: Eq. 3 and 4 of the ARC paper."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from arc_core.nn.chunks import chunks
from arc_core.nn.sparse import neighbour_mean, normalised_product

MEAN_STEP = 0.6


def propagate(features: Tensor, adjacency: Tensor, hops: int) -> list[Tensor]:
    """X, then Ã^l X for each hop (Eq. 3), then a step towards the plain mean of each node's neighbours.

    Ã has self-loops, which suit sparse graphs; the mean has none, which suits dense ones.
    """
    steps = [features]
    for _ in range(hops):
        steps.append(normalised_product(adjacency, steps[-1]))
    return [*steps, neighbour_mean(adjacency, features).lerp_(features, 1 - MEAN_STEP)]


def root_normalised(features: Tensor) -> Tensor:
    """Take the square root of each row's length, so that direction counts as well as size."""
    return features * torch.linalg.vector_norm(features, dim=1, keepdim=True).clamp(min=1e-12).rsqrt()


class ResidualEncoder(nn.Module):
    """H = [MLP(X[l]) - MLP(X[0]) for each propagated X[l]], with one MLP shared by all."""

    def __init__(self, widths: Sequence[int]) -> None:
        super().__init__()
        self.hidden = nn.ModuleList(map(nn.Linear, widths[:-2], widths[1:-1]))
        self.output = nn.Linear(widths[-2], widths[-1], bias=False)  # a bias would cancel in the residual
        self._start_near_isometry()

    def forward(self, steps: Tensor) -> Tensor:
        """From steps x nodes x features to nodes x embedding. Missing features count as zero."""
        for layer in self.hidden:
            weight = layer.get_parameter("weight")[:, : steps.shape[-1]]
            steps = nn.functional.elu(
                nn.functional.linear(steps, weight, layer.get_parameter("bias")), inplace=True
            )
        return self.output(steps[1:] - steps[0]).transpose(0, 1).flatten(1)

    @torch.no_grad()
    def embed(self, steps: Sequence[Tensor]) -> Tensor:
        """Encode a whole graph, in chunks."""
        size = len(steps[0])
        embeddings = steps[0].new_empty(size, (len(steps) - 1) * self.output.out_features)
        for rows in chunks(size, len(steps) * self.output.in_features, embeddings.device):
            embeddings[rows] = self(torch.stack([step[rows] for step in steps]))
        return embeddings

    @torch.no_grad()
    def _start_near_isometry(self) -> None:
        """Mirror each hidden unit: ELU(x) - ELU(-x) is close to 2x, so distances survive the network."""
        layers = [*self.hidden, self.output]
        for number, layer in enumerate(layers):
            weight = layer.get_parameter("weight")
            first, last = number == 0, layer is self.output
            shape = len(weight) // (1 if last else 2), weight.shape[1] // (1 if first else 2)
            block = nn.init.orthogonal_(torch.empty(shape))
            if not first:
                block = torch.cat([block, -block], dim=1) / 2
            if not last:
                block = torch.cat([block, -block])
                layer.get_parameter("bias").zero_()
            weight.copy_(block)
