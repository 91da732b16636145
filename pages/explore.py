import streamlit as st

from arc_ui.explore.bar import bar, chosen_view
from arc_ui.explore.evidence import evidence
from arc_ui.explore.guidance import guidance
from arc_ui.explore.pictures import picture
from arc_ui.explore.review import follow_to_investigate, review_panel
from arc_ui.explore.toolbar import toolbar
from arc_ui.explore.worklist import narrowed, worklist
from arc_ui.session import open_case

snapshot = open_case("Explore")
follow_to_investigate(snapshot)
listed, item = narrowed(snapshot)
view = chosen_view(snapshot)

toolbar(snapshot, item)
guidance(snapshot, view)
bar(snapshot, view)
with st.container(key="desk"):  # app.css places the panels
    panels = {
        name: st.container(key=name, gap="xsmall") for name in ("worklist", "verdict", "picture", "evidence")
    }
with panels["worklist"]:
    worklist(snapshot, listed, item)
with panels["picture"]:
    picture(snapshot, item, view)
with panels["evidence"]:
    evidence(snapshot, item, view)
with panels["verdict"]:  # last, so that nothing can be judged before its evidence is on screen
    review_panel(snapshot, item)
