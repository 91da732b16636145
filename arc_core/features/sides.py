"""The event rows as their parties see them: which rows are whose, and on which side."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arc_core.features.feature import ratio
from arc_core.features.kinds import Index
from arc_core.graph import NOBODY, Graph

OUTGOING, INCOMING = " (outgoing)", " (incoming)"


@dataclass(frozen=True, eq=False)
class Side:
    """The rows of one party, or of several that need not be told apart."""

    suffix: str  # of the features' names
    parties: dict[str, Index]  # the rows in which each is named
    owners: np.ndarray  # the node in each of those rows, party after party
    applies: np.ndarray  # for each node, whether its kind ever takes this side

    def cells(self, column: np.ndarray) -> np.ndarray:
        """A row column, aligned with `owners`."""
        parts = [column[rows] for rows in self.parties.values()]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def known(self, column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The owner and value of each finite cell of a row column."""
        cells = self.cells(column)
        finite = np.isfinite(cells)
        return (self.owners, cells) if finite.all() else (self.owners[finite], cells[finite])

    def total(self, owners: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """For each node the sum of its weights, or its count; NaN where the side does not apply."""
        return np.where(self.applies, np.bincount(owners, weights, minlength=len(self.applies)), np.nan)

    def extreme(self, pick: np.ufunc, owners: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Each node's lowest or highest value; NaN if it has none."""
        start = -pick(np.inf, -np.inf)
        found = np.full(len(self.applies), start)
        pick.at(found, owners, values)
        return np.where(found == start, np.nan, found)

    def deviation(self, owners: np.ndarray, gaps: np.ndarray, count: np.ndarray) -> np.ndarray:
        """The root mean square of each value's gap to its owner's mean. It needs two values."""
        return np.sqrt(ratio(self.total(owners, gaps**2), count * (count > 1)))


def sides_of(graph: Graph) -> list[Side]:
    """Where a kind of node can be several parties of a directed row, each is a side. All others share one."""
    codes = np.zeros(graph.num_nodes, np.int8) if graph.kinds is None else graph.kinds.codes
    kinds = {party: _kinds_named(nodes, codes) for party, nodes in graph.parties.items()}
    source, target = graph.relations[0]
    suffixes = {source: OUTGOING, target: INCOMING} if kinds[source] & kinds[target] else {}
    grouped: dict[str, list[str]] = {}
    for party in dict.fromkeys([source, target, *graph.parties]):
        shared = any(kinds[party] & kinds[other] for other in kinds if other != party)
        suffix = suffixes.get(party, f" (as {party})") if shared and graph.directed else ""
        grouped.setdefault(suffix, []).append(party)

    sides = []
    for suffix, parties in grouped.items():
        rows: dict[str, Index] = {}
        for party in parties:
            named = graph.parties[party] != NOBODY
            for earlier in rows:  # a row counts once for a node that it names twice
                named &= graph.parties[party] != graph.parties[earlier]
            rows[party] = slice(None) if named.all() else named
        owners = np.concatenate([graph.parties[party][rows[party]] for party in parties], dtype=np.intp)
        applies = np.isin(codes, [code for party in parties for code in kinds[party]])
        sides.append(Side(suffix, rows, owners, applies))
    return sides


def _kinds_named(nodes: np.ndarray, codes: np.ndarray) -> set[int]:
    if not codes.any():
        return {0}
    named = np.zeros(len(codes) + 1, bool)  # the spare last place is NOBODY's
    named[nodes] = True
    return set(np.flatnonzero(np.bincount(codes[named[:-1]])).tolist())
