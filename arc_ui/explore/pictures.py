"""What stands beside the worklist: the selected item's own picture, the whole graph, or the log."""

import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.items import GROUP, Item
from arc_core.cases.log import NODE, ROW
from arc_core.cases.picture import Story, story_of
from arc_core.investigate import flow_of, flow_svg
from arc_core.investigate.groups import with_shared_partners
from arc_core.investigate.names import display_names
from arc_core.investigate.roles import parties_of
from arc_core.investigate.scene import Scene, neighbourhood
from arc_ui.canvas import graph_canvas
from arc_ui.component import mount
from arc_ui.explore import LOG, WHOLE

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
    data = {
        "svg": flow_svg(flow, verdicts, roles, item.node if item.what == NODE else None),
        "ids": {
            str(at): graph.ids[at] for box in flow.boxes if len(box.positions) == 1 for at in box.positions
        },
        "focus": next(map(int, pinned), None),
        "caption": f"{story.title}: {flow.caption}" if story.title else flow.caption * bool(flow.undrawn),
    }
    mount("story", "story", snapshot, data)


def _log(snapshot: Snapshot) -> None:
    history, graph = snapshot.verdicts.history[::-1], snapshot.graph
    if history.empty:
        st.caption("Each mark, verdict, note and undo is listed here, with its time.")
        return
    lines = history[["time", "action", "about", "id", "verdict", "note", "author"]].assign(name="")
    nodes = history[history["about"] == NODE]
    positions = graph.locate(zip(nodes["kind"], nodes["id"], strict=True))
    known = positions >= 0
    lines.loc[nodes.index[known], "id"] = graph.ids[positions[known]]
    lines.loc[nodes.index[known], "name"] = display_names(graph, positions[known])
    columns = [
        "time",
        "action",
        "about",
        "id",
        *["name"] * bool(graph.name_column),
        "verdict",
        "note",
        "author",
    ]
    time = st.column_config.DatetimeColumn("Time", format="MMM D, HH:mm", timezone=st.context.timezone)
    shown = lines[columns].rename(columns=str.title)
    st.dataframe(shown, hide_index=True, height="stretch", row_height=30, column_config={"Time": time})
