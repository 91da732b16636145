"""Scored rows and patterns as tables, like the flagged nodes."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.export.handover import REASONS, Handover
from arc_core.graph.cells import beside

if TYPE_CHECKING:
    from arc_core.explain.patterns import Pattern


def rows_taken(handover: Handover) -> np.ndarray:
    """The numbers of the flagged rows, the highest first. Of one scheme: all of its rows, flagged or not."""
    flagged, scope = handover.flagged_rows, handover.scope
    if scope is None:
        return flagged
    if scope.rows is None:
        return flagged[np.isin(flagged, handover.edge_rows)]
    return handover.edge_rows[handover.result.rows.ranks[handover.edge_rows].argsort()]


def patterns_taken(handover: Handover) -> dict[int, Pattern]:
    """By their place in the whole list. With a scope, those of its nodes that tell of nothing withheld."""
    patterns = dict(enumerate(handover.result.patterns, 1))
    if handover.scope is None:
        return patterns
    return {
        place: pattern
        for place, pattern in patterns.items()
        if np.isin(pattern.row_numbers, handover.edge_rows).any() and not handover.withheld.touches(pattern)
    }


def row_reasons(handover: Handover, rows: np.ndarray) -> list[list[str]]:
    """The strongest reasons of these `rows`, by number, but for any that tell of what is withheld."""
    from arc_core.detectors.row_reasons import explain_rows

    found = explain_rows(handover.result.rows, rows, REASONS) if len(rows) else []
    return [
        [reason.text for reason in handover.withheld.row_reasons(row, each.reasons)]
        for row, each in zip(rows.tolist(), found, strict=True)
    ]


def row_table(handover: Handover, everyone: bool = False, *, as_written: bool = False) -> pd.DataFrame:
    """Each flagged row's id, score, reasons and verdict, then its cells. Most anomalous first.

    Args:
        handover: Its `row_cut` says which rows are flagged.
        everyone: All rows, if there is no scope. Only the flagged ones have reasons.
        as_written: Keep the file's numbers and dates as text, even where typing them loses nothing.
    """
    scored, graph = handover.result.rows, handover.graph
    rows = scored.order if everyone and not handover.scope else rows_taken(handover)
    flagged = np.isin(rows, handover.flagged_rows, kind="table")
    table = pd.DataFrame(
        {
            "row": graph.row_ids[rows],
            "score": scored.values[rows],
            "rank": scored.ranks[rows],
            "flagged": flagged,
        }
    )
    reasons = pd.Series(map(" ".join, row_reasons(handover, rows[flagged])), np.flatnonzero(flagged), str)
    table["reasons"] = reasons.reindex(table.index, fill_value="")
    for column, texts in handover.row_decisions[["verdict", "note"]].items():
        table[column] = texts.astype("string").reindex(table["row"], fill_value="").array
    places = np.zeros(graph.num_rows, np.int32)
    for place, pattern in patterns_taken(handover).items():
        places[pattern.row_numbers] = place
    table["pattern"] = pd.arrays.IntegerArray(places[rows], places[rows] == 0)
    table["detector"] = handover.result.detector
    cells = handover.cells(rows, as_written)
    if graph.rows.written is None:  # a graph made in code keeps its parties apart from its columns
        cells = beside(
            pd.DataFrame({party: handover.party_ids(party, rows) for party in graph.parties}), cells
        )
    return beside(table, cells, ["row"])


def pattern_table(handover: Handover, *, lists: bool = False) -> pd.DataFrame:
    """Each pattern's kind, strength, sentence, period, totals by currency, nodes and rows. Strongest first.

    Args:
        handover: Whose patterns.
        lists: Give the ids of the nodes and rows as lists, and not as one text with semicolons between them.
    """
    taken, verdicts = patterns_taken(handover), handover.row_decisions["verdict"].to_dict()
    patterns = list(taken.values())
    table = pd.DataFrame({"pattern": np.fromiter(taken, int)})
    for name, kind in (("kind", str), ("strength", float), ("text", str), ("start", None), ("end", None)):
        table[name] = pd.Series([getattr(pattern, name) for pattern in patterns], dtype=kind)
    totals = pd.DataFrame([pattern.totals for pattern in patterns]).sort_index(axis=1)
    for currency, sums in totals.items():
        table[f"total {currency}".strip()] = sums
    judged = [{verdicts.get(row, "") for row in pattern.rows} for pattern in patterns]
    table["verdict"] = pd.Series([own.pop() if len(own) == 1 else "" for own in judged], dtype=str)
    table["detector"] = handover.result.detector
    for name in ("nodes", "rows"):
        table[f"number of {name}"] = np.array([len(getattr(pattern, name)) for pattern in patterns], int)
    for name in ("nodes", "rows"):
        ids = [getattr(pattern, name) for pattern in patterns]
        table[name] = pd.Series(ids, dtype=object) if lists else pd.Series(map(_joined, ids), dtype=str)
    return table


def pattern_sheets(handover: Handover) -> dict[str, pd.DataFrame]:
    """For Excel, whose cells are too small for long lists: the patterns, and a line for each node and row."""
    table = pattern_table(handover, lists=True)
    parts = {
        f"Pattern {name}": table[["pattern", name]]
        .explode(name)
        .rename(columns={name: name.removesuffix("s")})
        for name in ("nodes", "rows")
    }
    return {
        "Patterns": table.assign(**{name: table[name].map(_joined) for name in ("nodes", "rows")}),
        **parts,
    }


def _joined(ids: Iterable[str]) -> str:
    """An id that holds a semicolon or a quotation mark is quoted, as in CSV."""
    line = io.StringIO()
    csv.writer(line, delimiter=";").writerow(ids)
    return line.getvalue().removesuffix("\r\n")
