"""ARC's own signal: how a node differs from its neighbours."""

from collections.abc import Iterator

from arc_core.detectors.config import Config
from arc_core.detectors.profile import Profile
from arc_core.detectors.signal import Signal


def signals(profile: Profile, config: Config) -> Iterator[Signal]:
    width = profile.residual.embeddings.shape[1]
    yield Signal("residual", "residual", profile.residual, width / (width + config.half_trust_width))
