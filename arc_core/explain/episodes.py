"""What happened in a set of events, in one sentence that can be checked against the file."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd

from arc_core.explain.phrases import Phrases, counted
from arc_core.features.timeline import Timeline
from arc_core.graph import NOBODY
from arc_core.patterns.structuring import ROUND_SUMS, round_sum_above

LONGEST_ROUTE = 10  # nodes named along a path


class Episode:
    """The events of one scheme, in order of time."""

    def __init__(self, timeline: Timeline, events: np.ndarray) -> None:
        self.timeline, self.events, self.say = timeline, events, Phrases(timeline)
        self.subject: int | None = None  # the node that the last sentence was about
        self.sources, self.targets = timeline.sources[events], timeline.targets[events]

    @cached_property
    def intermediaries(self) -> np.ndarray:
        """The nodes that both receive and send, in the order in which they are first reached."""
        return pd.unique(self.targets[np.isin(self.targets, self.sources) & (self.targets != NOBODY)])

    def senders(self, node: int) -> np.ndarray:
        return pd.unique(self.sources[self.targets == node])

    def receivers(self, node: int) -> np.ndarray:
        return pd.unique(self.targets[self.sources == node])

    def part_of(self, node: int) -> str:
        """What one node did, without a subject: "received …, and sent …, which is 97% of that"."""
        say, timeline = self.say, self.timeline
        received, sent = self.events[self.targets == node], self.events[self.sources == node]
        if not len(received) and not len(sent):
            named = np.any([nodes[self.events] == node for nodes in timeline.parties.values()], axis=0)
            return f"is named in {say.rows(self.events[named])}{say.period(self.events[named])}"
        verbs = ("received", "sent") if timeline.priced else ("has", "has")
        text = ", and ".join(
            f"{verb} {say.rows(events)} {self._partners(events, way)}{say.period(events)}"
            f"{self._besides(node, events, way)}"
            for events, verb, way in ((received, verbs[0], "from"), (sent, verbs[1], "to"))
            if len(events)
        )
        sums = timeline.amounts[received].sum(), timeline.amounts[sent].sum()
        passed_on = timeline.priced and 0 < sums[1] <= sums[0] and received[0] <= sent[-1]
        if passed_on and not np.ptp(timeline.currencies[np.r_[received, sent]]):
            text += f", which is {sums[1] / sums[0]:.0%} of that"
        return text

    def at(self, hub: int) -> str:
        self.subject = hub
        return f"{self.say.node(hub)} {self.part_of(hub)}."

    def structuring(self, hub: int, under: np.ndarray) -> str:
        """`under` are the events that stay under the limit."""
        ceiling = ROUND_SUMS[round_sum_above(self.timeline.amounts[under].max())]
        count, limit = counted(len(under), "payment"), self.say.money(ceiling, under[0])
        return f"{count} stay just under {limit}: {self.at(hub)}"

    def dormant(self, hub: int) -> str:
        earlier = self.timeline.events_of(hub)
        earlier = earlier[earlier < self.events[(self.sources == hub) | (self.targets == hub)][0]]
        before = f"its last row{self.say.period(earlier[-1:])}" if len(earlier) else "no earlier row"
        return f"After {before}, {self.at(hub)}"

    def cycle(self, ring: np.ndarray) -> str:
        """`ring` are the events that go round."""
        say, route = self.say, self.route(ring)
        members = len(pd.unique(self.timeline.sources[ring]))
        return f"Money went round {members:,} accounts ({route}) in {say.rows(ring)}{say.period(ring)}."

    def chain(self) -> str:
        say, through = self.say, self.intermediaries
        entering, leaving = (self.events[~np.isin(ends, through)] for ends in (self.sources, self.targets))
        ends = [
            f"{say.total(events)} {verb} {say.nodes(nodes[events])}"
            for events, verb, nodes in (
                (entering, "came from", self.timeline.sources),
                (leaving, "went to", self.timeline.targets),
            )
            if len(events)
        ]
        text = f"Money passed through {len(through):,} accounts ({say.nodes(through)})"
        text += f" in {counted(len(self.events), 'payment')}{say.period(self.events)}"
        return f"{text}: {', and '.join(ends)}." if ends else f"{text}."

    def scatter_gather(self, source: int, sink: int) -> str:
        say, between = self.say, np.intersect1d(self.receivers(source), self.senders(sink))
        out = self.events[(self.sources == source) & np.isin(self.targets, between)]
        back = self.events[(self.targets == sink) & np.isin(self.sources, between)]
        mules = f"{len(between):,} accounts ({say.nodes(between)})"
        return (
            f"{say.node(source)} spread {say.total(out)} over {mules}, "
            f"which sent {say.total(back)} on to {say.node(sink)}{say.period(np.r_[out, back])}."
        )

    def path(self) -> str:
        say, timeline = self.say, self.timeline
        others = "".join(
            f", with {party} {say.nodes(timeline.parties[party][self.events])}"
            for party in timeline.actors[2:]
        )
        steps = f"{say.rows(self.events)} take rare steps from {say.nodes(self.sources)}"
        return f"{steps}{say.period(self.events)}{others}; the longest route is {self.route(self.events)}."

    def block(self, members: np.ndarray) -> str:
        say, partners = self.say, pd.unique(self.targets)
        among_themselves = np.isin(partners, members).all()
        whom = (
            "one another"
            if among_themselves
            else f"the same {len(partners):,} partners ({say.nodes(partners)})"
        )
        return (
            f"{len(members):,} nodes ({say.nodes(members)}) have {say.rows(self.events)} with {whom}"
            f"{say.period(self.events)}."
        )

    def route(self, events: np.ndarray) -> str:
        """The longest walk forward in time, as "A → B → C"."""
        longest: dict[int, list[int]] = {}
        steps = np.column_stack([self.timeline.sources[events], self.timeline.targets[events]])
        for source, target in steps[:1000].tolist():
            walk = longest.get(source, [source])
            still_open = walk[-1] not in walk[:-1] and target not in walk[1:]
            if still_open and len(walk) >= len(longest.get(target, ())):
                longest[target] = [*walk, target]
        best = max(longest.values(), key=len)
        return " → ".join(map(self.say.node, best[:LONGEST_ROUTE])) + " → …" * (len(best) > LONGEST_ROUTE)

    def _besides(self, node: int, events: np.ndarray, way: str) -> str:
        """An episode is some of a node's rows, and a reader who filters the file will find them all."""
        timeline = self.timeline
        own = timeline.events_of(node)
        own = own[(timeline.targets if way == "from" else timeline.sources)[own] == node]
        others = len(np.setdiff1d(self.say.within_period(events, own), events)) if len(events) > 1 else 0
        return f" (besides {counted(others, 'other')})" if others else ""

    def _partners(self, events: np.ndarray, way: str) -> str:
        timeline = self.timeline
        partners = (timeline.sources if way == "from" else timeline.targets)[events]
        named = pd.unique(partners[partners != NOBODY])
        if len(named) < 3 or NOBODY in partners:
            return f"{way} {self.say.nodes(partners)}"
        new = (timeline.latest[timeline.first_meetings[events]] >= events[0]).all() and timeline.timed
        noun = ("senders" if way == "from" else "recipients") if timeline.priced else "partners"
        return f"{way} {len(named):,} {'new ' * bool(new)}{noun}"
