"""All that is known of the event rows before any mark: their signals, and the schemes among them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from arc_core.detectors.config import EventConfig
from arc_core.detectors.profile import Profile
from arc_core.explain.rows import RowFacts
from arc_core.features.history import RowSignal, row_signals
from arc_core.features.timeline import Timeline
from arc_core.patterns.schemes import Schemes

# Fitted on generated tables by `python -m benchmarks.row_weights`.
SIGNAL_WEIGHTS = {
    "brief pair": 0.3,
    "burst at the source": 0.4,
    "burst at the target": 0.49,
    "extreme number": 0.25,
    "large amount": 0.17,
    "large for the source": 0.24,
    "large for the source's peers": 0.23,
    "large for the target": 0.13,
    "large for the target's peers": 0.11,
    "new source": 0.08,
    "new target": 0.01,
    "odd hour": 0.15,
    "one-off pair": 0.37,
    "quiet source": 0.03,
    "quiet target": 0.11,
    "rare value": 0.22,
    "short-lived source": 0.26,
    "short-lived target": 0.18,
}


class Events:
    """Each part is worked out once, on demand. Arrays are indexed by event, as in `Timeline`."""

    def __init__(self, profile: Profile, config: EventConfig, peers: str | None) -> None:
        self.graph, self.config, self._peers = profile.graph, config, profile.features.peers(peers).codes

    @property
    def episodic(self) -> bool:
        """Whether the rows hold more than the links do: times, amounts or shared identifiers."""
        return bool(self.graph.time_column or self.graph.amount_column or self.graph.identifier_kinds)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.graph)

    @cached_property
    def schemes(self) -> Schemes:
        return Schemes(self.timeline, self.config.patterns)

    @cached_property
    def signals(self) -> list[RowSignal]:
        return row_signals(self.timeline, self._peers)

    @cached_property
    def oddness(self) -> np.ndarray:
        """Each event's score without its part in a pattern."""
        return self._own_oddness + self._surroundings

    @cached_property
    def facts(self) -> RowFacts:
        return RowFacts(self.timeline)

    @cached_property
    def oddest(self) -> np.ndarray:
        return self.oddest_by(self.oddness)

    def oddest_by(self, scores: np.ndarray) -> np.ndarray:
        """For each node, how much rarer its highest of these scores is than its number of rows explains."""
        timeline, highest = self.timeline, np.zeros(self.graph.num_nodes, np.float32)
        for party, runs in timeline.histories.items():
            nodes = timeline.parties[party][runs.firsts]
            highest[nodes] = np.maximum(highest[nodes], runs.highest(scores))
        as_high = timeline.size - np.searchsorted(np.sort(scores), highest)
        return np.log1p(timeline.size / (as_high * np.maximum(timeline.lives[2], 1.0)).clip(min=1)) * (
            highest > 0
        )

    def evidence(self, events: np.ndarray) -> Mapping[str, np.ndarray]:
        """Each signal's part in the oddness of these events."""
        return {**self._signal_parts(events), "rows around it": self._surroundings[events]}

    @cached_property
    def _own_oddness(self) -> np.ndarray:
        return sum(self._signal_parts(slice(None)).values(), np.full(self.timeline.size, 1e-3, np.float32))

    @cached_property
    def _surroundings(self) -> np.ndarray:
        """Episodes last for several rows, so a row gains from odd ones just before and after it."""
        timeline, config, own = self.timeline, self.config, self._own_oddness
        if not timeline.timed:
            return np.zeros_like(own)
        excess = own - np.median(own[:: len(own) // 100_000 + 1])
        sums = (timeline.histories[party].around(excess, config.reach) for party in timeline.actors[:2])
        return config.surroundings_weight * sum(sums, np.zeros_like(own)).clip(min=0)

    def _signal_parts(self, events: slice | np.ndarray) -> dict[str, np.ndarray]:
        """Of like signals, the strongest counts."""
        parts: dict[str, np.ndarray] = {}
        for signal in self.signals:
            part = (SIGNAL_WEIGHTS[signal.name] * signal.surprisals)[signal.levels[events]]
            parts[signal.name] = np.maximum(parts.get(signal.name, 0), part)
        return parts
