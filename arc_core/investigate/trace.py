"""Following rows hop by hop, in order of time only."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from arc_core.explain.phrases import counted
from arc_core.graph import NOBODY
from arc_core.investigate.ledger import Ledger
from arc_core.investigate.onward import Onward, standing_orders
from arc_core.investigate.trail import BACK, BOTH, FORWARD, Limits, Stop, Trail

MOST_ROWS = 500  # in each direction
MOST_STARTS = 200
RAREST_STARTS = 5
NOTABLE = 0.25  # of a node's largest row, for another to be followed too

Leads = list[tuple[int, int]]  # events, each with the node at which it leaves the trace


def trace_node(
    ledger: Ledger, node: int, events: np.ndarray, flagged: np.ndarray, direction: str, limits: Limits
) -> Trail:
    """From those of a node's `events` that matter. `flagged` says of each whether it is."""
    timeline, tracer = ledger.timeline, _Tracer(ledger, limits, node)
    sends, receives = timeline.sources[events] == node, timeline.targets[events] == node
    if not ledger.graph.directed:
        sends = receives = sends | receives
    wanted = {FORWARD: sends | ~receives, BACK: receives | ~sends, BOTH: np.ones(len(events), bool)}[
        direction
    ]
    wanted = wanted & ledger.passable(events, limits)
    starts = _starting(ledger, node, events[wanted], flagged[wanted], limits)
    if len(starts) > MOST_STARTS:
        first = "largest" if ledger.priced else "rarest"
        tracer.stop(
            NOBODY, BOTH, "size", f"It starts from the {MOST_STARTS} {first} of {len(starts):,} rows."
        )
    elif not len(starts):
        tracer.stop(node, direction, "end", "It has no row that way within the limits.")
    chosen = np.isin(events, starts[:MOST_STARTS])
    for forward in _ways(direction):
        leaving, arriving = (sends, receives) if forward else (receives, sends)
        first_hop = events[chosen & leaving]
        tracer.follow(
            tracer.leads(events[chosen & ~sends & ~receives], forward, hop=0)
            + [(event, node) for event in events[chosen & arriving & ~leaving].tolist()],
            forward,
            list(zip(first_hop.tolist(), ledger.beyond(first_hop, node).tolist(), strict=True)),
        )
    return tracer.trail([node])


def trace_row(ledger: Ledger, event: int, direction: str, limits: Limits) -> Trail:
    tracer = _Tracer(ledger, limits, NOBODY)
    for forward in _ways(direction):
        leads = tracer.leads(np.array([event]), forward, hop=0)
        if ledger.timed and event >= ledger.timeline.dated:
            tracer.stop(NOBODY, BOTH, "gap", "The row has no time, so nothing is before or after it.")
        else:
            tracer.follow(leads, forward, [])
    return tracer.trail([])


def _ways(direction: str) -> list[bool]:
    return [forward for forward, name in ((True, FORWARD), (False, BACK)) if direction in (name, BOTH)]


def _starting(
    ledger: Ledger, node: int, events: np.ndarray, flagged: np.ndarray, limits: Limits
) -> np.ndarray:
    """The most notable first: flagged rows and their like, or else the largest but for standing orders."""
    timeline = ledger.timeline
    sizes = (timeline.worth if ledger.priced else timeline.rarity)[events]
    order = np.lexsort((-sizes, ~flagged))
    if limits.everything or limits.least or not len(events):
        return events[order]
    if not ledger.priced:
        return events[order[: flagged.sum() or max(np.count_nonzero(sizes[order[:RAREST_STARTS]]), 1)]]
    unusual = ~standing_orders(ledger, events, node)
    if flagged.any():
        moments = ledger.moments(events)
        near = moments[flagged].searchsorted(moments + limits.gap, "right")
        unusual &= (near > moments[flagged].searchsorted(moments - limits.gap)) & ~timeline.standing[events]
        least = max(NOTABLE * sizes[flagged].max(), sizes[flagged].min() / 2)
    else:
        unusual |= not unusual.any()
        least = NOTABLE * sizes[unusual].max()
    return events[order[(flagged | unusual & (sizes >= least))[order]]]


