"""What surrounds a figure or table: its heading, the sentence on how to read it, and what a click does."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.settings import LP_GAD
from arc_ui.controls import kind_picker
from arc_ui.session import select, selected_node
from arc_ui.shell import page
from arc_ui.text import counted, literal


def page_header(snapshot: Snapshot, title: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False, width="content")
        st.caption(f"{literal(snapshot.settings.name)} · {_basis(snapshot)}")
        if node := selected_node(snapshot):
            rank = snapshot.result.ranks[node]
            label = f"{literal(node)} · rank {rank:,}"
            st.page_link(page("explore"), label=label, icon=":material/my_location:", help="Open in Explore")
        kind_picker(snapshot)


def heading(title: str, how_to_read: str, terms: str | None = None) -> None:
    """`terms` says the same in the papers' words."""
    with st.container(gap=None):
        st.subheader(title, anchor=False, help=terms)
        st.caption(how_to_read)


def chart(figure: go.Figure, key: str, on_pick: Callable[[Any], None] | None = None) -> None:
    """`on_pick` is given the custom data of a clicked point."""

    def pick() -> None:
        points = [point for point in st.session_state[key].selection.points if "customdata" in point]
        if points and on_pick:
            on_pick(points[0]["customdata"][0])

    zoomable = not figure.layout.xaxis.fixedrange
    config = {
        "displaylogo": False,
        "displayModeBar": True,
        "modeBarButtons": [["toImage", *(["zoomIn2d", "autoScale2d"] if zoomable else [])]],
        "toImageButtonOptions": {"filename": key, "scale": 2},
    }
    if on_pick:
        st.plotly_chart(figure, key=key, config=config, on_select=pick, selection_mode="points")
    else:
        st.plotly_chart(figure, key=key, config=config)


def node_table(snapshot: Snapshot, table: pd.DataFrame, key: str, **options: Any) -> None:
    """A table with a column `node`. Choosing a row selects its node."""

    def pick() -> None:
        chosen = st.session_state[key]["selection"]
        rows = [row for row, _ in chosen["cells"]] or chosen["rows"]
        select(nodes[rows[0]] if rows else None)

    node, nodes = selected_node(snapshot), table["node"].tolist()
    rows = [row for row, other in enumerate(nodes) if other == node]
    st.session_state[key] = {"selection": {"rows": rows, "cells": []}}
    modes: Any = ["single-row", "single-cell"]
    st.dataframe(
        table, key=key, hide_index=True, on_select=pick, selection_mode=modes, placeholder="", **options
    )


def _basis(snapshot: Snapshot) -> str:
    result = snapshot.result
    examples = (
        "suggested normal examples"
        if result.suggested
        else counted(len(result.marks.normal), "normal example")
    )
    basis = f"{result.detector} with {examples}"
    if snapshot.basis.outdated:
        return f"{basis} · :orange[trained before your latest changes]"
    if snapshot.settings.detector == LP_GAD != snapshot.basis.method:
        return f"{basis}, until LP-GAD has been trained"
    return basis
