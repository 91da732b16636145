"""All that the detectors know of a graph before any mark. Each part is worked out once, on demand."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from arc_core.detectors.marks import Marks, thinned
from arc_core.detectors.signals import Signals
from arc_core.detectors.suggestions import typical_nodes
from arc_core.detectors.view import Context, View, members
from arc_core.features import Feature, GraphFeatures
from arc_core.graph import Graph, Role
from arc_core.nn.alignment import Alignment, align, project, smoothness
from arc_core.nn.chunks import chunks
from arc_core.nn.encoder import propagate, temper
from arc_core.nn.network import ARCNetwork
from arc_core.nn.sparse import neighbour_mean, to_tensor
from arc_core.nn.verdicts import Traits

FEW_COLUMNS = 3  # with fewer than this, the node table alone gives the encoder too little to compare
SUGGESTION_AXES = 8
TERM_COMPONENTS = 24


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

    def steps(self) -> list[Tensor]:
        """The encoder's input. It is large and needed once, so it is not kept."""
        return propagate(temper(self.alignment.values), self.adjacency, self.network.architecture.hops)

    @cached_property
    def residual(self) -> View:
        return View(self.network.encoder.embed(self.steps()), self.network.attention)

    @cached_property
    def attributes(self) -> Tensor:
        """The node table alone, projected as in the alignment."""
        table, terms = self.features.table, self.features.terms
        if len(self.inputs) == len(table):
            return self.alignment.values
        width = self.network.architecture.widths[0]
        return project(self.features.scaled(table), terms and terms.values, width, self.device, self.seed)[0]

    @cached_property
    def signals(self) -> Signals:
        return Signals(self)

    @cached_property
    def measures(self) -> Tensor:
        """Nodes x `features.named`, scaled; then the leading components of any wide terms."""
        measures = torch.from_numpy(self.features.scaled(self.features.named)).to(self.device)
        if self.features.terms is None:
            return measures
        return torch.cat([measures, _leading(self.attributes, TERM_COMPONENTS)], dim=1)

    @cached_property
    def traits(self) -> list[Traits]:
        """For each kind of node, the measures and then their means over the neighbours."""
        found = []
        for group in self.features.groups:
            own = self.measures[group].T
            rows = own.new_empty(2 * len(own), own.shape[1])
            rows[: len(own)] = own
            for part in chunks(len(own), self.graph.num_nodes // 16, self.device):
                around = neighbour_mean(self.adjacency, self.measures[:, part].contiguous())
                rows[len(own) :][part] = around[group].T
            found.append(Traits(rows))
        return found

    @cached_property
    def column_smoothness(self) -> pd.Series:
        """Eq. 2 for the named features that vary, as the detectors scale them, least smooth first."""
        named = self.features.named
        values = self.measures[:, : len(named)]
        scores = pd.Series(smoothness(values, self.adjacency).cpu().numpy(), [each.name for each in named])
        return scores[values.any(0).cpu().numpy()].sort_values()

    @cached_property
    def suggestions(self) -> list[np.ndarray]:
        """Typical nodes of each kind. Nodes count by their links, lest the barely active set the norm."""
        leading = _leading(self.alignment.values, SUGGESTION_AXES)
        size = torch.linalg.vector_norm(self.residual.embeddings, dim=1)
        points = torch.cat([leading.T, size[None]]).cpu().double().numpy()
        weights, everyone = self.graph.degrees + 0.1, np.arange(self.graph.num_nodes)
        return [
            everyone[group][typical_nodes(points[:, group], weights[group])] for group in self.features.groups
        ]

    def context(self, marks: Marks) -> Context:
        """The normal marks of each kind, or suggestions for a kind that has none."""
        examples = []
        for number, group in enumerate(self.features.groups):
            marked = marks.normal[members(group, marks.normal)]
            if not len(marked):
                suggested = self.suggestions[number]
                unmarked = suggested[~np.isin(suggested, marks.anomalous)]
                marked = unmarked if len(unmarked) else suggested
            examples.append(thinned(marked))
        return Context(self.features.groups, examples)


def _leading(components: Tensor, count: int) -> Tensor:
    return components[:, components.square().sum(0).argsort(descending=True)[:count]]
