"""From scores, a cut and verdicts to the flags."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from arc_core.cases.settings import Cut

if TYPE_CHECKING:
    from arc_core.detectors.result import Result


def flags_at(result: Result, cut: Cut, kind: str | None) -> pd.DataFrame:
    """`Result.flagged` for one `kind`, and after those the other kinds' nodes that are marked anomalous."""
    flagged = result.flagged(**cut.keywords, kind=kind)
    confirmed = result.table(result.marks.anomalous).sort_values("score", ascending=False, kind="stable")
    others = confirmed[~confirmed.index.isin(flagged.index)]
    return pd.concat([flagged, others]) if len(others) else flagged


def cut_in_words(result: Result, cut: Cut, kind: str | None) -> str:
    """Such as "top 30, among the account nodes"."""
    words = str(cut) if cut.keywords else f"automatic: score above {result.cut:g}"
    return words if kind is None else f"{words}, among the {kind} nodes"
