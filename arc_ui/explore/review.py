"""The review panel: what is under review, and its verdict and note. static/review.js owns the keys."""

from dataclasses import asdict
from typing import Any

from arc_core.cases import Snapshot, Verdict
from arc_core.cases.filters import Filter
from arc_core.cases.notes import shared
from arc_core.cases.review import Item, Review
from arc_core.investigate.names import display_names
from arc_ui.component import mount
from arc_ui.text import counted, percentile_text

_VERDICTS = [  # a button each; the first letter is its key
    ("Anomalous", Verdict.ANOMALOUS, "Always flag it, and look for more like it"),
    ("Normal", Verdict.NORMAL, "Never flag it, and use it as a normal example"),
    ("Dismiss", Verdict.DISMISSED, "Take it off the list, without teaching that such nodes are normal"),
]
_BADGES = {
    "normal": ("Marked normal", "green"),
    "anomalous": ("Marked anomalous", "red"),
    "dismissed": ("Dismissed", "gray"),
    "victim": ("Victim", "violet"),
}


def review_panel(snapshot: Snapshot, review: Review, item: Item | None) -> None:
    verdicts = snapshot.verdicts
    hits, reviews = verdicts.reviews
    data = {
        "verdicts": _VERDICTS,
        "card": _card(snapshot, item) if item else None,
        "queued": review.picked(snapshot) is None,
        "filter": None if review.filter == Filter() else repr(review.filter),
        "tally": f"{counted(hits, 'hit')} in {counted(reviews, 'review')}",
        "skipped": len(review.skips),
        "said": review.said,
        "seen": verdicts.steps[-1].number if verdicts.steps else 0,
        "undo": bool(review.skips or verdicts.undoable),
        "redo": review.can_redo(snapshot),
    }
    mount("review", "review", snapshot, data)


def _card(snapshot: Snapshot, item: Item) -> dict[str, Any]:
    result, graph, node = snapshot.result, snapshot.graph, item.node
    assert node is not None
    standing = (
        f"{result.ranks[node]:,} · percentile {percentile_text(result.percentiles[node])} · "
        f"score {result.scores[node]:.3g}"
    )
    grouped = item.what == "group"
    group = item.nodes if grouped else snapshot.group_of(node)
    return {
        "item": asdict(item) | {"focus": node},
        "name": "" if grouped else display_names(graph, graph.positions(node))[0],
        "facts": f"Showing {node}, rank {standing}" if grouped else f"Rank {standing}",
        "badges": _badges(snapshot, node),
        "note": shared(snapshot.verdicts.notes(item.nodes)),
        "group": list(group),
    }


def _badges(snapshot: Snapshot, node: str) -> list[tuple[str, str]]:
    verdict, kinds = snapshot.verdicts.of([node]).item(), snapshot.graph.kinds
    kind = None if kinds is None else kinds[snapshot.graph.ids.get_loc(node)]
    badges = [
        (str(kind), "gray", kind != snapshot.kind),
        (*_BADGES.get(verdict, ("", "")), verdict),
        ("Flagged", "red", not verdict and node in snapshot.flagged.index),
        ("New", "violet", node in snapshot.newly_flagged),
        ("Looks anomalous", "orange", node in snapshot.result.doubtful),
        ("Suggested normal", "blue", node in snapshot.suggestions),
        ("Provisional", "blue", node in snapshot.candidates),
    ]
    return [(text, colour) for text, colour, applies in badges if applies]
