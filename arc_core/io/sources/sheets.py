"""Workbooks of Excel and OpenDocument: a table for each sheet."""

from __future__ import annotations

import re
import zipfile

import pyarrow as pa

from arc_core.errors import InputError
from arc_core.graph.schema import Layout
from arc_core.io.sources.files import MAX_ROWS, File, check_size, reading_as
from arc_core.io.sources.header import TOP_ROWS, Row, find_top
from arc_core.io.sources.margins import trimmed
from arc_core.io.sources.table import Hints, RawTable


def read_sheets(file: File, hints: Hints) -> list[RawTable]:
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
    titles = {name: file.name if len(sheets) == 1 else f"{file.name} [{name}]" for name in sheets}
    return [_table(titles[name], name, rows, hints(name)) for name, rows in sheets.items()]


def _table(name: str, sheet: str, rows: list[Row], hint: Layout) -> RawTable:
    top = find_top(rows[: TOP_ROWS + (hint.skip_rows or 0)], hint)
    start = top.row + top.header
    columns = {str(i): pa.array([row[i] for row in rows[start:]], pa.string()) for i in range(len(top.names))}
    table = RawTable.of(name, pa.table(columns), start + 1, sheet=sheet)
    return trimmed(table, top, sum(map(any, rows[: top.row])), hint.foot_rows)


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
