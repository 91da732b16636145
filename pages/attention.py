import streamlit as st

from arc_ui.analysis import attention as panels
from arc_ui.analysis.frame import page_header
from arc_ui.lp_gad import training_views
from arc_ui.session import open_case

snapshot = open_case("Attention")
page_header(snapshot, "Attention")
training_views(snapshot)
if not panels.has_queries(snapshot):
    panels.no_queries()
    st.stop()

view = panels.view_picker(snapshot)
left, right = st.columns(2, gap="large")
with left:
    panels.who_explains_whom(snapshot, view)
with right:
    panels.drift(snapshot, view)

panels.views_side_by_side(snapshot)
panels.normal_examples(snapshot, view)
panels.other_samples(snapshot)
