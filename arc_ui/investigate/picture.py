"""The flow picture in the app."""

from collections.abc import Iterable, Mapping
from typing import Any

from arc_core.cases import Snapshot
from arc_core.investigate import Flow, flow_of, flow_svg
from arc_ui.component import mount


def flow_picture(
    snapshot: Snapshot,
    rows: Iterable[int],
    nodes: Iterable[int] = (),
    *,
    key: str,
    height: str | None = None,
    focus: str | None = None,
    roles: Mapping[str, str] | None = None,
) -> None:
    """The `rows` and `nodes` as `flow_of` takes them. A click on a node selects it.

    Without a `height` in CSS, it is as tall as it needs to be.
    """
    show_flow(snapshot, flow_of(snapshot.graph, rows, nodes), key, focus, roles, height=height)


def show_flow(
    snapshot: Snapshot, flow: Flow, key: str, focus: str | None, roles: Mapping[str, str] | None, **more: Any
) -> None:
    """`more` goes to static/flow.js as it is."""
    positions = [int(box.positions[0]) for box in flow.boxes if len(box.positions) == 1]
    ids = snapshot.graph.ids[positions].tolist()
    svg = flow_svg(flow, snapshot.verdicts.of(ids).to_dict(), roles, focus)
    data = {"svg": svg, "caption": flow.caption, "ids": dict(zip(map(str, positions), ids, strict=True))}
    mount("flow", key, snapshot, data | more)
