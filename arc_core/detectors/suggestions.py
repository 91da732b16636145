"""Typical nodes, to stand in for normal marks until the analyst has made some."""

from __future__ import annotations

import numpy as np

COUNT = 10
TYPICAL_SHARE = 0.95


def typical_nodes(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """From axes x nodes, the nodes that stand for the weighted bulk, the most central first.

    The outermost are dropped, the heaviest cell is halved again and again along its widest axis, and each
    cell gives the node nearest to its mean. Nothing is random, so the order of the nodes does not matter.
    """
    # Unweighted, or a busy ring of fraud would count as part of the bulk.
    remoteness = _squared_offsets(points, np.ones_like(weights)).sum(0)
    bound = np.quantile(remoteness, TYPICAL_SHARE)
    cells = [np.flatnonzero(remoteness <= bound * (1 + 1e-4))]
    whole: list[np.ndarray] = []
    while cells and len(cells) + len(whole) < min(COUNT, max(1, len(weights) // 3)):
        cell = cells.pop(int(np.argmax([weights[cell].sum() for cell in cells])))
        inside, weight = points.take(cell, axis=1), weights[cell]
        spread = _mean(_squared_offsets(inside, weight), weight)
        if spread.max() < 1e-9:
            whole.append(cell)
            continue
        along = inside[spread.argmax()]
        above = along > _mean(along, weight)
        cells += [cell[above], cell[~above]]
    offsets = (_squared_offsets(points.take(cell, axis=1), weights[cell]).sum(0) for cell in cells + whole)
    rows = np.array([cell[offset.argmin()] for cell, offset in zip(cells + whole, offsets, strict=True)])
    return rows[remoteness[rows].argsort()]


def _squared_offsets(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.square(points - _mean(points, weights)[:, None])


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.einsum("...n,n", values, weights) / weights.sum()  # a matrix product would wake rival threads
