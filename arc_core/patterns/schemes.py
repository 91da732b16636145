"""Matches that share a row are one scheme: a fan-in, say, and the chain that carries it off."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from arc_core.features.runs import Runs
from arc_core.features.timeline import Timeline
from arc_core.graph import NOBODY
from arc_core.patterns.blocks import find_blocks
from arc_core.patterns.config import PatternConfig
from arc_core.patterns.cycles import find_cycles
from arc_core.patterns.dormant import find_dormant
from arc_core.patterns.fans import find_fans
from arc_core.patterns.matches import Matches, Search
from arc_core.patterns.paths import find_paths
from arc_core.patterns.relays import find_relays, pair_payments
from arc_core.patterns.rings import find_rings
from arc_core.patterns.structuring import find_structuring

SURE = 3  # nats of its own with which a row or a hub has its scheme's full strength
ECHO = 2  # times as strong
ACCOMPLICE = 0.9  # of a hub's share, for those who feed it


class Part(NamedTuple):
    match: int
    typology: str
    hub: int
    evidence: float


def _applicable(search: Search) -> Iterator[Matches]:
    timeline = search.timeline
    graph, sides = timeline.graph, (timeline.incoming, timeline.outgoing)
    if not all(map(timeline.acts, graph.parties)) and graph.identifier_kinds:
        yield find_rings(search)
    if not all(map(timeline.acts, graph.relations[0])):
        return
    yield find_blocks(search, in_lockstep=False)
    if timeline.priced:
        yield from (find_structuring(search, side) for side in sides)
    if not timeline.timed:
        return
    yield from (find_fans(search, side) for side in sides)
    yield find_blocks(search, in_lockstep=True)
    if timeline.priced:
        yield find_dormant(search)
    if graph.directed and timeline.priced:
        relays = pair_payments(search)
        yield from (find_relays(search, relays), find_cycles(search, relays))
    elif graph.directed:
        yield find_paths(search)


def _without_echoes(found: list[Matches], targets: np.ndarray) -> Iterator[Matches]:
    """A fan-in of rows from much stronger matches elsewhere is their exit, and would fuse them."""
    strongest = np.zeros(len(targets), np.float32)
    for each in found:
        elsewhere = each.hubs[each.numbers] != targets[each.events]
        np.maximum.at(strongest, each.events, each.evidence[each.numbers] * elsewhere)
    for each in found:
        if each.typology == "fan-in":
            own = strongest[each.events] < ECHO * each.evidence[each.numbers]
            evidence = each.evidence * (np.bincount(each.numbers, own, len(each.evidence)) > 0)
            yield Matches.above_zero(each.typology, evidence, each.hubs, each.numbers, each.events)
        else:
            yield each


class Schemes:
    """All that the typologies find in a table. Schemes are numbered from the strongest."""

    def __init__(self, timeline: Timeline, config: PatternConfig) -> None:
        search = Search(timeline, config)
        nothing = np.empty(0, np.int32)
        self._found = [
            Matches("", np.empty(0), nothing, nothing, nothing),
            *_without_echoes(list(_applicable(search)), timeline.targets),
        ]
        self.timeline, self.caveats, self._config = timeline, search.caveats, config
        counts = [len(each.evidence) for each in self._found]
        offsets = np.cumsum([0, *counts])
        numbers = np.concatenate(
            [each.numbers + offset for each, offset in zip(self._found, offsets, strict=False)]
        )
        matches = pd.DataFrame(
            {
                "typology": pd.Categorical(np.repeat([each.typology for each in self._found], counts)),
                "hub": np.concatenate([each.hubs for each in self._found]),
                "evidence": np.concatenate([each.evidence for each in self._found]),
            }
        )
        self._holders, self._held = numbers, np.concatenate([each.events for each in self._found])
        self.events, places = np.unique(self._held, return_inverse=True)
        size = len(matches) + len(self.events)
        links = sparse.coo_array(
            (np.ones(len(numbers), bool), (numbers, len(matches) + places)), shape=(size, size)
        )
        count, scheme = connected_components(links, directed=False)

        # Doing the same thing again at the same node adds nothing, or busy nodes would win.
        matches["scheme"] = scheme[: len(matches)]
        parts = matches.sort_values("evidence", ascending=False).drop_duplicates(
            ["scheme", "typology", "hub"]
        )
        strengths = np.bincount(parts["scheme"], parts["evidence"] ** config.pooling, count) ** (
            1 / config.pooling
        )
        order = np.argsort(-strengths, kind="stable")
        rank = np.argsort(order)
        self.strengths = strengths[order]
        # The best match of each typology at each hub, by its number among all matches.
        self.parts = parts.assign(scheme=rank[parts["scheme"]]).sort_values("scheme", kind="stable")
        self.numbers = rank[scheme[len(matches) :]]  # the scheme of each of `events`
        own = np.bincount(places, matches["evidence"].to_numpy()[numbers], len(self.events))
        self.shares = _sureness(own)  # how much of its scheme's strength each of `events` has

    @cached_property
    def members(self) -> pd.DataFrame:
        """`scheme`, `node` and `share`: how much of the scheme's strength falls on the node."""
        timeline = self.timeline
        hubs = self.parts[self.parts["hub"] != NOBODY].groupby(["scheme", "hub"])["evidence"].sum()
        shares = [(*(hubs.index.get_level_values(level) for level in range(2)), _sureness(hubs.to_numpy()))]
        for found in self._found:
            places = np.searchsorted(self.events, found.events)
            share = self.shares[places] * np.where(found.hubs[found.numbers] == NOBODY, 1, ACCOMPLICE)
            shares += [
                (self.numbers[places], timeline.parties[party][found.events], share)
                for party in found.principals
            ]
        shares += [self._counterparties(party) for party in timeline.parties]
        columns = dict(
            zip(("scheme", "node", "share"), map(np.concatenate, zip(*shares, strict=True)), strict=True)
        )
        members = pd.DataFrame(columns).query(f"node != {NOBODY}")
        members = members.sort_values(["scheme", "share"], ascending=[True, False])
        return members.drop_duplicates(["scheme", "node"], ignore_index=True)

    def spread(self, strengths: np.ndarray) -> np.ndarray:
        """For every event of the table, its share of these strengths of the schemes."""
        spread = np.zeros(self.timeline.size, np.float32)
        spread[self.events] = strengths[self.numbers] * self.shares
        return spread

    def events_of(self, number: int, typology: str | None = None) -> np.ndarray:
        """One scheme's events in order of time; or those of its strongest match of a typology."""
        if typology is None:
            runs = self._by_scheme
            return self.events[runs.items[runs.starts[number] :][: runs.sizes[number]]]
        part = next(part for part in self.parts_of(number) if part.typology == typology)
        return np.sort(self._held[self._holders == part.match])

    def parts_of(self, number: int) -> list[Part]:
        """The best match of each typology at each hub of one scheme, the strongest first."""
        scheme, *columns = self._part_columns
        chosen = slice(*np.searchsorted(scheme, [number, number + 1]))
        return list(map(Part, *(column[chosen].tolist() for column in columns)))

    def members_of(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        """One scheme's nodes and their shares, the most involved first."""
        scheme, nodes, shares = self._member_columns
        chosen = slice(*np.searchsorted(scheme, [number, number + 1]))
        return nodes[chosen], shares[chosen]

    def scheme_of(self, event: int) -> int:
        """The scheme of one of `events`."""
        return int(self.numbers[np.searchsorted(self.events, event)])

    def schemes_of(self, node: int) -> tuple[np.ndarray, np.ndarray]:
        """The schemes that a node takes part in, and its share of each."""
        scheme, nodes, shares = self._member_columns
        return scheme[nodes == node], shares[nodes == node]

    @cached_property
    def _part_columns(self) -> list[np.ndarray]:
        parts = self.parts.reset_index(names="match")
        return [parts[name].to_numpy() for name in ("scheme", *Part._fields)]

    @cached_property
    def _member_columns(self) -> list[np.ndarray]:
        return [column.to_numpy() for _, column in self.members.items()]

    @cached_property
    def _by_scheme(self) -> Runs:
        return Runs.by(self.numbers)

    def _counterparties(self, party: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Victims and shops are in a scheme too, but most of their life lies outside it."""
        timeline, config = self.timeline, self._config
        nodes = timeline.parties[party][self.events]
        runs = Runs.by(self.numbers, nodes)
        if not timeline.acts(party):
            runs = runs.only(runs.sizes > 1)  # an identifier that nobody shares is no part of a ring
        schemes, share, crowd = self.numbers[runs.firsts], config.witness, config.witness_crowd
        if timeline.priced:
            turnover = (timeline.outgoing.turnover + timeline.incoming.turnover)[nodes[runs.firsts]]
            devotion = runs.total(timeline.worth[self.events]) / np.maximum(turnover, 1e-300)
            share, crowd = np.interp(devotion, [0, 1], [config.bystander, config.devotee]), config.crowd
        dilution = np.sqrt(1 + np.bincount(schemes)[schemes] / crowd)
        return schemes, nodes[runs.firsts], runs.highest(self.shares) * share / dilution


def _sureness(evidence: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.minimum(evidence / SURE, 1)
