"""Why one row is odd. Each signal has a sentence, given only where the file bears it out."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from arc_core.explain.phrases import Phrases, counted, number
from arc_core.features.history import BURST_REACH, RowSignal
from arc_core.features.timeline import Timeline

FEW = 5  # rows
BURSTY = 3  # nats
SELDOM = 0.05  # of the rows


class RowFacts:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.graph, self.say = timeline, timeline.graph, Phrases(timeline)
        self._sorted: dict[tuple[object, ...], np.ndarray] = {}

    def sentence(self, signal: RowSignal, event: int) -> str | None:
        """What the signal saw in this event; None if that is nothing out of the ordinary."""
        topic = signal.name.replace("source", "party").replace("target", "party")
        tellers: dict[str, Callable[..., str | None]] = {
            "large amount": self._large,
            "large for the party": self._large_for_party,
            "one-off pair": self._one_off,
            "quiet party": self._quiet,
            "short-lived party": self._short_lived,
            "new party": self._new,
            "burst at the party": self._burst,
            "rare value": self._rare_value,
            "extreme number": self._extreme,
            "odd hour": self._odd_hour,
        }
        return tellers[topic](event, *signal.about) if topic in tellers else None

    def _large(self, event: int) -> str | None:
        timeline = self.timeline
        currency = timeline.currencies[event]
        amounts = self._kept(("amounts", currency), lambda: timeline.amounts[timeline.currencies == currency])
        larger = len(amounts) - np.searchsorted(amounts, timeline.amounts[event], "right")
        if len(amounts) - np.searchsorted(amounts, timeline.amounts[event]) > SELDOM * len(amounts):
            return None
        unit = " in that currency" * bool(self.graph.currency_column)
        amount = self.say.money(timeline.amounts[event], event)
        few = f"Only {larger:,}" if larger else "None"
        return f"{few} of the {len(amounts):,} amounts{unit} exceed{'s' * int(larger < 2)} {amount}."

    def _large_for_party(self, event: int, party: str) -> str | None:
        timeline, events = self.timeline, self._history(event, party)
        alike = (events != event) & (timeline.currencies[events] == timeline.currencies[event])
        others, unit = timeline.amounts[events[alike]], " in that currency" * bool(self.graph.currency_column)
        if len(others) < 2 or (others >= timeline.amounts[event]).mean() > 2 * SELDOM:
            return None
        amount, median = self.say.money(timeline.amounts[event], event), number(np.median(others))
        return (
            f"The amount is {amount}; the {len(others):,} others{unit} with "
            f"{self._party(event, party)} have a median of {median}."
        )

    def _one_off(self, event: int, one: str, other: str) -> str | None:
        timeline, events = self.timeline, self._history(event, one)
        together = events[timeline.parties[other][events] == timeline.parties[other][event]]
        if not timeline.steps[one, other][event] or len(together) > len(events) / FEW:
            return None
        period = self.say.period(together)
        return (
            f"Of the {len(events):,} rows with {self._party(event, one)}, {self.say.party(other)} is "
            f"{self._name(event, other)} in only {len(together):,}{period and ',' + period}."
        )

    def _quiet(self, event: int, party: str) -> str | None:
        count = len(self._life(event, party))
        return f"{self._name(event, party)} has only {counted(count, 'row')}." if 0 < count <= FEW else None

    def _short_lived(self, event: int, party: str) -> str | None:
        events = self._life(event, party)
        if len(events) < 2 or self.timeline.gap(events[0], events[-1]) > 2 * SELDOM:
            return None
        return f"All {len(events):,} rows of {self._name(event, party)} are{self.say.period(events)}."

    def _new(self, event: int, party: str) -> str | None:
        events = self._life(event, party)
        if not len(events) or event - events[0] > SELDOM * event or event >= self.timeline.dated:
            return None
        return f"{self._name(event, party)} first appears{self.say.period(events[:1])}."

    def _burst(self, event: int, party: str) -> str | None:
        timeline, events = self.timeline, self._history(event, party)
        if len(events) < 3 or event >= timeline.dated:
            return None
        place = int(np.searchsorted(events, event))
        windows = [events[max(place - reach, 0) : place + reach + 1] for reach in BURST_REACH]
        seen = np.array([len(near) - 1 for near in windows])
        expected = np.array([len(events) * timeline.gap(near[0], near[-1]) for near in windows])
        if (nats := seen * (np.log(seen / expected) - 1)).max() < BURSTY:
            return None
        near = windows[nats.argmax()]
        return (
            f"Of the {len(events):,} rows with {self._party(event, party)}, "
            f"{len(self.say.within_period(near, events)):,} are{self.say.period(near)}."
        )

    def _rare_value(self, event: int, column: str) -> str | None:
        cells = self.graph.rows.frame[column]
        codes = self._kept(("codes", column), cells.cat.codes.to_numpy)
        code = cells.array.codes[self.timeline.rows[event]]
        if (count := _count(codes, code)) > SELDOM * len(codes):
            return None
        value = "empty" if code < 0 else cells.cat.categories[code]
        return f"{column} is {value}, as in {count:,} of {len(codes):,} rows."

    def _extreme(self, event: int, column: str) -> str | None:
        cells = self.graph.rows.frame[column]
        values = self._kept(("values", column), lambda: cells.dropna().to_numpy(float))
        value = cells.iloc[self.timeline.rows[event]]
        counts = {
            "less": np.searchsorted(values, value, "right"),
            "more": len(values) - np.searchsorted(values, value),
        }
        way = min(counts, key=counts.__getitem__)
        if not 0 < counts[way] <= SELDOM / 2 * len(values):
            return None
        return f"{column} is {number(value)}; it is that or {way} in {counts[way]:,} of {len(values):,} rows."

    def _odd_hour(self, event: int) -> str | None:
        times = self.graph.rows.frame[self.graph.time_column]
        hours = self._kept(("hours",), lambda: times.dt.hour.dropna().to_numpy(np.int8))
        hour = times.iloc[self.timeline.rows[event]].hour
        count = _count(hours, hour)
        if not 0 < count <= SELDOM / 5 * len(hours):
            return None
        return f"Only {count:,} of {len(hours):,} rows fall between {hour:02}:00 and {hour:02}:59."

    def _history(self, event: int, party: str) -> np.ndarray:
        return self.timeline.events_of(self.timeline.parties[party][event], party)

    def _life(self, event: int, party: str) -> np.ndarray:
        return self.timeline.events_of(self.timeline.parties[party][event])

    def _party(self, event: int, party: str) -> str:
        return f"{self.say.party(party)} {self._name(event, party)}"

    def _name(self, event: int, party: str) -> str:
        return self.say.node(self.timeline.parties[party][event])

    def _kept(self, key: tuple[object, ...], values: Callable[[], np.ndarray]) -> np.ndarray:
        """Sorted once, since a list of flags asks again and again."""
        if key not in self._sorted:
            self._sorted[key] = np.sort(values())
        return self._sorted[key]


def _count(ordered: np.ndarray, value: float) -> int:
    return int(np.searchsorted(ordered, value, "right") - np.searchsorted(ordered, value))
