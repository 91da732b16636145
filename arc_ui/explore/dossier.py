"""Everything known about one node: why it ranks where it does, its values, its rows and its neighbours."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.dossier import comparison, edge_rows
from arc_core.cases.review import Item
from arc_core.graph import Graph, Role
from arc_core.investigate.groups import with_shared_partners
from arc_core.investigate.scene import Scene, neighbourhood
from arc_ui.analysis.frame import chart
from arc_ui.canvas import graph_canvas
from arc_ui.explore.tabs import tabs
from arc_ui.figures.style import BLUE, ORANGE, blank
from arc_ui.session import select
from arc_ui.text import counted, literal, plotly_text

MAX_ROWS = 2_000
MAX_DRAWN = 300  # members of a group
_VIEWS = {
    "activity": "Its activity",
    "affinity": "Unlike those it links to",
    "attributes": "Its own columns",
    "company": "Unusual neighbours",
    "episodes": "Its rows over time",
    "residual": "Gap to its neighbours",
    "structure": "Pattern of links",
    "verdicts": "Learnt from examples",
}


def dossier(snapshot: Snapshot, item: Item | None) -> None:
    """Of the item's node. A group is drawn above it."""
    if item is None or item.node is None:
        return
    if item.what == "group":
        graph = snapshot.graph
        drawn = with_shared_partners(graph, graph.positions(item.nodes), MAX_DRAWN)
        graph_canvas(snapshot, "group", height="250px", scene=Scene.of(graph, drawn), item=item)
    panels = {"Why": reasons, "Values": values, "Rows": rows, "Neighbours": neighbours}
    tabs(panels, "dossier_tab", snapshot, item.node)


def reasons(snapshot: Snapshot, node: str) -> None:
    explanation = snapshot.result.explain(node)
    st.markdown("\n".join(f"- {literal(reason.text)}" for reason in explanation.reasons))
    if len(shares := {view: share for view, share in explanation.shares.items() if share >= 0.005}) > 1:
        terms = "Each view's share of the score: " + ", ".join(shares) + "."
        st.caption("What makes up the score", help=terms)
        bars = "".join(
            f'<span>{_VIEWS.get(view, view)}</span><i style="width: {share:.0%}"></i><span>{share:.0%}</span>'
            for view, share in shares.items()
        )
        st.html(f'<div class="arc-shares">{bars}</div>')


def values(snapshot: Snapshot, node: str) -> None:
    st.caption("Against its typical neighbour and normal example.")
    st.html(comparison(snapshot, node).to_html(index=False, border=0, classes="arc-values", escape=True))


def rows(snapshot: Snapshot, node: str) -> None:
    graph = snapshot.graph
    ends, columns = edge_rows(graph, node)
    shown = "" if len(ends) <= MAX_ROWS else f"; the last {MAX_ROWS:,} are shown"
    st.caption(f"{counted(len(ends), 'row')} in the edge file{shown}.")
    if ends.empty:
        return
    ends, columns = ends.tail(MAX_ROWS), columns.tail(MAX_ROWS)
    if graph.time_column is not None and len(ends) > 1:
        chart(
            _timeline(graph, ends, columns),
            "timeline",
            title=f"Rows of {node} over time",
            on_pick=lambda partner: select(partner) if partner else None,
        )
    # The leading spaces keep these two apart from columns of the file with the same names.
    table = pd.concat([ends.add_prefix(" "), columns], axis=1)
    st.dataframe(table, hide_index=True, height=min(260, 38 + 28 * len(table)), row_height=28)


def neighbours(snapshot: Snapshot, node: str) -> None:
    graph = snapshot.graph
    place = st.container()
    with st.container(horizontal=True):
        hops = st.number_input("Hops", 1, 4, key="hops_shown", persist_state="session")
        cap = st.number_input("At most, per node", 5, 200, 25, 5, key="hub_cap", persist_state="session")
    position = graph.ids.get_loc(node)
    near = neighbourhood(graph, position, snapshot.result.values, hops=hops, per_node=cap)
    with place:
        graph_canvas(
            snapshot, "neighbourhood", height="300px", scene=Scene.of(graph, near), item=Item((node,))
        )
    if graph.degrees[position] > cap:
        st.caption(
            f"Of its {graph.degrees[position]:,} neighbours, the {cap} with the highest scores are shown."
        )


def _timeline(graph: Graph, ends: pd.DataFrame, columns: pd.DataFrame) -> go.Figure:
    numbers = (
        name for name in columns if graph.rows.roles[name] == Role.NUMBER and name != graph.time_column
    )
    measure = graph.amount_column or next(numbers, None)
    figure = blank(170, y=plotly_text(measure or ""), showlegend=graph.directed)
    for direction, name, colour in [
        ("from", "In", BLUE),
        ("to", "Out", ORANGE),
        ("with", "Row", BLUE),
    ]:
        chosen = ends["direction"] == direction
        figure.add_scatter(
            x=columns.loc[chosen, graph.time_column],
            y=columns.loc[chosen, measure] if measure else [name] * chosen.sum(),
            text=np.array([f"{direction} {plotly_text(partner)}" for partner in ends.loc[chosen, "partner"]]),
            customdata=ends.loc[chosen, ["partner"]].to_numpy(),
            name=name,
            mode="markers",
            marker={"color": colour, "size": 7, "opacity": 0.8},
        )
    return figure
