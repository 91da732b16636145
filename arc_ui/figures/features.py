"""Figures of the Features page."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from arc_ui.figures.heatmap import Shading, node_heatmap
from arc_ui.figures.style import BLUE, DIVERGING, ORANGE, RED, UNDIMMED, WARM, NameOf, blank, ticks
from arc_ui.text import plotly_text

SOURCES = {"episodes": "Rows over time"}  # where the engine's name says too little
VALUES = Shading(DIVERGING, "Feature {column}: {value:+.1f} standard deviations", "d", (-4, 4))
EVIDENCE = Shading(WARM, "{column} adds {value:.2f} to the score", ",.3~r")


def smoothness_bars(smoothness: pd.Series, main_inputs: pd.Series, chosen: int) -> go.Figure:
    figure = blank(230, "Aligned feature, the least smooth first", "Smoothness s<sub>k</sub>")
    figure.add_bar(
        x=smoothness.index,
        y=smoothness,
        marker_color=np.where(smoothness.index == chosen, ORANGE, BLUE).tolist(),
        unselected=UNDIMMED,
        customdata=[[number] for number in smoothness.index],
        hovertext=[
            f"<b>Feature {number}</b><br>Smoothness {value:.3g}<br>Mostly {plotly_text(main_inputs[number])}"
            for number, value in smoothness.items()
        ],
        hoverinfo="text",
    )
    return figure.update_xaxes(tick0=1, dtick=_tick_step(len(smoothness)))


def value_heatmap(blocks: dict[str, pd.DataFrame], selected: str | None, name_of: NameOf) -> go.Figure:
    step = _tick_step(next(iter(blocks.values())).shape[1])
    title = "Aligned feature, the least smooth first"
    return node_heatmap(
        blocks, VALUES, title, selected=selected, name_of=name_of, tick_step=step, tick_angle=0
    )


def evidence_heatmap(blocks: dict[str, pd.DataFrame], selected: str | None, name_of: NameOf) -> go.Figure:
    named = {
        name: block.rename(columns=lambda source: SOURCES.get(source, source.capitalize()))
        for name, block in blocks.items()
    }
    return node_heatmap(named, EVIDENCE, "", selected=selected, name_of=name_of)


def makeup_bars(weights: pd.Series) -> go.Figure:
    return _named_bars(weights, "Weight in the feature", np.where(weights > 0, RED, BLUE).tolist())


def column_bars(smoothness: pd.Series) -> go.Figure:
    """The axis is on top, since a long list scrolls."""
    return _named_bars(smoothness, "Smoothness s<sub>k</sub>", BLUE).update_xaxes(side="top")


def _named_bars(values: pd.Series, title: str, colour: str | list[str]) -> go.Figure:
    places = np.arange(len(values))
    figure = blank(22 * len(values) + 90, title)
    figure.add_bar(
        x=values,
        y=places,
        orientation="h",
        marker_color=colour,
        hovertext=[f"{plotly_text(name)}<br>{value:.3g}" for name, value in values.items()],
        hoverinfo="text",
    )
    names = ticks(values.index, 48)
    figure.update_yaxes(tickvals=places, ticktext=names, autorange="reversed", zeroline=False, showgrid=False)
    return figure.update_xaxes(showgrid=True)


def _tick_step(count: int) -> int:
    return 1 + count // 25
