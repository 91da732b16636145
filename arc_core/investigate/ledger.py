"""A node's rows in order of time, and the limits that follow from the data as a whole."""

from __future__ import annotations

from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from arc_core.errors import InputError
from arc_core.explain.phrases import Time, counted, number
from arc_core.features.runs import ranges
from arc_core.features.timeline import MOST_PARTIES, Timeline
from arc_core.investigate.roles import flows, is_identifier
from arc_core.investigate.trail import Limits

Period: TypeAlias = tuple[Any, Any]  # from the first time up to, but without, the second; None leaves it open

HUB_FACTOR, SMALLEST_HUB = (
    10,
    50,
)  # a hub has so many times the usual number of partners, and at least so many
MONEY_GAP, STEP_GAP = 1 / 8, 1 / 50  # of the data's period: how long money rests, and an intruder
UNITS = {"day": 86_400e6, "hour": 3_600e6, "minute": 60e6, "second": 1e6}  # in moments


class Ledger:
    """Rows are given as events, as in `Timeline`. A *moment* is a time as a number; dates count in µs."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, graph = timeline, timeline.graph
        self.graph, self.timed, self.priced = graph, timeline.timed, timeline.priced
        times = (
            pd.Series([], dtype=float) if graph.time_column is None else graph.rows.frame[graph.time_column]
        )
        self.has_dates, self._times = pd.api.types.is_datetime64_any_dtype(times), times.array
        self.flows = flows(graph)

    def events_of(self, node: int, period: Period | None = None) -> np.ndarray:
        """Those that name the node as any party."""
        timeline, graph = self.timeline, self.graph
        if len(timeline.actors) < MOST_PARTIES and not is_identifier(graph, np.array([node]))[0]:
            return self.within(timeline.events_of(node), period)
        return self.within(np.sort(timeline.events[graph.rows_naming(np.array([node]))]), period)

    def steps(self, node: int, forward: bool) -> np.ndarray:
        """The events that leave the node, or else reach it, in order of time."""
        events = self.events_at(np.array([node]), forward)[0]
        return events if self.graph.directed else np.unique(events)

    def events_at(self, nodes: np.ndarray, forward: bool) -> tuple[np.ndarray, np.ndarray]:
        """The events that leave these nodes, or else reach them, and the node of each."""
        places = self._places(nodes, forward)
        events = [items[ranges(starts, sizes)] for items, starts, sizes in places]
        return np.concatenate(events), np.concatenate([nodes.repeat(sizes) for *_, sizes in places])

    def count_at(self, nodes: np.ndarray, forward: bool) -> int:
        """How many events `events_at` would give."""
        return sum(int(sizes.sum()) for *_, sizes in self._places(nodes, forward))

    def _places(self, nodes: np.ndarray, forward: bool) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        timeline, ends = self.timeline, self.graph.relations[0]
        parties = [ends[not forward]] if self.graph.directed else ends
        indexed = [
            (timeline.histories[each].items, timeline.offsets[each])
            for each in parties
            if each in timeline.actors
        ]
        none = nodes[:0], np.zeros_like(nodes), np.zeros_like(nodes)
        return [
            (items, offsets[nodes], offsets[nodes + 1] - offsets[nodes]) for items, offsets in indexed
        ] or [none]

    def passable(self, events: np.ndarray, limits: Limits) -> np.ndarray:
        """Whether each event can be a hop: it has a time, leads elsewhere, and is within the limits."""
        timeline = self.timeline
        sources, targets = timeline.sources[events], timeline.targets[events]
        passable = (sources != targets) & ((events < timeline.dated) | (not self.timed))
        if limits.least and self.priced:
            passable &= timeline.amounts[events] >= limits.least
        return passable & ~np.isin([sources, targets], limits.avoid).any(0) if limits.avoid else passable

    def beyond(self, events: np.ndarray, nodes: np.ndarray | int) -> np.ndarray:
        """The other end of each event."""
        return self.timeline.sources[events] + self.timeline.targets[events] - nodes

    def within(self, events: np.ndarray, period: Period | None) -> np.ndarray:
        if period is None:
            return events
        (start, end), moments = self.bounds(period), self.moments(events)
        return events[(moments >= start) & (moments < end)]

    def bounds(self, period: Period) -> tuple[float, float]:
        if not self.timed:
            raise InputError("These rows have no times, so there is no period to choose. Leave it out.")
        start, end = period
        return -np.inf if start is None else self.moment(start), np.inf if end is None else self.moment(end)

    def moments(self, events: np.ndarray) -> np.ndarray:
        """NaN for a row without a time; all 0 where the rows have no order."""
        if not self.timed:
            return np.zeros(len(events))
        times = self._times[self.timeline.rows[events]]
        if self.has_dates:
            return np.where(
                events < self.timeline.dated, np.asarray(times, "datetime64[us]").view(int), np.nan
            )
        return times.to_numpy(float, na_value=np.nan)

    def moment(self, time: Any) -> float:
        try:
            return float(pd.Timestamp(time).as_unit("us").asm8.view(int) if self.has_dates else time)
        except (TypeError, ValueError):
            example = f'"{self.time(self.span[0])}"' if self.has_dates else number(self.span[0])
            raise InputError(f"{time!r} is no time of these rows. Write it like {example}.") from None

    def time(self, moment: float) -> Time:
        return pd.Timestamp(round(moment), unit="us") if self.has_dates else moment

    @cached_property
    def span(self) -> tuple[float, float]:
        first, last = self.moments(np.array([0, self.timeline.dated - 1]))
        return first, last

    @cached_property
    def usual_gap(self) -> float:
        """A round share of the period in which nearly all rows lie; without times there is no limit."""
        if not self.timed:
            return np.inf
        first, last = self.moments((np.array([0.005, 0.995]) * self.timeline.dated).astype(int))
        length = last - first or self.span[1] - self.span[0]
        gap = length * (MONEY_GAP if self.priced else STEP_GAP)
        ticks = np.diff(np.unique(self.moments(np.linspace(0, self.timeline.dated - 1, 1000).astype(int))))
        gap = max(gap, ticks.min())  # where rows have only a day, the next day must be within reach
        unit = self.unit_of(gap)[1] if self.has_dates else 10 ** np.floor(np.log10(gap))
        return float(np.ceil(gap / unit) * unit)

    def gap(self, gap: Any) -> float:
        """In moments. With dates, `gap` is what `pandas.Timedelta` takes, such as "3 days"."""
        if gap is None or not self.timed:
            return self.usual_gap
        try:
            if self.has_dates and isinstance(gap, int | float) and 0 < gap < np.inf:
                raise ValueError("it has no unit")
            length = (
                pd.Timedelta(gap) / pd.Timedelta(1, "us") if self.has_dates and gap != np.inf else float(gap)
            )
        except (TypeError, ValueError):
            length = np.nan
        if not length >= 0:
            raise InputError(f"{gap!r} is no gap. Write it like {self.in_words(self.usual_gap)!r}.")
        return length

    def unit_of(self, gap: float) -> tuple[str, float]:
        """The name and the length of the unit in which this gap is best told."""
        if not self.has_dates:
            return "", 1
        return next(
            ((name, unit) for name, unit in UNITS.items() if gap >= unit), ("second", UNITS["second"])
        )

    def in_words(self, gap: float) -> str:
        name, unit = self.unit_of(gap)
        return (
            counted(1, name)
            if name and gap == unit
            else f"{number(gap / unit)} {name}{'s' * bool(name)}".strip()
        )

    @cached_property
    def hub_size(self) -> int:
        """With more partners than this, too much passes through a node to say what belongs together."""
        degrees = self.graph.degrees
        return int(max(SMALLEST_HUB, HUB_FACTOR * np.median(degrees[degrees > 0]) if degrees.any() else 0))

    def is_hub(self, nodes: np.ndarray | int) -> np.ndarray:
        return self.graph.degrees[nodes] > self.hub_size
