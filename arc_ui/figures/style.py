"""What all figures share. The colours are chosen to read on both the light and the dark theme."""

from collections.abc import Callable, Iterable
from typing import Any

import plotly.graph_objects as go

from arc_ui.figures.labels import distinct_labels
from arc_ui.text import plotly_text

NameOf = Callable[[str], str]  # a node's display name, or nothing

BLUE, RED, GREEN, ORANGE, VIOLET, GREY = "#4a78e0", "#e5444f", "#17a684", "#ec8f1e", "#9467d8", "#8792a6"
FAINT = "rgba(135,146,166,0.10)"
SEQUENTIAL = [(0, FAINT), (0.05, "rgba(74,120,224,0.12)"), (1, BLUE)]
WARM = [(0, FAINT), (0.05, "rgba(229,68,79,0.10)"), (1, RED)]
DIVERGING = [(0, BLUE), (0.48, "rgba(74,120,224,0.08)"), (0.52, "rgba(229,68,79,0.08)"), (1, RED)]
DETECTOR_COLOURS = {"ARC+": BLUE, "ARC": ORANGE, "LP-GAD": VIOLET}
UNDIMMED = {"marker": {"opacity": 1}}  # Plotly would fade all but the clicked point


def blank(height: int, x: str | None = None, y: str | None = None, **layout: Any) -> go.Figure:
    axis = {"automargin": True, "fixedrange": True, "title": {"font": {"size": 12}, "standoff": 14}}
    figure = go.Figure(
        layout={
            "height": height,
            "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
            "xaxis": axis,
            "yaxis": axis,
            "hovermode": "closest",
            "hoverlabel": {"align": "left"},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        }
    )
    return figure.update_layout(xaxis_title_text=x, yaxis_title_text=y, **layout)


def ticks(texts: Iterable[object], room: int = 22) -> list[str]:
    return [plotly_text(label) for label in distinct_labels(texts, room)]


def unnamed(node: str) -> str:
    return ""


def node_title(node: str, name_of: NameOf) -> str:
    """The first line of a hover label."""
    return f"<b>{plotly_text(node)}</b> {plotly_text(name_of(node))}".rstrip()


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
