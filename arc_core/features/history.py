"""How odd each event is: against its parties' own histories, their peers, and the table as a whole."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arc_core.features.runs import Runs
from arc_core.features.timeline import INSTANT, Timeline
from arc_core.graph import NOBODY, Role

STEPS, LEVELS = 16, 256  # a measure is kept as one byte: sixteenths of a nat
OWN_ROWS = 4  # after so many rows, a node's own amounts count as much as its peers'
BURST_REACH = (1, 4, 16)  # rows to either side over which a node's pace is taken
MOST_COLUMNS = 16


@dataclass(frozen=True, eq=False)
class RowSignal:
    name: str
    about: tuple[str, ...]  # the parties, or the column, that it concerns
    levels: np.ndarray  # uint8 for each event; higher is odder
    surprisals: np.ndarray  # for each level, minus the log of the share of events that are odder

    @classmethod
    def of(cls, name: str, about: tuple[str, ...], nats: np.ndarray) -> RowSignal:
        levels = (nats * STEPS).clip(0, LEVELS - 1).astype(np.uint8)
        counts = np.bincount(levels, minlength=LEVELS)
        odder = (len(levels) - counts.cumsum() + counts / 2 + 0.5) / (len(levels) + 1)
        return cls(name, about, levels, -np.log(odder, dtype=np.float32))


def row_signals(timeline: Timeline, peers: np.ndarray) -> list[RowSignal]:
    """The signals that apply to this table and vary in it. `peers` is each node's peer group."""
    measured = (RowSignal.of(*measure) for measure in _measures(timeline, peers))
    return [signal for signal in measured if len(signal.levels) and np.ptp(signal.levels)]


def _measures(timeline: Timeline, peers: np.ndarray) -> Iterator[tuple[str, tuple[str, ...], np.ndarray]]:
    main, pairs = timeline.graph.relations[0], timeline.pairs
    if timeline.priced:
        yield "large amount", (), -np.log1p(-timeline.percentiles)
        sizes = _sizes(timeline)
    for parties, surprisal in timeline.steps.items():
        yield "one-off pair", parties, surprisal
    if timeline.timed:
        yield "brief pair", main, pairs.spread(-np.log(timeline.gap(pairs.firsts, pairs.lasts)))
    first, last, count = timeline.lives
    for party in timeline.actors:
        nodes, runs = timeline.parties[party], timeline.histories[party]
        role = "target" if party == main.target else "source"
        owners = nodes[runs.firsts]
        yield f"quiet {role}", (party,), runs.spread(np.log(timeline.size / count[owners]), timeline.size)
        if timeline.priced:
            among_peers, for_itself = _deviations(sizes, runs, peers[owners])
            yield f"large for the {role}'s peers", (party,), among_peers
            yield f"large for the {role}", (party,), for_itself
        if timeline.timed:
            age = (timeline.latest - timeline.earliest[first[nodes]]) / timeline.size + INSTANT
            new = np.log((timeline.latest / timeline.size + INSTANT) / age.clip(min=INSTANT))
            yield f"new {role}", (party,), new * (nodes != NOBODY)
            brief = -np.log(timeline.gap(first[owners], last[owners]))
            yield f"short-lived {role}", (party,), runs.spread(brief, timeline.size)
            yield f"burst at the {role}", (party,), _pace(timeline, runs)
    yield from _columns(timeline)


