"""Splits plain CSV into cells with Arrow, and accounts for the rows that do not fit."""

from __future__ import annotations

import csv
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from arc_core.errors import InputError
from arc_core.graph.schema import Layout
from arc_core.io.cells.text import matches
from arc_core.io.sources.files import File
from arc_core.io.sources.table import RawTable

COMMENT = r"\s*(#|%|//)"
SPACED_COMMENT = r"^\s*(#+|%+|//)(\s|$)"  # where ids such as #tag may start a row
_PARALLEL_BYTES = 400 * 2**20  # reading in parallel runs far ahead of parsing, and holds a file twice


def parse_rows(file: File, delimiter: str, width: int, start: int | None) -> RawTable:
    """The rows from line `start` on, counted from 0."""
    schema, layout = pa.schema((str(i), pa.string()) for i in range(width)), Layout(separator=delimiter)
    if start is None:
        return RawTable.of(file.name, schema.empty_table())
    quoted = any(b'"' in block for block in file.blocks())
    odd: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number] = row.text
        return "skip"

    def parse(strict: bool) -> pa.Table:
        with file.stream() as stream:
            reader = (arrow_csv.read_csv if file.size < _PARALLEL_BYTES else arrow_csv.open_csv)(
                stream,
                arrow_csv.ReadOptions(
                    use_threads=strict, block_size=2**22, skip_rows=start, column_names=schema.names
                ),
                arrow_csv.ParseOptions(
                    delimiter=delimiter,
                    newlines_in_values=quoted,
                    ignore_empty_lines=False,
                    invalid_row_handler=None if strict else set_aside,
                ),
                arrow_csv.ConvertOptions(column_types=schema),
            )
            return reader if isinstance(reader, pa.Table) else reader.read_all()

    try:
        cells = parse(strict=True)
    except pa.ArrowInvalid:  # rows of another length; only a single thread can tell where they stand
        cells = parse(strict=False)
    rows = [
        ["#"] if re.match(COMMENT, x) else next(csv.reader([x], delimiter=delimiter)) for x in odd.values()
    ]
    places = np.array([*odd], int) - start - 1
    table = RawTable.of(file.name, _put_back(cells, rows, places) if odd else cells, start + 1, layout=layout)
    table = _check_widths(_check_quotes(table, file, start) if quoted else table, rows, places)
    if _holds(table.cells[0], "#") or _holds(table.cells[0], "%"):
        return table.without(matches(table.cells[0], SPACED_COMMENT), "title or comment")
    return table


def _holds(column: pa.ChunkedArray, letter: str) -> bool:
    """Looks at the bytes of whole chunks, ten times faster than at each cell."""
    return any(letter.encode() in chunk.buffers()[2].to_pybytes() for chunk in column.chunks if len(chunk))


def _put_back(cells: pa.Table, rows: list[list[str]], places: np.ndarray) -> pa.Table:
    """With these rows, padded or cut, at their places."""
    columns = [[row[i] if i < len(row) else "" for row in rows] for i in range(cells.num_columns)]
    order = np.insert(np.arange(len(cells)), places - np.arange(len(rows)), len(cells) + np.arange(len(rows)))
    return pa.concat_tables([cells, pa.table(columns, cells.column_names)]).take(order)


def _check_widths(table: RawTable, rows: list[list[str]], places: np.ndarray) -> RawTable:
    width = len(table.names)
    if len(short := places[[1 < len(row) < width for row in rows]]):
        table = table.doubting(
            f"{table.where(short[0])} has fewer than {width} cells ({len(short):,} such in all). "
            "The last cells were taken to be missing."
        )
    if not len(long := places[[bool("".join(row[width:]).strip()) for row in rows]]):
        return table
    problem = f"{table.where(long[0])} has more than {width} cells"
    if len(long) > 0.01 * len(table):
        raise InputError(f"{problem}. Check the separator, and put cells that contain it in quotation marks.")
    table = table.doubting(
        f"{problem}. Such rows were skipped: put cells that contain a separator in quotes."
    )
    return table.without(np.isin(np.arange(len(table)), long), "too many cells")


def _check_quotes(table: RawTable, file: File, start: int) -> RawTable:
    """A stray quotation mark swallows the rows after it, which then look like a cell of several lines."""
    if not (columns := [column for column in table.cells.columns if _holds(column, "\n")]):
        return table
    delimiter = str(table.layout.separator)
    if any(matches(column, rf"\n.*{re.escape(delimiter)}").any() for column in columns):
        lines = (line.decode(errors="replace") for line in file.read().splitlines(keepends=True)[start:])
        reader, line = csv.reader(lines, delimiter=delimiter, strict=True), start
        try:
            for _ in reader:
                line = start + reader.line_num
        except csv.Error:
            raise InputError(
                f"{file.name}, line {line + 1} opens a quotation mark that is not closed. Close it or "
                "remove it."
            ) from None
    breaks = np.sum([pc.count_substring(column, "\n").to_numpy() for column in columns], axis=0)
    return replace(table, lines=pd.Index(table.lines + np.cumsum(breaks) - breaks))
