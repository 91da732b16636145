"""How the scores are spread."""

from typing import NamedTuple

import numpy as np

LOWEST_SHARE = 0.005  # of the scores, which join the first bar rather than stretch the axis


class Histogram(NamedTuple):
    edges: np.ndarray  # positive, and evenly spaced on a log axis
    counts: np.ndarray
    flagged: np.ndarray  # the part of each count that is flagged


def score_histogram(scores: np.ndarray, flagged: np.ndarray, bars: int = 40) -> Histogram:
    """Bins for a log axis: on an even one, a few extreme `scores` press all others into one bar.

    `flagged` holds the scores of the flagged nodes among them.
    """
    positive = scores[scores > 0]
    low, high = np.quantile(positive, [LOWEST_SHARE, 1]) if len(positive) else (1, 1)
    edges = np.geomspace(low, max(high, 1.1 * low), bars + 1)
    counts, part = (np.histogram(each.clip(edges[0], edges[-1]), edges)[0] for each in (scores, flagged))
    return Histogram(edges, counts, part)
