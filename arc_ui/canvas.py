"""The graph picture. A click on a node selects it on every page."""

from base64 import b64encode
from typing import Any

import numpy as np

from arc_core.cases import Snapshot
from arc_core.cases.items import Item
from arc_core.cases.log import NODE
from arc_core.cases.picture import heat_of, scene_of
from arc_core.investigate.names import display_names
from arc_core.investigate.scene import Scene
from arc_ui.actions import desk
from arc_ui.component import mount
from arc_ui.outbox import inbox

# The bits of a node's status, as in static/painter.js.
NORMAL, ANOMALOUS, DISMISSED, VICTIM = 1, 2, 3, 128
FLAGGED, SUGGESTED, PROVISIONAL, FAINT, GROUPED = 4, 8, 16, 32, 64
OWN_LINKS = 2_000


def graph_canvas(
    snapshot: Snapshot,
    key: str,
    *,
    height: str = "480px",
    marking: bool = False,
    scene: Scene | None = None,
    item: Item | None = None,
    feature: tuple[str, np.ndarray] | None = None,
    remark: str = "",
) -> None:
    """Draw `scene`, by default the case's own, with rings around `item`, by default the selected one.

    Nodes are coloured by score, or by `feature`: a name and a value for each node of the graph.
    """
    item = item or desk().review.picked(snapshot) or Item()
    node, own = item.node, scene is None
    base = scene = scene or scene_of(snapshot, node, steady=desk().pointing)
    selected = scene.ids.get_loc(node) if node in scene.ids else None
    if own and selected is not None:
        scene = base.with_neighbours(selected, snapshot.result.values)
    kinds = snapshot.graph.kinds if feature is None else None
    geometry = None
    if not own or inbox().holds.get(key) != base.fingerprint:
        geometry = _nodes(base, 0) | {"links": _packed(base.links, "<u4")}
    data = {
        "name": base.fingerprint,
        "scene": geometry,
        "bulky": own,  # so sent only until the browser has it
        "guests": _nodes(scene, len(base.positions)),
        "directed": bool(scene.graph.directed),
        "title": f"{snapshot.settings.name} · {snapshot.result.detector if feature is None else feature[0]}",
        "height": height,
        "marking": marking,
        "status": _packed(_status(snapshot, scene, item, plain=feature is not None), "u1"),
        "selected": selected,
        "links": _packed(np.empty(0) if selected is None else scene.links_of(selected)[:OWN_LINKS], "<u4"),
        "faint": [] if kinds is None else [kind for kind in kinds.categories if kind != snapshot.kind],
        "remark": remark or _remark(base, scene, selected, own=own),
    }
    colours = _by_score(snapshot, scene) if feature is None else _by_feature(*feature, scene)
    mount("canvas", key, snapshot, data | colours)


def _nodes(scene: Scene, start: int) -> dict[str, Any]:
    graph, positions = scene.graph, scene.positions[start:]
    return {
        "ids": graph.ids[positions].tolist(),
        "names": display_names(graph, positions) if graph.name_column else [],
        "points": _packed(scene.points[start:], "<f4"),
        "degrees": _packed(graph.degrees[positions], "<u4"),
    }


def _status(snapshot: Snapshot, scene: Scene, item: Item, *, plain: bool) -> np.ndarray:
    verdicts = snapshot.verdicts
    status = np.zeros(len(scene.positions), np.uint8)
    if plain:  # glyphs would hide the colours
        return status | FLAGGED * np.isin(scene.positions, snapshot.flagged_positions)
    for bits, nodes in [
        (NORMAL, verdicts.normal),
        (ANOMALOUS, verdicts.anomalous),
        (DISMISSED, verdicts.dismissed),
        (VICTIM, verdicts.victims),
        (SUGGESTED, snapshot.suggestions),
        (PROVISIONAL, snapshot.candidates),
        (GROUPED, () if item.what == NODE else item.nodes),
    ]:
        drawn = scene.ids.get_indexer(list(nodes))
        status[drawn[drawn >= 0]] |= bits
    status[np.isin(scene.positions, snapshot.flagged_positions)] |= FLAGGED
    if (kinds := snapshot.graph.kinds) is not None:
        status[kinds[scene.positions] != snapshot.kind] |= FAINT
    return status


def _by_score(snapshot: Snapshot, scene: Scene) -> dict[str, Any]:
    result = snapshot.result
    return {
        "heat": _packed(255 * heat_of(snapshot, scene.positions), "u1"),
        "values": _packed(result.percentiles.to_numpy()[scene.positions], "<f8"),
        "ranks": _packed(result.ranks.to_numpy()[scene.positions], "<u4"),
        "low": "Typical",
        "high": "Unusual",
    }


def _by_feature(name: str, values: np.ndarray, scene: Scene) -> dict[str, Any]:
    drawn = np.asarray(values, float)[scene.positions]
    known = drawn[np.isfinite(drawn)]
    low, high = np.quantile(known, [0.02, 0.98]) if len(known) else (0, 0)
    if low == high and len(known):
        low, high = known.min(), known.max()
    heat = np.nan_to_num(np.clip((drawn - low) / ((high - low) or 1), 0, 1))
    return {
        "heat": _packed(255 * heat, "u1"),
        "values": _packed(drawn, "<f8"),
        "measure": name,
        "low": f"{low:,.4g}",
        "high": f"{high:,.4g}",
    }


def _remark(base: Scene, scene: Scene, selected: int | None, *, own: bool) -> str:
    if own and not base.whole:
        graph = base.graph
        remark = (
            f"Too large to draw whole: these are {len(base.positions):,} of {graph.num_nodes:,} nodes, the "
            "top-ranked, your marks and their surroundings. Search reaches any node; scores use them all."
        )
        near = np.empty(0) if selected is None else graph.neighbours(scene.positions[selected])
        if (drawn := np.isin(near, scene.positions).sum()) < len(near):
            remark += f" Of the selected node's {len(near):,} neighbours, {drawn:,} are drawn."
        return remark
    if scene.links_left_out:
        share = len(scene.links) / (len(scene.links) + scene.links_left_out)
        return f"{min(max(share, 0.01), 0.99):.0%} of the links are drawn. Select a node to see its own."
    return ""


def _packed(values: np.ndarray, dtype: str) -> str:
    return b64encode(np.ascontiguousarray(values, dtype).tobytes()).decode()
