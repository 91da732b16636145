"""What speaks against each node, without any mark, and with which period's rows it came.

A *line* of evidence is one node's part in one typology of one scheme, or its oddest row, or its profile:

    node      its position
    scheme    lines of one node and scheme add up
    what      a typology, ODD_ROW, PROFILE or LISTED
    strength  in multiples of ARC+'s automatic cut
    size      the node's largest amount in it, in multiples of the typical one; for a profile, its score
    rows      the node's rows in it; for a profile, the table's; for a listing, the lists' last log step
    core      whether the node carries the scheme
    period    that of the node's last row in it
    until     that of the last row in it, whoever's
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.explain.patterns import CORE_SHARE
from arc_core.graph import NOBODY, Graph

if TYPE_CHECKING:
    from arc_core.detectors.events import Events
    from arc_core.detectors.result import Result

ODD_ROW, PROFILE, LISTED = "odd row", "profile", "watchlist"
_ALONE = {ODD_ROW: -1, PROFILE: -2, LISTED: -3}  # in place of a scheme
TYPES = {
    "node": int,
    "scheme": int,
    "what": str,
    "strength": float,
    "size": float,
    "rows": int,
    "core": bool,
    "period": int,
    "until": int,
}
FAINTEST = 0.3  # weaker evidence can neither raise an alert nor excuse one
MOST_PROFILES = 20_000
LISTED_STRENGTH = 2


def evidence_in(result: Result, periods: np.ndarray) -> pd.DataFrame:
    """The lines of an ARC+ `result` without marks. `periods` holds each row's."""
    graph, events = result.graph, result.rows.events
    views = (result.values - result.evidence.get("episodes", 0)) / result.cut
    nodes = result.order[views[result.order] >= FAINTEST][:MOST_PROFILES]
    profiles = lines_about(PROFILE, nodes, views[nodes], last_periods(graph, periods)[nodes])
    parts = [profiles.assign(size=views[nodes] * result.cut, rows=graph.num_rows)]
    if events.episodic and graph.num_rows:
        periods = periods[events.timeline.rows]
        parts += [_in_schemes(events, periods), _odd_rows(events, periods, result.rows.scored.cut)]
    lines = pd.concat([part[list(TYPES)].astype(TYPES) for part in parts], ignore_index=True)
    return lines[acts(graph, lines["node"].to_numpy())]


def listed_lines(graph: Graph, listed: np.ndarray, rows: np.ndarray, period: int) -> pd.DataFrame:
    """For the `listed` nodes that these `rows` name. A listed identifier tells on the row's source."""
    found = [listed[:0]]
    for party in graph.parties.values() if len(listed) else ():
        naming = rows[np.isin(party[rows], listed)]
        found.append(np.where(acts(graph, party[naming]), party[naming], graph.sources[naming]))
    nodes = np.setdiff1d(np.concatenate(found), [NOBODY])
    return lines_about(LISTED, nodes, np.full(len(nodes), LISTED_STRENGTH), np.full(len(nodes), period))


def lines_about(what: str, nodes: np.ndarray, strengths: np.ndarray, periods: np.ndarray) -> pd.DataFrame:
    """Lines that stand alone."""
    own = {"node": nodes, "strength": strengths, "period": periods, "until": periods}
    alike = {"scheme": _ALONE[what], "what": what, "size": 1, "rows": 1, "core": False}
    return pd.DataFrame(own).assign(**alike)[list(TYPES)].astype(TYPES)


def last_periods(graph: Graph, periods: np.ndarray) -> np.ndarray:
    """The period of each node's last row; 0 for a node without rows."""
    last = np.zeros(graph.num_nodes + 1, periods.dtype)  # the spare last place is NOBODY's
    for nodes in graph.parties.values():
        np.maximum.at(last, nodes, periods)
    return last[:-1]


def acts(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    """Which of these nodes are no identifiers."""
    return (
        np.ones(len(nodes), bool) if graph.kinds is None else ~graph.kinds[nodes].isin(graph.identifier_kinds)
    )


def _in_schemes(events: Events, periods: np.ndarray) -> pd.DataFrame:
    schemes, timeline, config = events.schemes, events.timeline, events.config
    members = schemes.members.assign(
        strength=lambda each: each["share"] * schemes.strengths[each["scheme"]],
        core=lambda each: each["share"] >= CORE_SHARE * each.groupby("scheme")["share"].transform("max"),
    )
    members["strength"] *= config.episode_weight / config.node_cut
    members = members[members["strength"] >= FAINTEST]
    wanted = np.isin(schemes.numbers, members["scheme"])
    held = schemes.events[wanted]
    rows = pd.DataFrame(
        {"scheme": schemes.numbers[wanted], "period": periods[held], "size": timeline.worth[held]}
    )
    named = pd.concat([rows.assign(node=nodes[held]) for nodes in timeline.parties.values()])
    named = named[~named.set_index("node", append=True).index.duplicated()]
    own = named.groupby(["scheme", "node"], as_index=False).agg(
        period=("period", "max"), size=("size", "max"), rows=("size", "size")
    )
    own["until"] = own.groupby("scheme")["period"].transform("max")

    # As in ARC+, a node's oddest row adds to its scheme; but an old row adds nothing to a new scheme.
    members, newest = members.merge(own), periods.max(initial=0)
    oddest = events.oddest_by(events.oddness * (periods == newest))[members["node"]]
    oddest = np.where(members["period"] == newest, oddest, events.oddest[members["node"]])
    members["strength"] += oddest * config.odd_row_weight / config.node_cut

    parts = schemes.parts.assign(weight=schemes.parts["evidence"] ** config.patterns.pooling)
    typologies = parts.groupby(["scheme", "typology"], as_index=False, observed=True)["weight"].sum()
    typologies["weight"] /= typologies.groupby("scheme")["weight"].transform("sum")
    lines = members.merge(typologies).rename(columns={"typology": "what"})
    return lines.assign(strength=lines["strength"] * lines["weight"])


def _odd_rows(events: Events, periods: np.ndarray, cut: float) -> pd.DataFrame:
    """Each source's oddest row of each period. It is at the cut if it would be flagged outside any scheme."""
    timeline, row_cut = events.timeline, events.config.row_cut
    strengths = 1 + (events.oddness - cut) / row_cut
    odd = np.flatnonzero((strengths >= 2 * FAINTEST) & (timeline.sources != NOBODY))
    lines = lines_about(ODD_ROW, timeline.sources[odd], strengths[odd], periods[odd])
    return (
        lines.assign(size=timeline.worth[odd])
        .sort_values("strength")
        .drop_duplicates(["node", "period"], keep="last")
    )
