"""All that the detectors know of a graph before any node is marked. Each part is worked out once, on demand."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from arc_core.detectors.marks import Marks
from arc_core.detectors.suggestions import typical_rows
from arc_core.detectors.view import Context, View, members
from arc_core.features import Feature, GraphFeatures
from arc_core.graph import Graph
from arc_core.nn.alignment import Alignment, align, smoothness
from arc_core.nn.encoder import propagate, temper
from arc_core.nn.network import ARCNetwork
from arc_core.nn.sparse import to_tensor

FEW_COLUMNS = 3  # with fewer than this, the node table alone gives the encoder too little to compare
SUGGESTION_AXES = 8


class Profile:
    def __init__(self, graph: Graph, network: ARCNetwork, device: torch.device, seed: int) -> None:
        self.graph, self.network, self.device, self.seed = graph, network, device, seed
        self.features = GraphFeatures(graph)

    @cached_property
    def adjacency(self) -> Tensor:
        return to_tensor(self.graph.adjacency, self.device)

    @cached_property
    def inputs(self) -> list[Feature]:
        """The features that are aligned, along with the wide terms."""
        features = self.features
        described = features.terms is not None or len(features.table) >= FEW_COLUMNS
        own = features.table + (features.activity if self.graph.edges.roles or not described else [])
        return own if described else own + features.structure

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

    def steps(self) -> list[Tensor]:
        """The encoder's input. It is large and needed once, so it is not kept."""
        return propagate(temper(self.alignment.values), self.adjacency, self.network.architecture.hops)

    @cached_property
    def residual(self) -> View:
        return View(self.network.encoder.embed(self.steps()), self.network.attention)

    @cached_property
    def column_smoothness(self) -> pd.Series:
        """Eq. 2 for the named features as the detectors scale them, least smooth first. Constant ones are left out."""
        named = self.features.table + self.features.activity + self.features.structure
        values = self.features.scaled(named)
        scores = smoothness(torch.from_numpy(values).to(self.device), self.adjacency).cpu().numpy()
        return pd.Series(scores, [feature.name for feature in named])[values.any(0)].sort_values()

    @cached_property
    def suggestions(self) -> list[np.ndarray]:
        """Typical nodes of each kind."""
        values = self.alignment.values
        leading = values[:, values.var(0).argsort(descending=True)[:SUGGESTION_AXES]]
        size = torch.linalg.vector_norm(self.residual.embeddings, dim=1, keepdim=True)
        points = torch.cat([leading, size], dim=1).cpu().numpy()
        return [np.arange(len(points))[group][typical_rows(points[group])] for group in self.features.groups]

    def context(self, marks: Marks) -> Context:
        """The normal marks of each kind, or suggestions for a kind that has none."""
        examples = []
        for number, group in enumerate(self.features.groups):
            marked = marks.normal[members(group, marks.normal)]
            if not len(marked):
                suggested = self.suggestions[number]
                unmarked = suggested[~np.isin(suggested, marks.anomalous)]
                marked = unmarked if len(unmarked) else suggested
            examples.append(marked)
        return Context(self.features.groups, examples)
