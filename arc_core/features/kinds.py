"""The nodes of one kind, which are scaled, compared and ranked among themselves."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arc_core.graph import Graph

Index = slice | np.ndarray  # a slice stands for all, and selects without copying

FEWEST_ACTIVE = 3  # fewer nodes with rows cannot set a norm for the others


@dataclass(frozen=True, eq=False)
class Kind:
    name: str | None  # None where the graph has one kind
    positions: np.ndarray  # in the graph, rising
    nodes: Index  # the same, for indexing
    active: Index  # within the kind, the nodes that set its norm: those that some row names
    idle: np.ndarray  # within the kind, the others

    def __len__(self) -> int:
        return len(self.positions)

    def holds(self, positions: np.ndarray) -> np.ndarray:
        """Whether each of these positions in the graph is of this kind."""
        if isinstance(self.nodes, slice):
            return np.ones(len(positions), bool)
        return self.nodes[np.searchsorted(self.nodes, positions).clip(max=len(self) - 1)] == positions

    def within(self, positions: np.ndarray) -> np.ndarray:
        """Those of the positions that are of this kind, numbered within it."""
        return np.searchsorted(self.positions, positions[self.holds(positions)])


def kinds_of(graph: Graph) -> list[Kind]:
    """The kinds that have a node, in the graph's order."""
    named = graph.degrees > 0
    if not named.all():  # a row with one party, or with the same one twice, makes no link
        named = np.append(named, False)  # the spare last place is NOBODY's
        for nodes in graph.parties.values():
            named[nodes] = True

    def kind(name: str | None, nodes: Index) -> Kind:
        positions = np.arange(graph.num_nodes)[nodes]
        active = named[positions]
        if active.all() or active.sum() < FEWEST_ACTIVE:
            return Kind(name, positions, nodes, slice(None), positions[:0])
        return Kind(name, positions, nodes, np.flatnonzero(active), np.flatnonzero(~active))

    if (kinds := graph.kinds) is None:
        return [kind(None, slice(None))]
    return [
        kind(kinds.categories[code], np.flatnonzero(kinds.codes == code)) for code in np.unique(kinds.codes)
    ]
