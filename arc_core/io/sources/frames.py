"""Tables that have types of their own: Parquet files and DataFrames."""

from __future__ import annotations

from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.io.sources.files import MAX_BYTES, MAX_ROWS, File, check_size, reading_as
from arc_core.io.sources.table import RawTable, unique_names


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
    return table.laid_out(header=False) if numbered else table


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
    """Every type as one of text, integer, float64 and timestamp."""
    kind, types = column.type, pa.types
    if types.is_dictionary(kind):
        return _plain(column.cast(kind.value_type))
    if types.is_timestamp(kind) or types.is_date(kind):
        return column.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False)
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
