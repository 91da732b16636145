"""The graph picture. A click on a node selects it on every page."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.picture import heat_of, scene_of
from arc_core.investigate.scene import Scene
from arc_ui.component import browser_holds, mount
from arc_ui.session import selected_node

# The bits of a node's status, as in static/painter.js.
NORMAL, ANOMALOUS, DISMISSED, FLAGGED, SUGGESTED, PROVISIONAL, FAINT, GROUPED = 1, 2, 3, 4, 8, 16, 32, 64
OWN_LINKS = 2_000


def graph_canvas(
    snapshot: Snapshot,
    key: str,
    *,
    height: str = "480px",
    marking: bool = False,
    scene: Scene | None = None,
    node: str | None = None,
    group: Sequence[str] = (),
    feature: tuple[str, np.ndarray] | None = None,
) -> None:
    """Draw `scene`, by default the case's own, with a ring around `node`, by default the selected one.

    Nodes are coloured by score, or by `feature`: a name and a value for each node of the graph.
    """
    node = selected_node(snapshot) if node is None else node
    scene = scene or scene_of(snapshot, node, steady=st.session_state.get("pointing", False))
    selected = scene.ids.get_loc(node) if node in scene.ids else None
    kinds = snapshot.graph.kinds if feature is None else None
    missed = st.session_state.pop("not_found", None) if marking else None
    data = {
        "name": scene.fingerprint,
        "scene": None if browser_holds(key, snapshot) == scene.fingerprint else _geometry(scene),
        "height": height,
        "marking": marking,
        "status": _packed(_status(snapshot, scene, group, plain=feature is not None), "u1"),
        "selected": selected,
        "links": _packed(np.empty(0) if selected is None else scene.links_of(selected)[:OWN_LINKS], "<u4"),
        "faint": [] if kinds is None else [kind for kind in kinds.categories if kind != snapshot.kind],
        "found": missed is None,
        "remark": _remark(snapshot, scene) if missed is None else f"No node's id contains “{missed}”.",
    }
    colours = _by_score(snapshot, scene) if feature is None else _by_feature(*feature, scene)
    mount("canvas", key, snapshot, data | colours)


def _geometry(scene: Scene) -> dict[str, Any]:
    return {
        "ids": scene.ids.tolist(),
        "points": _packed(scene.points, "<f4"),
        "links": _packed(scene.links, "<u4"),
        "degrees": _packed(scene.graph.degrees[scene.positions], "<u4"),
        "directed": bool(scene.graph.directed),
    }


def _status(snapshot: Snapshot, scene: Scene, group: Sequence[str], *, plain: bool) -> np.ndarray:
    verdicts = snapshot.verdicts
    status = np.zeros(len(scene.positions), np.uint8)
    if plain:  # glyphs would hide the colours
        return status | FLAGGED * np.isin(scene.positions, snapshot.flagged_positions)
    for bits, nodes in [
        (NORMAL, verdicts.normal),
        (ANOMALOUS, verdicts.anomalous),
        (DISMISSED, verdicts.dismissed),
        (SUGGESTED, snapshot.suggestions),
        (PROVISIONAL, snapshot.candidates),
        (GROUPED, group),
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


def _remark(snapshot: Snapshot, scene: Scene) -> str:
    if not scene.whole and scene is snapshot.dataset.stage.current:
        return (
            f"Too large to draw whole: these are {len(scene.positions):,} of {snapshot.graph.num_nodes:,} "
            "nodes, the top-ranked, your marks and their surroundings. Search reaches any node; scores use "
            "them all."
        )
    if scene.links_left_out:
        share = len(scene.links) / (len(scene.links) + scene.links_left_out)
        return f"{min(max(share, 0.01), 0.99):.0%} of the links are drawn. Select a node to see its own."
    return ""


def _packed(values: np.ndarray, dtype: str) -> str:
    return b64encode(np.ascontiguousarray(values, dtype).tobytes()).decode()
