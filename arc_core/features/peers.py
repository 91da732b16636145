"""Peer groups: nodes of one kind and of about one size, and of one class if the analyst names a column."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from arc_core.errors import InputError
from arc_core.features.kinds import Kind
from arc_core.graph import Graph

FEWEST_PEERS = 10


@dataclass(frozen=True, eq=False)
class Peers:
    codes: np.ndarray  # each node's group
    names: list[str]  # each group, in words by which its members can be found in the file
    column: str | None  # the node column that the analyst named


def peers_of(graph: Graph, kinds: list[Kind], column: str | None) -> Peers:
    """Split each of the `kinds` by the node `column`, if any, and then by the number of neighbours.

    Nothing finer is taken from behaviour: a gang that acts alike would be its own peers, and look normal.
    """
    classes, labels = _classes(graph, column)
    codes, names = np.empty(graph.num_nodes, np.int64), list[str]()
    for kind in kinds:
        noun = "nodes" if kind.name is None else f"{kind.name} nodes"
        if len(kind.idle):
            codes[kind.positions[kind.idle]] = len(names)
            names.append(f"{noun} without rows")
        active = kind.positions[kind.active]
        for code, members in pd.Series(active).groupby(classes[active]):
            bands, sizes = _size_bands(graph.degrees[members.to_numpy()])
            codes[members.to_numpy()] = len(names) + bands
            described = (" and ".join(filter(None, [labels[code], size])) for size in sizes)
            names += [f"{noun} with {each}" if each else f"all {noun}" for each in described]
    return Peers(codes, names, column)


def _classes(graph: Graph, column: str | None) -> tuple[np.ndarray, list[str]]:
    """Each node's class, and the classes in words. Values that too few nodes share make one class."""
    if column is None:
        return np.zeros(graph.num_nodes, np.int8), [""]
    if column not in graph.nodes.frame:
        known = ", ".join(map(repr, graph.nodes.frame.columns))
        remedy = f"Choose from {known}." if known else "Give a node table that has it."
        raise InputError(f"There is no node column {column!r} to take peers from. {remedy}")
    codes, values = pd.factorize(graph.nodes.frame[column], sort=True, use_na_sentinel=False)
    common = np.bincount(codes) >= FEWEST_PEERS
    if not common.any():
        raise InputError(
            f"No {FEWEST_PEERS} nodes share a value of {column!r}, so it gives no peer groups. "
            "Choose a column with few values, such as the type of an account."
        )
    labels = [f"no {column}" if pd.isna(value) else f"{column} {value}" for value in values[common]]
    rare = f"a value of {column} that fewer than {FEWEST_PEERS} have"
    return np.where(common, common.cumsum() - 1, len(labels))[codes], [*labels, rare]


def _size_bands(degrees: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Each node's band, and the bands in words. They double, and join the next lower until they are full."""
    doublings = np.frexp(np.maximum(degrees, 1))[1] - 1
    starts, waiting = list[int](), 0
    for doubling, count in reversed(list(enumerate(np.bincount(doublings)))):
        if (waiting := waiting + count) >= FEWEST_PEERS:
            starts, waiting = [2**doubling, *starts], 0
    bounds = starts[1:]  # the lowest band takes all that are left
    if not bounds:
        return np.zeros(len(degrees), int), [""]
    middle = [f"{low:,} to {high - 1:,}" for low, high in pairwise(bounds)]
    sizes = [f"fewer than {bounds[0]:,}", *middle, f"{bounds[-1]:,} or more"]
    return np.searchsorted(bounds, degrees, "right"), [f"{size} neighbours" for size in sizes]
