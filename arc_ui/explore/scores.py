"""The spread of the nodes' scores, with the cut."""

from itertools import pairwise
from typing import Any

import numpy as np
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.investigate.histogram import score_histogram
from arc_ui.analysis.frame import chart
from arc_ui.figures.style import BLUE, GREY, RED, blank


def scores(snapshot: Snapshot, node: str | None) -> None:
    values = snapshot.result.values
    flagged = np.intersect1d(snapshot.flagged_positions, snapshot.order)
    bins = score_histogram(values[snapshot.order], values[flagged], bars=60)

    def place(score: Any) -> Any:  # Plotly's own log axis draws bars of uneven width
        return np.log(np.clip(score, bins.edges[0], bins.edges[-1]))

    edges, ranges = place(bins.edges), [f"{low:.3g} to {high:.3g}" for low, high in pairwise(bins.edges)]
    figure = blank(240, "Score (log scale)", "Nodes", barmode="stack", bargap=0.08)
    for name, heights, colour in [
        ("Not flagged", bins.counts - bins.flagged, GREY),
        ("Flagged", bins.flagged, RED),
    ]:
        figure.add_bar(x=(edges[:-1] + edges[1:]) / 2, y=heights, name=name, marker_color=colour)
    figure.update_traces(customdata=ranges, hovertemplate="%{y:,} with a score of about %{customdata}")
    ticks = np.unique([float(f"{edge:.2g}") for edge in bins.edges[3::13]])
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
