"""ARC+'s measures of oddness, before they are fused."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from torch import Tensor

from arc_core.detectors.view import Context, View
from arc_core.features import Feature
from arc_core.nn.affinity import Affinity, affinity, sketch
from arc_core.nn.attention import NearestAttention
from arc_core.nn.sparse import degrees_of, neighbour_mean
from arc_core.nn.surprise import surprise

if TYPE_CHECKING:
    from arc_core.detectors.profile import Profile

TYPICAL_MARKS = 6  # the suggested typical nodes together weigh as much as this many normal marks
RIDGE = 0.1
DEGREE_DISCOUNT = 0.5
TRUSTED_WIDTH = 8  # a view with this many columns counts half
TRUSTED_AFFINITY_WIDTH = 32  # a likeness in few columns is easily chance
SMALL_GROUP_PAIRS = 10  # damps the clustering of nodes with few neighbours


class Similarity(NamedTuple):
    feature: Feature
    mean: float
    spread: float
    trust: float


class Signals:
    """Six signals are drifts from the normal context. Cohesion and affinity need no context."""

    def __init__(self, profile: Profile) -> None:
        self.groups = profile.features.groups
        self.affinities = _affinities(profile)
        self.views = {"residual": profile.residual}
        for name, embeddings in _embeddings(profile).items():
            sizes = torch.linalg.vector_norm(embeddings, dim=1)
            if (size := float(sizes.mean())) > 1e-5:
                self.views[name] = View(embeddings, NearestAttention(reach=size**2))

        degrees, triangles = (feature.values for feature in profile.features.structure[:2])
        cohesion = triangles / (degrees * (degrees - 1) / 2 + SMALL_GROUP_PAIRS)
        fixed = {name: found.evidence for name, found in self.affinities.items()}
        if cohesion.any():
            fixed["cohesion"] = torch.from_numpy(cohesion.astype(np.float32)).to(profile.device)
        self._fixed_surprises = {name: surprise(raw, self.groups) for name, raw in fixed.items()}
        widths = {name: view.embeddings.shape[1] for name, view in self.views.items()}
        self.trust = {name: width / (width + TRUSTED_WIDTH) for name, width in widths.items()}
        self.trust |= dict.fromkeys(fixed, 1.0)
        detail = profile.attributes.shape[1] / (profile.attributes.shape[1] + TRUSTED_AFFINITY_WIDTH)
        self.trust |= {name: detail * found.trust for name, found in self.affinities.items()}

        self._typical_surprises = self._drift_surprises(Context(self.groups, profile.suggestions))
        busyness = degrees_of(profile.adjacency).log1p()
        self._trends = [_quadratics(busyness[group]) for group in self.groups]

    @cached_property
    def similarities(self) -> list[Similarity]:
        """The affinities in a form that can be put to the analyst."""
        names = {"near affinity": "its neighbours", "far affinity": "its neighbours' neighbours"}
        return [
            Similarity(
                Feature(f"similarity to {names[name]}", found.cosine.cpu().numpy()),
                float(found.cosine.nanmean()),
                float(found.cosine[~found.cosine.isnan()].std()) + 1e-6,
                found.trust,
            )
            for name, found in self.affinities.items()
            if found.trust
        ]

    def discount(self, scores: Tensor) -> Tensor:
        """A factor for each node that takes back part of what nodes with as many neighbours score anyway."""
        factors = torch.empty_like(scores)
        for group, trends in zip(self.groups, self._trends, strict=True):
            levels = scores[group].log()
            expected = (trends @ (levels - levels.mean())) @ trends
            factors[group] = expected.clamp_(-1, 1).mul_(-DEGREE_DISCOUNT).exp_()
        return factors

    def surprises(self, context: Context) -> dict[str, Tensor]:
        """How rare each node is by each signal.

        A few marks can be wrong or all alike, so the surprise among typical nodes is mixed in.
        """
        surprises = self._drift_surprises(context)
        for group, examples in zip(self.groups, context.examples, strict=True):
            share = TYPICAL_MARKS / (TYPICAL_MARKS + len(examples))
            for name, found in surprises.items():
                found[group] = torch.lerp(found[group], self._typical_surprises[name][group], share)
        return surprises | self._fixed_surprises

    def _drift_surprises(self, context: Context) -> dict[str, Tensor]:
        return {name: surprise(view.drift(context), self.groups) for name, view in self.views.items()}


def _quadratics(values: Tensor) -> Tensor:
    """Orthonormal rows that span the centred values and their squares, as far as these vary."""
    powers = torch.stack([values, values.square()]).double()
    powers -= powers.mean(1, keepdim=True)
    sizes, axes = torch.linalg.eigh(powers @ powers.T)
    return ((axes / (sizes + 1e-6 * len(values)).sqrt()).T @ powers).float()


def _embeddings(profile: Profile) -> dict[str, Tensor]:
    adjacency, features = profile.adjacency, profile.features
    structure, activity = (_decorrelated(profile, part) for part in (features.structure, features.activity))

    def smoothed(values: Tensor) -> Tensor:
        return neighbour_mean(adjacency, neighbour_mean(adjacency, values))

    return {
        "attributes": profile.attributes,
        "neighbourhood": smoothed(profile.attributes),
        "structure": structure,
        "activity": activity,
        # Smoothing washes out a lone oddity, and leaves what a node has in common with its accomplices.
        "company": smoothed(activity if activity.shape[1] else structure),
    }


def _decorrelated(profile: Profile, features: list[Feature]) -> Tensor:
    """Whitened, so that five columns that all say "busy" count once, and an odd combination counts more."""
    values = torch.from_numpy(profile.features.scaled(features)).to(profile.device)
    variances, axes = torch.linalg.eigh((values.T @ values).double() / len(values))
    return values @ (axes * (variances + RIDGE).rsqrt()).float()


def _affinities(profile: Profile) -> dict[str, Affinity]:
    attributes, terms = profile.attributes, profile.features.terms
    if attributes.shape[1] < 3:
        return {}
    detailed = attributes if terms is None else sketch(terms.values, profile.device, profile.seed)
    return {
        "near affinity": affinity(detailed, profile.adjacency, hops=1),
        "far affinity": affinity(attributes * attributes.square().mean(0).rsqrt(), profile.adjacency, hops=2),
    }
