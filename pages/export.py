import streamlit as st

from arc_ui.analysis import export as panels
from arc_ui.analysis.frame import page_header
from arc_ui.session import open_case

findings = open_case("Export")
page_header(findings, "Export")

left, right = st.columns([2, 1], gap="medium")
with left:
    panels.cut(findings)
    panels.flagged_nodes(findings)
with right:
    panels.tables(findings)
    panels.report(findings)
    panels.subgraph(findings)
