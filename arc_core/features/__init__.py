"""Everything in a graph's files, as named numbers for each node."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from arc_core.features.activity import activity_features
from arc_core.features.feature import Feature, Terms, ratio
from arc_core.features.kinds import Kind, kinds_of
from arc_core.features.peers import Peers, peers_of
from arc_core.features.scaling import scale
from arc_core.features.structure import structure_features
from arc_core.features.table import table_features
from arc_core.features.units import Unit
from arc_core.graph import Graph

__all__ = ["FEATURE_VERSION", "Feature", "GraphFeatures", "Kind", "Peers", "Terms", "Unit"]

# Raise this with any change to the features or their alignment, and train the weights again.
FEATURE_VERSION = 2


class GraphFeatures:
    """The features of one graph. Activity and structure are worked out when first asked for."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.kinds = kinds_of(graph)
        self.table, self.terms = table_features(graph)
        self._scaled: dict[Feature, np.ndarray] = {}
        self._peers: dict[str | None, Peers] = {}

    @cached_property
    def activity(self) -> list[Feature]:
        return activity_features(self.graph)

    @cached_property
    def structure(self) -> list[Feature]:
        return structure_features(self.graph)

    @cached_property
    def named(self) -> dict[Feature, str]:
        """All that can be put to the analyst in words, the table first, and the view that each belongs to."""
        degrees, triangles = (feature.values for feature in self.structure[:2])
        shared = ratio(2 * triangles, degrees)
        closeness = Feature("contacts it shares with an average neighbour", shared, priority=1.3)
        return (
            dict.fromkeys(self.table + (self.terms.summary() if self.terms else []), "attributes")
            | dict.fromkeys(self.activity, "activity")
            | dict.fromkeys([*self.structure, closeness], "structure")
        )

    @cached_property
    def matrix(self) -> np.ndarray:
        """Nodes x `named`, scaled."""
        matrix = self.scaled(self.named)
        self._scaled = dict(zip(self.named, matrix.T, strict=True))  # views, so that nothing is held twice
        return matrix

    def peers(self, column: str | None = None) -> Peers:
        """Each node's peer group, within the classes of the node `column` if one is named."""
        if column not in self._peers:
            self._peers[column] = peers_of(self.graph, self.kinds, column)
        return self._peers[column]

    def scaled(self, features: Iterable[Feature]) -> np.ndarray:
        """A float32 matrix, nodes by `features`, on one scale within each kind. A missing value is 0."""
        features = list(features)
        matrix = np.empty((len(features), self.graph.num_nodes), np.float32)
        for row, feature in zip(matrix, features, strict=True):
            if feature not in self._scaled:
                self._scaled[feature] = scale(feature, self.kinds)
            row[:] = self._scaled[feature]
        return matrix.T
