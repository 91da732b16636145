"""Smoothness-based feature alignment: Eq. 1 and 2 of the ARC paper."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from arc_core.nn.sparse import degrees_of, to_tensor

EXACT_UP_TO = 256  # columns; wider input is first narrowed by subspace iteration
OVERSAMPLING = 16
POWER_STEPS = 3
NEGLIGIBLE = 1e-6  # share of the largest variance under which a component is rounding noise


@dataclass(frozen=True, eq=False)
class Alignment:
    """Projected features, least smooth first. Input of a low rank gives fewer than asked for."""

    values: Tensor  # nodes x features, with a mean squared row norm of 1
    smoothness: Tensor  # s_k of each feature
    loadings: Tensor  # original columns x features


class _Centred:
    """The matrix [dense | wide] less its column means, without ever filling in the sparse part."""

    def __init__(self, dense: np.ndarray, wide: sparse.csr_array | None, device: torch.device) -> None:
        self.dense = torch.from_numpy(dense).to(device)
        self.wide = None if wide is None else (to_tensor(wide, device), to_tensor(wide.T.tocsr(), device))
        self.width = dense.shape[1] + (0 if wide is None else wide.shape[1])

    def times(self, basis: Tensor) -> Tensor:
        split = self.dense.shape[1]
        if self.wide is None:
            product = self.dense @ basis
        else:
            product = (self.wide[0] @ basis[split:].contiguous()).addmm_(self.dense, basis[:split])
        return product.sub_(product.mean(0))

    def transposed_times(self, centred: Tensor) -> Tensor:
        parts = [self.dense.T] if self.wide is None else [self.dense.T, self.wide[1]]
        return torch.cat([part @ centred for part in parts])


def align(
    dense: np.ndarray, wide: sparse.csr_array | None, adjacency: Tensor, width: int, seed: int
) -> Alignment:
    values, loadings = project(dense, wide, width, adjacency.device, seed)
    scores = smoothness(values, adjacency)
    order = scores.argsort(stable=True)
    size = values.square().sum(1).mean().sqrt().clamp(min=1e-30)
    return Alignment(values.index_select(1, order).div_(size), scores[order], loadings[:, order])


def project(
    dense: np.ndarray, wide: sparse.csr_array | None, width: int, device: torch.device, seed: int
) -> tuple[Tensor, Tensor]:
    """Eq. 1 by PCA: the leading components, each with its longer tail upwards, and their loadings."""
    matrix = _Centred(dense, wide, device)
    if matrix.width <= EXACT_UP_TO:
        basis = torch.eye(matrix.width, device=device)
    else:
        generator = torch.Generator().manual_seed(seed)
        basis = torch.randn(matrix.width, width + OVERSAMPLING, generator=generator).to(device)
        for _ in range(POWER_STEPS):
            basis = torch.linalg.qr(matrix.transposed_times(matrix.times(basis))).Q
    narrowed = matrix.times(basis)
    variances, axes = torch.linalg.eigh((narrowed.T @ narrowed).double())
    kept = variances > NEGLIGIBLE * variances[-1:].clamp(min=1e-6)
    axes = axes[:, kept].flip(1)[:, :width].float()
    values = narrowed @ axes
    signs = torch.where(values.pow(3).sum(0) < 0, -1.0, 1.0)
    return values.mul_(signs), basis @ axes * signs


def leading(components: Tensor, count: int) -> Tensor:
    """The `count` columns of the largest variance."""
    return components[:, components.square().sum(0).argsort(descending=True)[:count]]


def smoothness(values: Tensor, adjacency: Tensor) -> Tensor:
    """Eq. 2 on min-max scaled columns: minus the mean squared difference across an edge."""
    degrees = degrees_of(adjacency)
    laplacian = (adjacency @ values.contiguous()).neg_().addcmul_(values, degrees[:, None])
    energy = 2 * laplacian.mul_(values).sum(0) / degrees.sum().clamp(min=1)
    extent = values.amax(0) - values.amin(0)
    return -energy.clamp(min=0) / extent.square().clamp(min=1e-30)
