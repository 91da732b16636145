"""Pass-through: a node receives a sum and soon sends much the same sum on. Chains are made of these."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arc_core.features.runs import Runs
from arc_core.graph import NOBODY
from arc_core.patterns.matches import Matches, Search

LEAST_RATE = 0.2  # payments of any one size that even the quietest node is expected to make in the period


@dataclass(frozen=True, eq=False)
class Relays:
    """Each payment that was passed on, the payment that did so, and how unlikely that is by chance."""

    received: np.ndarray
    sent: np.ndarray
    surprisal: np.ndarray


def pair_payments(search: Search) -> Relays:
    """For each payment the likeliest onward one. A payment passes on one other at most."""
    timeline, config = search.timeline, search.config
    low, high = np.log(config.relay_shares)
    large = (timeline.percentiles >= config.relay_percentile) & (timeline.worth > 0)
    incoming, outgoing = (side.runs.having(large).items for side in (timeline.incoming, timeline.outgoing))
    if not len(incoming) or not len(outgoing):
        return Relays(incoming[:0], incoming[:0], np.empty(0))

    # A shelf is one node's payments in one band of amounts. Any match lies on one of two shelves.
    levels = np.log(timeline.worth, where=large, out=np.zeros(timeline.size))
    levels -= levels[large].min() + low
    count = int(levels[large].max() / (high - low)) + 3

    def shelved(events: np.ndarray, owners: np.ndarray, shift: float) -> tuple[Runs, np.ndarray]:
        shelves = owners * np.int64(count) + ((levels + shift) / (high - low)).astype(np.int64)
        runs = Runs.by(shelves, among=events)
        return runs, shelves[runs.firsts]

    sent, shelves = shelved(outgoing, timeline.outgoing.owners, 0)
    received, wanted = shelved(incoming, timeline.incoming.owners, low)
    keys = sent.numbers * np.int64(timeline.size) + sent.items
    rates, found = np.zeros(len(received)), []
    for step in (0, 1):
        shelf = np.searchsorted(shelves, wanted + step).clip(max=len(shelves) - 1)
        stocked = shelves[shelf] == wanted + step
        rates += sent.sizes[shelf] * stocked
        places = np.flatnonzero(stocked[received.numbers])
        shelf, events = shelf[received.numbers[places]], received.items[places]
        onward = np.searchsorted(keys, shelf * np.int64(timeline.size) + timeline.earliest[events])
        ends = (sent.starts + sent.sizes)[shelf]
        for later in range(config.relay_candidates):
            there = onward + later < ends
            first, second = events[there], sent.items[onward[there] + later]
            change = levels[second] - levels[first]
            partners = timeline.sources[first], timeline.targets[second]
            refund = (partners[0] == partners[1]) & (partners[0] != NOBODY)
            fits = (low <= change) & (change <= high) & ~refund
            found.append((received.numbers[places[there][fits]], first[fits], second[fits], change[fits]))
    shelf, first, second, change = map(np.concatenate, zip(*found, strict=True))

    # Between currencies only the order of magnitude can be compared, so agreeing amounts prove little.
    apart = np.where(
        timeline.currencies[first] == timeline.currencies[second], np.maximum(-change, 3 * change), -low
    )
    closeness = (apart + config.relay_tolerance) / (2 * (high - low))
    chance = (rates[shelf] - 1 + LEAST_RATE) * timeline.gap(first, second) * closeness
    surprisal = -np.log(chance * received.sizes[shelf])
    kept = np.flatnonzero(surprisal > 0)
    for events in (first, second):
        kept = Runs.by(events, among=kept).best(surprisal)
    return Relays(first[kept], second[kept], surprisal[kept])


def find_relays(search: Search, relays: Relays) -> Matches:
    """All that a node passes on to one recipient is one match, and the stronger for each time.

    Passing money on to ever new recipients, as a notary does, earns less. So do standing orders, whose
    amounts and dates agree without the one following from the other.
    """
    timeline, config = search.timeline, search.config
    standing = timeline.standing[relays.received].astype(int) + timeline.standing[relays.sent]
    nats = relays.surprisal * config.standing_relay**standing
    hubs = timeline.sources[relays.sent]
    routes = Runs.by(hubs, timeline.targets[relays.sent], among=np.flatnonzero(nats > config.relay_chance))
    best, hubs = routes.highest(nats), hubs[routes.firsts]
    again = routes.total(nats - config.relay_chance) - (best - config.relay_chance)
    habit = np.log(np.bincount(hubs, minlength=1)[hubs])
    stake = routes.total(search.stakes[relays.received]) / routes.sizes
    evidence = stake * (best + search.damped(again) - habit) - config.relay_threshold
    events = np.r_[relays.received[routes.items], relays.sent[routes.items]]
    return Matches.above_zero("pass-through", evidence, hubs, np.tile(routes.numbers, 2), events)
