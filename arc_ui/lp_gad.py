"""LP-GAD's own four views of a finished run."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.settings import LP_GAD
from arc_core.inspection.queries import EXAMPLES, FLAGGED, SUGGESTED
from arc_ui.analysis.frame import chart, heading
from arc_ui.figures.style import FAINT, GREEN, GREY, ORANGE, RED, UNDIMMED, VIOLET, blank, translucent
from arc_ui.session import select, selected_node
from arc_ui.text import plotly_text

if TYPE_CHECKING:
    from arc_core.nn.lp_gad_training import Record

LOW, HIGH = 240, 380
OTHER, ANOMALOUS, PROVISIONAL = "Other nodes", "Marked anomalous", "Provisional"
MARKERS = {  # in the order of drawing
    OTHER: {"color": translucent(GREY, 0.45), "size": 5},
    FLAGGED: {"color": translucent(RED, 0.6), "size": 6},
    SUGGESTED: {"color": GREEN, "size": 8, "symbol": "square-open"},
    EXAMPLES: {"color": GREEN, "size": 8, "symbol": "square"},
    ANOMALOUS: {"color": RED, "size": 11, "symbol": "diamond"},
    PROVISIONAL: {"color": RED, "size": 11, "symbol": "diamond-open", "line": {"width": 2}},
}
DOTTED = {"color": GREY, "width": 1, "dash": "dot"}


def training_views(snapshot: Snapshot) -> None:
    """Shows nothing unless the ranking is LP-GAD's."""
    if snapshot.basis.method != LP_GAD:
        return
    from arc_core.detectors.lp_gad import TrainedResult

    assert isinstance(snapshot.result, TrainedResult)
    if (record := snapshot.result.training.get(snapshot.kind)) is None:
        st.info("All these nodes are normal examples, so LP-GAD had nothing to learn. Unmark some.")
        return
    roles, node = _roles(snapshot, record), selected_node(snapshot)
    left, right = st.columns(2, gap="large")
    with left:
        heading(
            "How far LP-GAD lets marks reach",
            "The taller a bar, the more a node heeds marks that many links away; 0 stands for heeding none.",
            "The gate's weight for each diffusion order (Eq. 2), averaged over nodes that a mark reaches.",
        )
        chart(hop_bars(record), "lp-gad-hops")
    with right:
        heading(
            "How well its two parts agree",
            "Where the line is low, guessed labels and network disagree, so the prototypes get more say.",
            "Gamma (Eq. 7): the Jaccard index of the anomalies in the pseudo-labels and in the target "
            "network's predictions, on each epoch's sample of nodes.",
        )
        chart(gamma_line(record), "lp-gad-gamma")
    sample = " Marks, top scores and a sample of the rest are shown. Click a node to select it."
    left, right = st.columns(2, gap="large")
    with left:
        heading(
            "Suspect by links, or by features",
            "Nodes to the right lie near anomalous examples in the graph; nodes at the top resemble them.",
            "Structural (Eq. 1) against attribute (Eq. 4) pseudo-labels, before marks are clamped." + sample,
        )
        chart(label_scatter(record, roles, node), "lp-gad-labels", select)
    with right:
        heading(
            "Nodes around the two prototypes",
            "Stars are the average normal and anomalous example; above the line, the anomalous is nearer.",
            "The cosine between a node's embedding in the target network and each prototype (Eq. 6)."
            + sample,
        )
        chart(prototype_scatter(record, roles, node), "lp-gad-prototypes", select)


def hop_bars(record: Record) -> go.Figure:
    figure = blank(LOW, "Links away", "Weight", yaxis_tickformat=".0%", xaxis_dtick=1)
    return figure.add_bar(
        x=np.arange(len(record.hop_weights)),
        y=record.hop_weights,
        width=0.6,
        marker_color=VIOLET,
        hovertemplate="%{x} links away: %{y:.0%}<extra></extra>",
    )


def gamma_line(record: Record) -> go.Figure:
    figure = blank(LOW, "Epoch", "Agreement", yaxis_tickformat=".0%", yaxis_range=[0, 1.04])
    figure.add_scatter(
        x=np.arange(len(record.gammas)) + 1,
        y=record.gammas,
        mode="lines",
        line_color=VIOLET,
        hovertemplate="Epoch %{x}: %{y:.0%}<extra></extra>",
    )
    return figure.add_vrect(
        1,
        record.warm_up + 1,
        fillcolor=FAINT,
        line_width=0,
        annotation_text="Warm-up, on the examples alone",
        annotation_position="bottom left",
    )


def label_scatter(record: Record, roles: pd.Series, selected: str | None) -> go.Figure:
    figure = blank(HIGH, "Anomalous by its links", "Anomalous by its features")
    figure.add_vline(0.5, line=DOTTED).add_hline(0.5, line=DOTTED)
    _add_nodes(figure, record.structural, record.attribute, roles, selected)
    shares = {"tickformat": ".0%", "range": [-0.03, 1.03], "zeroline": False}
    return figure.update_xaxes(shares).update_yaxes(shares)


def prototype_scatter(record: Record, roles: pd.Series, selected: str | None) -> go.Figure:
    figure = blank(HIGH, "Likeness to the normal prototype", "Likeness to the anomalous prototype")
    between = record.between_prototypes
    least = min(float(record.similarities.min()), between)
    figure.add_shape(type="line", x0=least, y0=least, x1=1, y1=1, line=DOTTED)
    _add_nodes(figure, record.similarities[:, 0], record.similarities[:, 1], roles, selected)
    return figure.add_scatter(
        x=[1, between],
        y=[between, 1],
        mode="markers",
        marker={"symbol": "star", "size": 22, "color": [GREEN, RED], "line": {"color": "white", "width": 1}},
        unselected=UNDIMMED,
        hovertext=["Normal prototype", "Anomalous prototype"],
        hoverinfo="text",
        showlegend=False,
    )


def _roles(snapshot: Snapshot, record: Record) -> pd.Series:
    """Each recorded node's part in the run, indexed by its id."""
    roles = pd.Series(OTHER, snapshot.graph.ids[record.rows])
    for role, nodes in [
        (FLAGGED, snapshot.flagged.index),
        (SUGGESTED, snapshot.suggestions),
        (EXAMPLES, snapshot.basis.examples),
        (ANOMALOUS, snapshot.basis.anomalous),
        (PROVISIONAL, snapshot.basis.provisional),
    ]:
        roles[roles.index.isin(nodes)] = role
    return roles


def _add_nodes(
    figure: go.Figure, x: np.ndarray, y: np.ndarray, roles: pd.Series, selected: str | None
) -> None:
    for role, marker in MARKERS.items():
        if (shown := (roles == role).to_numpy()).any():
            figure.add_scatter(
                x=x[shown],
                y=y[shown],
                name=role,
                mode="markers",
                marker=marker,
                unselected=UNDIMMED,
                customdata=[[node] for node in roles.index[shown]],
                hovertext=[f"<b>{plotly_text(node)}</b>" for node in roles.index[shown]],
                hoverinfo="text",
            )
    ringed = roles.index == selected
    ring = {"symbol": "circle-open", "size": 20, "color": ORANGE, "line": {"width": 2.5}}
    figure.add_scatter(
        x=x[ringed], y=y[ringed], mode="markers", marker=ring, hoverinfo="skip", showlegend=False
    )
