"""From scores to flags."""

from __future__ import annotations

import math

import numpy as np

from arc_core.errors import InputError

SHOULDER_SHARE = 0.15
TAIL_WIDTH = 0.9  # the honest tail thins by e within this share of the gap from median to shoulder
MOST_SHARE = 0.05
HONEST_EXTREMES = 0.003  # share of nodes, such as hubs, that may lie beyond the predicted tail on any graph
FAR_WIDTHS, FAR_SHARE = 2, 0.008


def descending(values: np.ndarray) -> np.ndarray:
    """Positions from the highest value down, ties in the graph's order."""
    order = np.argsort(-values)  # several times faster than a stable sort, even with ties mended after
    ordered = values[order]
    steps = ordered[1:] != ordered[:-1]
    if steps.all():
        return order
    runs = np.concatenate([[0], np.cumsum(steps)])
    return np.sort(runs * len(values) + order) % len(values)


def outlier_cut(scores: np.ndarray) -> float:
    """The lowest score above which there are clearly more nodes than the bulk's own tail would put there.

    On graphs without anomalies the scores fall off about exponentially beyond the bulk, so its width predicts
    the tail. A few nodes far from the bulk are flagged even when there are no more of them than predicted.
    """
    median, shoulder = np.quantile(scores, [0.5, 1 - SHOULDER_SHARE])
    width = max(TAIL_WIDTH * (shoulder - median), 0.1 * scores.std(), 1e-9)
    top = np.sort(scores)[::-1][: int(MOST_SHARE * len(scores)) + 2]
    widths, counts = (top[:-1] - shoulder) / width, np.arange(1, len(top))
    expected = SHOULDER_SHARE * len(scores) * np.exp(-widths.clip(min=0))
    surplus = counts >= expected + 2 * np.sqrt(expected) + HONEST_EXTREMES * len(scores)
    far = (widths > FAR_WIDTHS) & (counts <= max(1, FAR_SHARE * len(scores)))
    return float(top[counts[surplus | far].max(initial=0)])


def select(
    scores: np.ndarray,
    order: np.ndarray,
    never: np.ndarray,
    always: np.ndarray,
    top: int | None,
    share: float | None,
    above: float | None,
) -> np.ndarray:
    """The flagged positions among `order`, in that order, by the one rule that is given."""
    if sum(rule is not None for rule in (top, share, above)) != 1:
        raise InputError("Give only one of top, share and above.")
    if top is not None and top < 0:
        raise InputError(f"top is a number of nodes, so it cannot be {top}. Give 0 or more.")
    if share is not None and not 0 <= share <= 1:
        raise InputError(f"share cannot be {share}. Give a number from 0 to 1, such as 0.02 for 2%.")
    if share is not None:
        top = math.ceil(round(share * len(order), 6))

    verdict = np.zeros(len(scores), np.int8)
    verdict[never], verdict[always] = -1, 1
    forced, free = verdict[order] > 0, verdict[order] == 0
    chosen = scores[order] > above if top is None else np.cumsum(free) <= top - forced.sum()
    return order[forced | (free & chosen)]