def _sizes(timeline: Timeline) -> np.ndarray:
    """Log worth in standard deviations, clipped so that no one cell decides a mean."""
    logs = np.log(timeline.worth, where=timeline.worth > 0, out=np.zeros_like(timeline.worth))
    low, high = np.quantile(logs[:: len(logs) // 100_000 + 1], [0.16, 0.84]) if len(logs) else (0, 0)
    return (logs / np.float32(max((high - low) / 2, 0.1))).clip(-6, 6)


def _deviations(sizes: np.ndarray, runs: Runs, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each amount exceeds those of its party's peers, and its party's other amounts."""
    counts, sums, squares = runs.sizes, runs.total(sizes), runs.total(sizes**2)
    rows = np.bincount(groups, counts).clip(min=1)
    mean = (np.bincount(groups, sums) / rows)[groups]
    variance = ((np.bincount(groups, squares) / rows)[groups] - mean**2).clip(min=0.05)
    scatter = squares - sums**2 / counts

    def each(values: np.ndarray) -> np.ndarray:
        return np.repeat(values.astype(np.float32), counts)

    own, found = sizes[runs.items], np.zeros((2, len(sizes)), np.float32)
    others = each(counts - 1)
    usual = (each(sums + OWN_ROWS * mean) - own) / (others + OWN_ROWS)
    rest = (each(scatter) - (own - each(sums / counts)) ** 2 * (others + 1) / others.clip(min=1)).clip(min=0)
    found[0, runs.items] = (own - each(mean)) / each(np.sqrt(variance))
    found[1, runs.items] = (own - usual) / np.sqrt((rest + each(OWN_ROWS * variance)) / (others + OWN_ROWS))
    return 2 * found[0], 2 * found[1]


def _pace(timeline: Timeline, runs: Runs) -> np.ndarray:
    """By how much more often than usual the party acts around each event, as a damped Poisson surprisal."""
    places, best = np.arange(len(runs.items), dtype=np.int32), np.zeros(len(runs.items), np.float32)
    start, rows = (np.repeat(each.astype(np.int32), runs.sizes) for each in (runs.starts, runs.sizes))
    earliest, latest = timeline.earliest[runs.items], timeline.latest[runs.items]
    for reach in BURST_REACH:
        first, last = np.maximum(places - reach, start), np.minimum(places + reach, start + rows - 1)
        gap = (latest[last] - earliest[first] + 1).astype(np.float32).clip(min=1) / timeline.size + INSTANT
        seen = (last - first).astype(np.float32)
        excess = (seen / (gap * rows.astype(np.float32))).clip(min=1)
        np.maximum(best, seen * (np.log(excess) - 1 + 1 / excess), out=best)
    pace = np.zeros(timeline.size, np.float32)
    pace[runs.items] = 2 * np.log1p(best)
    return pace


def _columns(timeline: Timeline) -> Iterator[tuple[str, tuple[str, ...], np.ndarray]]:
    graph, frame = timeline.graph, timeline.graph.rows.frame
    spoken_for = {graph.time_column, graph.amount_column, graph.currency_column}
    for name in [name for name in graph.rows.columns(Role.CATEGORY) if name not in spoken_for][:MOST_COLUMNS]:
        yield "rare value", (name,), _rarity(frame[name].cat.codes.to_numpy()[timeline.rows] + np.int64(1))
    for name in [name for name in graph.rows.columns(Role.NUMBER) if name not in spoken_for][:MOST_COLUMNS]:
        values = frame[name].to_numpy(float, na_value=np.nan)[timeline.rows]
        known = np.sort(values[~np.isnan(values)])
        sample = known[np.linspace(0, len(known) - 1, min(len(known), 4096)).astype(int)]
        below, up_to = (np.searchsorted(sample, values, side) for side in ("left", "right"))
        further = (2 * np.minimum(up_to, len(sample) - below) + 1) / (len(sample) + 1)
        yield "extreme number", (name,), np.where(np.isnan(values), 0, -np.log(further))
    if timeline.timed and pd.api.types.is_datetime64_any_dtype(times := frame[graph.time_column]):
        yield "odd hour", (), _rarity(times.dt.hour.fillna(24).to_numpy(np.int64)[timeline.rows])


def _rarity(codes: np.ndarray) -> np.ndarray:
    return np.log(len(codes) / np.bincount(codes, minlength=1).clip(min=1), dtype=np.float32)[codes]
