"""How closely a node's neighbours are knit."""

from collections.abc import Iterator

import torch

from arc_core.detectors.config import Config
from arc_core.detectors.profile import Profile
from arc_core.detectors.signal import Signal


def signals(profile: Profile, config: Config) -> Iterator[Signal]:
    degrees, triangles = (feature.values for feature in profile.features.structure[:2])
    if triangles.any():
        cohesion = triangles / (degrees * (degrees - 1) / 2 + config.cohesion_pairs)
        yield Signal("cohesion", "structure", torch.from_numpy(cohesion).float().to(profile.device))
