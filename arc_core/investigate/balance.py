"""Rows over time: what came in and went out, the running balance, and the level of the time before."""

from __future__ import annotations

import numpy as np
import pandas as pd

from arc_core.errors import InputError
from arc_core.investigate.ledger import UNITS, Ledger, Period
from arc_core.investigate.tables import IN, OUT, directions
from arc_core.investigate.tally import amounts_of, currencies_of

MOST_STEPS = 130
_DATE_STEPS = [
    count * UNITS[unit]
    for unit, counts in {
        "second": (1, 10),
        "minute": (1, 5, 15),
        "hour": (1, 3, 6),
        "day": (1, 2, 7, 28),
    }.items()
    for count in counts
]


def over_time(
    ledger: Ledger, events: np.ndarray, flagged: np.ndarray, node: int | None, period: Period | None = None
) -> pd.DataFrame:
    """A line for each currency and each step of time, from `start` up to `end`.

    `in` and `out` are sums, or counts where there are no amounts; if no row has a direction for the `node`,
    there is one `all` instead. `usual in` and so on are the mean of all earlier time, without the rows that
    are `flagged`. `balance` is all that has come in, less all that has gone out, up to `end`.
    """
    if not ledger.timed:
        raise InputError(
            "These rows have no times, so they have no timeline. Name the time column in the data."
        )
    graph, dated = ledger.graph, events < ledger.timeline.dated
    events, flagged = events[dated], flagged[dated]
    episode = node is None and period is None and len(events)  # rows that are no node's whole life
    span = tuple(ledger.moments(np.array([events.min(), events.max()]))) if episode else ledger.span
    edges = _edges(ledger, span, period)
    rows, places = ledger.timeline.rows[events], edges.searchsorted(ledger.moments(events), "right")
    way, currencies = directions(graph, rows, node), currencies_of(graph, rows)
    amounts = amounts_of(graph, rows).fillna(0).to_numpy() if ledger.priced else np.ones(len(rows))
    sides = {IN: way == IN, OUT: way == OUT} if (way != "").any() else {"all": way == ""}
    units = currencies.value_counts().loc[lambda counts: counts > 0].index.tolist() or [""]
    slots = pd.Index(units).get_indexer(currencies) * (len(edges) + 1) + places

    def summed(values: np.ndarray) -> np.ndarray:
        """By currency and step, with all that is earlier in a first column."""
        return np.bincount(slots, values, len(units) * (len(edges) + 1)).reshape(len(units), -1)[:, :-1]

    elapsed = edges[:-1] - ledger.span[0]
    pace = np.diff(edges) / np.where(elapsed >= np.diff(edges), elapsed, np.nan)
    columns = {
        "rows": summed(np.ones(len(rows)))[:, 1:].astype(int),
        "flagged": summed(flagged)[:, 1:].astype(int),
    }
    for side, own in sides.items():
        columns[side] = summed(amounts * own)[:, 1:].round(8)
        columns[f"flagged {side}"] = summed(amounts * (own & flagged))[:, 1:].round(8)
        columns[f"usual {side}"] = summed(amounts * (own & ~flagged)).cumsum(1)[:, :-1] * pace
    if ledger.priced and IN in sides:
        columns["balance"] = summed(amounts * sides[IN] - amounts * sides[OUT]).cumsum(1)[:, 1:].round(8)
    times = pd.Index([ledger.time(edge) for edge in edges])
    steps = pd.MultiIndex.from_product([units, range(len(edges) - 1)])
    at = steps.get_level_values(1)
    frame = {"currency": steps.get_level_values(0), "start": times[at], "end": times[at + 1]}
    return pd.DataFrame(frame | {name: values.ravel() for name, values in columns.items()})


def _edges(ledger: Ledger, span: tuple[float, ...], period: Period | None) -> np.ndarray:
    """Round steps over the whole span, or over exactly this period."""
    start, end = ledger.bounds(period or (None, None))
    first, last = max(start, span[0]), min(end, span[1])
    least = (last - first if last > first else ledger.usual_gap) / MOST_STEPS
    if ledger.has_dates:
        step = next(
            (step for step in _DATE_STEPS if step >= least), np.ceil(least / UNITS["day"]) * UNITS["day"]
        )
    else:
        step = min(
            step for step in np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(least)) if step >= least
        )
        step = (
            max(step, 1)
            if all(bound == round(bound) for bound in ledger.span) and np.ptp(ledger.span) > 1
            else step
        )
    edges = np.arange(first // step, max(first, last) // step + 2) * step
    return np.unique(edges.clip(start, max(start, end)))
