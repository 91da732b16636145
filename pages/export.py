import streamlit as st

from arc_ui.analysis import export as panels
from arc_ui.analysis.frame import page_header
from arc_ui.session import open_case

snapshot = open_case("Export")
page_header(snapshot, "Export")

left, right = st.columns([2, 1], gap="medium")
with left:
    handover = panels.choice_of_flags(snapshot)
    panels.flagged_nodes(snapshot, handover)
with right:
    panels.tables(snapshot, handover)
    panels.report(snapshot, handover)
    panels.subgraph(snapshot, handover)
