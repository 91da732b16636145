"""Makes measures on different scales comparable, by how rare each value is within the graph."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from arc_core.features import Rows

KNOTS = 1024
FINE = 1024  # whole-number weights add up alike in any order, as a GPU needs


def surprise(values: Tensor, groups: Sequence[Rows]) -> Tensor:
    """-log of the share of its group that lies above each value: about 0.7 for the median, 4.6 for the top 1%."""
    found = torch.empty_like(values)
    for group in groups:
        found[group] = -upper_tail(values[group]).log()
    return found


def upper_tail(values: Tensor) -> Tensor:
    """Mid-ranks as shares, read from a fine histogram.

    Unlike true ranks they need no sort, and they are continuous: rounding noise cannot pull equal nodes apart.
    """
    spread, mean = torch.std_mean(values, correction=0)
    squashed = (values - mean).div_(spread + 1e-3 * mean.abs() + 1e-6)
    squashed = squashed.div_(squashed.abs().div_(4).add_(1))  # now within (-4, 4)
    place = squashed.add_(4).mul_((KNOTS - 1) / 8).clamp_(0, KNOTS - 1.001)
    below, beyond = place.long(), place.frac()
    upper = (beyond * FINE).round_().long()
    mass = below.new_zeros(KNOTS).scatter_add_(0, below, FINE - upper).scatter_add_(0, below + 1, upper)
    tail = ((mass.sum() - mass.cumsum(0) + mass / 2 + FINE / 2) / (FINE * (len(values) + 1))).float()
    return torch.lerp(tail.index_select(0, below), tail[1:].index_select(0, below), beyond)
