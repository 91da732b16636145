"""The pretrained weights by which ARC+ adds up its signals."""

from __future__ import annotations

import torch
from torch import Tensor, nn

# Each signal, and the view under which the analyst sees its share.
SIGNALS = {
    "residual": "residual",
    "attributes": "attributes",
    "neighbourhood": "neighbourhood",
    "structure": "structure",
    "activity": "activity",
    "company": "company",
    "cohesion": "structure",
    "near affinity": "affinity",
    "far affinity": "affinity",
}


class Fusion(nn.Module):
    """One positive weight for each signal, so surprise only raises a score. It starts as the plain mean."""

    def __init__(self) -> None:
        super().__init__()
        self.log_weights = nn.Parameter(torch.zeros(len(SIGNALS)))

    def forward(self, trust: Tensor) -> Tensor:
        """Weights that sum to 1, from each signal's trust on a graph: 0 where the graph lacks it."""
        weights = self.log_weights.exp() * trust
        return weights / weights.sum(-1, keepdim=True)

    def weigh(self, trust: dict[str, float]) -> dict[str, float]:
        weights = self(self.log_weights.new_tensor([trust.get(name, 0) for name in SIGNALS]))
        return {name: weight for name, weight in zip(SIGNALS, weights.tolist(), strict=True) if name in trust}
