"""Panels of the Attention page."""

from functools import cache

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.samples import GRAPH_SAMPLES, SAMPLES
from arc_core.inspection.attention import OTHERS, across_views, attention_map, drift_plane, sample_attention
from arc_core.inspection.examples import example_kinds, example_roles
from arc_core.inspection.queries import (
    SUGGESTED,
    Groups,
    anomalous_and_typical,
    examples_title,
    with_selected,
)
from arc_ui.analysis.frame import chart, heading, id_width, names_in, node_table
from arc_ui.controls import switch
from arc_ui.figures.attention import attention_heatmap, drift_figure, views_heatmap
from arc_ui.memory import remembered
from arc_ui.session import select, selected_node
from arc_ui.text import counted
from arc_ui.waiting import wait_for

ROWS = 12  # in each group
COLUMNS = 30
NARROW_COLUMNS = 10  # where maps stand side by side
VIEWS = {
    "residual": "how a node differs from its neighbours",
    "attributes": "a node's own columns",
    "structure": "the pattern of a node's links",
    "activity": "the counts, amounts and timing of a node's rows",
    "company": "the links and activity of the nodes around it",
}


def has_queries(snapshot: Snapshot) -> bool:
    return bool(_queries(snapshot))


def no_queries() -> None:
    st.info("Every node is a normal example, so none is left to explain. Unmark some on the Explore page.")


def view_picker(snapshot: Snapshot) -> str:
    views = list(snapshot.result.views)
    view = st.session_state.get("attention_view")
    view = view if view in views else views[0]
    if len(views) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            switch(
                "View",
                views,
                "view_picker",
                view,
                lambda view: st.session_state.update(attention_view=view),
                format_func=str.capitalize,
                label_visibility="collapsed",
            )
            if view in VIEWS:
                st.caption(f"This view looks at {VIEWS[view]}.")
    if "episodes" in snapshot.result.evidence:
        st.caption(
            "Scores here also rest on a node's rows over time: its part in a scheme, or a row unlike its own "
            "history. That needs no examples, so a high-ranking node may drift little in these figures."
        )
    return view


def who_explains_whom(snapshot: Snapshot, view: str) -> None:
    heading(
        f"Which {_examples(snapshot).lower()} explain which nodes",
        "Each row is a node; the stronger a cell, the more it is compared with that example.",
        "Cross-attention weights from query nodes to context nodes (ARC, Eq. 5; Figs. 7 and 10). "
        "Each row sums to 100%. Click a row to select its node.",
    )
    node = selected_node(snapshot)
    chart(_map(snapshot, view, node, COLUMNS), "attention", select)
    _note_hidden(snapshot, COLUMNS)


def drift(snapshot: Snapshot, view: str) -> None:
    heading(
        "How far each node drifts",
        "Arrows lead from nodes to what the examples make of them: the longer, the more unusual.",
        "Fig. 4 of the ARC paper: context embeddings are squares, queries are dots, and reconstructions "
        "are pale dots. Flattening shortens arrows; hover over a node for its full drift distance.",
    )
    node = selected_node(snapshot)
    chart(_plane(snapshot, view, node), "drift", select)


def views_side_by_side(snapshot: Snapshot) -> None:
    if len(snapshot.result.views) < 2:
        return
    heading(
        "The views side by side",
        "The same rows in every view: a node can resemble one example in its columns, another in its links.",
        "ARC+ reconstructs each node from the context once in each view, and fuses the drifts. "
        "The colours stop at the 98th percentile of the weights; hover over a cell for its own.",
    )
    node = selected_node(snapshot)
    chart(_across_views(snapshot, node), "views", select)
    _note_hidden(snapshot, NARROW_COLUMNS)


def normal_examples(snapshot: Snapshot, view: str) -> None:
    kinds, roles = _kinds(snapshot, view), _roles(snapshot)
    heading(
        "The suggested normal examples" if snapshot.suggestions else "Your normal examples",
        f"{_kinds_in_words(kinds, view)} {_repeats_in_words(roles)}"
        if len(roles) > 1
        else "A single example gets all the attention. Mark a few more to see patterns.",
        "Several kinds are the paper's multi-class normal (Fig. 4b), found by clustering the context "
        "embeddings. An example repeats another when the two are close in every view.",
    )
    table = roles.assign(kind=kinds, share=100 * roles["share"]).rename_axis("node").reset_index()
    share = st.column_config.ProgressColumn(
        "Share of all attention", format="%.1f%%", max_value=float(table["share"].max()), color="blue"
    )
    node_table(
        snapshot,
        table[["node", "kind", "share", "repeats"]],
        "examples",
        column_config={
            "node": st.column_config.TextColumn("Example", width=id_width(table["node"].tolist(), "Example")),
            "kind": st.column_config.NumberColumn("Kind", format="Kind %d", alignment="left"),
            "share": share,
            "repeats": "Redundant beside",
        },
    )


