"""Which sheets of a workbook hold the rows, and which describes the nodes."""

from __future__ import annotations

import re

from arc_core.errors import InputError
from arc_core.io.cells.text import listed
from arc_core.io.infer.alignment import same_cells
from arc_core.io.infer.ends import candidates, ranked_pairs
from arc_core.io.infer.sample import Sample
from arc_core.io.sources import RawTable
from arc_core.io.sources.header import names_ends
from arc_core.io.words.names import says, words

_EDGE_SHEET = r"(?i)edge|link|connection|relation|transa|transfer|payment|kanten"
_NODE_SHEET = r"(?i)^\s*(nodes?|vertices|knoten)[ _]?(list|table)?\s*$"


def named_sheet(sheets: list[RawTable], name: str) -> RawTable:
    if not (found := [table for table in sheets if table.sheet == name]):
        choices = listed([table.sheet for table in sheets], 30)
        raise InputError(f"The workbook has no table in a sheet {name!r}. Choose from: {choices}.")
    return found[0]


def edge_sheets(sheets: list[RawTable]) -> list[RawTable]:
    """The one that looks most like edges, and those that continue it; not those that copy its rows."""

    def fitness(table: RawTable) -> tuple[int, ...]:
        title = str(table.sheet)
        named = bool(re.search(_EDGE_SHEET, title)) or says(title, {"transaction"})
        return (
            len(table.names) > 1,
            not re.match(_NODE_SHEET, title),
            named,
            names_ends(table.names),
            len(table),
        )

    best = max(sheets, key=fitness)
    alike = [table for table in sheets if _continues(table, best)]
    chosen: list[RawTable] = []
    seen: set[tuple[str, ...]] = set()
    for table in sorted(alike, key=len, reverse=True):
        rows = set(zip(*table.cells.to_pydict().values(), strict=True)) if alike[1:] else set()
        if not chosen or len(rows - seen) > 0:
            chosen.append(table)
            seen |= rows
    chosen.sort(key=sheets.index)
    others = [table for table in sheets if table not in chosen]
    described = node_sheet(others, chosen)
    if unread := [
        table.sheet for table in others if table is not described and len(table) and len(table.names) > 1
    ]:
        chosen[0] = chosen[0].doubting(
            f"Beside {chosen[0].name}, the sheets {listed(unread)} were not read. To read one, choose it."
        )
    return chosen


def _continues(table: RawTable, first: RawTable) -> bool:
    if table.named and first.named:
        return sorted(map(words, table.names)) == sorted(map(words, first.names))
    return table is first or (not table.named and len(table) >= 5 and same_cells(table, first))


def node_sheet(sheets: list[RawTable], edges: list[RawTable]) -> RawTable | None:
    """The one so named, or else one with a row for most of the ids at an end of the rows."""
    sheets = [table for table in sheets if len(table)]
    if not sheets or (
        named := next((table for table in sheets if re.match(_NODE_SHEET, str(table.sheet))), None)
    ):
        return named if sheets else None
    ends = [end.values for pair in ranked_pairs(candidates(Sample(edges[:1])))[:1] for end in pair[1:]]
    for table in sheets:
        keys = [
            column.values for column in candidates(Sample([table])) if column.unique and len(table.names) > 1
        ]
        if not names_ends(table.names) and any(
            len(key & ids) > 0.5 * min(len(key), len(ids)) > 1 for key in keys for ids in ends
        ):
            return table
    return None
