"""Panels of the Features page."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.inspection.columns import ColumnSmoothness, column_smoothness
from arc_core.inspection.comparison import compare_fifths
from arc_core.inspection.features import AlignedFeatures, evidence_of_groups
from arc_core.inspection.queries import Groups, flagged_and_normal, with_selected
from arc_ui.analysis.evaluate import labels_basis
from arc_ui.analysis.frame import chart, heading, names_in
from arc_ui.analysis.studies import Study
from arc_ui.canvas import graph_canvas
from arc_ui.figures import features as figures
from arc_ui.figures.accuracy import fifths_figure
from arc_ui.memory import remembered
from arc_ui.session import select, selected_node
from arc_ui.text import literal
from arc_ui.waiting import wait_for

if TYPE_CHECKING:
    from arc_core.detectors.profile import Profile

ROWS = 16  # flagged nodes in a heatmap
BARS = 14

_column_smoothness = remembered(column_smoothness)


def has_features(snapshot: Snapshot) -> bool:
    return not _aligned(snapshot.result.profile).numbers.empty


def no_features() -> None:
    st.info("All nodes of this graph look alike, so it has no features. A node table would add some.")


def smoothness_order(snapshot: Snapshot) -> None:
    heading(
        "Features in smoothness order",
        "Your columns are blended into these features: the longer a bar, the more linked nodes differ in it.",
        "Smoothness-based feature alignment (ARC, Eq. 1 and 2). The inputs are projected by PCA and sorted "
        "by s_k, minus the mean squared difference across an edge. Click a bar to look into it.",
    )
    aligned = _aligned(snapshot.result.profile)
    bars = figures.smoothness_bars(aligned.smoothness, aligned.main_inputs, _chosen(aligned))
    chart(bars, "smoothness", lambda number: st.session_state.update(feature=number))


def feature_makeup(snapshot: Snapshot) -> None:
    aligned = _aligned(snapshot.result.profile)
    number = st.session_state["feature"] = _chosen(aligned)
    heading(
        f"What feature {number} is made of",
        "Red inputs raise the feature and blue ones lower it; the longer the bar, the more.",
        "The largest loadings of this principal component.",
    )
    main = aligned.main_inputs
    st.selectbox(
        "Feature",
        aligned.numbers.tolist(),
        format_func=lambda number: f"Feature {number}: mostly {main[number]}",
        key="feature",
        persist_state="session",
        label_visibility="collapsed",
    )
    chart(figures.makeup_bars(aligned.makeup(number, BARS)), "makeup")


def feature_on_graph(snapshot: Snapshot) -> None:
    aligned = _aligned(snapshot.result.profile)
    number = _chosen(aligned)
    heading(
        f"Feature {number} on the graph",
        "A smooth feature colours whole regions alike; a node unlike its neighbours stands out.",
        "Values are in standard deviations from the mean.",
    )
    values = aligned.of_all_nodes(number)
    graph_canvas(snapshot, "feature_canvas", height="450px", feature=(f"Feature {number}", values))


def feature_values(snapshot: Snapshot) -> None:
    heading(
        "Flagged and normal nodes, feature by feature",
        "Red is far above the average node and blue far below, so strong cells show where a node is unusual.",
        f"The aligned feature matrix, in standard deviations, for the first {ROWS} flagged nodes and some "
        "normal ones. Click a row to select its node.",
    )
    chart(_value_map(snapshot, selected_node(snapshot)), "feature_values", select)


def evidence_by_view(snapshot: Snapshot) -> None:
    heading(
        "What raises each score",
        "The stronger a cell, the more that view adds.",
        "Each view's part in the score. A view is one way of comparing a node with the normal examples.",
    )
    chart(_evidence_map(snapshot, selected_node(snapshot)), "evidence", select)
    if "episodes" in snapshot.result.evidence:
        st.caption("“Rows over time” is a node's part in a scheme, or a row unlike its own history.")


def own_columns(snapshot: Snapshot) -> None:
    heading(
        "Smoothness of your own columns",
        "Linked nodes differ most in those at the top, and agree most in those at the bottom.",
        "s_k (ARC, Eq. 2) of each column of the node table. For a category it is minus the share of links "
        "whose ends differ, and for a text it compares their words.",
    )
    found = _columns(snapshot)
    _smoothness_bars(found.own, "column_smoothness", "No column of a node table varies from node to node.")
    if found.unused:
        listed = ", ".join(f"{name} ({why})" for name, why in found.unused.items())
        st.caption(f"Not used as features: {literal(listed)}")


def derived_features(snapshot: Snapshot) -> None:
    heading(
        "Smoothness of the derived features",
        "These are measured for each node from the edge rows, their columns and the links.",
        "s_k (ARC, Eq. 2) of each activity and structure feature.",
    )
    _smoothness_bars(_columns(snapshot).derived, "derived_smoothness", "None varies from node to node.")


def accuracy_by_fifth(snapshot: Snapshot) -> None:
    heading(
        "Which features find the anomalies",
        "ARC's accuracy on your labels with only one fifth of the features; the dotted line is chance.",
        "Figs. 3 and 8 of the ARC paper. The inputs are split by percentile of s_k. Mean and spread over "
        "five draws of ten labelled normal nodes; marked nodes are left out.",
    )
    study = Study(snapshot, "fifths", labels_basis(snapshot), partial(compare_fifths, snapshot))
    study.controls("Measure each fifth")
    if study.outcome is not None:
        chart(fifths_figure(study.outcome), "accuracy_by_smoothness")


def _smoothness_bars(smoothness: pd.Series, key: str, if_empty: str) -> None:
    if smoothness.empty:
        st.caption(if_empty)
        return
    with st.container(height=400 if len(smoothness) > BARS else "content", border=False):
        chart(figures.column_bars(smoothness), key)


def _columns(snapshot: Snapshot) -> ColumnSmoothness:
    profile = snapshot.result.profile
    return wait_for(f"columns {id(profile)}", lambda _: _column_smoothness(profile))


@remembered
def _aligned(profile: Profile) -> AlignedFeatures:
    return AlignedFeatures(profile)


@remembered
def _rows(snapshot: Snapshot) -> Groups:
    return flagged_and_normal(snapshot.result, snapshot.order, snapshot.flagged_positions, ROWS)


@remembered
def _value_map(snapshot: Snapshot, node: str | None) -> go.Figure:
    blocks = _aligned(snapshot.result.profile).of_groups(with_selected(_rows(snapshot), node))
    return figures.value_heatmap(blocks, node, names_in(snapshot))


@remembered
def _evidence_map(snapshot: Snapshot, node: str | None) -> go.Figure:
    blocks = evidence_of_groups(snapshot.result, with_selected(_rows(snapshot), node))
    return figures.evidence_heatmap(blocks, node, names_in(snapshot))


def _chosen(aligned: AlignedFeatures) -> int:
    number = st.session_state.get("feature", 1)
    return number if number in aligned.numbers else 1
