"""What a report prints of one finding or pattern."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from arc_core.explain.phrases import Phrases, number
from arc_core.export.evidence import Evidence
from arc_core.export.narrative import OUTDATED, narrative
from arc_core.export.printed import Column, Printed, column, picture, printed
from arc_core.graph import Role
from arc_core.investigate.names import display_names

WIDEST = 9  # columns that fit across a page


def scheme_parts(evidence: Evidence, most: int) -> dict[str, Any]:
    """What templates/parts.html shows of a scheme, with at `most` so many lines in a table."""
    handover, subjects, rows = evidence.handover, evidence.subjects, evidence.rows
    roles = dict(zip(subjects["node"], subjects["role"], strict=True))
    verdicts = dict(zip(subjects["node"], subjects["verdict"], strict=True))
    row_decisions = handover.row_decisions
    if len(row_decisions):
        row_decisions = row_decisions[row_decisions.index.isin(handover.graph.row_ids[rows])]
    shown = subjects.drop(columns=["note", "author", "time (UTC)"], errors="ignore").head(most)
    shown = shown.iloc[:, : max(WIDEST, shown.columns.get_loc("verdict") + 1)]  # the file's columns come last
    shared = evidence.shared_in_words
    return {
        "facts": evidence.facts,
        "narrative": narrative(evidence),
        "outdated": OUTDATED * evidence.scope.outdated,
        "sums": evidence.priced and evidence.flows and len(rows),
        "subjects": printed(_titled(shown.rename(columns={"node": "id"})), len(subjects)),
        "picture": picture(evidence.graph, np.arange(len(rows)), verdicts, roles) if len(rows) else None,
        "hops": printed(_hops(evidence, most), len(evidence.hops)),
        "shared": printed(_titled(shared.head(most)), len(shared)),
        "totals": printed(_titled(evidence.totals.rename(columns={"amount": "total"})), len(evidence.totals)),
        "caveats": evidence.caveats,
        "transactions": printed(_transactions(evidence, most), len(rows)) if len(rows) else None,
        "decisions": decisions(handover.decisions[handover.decisions.index.isin(roles)], row_decisions, most),
    }


def decisions(nodes: pd.DataFrame, rows: pd.DataFrame, most: int) -> Printed | None:
    """Verdicts and notes. Nodes or rows that were judged alike in one step share a line."""
    shown = [name for name in ("verdict", "note", "author", "time") if name in nodes and name in rows]
    parts = [
        title + judged.rename_axis("on").reset_index().groupby(shown, sort=False)["on"].agg(", ".join)
        for title, judged in (("", nodes), ("Rows: ", rows))
        if len(judged)
    ]
    if not parts:
        return None
    table = pd.concat(parts).reset_index()[["on", *shown]]
    table = table[(table["verdict"] != "") | (table["note"] != "")]
    if "time" in table:
        table["time"] = table["time"].dt.strftime("%Y-%m-%d %H:%M UTC")
    columns = _titled(table.rename(columns={"author": "by", "time": "when"}).head(most))
    return printed(
        [each._replace(look="time") if each.title == "When" else each for each in columns], len(table)
    )


def _titled(table: pd.DataFrame) -> list[Column]:
    return [column(name[:1].upper() + name[1:], values) for name, values in table.items()]


def _hops(evidence: Evidence, most: int) -> list[Column]:
    hops, count = evidence.hops.head(most), len(evidence.actors)
    if hops.empty:
        return []
    parties = [_party(evidence, party, hops.iloc[:, place]) for place, party in enumerate(evidence.actors)]
    return [*parties, *_titled(hops.iloc[:, count:].rename(columns={"amount": "total"}))]


def _transactions(evidence: Evidence, most: int) -> Iterator[Column]:
    graph, handover, ledger, rows = (
        evidence.graph,
        evidence.handover,
        evidence.ledger[:most],
        evidence.rows[:most],
    )
    cells = handover.cells(rows, as_written=True)
    if graph.row_id_column not in graph.parties:
        yield column("Row", pd.Series(handover.graph.row_ids[rows]))
    if evidence.timed:
        # A time keeps the file's own words where it names a zone, since the reader has converted it.
        typed = handover.cells(rows, as_written=False).get(graph.time_column, ledger["time"])
        yield column("Time", typed if pd.api.types.is_string_dtype(typed) else ledger["time"])
    for place, party in enumerate(evidence.actors):
        yield _party(evidence, party, ledger[place])
    if evidence.priced:
        yield from _titled(ledger[["amount", "currency"]])
    told = {graph.row_id_column, graph.time_column, graph.amount_column, graph.currency_column}
    useful = {*graph.rows.columns(Role.CATEGORY, Role.TEXT, Role.NUMBER, Role.DATE), *graph.parties}
    further = [name for name in cells if name in useful - told - set(evidence.actors)]
    room = WIDEST - 1 - evidence.timed - len(evidence.actors) - 2 * evidence.priced
    for name in further[: max(room, 0)]:
        yield column(name, cells[name].map(_as_text, na_action="ignore").astype("string"))


def _as_text(cell: Any) -> str:
    return number(cell) if pd.api.types.is_float(cell) and np.isfinite(cell) else str(cell)


def _party(evidence: Evidence, party: str, ids: pd.Series) -> Column:
    graph, positions = evidence.graph, evidence.handover.graph.ids.get_indexer(ids)
    names = [
        name * (at >= 0) for name, at in zip(display_names(graph, positions), positions.tolist(), strict=True)
    ]
    ends = (
        dict(zip(graph.relations[0], ("From", "To"), strict=True))
        if evidence.flows and graph.directed
        else {}
    )
    return column(ends.get(party) or Phrases(evidence.timeline).party(party), ids, names)
