"""A layered drawing after Sugiyama: columns by hops, then an order and a height within each column."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

SWEEPS = 6
DEEPEST = 40  # columns; anything further stays in the last


def columns_of(count: int, tails: np.ndarray, heads: np.ndarray, deepest: int = DEEPEST) -> np.ndarray:
    """The column of each of `count` nodes. The links are given in order of time, and mostly run to the right.

    A cycle is opened at the node that sends first, so that only its closing link runs back.
    """
    back, between = _closing(count, tails, heads), tails != heads
    left, right = np.where(back, heads, tails)[between], np.where(back, tails, heads)[between]

    columns = np.zeros(count, int)
    for _ in range(deepest):
        if not (short := columns[right] <= columns[left]).any():
            break
        np.maximum.at(columns, right[short], columns[left[short]] + 1)
    # Where nothing leads to a node, it stands just before the first that it leads to.
    next_one = np.full(count, deepest + 1)
    np.minimum.at(next_one, left, columns[right])
    return np.where((columns == 0) & (next_one <= deepest), next_one - 1, columns)


def stacked(
    layers: Sequence[int], heights: Sequence[float], ties: Sequence[tuple[int, int]], *, walked: bool
) -> np.ndarray:
    """The middle of each item on the vertical: level with those it is tied to, and overlapping none.

    Args:
        layers: The layer of each item. Those of the odd layers are tied on both sides.
        heights: The room that each needs.
        ties: Pairs of items in neighbouring layers, the left one first.
        walked: Begin in the order of a walk along the ties, which untangles a chain, and not as given.
    """
    layer, height = np.asarray(layers), np.asarray(heights, float)
    left, right = np.asarray(ties, int).reshape(-1, 2).T
    members = [np.flatnonzero(layer == each) for each in np.unique(layer)]
    middles = np.zeros(len(layer))
    if walked:
        tied = sparse.csr_array((np.ones(len(left)), (left, right)), shape=(len(layer),) * 2)
        walk = csgraph.reverse_cuthill_mckee(tied)
        members = [walk[np.isin(walk, items)] for items in members]
    for items in members:
        middles[items] = _apart(middles[items], height[items])
    for sweep in range(2 * SWEEPS + 1):
        movers, anchors = (left, right) if sweep % 2 else (right, left)
        pulls = np.bincount(movers, minlength=len(layer))
        for items in members[:: -1 if sweep % 2 else 1]:
            pulled = np.bincount(movers, middles[anchors], len(layer))[items] / pulls[items].clip(min=1)
            wanted = np.where(pulls[items] > 0, pulled, middles[items])
            order = np.lexsort((middles[items], wanted.round(3)))
            middles[items[order]] = _apart(wanted[order], height[items[order]])
    # What lies between two layers ends level with the neighbour that it has most to itself.
    movers, anchors = np.r_[left, right], np.r_[right, left]
    weights = np.r_[np.bincount(right)[right], np.bincount(left)[left]] ** -4.0
    for items in (items for items in members if layer[items[0]] % 2):
        wanted = np.bincount(movers, weights * middles[anchors])[items] / np.bincount(movers, weights)[items]
        order = np.lexsort((middles[items], wanted.round(3)))
        middles[items[order]] = _apart(wanted[order], height[items[order]])
    return middles - (middles - height / 2).min(initial=np.inf)


def _closing(count: int, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
    """The links that lead back to a node which comes earlier on the way round from its cycle's opening."""

    def matrix(*ends: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((np.ones(len(ends[0])), ends), shape=(count + 1,) * 2)

    cycle = csgraph.connected_components(matrix(tails, heads), connection="strong")[1]
    inside = cycle[tails] == cycle[heads]
    openings = tails[inside][np.unique(cycle[tails[inside]], return_index=True)[1]]
    rooted = matrix(np.r_[tails[inside], np.full(len(openings), count)], np.r_[heads[inside], openings])
    order, turn = csgraph.breadth_first_order(rooted, count, return_predecessors=False), np.zeros(count + 1)
    turn[order] = np.arange(len(order))
    return inside & (turn[tails] > turn[heads])


def _apart(wanted: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Near the wanted places, in this order: halfway between pushing all down and pushing all up."""
    offsets = np.cumsum(heights) - heights / 2
    packed = wanted - offsets
    return offsets + (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
