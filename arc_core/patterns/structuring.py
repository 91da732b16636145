"""Structuring: many differing amounts that all stay just under one round sum."""

from __future__ import annotations

import numpy as np

from arc_core.features.runs import Runs
from arc_core.features.timeline import Side
from arc_core.patterns.matches import Matches, Search, binomial_surprisal

_LEADING = np.array([1, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5])
ROUND_SUMS = np.outer(10.0 ** np.arange(-3, 16), _LEADING).ravel()
FEWEST = 3  # different amounts; one amount repeated is a price or an instalment
LEAST_WIDTH = 0.03  # of the band, in logs: prices crowd right under round sums too
NEARBY = 1.6  # a node's rows within this factor of the round sum show how its amounts would fall anyway


def round_sum_above(amounts: np.ndarray) -> np.ndarray:
    """The place in ROUND_SUMS of the least one that exceeds each amount."""
    return np.searchsorted(ROUND_SUMS, amounts, "right").clip(max=len(ROUND_SUMS) - 1)


def find_structuring(search: Search, side: Side) -> Matches:
    """The limit is whichever round sum a node's amounts crowd under, so none needs to be known."""
    timeline, config = search.timeline, search.config
    sized = side.runs.having(timeline.percentiles >= config.structuring_percentile / 2)
    limits = np.zeros(timeline.size, np.int16)
    limits[sized.items] = round_sum_above(timeline.amounts[sized.items])
    under = timeline.amounts >= config.structuring_band * ROUND_SUMS[limits]
    under &= timeline.percentiles >= config.structuring_percentile
    ledgers = side.owners * np.int64(timeline.currencies.max(initial=0) + 1) + timeline.currencies
    runs = Runs.by(ledgers, limits, among=sized.having(under).items)
    runs = runs.only(runs.sizes >= FEWEST)
    amounts = np.unique(timeline.amounts[runs.items], return_inverse=True)[1]
    distinct = Runs.by(runs.numbers, amounts).firsts
    weights = np.where(timeline.routine[runs.items[distinct]], config.routine_structuring, 1)
    different = np.bincount(runs.numbers[distinct], weights, len(runs))

    limit, ledger = ROUND_SUMS[limits[runs.firsts]], ledgers[runs.firsts] * np.int64(len(ROUND_SUMS))
    keys = np.sort(ledgers[sized.items] * np.int64(len(ROUND_SUMS)) + limits[sized.items])
    low, high = (np.searchsorted(keys, ledger + round_sum_above(limit * by)) for by in (1 / NEARBY, NEARBY))
    others = high - low - runs.sizes
    width = np.log(limit / -runs.highest(-timeline.amounts)) + LEAST_WIDTH
    chance = width / np.log(config.structuring_spread)
    surprisal = binomial_surprisal(different, different + others, chance) * (different >= FEWEST)
    evidence = (
        search.stake_of(runs) * config.structuring_weight * search.damped(surprisal)
        - config.structuring_threshold
    )
    payers = (
        () if side is timeline.outgoing else timeline.graph.relations[0][:1]
    )  # who splits a sum knows why
    return Matches.above_zero(
        "structuring", evidence, side.owners[runs.firsts], runs.numbers, runs.items, payers
    )
