"""What surrounds a figure or table: its heading, the sentence on how to read it, and what a click does."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.flags import cut_in_words
from arc_core.investigate.names import display_names
from arc_ui import workspaces
from arc_ui.analysis.studies import watch
from arc_ui.browser_part import browser_part
from arc_ui.controls import kind_picker
from arc_ui.figures.style import NameOf
from arc_ui.session import select, selected_node
from arc_ui.shell import page
from arc_ui.text import literal

CHARACTER = 8  # pixels in a table, at most


def page_header(snapshot: Snapshot, title: str) -> None:
    """The title, and under it what everything on the page is made from."""
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.title(title, anchor=False, width="stretch")
            if node := selected_node(snapshot):
                label = f"{literal(node)} · rank {snapshot.result.ranks[node]:,}"
                st.page_link(
                    page("explore"), label=label, icon=":material/my_location:", help="Open in Explore"
                )
            kind_picker(snapshot)
        with st.container(key="basis", gap=None):
            st.caption(" · ".join(_provenance(snapshot)))
            image_saver()
        run = workspaces.load(snapshot.case).scorer.training
        if run and (run.running or snapshot.basis.awaited):
            watch(run, "LP-GAD")


def names_in(snapshot: Snapshot) -> NameOf:
    graph = snapshot.graph
    return lambda node: display_names(graph, graph.ids.get_indexer([node]))[0]


def image_saver() -> None:
    """Once on a page with figures: gives their saved images a title, and room for the labels."""
    browser_part("figures")(key="figures", width=1, height=0)


def heading(title: str, how_to_read: str, terms: str | None = None) -> None:
    """`terms` says the same in the papers' words."""
    with st.container(gap=None):
        st.subheader(title, anchor=False, help=terms)
        st.caption(how_to_read)


def chart(figure: go.Figure, key: str, on_pick: Callable[[Any], None] | None = None, **saved: str) -> None:
    """`on_pick` is given the custom data of a clicked point.

    A saved image gets the heading above and the page's basis, unless a `title` or `subtitle` is given.
    """

    def pick() -> None:
        points = [point for point in st.session_state[key].selection.points if "customdata" in point]
        if points and on_pick:
            on_pick(points[0]["customdata"][0])

    zoomable = not figure.layout.xaxis.fixedrange
    config = {
        "displaylogo": False,
        "displayModeBar": True,
        "modeBarButtons": [["toImage", *(["zoomIn2d", "autoScale2d"] if zoomable else [])]],
        "toImageButtonOptions": {"filename": key, "scale": 2, **saved},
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


def id_width(ids: list[str], title: str) -> int:
    """Of a column of `ids`. In a narrower one the grid would cut off the end, which is what differs."""
    return CHARACTER * max(len(title), *map(len, ids)) + 24


def _provenance(snapshot: Snapshot) -> list[str]:
    basis, settings = snapshot.basis, snapshot.settings
    parts = [literal(settings.name), str(basis)]
    if basis.outdated:
        parts.append(":orange[your marks or settings have changed since it was run]")
    if basis.stands_in_for:
        parts.append(f":orange[standing in for {basis.stands_in_for}, which has no scores yet]")
    return [*parts, literal(f"Cut: {cut_in_words(snapshot.result, settings.cut, snapshot.kind)}")]
