"""From scores and a cut to the flags, and the cut in other terms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.cases.settings import Cut

if TYPE_CHECKING:
    from arc_core.detectors.result import Result


def flags_at(
    result: Result, cut: Cut, kind: str | None, alerts: Sequence[int] | np.ndarray = ()
) -> pd.DataFrame:
    """`Result.flagged` for one `kind`, then any other nodes that are marked anomalous or have `alerts`."""
    flagged = result.flagged(**cut.keywords, kind=kind)
    always = result.table(np.union1d(result.marks.anomalous, alerts).astype(int))
    others = always[~always.index.isin(flagged.index)].sort_values("score", ascending=False, kind="stable")
    return pd.concat([flagged, others]) if len(others) else flagged


def flagged_rows_at(result: Result, cut: Cut, verdicts: pd.Series) -> np.ndarray:
    """The numbers of the flagged rows, the highest first. The `verdicts`, by row id, overrule the cut."""
    judged = result.graph.row_positions(verdicts.index)
    normal, anomalous = (judged[(verdicts == verdict).to_numpy()] for verdict in ("normal", "anomalous"))
    marks = replace(result.marks, normal_rows=normal, anomalous_rows=anomalous)
    rows = result.rows.flagged(marks, cut.top, cut.share, cut.above)
    return rows[~np.isin(rows, judged[verdicts.isin(["dismissed", "victim"]).to_numpy()])]


def cut_in_words(result: Result, cut: Cut, kind: str | None) -> str:
    """Such as "top 30, among the account nodes"."""
    words = str(cut) if cut.keywords else f"automatic, score above {result.cut:g}"
    return words if kind is None else f"{words}, among the {kind} nodes"


def equivalent_cut(rule: str, scores: np.ndarray, flagged: np.ndarray, marked: np.ndarray) -> Cut:
    """The cut by another `rule` that keeps the flags, or flags one node if there are none, in few digits.

    Args:
        rule: A field of `Cut`.
        scores: Of the ranked nodes.
        flagged: Which of them lie within the present cut.
        marked: Which of them are flagged or not by a mark, whatever their score.
    """
    count = max(int(flagged.sum()), 1)
    if rule == "top":
        return Cut(top=count)
    if rule == "share":
        return Cut(share=_roundest((count - 0.5) / len(scores), count / len(scores)))
    free = np.r_[np.sort(scores[~marked])[::-1], 0, 0]
    above = max(int((flagged & ~marked).sum()), not flagged.any())
    low, high = free[above], free[above - 1] if above else free[0] + 1
    return Cut(above=_roundest(low, np.nextafter(high, low)))


def _roundest(low: float, high: float) -> float:
    """A number from `low` to `high` with as few decimals as can be."""
    candidates = (math.floor(high * 10**digits) / 10**digits for digits in range(13))
    return next((number for number in candidates if number >= low), float(low))
