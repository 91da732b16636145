"""What each node does in the edge rows, by direction. Repeated rows count."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from arc_core.features.feature import Feature, days, ratio
from arc_core.features.units import Unit
from arc_core.graph import Graph, Role

MAX_TYPES = 8
BURSTS_IN_PERIOD = 100  # a burst is three rows or more within this fraction of the whole period
TICKS = 2**31  # times are put on this grid, so that one integer sort orders rows by node and time


@dataclass(frozen=True)
class _Side:
    """The edge rows as seen from one end, or from both where direction means nothing."""

    suffix: str
    owners: np.ndarray
    num_nodes: int
    both_ends: bool = False

    def known(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The owner and value of each filled cell of an edge column."""
        cells = np.tile(cells, 2) if self.both_ends else cells
        filled = ~np.isnan(cells)
        return (self.owners, cells) if filled.all() else (self.owners[filled], cells[filled])

    def total(self, owners: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(owners, weights, minlength=self.num_nodes)

    def extreme(self, pick: np.ufunc, owners: np.ndarray, values: np.ndarray) -> np.ndarray:
        found = np.full(self.num_nodes, np.nan)
        found[owners] = values
        with np.errstate(invalid="ignore"):
            pick.at(found, owners, values)
        return found

    def moments(self, owners: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Count, mean and standard deviation; the last needs two values."""
        count = self.total(owners)
        mean = ratio(self.total(owners, values), count)
        gaps = values - mean[owners]
        size = 2.0 ** np.frexp(np.abs(gaps).max(initial=0))[1]  # so that no square overflows
        spread = size * np.sqrt(ratio(self.total(owners, (gaps / size) ** 2), count * (count > 1)))
        spread[spread < 1e-9 * np.abs(mean)] = 0  # rounding noise would be scaled up into a feature
        return count, mean, spread


def activity_features(graph: Graph) -> list[Feature]:
    two_way = graph.directed and graph.kinds is None
    columns = graph.rows.columns(Role.NUMBER, Role.DATE, Role.CATEGORY)
    if not two_way and not columns and (graph.sources != graph.targets).sum() == graph.num_edges:
        return []  # the rows say nothing that the structure does not
    if two_way:
        sides = [
            _Side(" (outgoing)", graph.sources, graph.num_nodes),
            _Side(" (incoming)", graph.targets, graph.num_nodes),
        ]
    else:
        sides = [_Side("", np.concatenate([graph.sources, graph.targets]), graph.num_nodes, both_ends=True)]

    features = list(_counts(graph, sides))
    for name in columns:
        column, role = graph.rows.frame[name], graph.rows.roles[name]
        if role is Role.CATEGORY:
            made = _mix(name, column, sides)
        elif role is Role.DATE:
            made = _timing(name, days(column), Unit.DAYS, sides)
        elif name == graph.time_column:
            made = _timing(name, column.to_numpy(float, na_value=np.nan), Unit.NUMBER, sides)
        else:
            made = _amounts(name, column.to_numpy(float, na_value=np.nan), sides, graph.degrees)
        features += [replace(feature, column=name) for feature in made]
    return features


def _counts(graph: Graph, sides: list[_Side]) -> Iterator[Feature]:
    rows = [side.total(side.owners) for side in sides]
    partners = [graph.degrees]
    if len(sides) == 2:
        partners = [np.diff(graph.arcs.indptr), sides[1].total(graph.arcs.indices)]
        yield Feature("nodes it sends to", partners[0], Unit.COUNT)
        yield Feature("nodes it receives from", partners[1], Unit.COUNT)
        yield Feature(
            "share of its rows that are outgoing",
            ratio(rows[0], rows[0] + rows[1]),
            Unit.SHARE,
            support=graph.degrees,
        )
        mutual = partners[0] + partners[1] - graph.degrees
        yield Feature(
            "share of partners linked both ways",
            ratio(mutual, graph.degrees),
            Unit.SHARE,
            support=graph.degrees,
        )
    for side, count, distinct in zip(sides, rows, partners, strict=True):
        if len(sides) == 1 or (count != distinct).any():
            yield Feature(f"rows{side.suffix}", count, Unit.COUNT, priority=0.9)
            yield Feature(
                f"rows per partner{side.suffix}",
                ratio(count, distinct),
                Unit.COUNT,
                priority=0.8,
                support=count,
            )


def _amounts(name: str, cells: np.ndarray, sides: list[_Side], degrees: np.ndarray) -> Iterator[Feature]:
    volumes = []
    for side in sides:
        owners, values = side.known(cells)
        count, mean, spread = side.moments(owners, values)
        volumes.append(side.total(owners, np.abs(values)))
        yield Feature(f"mean {name}{side.suffix}", mean, support=count)
        yield Feature(f"spread of {name}{side.suffix}", spread, priority=0.8, support=count)
        yield Feature(
            f"lowest {name}{side.suffix}",
            side.extreme(np.minimum, owners, values),
            priority=0.7,
            support=count,
        )
        yield Feature(
            f"highest {name}{side.suffix}",
            side.extreme(np.maximum, owners, values),
            priority=0.7,
            support=count,
        )
        yield Feature(f"total {name}{side.suffix}", np.nan_to_num(mean) * count, priority=0.8)
    if len(sides) == 2:
        outgoing = ratio(volumes[0], volumes[0] + volumes[1])
        yield Feature(f"share of its {name} that is outgoing", outgoing, Unit.SHARE, support=degrees)


def _mix(name: str, column: pd.Series, sides: list[_Side]) -> Iterator[Feature]:
    types = pd.Categorical(column)
    frequency = pd.Series(types).value_counts()
    commonest = sorted(frequency.index, key=lambda value: (-frequency[value], str(value)))[:MAX_TYPES]
    for side in sides:
        rows = side.total(side.owners)
        codes = np.tile(types.codes, 2) if side.both_ends else types.codes
        for value in commonest:
            share = ratio(side.total(side.owners[codes == types.categories.get_loc(value)]), rows)
            yield Feature(
                f"share of rows where {name} is {value}{side.suffix}", share, Unit.SHARE, support=rows
            )


def _timing(name: str, times: np.ndarray, unit: Unit, sides: list[_Side]) -> Iterator[Feature]:
    start, end = np.nanmin(times, initial=np.inf), np.nanmax(times, initial=-np.inf)
    if not start < end:
        return
    tick = (end - start) / (TICKS - 1)
    for side in sides:
        owners, values = side.known(times)
        keys = owners.astype(np.int64) * TICKS + np.rint((values - start) / tick).astype(np.int64)
        keys.sort()
        owners = (keys // TICKS).astype(np.int32)
        follows = owners[1:] == owners[:-1]
        gaps, mean, spread = side.moments(owners[1:][follows], np.diff(keys)[follows] * tick)
        rows = side.total(owners)
        span = np.where(rows > 0, np.nan_to_num(mean) * gaps, np.nan)
        yield Feature(
            f"rows in bursts of {name}{side.suffix}",
            _rows_in_bursts(keys, owners, rows),
            Unit.COUNT,
            priority=1.2,
        )
        yield Feature(f"span of {name}{side.suffix}", span, unit)
        # Goh and Barabasi's measure: -1 is clockwork, 0 is random, 1 is all in bursts.
        yield Feature(
            f"burstiness of {name}{side.suffix}",
            ratio(spread - mean, spread + mean),
            priority=0.7,
            support=gaps,
        )


def _rows_in_bursts(keys: np.ndarray, owners: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each node, how many more of its rows fall in bursts than would if they were spread at random."""
    opens = (owners[2:] == owners[:-2]) & (keys[2:] - keys[:-2] <= TICKS // BURSTS_IN_PERIOD)
    crowded = np.zeros(len(keys), bool)
    for offset in range(3):
        crowded[offset : offset + len(opens)] |= opens
    nearby = 2 * np.maximum(rows - 1, 0) / BURSTS_IN_PERIOD
    by_chance = rows * (1 - np.exp(-nearby) * (1 + nearby))
    return np.maximum(np.bincount(owners[crowded], minlength=len(rows)) - by_chance, 0).round()
