"""Everything known about one node: why it ranks where it does, its values, its rows and its neighbours."""

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.dossier import comparison, edge_rows
from arc_core.cases.items import PATTERN, Item, pattern_key
from arc_core.graph import Graph, Role
from arc_core.investigate.names import display_names, few_named
from arc_ui.actions import desk
from arc_ui.analysis.frame import chart
from arc_ui.explore.pictures import NEIGHBOURS, neighbours_picture
from arc_ui.figures.style import BLUE, ORANGE, blank
from arc_ui.session import select, shown_button
from arc_ui.text import counted, literal, plotly_text

if TYPE_CHECKING:
    from arc_core.explain.patterns import Pattern

MAX_ROWS = 2_000
MAX_NAMED = 40
_SOURCES = {
    "activity": "Its activity",
    "affinity": "Unlike those it links to",
    "attributes": "Its own columns",
    "company": "Unusual neighbours",
    "episodes": "Patterns and odd rows",
    "patterns": "Its part in a pattern",
    "residual": "Gap to its neighbours",
    "structure": "Shape of its links",
    "verdicts": "Learnt from examples",
}


def reasons(snapshot: Snapshot, node: str) -> None:
    from arc_core.detectors.row_reasons import WEAKEST_PART

    result, position = snapshot.result, snapshot.graph.ids.get_loc(node)
    if node in snapshot.alerts.table.index:
        _alert(snapshot, node)
    explanation = result.explain(node)
    bullets([*(reason.text for reason in explanation.reasons), *snapshot.watchlists.describe(position)])
    names(snapshot, "Named above", [other for reason in explanation.reasons for other in reason.nodes])
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        count = np.count_nonzero(result.peer_groups.codes == result.peer_groups.codes[position])
        st.caption(f"Its peers: {literal(result.peers.iloc[position])} ({count:,}).")
        for pattern, part in result.rows.patterns_of(position)[:1] if result.rows.events.episodic else []:
            if part >= WEAKEST_PART:
                pattern_button(snapshot, pattern)
    shares(explanation.shares)


def values(snapshot: Snapshot, node: str) -> None:
    st.caption("Against its typical neighbour and normal example.")
    table(comparison(snapshot, node))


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
    if graph.name_column:
        ends.insert(2, "name", display_names(graph, graph.ids.get_indexer(ends["partner"])))
    first = [name for name in (graph.amount_column, graph.time_column) if name]
    columns = columns[[*dict.fromkeys([*first, *columns])]]
    # The leading spaces keep ours apart from columns of the file with the same names.
    grid(pd.concat([ends.add_prefix(" "), columns], axis=1))


def neighbours(snapshot: Snapshot, node: str) -> None:
    with st.container(horizontal=True):
        hops = st.number_input("Hops", 1, 4, key="hops_shown", persist_state="session")
        most = st.number_input(
            "At most, per node", 5, 200, NEIGHBOURS, 5, key="hub_cap", persist_state="session"
        )
    neighbours_picture(snapshot, node, "neighbourhood", "300px", hops, most)


def bullets(sentences: Iterable[str]) -> None:
    st.markdown("\n".join(f"- {literal(sentence)}" for sentence in sentences))


def names(snapshot: Snapshot, title: str, nodes: Iterable[str]) -> None:
    """The names of nodes that a sentence gives by id."""
    graph, nodes = snapshot.graph, list(dict.fromkeys(nodes))
    if graph.name_column and nodes:
        st.caption(f"{title}: {literal(few_named(graph, graph.positions(nodes), MAX_NAMED))}.")


def shares(parts: dict[str, float]) -> None:
    """Bars for what makes up a score."""
    if len(parts := {source: share for source, share in parts.items() if share >= 0.01}) > 1:
        st.caption("What makes up the score", help="The share of each source: " + ", ".join(parts) + ".")
        bars = "".join(
            f"<span>{escape(_SOURCES.get(source, source.capitalize()))}</span>"
            f'<i style="width: {share:.0%}"></i><span>{share:.0%}</span>'
            for source, share in parts.items()
        )
        st.html(f'<div class="arc-shares">{bars}</div>')


def table(frame: pd.DataFrame, look: str = "") -> None:
    st.html(frame.to_html(index=False, border=0, classes=f"arc-values {look}", escape=True))


def grid(frame: pd.DataFrame) -> None:
    st.dataframe(frame, hide_index=True, height=min(260, 38 + 28 * len(frame)), row_height=28)


def pattern_button(snapshot: Snapshot, pattern: "Pattern") -> None:
    item = Item(what=PATTERN, key=pattern_key(snapshot, pattern.number))
    shown_button(f"Review the whole {pattern.kind}", desk().review.choose, item, size="small")


def _alert(snapshot: Snapshot, node: str) -> None:
    alert = snapshot.alerts.table.loc[node]
    text = f"**{alert['status'].capitalize()}.** {literal(snapshot.alerts.change(node))}"
    if alert["verdict"]:
        note = f", with the note “{literal(alert['note'])}”" if alert["note"] else ""
        text += f"  \nEarlier verdict: {alert['verdict']}, on {alert['time']:%d %B %Y}{note}."
    (st.warning if alert["verdict"] else st.info)(text)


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
