"""Makes measures on different scales comparable, by how rare each value is within the graph."""

from __future__ import annotations

import torch
from torch import Tensor

KNOTS = 1024
FINE = 1024  # whole-number weights add up alike in any order, as a GPU needs


def tail_score(values: Tensor, excess_from: float, excess_cap: float, excess_weight: float) -> Tensor:
    """-log of the share of the values that lie above each: 0.7 for the median, 4.6 for the top 1%.

    Each standard deviation beyond `excess_from` adds `excess_weight`, for at most `excess_cap` of them.
    """
    spread, mean = torch.std_mean(values, correction=0)
    deviations = (values - mean).div_(spread + 1e-3 * mean.abs() + 1e-6)
    rarity = upper_tail(deviations).log_().neg_()
    return rarity.add_(deviations.sub_(excess_from).clamp_(0, excess_cap), alpha=excess_weight)


def upper_tail(deviations: Tensor) -> Tensor:
    """Mid-ranks of standardised values as shares, read from a fine histogram.

    Unlike true ranks they need no sort and are continuous: rounding noise cannot pull equal nodes apart.
    """
    squashed = deviations / deviations.abs().div_(4).add_(1)  # within (-4, 4)
    place = squashed.add_(4).mul_((KNOTS - 1) / 8).clamp_(0, KNOTS - 1.001)
    below, beyond = place.long(), place.frac()
    upper = (beyond * FINE).round_().long()
    mass = below.new_zeros(KNOTS).scatter_add_(0, below, FINE - upper).scatter_add_(0, below + 1, upper)
    tail = ((mass.sum() - mass.cumsum(0) + mass / 2 + FINE / 2) / (FINE * (len(deviations) + 1))).float()
    return torch.lerp(tail.index_select(0, below), tail[1:].index_select(0, below), beyond)
