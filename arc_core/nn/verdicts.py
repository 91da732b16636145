"""What anomalous marks teach, in closed form. The unmarked nodes serve as a large, mostly normal sample.

Each opinion gives a marked node the value that the other marks imply for it, so `combine` can tell from the
marks themselves how far each opinion deserves to be trusted.
"""

from __future__ import annotations

import numpy as np
import torch
from scipy.optimize import nnls
from torch import Tensor

from arc_core.nn.chunks import chunks
from arc_core.nn.sparse import degrees_of, neighbour_mean

CROWD = 10  # the unmarked nodes together weigh as much as this many normal marks
TELLING_TRAITS = 96
RIDGE = 5.0
BANDWIDTH = 0.15
DOUBT = 3  # marks needed before they weigh as much as the expected separations below
# How many deviations each opinion is expected to set anomalies apart by, before any mark is seen.
EXPECTED_SEPARATION = {"label-free": 1.5, "direction": 1.3, "likeness": 1.3, "proximity": 0.5}


def standardised(values: Tensor) -> Tensor:
    spread, mean = torch.std_mean(values, dim=-1, correction=0, keepdim=True)
    return (values - mean).div_(spread.clamp(min=1e-4))


class Traits:
    """Measures x nodes of one kind, each read three ways: as it is, only where high, and only where low.

    `measures` is large, so it is standardised in place.
    """

    def __init__(self, measures: Tensor) -> None:
        for row in measures:
            row.copy_(standardised(row))
        self.measures = measures
        count, device = len(measures), measures.device
        self.rows = torch.arange(count, device=device).repeat(3)
        bounds = torch.tensor([[-torch.inf, torch.inf], [1, torch.inf], [-torch.inf, -1]], device=device)
        self.floors, self.ceilings = bounds.repeat_interleave(count, dim=0).split(1, dim=1)
        moments = [
            torch.std_mean(self._clamped(part, measures), dim=1, correction=0, keepdim=True)
            for part in chunks(3 * count, measures.shape[1], device)
        ]
        self.spreads = torch.cat([spread for spread, _ in moments]).clamp(min=0.05)
        self.means = torch.cat([mean for _, mean in moments])

    def telling(self, first: Tensor, normal: Tensor, anomalous: Tensor) -> Tensor:
        """Standardised rows x nodes: `first`, then the traits that best tell the marks apart."""
        marks = torch.cat([normal, anomalous])
        places = torch.arange(len(marks), device=marks.device).split([len(normal), len(anomalous)])
        gaps = contrast(self._read(slice(None), self.measures[:, marks]), *places)[0][:, 0]
        best = gaps.abs().argsort(descending=True, stable=True)[:TELLING_TRAITS]
        rows = first.new_empty(len(first) + len(best), first.shape[1])
        rows[: len(first)] = standardised(first)
        for part in chunks(rows.shape[1], len(best), rows.device):
            rows[len(first) :, part] = self._read(best, self.measures[:, part])
        return rows

    def _read(self, which: slice | Tensor, measures: Tensor) -> Tensor:
        return self._clamped(which, measures).sub_(self.means[which]).div_(self.spreads[which])

    def _clamped(self, which: slice | Tensor, measures: Tensor) -> Tensor:
        return measures.index_select(0, self.rows[which]).clamp_(self.floors[which], self.ceilings[which])


def contrast(traits: Tensor, normal: Tensor, anomalous: Tensor) -> tuple[Tensor, Tensor]:
    """How far the anomalous marks lie from the normal in each trait, and how much of that is beyond chance.

    Column 0 uses all marks; column i + 1 leaves anomalous mark i out.
    """
    odd, count = traits[:, anomalous], len(anomalous)
    total = odd.sum(1, keepdim=True)
    gaps = torch.cat([total / count, (total - odd) / max(count - 1, 1)], dim=1)
    gaps -= traits[:, normal].sum(1, keepdim=True) / (len(normal) + CROWD)
    noise = 1 / count + len(normal) / (len(normal) + CROWD) ** 2
    return gaps, gaps.square() / (gaps.square() + 4 * noise)


