"""Extremely randomised trees with one question for each level, which score a whole graph in a few passes."""

from __future__ import annotations

import torch
from torch import Tensor

from arc_core.nn.chunks import chunks

FERNS, DEPTH, CANDIDATES = 64, 5, 12
SMOOTHING = 0.03  # of a class's weight, added to every leaf


def fern_votes(traits: Tensor, normal: Tensor, anomalous: Tensor, seed: int) -> Tensor:
    """For each node, the mean over the ferns of its leaf's class-balanced share of anomalous marks."""
    device, known = traits.device, traits[:, torch.cat([normal, anomalous])]
    odd = (torch.arange(known.shape[1], device=device) >= len(normal)).long()
    weight = torch.where(odd > 0, 1 / len(anomalous), 1 / len(normal))
    generator = torch.Generator().manual_seed(seed)
    offered = torch.randint(len(traits), (DEPTH, FERNS, CANDIDATES), generator=generator).to(device)
    fractions = torch.rand(offered.shape, generator=generator).to(device)
    cuts = torch.lerp(known.amin(1)[offered], known.amax(1)[offered], fractions)

    ferns, leaves = torch.arange(FERNS, device=device), odd.new_zeros(FERNS, len(odd))
    questions = []
    for asked, cut in zip(offered, cuts, strict=True):
        split = 2 * leaves[:, None] + (known[asked] > cut[..., None])
        counts = split.new_zeros(FERNS, CANDIDATES, 2 << DEPTH).scatter_add_(
            2, 2 * split + odd, torch.ones_like(split)
        )
        mass = counts.unflatten(2, (-1, 2)) * weight[[0, -1]]
        best = (mass.prod(3) / (mass.sum(3) + 1e-9)).sum(2).argmin(1)  # Gini impurity
        leaves, reached = split[ferns, best], mass[ferns, best] + SMOOTHING
        questions.append((asked[ferns, best], cut[ferns, best, None]))
    shares = reached[..., 1] / reached.sum(2)

    votes = traits.new_empty(traits.shape[1])
    for part in chunks(len(votes), FERNS, device):
        leaf = torch.zeros(1, dtype=torch.uint8, device=device)
        for asked, cut in questions:
            leaf = 2 * leaf + (traits[:, part].index_select(0, asked) > cut)
        votes[part] = shares.gather(1, leaf.long()).mean(0)
    return votes
