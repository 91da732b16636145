"""The event rows in order of time, as plain arrays.

Time is measured in rows: the gap between two moments is the share of all rows that fall between them. That
needs no unit, treats a counter like a date, discounts nights and paydays, and is blind to a stray date.
Amounts are likewise weighed within their currency: by percentile, and as multiples of its typical amount.
"""

from __future__ import annotations

from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from arc_core.features.runs import Runs, tie_bounds
from arc_core.graph import NOBODY, Graph

ROUTINE_GAP = 0.2  # a pair that meets again after this share of the period has a routine
ROUTINE_GROWTH = 3  # unless the row is this many times as large as on that other occasion
STANDING_CHANGE = 1.12  # within this factor, it is a standing order
MOST_WORTH = 1e9
OCCASION = 0.03  # a pair that meets only within this share of the period is a one-off
HABIT = 10  # occasions after which a node's own habits count as much as everyone's
MOST_PARTIES = 4  # whose pairs are examined
INSTANT = 1 / 2000  # of the period; people act in spurts, so shorter gaps prove no more


class Timeline:
    """Arrays are indexed by *event*: a row's place in time. `rows` leads back to the file's order."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.size, frame = graph, graph.num_rows, graph.rows.frame
        times = np.full(self.size, np.nan)
        if graph.time_column is not None:
            times = _numbers(frame[graph.time_column])
        self.priced = graph.amount_column is not None
        amounts = _numbers(frame[graph.amount_column]) if self.priced else np.ones(self.size)
        # Rows of one moment go by amount, so that the file's order matters as little as can be.
        rising = np.argsort(amounts) if self.priced else np.arange(self.size)
        self.rows = rising[np.argsort(times[rising], kind="stable")].astype(np.int32)
        self.timed = bool(np.nanmin(times, initial=np.inf) < np.nanmax(times, initial=-np.inf))
        # The first and last event of the same moment. A row without a time may have happened at any.
        self.earliest, self.latest = tie_bounds(times[self.rows])
        self.dated = np.count_nonzero(~np.isnan(times))
        self.earliest[self.dated :], self.latest[self.dated :] = 0, self.size - 1
        self.parties = {party: nodes[self.rows] for party, nodes in graph.parties.items()}
        self.sources, self.targets = (self.parties[party] for party in graph.relations[0])

        self.amounts = np.nan_to_num(np.abs(amounts[self.rows]), posinf=0)
        self.currencies, self.units = np.zeros(self.size, np.int16), [""]
        if graph.currency_column is not None:
            named = pd.Categorical(frame[graph.currency_column])
            self.currencies, self.units = named.codes[self.rows] + np.int16(1), ["", *named.categories]
        self.percentiles, self.worth = _weighed(self.amounts, self.currencies, self.priced)
        self.outgoing = Side(self.sources, self.targets, self.worth, graph.num_nodes)
        self.incoming = Side(self.targets, self.sources, self.worth, graph.num_nodes)

    def gap(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The share of the period from the events `first` to `last`, their whole moments included."""
        return np.minimum((self.latest[last] - self.earliest[first] + 1).clip(min=1) / self.size + INSTANT, 1)

    @cached_property
    def events(self) -> np.ndarray:
        """The event of each row of the file."""
        events = np.empty_like(self.rows)
        events[self.rows] = np.arange(self.size)
        return events

    @cached_property
    def pairs(self) -> Runs:
        """The events of each source with each target."""
        return Runs.by(self.sources, self.targets)

    @cached_property
    def routine(self) -> np.ndarray:
        """Whether the pair has a row of like size long before or after, as salaries and rents do."""
        routine = self._recurs(0, ROUTINE_GROWTH)
        return routine & (self.rarity == 0) if len(self.actors) > 2 else routine

    @cached_property
    def standing(self) -> np.ndarray:
        """Whether the pair has a row of much the same amount long before or after."""
        return self._recurs(1 / STANDING_CHANGE, STANDING_CHANGE)

    @cached_property
    def rarity(self) -> np.ndarray:
        """The `steps` of each event together. They overlap, so they count for less than their sum."""
        return sum(self.steps.values(), np.zeros(self.size, np.float32)) / max(len(self.steps), 1) ** 0.5

    @cached_property
    def steps(self) -> dict[tuple[str, str], np.ndarray]:
        """For each two `actors`, how unlike them it is to meet on just one occasion; 0 if they recur."""
        return {(one, other): self._one_offs(one, other) for one, other in combinations(self.actors, 2)}

    @cached_property
    def actors(self) -> list[str]:
        """The first few parties that act, those of the main relation first."""
        parties = dict.fromkeys([*self.graph.relations[0], *self.parties])
        return [party for party in parties if self.acts(party)][:MOST_PARTIES]

    @cached_property
    def histories(self) -> dict[str, Runs]:
        """For each of `actors`, the events of each of its nodes."""
        named = {
            party: np.flatnonzero(self.parties[party] != NOBODY).astype(np.int32) for party in self.actors
        }
        return {party: Runs.by(self.parties[party], among=events) for party, events in named.items()}

    @cached_property
    def lives(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each node's first event, its last, and how often it is named as an actor."""
        first = np.full(self.graph.num_nodes, self.size - 1, np.int32)
        last, count = np.zeros_like(first), np.zeros_like(first)
        for party, runs in self.histories.items():
            nodes = self.parties[party][runs.firsts]
            first[nodes], last[nodes] = (
                np.minimum(first[nodes], runs.firsts),
                np.maximum(last[nodes], runs.lasts),
            )
            count[nodes] += runs.sizes
        return first, last, count

    @cached_property
    def first_meetings(self) -> np.ndarray:
        """For each event, the first one from its source to its target."""
        return self.pairs.spread(self.pairs.firsts)

    def events_of(self, node: int, party: str | None = None) -> np.ndarray:
        """The events that name the node as this one of `actors`, by default as any, in order of time."""
        found = [
            runs.items[slice(*self.offsets[name][node : node + 2])]
            for name, runs in self.histories.items()
            if party in (name, None) and node != NOBODY
        ]
        return found[0] if len(found) == 1 else np.unique(np.concatenate([self.rows[:0], *found]))

    def acts(self, party: str) -> bool:
        """Whether the party is an actor, and not an identifier that actors share."""
        kinds, node = self.graph.kinds, self.parties[party].max(initial=NOBODY)
        return node != NOBODY and (kinds is None or kinds[node] not in self.graph.identifier_kinds)

    @cached_property
    def offsets(self) -> dict[str, np.ndarray]:
        """Where each node's events start in `histories`."""
        return {
            party: np.bincount(self.parties[party][runs.firsts] + 1, runs.sizes, self.graph.num_nodes + 1)
            .cumsum()
            .astype(int)
            for party, runs in self.histories.items()
        }

    def _recurs(self, least: float, most: float) -> np.ndarray:
        """Whether the pair's first or last event is far off, and this one worth so many times as much."""
        recurs = np.zeros(self.size, bool)
        for end in (self.pairs.firsts, self.pairs.lasts):
            other = self.pairs.spread(end)
            apart = np.maximum(self.earliest - self.latest[other], self.earliest[other] - self.latest)
            usual = self.worth[other]
            recurs |= (
                (apart > ROUTINE_GAP * self.size)
                & (least * usual <= self.worth)
                & (self.worth <= most * usual)
            )
        return recurs

    def _one_offs(self, one: str, other: str) -> np.ndarray:
        ends = self.parties[one], self.parties[other]
        pairs = self.pairs if (one, other) == self.graph.relations[0] else Runs.by(*ends)
        brief = self.gap(pairs.firsts, pairs.lasts) <= OCCASION if self.timed else pairs.sizes == 1
        brief &= (ends[0][pairs.firsts] != NOBODY) & (ends[1][pairs.firsts] != NOBODY)
        occasions = np.where(brief, 1, pairs.sizes)
        usual, surprisal = (brief.sum() + 1) / (occasions.sum() + 1), np.zeros(len(pairs))
        for nodes in ends:
            owners = nodes[pairs.firsts] + 1
            others = (np.bincount(owners, counts)[owners] - 1 for counts in (brief, occasions))
            surprisal -= np.log((next(others).clip(min=0) + HABIT * usual) / (next(others) + HABIT)) / 2
        return pairs.spread((surprisal * brief).astype(np.float32))


class Side:
    """The events as one end sees them: what each node sent, or what it received."""

    def __init__(self, owners: np.ndarray, partners: np.ndarray, worth: np.ndarray, num_nodes: int) -> None:
        self.owners, self.partners, self._worth, self._num_nodes = owners, partners, worth, num_nodes

    @cached_property
    def runs(self) -> Runs:
        """The events of each owner, in order of time. Payments to oneself move nothing."""
        moving = (self.owners != NOBODY) & (self.owners != self.partners)
        return Runs.by(self.owners, among=np.flatnonzero(moving).astype(np.int32))

    @cached_property
    def turnover(self) -> np.ndarray:
        """The worth of each node's events over the whole period."""
        return np.bincount(self.owners[self.runs.firsts], self.runs.total(self._worth), self._num_nodes)


def _weighed(amounts: np.ndarray, currencies: np.ndarray, priced: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each amount's percentile in its currency, and its worth in multiples of the typical one."""
    percentiles, worth = np.full(len(amounts), 0.5, np.float32), np.ones(len(amounts), np.float32)
    if priced:
        runs = Runs.by(currencies)
        for events in np.split(runs.items, runs.starts[1:]):
            events = events[np.argsort(amounts[events])]
            rising = amounts[events]
            first, last = tie_bounds(rising)
            percentiles[events] = (first / 2 + last / 2 + 0.5) / len(events)
            paid = rising[rising > 0]
            middle = paid[len(paid) // 10 : len(paid) - len(paid) // 10]
            worth[events] = (rising / (np.exp(np.log(middle).mean()) if len(paid) else 1)).clip(
                max=MOST_WORTH
            )
    return percentiles, worth


def _numbers(column: pd.Series) -> np.ndarray:
    if pd.api.types.is_datetime64_any_dtype(column):
        return np.where(column.isna(), np.nan, column.to_numpy("datetime64[us]").view(np.int64))
    return column.to_numpy(float, na_value=np.nan)
