"""Typical nodes, to stand in for normal marks until the analyst has made some."""

from __future__ import annotations

import numpy as np

COUNT = 10
TYPICAL_SHARE = 0.95


def typical_rows(points: np.ndarray) -> np.ndarray:
    """Rows that stand for the bulk of the points, the most central first.

    The outermost are dropped, the rest is halved again and again along its widest axis, and each cell
    gives the row nearest to its mean. Nothing is random, so the order of the rows does not matter.
    """
    remoteness = _distances(points)
    cells = [np.flatnonzero(remoteness <= np.quantile(remoteness, TYPICAL_SHARE) * (1 + 1e-4))]
    whole: list[np.ndarray] = []
    while cells and len(cells) + len(whole) < min(COUNT, max(1, len(points) // 3)):
        cell = cells.pop(int(np.argmax([len(cell) for cell in cells])))
        spread = points[cell].var(0, dtype=float)
        if spread.max(initial=0) < 1e-9:
            whole.append(cell)
            continue
        along = points[cell, spread.argmax()]
        above = along > along.mean(dtype=float)
        cells += [cell[above], cell[~above]]
    rows = np.array([cell[_distances(points[cell]).argmin()] for cell in cells + whole])
    return rows[remoteness[rows].argsort()]


def _distances(points: np.ndarray) -> np.ndarray:
    centred = points - points.mean(0, dtype=float).astype(points.dtype)
    return np.einsum("ij,ij->i", centred, centred)
