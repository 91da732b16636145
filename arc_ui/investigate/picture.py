"""The flow picture, shown by static/flow.js."""

import streamlit as st

from arc_core.investigate import flow_of, flow_svg
from arc_core.investigate.roles import MEMBER, SHARED
from arc_ui.component import mount
from arc_ui.investigate.sketch import Sketch


def picture(sketch: Sketch) -> None:
    graph, snapshot, inquiry = sketch.graph, sketch.snapshot, sketch.inquiry
    inquiry.drawn = sketch.rows
    flow = flow_of(graph, sketch.rows, sketch.members, pinned=sketch.pinned, hidden=sketch.hidden)
    if not flow.boxes:
        st.caption("Nothing is in the picture.")
        return
    positions = [int(box.positions[0]) for box in flow.boxes if len(box.positions) == 1]
    ids = graph.ids[positions].tolist()
    roles = {node: role for node, role in sketch.roles.items() if role not in (MEMBER, SHARED)}
    data = {
        "svg": flow_svg(flow, snapshot.verdicts.of(ids).to_dict(), roles, sketch.node),
        "caption": flow.caption,
        "ids": dict(zip(map(str, positions), ids, strict=True)),
        "pinned": list(inquiry.pinned),
        "directed": sketch.ledger.flows and graph.directed,
        "addressed": sketch.addressed,
    }
    mount("flow", "flow", snapshot, data)
