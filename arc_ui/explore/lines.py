"""The words on a page of the worklist. Reasons are worked out for these lines alone."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from arc_core.cases import Snapshot
from arc_core.cases.finding import FINDING
from arc_core.cases.findings import findings_of
from arc_core.cases.items import GROUP, PATTERN, Item, pattern_key
from arc_core.cases.log import NODE, ROW
from arc_core.cases.worklists import Worklist
from arc_core.graph import Graph, Role
from arc_core.investigate.names import display_names, few_named, row_in_words
from arc_core.investigate.tally import Tally
from arc_ui.text import counted, percentile_text

if TYPE_CHECKING:
    from arc_core.detectors.result import Result

Line = dict[str, Any]  # as static/ranking.js draws it

_YES_NO = ["true", "false", "yes", "no"]
_leading: WeakKeyDictionary["Result", dict[str, str]] = WeakKeyDictionary()  # by node


def reference(item: Item) -> dict[str, Any]:
    """As little as names the item. A pattern's or finding's members are looked up when it is chosen."""
    nodes, rows = ((), ()) if item.key else (item.nodes, item.rows)
    return {"what": item.what, "key": item.key, "nodes": nodes, "rows": rows, "focus": item.focus}


def lines(entries: Worklist, what: str, numbers: np.ndarray) -> list[Line]:
    if not len(numbers):
        return []
    words = {NODE: _nodes, ROW: _rows, PATTERN: _patterns, GROUP: _groups, FINDING: _findings}[what]
    standing = entries.standing.reindex(numbers, fill_value="")
    new = np.isin(numbers, entries.new()) & (standing["verdict"] == "")
    flagged = np.isin(numbers, entries.flagged())
    return [
        {"verdict": verdict, "note": note, "flagged": bool(is_flagged), "tags": [("new", "violet")] * is_new}
        | line
        for line, verdict, note, is_flagged, is_new in zip(
            words(entries, numbers), standing["verdict"], standing["note"], flagged, new, strict=True
        )
    ]


def in_sum(tally: Tally) -> str:
    """Money that is passed on counts at every hop, so the sum is called what it is."""
    turnover = f"turnover {' and '.join(tally.sums)}" * bool(tally.sums)
    return ", ".join(filter(None, [tally.counted, turnover, tally.period()]))


def tags_of(snapshot: Snapshot, nodes: list[str]) -> list[list[tuple[str, str]]]:
    """What there is to say of each node besides its verdict, with a colour."""
    graph, alerts = snapshot.graph, snapshot.alerts.table["status"]
    members = {
        ("new", "violet"): set(alerts.index[alerts == "new"]),
        ("reopened", "orange"): set(alerts.index[alerts == "reopened"]),
        ("looks anomalous", "orange"): set(snapshot.result.doubtful),
        ("suggested normal", "blue"): set(snapshot.suggestions),
        ("provisional", "blue"): set(snapshot.candidates),
    }
    watched = snapshot.watchlists.distances
    return [
        [
            (kind, "gray")
            for kind in ([] if graph.kinds is None else [graph.kinds[at]])
            if kind != snapshot.kind
        ]
        + [tag for tag in members if node in members[tag]]
        + [(f"on {name}", "gray") for name in watched if watched[name][at] == 0]
        for node, at in zip(nodes, graph.positions(nodes), strict=True)
    ]


def _nodes(entries: Worklist, positions: np.ndarray) -> Iterator[Line]:
    snapshot, result = entries.snapshot, entries.result
    table, alerts = result.table(positions), snapshot.alerts
    nodes, reasons = table["node"].tolist(), _leading.setdefault(result, {})
    if wanted := [node for node in nodes if node not in reasons]:
        reasons.update(result.reasons(wanted, limit=1))
    columns = display_names(entries.graph, positions), tags_of(snapshot, nodes), table.itertuples()
    for node, name, tags, entry in zip(nodes, *columns, strict=True):
        yield {
            "item": reference(Item((node,))),
            "rank": f"{entry.rank:,}",
            "title": node,
            "name": name,
            "reason": alerts.change(node) if node in alerts.table.index else reasons[node],
            "score": f"Score {entry.score:.4g}, percentile {percentile_text(entry.percentile)}",
            "tags": tags,
        }


def _rows(entries: Worklist, rows: np.ndarray) -> Iterator[Line]:
    from arc_core.detectors.row_reasons import explain_rows

    graph, scored = entries.graph, entries.result.rows
    columns = explain_rows(scored, rows, limit=2), _particulars(graph, rows)
    for row, explanation, particulars in zip(rows, *columns, strict=True):
        tally, (first, *others) = Tally.of(graph, np.array([row])), explanation.reasons
        # All rows of a pattern share its sentence, so a line tells what is its own.
        reason = (
            f"Part of a {first.feature}. {others[0].text}"
            if first.view == "episodes" and others
            else first.text
        )
        yield {
            "item": reference(entries.item(row)),
            "rank": f"{scored.ranks[row]:,}",
            "title": explanation.row,
            "name": "".join(tally.sums) or tally.period(year=False),
            "parties": row_in_words(graph, row),
            "reason": " · ".join(filter(None, [tally.period() if tally.sums else particulars, reason])),
            "score": f"Score {scored.values[row]:.4g}",
        }


def _particulars(graph: Graph, rows: np.ndarray) -> list[str]:
    """Each row's first few categories and yes/no cells, as in the file: "logon_type rdp, success False"."""
    cells = graph.rows.cells(rows).astype("string")
    few = [
        name
        for name in cells
        if graph.rows.roles.get(name) == Role.CATEGORY or cells[name].str.lower().isin(_YES_NO).all()
    ][:3]
    return [
        ", ".join(f"{name} {cell}" for name, cell in row.dropna().items()) for _, row in cells[few].iterrows()
    ]


