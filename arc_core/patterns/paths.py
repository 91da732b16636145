"""Paths of one-off steps, each starting where another has just arrived, as in lateral movement."""

from __future__ import annotations

import numpy as np

from arc_core.features.runs import Runs
from arc_core.graph import NOBODY
from arc_core.patterns.matches import Matches, Search


def find_paths(search: Search) -> Matches:
    """A link of two steps is as strong as the weaker, and stronger the sooner the second follows."""
    timeline, config = search.timeline, search.config
    sources, targets, rarity = timeline.sources, timeline.targets, timeline.rarity
    rare = np.flatnonzero(
        (rarity > config.step_rarity) & (sources != targets) & (np.minimum(sources, targets) != NOBODY)
    )
    arrivals = Runs.by(targets, among=rare).items
    keys = targets[arrivals] * np.int64(timeline.size) + arrivals
    before = np.searchsorted(keys, sources[rare] * np.int64(timeline.size) + timeline.latest[rare], "right")
    first = arrivals[before - 1]
    onward = (before > 0) & (targets[first] == sources[rare]) & (sources[first] != targets[rare])
    # An intruder also tries doors that stay shut, so rare steps from one node belong together.
    departures = Runs.by(sources, among=rare)
    again = np.flatnonzero(~departures.opens)
    first, second = (
        np.r_[first[onward], departures.items[again - 1]],
        np.r_[rare[onward], departures.items[again]],
    )
    weight = np.where(np.arange(len(first)) < onward.sum(), 1, config.step_sibling)

    # By chance, any of a node's rare arrivals could precede any of its rare departures.
    hubs, gaps, steps = (
        sources[second],
        timeline.gap(first, second),
        Runs.by(sources, targets, among=rare).firsts,
    )
    leaving, arriving = (
        np.bincount(ends[steps], minlength=timeline.graph.num_nodes) for ends in (sources, targets)
    )
    promptness = -np.log(gaps * leaving[hubs] * arriving[hubs].clip(min=1))
    nats = (
        np.minimum(rarity[first], rarity[second])
        + config.step_promptness * promptness
        - config.step_threshold
    )
    evidence = config.step_weight * weight * nats * (gaps <= config.step_gap)
    numbers = np.tile(np.arange(len(hubs)), 2)
    return Matches.above_zero("rare path", evidence, hubs, numbers, np.r_[first, second])
