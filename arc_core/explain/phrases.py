"""Amounts, dates and lists as an analyst would write them. Nothing is rounded that the file gives exactly."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from arc_core.features.timeline import Timeline
from arc_core.graph import NOBODY

Time: TypeAlias = pd.Timestamp | float

NAMED_AT_MOST = 5


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float) -> str:
    """Whole, in cents, or with all the decimals that a smaller unit needs."""
    value = round(float(value), 8)
    if value == round(value):
        return f"{value:,.0f}"
    return f"{value:,.2f}" if abs(value - round(value, 2)) < 1e-7 else f"{value:,.8f}".rstrip("0")


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


class Phrases:
    """Words for sets of events of one table."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.graph = timeline, timeline.graph
        self.noun = "payment" if timeline.priced else "row"
        self.named: set[int] = set()  # the nodes whose ids have been written

    def party(self, name: str) -> str:
        """A party by its column's name; in a file without names, the two ends by their part."""
        ends = dict(zip(self.graph.relations[0], ("source", "target"), strict=True))
        return ends.get(name, name) if re.fullmatch(r"column \d+", name) else name

    def node(self, position: int) -> str:
        self.named.add(int(position))
        return "an unnamed party" if position == NOBODY else self.graph.bare_ids[position]

    def nodes(self, positions: np.ndarray) -> str:
        distinct = pd.unique(positions)
        if len(distinct) <= NAMED_AT_MOST:
            return listed([self.node(position) for position in distinct])
        first = distinct[: NAMED_AT_MOST - 1]
        return listed([*map(self.node, first), f"{len(distinct) - len(first):,} more"])

    def named_besides(self, position: int | None) -> tuple[str, ...]:
        """The ids that have been written, other than that of the node at this position."""
        return tuple(self.graph.ids[sorted(self.named - {position, NOBODY})])

    def money(self, amount: float, event: int) -> str:
        """An amount in the currency of this event."""
        return f"{number(amount)} {self.timeline.units[self.timeline.currencies[event]]}".strip()

    def totals(self, events: np.ndarray) -> dict[str, float]:
        """The sum in each currency; "" stands for none named."""
        amounts, currencies = self.timeline.amounts[events], self.timeline.currencies[events]
        present = np.unique(currencies) if self.timeline.priced else ()
        return {
            self.timeline.units[code]: round(math.fsum(amounts[currencies == code]), 8) for code in present
        }

    def total(self, events: np.ndarray) -> str:
        return " and ".join(f"{number(total)} {unit}".strip() for unit, total in self.totals(events).items())

    def rows(self, events: np.ndarray) -> str:
        """Such as "12 payments of 9,100 to 9,950 EUR (114,300 EUR in all)"."""
        count, amounts = counted(len(events), self.noun), self.timeline.amounts[events]
        if not self.timeline.priced:
            return count
        if len(events) == 1:
            return self.money(amounts[0], events[0])
        if np.ptp(self.timeline.currencies[events]):
            return f"{count} ({self.total(events)} in all)"
        lowest = "" if amounts.min() == amounts.max() else f"{number(amounts.min())} to "
        return f"{count} of {lowest}{self.money(amounts.max(), events[0])} ({self.total(events)} in all)"

    def bounds(self, events: np.ndarray) -> tuple[Time | None, Time | None]:
        """The first and the last time among these events."""
        dated = events[events < self.timeline.dated]
        if not len(dated):
            return None, None
        times, rows = self.graph.rows.frame[self.graph.time_column].array, self.timeline.rows
        return times[rows[dated.min()]], times[rows[dated.max()]]

    def period(self, events: np.ndarray) -> str:
        """With a space in front, as " between 14 and 23 February 2026"; nothing if there are no times."""
        start, end = self.bounds(events)
        if start is None or end is None:
            return ""
        if not isinstance(start, pd.Timestamp) or not isinstance(end, pd.Timestamp):
            first, last, column = number(start), number(end), self.graph.time_column
            return f" at {column} {first}" if start == end else f" from {column} {first} to {last}"
        if start.date() != end.date():
            shared = "" if start.month == end.month else f" {start.month_name()}"
            first = f"{start.day}{shared}" if start.year == end.year else _day(start)
            return f" between {first} and {_day(end)}"
        if end == end.normalize():
            return f" on {_day(end)}"
        first, last = f"{start:%H:%M}", f"{end:%H:%M}"
        return f" on {_day(end)} " + (f"at {first}" if first == last else f"from {first} to {last}")

    def within_period(self, events: np.ndarray, among: np.ndarray) -> np.ndarray:
        """Those of `among` that an analyst would find in the `period` of `events`, which is rounded."""
        start, end = self.bounds(events)
        if start is None:
            return among
        times = self.graph.rows.frame[self.graph.time_column].array[self.timeline.rows[among]]
        if isinstance(start, pd.Timestamp) and isinstance(end, pd.Timestamp):
            unit = "min" if start.date() == end.date() and end != end.normalize() else "D"
            times, start = times.floor(unit), start.floor(unit)
        return among[pd.Series(times).between(start, end).to_numpy(bool, na_value=False)]


def _day(time: pd.Timestamp) -> str:
    return f"{time.day} {time.month_name()} {time.year}"
