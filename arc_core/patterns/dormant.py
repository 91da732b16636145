"""A node that is silent for long, and then moves far more than in all its earlier life."""

from __future__ import annotations

import numpy as np

from arc_core.features.runs import Runs
from arc_core.patterns.matches import Matches, Search

FEWEST = 3  # rows after waking


def find_dormant(search: Search) -> Matches:
    """Where many nodes come and go like that, as newcomers and one-time customers do, it proves little."""
    timeline, config = search.timeline, search.config
    sides = timeline.outgoing, timeline.incoming
    keys = np.concatenate(
        [side.owners[side.runs.items] * np.int64(timeline.size) + side.runs.items for side in sides]
    )
    keys.sort()
    nodes, events = np.divmod(keys, timeline.size)
    lives = Runs(events, np.diff(nodes, prepend=-1) > 0)
    silent_since = np.where(lives.opens, 0, timeline.latest[np.roll(events, 1)])
    wakes = timeline.earliest[events] - silent_since > config.dormant_silence * timeline.size

    spells = lives.cut(wakes[1:])
    life, woken = lives.numbers[spells.starts], wakes[spells.starts]
    waking_time = timeline.latest[spells.firsts][spells.numbers]
    soon = timeline.earliest[events] - waking_time <= config.dormant_window * timeline.size
    counts = np.add.reduceat(soon, spells.starts, dtype=int)
    amounts = timeline.worth[events] * soon
    sums = np.add.reduceat(amounts, spells.starts).clip(min=1e-30)
    share = sums / lives.total(timeline.worth)[life].clip(min=1e-30)
    stake = np.add.reduceat(amounts * search.stakes[events], spells.starts) / sums

    weight = stake * share**2 * (woken & (counts >= FEWEST))
    as_heavy = len(weight) - np.searchsorted(np.sort(weight), 0.8 * weight)
    evidence = (
        config.dormant_weight * weight * np.log(len(lives) / as_heavy.clip(min=1)) - config.dormant_threshold
    )
    held = amounts >= 0.1 * (sums / counts.clip(min=1))[spells.numbers]
    return Matches.above_zero("dormant", evidence, nodes[spells.starts], spells.numbers[held], events[held])
