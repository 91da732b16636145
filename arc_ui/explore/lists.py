"""The middle column: the ranking, the groups, the spread of the scores, and the log of verdicts."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.picture import heat_of
from arc_core.cases.review import Item
from arc_core.investigate.histogram import score_histogram
from arc_core.investigate.names import display_names
from arc_ui.analysis.frame import chart
from arc_ui.component import mount
from arc_ui.explore import PANEL_HEIGHT
from arc_ui.explore.filters import filter_picker
from arc_ui.explore.tabs import tabs
from arc_ui.figures.style import BLUE, GREY, RED, blank
from arc_ui.text import counted, percentile_text

Rows = list[dict[str, Any]]  # as static/ranking.js draws them

PAGE = 100


def lists(snapshot: Snapshot, listed: np.ndarray, item: Item | None) -> None:
    """`listed` are the positions that pass the filter."""
    panels: dict[str, Callable[..., None]]
    panels = {"Ranking": partial(ranking, listed), "Groups": groups, "Scores": scores, "Log": log}
    tabs(panels, "lists_tab", snapshot, item.node if item else None)


def ranking(positions: np.ndarray, snapshot: Snapshot, node: str | None) -> None:
    filter_picker(snapshot)
    data = {
        "heading": counted(len(positions), "node") + (", none flagged" if snapshot.flagged.empty else ""),
        "empty": "No node passes these filters.",
        "selected": node,
    }
    _paged(snapshot, "ranking", len(positions), lambda page: _rows(snapshot, positions[page]), data, 6.5)


def groups(snapshot: Snapshot, node: str | None) -> None:
    data = {
        "heading": "Connected flagged nodes",
        "empty": "No two flagged nodes are connected.",
        "selected": node,
    }
    _paged(snapshot, "groups", len(snapshot.groups), partial(_group_rows, snapshot), data, 3.5)


def scores(snapshot: Snapshot, node: str | None) -> None:
    values = snapshot.result.values
    flagged = np.intersect1d(snapshot.flagged_positions, snapshot.order)
    bins = score_histogram(values[snapshot.order], values[flagged])

    def place(score: Any) -> Any:  # Plotly's own log axis draws bars of uneven width
        return np.log(np.clip(score, bins.edges[0], bins.edges[-1]))

    edges, ranges = place(bins.edges), [f"{low:.3g} to {high:.3g}" for low, high in pairwise(bins.edges)]
    figure = blank(380, "Score (log scale)", "Nodes", barmode="stack", bargap=0.08)
    for name, heights, colour in [
        ("Not flagged", bins.counts - bins.flagged, GREY),
        ("Flagged", bins.flagged, RED),
    ]:
        figure.add_bar(x=(edges[:-1] + edges[1:]) / 2, y=heights, name=name, marker_color=colour)
    figure.update_traces(customdata=ranges, hovertemplate="%{y:,} with a score of about %{customdata}")
    ticks = np.unique([float(f"{edge:.2g}") for edge in bins.edges[2::9]])
    figure.update_xaxes(tickvals=np.log(ticks), ticktext=[f"{tick:g}" for tick in ticks])
    if bins.counts.max() > 50:
        figure.update_yaxes(type="log", dtick=1, title="Nodes (log scale)")
    if (cut := snapshot.cut_score) is not None:
        figure.add_vline(place(cut), line={"dash": "dash", "color": RED, "width": 1.5}, annotation_text="cut")
    if node is not None:
        mark = {"annotation_text": "this node", "annotation_position": "left"}
        figure.add_vline(place(snapshot.result.scores[node]), line={"color": BLUE, "width": 1.5}, **mark)
    chart(figure, "scores", title="How the scores are spread")
    st.caption("Most nodes score low; a gap or a long tail on the right is a natural place for the cut.")
    st.caption(f"The cut is {snapshot.settings.cut}. Change it under **Flagged**, above.")


def log(snapshot: Snapshot, node: str | None) -> None:
    entries = snapshot.verdicts.log[::-1][["node", "action", "verdict", "note", "time"]]
    if entries.empty:
        st.caption("Each mark, verdict, note and undo is listed here, with its time.")
        return
    time = st.column_config.DatetimeColumn("Time", format="MMM D, HH:mm", timezone=st.context.timezone)
    shown = entries.replace({"verdict": {"": "none"}}).rename(columns=str.title)
    st.dataframe(shown, hide_index=True, height=480, row_height=30, column_config={"Time": time})


def _paged(
    snapshot: Snapshot,
    key: str,
    count: int,
    rows: Callable[[slice], Rows],
    data: dict[str, Any],
    rems_above: float,
) -> None:
    place, pages = st.container(), -(-count // PAGE)
    number = st.pagination(pages, key=f"{key}_page", max_visible_pages=5) if pages > 1 else 1
    height = f"calc({PANEL_HEIGHT} - {rems_above + 2.5 * (pages > 1)}rem)"
    with place:
        shown = rows(slice((number - 1) * PAGE, number * PAGE))
        mount("ranking", key, snapshot, data | {"rows": shown, "height": height})


def _group_rows(snapshot: Snapshot, page: slice) -> Rows:
    shown, verdict_of = snapshot.groups[page], snapshot.verdicts.table["verdict"].to_dict()
    rows = _rows(snapshot, np.array([group[0] for group in shown], int))
    for number, (group, row) in enumerate(zip(shown, rows, strict=True), page.start + 1):
        members = snapshot.graph.ids[group].tolist()
        verdicts = {verdict_of.get(member, "") for member in members}
        row.update(
            item={"what": "group", "nodes": members},
            title=f"Group {number} · {len(members):,} nodes",
            detail=", ".join(members[:5]),
            verdict=verdicts.pop() if len(verdicts) == 1 else "",
        )
    return rows


def _rows(snapshot: Snapshot, positions: np.ndarray) -> Rows:
    result, verdicts = snapshot.result, snapshot.verdicts
    table = result.table(positions)
    flagged = np.isin(positions, snapshot.flagged_positions)
    tags = {
        "new": set(snapshot.newly_flagged),
        "looks anomalous": set(result.doubtful),
        "suggested normal": set(snapshot.suggestions),
        "provisional": set(snapshot.candidates),
    }
    columns = (
        display_names(snapshot.graph, positions),
        table["node"],
        table["rank"],
        table["percentile"],
        table["score"],
        heat_of(snapshot, positions),
        flagged,
    )
    return [
        {
            "item": {"nodes": [node]},
            "title": node,
            "detail": " · ".join(filter(None, [name, *(tag for tag in tags if node in tags[tag]), note])),
            "rank": f"{rank:,}",
            "percentile": percentile_text(percentile),
            "score": f"{score:.4g}",
            "bar": float(heat),
            "flagged": bool(is_flagged),
            "verdict": verdict,
        }
        for name, node, rank, percentile, score, heat, is_flagged, verdict, note in zip(
            *columns, verdicts.of(table.index), verdicts.notes(table.index), strict=True
        )
    ]
