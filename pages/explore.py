import streamlit as st

from arc_ui.canvas import graph_canvas
from arc_ui.explore import PANEL_HEIGHT
from arc_ui.explore.dossier import dossier
from arc_ui.explore.guidance import guidance
from arc_ui.explore.lists import lists
from arc_ui.explore.review import review, under_review
from arc_ui.explore.toolbar import toolbar
from arc_ui.session import open_case

snapshot = open_case("Explore")
subject = under_review(snapshot)

toolbar(snapshot)
guidance(snapshot)
picture, ranking, details = st.columns([44, 27, 29])
with picture:
    graph_canvas(
        snapshot, "graph", height=PANEL_HEIGHT, marking=True, node=subject.node, group=subject.nodes[1:]
    )
with ranking:
    lists(snapshot, subject.node)
with details, st.container(border=True, key="dossier", gap="xsmall"):
    review(snapshot, subject)
    dossier(snapshot, subject.nodes)
