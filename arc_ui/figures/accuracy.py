"""Figures that need labels."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from arc_core.inspection.accuracy import Assessment
from arc_ui.figures.style import BLUE, DETECTOR_COLOURS, GREY, blank

CHANCE = {"color": GREY, "dash": "dot", "width": 1}
PERCENT = {"range": [-2, 102], "ticksuffix": "%", "showgrid": True, "zeroline": False}


def roc_figure(assessed: dict[str, Assessment]) -> go.Figure:
    figure = _percent_square("Normal ones flagged", "Anomalies found")
    figure.add_shape(type="line", x0=0, y0=0, x1=100, y1=100, line=CHANCE)
    for title, found in assessed.items():
        _add_curve(figure, title, found.roc, (found.false_alarm_rate, found.recall), "linear")
    return figure


def precision_recall_figure(assessed: dict[str, Assessment]) -> go.Figure:
    figure = _percent_square("Anomalies found", "Flags that are right")
    figure.add_hline(next(iter(assessed.values())).base_rate, line=CHANCE)
    for title, found in assessed.items():
        _add_curve(figure, title, found.precision_recall, (found.recall, found.precision), "vh")
    return figure


def context_size_figure(trials: dict[str, pd.DataFrame], metric: str) -> go.Figure:
    figure = blank(300, "Number of normal examples", f"{metric.upper()}, %", showlegend=True)
    for title, found in trials.items():
        by_size = found.groupby("size")[metric]
        means = by_size.mean()
        figure.add_scatter(
            x=means.index,
            y=means,
            error_y={"array": by_size.std(ddof=0), "thickness": 1, "width": 3},
            name=title,
            mode="lines+markers",
            line_color=DETECTOR_COLOURS[title],
            hovertemplate="%{x} examples: %{y:.1f}%",
        )
    return figure.update_xaxes(type="log", tickvals=means.index)


def fifths_figure(trials: pd.DataFrame) -> go.Figure:
    by_fifth = trials.groupby("fifth", sort=False)["auroc"]
    means = by_fifth.mean()
    figure = blank(340, "Fifth of the features, the least smooth first", "AUROC, %")
    figure.add_bar(
        x=means.index,
        y=means,
        error_y={"array": by_fifth.std(ddof=0), "thickness": 1, "color": GREY},
        marker_color=BLUE,
        hovertemplate="%{x}: %{y:.1f}%<extra></extra>",
    )
    figure.add_hline(50, line=CHANCE)
    return figure.update_xaxes(type="category").update_yaxes(range=[0, 100])


def _percent_square(x: str, y: str) -> go.Figure:
    return blank(340, x, y, showlegend=True).update_xaxes(PERCENT).update_yaxes(PERCENT)


def _add_curve(
    figure: go.Figure, title: str, points: np.ndarray, cut: tuple[float, float | None], shape: str
) -> None:
    colour, axes = DETECTOR_COLOURS[title], figure.layout
    hover = f"{axes.xaxis.title.text}: %{{x:.1f}}%<br>{axes.yaxis.title.text}: %{{y:.1f}}%"
    shared = {"name": title, "legendgroup": title}
    line = {"color": colour, "shape": shape}
    figure.add_scatter(x=points[:, 0], y=points[:, 1], mode="lines", line=line, hovertemplate=hover, **shared)
    figure.add_scatter(
        x=[cut[0]],
        y=[cut[1]],
        mode="markers",
        marker={"color": colour, "size": 11},
        hovertemplate=f"<b>At the cut</b><br>{hover}",
        showlegend=False,
        **shared,
    )
