"""A value that lies very many standard deviations from all others.

Scaling squashes such a value, ranks cap it and the average of signals dilutes it, so this evidence is added.
"""

from collections.abc import Iterator

import numpy as np
import torch

from arc_core.detectors.config import Config
from arc_core.detectors.profile import Profile
from arc_core.detectors.signal import Signal
from arc_core.features import Unit

SCALED_AT_LEAST = 3  # spares the work for a column that has no extreme value


def signals(profile: Profile, config: Config) -> Iterator[Signal]:
    features = profile.features
    # Totals and spans have no support. They grow with a node's size, and would single out honest hubs.
    summaries = [feature for feature in features.activity if feature.support is not None and feature.priority]
    for source, candidates in ("attributes", features.table), ("activity", summaries):
        sigmas = np.zeros(profile.graph.num_nodes, np.float32)
        for feature in (each for each in candidates if each.unit in (Unit.NUMBER, Unit.DATE)):
            scaled = np.abs(features.scaled([feature])[:, 0])
            for kind in features.kinds:
                if feature.support is not None or scaled[kind.nodes].max() > SCALED_AT_LEAST:
                    known = kind.positions[np.isfinite(feature.values[kind.nodes])]
                    furthest, found = _furthest(feature.values[known].astype(float), config)
                    np.maximum.at(sigmas, known[furthest], found)
        evidence = ((sigmas - config.extreme_from) * config.extreme_slope).clip(0, config.extreme_cap)
        if evidence.any():
            yield Signal(
                f"extreme {source}", source, torch.from_numpy(evidence).to(profile.device), calibrated=True
            )


def _furthest(values: np.ndarray, config: Config) -> tuple[np.ndarray, np.ndarray]:
    """The few values furthest from the median, and their distances in deviations of all that are nearer."""
    with np.errstate(over="ignore"):
        distances = np.abs(values - np.median(values)) if len(values) else values
    off, count = np.flatnonzero(distances), config.extreme_count
    if len(off) < 4 * count:  # in a column that is nearly always the same, any other value would be extreme
        return off[:0], values[:0]
    order = off[np.argpartition(distances[off], -count)]
    rest, furthest = distances[order[:-count]], order[-count:][np.argsort(distances[order[-count:]])]
    with np.errstate(over="ignore"):
        sizes = (distances[furthest] / rest.max()).clip(max=1e15)
    squares = np.square(rest / rest.max()).sum() + np.r_[0, np.cumsum(sizes[:-1] ** 2)]
    return furthest, np.maximum.accumulate(sizes / np.sqrt(squares / len(off)))
