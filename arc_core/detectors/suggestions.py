"""Typical nodes, to stand in for normal marks until the analyst has made some."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import torch

from arc_core.detectors.marks import Marks, thinned
from arc_core.detectors.profile import Profile
from arc_core.detectors.view import Context
from arc_core.features import Kind
from arc_core.nn.alignment import leading

COUNT = 10
TYPICAL_SHARE = 0.95
AXES = 8
UNSUSPECTED_SHARE = 0.6


def normal_context(marks: Marks, suggested: Callable[[], Context], kinds: list[Kind]) -> Context:
    """The normal marks of each kind. Where a kind has none, and only then, `suggested` is asked."""
    by_kind = {}
    for kind in kinds:
        examples = marks.normal[kind.holds(marks.normal)]
        if not len(examples):
            typical = suggested().by_kind[kind]
            unmarked = typical[~np.isin(typical, marks.anomalous)]
            examples = unmarked if len(unmarked) else typical
        by_kind[kind] = thinned(examples)
    return Context(by_kind, frozenset(kind for kind in kinds if kind.holds(marks.normal).any()))


def suggest(profile: Profile, suspicion: np.ndarray | None = None) -> Context:
    """Typical nodes of each kind. Nodes count by their links, lest the barely active set the norm.

    `suspicion` is whatever evidence against each node needs no examples. Those with much are passed over.
    """
    suspicion = np.zeros(profile.graph.num_nodes) if suspicion is None else suspicion
    size = torch.linalg.vector_norm(profile.residual.embeddings, dim=1)
    points = torch.cat([leading(profile.alignment.values, AXES).T, size[None]]).cpu().double().numpy()
    weights, by_kind = profile.graph.degrees + 0.1, {}
    for kind in profile.features.kinds:
        active = kind.positions[kind.active]
        by_kind[kind] = active[typical_nodes(points[:, active], weights[active], suspicion[active])]
    return Context(by_kind)


def typical_nodes(points: np.ndarray, weights: np.ndarray, suspicion: np.ndarray) -> np.ndarray:
    """From axes x nodes, the nodes that stand for the weighted bulk, the most central first.

    The outermost are dropped, the heaviest cell is halved again and again along its widest axis, and each
    cell gives the unsuspected node nearest to its mean. Nothing depends on the order of the nodes.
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
    free, chosen = suspicion <= np.quantile(suspicion, UNSUSPECTED_SHARE) * (1 + 1e-4), []
    for cell in cells + whole:
        candidates = cell[free[cell]] if free[cell].any() else np.flatnonzero(free)
        centre = _mean(points.take(cell, axis=1), weights[cell])
        chosen.append(
            candidates[np.square(points.take(candidates, axis=1) - centre[:, None]).sum(0).argmin()]
        )
        free[chosen[-1]] = False
    rows = np.array(chosen)
    return rows[remoteness[rows].argsort()]


def _squared_offsets(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.square(points - _mean(points, weights)[:, None])


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.einsum("...n,n", values, weights) / weights.sum()  # a matrix product would wake rival threads
