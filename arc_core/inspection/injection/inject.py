"""Plants anomalies in a copy of a graph, so that a detector can be trained or tried without labels."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pandas as pd

from arc_core.errors import InputError
from arc_core.graph import Graph
from arc_core.inspection.injection import planted_edges, planted_features
from arc_core.inspection.injection.site import Site

# Each takes the graph and candidate nodes, and returns a copy with the nodes that it really changed.
_Planter = Callable[[Graph, Site, np.ndarray, np.random.Generator], tuple[Graph, np.ndarray]]
_FEATURE_KINDS: dict[str, _Planter] = {
    "distant features": partial(planted_features.copy_features, camouflaged=False),
    "borrowed features": partial(planted_features.copy_features, camouflaged=True),
}
# Rewiring comes first, so that it moves no planted edge.
_PLANTERS: dict[str, _Planter] = {
    "rewired": planted_edges.rewire,
    "clique": planted_edges.add_cliques,
    "dense block": planted_edges.add_blocks,
    "fan": planted_edges.add_fans,
    **_FEATURE_KINDS,
}
KINDS = tuple(_PLANTERS)
PAPER_KINDS = ("clique", "distant features")
CAMOUFLAGED_KINDS = ("rewired", "borrowed features")
_FEWEST = {"rewired": 2, "clique": 3, "dense block": 4}


def applicable_kinds(graph: Graph) -> tuple[str, ...]:
    """The kinds that can be planted: those that change features need a graph that has some."""
    featured = graph.attributes is not None or bool(planted_features.feature_columns(graph))
    return tuple(kind for kind in KINDS if featured or kind not in _FEATURE_KINDS)


def inject(
    graph: Graph, kinds: Iterable[str] = KINDS, share: float = 0.05, seed: int = 0, among: str | None = None
) -> tuple[Graph, pd.Series]:
    """A changed copy of the graph, and by id whether each node was made anomalous.

    About `share` of the nodes are split evenly among the applicable `kinds`. Where that leaves too few for a
    pattern, fewer kinds are used, and at the least one pattern is planted. Of several kinds of node, only
    the one named by `among`, or else the first, is planted in and labelled. `seed` fixes the draw.
    """
    wanted = {kinds} if isinstance(kinds, str) else set(kinds)
    if not wanted or not wanted <= set(KINDS):
        raise InputError(f"Choose kinds of anomaly from {list(KINDS)}, not {sorted(wanted)}.")
    if not 0 < share <= 0.5:
        raise InputError(
            f"The share of nodes to make anomalous must be above 0 and at most 0.5, not {share}."
        )
    usable = [kind for kind in applicable_kinds(graph) if kind in wanted]
    if not usable:
        raise InputError(
            "The graph has no node features to change. Add a node table, or choose from "
            f"{list(applicable_kinds(graph))}."
        )
    rng = np.random.default_rng(seed)
    site = Site.of(graph, among)
    eligible = site.nodes
    free = rng.permutation(eligible)
    planted = np.zeros(graph.num_nodes, bool)
    for kind, count in _allot(usable, round(share * len(eligible)), rng).items():
        if count < len(free):
            nodes, free = np.split(free, [count])
            graph, changed = _PLANTERS[kind](graph, site, nodes, rng)
            planted[changed] = True
    if not planted.any():
        raise InputError(
            "No anomaly of these kinds could be planted: the graph is too small or too uniform. "
            "Choose other kinds or a larger share."
        )
    return graph, pd.Series(planted[eligible], graph.ids[eligible])


def _allot(kinds: list[str], total: int, rng: np.random.Generator) -> dict[str, int]:
    """How many nodes each kind gets, in the order of `kinds`."""
    chosen = rng.permutation(kinds)[: max(1, total // max(_FEWEST.get(kind, 1) for kind in kinds))].tolist()
    counts = {kind: len(range(place, total, len(chosen))) for place, kind in enumerate(chosen)}
    return {kind: max(counts[kind], _FEWEST.get(kind, 1)) for kind in kinds if kind in counts}