def other_samples(snapshot: Snapshot) -> None:
    if not st.toggle("Compare with the sample graphs", key="other_samples", persist_state="session"):
        return
    heading(
        "Attention on other graphs",
        "The same pretrained network on each graph: even rows mean one kind of normal node, blocks several.",
        "Fig. 10 of the ARC paper, in the residual view. The samples use suggested context nodes.",
    )
    names = [name for name in GRAPH_SAMPLES if name != snapshot.settings.sample]
    maps = wait_for(f"attention of {names}", lambda _: [_sample_map(name) for name in names])
    own, *others = [column for _ in range(2) for column in st.columns(2, gap="large")][: 1 + len(names)]
    with own:
        node = selected_node(snapshot)
        st.markdown("**This graph**")
        chart(_map(snapshot, "residual", node, NARROW_COLUMNS), "this_graph", select)
    for column, name, shown in zip(others, names, maps, strict=True):
        with column:
            st.markdown(f"**{SAMPLES[name].title}**")
            chart(shown, f"attention_{name}", subtitle=f"{SAMPLES[name].title} · ARC, from suggested nodes")


def _note_hidden(snapshot: Snapshot, columns: int) -> None:
    if (total := len(_roles(snapshot))) > columns:
        st.caption(
            f"Shown are the {columns} of {total:,} examples that these nodes lean on most. "
            f"“{OTHERS}” sums up the rest, so each row sums to 100%."
        )


def _kinds_in_words(kinds: pd.Series, view: str) -> str:
    if kinds.nunique() == 1:
        return f"In the {view} view they form one kind."
    *larger, last = kinds.value_counts()
    return (
        f"In the {view} view they form {kinds.nunique()} kinds, of {', '.join(map(str, larger))} and {last}."
    )


def _repeats_in_words(roles: pd.DataFrame) -> str:
    if not (count := roles["repeats"].notna().sum()):
        return "None is redundant."
    return f"Redundant: {counted(count, 'example')} that {'repeats' if count == 1 else 'repeat'} another."


@remembered
def _examples(snapshot: Snapshot) -> str:
    return examples_title(snapshot.result, snapshot.order)


@remembered
def _queries(snapshot: Snapshot) -> Groups:
    return anomalous_and_typical(snapshot.result, snapshot.order, ROWS)


@remembered
def _kinds(snapshot: Snapshot, view: str) -> pd.Series:
    return example_kinds(snapshot.result, snapshot.order, view)


@remembered
def _roles(snapshot: Snapshot) -> pd.DataFrame:
    return example_roles(snapshot.result, snapshot.order)


def _rows(snapshot: Snapshot, node: str | None) -> Groups:
    """A node of another kind is compared with other examples, so it is not added."""
    kinds = snapshot.graph.kinds
    ranked = node is None or kinds is None or kinds[snapshot.graph.ids.get_loc(node)] == snapshot.kind
    return with_selected(_queries(snapshot), node if ranked else None)


@remembered
def _map(snapshot: Snapshot, view: str, node: str | None, columns: int) -> go.Figure:
    shown = attention_map(snapshot.result, _rows(snapshot, node), _kinds(snapshot, view), view, columns)
    return attention_heatmap(shown, _examples(snapshot), node, names_in(snapshot))


@remembered
def _across_views(snapshot: Snapshot, node: str | None) -> go.Figure:
    kinds = _kinds(snapshot, next(iter(snapshot.result.views)))
    blocks = across_views(snapshot.result, _rows(snapshot, node), kinds, NARROW_COLUMNS)
    return views_heatmap(blocks, _examples(snapshot), node, names_in(snapshot))


@remembered
def _plane(snapshot: Snapshot, view: str, node: str | None) -> go.Figure:
    plane = drift_plane(snapshot.result, _rows(snapshot, node), _kinds(snapshot, view).index.tolist(), view)
    return drift_figure(plane, _examples(snapshot), node, names_in(snapshot))


@cache
def _sample_map(name: str) -> go.Figure:
    return attention_heatmap(sample_attention(SAMPLES[name], ROWS, NARROW_COLUMNS), SUGGESTED)
