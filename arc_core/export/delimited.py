"""Tables as CSV that no spreadsheet will run."""

from __future__ import annotations

import csv
import io
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

# Text that already starts with apostrophes gets one more, so that two ids never become one.
_FORMULA = r"^'*[\s\pZ\pC]*[=+\-@＝＋－＠]"
# These start like a formula but hold nothing to run: a signed number, dashes alone, a handle such as @ada.
_INERT = r"^'*([+-](\d[\d.,]*|\.\d+)([eE][+-]?\d+)?|-+|\+|@[\pL\pN_.]*)$"


def write_csv(table: pd.DataFrame, stream: IO[bytes], *, bom: bool = False, separator: str = ",") -> None:
    """UTF-8 with a header. Text that a spreadsheet would take for a formula gets an apostrophe in front.

    Args:
        table: What to write.
        stream: Where to.
        bom: Start with a byte order mark, without which Excel garbles accents. Not every program skips it.
        separator: What stands between the cells.
    """
    names = _neutralised(pa.array(list(table.columns), pa.large_string())).to_pylist()
    header = io.StringIO()
    csv.writer(header, delimiter=separator).writerow(names)
    stream.write(header.getvalue().removesuffix("\r\n").encode("utf-8-sig" if bom else "utf-8") + b"\n")
    columns = [_column(values) for _, values in table.items()]
    arrow_csv.write_csv(
        pa.table(columns, names), stream, arrow_csv.WriteOptions(include_header=False, delimiter=separator)
    )


def _column(values: pd.Series) -> pa.Array:
    if pd.api.types.is_datetime64_any_dtype(values):
        whole_seconds = values.dt.floor("s").equals(values)
        return pa.array(values.dt.as_unit("s") if whole_seconds else values)
    if pd.api.types.is_numeric_dtype(values):
        return pa.array(values)
    return _neutralised(pa.array(values.astype("string[pyarrow]")).cast(pa.large_string()))


def _neutralised(text: pa.Array) -> pa.Array:
    runs = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _INERT))
    if not pc.any(runs).as_py():
        return text
    return pc.if_else(runs, pc.utf8_replace_slice(text, 0, 0, "'"), text)
