"""Splits plain CSV into cells with Arrow, and accounts for the rows that do not fit."""

from __future__ import annotations

import csv
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from arc_core.errors import InputError
from arc_core.io.files import File
from arc_core.io.raw import RawTable, matches

PARALLEL_BYTES = 400 * 2**20
COMMENT = r"\s*(#|%|//)"
SPACED_COMMENT = r"^\s*(#+|%+|//)(\s|$)"  # where ids such as #tag may start a row


def parse_rows(file: File, delimiter: str, width: int, start: int | None) -> RawTable:
    schema = pa.schema((str(i), pa.string()) for i in range(width))
    if start is None:
        return RawTable.of(file.name, schema.empty_table())
    quoted = any(b'"' in block for block in file.blocks())
    odd: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number] = row.text
        return "skip"

    def parse(strict: bool) -> pa.Table:
        with file.stream() as stream:
            # Reading in parallel runs far ahead of parsing, which would hold a large file twice.
            reader = (arrow_csv.read_csv if file.size < PARALLEL_BYTES else arrow_csv.open_csv)(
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
    table = RawTable.of(file.name, cells, start + 1, separator=delimiter)
    too_long = _put_back(table, odd, delimiter) if odd else None
    if quoted:
        _check_quotes(table, file, delimiter, start)
    if too_long is not None and too_long.any():
        problem = f"{table.where(too_long.argmax())} has more than {width} cells"
        if too_long.mean() > 0.01:
            raise InputError(
                f"{problem}. Check the separator, and put cells that contain it in quotation marks."
            )
        table.warnings.append(
            f"{problem}. Such rows were skipped: put cells that contain a separator in quotes."
        )
        table.drop(too_long, "too many cells")
    if _holds(table.cells[0], "#") or _holds(table.cells[0], "%"):
        table.drop(matches(table.cells[0], SPACED_COMMENT), "title or comment")
    return table


def _holds(column: pa.ChunkedArray, letter: str) -> bool:
    """Looks at the bytes of whole chunks, ten times faster than at each cell."""
    return any(letter.encode() in chunk.buffers()[2].to_pybytes() for chunk in column.chunks if len(chunk))


def _put_back(table: RawTable, odd: dict[int, str], delimiter: str) -> np.ndarray:
    """Pad or cut rows of another length and restore the order. Returns which rows lost a cell by it."""
    width = len(table.names)
    rows = [
        ["#"] if re.match(COMMENT, text) else next(csv.reader([text], delimiter=delimiter))
        for text in odd.values()
    ]
    columns = [pa.array([row[i] if i < len(row) else "" for row in rows], pa.string()) for i in range(width)]
    lines = pd.RangeIndex(table.lines.start, table.lines.stop + len(odd))
    table.cells = pa.concat_tables([table.cells, pa.table(columns, table.names)])
    too_long = lines.isin([line for line, row in zip(odd, rows, strict=True) if "".join(row[width:]).strip()])
    table.lines = lines.difference(list(odd)).append(pd.Index(list(odd)))
    table.take(table.lines.argsort())
    if short := [line for line, row in zip(odd, rows, strict=True) if 1 < len(row) < width]:
        table.warnings.append(
            f"{table.name}, line {min(short)} has fewer than {width} cells ({len(short):,} such in all). "
            "The last cells were taken to be missing."
        )
    return too_long


def _check_quotes(table: RawTable, file: File, delimiter: str, start: int) -> None:
    """A stray quotation mark swallows the rows after it, which then look like a cell of several lines."""
    columns = [column for column in table.cells.columns if _holds(column, "\n")]
    if not columns:
        return
    breaks = np.sum([pc.count_substring(column, "\n").to_numpy() for column in columns], axis=0)
    table.lines += np.cumsum(breaks) - breaks
    broken = table.cells.filter(breaks > 0)
    if any(matches(column, rf"\n.*{re.escape(delimiter)}").any() for column in broken.columns):
        lines = (line.decode(errors="replace") for line in file.read().splitlines(keepends=True)[start:])
        reader, line = csv.reader(lines, delimiter=delimiter, strict=True), 0
        try:
            for _ in reader:
                line = reader.line_num
        except csv.Error:
            raise InputError(
                f"{file.name}, line {start + line + 1} opens a quotation mark that is not closed. "
                "Close it or remove it."
            ) from None
