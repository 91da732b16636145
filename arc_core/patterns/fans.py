"""Fan-in and fan-out: a burst of rows outside a node's routines, with what passed it on or paid for it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.ndimage import convolve

from arc_core.features.runs import Runs, ranges
from arc_core.features.timeline import Side
from arc_core.patterns.matches import Matches, Search, burst_surprisal, unbeaten

MOST_COUNTERPARTS = 200  # rows on the other side; with more, the node is simply busy
SMALL_CHANGE = 0.1  # rows under this share of a burst's mean neither fund it nor pass it on
LIKE_SIZE = 0.7  # the width of a class of amounts, in nats of their rarity
MANY_ROWS = 16  # bursts of at least so many are alike
PASSED_ON = (0.6, 1.25)  # of a burst's sum


class _Bursts(NamedTuple):
    runs: Runs
    evidence: np.ndarray


def find_fans(search: Search, side: Side) -> Matches:
    """Bursts are sought among rows of several sizes and at several tempos; a row goes to its strongest."""
    timeline, config = search.timeline, search.config
    floors = config.fan_percentiles if timeline.priced else (0,)
    found = [bursts for floor in floors for bursts in _bursts(search, side, floor)]
    runs = Runs.joined([each.runs for each in found])
    evidence = np.concatenate([each.evidence for each in found])
    kept = unbeaten(runs, evidence)
    runs, evidence = runs.only(kept), evidence[kept]

    numbers, events, hubs = runs.numbers, runs.items, side.owners[runs.firsts]
    rarity = _rarity(search, runs, hubs, evidence)
    evidence = evidence * rarity
    if timeline.priced:
        bonus, more_numbers, more_events = _counterparts(search, side, runs)
        evidence = evidence + search.stake_of(runs) * config.fan_passed_on * bonus * np.sqrt(rarity)
        numbers, events = np.r_[numbers, more_numbers], np.r_[events, more_events]
    typology = "fan-out" if side is timeline.outgoing else "fan-in"
    return Matches.above_zero(typology, evidence - config.fan_threshold, hubs, numbers, events)


def _bursts(search: Search, side: Side, floor: float) -> list[_Bursts]:
    """Against all of the node's rows of that size, so that a payday's few newcomers make no burst."""
    timeline, config = search.timeline, search.config
    sized = side.runs.having(timeline.percentiles >= floor)
    sized = sized.only(sized.sizes > 1)
    totals = sized.spread(sized.sizes, timeline.size)
    unusual = sized.having(~timeline.routine)
    silences = (timeline.earliest[unusual.items[1:]] - timeline.latest[unusual.items[:-1]]) / timeline.size
    found = []
    for silence in config.fan_gaps:
        runs = unusual.cut(silences > silence)
        runs = runs.only(runs.sizes > 1)
        surprisal = burst_surprisal(
            runs.sizes, totals[runs.firsts], config.fan_leeway * timeline.gap(runs.firsts, runs.lasts)
        )
        runs, surprisal = runs.only(surprisal > 1), surprisal[surprisal > 1]
        sums, owners = runs.total(timeline.worth), side.owners[runs.firsts]
        growth = np.log1p(sums / (side.turnover[owners] - sums + sums / runs.sizes).clip(min=1e-300))
        stake = search.stake_of(runs)
        evidence = stake * (search.damped(surprisal) + config.fan_growth * growth)
        hopeful = evidence + stake * config.fan_passed_on * timeline.priced > config.fan_threshold
        found.append(_Bursts(runs.only(hopeful), evidence[hopeful]))
    return found


def _rarity(search: Search, bursts: Runs, hubs: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """From 1 down, as more hubs have bursts of like rows. A month's data shows payroll as no routine."""
    timeline, config = search.timeline, search.config
    many = (
        MANY_ROWS if timeline.priced else timeline.size + 1
    )  # without amounts, the count is what is at stake
    sizes = -np.log1p(-bursts.total(timeline.percentiles) / bursts.sizes) / LIKE_SIZE
    classes = np.array([sizes, np.log2(bursts.sizes.clip(max=many)), np.log2(evidence.clip(min=1))], int)
    best = Runs.by(hubs, *classes[:2]).best(evidence)
    counts = np.zeros(classes.max(1, initial=0) + 1)
    np.add.at(counts, tuple(classes[:, best]), 1)
    as_strong = counts[..., ::-1].cumsum(2)[..., ::-1]
    nearby = np.outer([0.5, 1, 0.5], [0.5, 1, 0.5])[..., None]
    level = (classes[2] - (bursts.sizes >= many)).clip(min=0)  # the largest firm is a firm too
    rivals = convolve(as_strong, nearby, mode="constant")[classes[0], classes[1], level]
    common = config.fan_common * np.sqrt(timeline.graph.num_nodes)
    return 1 / (1 + ((rivals - 1).clip(min=0) / common) ** 2)


def _counterparts(search: Search, side: Side, bursts: Runs) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How fully each burst was passed on (or funded), and by which events: (burst, event) pairs."""
    timeline = search.timeline
    other = timeline.incoming if side is timeline.outgoing else timeline.outgoing
    events = other.runs.having(
        ~timeline.routine & (timeline.percentiles >= search.config.fan_percentiles[0])
    ).items
    keys = other.owners[events] * np.int64(timeline.size) + events
    start, end = timeline.earliest[bursts.firsts], timeline.latest[bursts.lasts]
    patience = np.maximum(end - start, int(search.config.fan_patience * timeline.size))
    start, end = (start - patience, end) if side is timeline.outgoing else (start, end + patience)
    base = side.owners[bursts.firsts] * np.int64(timeline.size)
    first = np.searchsorted(keys, base + start.clip(min=0))
    counts = np.searchsorted(keys, base + end.clip(max=timeline.size - 1), "right") - first
    counts[counts > MOST_COUNTERPARTS] = 0
    numbers, events = np.repeat(np.arange(len(bursts)), counts), events[ranges(first, counts)]
    if side is timeline.outgoing:  # what came in last is what paid for it
        numbers, events = numbers[::-1], events[::-1]

    sums = bursts.total(timeline.worth).clip(min=1e-300)
    shares = timeline.worth[events] / sums[numbers]
    shares[(shares < SMALL_CHANGE / bursts.sizes[numbers]) | (shares > PASSED_ON[1])] = 0
    nearby = Runs.by(numbers)
    running = np.cumsum(shares[nearby.items])
    so_far = np.empty_like(shares)
    so_far[nearby.items] = running - (running - shares[nearby.items])[nearby.starts][nearby.numbers]
    shares[so_far > PASSED_ON[1]] = 0
    passed = np.bincount(numbers, shares, len(bursts))
    taken = (shares > 0) & (passed[numbers] >= PASSED_ON[0])
    return np.where(passed >= PASSED_ON[0], passed.clip(max=1) ** 2, 0), numbers[taken], events[taken]
