"""Puts features with any unit and any tail on one scale."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from arc_core.features.feature import Feature
from arc_core.features.kinds import Kind
from arc_core.features.units import Unit

# A column that is nearly always the same must not have its few other values blown up.
LEAST_SPREAD = {Unit.YES_NO: 1.0, Unit.SHARE: 0.25, Unit.COUNT: 0.7}
LEAST_SQUASHED_SPREAD = 0.8
STEADY_SUPPORT = 4  # a statistic over this many rows counts half as much, in variance, as one over very many


def scale(features: Sequence[Feature], kinds: Sequence[Kind]) -> np.ndarray:
    """A float32 matrix, nodes by features, scaled within each kind of nodes. A missing value is 0."""
    scaled = np.zeros((len(features), sum(map(len, kinds))), np.float32)
    for row, feature in zip(scaled, features, strict=True):
        for kind in kinds:
            values = feature.values[kind.nodes]
            known = ~np.isnan(values)
            if known.all():
                row[kind.nodes] = _scale_one(values, feature.unit)
            elif known.any():
                row[kind.positions[known]] = _scale_one(values[known], feature.unit)
        if feature.support is not None:
            row *= np.sqrt(feature.support / (feature.support + STEADY_SUPPORT + 1e-9), dtype=np.float32)
    return scaled.T


def _scale_one(values: np.ndarray, unit: Unit) -> np.ndarray:
    if unit is Unit.COUNT:
        tamed = np.log1p(values, dtype=np.float32)
    elif unit in LEAST_SPREAD:
        tamed = values.astype(np.float32)
    else:
        tamed = _squashed(values)
    tamed -= tamed.mean(dtype=float)
    return tamed / max(float(np.sqrt(np.mean(tamed**2))), LEAST_SPREAD.get(unit, LEAST_SQUASHED_SPREAD))


def _squashed(values: np.ndarray) -> np.ndarray:
    """asinh of the distance from the median in mean absolute deviations, which no change of unit alters."""
    middle = len(values) // 2
    ordered = np.sort(values)
    median = ordered[middle] / 2 + ordered[-middle - 1] / 2
    centred = values - median
    deviation = np.abs(centred).mean()
    if deviation <= 4 * np.finfo(centred.dtype).eps * abs(median):
        return np.zeros(len(values), np.float32)
    return np.arcsinh(centred / deviation, dtype=np.float32)
