"""Closed-form learning from a few marks. The unmarked items serve as a large, mostly normal sample.

Matrices are features x items, with standardised rows; marks are column numbers.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import nnls
from torch import Tensor


class Contrast(NamedTuple):
    """Features x (1 + anomalous marks). Column 0 uses all marks; column i + 1 leaves anomalous mark i out."""

    gaps: Tensor  # how far the anomalous marks lie from the normal ones
    relevance: Tensor  # the share of each gap that is beyond chance


def standardised(values: Tensor) -> Tensor:
    spread, mean = torch.std_mean(values, dim=-1, correction=0, keepdim=True)
    return (values - mean).div_(spread.clamp(min=1e-4))


def contrast(normal: Tensor, anomalous: Tensor, unmarked_weight: float, shrinkage: float) -> Contrast:
    """From the features of the marks of each class. The unmarked items, at 0, weigh as that many marks."""
    count, total = anomalous.shape[1], anomalous.sum(1, keepdim=True)
    normal_weight = normal.shape[1] + unmarked_weight
    gaps = torch.cat([total / count, (total - anomalous) / max(count - 1, 1)], dim=1)
    gaps -= normal.sum(1, keepdim=True) / normal_weight
    noise = 1 / count + normal.shape[1] / normal_weight**2
    return Contrast(gaps, gaps.square() / (gaps.square() + shrinkage * noise))


def linear_discriminant(features: Tensor, found: Contrast, anomalous: Tensor, ridge: float) -> Tensor:
    """With the covariance of all items. An anomalous mark gets the value that the other marks imply."""
    covariance = features @ features.T / features.shape[1]
    axes = torch.linalg.solve(
        covariance + ridge * torch.eye(len(features), device=features.device), found.gaps * found.relevance
    )
    axes /= (axes * (covariance @ axes)).sum(0).clamp(min=1e-12).sqrt()
    values = axes[:, 0] @ features
    values[anomalous] = (axes[:, 1:] * features[:, anomalous]).sum(0)
    return values


def stacking_weights(predictions: Tensor, separations: Tensor, ridge: float) -> Tensor:
    """Non-negative weights that best separate the classes, such that the weighted sum has a variance of 1."""
    covariance = (predictions @ predictions.T / predictions.shape[1]).cpu().double().numpy()
    root = np.linalg.cholesky(covariance + ridge * np.eye(len(predictions)))
    weights = nnls(root.T, np.linalg.solve(root, separations.cpu().numpy()))[0] + 1e-3
    return predictions.new_tensor(weights / max(np.sqrt(weights @ covariance @ weights), 1e-3))
