"""How much each node resembles the nodes around it, as evidence that its links or its features are false."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import normalize

from arc_core.nn.sparse import degrees_of, neighbour_mean


@dataclass(frozen=True, eq=False)
class Affinity:
    cosine: Tensor  # mean cosine to the nodes around; NaN where there are none
    evidence: Tensor  # positive where the cosine is nearer to that of strangers, 0, than to the typical one
    homophily: (
        float  # the typical cosine in deviations; 0 where linked nodes are no more alike than strangers
    )


def affinity(features: Tensor, adjacency: Tensor, hops: int, half_degree: float) -> Affinity:
    """Compare centred features with those at the end of a random walk of one or two hops.

    The evidence of a node with `half_degree` neighbours counts half.
    """
    degrees = degrees_of(adjacency)
    directions = normalize(features)
    around = neighbour_mean(adjacency, directions)
    returning = torch.zeros_like(degrees)
    if hops == 2:
        around = neighbour_mean(adjacency, around)
        returning = neighbour_mean(adjacency, 1 / degrees.clamp(min=1)[:, None])[:, 0]
    cosine = around.addcmul_(directions, returning[:, None], value=-1).mul_(directions).sum(1)
    known = (degrees > 0) & (returning < 0.999)
    if known.sum() < 2:
        return Affinity(torch.full_like(cosine, torch.nan), torch.zeros_like(cosine), 0)

    typical = cosine[known].median()
    evidence = (typical / 2 - cosine) * degrees / (degrees + half_degree)
    homophily = float((typical / cosine[known].std().clamp(min=1e-3)).clamp(min=0))
    return Affinity(
        cosine.where(known, torch.nan),
        evidence.where(known, evidence[known].median()),
        homophily,
    )


def sketch(terms: sparse.csr_array, columns: int, device: torch.device, seed: int) -> Tensor:
    """Wide terms hashed into few columns, centred. Unlike PCA this keeps the rare terms, which say most."""
    size, width = terms.shape
    rng = np.random.default_rng(seed)
    rarity = np.log((size + 1) / (np.bincount(terms.indices, minlength=width) + 1))
    weights = (rarity * rng.choice([-1, 1], width)).astype(np.float32)
    buckets = (rng.permutation(width) % columns).astype(terms.indices.dtype)
    cells = terms.data * weights[terms.indices], buckets[terms.indices], terms.indptr
    hashed = torch.from_numpy(sparse.csr_array(cells, shape=(size, columns)).toarray()).float()
    directions = normalize(hashed.to(device))
    return directions.sub_(directions.mean(0))
