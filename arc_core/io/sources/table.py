"""A table as it stood in its file, before any column has a meaning."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from arc_core.errors import InputError
from arc_core.graph.matching import Matching
from arc_core.graph.reading import Preview
from arc_core.graph.schema import Kind, Layout, Party, Relation, Schema
from arc_core.io.cells.text import as_text, listed
from arc_core.io.sources.files import MAX_ROWS, check_size

PREVIEW_ROWS = 20
Hints = Callable[[str], Layout]  # what is known of the layout of a sheet, or with "" of the whole file


@dataclass(frozen=True, eq=False)
class RawTable:
    name: str
    cells: pa.Table  # text, unless the format has types of its own
    lines: pd.Index  # where each row stood
    layout: Layout = field(default_factory=Layout)
    key: str = ""  # of its layout in a Schema
    sheet: str | None = None
    skipped: Mapping[str, int] = field(default_factory=dict)
    # What a graph format says besides its edges
    stated: Schema | None = None
    directed: bool | None = None
    two_kinds: bool | None = None
    nodes: RawTable | None = None  # with the ids in the first column
    attributes: np.ndarray | sparse.csr_array | None = None  # one row for each of `nodes`

    def __post_init__(self) -> None:
        check_size(self.name, len(self), MAX_ROWS, "rows")

    @classmethod
    def of(cls, name: str, cells: pa.Table, first_line: int = 1, /, **fields: Any) -> RawTable:
        return cls(name, cells, pd.RangeIndex(first_line, first_line + len(cells)), **fields)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return self.cells.column_names

    @property
    def named(self) -> bool:
        return self.layout.header is not False

    def where(self, row: int | np.integer) -> str:
        return f"{self.name}, {'line' if self.layout.separator else 'row'} {self.lines[row]}"

    def place(self, column: str, cell: str) -> str:
        """The first such cell, for a message."""
        row = max(pc.index(as_text(self.cells[column]), cell).as_py(), 0)
        return f"{self.where(row)}, column {column!r}: {cell!r}"

    def laid_out(self, **choices: Any) -> RawTable:
        return replace(self, layout=replace(self.layout, **choices))

    def doubting(self, *doubts: str) -> RawTable:
        return self.laid_out(doubts=tuple(dict.fromkeys((*self.layout.doubts, *doubts))))

    def without(self, unwanted: np.ndarray, reason: str) -> RawTable:
        if not unwanted.any():
            return self
        skipped = Counter(self.skipped) + Counter({reason: int(unwanted.sum())})
        return replace(self, cells=self.cells.filter(~unwanted), lines=self.lines[~unwanted], skipped=skipped)

    def renamed(self, names: Sequence[str]) -> RawTable:
        if len(names) != len(self.names):
            raise InputError(f"{self.name} has not the columns that it had: {listed(names)}. Load it again.")
        return replace(self, cells=self.cells.rename_columns(list(names))).laid_out(names=tuple(names))

    def preview(self, sheets: Sequence[str] = ()) -> Preview:
        top = self.cells.slice(0, PREVIEW_ROWS)
        rows = pa.table([as_text(column) for column in top.columns], self.names).to_pandas()
        return Preview(self.name, rows, self.layout.header, self.layout.separator, self.sheet, tuple(sheets))


def stated_ends(source: str, target: str, two_kinds: bool = False) -> Schema:
    """The parties of a format that says for itself what an edge is."""
    kinds = (source, target) if two_kinds else ("", "")
    return Schema(
        tuple(map(Party, (source, target), kinds)),
        tuple(Kind(kind, Matching.EXACT) for kind in dict.fromkeys(kinds)),
        (Relation(source, target),),
    )


def unique_names(names: Sequence[str]) -> list[str]:
    """A blank name becomes "column 3", or "index" in first place; a repeated one "Account (2)"."""
    unique: dict[str, None] = {}
    for position, given in enumerate(names):
        unnamed = "index" if position == 0 and any(names) else f"column {position + 1}"
        name = base = " ".join(given.split()) or unnamed
        copy = 1
        while name in unique:
            copy += 1
            name = f"{base} ({copy})"
        unique[name] = None
    return list(unique)
