"""What a node does, where it sits in the graph, and what the nodes around it do."""

from collections.abc import Iterator

import torch
from torch import Tensor

from arc_core.detectors.config import Config
from arc_core.detectors.profile import Profile
from arc_core.detectors.signal import Signal, view_signal
from arc_core.features import Feature
from arc_core.nn.sparse import neighbour_mean


def signals(profile: Profile, config: Config) -> Iterator[Signal]:
    features, adjacency = profile.features, profile.adjacency
    structure, activity = (
        _whitened(profile, part, config) for part in (features.structure, features.activity)
    )
    yield from view_signal("structure", structure, config)
    yield from view_signal("activity", activity, config)
    # Smoothing washes out a lone oddity, and leaves what a node has in common with its accomplices.
    around = neighbour_mean(adjacency, activity if activity.shape[1] else structure)
    yield from view_signal("company", neighbour_mean(adjacency, around), config)


def _whitened(profile: Profile, features: list[Feature], config: Config) -> Tensor:
    """So that five columns that all say "busy" count once, and an odd combination counts more."""
    values = torch.from_numpy(profile.features.scaled(features)).to(profile.device)
    variances, axes = torch.linalg.eigh((values.T @ values).double() / len(values))
    return values @ (axes * (variances + config.whitening_ridge).rsqrt()).float()
