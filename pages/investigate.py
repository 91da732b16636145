import streamlit as st

from arc_ui.investigate.editing import finding_card, narrative
from arc_ui.investigate.focus import ROW
from arc_ui.investigate.header import current_inquiry, header, starting_points
from arc_ui.investigate.sketch import Sketch
from arc_ui.investigate.subject import subject
from arc_ui.investigate.tables import tables
from arc_ui.investigate.timeline import timeline
from arc_ui.investigate.tracing import tracing
from arc_ui.session import open_case
from arc_ui.shell import STATIC

snapshot = open_case("Investigate")
st.html(STATIC / "investigate.css")
with st.container(key="top", gap="xsmall"):
    inquiry = current_inquiry(snapshot)
    header(snapshot, inquiry)
if inquiry is None:
    starting_points(snapshot)
    st.stop()

sketch = Sketch(snapshot, inquiry)
timed = sketch.ledger.timed and inquiry.focus.what != ROW and len(sketch.own[1]) > 1
left, right = st.columns([42, 58], gap="medium") if timed or sketch.finding else (st.container(),) * 2
if sketch.finding and sketch.contents:
    with left:
        finding_card(sketch, sketch.finding, sketch.contents)
    with right:
        narrative(sketch, sketch.finding)
else:
    with left:
        subject(sketch)
with st.container(key="picture", gap="xsmall"):
    tracing(sketch)
if timed:
    with st.container() if sketch.finding else right:
        timeline(sketch)
tables(sketch)
