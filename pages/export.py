import streamlit as st

from arc_ui.analysis import export as panels
from arc_ui.analysis.frame import page_header
from arc_ui.session import open_case

findings = open_case("Export")
page_header(findings, "Export")

left, right = st.columns([2, 1], gap="medium")
with left:
    handover = panels.choice_of_flags(findings)
    panels.flagged_nodes(findings, handover)
with right:
    panels.tables(findings, handover)
    panels.report(findings, handover)
    panels.subgraph(findings, handover)
