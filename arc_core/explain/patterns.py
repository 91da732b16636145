"""A scheme under the name of its typology, with its members and what happened."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from arc_core.explain.episodes import Episode
from arc_core.explain.grounds import Reason
from arc_core.explain.phrases import Time
from arc_core.explain.rings import ring_sentence
from arc_core.graph import NOBODY
from arc_core.patterns.schemes import Schemes

MANY = 3  # partners that make a fan
CORE_SHARE = 0.75  # of a scheme's strength, for a node to be at its core

# Each kind of pattern, and what it means.
KINDS = {
    "cycle": "Money is passed on until it is back where it started.",
    "chain": "Money is passed on through several accounts in turn.",
    "pass-through": "An account sends on what it has just received.",
    "fan-in": "Many unusual senders in a short time.",
    "fan-out": "A sum is spread over many unusual recipients in a short time.",
    "scatter-gather": "Money is spread over several accounts and collected again.",
    "gather-scatter": "Money is collected from several accounts and spread over others.",
    "structuring": "Many amounts stay just under a round sum.",
    "dormant": "An account wakes after a long silence.",
    "burst": "A sudden run of rows outside a node's routines, often to new partners.",
    "lockstep": "A group reaches the same partners at the same times.",
    "dense block": "A group has the same partners, or links among itself, far beyond chance.",
    "rare path": "Steps that are otherwise never taken follow one another, as in lateral movement.",
    "ring": "Accounts share identifiers and act alike.",
}
GROUP_KINDS = ("lockstep", "dense block", "ring")  # whose members all play the same part


class Pattern:
    """One scheme. Its `strength` is on the scale of the row scores; the rest is worked out on demand."""

    def __init__(self, schemes: Schemes, number: int, strength: float) -> None:
        self.number, self.strength = number, strength  # the number is the same for any marks
        self._schemes, self._graph = schemes, schemes.timeline.graph

    @property
    def kind(self) -> str:
        """One of KINDS."""
        return self._name[0]

    @property
    def text(self) -> str:
        """What happened, in one sentence. It contains the analyst's text, so show it literally."""
        return self._name[1]

    @cached_property
    def positions(self) -> np.ndarray:
        """Those of `nodes` in the graph."""
        return self._schemes.members_of(self.number)[0]

    @cached_property
    def nodes(self) -> list[str]:
        """All that take part, the most involved first."""
        return self._graph.ids[self.positions].tolist()

    @property
    def core(self) -> list[str]:
        """The nodes that carry it, as against counterparties such as victims and shops."""
        carrying = np.isin(self.positions, self._core)
        if self.kind == "rare path":  # its origin and its credentials too, but no door that was only tried
            timeline = self._schemes.timeline
            for party in (timeline.actors[0], *timeline.actors[2:]):
                carrying |= np.isin(self.positions, timeline.parties[party][self._episode.events])
        return self._graph.ids[self.positions[carrying]].tolist()

    @cached_property
    def row_numbers(self) -> np.ndarray:
        """Those of `rows` in the file, from 0."""
        return self._schemes.timeline.rows[self._episode.events]

    @cached_property
    def rows(self) -> list[str]:
        """In order of time."""
        return self._graph.row_ids[self.row_numbers].tolist()

    @property
    def start(self) -> Time | None:
        """Its first time, as the time column has it; None without one."""
        return self._episode.say.bounds(self._episode.events)[0]

    @property
    def end(self) -> Time | None:
        return self._episode.say.bounds(self._episode.events)[1]

    @property
    def totals(self) -> dict[str, float]:
        """The sum of its rows in each currency; "" stands for none named. Empty without amounts."""
        return self._episode.say.totals(self._episode.events)

    def reasons(self, node: int | None, strength: float) -> list[Reason]:
        """As reasons for a row or for the `node` at a position, whose own part is then told first."""
        episode = Episode(self._schemes.timeline, self._episode.events)
        told = [(self.text, self._episode)]
        if node is not None and node != self._episode.subject and self.kind not in GROUP_KINDS:
            told.insert(0, (f"{episode.part_of(node)}.", episode))
        titles = [f"{self.kind.capitalize()}: ", "In all: "]
        return [
            Reason(title + text, self.kind, None, "episodes", strength, about.say.named_besides(node))
            for title, (text, about) in zip(titles, told, strict=False)
        ]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{self.kind}: {self.text}>"

    @cached_property
    def _episode(self) -> Episode:
        return Episode(self._schemes.timeline, self._schemes.events_of(self.number))

    @property
    def _core(self) -> np.ndarray:
        nodes, shares = self._schemes.members_of(self.number)
        return nodes[shares >= CORE_SHARE * shares.max(initial=0)]

    @cached_property
    def _name(self) -> tuple[str, str]:
        return _named(self._schemes, self.number, self._episode, self._core)


def _named(schemes: Schemes, number: int, episode: Episode, core: np.ndarray) -> tuple[str, str]:
    """The most specific name that the scheme's evidence and shape bear out."""
    parts = schemes.parts_of(number)
    leading, hub = parts[0].typology, next((part.hub for part in parts if part.hub != NOBODY), NOBODY)
    hubs = {part.typology: part.hub for part in parts[::-1] if part.evidence >= parts[0].evidence / 4}
    if leading == "ring":
        return leading, ring_sentence(episode)
    if "cycle" in hubs:
        return "cycle", episode.cycle(schemes.events_of(number, "cycle"))
    if leading in ("lockstep", "dense block"):
        return leading, episode.block(core)
    if "rare path" in hubs and len(episode.intermediaries):
        return "rare path", episode.path()
    if "structuring" in hubs:
        under = schemes.events_of(number, "structuring")
        return "structuring", episode.structuring(hubs["structuring"], under)

    pairs = np.unique([episode.sources, episode.targets], axis=1)
    source, sink = (int(np.bincount(ends + 1).argmax()) - 1 for ends in pairs)
    if source != sink and len(np.intersect1d(episode.receivers(source), episode.senders(sink))) >= MANY:
        return "scatter-gather", episode.scatter_gather(source, sink)
    senders, receivers = len(episode.senders(hub)), len(episode.receivers(hub))
    through, priced = len(episode.intermediaries), episode.timeline.priced
    if through < MANY and any(part.typology == "dormant" and part.hub == hub for part in parts):
        return "dormant", episode.dormant(hub)
    if through > 1 and priced and not (leading == "fan-out" and receivers >= MANY):
        return "chain", episode.chain()
    return _at_one_hub(leading, senders, receivers, priced), episode.at(hub)


def _at_one_hub(leading: str, senders: int, receivers: int, priced: bool) -> str:
    if senders and receivers and (leading == "pass-through" or max(senders, receivers) < MANY):
        return "pass-through"
    if senders >= MANY:
        return "gather-scatter" if receivers >= MANY else "fan-in"
    return "fan-out" if receivers >= MANY and (senders or not priced) else "burst"
