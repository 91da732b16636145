"""Tables that need no separator: workbooks, Parquet and DataFrames."""

from __future__ import annotations

import re
import zipfile
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.io.files import MAX_BYTES, MAX_ROWS, File, check_size, reading_as
from arc_core.io.header import TOP_ROWS, Row, find_layout, finish, names_ends
from arc_core.io.options import ReadOptions
from arc_core.io.raw import RawTable, listed, stacked, unique_names

EDGE_SHEET = r"(?i)edge|link|connection|relation|transa|transfer|payment|kanten"
NODE_SHEET = r"(?i)^\s*(nodes?|vertices|knoten)[ _]?(list|table)?\s*$"


def read_sheet(file: File, options: ReadOptions, of_nodes: bool) -> RawTable:
    from python_calamine import CalamineWorkbook

    with reading_as(file.name, "a workbook"), file.open() as stream:
        _check_extent(file)
        workbook = CalamineWorkbook.from_filelike(stream)
        sheets = {
            name: [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
            for name in workbook.sheet_names
            if (sheet := workbook.get_sheet_by_name(name, load_merged_cells=False)).height
        }
    if not sheets:
        raise InputError(f"{file.name} is empty. Choose a workbook with one row for each edge or node.")
    if options.sheet not in (None, *sheets):
        raise InputError(
            f"{file.name} has no table in a sheet {options.sheet!r}. Choose from: {listed([*sheets], 30)}."
        )

    wanted = NODE_SHEET if of_nodes else EDGE_SHEET

    def fitness(name: str) -> tuple[bool, ...]:
        rows = sheets[name]
        of_edges = any(map(names_ends, rows[:40]))
        other = not of_nodes and bool(re.match(NODE_SHEET, name))
        return not other, bool(re.search(wanted, name)), len(rows[0]) > 1, of_edges != of_nodes

    best = max(map(fitness, sheets))
    rivals = [options.sheet] if options.sheet else [name for name in sheets if fitness(name) == best]
    tables = {name: _sheet_table(file.name, name, sheets[name], options) for name in rivals}
    table = max(tables.values(), key=len)
    parts = {name: part for name, part in tables.items() if part.named and part.names == table.names}
    if len(parts) > 1 and not of_nodes and _are_disjoint([*parts.values()]):  # one a month, and no copies
        for name, part in parts.items():
            part.files = [f"{file.name} [{name}]"]
        table = stacked([*parts.values()])
        table.warnings.append(f"The sheets {listed([*parts])} of {file.name} were read as one table.")
    elif len(rivals) > 1 or (options.sheet is None and len(sheets) > 1 and not re.search(wanted, rivals[0])):
        table.warnings.append(
            f"Of the sheets of {file.name} ({listed([*sheets])}), only {table.found['sheet']!r} was read."
        )
    table.sheets = tuple(sheets)
    return table


def _sheet_table(name: str, sheet: str, rows: list[Row], options: ReadOptions) -> RawTable:
    layout = find_layout(rows[: TOP_ROWS + (options.skip_rows or 0)], options.header, options.skip_rows)
    start = layout.top + layout.header
    columns = {
        str(i): pa.array([row[i] for row in rows[start:]], pa.string()) for i in range(len(layout.names))
    }
    table = RawTable.of(name, pa.table(columns), start + 1, sheet=sheet)
    return finish(table, layout, sum(map(any, rows[: layout.top])))


def _are_disjoint(tables: list[RawTable]) -> bool:
    rows = [set(zip(*table.cells.to_pydict().values(), strict=True)) for table in tables]
    return sum(map(len, rows)) - len(set().union(*rows)) <= 0.1 * min(map(len, rows))


def _check_extent(file: File) -> None:
    """One stray cell in a far corner makes a sheet of billions of cells."""
    from openpyxl.utils import column_index_from_string

    with file.open() as stream:
        if zipfile.is_zipfile(stream):
            archive = zipfile.ZipFile(stream)
            for name in archive.namelist():
                with archive.open(name) as member:
                    start = member.read(4096).decode(errors="replace")
                if "<!ENTITY" in start:
                    raise InputError(f"{file.name} defines XML entities, which are not read. Save it again.")
                if corner := re.search(r'dimension ref="\w+:([A-Z]+)(\d+)"', start):
                    check_size(
                        file.name, column_index_from_string(corner[1]) * int(corner[2]), MAX_ROWS, "cells"
                    )


def _text(cell: object) -> str:
    whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53
    return f"{cell:.0f}" if whole else str(cell).strip()


def read_parquet(file: File) -> RawTable:
    from pyarrow import parquet

    with reading_as(file.name, "Parquet"), file.stream() as stream:
        reader = parquet.ParquetFile(stream)
        groups = map(reader.metadata.row_group, range(reader.num_row_groups))
        check_size(file.name, reader.metadata.num_rows, MAX_ROWS, "rows")
        check_size(
            file.name, sum(group.total_byte_size for group in groups), MAX_BYTES, "bytes when unpacked"
        )
        cells = reader.read()
        return _table(file.name, cells.column_names, cells.columns)


def read_frame(frame: pd.DataFrame, name: str = "the DataFrame") -> RawTable:
    """An index counts as a column unless it only numbers the rows."""
    if any(frame.index.names) or not frame.index.equals(pd.RangeIndex(len(frame))):
        frame = frame.reset_index(allow_duplicates=True)
    numbered = frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    names = ["" if numbered else str(column) for column in frame.columns]
    table = _table(name, names, [_arrow(column) for _, column in frame.items()])
    table.found["header"] = False if numbered else None
    return table


def _arrow(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # objects of several types
        return pa.array(column.map(str, na_action="ignore"), pa.string(), from_pandas=True)


def _table(name: str, names: list[str], columns: list[Any]) -> RawTable:
    return RawTable.of(name, pa.table([_plain(column) for column in columns], unique_names(names)))


def _plain(column: Any) -> Any:
    """Every type as one of text, integer, float64 and naive timestamp."""
    kind, types = column.type, pa.types
    if types.is_dictionary(kind):
        return _plain(column.cast(kind.value_type))
    if types.is_timestamp(kind) or types.is_date(kind):
        return column.cast(pa.timestamp("us"), safe=False)
    if types.is_duration(kind):
        return pc.divide(
            column.cast(pa.duration("us"), safe=False).cast(pa.int64()).cast(pa.float64(), safe=False), 1e6
        )
    if types.is_floating(kind):
        column = column.cast(pa.float64())
        return pc.if_else(pc.is_nan(column), None, column)
    if types.is_integer(kind) and kind != pa.uint64():
        return column.cast(pa.int64())
    try:
        return column if types.is_large_string(kind) else column.cast(pa.string())
    except pa.ArrowException:  # lists, records and bytes
        return pa.array([None if cell is None else str(cell) for cell in column.to_pylist()], pa.string())
