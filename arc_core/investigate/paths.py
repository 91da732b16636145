"""Ways from one node to another in which every row comes after the one before it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from arc_core.explain.phrases import counted
from arc_core.graph import NOBODY
from arc_core.investigate.ledger import Ledger, Period
from arc_core.investigate.trail import BOTH, Limits, Stop, Trail

MOST_EXAMINED = 2_000_000  # rows
MOST_TURNS = 2000  # taken in listing the routes


class Steps(NamedTuple):
    """The events that could be one hop of a path, each with its two ends along the path."""

    events: np.ndarray
    tails: np.ndarray
    heads: np.ndarray

    def only(self, chosen: np.ndarray) -> Steps:
        return Steps(*(part[chosen] for part in self))


def find_paths(
    ledger: Ledger, source: int, target: int, limits: Limits, period: Period | None, most: int
) -> Trail:
    """The `most` routes with the fewest hops, and of as many hops those with the largest rows.

    The search grows from both ends, each time at the one with fewer rows ahead of it.
    """
    search = _Search(ledger, (source, target), limits, period)
    routes: list[list[Steps]] = []
    while len(routes) <= most and search.hops < limits.hops and search.grow():
        routes += islice(search.routes(), most + 1 - len(routes))

    hops: dict[int, int] = {}
    for route in routes[:most][::-1]:
        hops |= {event: hop for hop, steps in enumerate(route, 1) for event in steps.events.tolist()}
    graph, events, stops = ledger.graph, sorted(hops), []
    if len(routes) > most:
        stops.append(Stop(None, BOTH, "size", f"There are more paths than these {most}."))
    elif search.overrun:
        text = f"Too many rows were within reach to look at all paths of {search.overrun} hops. Narrow it."
        stops.append(Stop(None, BOTH, "size", text))
    elif not routes:
        waiting = f", each within {ledger.in_words(limits.gap)} of the last" if limits.gap < np.inf else ""
        stops.append(
            Stop(None, BOTH, "hops", f"No path leads there in {counted(limits.hops, 'hop')}{waiting}.")
        )
    if not routes and search.met_hubs:
        stops.append(
            Stop(None, BOTH, "hub", f"Hubs, with over {ledger.hub_size:,} partners, are not crossed.")
        )
    ids = [graph.ids[[source, *(steps.heads[0] for steps in route)]].tolist() for route in routes[:most]]
    numbers = np.array([hops[event] for event in events], int)
    return Trail(graph, ledger.timeline.rows[events], numbers, np.array([source, target]), stops, ids)


class _Search:
    def __init__(self, ledger: Ledger, ends: tuple[int, int], limits: Limits, period: Period | None) -> None:
        self._ledger, self._ends, self._limits, self._period = ledger, ends, limits, period
        self._ahead: list[Steps] = []  # from the source on
        self._behind: list[Steps] = []  # from the target back
        self._examined, self._turns = 0, 0
        self.overrun, self.met_hubs = 0, False  # the number of hops at which the search was cut short

    @property
    def hops(self) -> int:
        return len(self._ahead) + len(self._behind)

    def grow(self) -> bool:
        """Add a hop at one end; False if no longer path can be found."""
        ledger, fronts = self._ledger, {forward: self._front(forward) for forward in (True, False)}
        costs = {forward: ledger.count_at(nodes, forward) for forward, nodes in fronts.items()}
        forward = costs[True] <= costs[False]
        self._examined += costs[forward]
        if self._examined > MOST_EXAMINED:
            self.overrun = self.hops + 1
            return False
        events, near = ledger.events_at(fronts[forward], forward)
        far = ledger.beyond(events, near)
        steps = Steps(events, near, far) if forward else Steps(events, far, near)
        allowed = ledger.passable(events, self._limits) & (far != NOBODY) & (far != self._ends[not forward])
        steps = steps.only(
            allowed & np.isin(events, ledger.within(events, self._period)) if self._period else allowed
        )
        side = self._ahead if forward else self._behind
        side.append(self._joining(steps, side[-1], after=forward) if side else steps)
        return bool(len(side[-1].events))

    def routes(self) -> Iterator[list[Steps]]:
        """Those of exactly `hops` hops, each with all the rows that lie on it in order of time."""
        chain = [*self._ahead, *self._behind[::-1]]
        chain[0] = chain[0].only(chain[0].tails == self._ends[0])
        chain[-1] = chain[-1].only(chain[-1].heads == self._ends[1])
        if middle := len(self._ahead) * bool(self._behind):  # the ends meet here, and that narrows them most
            chain[middle] = self._joining(chain[middle], chain[middle - 1], after=True)
        chain = self._pruned(chain)
        chain[:-1] = [steps.only(self._crossable(steps.heads)) for steps in chain[:-1]]
        return self._walks(self._pruned(chain), [])

    def _walks(self, chain: list[Steps], route: list[Steps]) -> Iterator[list[Steps]]:
        if len(route) == len(chain):
            yield self._pruned(route)
            return
        steps = self._joining(chain[len(route)], route[-1], after=True) if route else chain[0]
        steps = steps.only(~np.isin(steps.heads, [each.heads[0] for each in route]))
        heads = steps.heads[np.argsort(-self._ledger.timeline.worth[steps.events], kind="stable")]
        for head in dict.fromkeys(heads.tolist()):
            self._turns += 1
            if self._turns > MOST_TURNS:
                self.overrun = self.overrun or self.hops
                return
            yield from self._walks(chain, [*route, steps.only(steps.heads == head)])

    def _front(self, forward: bool) -> np.ndarray:
        if not (side := self._ahead if forward else self._behind):
            return np.array([self._ends[not forward]])
        nodes = np.unique(side[-1].heads if forward else side[-1].tails)
        return nodes[self._crossable(nodes)]

    def _crossable(self, nodes: np.ndarray) -> np.ndarray:
        between = ~np.isin(nodes, self._ends)
        hubs = between & self._ledger.is_hub(nodes) & (not self._limits.cross_hubs)
        self.met_hubs |= bool(hubs.any())
        return between & ~hubs

    def _pruned(self, chain: list[Steps]) -> list[Steps]:
        """Without the events that lie on no whole path."""
        chain = list(chain)
        for hop in range(len(chain) - 2, -1, -1):
            chain[hop] = self._joining(chain[hop], chain[hop + 1], after=False)
        for hop in range(1, len(chain)):
            chain[hop] = self._joining(chain[hop], chain[hop - 1], after=True)
        return chain

    def _joining(self, steps: Steps, others: Steps, *, after: bool) -> Steps:
        """The `steps` that come within the gap after one of the `others` at the same node, or else before."""
        ledger, timeline = self._ledger, self._ledger.timeline
        own, theirs = (steps.tails, others.heads) if after else (steps.heads, others.tails)
        shared = np.isin(own, theirs, kind="table" if len(theirs) else None)
        if not ledger.timed or not shared.any():
            return steps.only(shared)
        steps, own, size = steps.only(shared), own[shared], np.int64(timeline.size)
        keys = np.r_[-size, np.sort(theirs * size + others.events), np.iinfo(np.int64).max]
        if after:
            nearest = keys[keys.searchsorted(own * size + timeline.latest[steps.events], "right") - 1]
        else:
            nearest = keys[keys.searchsorted(own * size + timeline.earliest[steps.events])]
        waits = np.abs(ledger.moments(steps.events) - ledger.moments(nearest % size))
        return steps.only((nearest // size == own) & (waits <= self._limits.gap))
