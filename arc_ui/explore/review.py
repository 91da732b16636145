"""The review panel: what is under review, and its verdict and note. static/review.js owns the keys."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from arc_core.cases import Snapshot, Verdict
from arc_core.cases.filters import Filter
from arc_core.cases.finding import FINDING
from arc_core.cases.findings import findings_of
from arc_core.cases.items import GROUP, Item, pattern_of, renewed
from arc_core.cases.log import NODE, ROW
from arc_core.cases.worklists import WORKLISTS, standing_of
from arc_core.investigate.names import display_names, named, row_in_words
from arc_core.investigate.tally import Tally
from arc_ui.actions import desk
from arc_ui.component import mount
from arc_ui.explore.lines import in_sum, tags_of
from arc_ui.investigate.links import Focus, open_on
from arc_ui.text import counted, percentile_text, show_error

Card = dict[str, Any]  # as static/review.js draws it

_VERDICTS = [  # a button each; the first letter is its key
    ("Anomalous", Verdict.ANOMALOUS, "Always flag it, and look for more like it"),
    ("Normal", Verdict.NORMAL, "Never flag it, and use it as a normal example"),
    ("Victim", Verdict.VICTIM, "Involved, but neither a suspect nor a normal example"),
    ("Dismiss", Verdict.DISMISSED, "Take it off the list, without teaching that its like is normal"),
]
_BADGES = {
    "normal": ("Marked normal", "green"),
    "anomalous": ("Marked anomalous", "red"),
    "dismissed": ("Dismissed", "gray"),
    "victim": ("Victim", "orange"),
}


def review_panel(snapshot: Snapshot, item: Item | None) -> None:
    review, what, verdicts = desk().review, desk().listing, snapshot.verdicts
    hits, reviews = verdicts.reviews
    if what not in (NODE, GROUP):
        given = WORKLISTS[what](snapshot).standing["verdict"]
        hits, reviews = int((given == Verdict.ANOMALOUS).sum()), int((given != "").sum())
    data = {
        "verdicts": _VERDICTS,
        "card": _card(snapshot, item) if item else None,
        "queued": review.picked(snapshot) is None,
        "filter": None if review.filter == Filter(what=what) else repr(review.filter),
        "tally": f"{counted(hits, 'hit')} in {counted(reviews, 'review')}",
        "skipped": len(review.skips),
        "said": review.said,
        "seen": verdicts.steps[-1].number if verdicts.steps else 0,
        "undo": bool(review.skips or verdicts.undoable),
        "redo": review.can_redo(snapshot),
    }
    mount("review", "review", snapshot, data)


def follow_to_investigate(snapshot: Snapshot) -> None:
    """Leave for Investigate if a line or the card has asked for that."""
    asked, desk().leaving = desk().leaving, None
    if asked is None:
        return
    if (item := renewed(snapshot, asked)) is None:
        show_error(f"That {asked.what} is no longer in the case. Look again.")
        return
    if pattern := pattern_of(snapshot, item):
        focus = Focus.pattern(snapshot, pattern.number)
    elif item.what == FINDING:
        focus = Focus.finding(item.key)
    elif item.what == GROUP:
        focus = Focus.group(snapshot, item.nodes)
    else:
        focus = Focus.row(snapshot, item.rows[0]) if item.rows else Focus.node(snapshot, item.nodes[0])
    open_on(focus)
    st.rerun()


def _card(snapshot: Snapshot, item: Item) -> Card:
    verdict, note = standing_of(snapshot, item)
    words = _unit if item.key else _row if item.what == ROW else _node
    card: Card = {"item": asdict(item) | {"focus": item.node}, "note": note, "group": [], "badges": []}
    card |= words(snapshot, item)
    flagged = [("Flagged", "red")] * card.pop("flagged", False)
    return card | {"badges": ([_BADGES[verdict]] if verdict else flagged) + card["badges"]}


def _node(snapshot: Snapshot, item: Item) -> Card:
    result, graph, node = snapshot.result, snapshot.graph, item.node
    assert node is not None
    position = graph.positions(node)
    standing = (
        f"{result.ranks[node]:,} · percentile {percentile_text(result.percentiles[node])} · "
        f"score {result.scores[node]:.3g}"
    )
    if item.what == GROUP:
        return {"facts": f"Showing {named(graph, position)[0]}, rank {standing}", "group": item.nodes}
    return {
        "name": display_names(graph, position)[0],
        "facts": f"Rank {standing}",
        "flagged": node in snapshot.flagged.index,
        "badges": [(tag[0].upper() + tag[1:], colour) for tag, colour in tags_of(snapshot, [node])[0]],
        "group": snapshot.group_of(node),
    }


def _row(snapshot: Snapshot, item: Item) -> Card:
    graph, scored = snapshot.graph, snapshot.result.rows
    row = graph.row_positions(item.rows)
    tally = Tally.of(graph, row)
    return {
        "name": " · ".join(filter(None, [*tally.sums, tally.period()])),
        "facts": f"{row_in_words(graph, row[0])} · rank {scored.ranks[row[0]]:,}",
        "flagged": row[0] in snapshot.flagged_rows,
    }


def _unit(snapshot: Snapshot, item: Item) -> Card:
    """A pattern or a finding, and whom its verdict goes to."""
    graph = snapshot.graph
    if pattern := pattern_of(snapshot, item):
        title, rows, members = pattern.kind.capitalize(), pattern.row_numbers, len(pattern.positions)
    else:
        finding = findings_of(snapshot)[item.key]
        title, rows, members = finding.name, graph.row_positions(item.rows), len(finding.members)
    parts = [
        counted(count, noun) for count, noun in [(len(rows), ROW), (len(item.nodes), "core node")] if count
    ]
    others = f", not to {counted(members - len(item.nodes), 'other node')}" * (members > len(item.nodes))
    return {
        "title": title,
        "name": in_sum(Tally.of(graph, rows)),
        "facts": f"A verdict goes to its {' and '.join(parts)}{others}." if parts else "It is empty.",
    }
