"""A graph as every detector sees it before any mark: its features, aligned and encoded as in ARC."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

import torch
from torch import Tensor

from arc_core.detectors.view import View
from arc_core.features import Feature, GraphFeatures
from arc_core.graph import Graph, Role
from arc_core.nn.alignment import Alignment, align, project
from arc_core.nn.encoder import propagate, root_normalised
from arc_core.nn.network import ARCNetwork
from arc_core.nn.sparse import to_tensor

FEW_COLUMNS = 3  # with fewer than this, the node table alone gives the encoder too little to compare

Part = TypeVar("Part")


class Profile:
    """Each part is worked out once, on demand. Detectors that `adopt` one profile share that work."""

    def __init__(self, graph: Graph, network: ARCNetwork, device: torch.device, seed: int) -> None:
        self.graph, self.network, self.device, self.seed = graph, network, device, seed
        self.features = GraphFeatures(graph)
        self._derived: dict[Hashable, Any] = {}

    def derived(self, build: Callable[..., Part], *settings: Hashable) -> Part:
        """`build(profile, *settings)`, made once and kept. It must not hold on to the profile."""
        if (key := (build, settings)) not in self._derived:
            self._derived[key] = build(self, *settings)
        return self._derived[key]

    @cached_property
    def adjacency(self) -> Tensor:
        return to_tensor(self.graph.adjacency, self.device)

    @cached_property
    def inputs(self) -> list[Feature]:
        """The features that are aligned, along with the wide terms."""
        features = self.features
        described = features.terms is not None or len(features.table) >= FEW_COLUMNS
        if not described:
            return features.table + features.activity + features.structure
        edge_columns = self.graph.rows.columns(Role.NUMBER, Role.DATE, Role.CATEGORY)
        return features.table + (features.activity if edge_columns else [])

    @property
    def input_names(self) -> list[str]:
        """The name of each row of `alignment.loadings`."""
        terms = self.features.terms
        return [feature.name for feature in self.inputs] + (terms.names if terms else [])

    @cached_property
    def alignment(self) -> Alignment:
        terms = self.features.terms
        width = self.network.architecture.widths[0]
        return align(
            self.features.scaled(self.inputs), terms and terms.values, self.adjacency, width, self.seed
        )

    @cached_property
    def attributes(self) -> Tensor:
        """The node table alone, projected as in the alignment."""
        table, terms = self.features.table, self.features.terms
        if len(self.inputs) == len(table):
            return self.alignment.values
        width = self.network.architecture.widths[0]
        return project(self.features.scaled(table), terms and terms.values, width, self.device, self.seed)[0]

    def steps(self) -> list[Tensor]:
        """The encoder's input. It is large and needed once, so it is not kept."""
        return propagate(
            root_normalised(self.alignment.values), self.adjacency, self.network.architecture.hops
        )

    @cached_property
    def residual(self) -> View:
        return View(self.network.encoder.embed(self.steps()), self.network.attention)
