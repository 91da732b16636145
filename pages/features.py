import streamlit as st

from arc_ui.analysis import features as panels
from arc_ui.analysis.frame import page_header
from arc_ui.session import open_case

findings = open_case("Features")
page_header(findings, "Features")
if not panels.has_features(findings):
    panels.no_features()
    st.stop()

panels.smoothness_order(findings)

left, right = st.columns(2, gap="large")
with left:
    panels.feature_makeup(findings)
with right:
    panels.feature_on_graph(findings)

if len(findings.result.evidence) > 1:
    left, right = st.columns([7, 3], gap="large")
    with left:
        panels.feature_values(findings)
    with right:
        panels.evidence_by_view(findings)
else:
    panels.feature_values(findings)

if findings.labels is None:
    panels.column_smoothness(findings)
else:
    left, right = st.columns(2, gap="large")
    with left:
        panels.column_smoothness(findings)
    with right:
        panels.accuracy_by_fifth(findings)