def _patterns(entries: Worklist, numbers: np.ndarray) -> Iterator[Line]:
    graph, result = entries.graph, entries.result
    ranks = {pattern.number: rank for rank, pattern in enumerate(result.patterns, 1)}
    for pattern in map(result.rows.pattern, numbers.tolist()):
        tally = Tally.of(graph, pattern.row_numbers)
        yield {
            "item": reference(Item(what=PATTERN, key=pattern_key(entries.snapshot, pattern.number))),
            "rank": f"{ranks[pattern.number]:,}" if pattern.number in ranks else "",
            "title": pattern.kind.capitalize(),
            "name": f"{' + '.join(tally.sums)} turnover" if tally.sums else tally.counted,
            "parties": few_named(entries.graph, pattern.positions[: len(pattern.core)]),
            "reason": pattern.text,
            "score": f"Strength {pattern.strength:.3g}",
        }


def _groups(entries: Worklist, numbers: np.ndarray) -> Iterator[Line]:
    groups = [entries.snapshot.groups[number] for number in numbers]
    firsts = _nodes(entries, np.array([group[0] for group in groups]))
    for number, group, first in zip(numbers, groups, firsts, strict=True):
        yield {
            "item": reference(entries.item(number)),
            "title": f"Group {number + 1}",
            "name": counted(len(group), NODE),
            "parties": few_named(entries.graph, group),
            "reason": first["reason"],
        }


def _findings(entries: Worklist, numbers: np.ndarray) -> Iterator[Line]:
    findings = list(findings_of(entries.snapshot).values())
    for finding in (findings[number] for number in numbers):
        contents = finding.within(entries.graph)
        yield {
            "item": reference(Item(what=FINDING, key=finding.id)),
            "title": finding.name,
            "name": counted(len(finding.members), "member"),
            "parties": few_named(entries.graph, contents.positions),
            "reason": finding.narrative[:300] or in_sum(Tally.of(entries.graph, contents.rows)),
        }
