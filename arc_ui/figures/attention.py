"""Figures of the Attention page."""

from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from arc_core.inspection.attention import OTHERS, AttentionMap, Plane
from arc_core.inspection.queries import MOST_ANOMALOUS, SELECTED, TYPICAL
from arc_ui.figures.heatmap import Shading, node_heatmap
from arc_ui.figures.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    RED,
    SEQUENTIAL,
    UNDIMMED,
    NameOf,
    blank,
    node_title,
    translucent,
    unnamed,
)

WEIGHTS = Shading(SEQUENTIAL, "gives {value:.0%} of its attention to {column}", ".0%")
COLOURS = {MOST_ANOMALOUS: RED, TYPICAL: BLUE, SELECTED: GREY}
CROWD = 40  # more examples than this step back, or they would hide the arrows


def attention_heatmap(
    shown: AttentionMap, examples: str, selected: str | None = None, name_of: NameOf = unnamed
) -> go.Figure:
    """`examples` is what they are called."""
    weights, count = pd.concat(shown.blocks), len(shown.kinds)
    sections = [f"Kind {kind}" if shown.kinds.nunique() > 1 else " " for kind in shown.kinds]
    sections += [""] * (weights.shape[1] - count)
    shading = replace(
        WEIGHTS, limits=(0, weights.iloc[:, :count].max(axis=None))
    )  # the sum would outshine them
    return node_heatmap(
        shown.blocks, shading, examples, selected=selected, name_of=name_of, sections=sections, tick_angle=-90
    )


def views_heatmap(
    blocks: dict[str, pd.DataFrame], examples: str, selected: str | None, name_of: NameOf
) -> go.Figure:
    weights = pd.concat(blocks)
    views = [view.capitalize() for view, _ in weights.columns]
    # On a scale up to the largest weight, one sharp view would leave the others blank.
    shading = replace(
        WEIGHTS, limits=(0, np.quantile(weights.drop(columns=OTHERS, level=1, errors="ignore"), 0.98))
    )
    return node_heatmap(
        blocks, shading, examples, selected=selected, name_of=name_of, sections=views, tick_angle=-90
    )


def drift_figure(plane: Plane, examples: str, selected: str | None, name_of: NameOf = unnamed) -> go.Figure:
    figure = blank(530, f"The two main directions, which show {plane.kept:.0%} of the spread")
    square = {"color": GREEN, "size": 11, "symbol": "square"}
    if len(plane.examples) > CROWD:
        square |= {"color": translucent(GREEN, 0.4), "size": 6}
    hover = [node_title(node, name_of) for node in plane.examples.index]
    _add_nodes(figure, plane.examples, examples, hover, square)
    for name, nodes in plane.groups.items():
        _add_arrows(figure, nodes, name)
    for name, nodes in plane.groups.items():
        hover = [
            f"{node_title(node, name_of)}<br>Drift {drift:.3g}" for node, drift in nodes["drift"].items()
        ]
        _add_nodes(figure, nodes, name, hover, {"color": COLOURS[name], "size": 9})
    points = pd.concat([plane.examples, *plane.groups.values()])
    ringed = points[points.index == selected]
    ring = {"symbol": "circle-open", "size": 20, "color": ORANGE, "line": {"width": 2.5}}
    figure.add_scatter(
        x=ringed["x"], y=ringed["y"], mode="markers", marker=ring, hoverinfo="skip", showlegend=False
    )
    bare = {"showticklabels": False, "showgrid": False, "zeroline": False, "fixedrange": False}
    return figure.update_xaxes(bare).update_yaxes(bare, scaleanchor="x")


def _add_nodes(figure: go.Figure, nodes: pd.DataFrame, name: str, hover: list[str], marker: dict) -> None:
    figure.add_scatter(
        x=nodes["x"],
        y=nodes["y"],
        name=name,
        legendgroup=name,
        mode="markers",
        marker=marker,
        unselected=UNDIMMED,
        customdata=[[node] for node in nodes.index],
        hovertext=hover,
        hoverinfo="text",
    )


def _add_arrows(figure: go.Figure, nodes: pd.DataFrame, name: str) -> None:
    pale = translucent(COLOURS[name], 0.4)
    shared = {"legendgroup": name, "showlegend": False, "hoverinfo": "skip", "unselected": UNDIMMED}
    x, y = (
        [place for pair in zip(nodes[axis], nodes[f"rebuilt_{axis}"], strict=True) for place in (*pair, None)]
        for axis in "xy"
    )
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 8, 0] * len(nodes), "standoff": 4}
    figure.add_scatter(
        x=x,
        y=y,
        mode="lines+markers",
        line={"color": pale, "width": 1},
        marker=heads | {"color": pale, "opacity": 1, "line": {"width": 0}},
        **shared,
    )
    figure.add_scatter(
        x=nodes["rebuilt_x"],
        y=nodes["rebuilt_y"],
        mode="markers",
        marker={"color": pale, "size": 7},
        **shared,
    )