def direction(traits: Tensor, normal: Tensor, anomalous: Tensor) -> Tensor:
    """A linear discriminant, with the covariance of all nodes and each gap shrunk by its noise."""
    gaps, relevance = contrast(traits, normal, anomalous)
    covariance = traits @ traits.T / traits.shape[1]
    axes = torch.linalg.solve(
        covariance + RIDGE * torch.eye(len(traits), device=traits.device), gaps * relevance
    )
    axes /= (axes * (covariance @ axes)).sum(0).clamp(min=1e-12).sqrt()
    values = axes[:, 0] @ traits
    values[anomalous] = (axes[:, 1:] * traits[:, anomalous]).sum(0)
    return values


def likeness(traits: Tensor, normal: Tensor, anomalous: Tensor) -> Tensor:
    """The log-odds that a node's attention falls on the anomalous marks, not the normal ones or the crowd."""
    _, relevance = contrast(traits, normal, anomalous)
    weights = relevance / relevance.sum(0).clamp(min=1e-12)
    marks = torch.cat([anomalous, normal])
    known = traits[:, marks]

    def log_odds(queries: Tensor, weight: Tensor, itself: Tensor | None = None) -> Tensor:
        sizes = (queries.square() * weight).sum(0)
        if weight.shape[1] == 1:
            squares = torch.addmm(sizes, (known * weight).T, queries, alpha=-2)
        else:
            squares = torch.addmm(sizes, known.T, queries * weight, alpha=-2)
        logits = squares.add_(known.square().T @ weight).clamp_(min=0).sqrt_().div_(-BANDWIDTH)
        if itself is not None:
            logits[itself, torch.arange(len(itself))] = -torch.inf
        crowd = (sizes + 1).sqrt() / -BANDWIDTH
        usual = torch.logaddexp(logits[len(anomalous) :].logsumexp(0) - np.log(CROWD), crowd)
        return logits[: len(anomalous)].logsumexp(0) - usual

    parts = chunks(traits.shape[1], len(traits) + len(marks), traits.device)
    values = torch.cat([log_odds(traits[:, part], weights[:, :1]) for part in parts])
    if len(anomalous) > 1:
        own = torch.cat([weights[:, 1:], weights[:, :1].expand(-1, len(normal))], dim=1)
        values[marks] = log_odds(known, own, torch.arange(len(marks)))
    return standardised(values)


def proximity(adjacency: Tensor, anomalous: Tensor) -> Tensor:
    """How much likelier than elsewhere a walk of one or two hops is to end on another anomalous mark."""
    degrees = degrees_of(adjacency).clamp(min=1)
    marked = torch.zeros_like(degrees).index_fill_(0, anomalous, 1)
    first, returning = neighbour_mean(adjacency, torch.stack([marked, 1 / degrees], dim=1)).T
    second = neighbour_mean(adjacency, first[:, None].contiguous())[:, 0] - marked * returning
    return ((first + second).clamp(min=0) * len(marked) / (2 * len(anomalous))).log1p()


def combine(opinions: dict[str, Tensor], normal: Tensor, anomalous: Tensor) -> dict[str, float]:
    """Non-negative weights for standardised opinions, such that their sum has a variance of about 1."""
    stacked = torch.stack(list(opinions.values()))
    covariance = (stacked @ stacked.T / stacked.shape[1]).cpu().double().numpy()
    seen = stacked[:, anomalous].clamp(max=3).mean(1) - stacked[:, normal].sum(1) / (len(normal) + CROWD)
    expected = np.array([EXPECTED_SEPARATION[name] for name in opinions])
    count = len(anomalous) if len(anomalous) > 1 else 0  # a lone mark cannot be checked against others
    separation = (count * seen.cpu().numpy() + DOUBT * expected) / (count + DOUBT)
    root = np.linalg.cholesky(covariance + 0.3 * np.eye(len(opinions)))
    weights = nnls(root.T, np.linalg.solve(root, separation))[0] + 1e-3
    weights /= max(np.sqrt(weights @ covariance @ weights), 1e-3)
    return dict(zip(opinions, weights.tolist(), strict=True))
