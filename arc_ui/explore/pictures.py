"""What stands beside the worklist: the selected item's own picture, the whole graph, or the log."""

import pandas as pd
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.finding import FINDING
from arc_core.cases.findings import findings_of
from arc_core.cases.items import GROUP, Item
from arc_core.cases.log import NODE, ROW, VERDICT
from arc_core.cases.picture import Story, story_of
from arc_core.investigate import flow_of, flow_svg
from arc_core.investigate.groups import with_shared_partners
from arc_core.investigate.names import named
from arc_core.investigate.roles import parties_of
from arc_core.investigate.scene import Scene, neighbourhood
from arc_ui.canvas import graph_canvas
from arc_ui.component import mount
from arc_ui.explore import LOG, WHOLE
from arc_ui.explore.lines import in_sum
from arc_ui.text import counted

HEIGHT = "var(--arc-picture-height)"  # set in app.css, to fill the window
MAX_DRAWN = 300  # members of a group
PER_COLUMN = 5  # boxes
NEIGHBOURS = 25


def picture(snapshot: Snapshot, item: Item | None, view: str) -> None:
    graph = snapshot.graph
    if view == WHOLE:
        if item and item.what == ROW:
            item = Item(tuple(graph.ids[parties_of(graph, graph.row_positions(item.rows))]), what=ROW)
        graph_canvas(snapshot, "graph", height=HEIGHT, marking=True, item=item)
    elif view == LOG:
        _log(snapshot)
    else:
        with st.container(key="own"):
            if item is None:
                st.caption("Choose a line of the list to see its picture.", text_alignment="center")
            elif story := story_of(snapshot, item):
                _flow(snapshot, item, story)
            elif item.what == GROUP:
                group_picture(snapshot, item, HEIGHT)
            else:
                neighbours_picture(snapshot, item.nodes[0], "surroundings", HEIGHT)


def group_picture(snapshot: Snapshot, item: Item, height: str) -> None:
    graph = snapshot.graph
    drawn = with_shared_partners(graph, graph.positions(item.nodes), MAX_DRAWN)
    graph_canvas(snapshot, "group", height=height, scene=Scene.of(graph, drawn), item=item)


def neighbours_picture(
    snapshot: Snapshot, node: str, key: str, height: str, hops: int = 1, most: int = NEIGHBOURS
) -> None:
    graph = snapshot.graph
    position = graph.ids.get_loc(node)
    near = neighbourhood(graph, position, snapshot.result.values, hops=hops, per_node=most)
    count = int(graph.degrees[position])
    remark = f"Of its {count:,} neighbours, the {most} with the highest scores are shown." * (count > most)
    graph_canvas(snapshot, key, height=height, scene=Scene.of(graph, near), item=Item((node,)), remark=remark)


def _flow(snapshot: Snapshot, item: Item, story: Story) -> None:
    graph = snapshot.graph
    pinned = story.nodes if item.what in (NODE, ROW) else ()
    flow = flow_of(graph, story.rows, story.nodes, pinned=pinned, per_column=PER_COLUMN)
    verdicts = snapshot.verdicts.nodes["verdict"].to_dict()
    roles = dict.fromkeys(item.nodes if item.key else (), "core")
    if item.what == ROW and len(story.rows) > 1:
        roles = dict.fromkeys(graph.ids[story.nodes], "in this row")
    left_out = f"Not drawn: {counted(flow.undrawn, ROW)}." * bool(flow.undrawn)
    data = {
        "svg": flow_svg(flow, verdicts, roles, item.node if item.what == NODE else None),
        "ids": {
            str(at): graph.ids[at] for box in flow.boxes if len(box.positions) == 1 for at in box.positions
        },
        "focus": next(map(int, pinned), None),
        "caption": " ".join(
            filter(None, [story.title and f"{story.title}: {in_sum(flow.tally)}.", left_out])
        ),
    }
    mount("story", "story", snapshot, data)


def _log(snapshot: Snapshot) -> None:
    graph, history = snapshot.graph, snapshot.verdicts.history
    lines = history[history["about"] == FINDING].drop_duplicates(["step", "id"])  # one for all its parts
    history = pd.concat([history[history["about"] != FINDING], lines]).sort_index(ascending=False)
    subjects = (history["about"] + " " + history["id"]).str.strip()
    nodes = history[history["about"] == NODE]
    positions = graph.locate(zip(nodes["kind"], nodes["id"], strict=True))
    subjects[nodes.index[positions >= 0]] = named(graph, positions[positions >= 0])
    names = {key: finding.name for key, finding in findings_of(snapshot).items()}
    subjects[lines.index] = [names.get(key, "a former finding") for key in lines["id"]]
    shown = {
        "Time": history["time"],
        "What": subjects,
        "Action": history["verdict"].where(
            (history["action"] == VERDICT) & (history["verdict"] != ""), history["action"]
        ),
        "Note": history["note"].where(history["about"] != FINDING, ""),
        "By": history["author"],
    }
    time = st.column_config.DatetimeColumn(format="MMM D, HH:mm", timezone=st.context.timezone)
    st.dataframe(
        pd.DataFrame(shown), hide_index=True, height="stretch", row_height=30, column_config={"Time": time}
    )
