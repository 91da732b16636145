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

    rate, adjacency = np.mean(triangles[pairs > 0] / pairs[pairs > 0]), profile.graph.adjacency
    if rate >= config.clique_clustering:
        return
    # Honest teams come in all sizes, so cliques are rare only if those just too small are rare as well.
    members = np.count_nonzero(truss_triangles(adjacency, triangles, config.clique_size - 1))
    if members and (knit := truss_triangles(adjacency, triangles, config.clique_size)).any():
        # Each triangle of a clique is a pair of neighbours that chance links at the graph's own rate.
        evidence = (knit * (1 + np.log(config.clique_clustering / rate))).clip(max=config.extreme_cap)
        evidence *= min(1, config.clique_members / members) ** 2
        yield Signal(
            "clique", "structure", torch.from_numpy(evidence).float().to(profile.device), calibrated=True
        )
