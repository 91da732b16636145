"""Tables as an Excel workbook in which text is text, whatever it looks like."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import IO, Any

import pandas as pd

from arc_core.errors import InputError
from arc_core.export.xml_text import xml_text

EXCEL_ROWS = 1_048_575  # under the header
EXCEL_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
EXACT_BELOW = 10**15  # Excel keeps 15 digits
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel would read _x0041_ as A


def write_excel(
    sheets: Mapping[str, pd.DataFrame], stream: IO[bytes], record: Sequence[tuple[str, str]] = ()
) -> None:
    """Writes `sheets`, tables by title, and any `record` into `stream`, with frozen headers and filters."""
    from openpyxl import Workbook

    if record:
        sheets = {**sheets, "Record": pd.DataFrame(record, columns=["item", "value"])}
    for title, table in sheets.items():
        if len(table) > EXCEL_ROWS or table.shape[1] > EXCEL_COLUMNS:
            raise InputError(
                f"{title} has {len(table):,} rows and {table.shape[1]:,} columns, and an Excel sheet holds "
                f"{EXCEL_ROWS:,} and {EXCEL_COLUMNS:,}. Export it as CSV."
            )
    book = Workbook(write_only=True)
    for title, table in sheets.items():
        _fill(book.create_sheet(title), table)
    book.save(stream)


def _fill(sheet: Any, table: pd.DataFrame) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def text(value: str) -> Any:
        value = _ESCAPE.sub("_x005F_", xml_text(value))
        if len(value) > CELL_CHARACTERS:
            value = value[: CELL_CHARACTERS - 1] + "…"
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        if not value[:1].isalpha():
            cell.quotePrefix = True  # stays text even after the cell is edited
        return cell

    def content(value: Any) -> Any:
        if pd.isna(value) or value == "":
            return None
        return value if _excel_holds(value) else text(str(value))

    for number, (name, values) in enumerate(table.head(200).items(), 1):
        longest = max((len(str(value)) for value in values), default=0)
        widest = 12 if pd.api.types.is_float_dtype(values) else 90
        sheet.column_dimensions[get_column_letter(number)].width = max(
            len(name) + 4, min(longest + 2, widest)
        )
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(table.shape[1])}{len(table) + 1}"
    header = [text(name) for name in table.columns]
    for cell in header:
        cell.font = Font(name="Calibri", size=11, bold=True)
    sheet.append(header)
    for row in table.astype(object).itertuples(index=False, name=None):  # NumPy's booleans would be numbers
        sheet.append([content(value) for value in row])


def _excel_holds(value: Any) -> bool:
    """Whether Excel has a number or date that is this value."""
    if isinstance(value, str):
        return False
    if isinstance(value, datetime):
        return value.year >= 1900
    return abs(value) < EXACT_BELOW if pd.api.types.is_integer(value) else math.isfinite(value)
