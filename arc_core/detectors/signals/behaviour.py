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
    for kind in profile.features.kinds:
        bulk = values[kind.nodes][kind.active].clamp(-config.whitening_bound, config.whitening_bound)
        variances, axes = torch.linalg.eigh((bulk.T @ bulk).double() / len(bulk))
        whitening = (axes * (variances + config.whitening_ridge).rsqrt()) @ axes.T
        values[kind.nodes] = values[kind.nodes] @ whitening.float()
        values[kind.positions[kind.idle]] = 0  # having no rows is not odd behaviour
    return values.contiguous()
