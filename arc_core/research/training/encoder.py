"""Trains the encoder and the attention by Eq. 6, on sampled rows of features that are propagated once."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor

from arc_core.nn.attention import cosine_margin_loss
from arc_core.nn.network import ARCNetwork
from arc_core.progress import Progress, Step

CONTEXT = 10
QUERIES_PER_CLASS = 128
MARGIN = 0.0
RANKING_WEIGHT = 5
LEARNING_RATE = 3e-4
WEIGHT_DECAY = 5e-5
VALIDATION_DRAWS = 4


@dataclass(frozen=True, eq=False)
class LabelledNodes:
    """The labelled nodes of one graph, as the encoder sees them."""

    steps: Tensor  # steps x nodes x features
    normal: np.ndarray
    anomalous: np.ndarray

    def episode(self, network: ARCNetwork, rng: np.random.Generator) -> tuple[Tensor, Tensor, Tensor]:
        """Embeddings, reconstructions and labels of as many normal as anomalous queries."""
        normal = rng.choice(self.normal, CONTEXT + QUERIES_PER_CLASS)
        embeddings = network.encoder(
            self.steps[:, np.r_[normal, rng.choice(self.anomalous, QUERIES_PER_CLASS)]]
        )
        context, queries = embeddings[:CONTEXT], embeddings[CONTEXT:]
        labels = torch.arange(len(queries), device=queries.device) >= QUERIES_PER_CLASS
        return queries, network.attention(queries, context) @ context, labels


def train_encoder(
    network: ARCNetwork,
    training: list[LabelledNodes],
    held_out: list[LabelledNodes],
    epochs: int,
    seed: int,
    progress: Progress,
) -> int:
    """Leave the network at its best trained epoch, and return its number; 0 if there is none.

    The loss is a cosine but the score is a distance, so it is the score that picks the epoch.
    """
    rng = np.random.default_rng(seed)
    parameters = [*network.encoder.parameters(), *network.attention.parameters()]
    optimiser = torch.optim.AdamW(parameters, LEARNING_RATE, weight_decay=WEIGHT_DECAY)
    curve, best = [0.0], deepcopy(network.state_dict())
    for epoch in range(1, epochs + 1):
        loss = torch.stack([_loss(*nodes.episode(network, rng)) for nodes in training]).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        curve.append(validate(network, held_out, seed))
        if curve[-1] == max(curve):
            best = deepcopy(network.state_dict())
        progress(Step("Training the encoder", epoch / epochs, loss.item()))
    network.load_state_dict(best)
    return int(np.argmax(curve))


def _loss(queries: Tensor, rebuilt: Tensor, anomalous: Tensor) -> Tensor:
    """Eq. 6 alone improves its cosine at the cost of the ranking, so misordered scores count too."""
    levels = ((queries - rebuilt).square().sum(1) + 1e-6).log()
    gaps = (levels[~anomalous] - levels[anomalous, None]) / (levels[~anomalous].std() + 1e-3)
    misordered = torch.sigmoid(3 * gaps).mean()
    return cosine_margin_loss(queries, rebuilt, anomalous, MARGIN) + RANKING_WEIGHT * misordered


@torch.no_grad()
def validate(network: ARCNetwork, held_out: list[LabelledNodes], seed: int) -> float:
    """The mean AUROC of the drift, in percent."""
    rng = np.random.default_rng(seed)  # the same episodes at every epoch
    episodes = (nodes.episode(network, rng) for nodes in held_out for _ in range(VALIDATION_DRAWS))
    scores = [
        roc_auc_score(odd.cpu(), (queries - rebuilt).norm(dim=1).cpu()) for queries, rebuilt, odd in episodes
    ]
    return 100 * float(np.mean(scores))
