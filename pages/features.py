import streamlit as st

from arc_ui.analysis import features as panels
from arc_ui.analysis.frame import page_header
from arc_ui.session import open_case

snapshot = open_case("Features")
page_header(snapshot, "Features")
if not panels.has_features(snapshot):
    panels.no_features()
    st.stop()

panels.smoothness_order(snapshot)

left, right = st.columns(2, gap="large")
with left:
    panels.feature_makeup(snapshot)
with right:
    panels.feature_on_graph(snapshot)

if len(snapshot.result.evidence) > 1:
    left, right = st.columns([7, 3], gap="large")
    with left:
        panels.feature_values(snapshot)
    with right:
        panels.evidence_by_view(snapshot)
else:
    panels.feature_values(snapshot)

left, right = st.columns(2, gap="large")
with left:
    panels.own_columns(snapshot)
with right:
    panels.derived_features(snapshot)

if snapshot.labels is not None:
    panels.accuracy_by_fifth(snapshot)
