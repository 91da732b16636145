"""The columns of the nodes or of the event rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

NOBODY = -1  # in place of a node, where a row leaves a party blank


class Role(StrEnum):
    """What a column is used for. Only the first four become features."""

    NUMBER = "number"  # numeric dtype, NaN where missing; booleans are 0 and 1
    CATEGORY = "category"  # pandas categorical of text
    DATE = "date"  # naive datetime64, NaT where missing
    TEXT = "text"  # free text
    PERSONAL = "personal"  # country, sex, age, name: typed as its contents suggest, shown, but no feature
    LABEL = "label"
    MODEL_OUTPUT = "model output"
    IDENTIFIER = "identifier"
    CONSTANT = "constant"
    IGNORED = "ignored"


def text_rows(tables: Sequence[pa.Table], rows: np.ndarray) -> pa.Table:
    """These ascending rows of the tables laid end to end, as text. Columns are matched by name."""
    parts, start = [], 0
    for table in tables:
        text = pa.schema((name, pa.large_string()) for name in table.column_names)
        parts.append(text.empty_table())
        for batch in table.to_batches():  # one take would copy each whole column
            first, last = rows.searchsorted([start, start + len(batch)])
            if first < last:
                parts.append(pa.table(batch.take(rows[first:last] - start)).cast(text))
            start += len(batch)
    return pa.concat_tables(parts, promote_options="default")


@dataclass(frozen=True, eq=False)
class Written:
    """The files' own cells, in their own columns."""

    files: tuple[pa.Table, ...]
    rows: np.ndarray | None = None  # each position's row in the files, or NOBODY; None if they are the same

    def take(self, positions: np.ndarray) -> pd.DataFrame:
        rows = positions if self.rows is None else self.rows[positions]
        wanted = np.unique(rows[rows != NOBODY])
        cells = text_rows(self.files, wanted).take(pa.array(wanted.searchsorted(rows), mask=rows == NOBODY))
        filled = [pc.if_else(pc.equal(column, ""), None, column) for column in cells.columns]
        return pa.table(filled, cells.column_names).to_pandas()


@dataclass(frozen=True, eq=False)
class Table:
    """Typed columns, one row for each node or event, and the role of each column."""

    frame: pd.DataFrame = field(default_factory=pd.DataFrame)
    roles: dict[str, Role] = field(default_factory=dict)
    written: Written | None = None  # None for graphs made in code

    def cells(self, positions: np.ndarray) -> pd.DataFrame:
        """These rows with all of the file's columns, in its order and as written, indexed by position.

        Empty cells are missing. A graph made in code has no file, and gives its typed columns.
        """
        positions = np.asarray(positions, np.intp)
        if self.written is None:
            return self.frame.reindex(positions)
        return self.written.take(positions).set_axis(positions)

    def take(self, positions: np.ndarray) -> Table:
        """These rows, in this order; an empty one for NOBODY."""
        written = self.written
        if written is not None:
            rows = positions if written.rows is None else np.append(written.rows, NOBODY)[positions]
            written = replace(written, rows=rows)
        return Table(self.frame.reindex(positions).reset_index(drop=True), self.roles, written)

    def assign(self, name: str, values: pd.Series, role: Role) -> Table:
        """With this column added or replaced."""
        frame = self.frame.copy(deep=False)
        frame[name] = values
        return Table(frame, self.roles | {name: role}, self.written)

    def without(self, names: Iterable[str]) -> Table:
        gone = self.roles.keys() & set(names)
        roles = {name: role for name, role in self.roles.items() if name not in gone}
        return Table(self.frame.drop(columns=list(gone)), roles, self.written)

    def columns(self, *roles: Role) -> list[str]:
        """Names of the columns with these roles, sorted so that the file's column order cannot matter."""
        return sorted(name for name, role in self.roles.items() if role in roles)

    def records(self, count: int) -> list[dict[str, Any]]:
        """Each of the `count` rows as a dictionary, without its missing cells."""
        rows = self.frame.to_dict("records") or [{}] * count
        return [{name: cell for name, cell in row.items() if not pd.isna(cell)} for row in rows]
