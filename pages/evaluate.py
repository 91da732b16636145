import streamlit as st

from arc_ui.analysis import evaluate as panels
from arc_ui.analysis.frame import page_header
from arc_ui.session import open_case

snapshot = open_case("Evaluate")
page_header(snapshot, "Evaluate")

truth = panels.truth_picker(snapshot)
if truth == panels.ROW_LABELS:
    panels.row_accuracy(snapshot)
    st.stop()

planted = truth == panels.PLANTED
comparison = panels.comparison(snapshot, planted)
if not planted:
    panels.headline(snapshot)
panels.detectors_side_by_side(snapshot, comparison, planted)
panels.curves(snapshot, comparison, planted)
panels.context_sizes(snapshot, planted)
