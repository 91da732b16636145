"""The normal examples themselves: how many kinds they form, how much each is used, and which add nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from arc_core.inspection.queries import examples_among, spread

if TYPE_CHECKING:
    from arc_core.detectors.result import Result

SAMPLE = 500  # nodes that stand for the graph
MOST_KINDS = 6
DISTINCT = 0.45  # the mean silhouette from which a split into kinds is believed
ALIKE = 0.5  # two examples repeat each other when they are this close, in typical distances between nodes


def example_kinds(result: Result, order: np.ndarray, view: str) -> pd.Series:
    """The kind of each example in one view, from 1 for the largest. Similar examples stand side by side."""
    examples = examples_among(result, order)
    ids = result.graph.ids[examples]
    if len(examples) < 2:
        return pd.Series(1, ids)
    distances = _distances(result, order, examples, view)
    tree, square = hierarchy.linkage(distances, "ward"), squareform(distances)
    kinds, best = np.ones(len(examples), int), DISTINCT
    for count in range(2, min(MOST_KINDS, len(examples) // 2) + 1):
        split = hierarchy.fcluster(tree, count, "maxclust")
        # One odd example is no kind, and nor are examples that differ less than ordinary nodes do.
        if (np.bincount(split) > 1).sum() < 2 or tree[1 - count, 2] < ALIKE:
            continue
        if (quality := silhouette(square, split)) > best:
            kinds, best = split, quality
    by_size = np.argsort(-np.bincount(kinds), kind="stable").argsort() + 1
    return pd.Series(by_size[kinds], ids).iloc[hierarchy.leaves_list(tree)].sort_values(kind="stable")


def silhouette(distances: np.ndarray, kinds: np.ndarray) -> float:
    """The mean silhouette. Importing scikit-learn for it would hold up the page for over a second."""
    members = kinds[:, None] == np.unique(kinds)
    sums, sizes = distances @ members, members.sum(0)
    others = members @ sizes - 1
    within, nearest = sums[members] / others.clip(1), np.where(members, np.inf, sums / sizes).min(1)
    return float(np.mean((others > 0) * (nearest - within) / np.maximum(nearest, within).clip(1e-12)))


def example_roles(result: Result, order: np.ndarray) -> pd.DataFrame:
    """For each example, most used first: its `share` of all attention, and the example that it `repeats`.

    An example repeats a more used one that is close to it in every view and repeats none itself, so all the
    repeating ones could be dropped together.
    """
    examples = examples_among(result, order)
    ids, sample = result.graph.ids[examples], result.graph.ids[spread(order, SAMPLE)]
    shares = np.mean([result.attention(sample, view)[ids].mean() for view in result.views], axis=0)
    apart = squareform(np.max([_distances(result, order, examples, view) for view in result.views], axis=0))
    ranked = np.argsort(-shares, kind="stable")
    kept: list[int] = []
    repeats: list[str | None] = []
    for example in ranked:
        nearest = kept[apart[example, kept].argmin()] if kept else None
        if nearest is not None and apart[example, nearest] < ALIKE:
            repeats.append(ids[nearest])
        else:
            kept.append(example)
            repeats.append(None)
    return pd.DataFrame({"share": shares[ranked], "repeats": repeats}, ids[ranked])


def _distances(result: Result, order: np.ndarray, examples: np.ndarray, view: str) -> np.ndarray:
    """Between each pair of examples, in units of the median distance between two nodes that differ."""
    embeddings = result.views[view].embeddings
    usual = pdist(embeddings[spread(order, SAMPLE // 2)].cpu().numpy())
    unit = np.median(usual[usual > 0]) if usual.any() else 1
    return pdist(embeddings[examples].cpu().numpy()) / unit
