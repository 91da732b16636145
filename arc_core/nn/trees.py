"""Extremely randomised oblivious trees: with one split for each level, they score in a few passes."""

from __future__ import annotations

import torch
from torch import Tensor

from arc_core.nn.chunks import chunks


def tree_votes(
    features: Tensor,
    normal: Tensor,
    anomalous: Tensor,
    count: int,
    depth: int,
    candidates: int,
    smoothing: float,
    seed: int,
) -> Tensor:
    """For each column of features x items, the mean of its leaves' class-balanced shares of anomalous marks.

    Each of the `depth` levels of `count` trees takes the best of `candidates` random splits. `smoothing` is
    the share of a class's weight that is added to every leaf.
    """
    device, known = features.device, features[:, torch.cat([normal, anomalous])]
    odd = (torch.arange(known.shape[1], device=device) >= len(normal)).long()
    weight = torch.where(odd > 0, 1 / len(anomalous), 1 / len(normal))
    generator = torch.Generator().manual_seed(seed)
    offered = torch.randint(len(features), (depth, count, candidates), generator=generator).to(device)
    fractions = torch.rand(offered.shape, generator=generator).to(device)
    cuts = torch.lerp(known.amin(1)[offered], known.amax(1)[offered], fractions)

    trees, leaves = torch.arange(count, device=device), odd.new_zeros(count, len(odd))
    splits = []
    for asked, cut in zip(offered, cuts, strict=True):
        split = 2 * leaves[:, None] + (known[asked] > cut[..., None])
        counts = split.new_zeros(count, candidates, 2 << depth).scatter_add_(
            2, 2 * split + odd, torch.ones_like(split)
        )
        mass = counts.unflatten(2, (-1, 2)) * weight[[0, -1]]
        best = (mass.prod(3) / (mass.sum(3) + 1e-9)).sum(2).argmin(1)  # Gini impurity
        leaves, reached = split[trees, best], mass[trees, best] + smoothing
        splits.append((asked[trees, best], cut[trees, best, None]))
    shares = reached[..., 1] / reached.sum(2)

    votes = features.new_empty(features.shape[1])
    for part in chunks(len(votes), count, device):
        leaf = torch.zeros(1, dtype=torch.uint8, device=device)
        for asked, cut in splits:
            leaf = 2 * leaf + (features[:, part].index_select(0, asked) > cut)
        votes[part] = shares.gather(1, leaf.long()).mean(0)
    return votes
