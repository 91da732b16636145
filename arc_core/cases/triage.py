"""Which evidence calls for an alert, given the earlier verdicts."""

from __future__ import annotations

import numpy as np
import pandas as pd

from arc_core.cases.evidence import LISTED, PROFILE
from arc_core.cases.log import Verdict

NEW, REOPENED = "new", "reopened"
CLOSING = [Verdict.NORMAL, Verdict.DISMISSED, Verdict.VICTIM]

# Chosen on generated tables.
NEW_FROM = 0.8  # of the automatic cut: one period gives chance fewer tries than all of them
REOPENED_FROM = 0.9
GROWTH = 2.0  # a scheme like one that the verdict covered is news if it is this many times as strong
SIZE_GROWTH = 3.0  # or if its amounts are this many times as large
NOVELTY = 5.0  # and one typology in it, if that is this many times as strong as it ever was


def triage(lines: pd.DataFrame, earlier: pd.DataFrame, period: int, since: int) -> pd.DataFrame:
    """The alerts of one `period` by node: the reopened, then the new from the latest period back.

    Each has its `status` and `strength`, the period in which it was `first found`, and the `what`, `rows` and
    `own period` of its leading line.

    Args:
        lines: Evidence, each line with the period in which it was `found`.
        earlier: `verdict`, `period` and `step` by node, of the verdicts that stood when this period began.
        since: The first period whose new alerts are carried over, if they have no verdict.
    """
    lines = lines[lines["found"] <= period]
    closed = earlier[earlier["verdict"].isin(CLOSING)]
    reopened = _reopened(lines[lines["node"].isin(closed.index)], closed)
    quiet = earlier.index[earlier["verdict"] == Verdict.NORMAL].difference(reopened.index)
    new = pd.concat([_new(lines, quiet, each) for each in range(period, since - 1, -1)])
    new["first found"] = new.groupby(level=0)["first found"].transform("min")
    new = new[~new.index.duplicated()].drop(earlier.index, errors="ignore")
    return pd.concat([reopened.assign(status=REOPENED), new.assign(status=NEW)])


def _reopened(lines: pd.DataFrame, closed: pd.DataFrame) -> pd.DataFrame:
    verdicts = closed.loc[lines["node"]]
    later = lines["period"].to_numpy() > verdicts["period"].to_numpy()
    unseen = (lines["what"] == LISTED) & (lines["rows"].to_numpy() > verdicts["step"].to_numpy())
    suspects = lines[later & (lines["until"] == lines["found"])]
    return _strongest(suspects[_exceed(suspects, lines[~later & ~unseen])], REOPENED_FROM)


def _new(lines: pd.DataFrame, quiet: pd.Index, period: int) -> pd.DataFrame:
    before, now = lines[lines["found"] < period], lines.query(f"found == until == {period}")
    # What raised an alert before does so again only if the node itself has gone on with it.
    alerted = now["node"].isin(_strongest(before[before["what"] != LISTED], NEW_FROM).index)
    level = ~_exceed(now, before[(before["what"] == PROFILE) & (before["strength"] > 1)])
    stale = level.where(now["what"] == PROFILE, alerted & (now["period"] < period))
    core = now[now["core"]].drop_duplicates(["scheme", "node"])
    cleared = core["node"].isin(quiet).groupby(core["scheme"]).mean()
    now = now.assign(strength=now["strength"] * (1 - np.sqrt(now["scheme"].map(cleared).fillna(0))))
    return _strongest(now[~stale], NEW_FROM)


def _exceed(lines: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """Which lines go beyond the `known` ones of their node that had been found by then.

    Since later finds do not count, later data cannot take an alert back.
    """
    known, lines = known.assign(whole=_whole(known)), lines.assign(whole=_whole(lines))
    pairs = lines.reset_index(names="line").merge(known, on=["node", "what"], suffixes=("", " then"))
    pairs = pairs[pairs["found then"] <= pairs["found"]]
    # A profile rests on sums, which grow with the table, and its cut moves.
    pairs["score then"] = pairs["size then"] * (pairs["rows"] / pairs["rows then"]).clip(lower=1)
    then = pairs.groupby("line")[["strength then", "whole then", "size then", "score then"]].max()
    then = then.reindex(lines.index, fill_value=0)
    other = lines["strength"] > NOVELTY * then["strength then"]
    stronger = lines["whole"] > GROWTH * then["whole then"]
    larger = lines["size"] > SIZE_GROWTH * then["size then"]
    return (other | stronger | larger).where(
        lines["what"] != PROFILE, lines["size"] > GROWTH * then["score then"]
    )


def _whole(lines: pd.DataFrame) -> pd.Series:
    return lines.groupby(["node", "found", "scheme", "period"])["strength"].transform("sum")


def _strongest(lines: pd.DataFrame, least: float) -> pd.DataFrame:
    """By node, the leading line of its strongest scheme, with the strength of the whole."""
    whole = _whole(lines)
    lines = lines.assign(part=lines["strength"], strength=whole)[
        whole > np.where(lines["what"] == PROFILE, 1, least)
    ]
    lines["first found"] = lines.groupby("node")["found"].transform("min")
    leading = lines.sort_values(["strength", "part"], ascending=False, kind="stable").drop_duplicates("node")
    # A scheme's members stay together, and the one with the most rows in it comes before its payers.
    best = leading.groupby(["found", "scheme"])["strength"].transform("max")
    leading = leading.assign(best=best.where(leading["scheme"] >= 0, leading["strength"]))
    leading = leading.sort_values(["best", "core", "rows"], ascending=False, kind="stable")
    return leading.set_index("node")[["strength", "first found", "what", "rows", "period"]].rename(
        columns={"period": "own period"}
    )
