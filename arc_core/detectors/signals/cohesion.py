"""How closely a node's neighbours are knit, and whether it is in a clique where cliques are rare."""

from collections.abc import Iterator

import numpy as np
import torch

from arc_core.detectors.config import Config
from arc_core.detectors.profile import Profile
from arc_core.detectors.signal import Signal
from arc_core.features.structure import truss_triangles


def signals(profile: Profile, config: Config) -> Iterator[Signal]:
    degrees, triangles = (feature.values for feature in profile.features.structure[:2])
    if not triangles.any():
        return
    pairs = degrees * (degrees - 1) / 2
    cohesion = triangles / (pairs + config.cohesion_pairs)
    yield Signal("cohesion", "structure", torch.from_numpy(cohesion).float().to(profile.device))

    # Each triangle of a clique is a pair of neighbours that chance links at the graph's own rate.
    rate = np.mean(triangles[pairs > 0] / pairs[pairs > 0])
    if rate < config.clique_clustering:
        knit = truss_triangles(profile.graph.adjacency, triangles, config.clique_size)
        if members := np.count_nonzero(knit):
            rarity = min(1, config.clique_members / members) ** 2
            evidence = rarity * (knit * np.log(config.clique_clustering / rate * np.e)).clip(
                max=config.extreme_cap
            )
            yield Signal(
                "clique", "structure", torch.from_numpy(evidence).float().to(profile.device), calibrated=True
            )
