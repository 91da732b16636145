import streamlit as st

from arc_ui.analysis import attention as panels
from arc_ui.analysis.frame import page_header
from arc_ui.lp_gad import training_views
from arc_ui.session import open_case

findings = open_case("Attention")
page_header(findings, "Attention")
training_views(findings)
if not panels.has_queries(findings):
    panels.no_queries()
    st.stop()

view = panels.view_picker(findings)
left, right = st.columns(2, gap="large")
with left:
    panels.who_explains_whom(findings, view)
with right:
    panels.drift(findings, view)

panels.views_side_by_side(findings)
panels.normal_examples(findings, view)
panels.other_samples(findings)
