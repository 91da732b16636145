"""The columns of the nodes or of the event rows."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa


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


@dataclass(frozen=True, eq=False)
class Written:
    """A file's own cells, in its own columns."""

    cells: pa.Table
    rows: np.ndarray | None = None  # each position's row among the cells, -1 for none; None if the same

    def take(self, positions: np.ndarray) -> pd.DataFrame:
        rows = positions if self.rows is None else self.rows[positions]
        return self.cells.take(pa.array(rows, pa.int64(), mask=rows < 0)).to_pandas()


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

    def columns(self, *roles: Role) -> list[str]:
        """Names of the columns with these roles, sorted so that the file's column order cannot matter."""
        return sorted(name for name, role in self.roles.items() if role in roles)

    def records(self, count: int) -> list[dict[str, Any]]:
        """Each of the `count` rows as a dictionary, without its missing cells."""
        rows = self.frame.to_dict("records") or [{}] * count
        return [{name: cell for name, cell in row.items() if not pd.isna(cell)} for row in rows]