class _Tracer:
    def __init__(self, ledger: Ledger, limits: Limits, start: int) -> None:
        self._ledger, self._timeline, self._limits, self._start = ledger, ledger.timeline, limits, start
        self._hops: dict[int, int] = {}  # by event
        self._stops: dict[tuple[int, str], Stop] = {}

    def leads(self, events: np.ndarray, forward: bool, hop: int) -> Leads:
        self._hops |= dict.fromkeys(events.tolist(), hop)
        ends = [self._timeline.targets, self._timeline.sources]
        ends = [ends[not forward]] if self._ledger.graph.directed else ends
        return [lead for nodes in ends for lead in zip(events.tolist(), nodes[events].tolist(), strict=True)]

    def follow(self, leads: Leads, forward: bool, first_hop: Leads) -> None:
        """The rows of `first_hop` are taken as they are, beside those that the `leads` come to."""
        seen, places, passed = set(leads), dict[int, Onward](), set[int]()
        direction, found = FORWARD if forward else BACK, first_hop
        for hop in range(1, self._limits.hops + 2):
            at_node = defaultdict(list)
            for event, node in sorted(leads, reverse=not forward):
                at_node[node].append(event)
            for node, events in at_node.items():
                if reason := self._barred(node, hop):
                    self.stop(node, direction, *reason)
                    continue
                if node not in places:
                    steps = self._ledger.steps(node, forward)
                    places[node] = Onward(
                        self._ledger, node, forward, steps[self._ledger.passable(steps, self._limits)]
                    )
                if len(onward := self._after(places[node], events)):
                    passed.add(node)
                    onward = onward[: 2 * MOST_ROWS]
                    found = found + list(
                        zip(onward.tolist(), self._ledger.beyond(onward, node).tolist(), strict=True)
                    )
                elif node != self._start:
                    self.stop(node, direction, *self._dead_end(places[node], events[0], forward))
            leads, found = [lead for lead in dict.fromkeys(found) if lead not in seen], []
            if len(leads) > (room := max(MOST_ROWS - len(seen), 0)):
                self.stop(NOBODY, direction, "size", f"It was cut off at {MOST_ROWS} rows. Narrow it.")
                leads = leads[:room]
            seen.update(leads)
            for event, _ in leads:
                self._hops.setdefault(event, hop if forward else -hop)
        for node in passed:
            self._stops.pop((node, direction), None)

    def stop(self, node: int, direction: str, reason: str, text: str) -> None:
        name = None if node == NOBODY else self._ledger.graph.ids[node]
        self._stops[node, direction if name else text] = Stop(name, direction, reason, text)

    def trail(self, starts: list[int]) -> Trail:
        events = sorted(self._hops)
        hops, stops = np.array([self._hops[event] for event in events], int), list(self._stops.values())
        return Trail(self._ledger.graph, self._timeline.rows[events], hops, np.array(starts, int), stops)

    def _barred(self, node: int, hop: int) -> tuple[str, str] | None:
        if node == NOBODY:
            return "blank", "A row names nobody at its other end."
        if node != self._start and not self._limits.cross_hubs and self._ledger.is_hub(node):
            return "hub", f"A hub, with over {self._ledger.hub_size:,} partners, is not crossed."
        if hop > self._limits.hops:
            return "hops", f"The limit of {counted(self._limits.hops, 'hop')} was reached."
        return None

    def _after(self, onward: Onward, leads: list[int]) -> np.ndarray:
        by_kind = onward.money_after if self._ledger.priced else onward.rare_after
        choose = onward.all_after if self._limits.everything else by_kind
        found = [choose(lead, self._limits.gap)[: 2 * MOST_ROWS] for lead in leads]
        return np.array(list(dict.fromkeys(np.concatenate(found).tolist())), int)

    def _dead_end(self, onward: Onward, lead: int, forward: bool) -> tuple[str, str]:
        ledger, limits = self._ledger, self._limits
        what = "Nothing" if not limits.least else "Nothing large enough"
        verb, side = ("went on from there", "") if forward else ("arrived there", " before")
        if not len(onward.all_after(lead, np.inf)):
            return "end", f"{what} {verb}{(side or ' later') * ledger.timed}."
        within = (
            f" within {ledger.in_words(limits.gap)}{side}" if limits.gap < np.inf else side * ledger.timed
        )
        if limits.everything or not len(onward.all_after(lead, limits.gap)):
            return "gap", f"{what} {verb}{within}."
        if ledger.priced:
            return "amount", f"What {verb}{within} is routine, or does not match the amount."
        return "routine", f"Only everyday rows {verb}{within}."
