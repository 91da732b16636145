"""The ARC paper's three ablations. Each swaps one part and keeps the pretrained weights of the rest."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_sample_weight

from arc_core.detectors.profile import Profile
from arc_core.detectors.view import View
from arc_core.inspection.trials import Scorer
from arc_core.nn.alignment import Alignment, smoothness
from arc_core.nn.encoder import root_normalised
from arc_core.nn.sparse import normalised_product


class WithoutAlignment(Profile):
    """w/o A: a Gaussian random projection, unsorted, in place of PCA and the order by smoothness."""

    @cached_property
    def alignment(self) -> Alignment:
        dense, terms = self.features.scaled(self.inputs), self.features.terms
        shape = len(self.input_names), self.network.architecture.widths[0]
        basis = np.random.default_rng(self.seed).standard_normal(shape, np.float32)
        projected = dense @ basis[: dense.shape[1]] + (terms.values @ basis[dense.shape[1] :] if terms else 0)
        values = torch.as_tensor(projected - projected.mean(0), device=self.device)
        values /= values.square().sum(1).mean().sqrt().clamp(min=1e-30)  # the size that the encoder expects
        return Alignment(values, smoothness(values, self.adjacency), values.new_tensor(basis))


class WithoutResidual(Profile):
    """w/o R: the encoder's layers run as a GCN, H <- ELU(Ã H W), and nothing is subtracted."""

    @cached_property
    def residual(self) -> View:
        encoder, values = self.network.encoder, root_normalised(self.alignment.values)
        values = torch.nn.functional.pad(values, (0, self.network.architecture.widths[0] - values.shape[1]))
        for layer in encoder.hidden:
            values = torch.nn.functional.elu(layer(normalised_product(self.adjacency, values)))
        # The attention expects one block for each residual.
        blocks = self.network.architecture.hops + 1
        return View(
            encoder.output(normalised_product(self.adjacency, values)).repeat(1, blocks),
            self.network.attention,
        )


class WithoutContext:
    """w/o C: a classifier on the residual embeddings, fitted on other graphs, in place of the attention."""

    def __init__(self, training: Iterable[tuple[Profile, pd.Series]]) -> None:
        rows, classes, weights = [], [], []
        for profile, labels in training:
            rows.append(_embeddings(profile)[profile.graph.positions(labels.index)])
            classes.append(labels.to_numpy())
            weights.append(compute_sample_weight("balanced", labels) / len(labels))  # graphs count alike
        weight = np.concatenate(weights)
        self.classifier = LogisticRegression(max_iter=1000)
        self.classifier.fit(np.vstack(rows), np.concatenate(classes), weight / weight.mean())

    def scorer(self, profile: Profile) -> Scorer:
        scores = pd.Series(self.classifier.decision_function(_embeddings(profile)), profile.graph.ids)
        return lambda normal, anomalous: scores


def _embeddings(profile: Profile) -> np.ndarray:
    return profile.residual.embeddings.cpu().numpy()
