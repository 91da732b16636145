"""The middle column: the ranking, the groups, the spread of the scores, and the log of verdicts."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from arc_core.cases import Findings
from arc_ui.analysis.frame import chart
from arc_ui.component import mount
from arc_ui.explore import PANEL_HEIGHT
from arc_ui.explore.filters import filter_picker
from arc_ui.explore.tabs import tabs
from arc_ui.figures.style import BLUE, GREY, RED, blank
from arc_ui.text import counted, percentile_text

Rows = list[dict[str, Any]]  # as static/ranking.js draws them

PAGE = 100


def lists(findings: Findings, node: str | None) -> None:
    tabs({"Ranking": ranking, "Groups": groups, "Scores": scores, "Log": log}, "lists_tab", findings, node)


def ranking(findings: Findings, node: str | None) -> None:
    positions = filter_picker(findings).apply(findings)
    data = {
        "heading": counted(len(positions), "node") + (", none flagged" if findings.flagged.empty else ""),
        "empty": "No node passes these filters.",
        "selected": node,
    }
    _paged(findings, "ranking", len(positions), lambda page: _rows(findings, positions[page]), data, 6.5)


def groups(findings: Findings, node: str | None) -> None:
    data = {
        "heading": "Connected flagged nodes",
        "empty": "No two flagged nodes are connected.",
        "selected": node,
    }
    _paged(findings, "groups", len(findings.groups), partial(_group_rows, findings), data, 3.5)


def scores(findings: Findings, node: str | None) -> None:
    values = findings.result.values
    counts, edges = np.histogram(values[findings.order], bins=40)
    flagged = np.histogram(values[findings.flagged_positions], edges)[0]
    figure = blank(380, "Score", "Nodes", barmode="stack", bargap=0.08)
    for name, heights, colour in [
        ("Not flagged", counts - flagged, GREY),
        ("Flagged", flagged, RED),
    ]:
        figure.add_bar(x=(edges[:-1] + edges[1:]) / 2, y=heights, name=name, marker_color=colour)
    if counts.max() > 50:
        figure.update_yaxes(type="log", dtick=1, title="Nodes (log scale)")
    if (cut := findings.cut_score) is not None:
        figure.add_vline(cut, line={"dash": "dash", "color": RED, "width": 1.5}, annotation_text="cut")
    if node is not None:
        mark = {"annotation_text": "this node", "annotation_position": "left"}
        figure.add_vline(findings.result.scores[node], line={"color": BLUE, "width": 1.5}, **mark)
    chart(figure, "scores")
    st.caption("Most nodes score low; a gap or a long tail on the right is a natural place for the cut.")
    st.caption(f"The cut is {findings.settings.cut}. Change it under **Flagged**, above.")


def log(findings: Findings, node: str | None) -> None:
    entries = findings.verdicts.log[::-1][["node", "verdict", "note", "time"]]
    if entries.empty:
        st.caption("Each mark, verdict and note is listed here, with its time.")
        return
    time = st.column_config.DatetimeColumn("Time", format="MMM D, HH:mm", timezone=st.context.timezone)
    shown = entries.replace({"verdict": {"": "none"}}).rename(columns=str.title)
    st.dataframe(shown, hide_index=True, height=560, row_height=30, column_config={"Time": time})


def _paged(
    findings: Findings,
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
        mount("ranking", key, findings, data | {"rows": shown, "height": height})


def _group_rows(findings: Findings, page: slice) -> Rows:
    shown, verdict_of = findings.groups[page], findings.verdicts.table["verdict"].to_dict()
    rows = _rows(findings, np.array([group[0] for group in shown], int))
    for number, (group, row) in enumerate(zip(shown, rows, strict=True), page.start + 1):
        members = findings.graph.ids[group].tolist()
        verdicts = {verdict_of.get(member, "") for member in members}
        row.update(
            nodes=members,
            title=f"Group {number} · {len(members):,} nodes",
            detail=", ".join(members[:5]),
            verdict=verdicts.pop() if len(verdicts) == 1 else "",
        )
    return rows


def _rows(findings: Findings, positions: np.ndarray) -> Rows:
    result, verdicts = findings.result, findings.verdicts
    table = result.table(positions)
    flagged = np.isin(positions, findings.flagged_positions)
    tags = {
        "new": set(findings.newly_flagged),
        "looks anomalous": set(result.doubtful),
        "suggested normal": set(findings.suggestions),
        "provisional": set(findings.candidates),
    }
    columns = (
        table["node"],
        table["rank"],
        table["percentile"],
        table["score"],
        findings.heat(positions),
        flagged,
    )
    return [
        {
            "nodes": [node],
            "title": node,
            "detail": " · ".join([tag for tag, nodes in tags.items() if node in nodes] + [note] * bool(note)),
            "rank": f"{rank:,}",
            "percentile": percentile_text(percentile),
            "score": f"{score:.4g}",
            "bar": float(heat),
            "flagged": bool(is_flagged),
            "verdict": verdict,
        }
        for node, rank, percentile, score, heat, is_flagged, verdict, note in zip(
            *columns, verdicts.of(table.index), verdicts.notes(table.index), strict=True
        )
    ]
