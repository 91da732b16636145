"""How each node's rows are spread over time."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from arc_core.features.feature import Feature, ratio
from arc_core.features.sides import Side
from arc_core.features.units import DURATIONS, Unit, duration_unit, show

BURSTS_IN_PERIOD = 100  # a burst is three rows or more within this fraction of the period


def timing_features(name: str, times: np.ndarray, unit: Unit, sides: list[Side]) -> Iterator[Feature]:
    """Rows in bursts, span and burstiness on each side. `times` are in days, or else plain numbers."""
    order = np.argsort(times, kind="stable")
    ordered = times[order]
    finite = np.isfinite(ordered)
    period = _period(ordered[finite])
    if not period:
        return
    ranks = np.empty(len(times), np.int64)
    ranks[order] = np.where(finite, np.arange(len(times)), -1)
    window = _rounded(period / BURSTS_IN_PERIOD, unit)
    note = f"3 or more within {show(window, unit)}"
    slack = 8 * np.spacing(
        abs(ordered[finite][finite.sum() // 2]) + period
    )  # a gap of just the window counts
    for side in sides:
        # With ranks in place of times, one integer sort orders the rows by node and time.
        keys = side.owners.astype(np.int64) << 32 | side.cells(ranks)
        keys = np.sort(keys if finite.all() else keys[keys >= 0])
        owners, moments = keys >> 32, ordered[keys & 0xFFFFFFFF]
        rows = side.total(owners)
        crowded = side.total(owners[_in_bursts(owners, moments, window + slack)])
        beyond_chance = np.maximum(crowded - _by_chance(rows), 0).round()
        yield Feature(
            f"rows in bursts of {name}{side.suffix}",
            crowded,
            Unit.COUNT,
            priority=1.2,
            scored=beyond_chance,
            note=note,
        )

        follows = owners[1:] == owners[:-1]
        owners, gaps = owners[1:][follows], np.diff(moments)[follows]
        count, span = np.maximum(rows - 1, 0), side.total(owners, gaps)
        spans = [np.where(rows >= least, span, np.nan) for least in (2, 1)]  # that of one row is no reason
        yield Feature(
            f"span of {name}{side.suffix}", spans[0], unit, scored=spans[1], note="first row to last"
        )
        # Goh and Barabasi's measure: -1 is clockwork, 0 is random, 1 is all in bursts.
        mean = ratio(span, count)
        spread = side.deviation(owners, gaps - mean[owners], count) * np.sqrt(
            ratio(count - 1, count).clip(min=0)
        )
        burstiness = ratio(spread - mean, spread + mean)
        yield Feature(f"burstiness of {name}{side.suffix}", burstiness, priority=0, support=count)


def _period(ordered: np.ndarray) -> float:
    """How long the rows go on. It is judged by the middle eight tenths, which no stray date can stretch."""
    if not len(ordered):
        return 0
    whole, tenth = ordered[-1] - ordered[0], len(ordered) // 10
    return float(min(whole, 1.25 * (ordered[-1 - tenth] - ordered[tenth]) or whole))


def _rounded(window: float, unit: Unit) -> float:
    """To three digits, so that the window in a reason is exactly the one that was used."""
    per_unit = DURATIONS[duration_unit(window)] if unit is Unit.DAYS else 1
    return float(f"{window * per_unit:.3g}") / per_unit


def _in_bursts(owners: np.ndarray, moments: np.ndarray, window: float) -> np.ndarray:
    opens = (owners[2:] == owners[:-2]) & (moments[2:] - moments[:-2] <= window)
    crowded = np.zeros(len(owners), bool)
    for offset in range(3):
        crowded[offset : offset + len(opens)] |= opens
    return crowded


def _by_chance(rows: np.ndarray) -> np.ndarray:
    """How many of so many rows would fall in bursts if they were spread at random."""
    nearby = 2 * np.maximum(rows - 1, 0) / BURSTS_IN_PERIOD
    return rows * (1 - np.exp(-nearby) * (1 + nearby))
