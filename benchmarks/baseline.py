"""What the workbench is measured against: ARC as the paper writes it, and PyGOD's DOMINANT."""

from __future__ import annotations

import numpy as np
import torch
from scipy import sparse
from sklearn.decomposition import PCA
from torch import Tensor, nn

from arc_core.features import GraphFeatures
from arc_core.graph import Graph
from arc_core.nn.sparse import to_tensor

FEATURES, WIDTH, HOPS = 64, 1024, 2


def dense_features(graph: Graph) -> np.ndarray:
    """The graph's own matrix; a graph that has none is given its structural features."""
    if graph.attributes is None:
        features = GraphFeatures(graph)
        return features.scaled(features.structure)
    return graph.attributes if isinstance(graph.attributes, np.ndarray) else graph.attributes.toarray()


class PaperARC(nn.Module):
    """Eq. 1-5 written plainly in float32, at the authors' size, with random weights."""

    def __init__(self, device: torch.device) -> None:
        super().__init__()
        self.mlp = nn.Sequential(
            nn.Linear(FEATURES, WIDTH), nn.ELU(), nn.Linear(WIDTH, WIDTH), nn.ELU(), nn.Linear(WIDTH, WIDTH)
        )
        self.query, self.key = nn.Linear(HOPS * WIDTH, HOPS * WIDTH), nn.Linear(HOPS * WIDTH, HOPS * WIDTH)
        self.device = device
        self.to(device).requires_grad_(False)

    def fit(self, graph: Graph) -> PaperARC:
        raw = dense_features(graph)
        if raw.shape[1] < FEATURES:
            raw = raw @ np.random.default_rng(0).standard_normal((raw.shape[1], FEATURES), np.float32)
        x = torch.from_numpy(PCA(FEATURES, random_state=0).fit_transform(raw)).float().to(self.device)
        scaled = (x - x.amin(0)) / (x.amax(0) - x.amin(0) + 1e-12)
        i, j = (torch.from_numpy(end).to(self.device) for end in (graph.sources, graph.targets))
        x = x[:, (scaled[i] - scaled[j]).square().mean(0).argsort(descending=True)]

        looped = graph.adjacency + sparse.eye_array(graph.num_nodes)
        weight = sparse.diags_array(looped.sum(1) ** -0.5)
        normalised = to_tensor((weight @ looped @ weight).tocsr(), self.device)
        own, residuals = self.mlp(x), []
        for _ in range(HOPS):
            x = normalised @ x
            residuals.append(self.mlp(x) - own)
        self.embeddings = torch.cat(residuals, dim=1)
        return self

    def score(self, normal: np.ndarray) -> np.ndarray:
        context = self.embeddings[normal]
        logits = self.query(self.embeddings) @ self.key(context).T / (HOPS * WIDTH) ** 0.5
        return (self.embeddings - logits.softmax(1) @ context).norm(dim=1).cpu().numpy()


def dominant(graph: Graph, device: torch.device) -> np.ndarray:
    """PyGOD's network, trained with its detector's defaults: 100 full-batch epochs of Adam at 0.004."""
    from pygod.nn import DOMINANTBase

    x = torch.from_numpy(dense_features(graph)).to(device)
    links = torch.from_numpy(np.stack(graph.adjacency.nonzero())).long().to(device)
    structure = torch.from_numpy(graph.adjacency.toarray()).to(device)
    network = DOMINANTBase(in_dim=x.shape[1]).to(device)
    optimiser = torch.optim.Adam(network.parameters(), 0.004)
    for _ in range(100):
        rebuilt_x, rebuilt_structure = network(x, links)
        scores: Tensor = network.loss_func(x, rebuilt_x, structure, rebuilt_structure, 0.5)
        optimiser.zero_grad()
        scores.mean().backward()
        optimiser.step()
    return scores.detach().cpu().numpy()
