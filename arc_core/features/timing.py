"""How each node's rows are spread over time."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from arc_core.features.feature import Feature, ratio
from arc_core.features.sides import Side
from arc_core.features.units import DURATIONS, Unit, duration_unit, show

BURSTS_IN_PERIOD = 100  # a burst is three rows or more within this fraction of the period
STRAY_BEYOND = 2  # times as long as the middle eight tenths take
FURTHEST = 10_000  # periods from the median; a stray time beyond that must not make the grid coarse


def timing_features(name: str, times: np.ndarray, unit: Unit, sides: list[Side]) -> Iterator[Feature]:
    """Rows in bursts, span and burstiness on each side. `times` are in days, or else plain numbers."""
    known = times[np.isfinite(times)]
    if not (period := _period(known)):
        return
    window = _rounded(period / BURSTS_IN_PERIOD, unit)
    note = f"3 or more within {show(window, unit)}"
    # Times go on a grid, as fine as the bits that the nodes leave, so that one integer sort orders the rows.
    bits = min(62 - len(sides[0].applies).bit_length(), 44)
    middle = np.median(known[:: len(known) // 1000 + 1])
    start, end = max(known.min(), middle - FURTHEST * period), min(known.max(), middle + FURTHEST * period)
    tick = (end - start) / (2**bits - 1)
    reach = (window + 4 * np.spacing(abs(end))) / tick + 1  # a gap of just the window counts
    for side in sides:
        owners, values = side.known(times)
        span = side.extreme(np.maximum, owners, values) - side.extreme(np.minimum, owners, values)
        keys = owners << bits | np.rint((values.clip(start, end) - start) / tick).astype(np.int64)
        keys.sort()
        owners, rows = keys >> bits, side.total(owners)
        crowded = side.total(owners[_in_bursts(owners, keys, int(reach))])
        beyond_chance = np.maximum(crowded - _by_chance(rows), 0).round()
        yield Feature(
            f"rows in bursts of {name}{side.suffix}",
            crowded,
            Unit.COUNT,
            priority=1.2,
            scored=beyond_chance,
            note=note,
        )
        several = np.where(rows > 1, span, np.nan)  # the span of one row is no reason
        yield Feature(f"span of {name}{side.suffix}", several, unit, scored=span, note="first row to last")

        # Goh and Barabasi's measure: -1 is clockwork, 0 is random, 1 is all in bursts.
        follows, count = owners[1:] == owners[:-1], np.maximum(rows - 1, 0)
        owners, gaps = owners[1:][follows], np.diff(keys)[follows].astype(float)
        mean = ratio(side.total(owners, gaps), count)
        spread = side.deviation(owners, gaps - mean[owners], count)
        burstiness = ratio(spread - mean, spread + mean).round(6)  # the grid's noise is no feature
        yield Feature(f"burstiness of {name}{side.suffix}", burstiness, priority=0, support=count)


def _period(times: np.ndarray) -> float:
    """How long the rows go on, but for stray times far outside the middle eight tenths."""
    if not len(times):
        return 0
    sample = np.sort(times[:: len(times) // 100_000 + 1])
    early, late = sample[len(sample) // 10], sample[-1 - len(sample) // 10]
    leeway = STRAY_BEYOND * (late - early) or np.inf
    return float(np.ptp(times[(times >= early - leeway) & (times <= late + leeway)]))


def _rounded(window: float, unit: Unit) -> float:
    """To three digits, so that the window in a reason is exactly the one that was used."""
    per_unit = DURATIONS[duration_unit(window)] if unit is Unit.DAYS else 1
    return float(f"{window * per_unit:.3g}") / per_unit


def _in_bursts(owners: np.ndarray, ticks: np.ndarray, window: int) -> np.ndarray:
    opens = (owners[2:] == owners[:-2]) & (ticks[2:] - ticks[:-2] <= window)
    crowded = np.zeros(len(owners), bool)
    for offset in range(3):
        crowded[offset : offset + len(opens)] |= opens
    return crowded


def _by_chance(rows: np.ndarray) -> np.ndarray:
    """How many of so many rows would fall in bursts if they were spread at random."""
    nearby = 2 * np.maximum(rows - 1, 0) / BURSTS_IN_PERIOD
    return rows * (1 - np.exp(-nearby) * (1 + nearby))
