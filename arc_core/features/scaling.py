"""Puts features with any unit and any tail on one scale, which no few values can decide."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from arc_core.features.feature import Feature
from arc_core.features.kinds import Kind
from arc_core.features.units import Unit

# A column that is nearly always the same must not have its few other values blown up.
LEAST_SPREAD = {Unit.YES_NO: 1.0, Unit.SHARE: 0.25, Unit.COUNT: 0.7}
LEAST_SQUASHED_SPREAD = 0.8
WINSORISED_SHARE = 0.01  # of the values off the median, the furthest are capped; two at least
MOST_LEEWAY = 5  # they count as at most this many times the next value
FURTHEST = 12  # standard deviations
STEADY_SUPPORT = 4  # a statistic over this many rows counts half as much, in variance, as one over very many


def scale(feature: Feature, kinds: Sequence[Kind]) -> np.ndarray:
    """Float32 for each node, standardised over the active nodes of its kind. A missing value is 0."""
    everyone = feature.values if feature.scored is None else feature.scored
    scaled = np.zeros(len(everyone), np.float32)
    for kind in kinds:
        values = everyone[kind.nodes]
        known = np.isfinite(values)
        norm = known.copy()
        norm[kind.idle] = False
        if norm.any():
            found = _standardised(values, slice(None) if norm.all() else np.flatnonzero(norm), feature.unit)
            found[~known] = 0
            scaled[kind.nodes] = found
    if feature.support is not None:
        support = np.fmax(feature.support, 0, dtype=np.float32)
        scaled *= np.sqrt(support / (support + STEADY_SUPPORT))
    return scaled


def _standardised(values: np.ndarray, norm: slice | np.ndarray, unit: Unit) -> np.ndarray:
    if unit is Unit.COUNT:
        tamed, bound = np.log1p(values, dtype=np.float32), np.inf
    elif unit in LEAST_SPREAD:
        tamed, bound = values.astype(np.float32), np.inf
    else:
        tamed, bound = _squashed(values, norm)
    bulk = tamed[norm].clip(-bound, bound)
    mean = np.float32(bulk.mean(dtype=float))
    spread = max(float(np.sqrt(np.mean((bulk - mean) ** 2))), LEAST_SPREAD.get(unit, LEAST_SQUASHED_SPREAD))
    tamed -= mean
    tamed /= spread
    return tamed.clip(-FURTHEST, FURTHEST, out=tamed)


def _squashed(values: np.ndarray, norm: slice | np.ndarray) -> tuple[np.ndarray, float]:
    """asinh of the distance from the median in winsorised mean deviations, and where the winsorising starts.

    No change of unit alters them.
    """
    ordered = np.sort(values[norm])
    median = ordered[len(ordered) // 2] / 2 + ordered[(len(ordered) - 1) // 2] / 2
    with np.errstate(over="ignore"):
        distances = np.abs(ordered - median)
        off = int((distances > 4 * np.finfo(distances.dtype).eps * abs(median)).sum())
        if not off:
            return np.zeros(len(values), np.float32), 0
        furthest = min(max(2, int(WINSORISED_SHARE * off)), off // 2)
        bound = np.sort(np.r_[distances[: furthest + 1], distances[furthest + 1 :][-furthest - 1 :]])[
            -furthest - 1
        ]
        cap = np.clip(off / 200, 1, MOST_LEEWAY)  # among many values, an honest tail does little harm
        deviation = np.minimum(distances / bound, cap).mean()
        return np.arcsinh((values - median) / bound / deviation, dtype=np.float32), np.arcsinh(
            cap / deviation
        )
