"""The line above the panels: which list, which view, and Find."""

from dataclasses import asdict
from typing import Any

from arc_core.cases import Snapshot
from arc_core.cases.finding import FINDING
from arc_core.cases.findings import findings_of
from arc_core.cases.items import GROUP, PATTERN, Item
from arc_core.cases.log import NODE, ROW
from arc_core.cases.picture import has_patterns
from arc_core.cases.worklists import Patterns
from arc_core.investigate.names import display_names
from arc_ui.actions import desk
from arc_ui.component import mount
from arc_ui.explore import LOG, OWN, WHOLE

_MEANINGS = {
    NODE: "Every node, the most unusual first",
    PATTERN: "Schemes among the rows, such as cycles, chains and rings",
    ROW: "Every row of the file, the most unusual first",
    GROUP: "Flagged nodes that are connected",
    FINDING: "What you have kept or put together yourself",
}


def chosen_view(snapshot: Snapshot) -> str:
    """Without patterns the work is marking nodes, for which the whole graph is best."""
    return desk().view or (OWN if has_patterns(snapshot) else WHOLE)


def bar(snapshot: Snapshot, view: str) -> None:
    counts = {
        PATTERN: len(Patterns(snapshot).ranked()) if has_patterns(snapshot) else 0,
        FINDING: len(findings_of(snapshot)),
    }
    data = {
        "tabs": {
            "list": [(what, f"{what.title()}s", counts.get(what), text) for what, text in _MEANINGS.items()],
            "view": [(name, name, None, "") for name in (OWN, WHOLE, LOG)],
        },
        "open": {"list": desk().listing, "view": view},
        "found": _found(snapshot),
    }
    mount("bar", "bar", snapshot, data)


def _found(snapshot: Snapshot) -> dict[str, Any] | None:
    if (search := desk().search) is None:
        return None
    (text, found), graph = search, snapshot.graph

    def choice(item: Item) -> dict[str, Any]:
        if item.rows:
            return {"item": asdict(item), "name": ROW}
        position = graph.positions(item.nodes)
        kind = "" if graph.kinds is None or graph.prefixed else graph.kinds[position[0]]
        return {"item": asdict(item), "name": display_names(graph, position)[0] or kind}

    choices = [choice(item) for item in found.items if item.rows or item.node in graph.ids]
    return {"text": text, "sure": found.sure and bool(choices), "choices": choices, "count": found.total}
