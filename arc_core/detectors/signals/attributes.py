"""A node's own row of the node table."""

from collections.abc import Iterator

from arc_core.detectors.config import Config
from arc_core.detectors.profile import Profile
from arc_core.detectors.signal import Signal, view_signal


def signals(profile: Profile, config: Config) -> Iterator[Signal]:
    return view_signal("attributes", profile.attributes, config)
