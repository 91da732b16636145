import streamlit as st

from arc_ui.analysis import export as panels
from arc_ui.analysis.frame import page_header
from arc_ui.downloads.panel import chosen_take, downloads
from arc_ui.session import open_case

snapshot = open_case("Export")
page_header(snapshot, "Export")
if snapshot.basis.awaited:
    panels.not_yet(snapshot)
    st.stop()

take = chosen_take(snapshot)
handover = panels.handover_of(snapshot, take)
left, right = st.columns([63, 37], gap="medium")
with left:
    panels.chosen_list(snapshot, handover)
    panels.case_narrative(snapshot, handover)
with right:
    downloads(snapshot, take, handover)
