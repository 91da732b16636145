"""Cycles: a sum that is passed on, in order of time, until it is back where it started."""

from __future__ import annotations

import numpy as np
import pandas as pd

from arc_core.features.runs import Runs
from arc_core.graph import NOBODY
from arc_core.patterns.matches import Matches, Search
from arc_core.patterns.relays import Relays


def find_cycles(search: Search, relays: Relays) -> Matches:
    """All rounds among the same nodes are one match. A round that closes is no routine, however regular."""
    timeline, config = search.timeline, search.config
    following, surprisal = np.full(timeline.size, -1, np.int32), np.zeros(timeline.size, np.float32)
    following[relays.received], surprisal[relays.received] = relays.sent, relays.surprisal
    walks = relays.received[timeline.sources[relays.received] != NOBODY][None]
    rounds = []
    for _ in range(config.longest_cycle - 1):
        walks = walks[:, following[walks[-1]] >= 0]
        walks = np.vstack([walks, following[walks[-1]]])
        met = timeline.sources[walks] == timeline.targets[walks[-1]]
        rounds.append(walks[:, met[0]])
        walks = walks[:, ~met.any(0)]

    # The sum of the members' hashes names a ring, wherever a round of it starts.
    rings = [pd.util.hash_array(timeline.sources[each].ravel()).reshape(each.shape).sum(0) for each in rounds]
    ring = pd.factorize(np.concatenate(rings))[0]
    lengths = np.concatenate([np.full(each.shape[1], len(each)) for each in rounds])
    events = np.concatenate([each.T.ravel() for each in rounds])
    numbers = np.repeat(ring, lengths)
    once = Runs.by(numbers, events).firsts
    numbers, events = numbers[once], events[once]

    count = np.bincount(numbers)
    stake = np.bincount(numbers, search.stakes[events]) / count
    hops = np.bincount(numbers, np.minimum(surprisal[events], 2 * config.relay_chance))
    closing = np.log(timeline.graph.num_nodes)
    evidence = stake * (closing + config.cycle_weight * search.damped(hops)) - config.cycle_threshold
    members = timeline.graph.relations[0][:1]
    return Matches.above_zero("cycle", evidence, np.full(len(count), NOBODY), numbers, events, members)
