"""A table as it stood in its file, before any column has a meaning."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from arc_core.errors import InputError
from arc_core.io.files import MAX_ROWS, check_size
from arc_core.io.reading import Preview

SAMPLE_ROWS = 5000
PREVIEW_ROWS = 20
FILE_STRIDE = 2**32  # line numbers of the second file start here, and so on


@dataclass(eq=False)
class RawTable:
    files: list[str]
    cells: pa.Table  # text, unless the format has types of its own
    lines: pd.Index  # where each row stood
    found: dict[str, Any] = field(default_factory=dict)  # the ReadOptions that reading it has settled
    sheets: tuple[str, ...] = ()
    skipped: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_size(self.name, len(self), MAX_ROWS, "rows")

    @classmethod
    def of(cls, name: str, cells: pa.Table, first_line: int = 1, /, **found: Any) -> RawTable:
        return cls([name], cells, pd.RangeIndex(first_line, first_line + len(cells)), found)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def name(self) -> str:
        return ", ".join(self.files)

    @property
    def names(self) -> list[str]:
        return self.cells.column_names

    @property
    def named(self) -> bool:
        return self.found.get("header") is not False

    def where(self, row: int | np.integer) -> str:
        file, line = divmod(int(self.lines[row]), FILE_STRIDE)
        return f"{self.files[file]}, {'line' if 'separator' in self.found else 'row'} {line}"

    def column(self, given: str | int) -> str:
        """The name of a column that the user has asked for."""
        if isinstance(given, int) and 0 <= given < len(self.names):
            return self.names[given]
        if given in self.names:
            return str(given)
        raise InputError(f"{self.name} has no column {given!r}. Choose from: {listed(self.names, 30)}.")

    def take(self, rows: np.ndarray) -> None:
        self.cells, self.lines = self.cells.take(rows), self.lines[rows]

    def drop(self, unwanted: np.ndarray, reason: str) -> None:
        if count := int(unwanted.sum()):
            self.skipped[reason] += count
            self.cells, self.lines = self.cells.filter(~unwanted), self.lines[~unwanted]

    def preview(self) -> Preview:
        top = self.cells.slice(0, PREVIEW_ROWS)
        rows = pa.table([as_text(column) for column in top.columns], self.names).to_pandas()
        header, separator, sheet = map(self.found.get, ("header", "separator", "sheet"))
        return Preview(self.name, rows, header, separator, sheet, self.sheets)


@dataclass(eq=False)
class Contents:
    """All that one graph file holds."""

    edges: RawTable
    nodes: RawTable | None = None
    attributes: np.ndarray | sparse.csr_array | None = None  # one row for each row of `nodes`


def listed(values: Sequence[object], most: int = 5) -> str:
    return ", ".join(map(repr, values[:most])) + (
        f" and {len(values) - most} more" if len(values) > most else ""
    )


def is_text(column: pa.ChunkedArray) -> bool:
    return pa.types.is_string(column.type) or pa.types.is_large_string(column.type)


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimmed text, blank where missing."""
    return pc.utf8_trim_whitespace(column if is_text(column) else column.cast(pa.string())).fill_null("")


def sample_of(column: pa.ChunkedArray) -> pa.Array:
    """Cells from all over the column, as text."""
    if len(column) > SAMPLE_ROWS:
        rows = np.sort(np.random.default_rng(0).choice(len(column), SAMPLE_ROWS, replace=False))
        starts = np.cumsum([0, *map(len, column.chunks)])  # by chunk: one take would copy the whole column
        parts = zip(column.chunks, np.split(rows, rows.searchsorted(starts[1:-1])), starts, strict=False)
        column = pa.chunked_array([chunk.take(part - start) for chunk, part, start in parts])
    return as_text(column).combine_chunks()


def matches(text: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(text, pattern).to_numpy(zero_copy_only=False)


def unique_names(names: Sequence[str]) -> list[str]:
    """A blank name becomes "column 3", or "index" in first place; a repeated one "Account (2)"."""
    unique: dict[str, None] = {}
    for position, given in enumerate(names):
        name = base = " ".join(given.split()) or (
            "index" if position == 0 and any(names) else f"column {position + 1}"
        )
        copy = 1
        while name in unique:
            copy += 1
            name = f"{base} ({copy})"
        unique[name] = None
    return list(unique)


def stacked(tables: Sequence[RawTable]) -> RawTable:
    """The rows of several tables, with columns matched by name."""
    if len(tables) == 1:
        return tables[0]
    types = {(field.name, field.type) for table in tables for field in table.cells.schema}
    mixed = {name for name, count in Counter(name for name, _ in types).items() if count > 1}
    parts = [
        table.cells.cast(
            pa.schema(f.with_type(pa.string()) if f.name in mixed else f for f in table.cells.schema)
        )
        for table in tables
    ]
    starts = FILE_STRIDE * np.cumsum([0, *(len(table.files) for table in tables)])
    agreed = {
        option: value if all(table.found.get(option) == value for table in tables) else None
        for table in tables
        for option, value in table.found.items()
    }
    return RawTable(
        [file for table in tables for file in table.files],
        pa.concat_tables(parts, promote_options="default"),
        pd.Index(np.concatenate([table.lines + at for table, at in zip(tables, starts, strict=False)])),
        agreed,
        skipped=sum((table.skipped for table in tables), Counter()),
        warnings=[warning for table in tables for warning in table.warnings],
    )
