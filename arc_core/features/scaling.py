"""Puts features with any unit and any tail on one scale."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from arc_core.features.feature import Feature, Unit

Rows = slice | np.ndarray


def scale(features: Sequence[Feature], groups: Sequence[Rows], num_nodes: int) -> np.ndarray:
    """A float32 matrix, nodes by features, scaled within each group of nodes. A missing value is 0."""
    scaled = np.zeros((len(features), num_nodes), np.float32)
    for row, feature in zip(scaled, features, strict=True):
        for group in groups:
            values = feature.values[group]
            known = ~np.isnan(values)
            if known.all():
                row[group] = _scale_one(values, feature.unit)
            elif known.any():
                row[np.arange(num_nodes)[group][known]] = _scale_one(values[known], feature.unit)
    return scaled.T


def _scale_one(values: np.ndarray, unit: Unit) -> np.ndarray:
    if unit is Unit.YES_NO:
        return values - np.float32(values.mean())  # standardising would blow up every rare category
    if unit is Unit.COUNT:
        values = np.log1p(values, dtype=np.float32)
    middle = len(values) // 2
    ordered = np.sort(values)
    median = ordered[middle] / 2 + ordered[-middle - 1] / 2
    centred = values - median
    deviation = np.abs(centred).mean()
    if deviation <= 4 * np.finfo(centred.dtype).eps * abs(median):
        return np.zeros(len(values))
    squashed = np.arcsinh(centred / deviation, dtype=np.float32)
    return (squashed - squashed.mean()) / squashed.std()
