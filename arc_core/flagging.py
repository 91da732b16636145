"""From scores to flags."""

from __future__ import annotations

import math

import numpy as np

from arc_core.errors import InputError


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
    """Tukey's fence, laid out from the upper half of the scores only."""
    median, upper = np.quantile(scores, [0.5, 0.9])
    return float(upper + (upper - median))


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
