"""Where in a graph anomalies are planted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arc_core.errors import InputError
from arc_core.graph import NOBODY, Graph, Relation


@dataclass(frozen=True, eq=False)
class Site:
    nodes: np.ndarray  # of the kind that is planted in
    partners: np.ndarray  # those that they can be linked to
    relation: Relation  # the party that those nodes play, then that of the partners

    @property
    def one_kind(self) -> bool:
        """Whether the nodes link to one another."""
        return self.partners is self.nodes

    @classmethod
    def of(cls, graph: Graph, kind: str | None = None) -> Site:
        """The nodes of this `kind`, by default the first, in the first relation that links any of them."""
        if (kinds := graph.kinds) is None:
            everyone = np.arange(graph.num_nodes)
            return cls(everyone, everyone, graph.relations[0])
        kind = kinds.categories[0] if kind is None else kind
        if kind in kinds.categories:
            code, codes = kinds.categories.get_loc(kind), np.append(kinds.codes, NOBODY)
            nodes = np.flatnonzero(codes == code)
            for near, far in (ends for relation in graph.relations for ends in (relation, relation[::-1])):
                met = codes[graph.parties[far][codes[graph.parties[near]] == code]]
                if len(met := met[met != NOBODY]):
                    usual = np.bincount(met).argmax()
                    partners = nodes if usual == code else np.flatnonzero(codes == usual)
                    return cls(nodes, partners, Relation(near, far))
        raise InputError(f"The graph has no linked node of the kind {kind!r}. Choose another kind.")
