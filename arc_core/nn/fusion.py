"""The pretrained weights by which ARC+ adds up its signals."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import torch
from torch import Tensor, nn


class Fusion(nn.Module):
    """One positive weight for each signal, by name, so that evidence only raises a score.

    All start at 1, which is also the weight of a signal that was not there in training.
    """

    def __init__(self, signals: Iterable[str] = ()) -> None:
        super().__init__()
        self.log_weights = nn.ParameterDict({name: nn.Parameter(torch.zeros(())) for name in signals})

    def forward(self, trust: Mapping[str, float]) -> Tensor:
        """Weights that sum to 1, in the order of `trust`: how far each signal can be relied on in a graph."""
        logs = torch.stack([self.log_weights.get(name, torch.zeros(())).cpu() for name in trust])
        weights = logs.exp() * torch.tensor(list(trust.values()))
        return weights / weights.sum()

    def weigh(self, trust: Mapping[str, float]) -> dict[str, float]:
        return dict(zip(trust, self(trust).tolist(), strict=True))
