"""What stands in a table but is not data: repeated names, rules, totals, empty rows and columns."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.io.cells.text import as_text, matches
from arc_core.io.sources.header import TOP_ROWS, Row, Top, count_filled, is_rule, is_value
from arc_core.io.sources.table import RawTable, unique_names

_FOOT_ROWS = 10
_TOTAL = r"(?i)((grand |sub-?)?totals?|totale?|totaal|sum|summe|gesamt\w*|average|mean|count|[合总]计)"
_ROW_COUNT = r"(?i)\(?\d+ (rows?|row\(s\)|records?)( affected| selected| in set.*)?[).]?"  # from a database


def trimmed(table: RawTable, top: Top, above: int, foot: int | None) -> RawTable:
    """With named columns. `above` rows stood over it; `foot` rows under it go, or all that seem to."""
    used = [i for i, name in enumerate(top.names) if name or not _is_blank(table.cells[i])]
    given = [top.names[i] for i in used]
    cells = table.cells.select(used).rename_columns(unique_names(given))
    table = replace(table, cells=cells, skipped={"title or comment": above, **table.skipped})
    if top.unsure and len(table):
        doubt = (
            f"{table.where(0)} was read as data. If it holds the column names, say that there is a header."
        )
        table = table.doubting(doubt)
    if used:
        table = table.without(_rows_like(table, [""] * len(used)), "empty")
        table = table.without(_rows_like(table, given), "column names repeated") if top.header else table
        rules = [i for i, row in enumerate(_rows(table, 0, 3)) if is_rule(row)]
        table = table.without(np.isin(np.arange(len(table)), rules), "title or comment") if rules else table
        foot = _count_foot(table) if foot is None else foot
    if foot:
        table = table.without(np.arange(len(table)) >= len(table) - foot, "total or note under the table")
    return table.laid_out(header=top.header, skip_rows=top.row, foot_rows=foot)


def _is_blank(column: pa.ChunkedArray) -> bool:
    return not any(matches(as_text(part), ".").any() for part in (column[:TOP_ROWS], column))


def _rows_like(table: RawTable, cells: Row) -> np.ndarray:
    alike = np.ones(len(table), bool)
    for column, cell in zip(table.cells.columns, cells, strict=True):
        if alike.any():
            alike &= pc.equal(column, cell).to_numpy()
    return alike


def _rows(table: RawTable, start: int, count: int) -> list[Row]:
    columns = table.cells.slice(start, count).columns
    return [list(row) for row in zip(*(as_text(column).to_pylist() for column in columns), strict=True)]


def _count_foot(table: RawTable) -> int:
    start = max(len(table) - _FOOT_ROWS, 0)
    top, foot = _rows(table, 0, TOP_ROWS), _rows(table, start, _FOOT_ROWS)
    for i, row in reversed(list(enumerate(foot, start))):
        if i == 0 or not _is_foot(row, top[: max(start, (i + 1) // 2)]):
            return len(table) - 1 - i
    return len(foot)


def _is_foot(row: Row, body: list[Row]) -> bool:
    first, *others = [cell for cell in row if cell] or [""]
    column = [other[row.index(first)] for other in body]
    if is_rule(row) or re.fullmatch(_ROW_COUNT, " ".join([first, *others])):
        return True
    if first in column:
        return False
    if re.fullmatch(rf"{_TOTAL}\b[\w ]{{0,15}}:?", first):
        return all(is_value(cell) or cell == first for cell in others)
    prose = (" " in first or first.endswith(":")) and not any(" " in cell for cell in column)
    misplaced = not is_value(first) and all(map(is_value, column))
    return (prose or misplaced) and count_filled(row) < min(map(count_filled, body))
