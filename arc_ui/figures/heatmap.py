"""A heatmap whose rows are nodes in headed groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from arc_ui.figures.style import ORANGE, NameOf, blank, node_title, ticks, unnamed
from arc_ui.text import plotly_text

ROW_HEIGHT = 15


@dataclass(frozen=True)
class Shading:
    colours: Sequence[tuple[float, str]]
    hover: str  # with {column} and {value}
    ticks: str  # a d3 format for the colour bar
    limits: tuple[float, float] | None = None  # by default from 0 to the largest value


def node_heatmap(
    blocks: dict[str, pd.DataFrame],
    shading: Shading,
    x_title: str,
    *,
    selected: str | None = None,
    name_of: NameOf = unnamed,
    sections: Sequence[str] | None = None,
    tick_step: int = 1,
    tick_angle: int = -45,
) -> go.Figure:
    """`sections` names the heading of each column. Axes count places, so no id is ever read as a number."""
    table = pd.concat(blocks)
    nodes, columns = table.index.get_level_values(1), table.columns.get_level_values(-1)
    ys, row_headings = _places(table.index.get_level_values(0), gap=2)
    xs, column_headings = _places([""] * len(columns) if sections is None else sections, gap=1)
    cells = np.full((ys[-1] + 1, xs[-1] + 1), np.nan)
    cells[np.ix_(ys, xs)] = table
    low, high = shading.limits or (0, max(np.nanmax(cells), 1e-9))

    titles = [node_title(node, name_of) for node in nodes]
    figure = blank(max(ROW_HEIGHT * len(cells) + 130, 280), x_title, showlegend=False, margin_b=90)
    figure.add_heatmap(
        z=cells,
        zmin=low,
        zmax=high,
        colorscale=shading.colours,
        colorbar={"thickness": 8, "len": 150, "lenmode": "pixels", "tickformat": shading.ticks, "nticks": 5},
        xgap=1,
        ygap=1,
        hoverinfo="skip",
    )
    # Cells of a heatmap cannot be selected, so an unseen point lies on each.
    figure.add_scatter(
        x=np.tile(xs, len(ys)),
        y=np.repeat(ys, len(xs)),
        mode="markers",
        marker={"color": "rgba(0,0,0,0)", "size": 4},
        customdata=[[node] for node in nodes for _ in xs],
        hovertext=[
            f"{title}<br>{shading.hover.format(column=plotly_text(column), value=value)}"
            for title, values in zip(titles, table.to_numpy(), strict=True)
            for column, value in zip(columns, values, strict=True)
        ],
        hoverinfo="text",
    )
    for heading, (first, _) in row_headings.items():
        figure.add_annotation(x=-0.5, y=first - 1.1, text=f"<b>{heading}</b>", xanchor="left")
    for heading, (first, last) in column_headings.items():
        if heading:
            figure.add_annotation(x=(first + last) / 2, y=1, yref="paper", text=heading, yanchor="bottom")
    for y in ys[nodes == selected]:
        figure.add_shape(x0=-0.5, x1=xs[-1] + 0.5, y0=y - 0.5, y1=y + 0.5, line={"color": ORANGE, "width": 2})
    bare = {"showgrid": False, "zeroline": False, "tickfont": {"size": 11}}
    figure.update_xaxes(
        bare,
        tickvals=xs[::tick_step],
        ticktext=ticks(columns[::tick_step], 20),
        tickangle=tick_angle,
        range=[-0.55, xs[-1] + 0.55],
    )
    figure.update_yaxes(bare, tickvals=ys, ticktext=ticks(nodes), range=[ys[-1] + 0.6, -1.8])
    return figure.update_annotations(showarrow=False, font_size=12).update_layout(hoverdistance=80)


def _places(headings: Sequence[str], gap: int) -> tuple[np.ndarray, dict[str, tuple[int, int]]]:
    """A place for each item, with a gap between headings; and each heading's first and last place."""
    codes, names = pd.Index(headings).factorize()
    places = np.arange(len(codes)) + gap * codes
    return places, {name: tuple(places[codes == code][[0, -1]]) for code, name in enumerate(names)}
