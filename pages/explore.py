import streamlit as st

from arc_ui.actions import desk
from arc_ui.canvas import graph_canvas
from arc_ui.explore import PANEL_HEIGHT
from arc_ui.explore.dossier import dossier
from arc_ui.explore.filters import chosen_filter
from arc_ui.explore.guidance import guidance
from arc_ui.explore.lists import lists
from arc_ui.explore.review import review_panel
from arc_ui.explore.toolbar import toolbar
from arc_ui.session import open_case

snapshot = open_case("Explore")
review = desk().review
review.follow(chosen_filter(snapshot))
listed = review.filter.apply(snapshot)
item = review.item(snapshot, listed)

toolbar(snapshot)
guidance(snapshot)
picture, ranking, details = st.columns([43, 27, 30], gap="xsmall")
with picture:
    graph_canvas(snapshot, "graph", height=PANEL_HEIGHT, marking=True, item=item)
with ranking:
    lists(snapshot, listed, item)
with details, st.container(border=True, key="dossier", gap="xxsmall"):
    review_panel(snapshot, review, item)
    with st.container(key="evidence", gap="xsmall"):
        dossier(snapshot, item)
