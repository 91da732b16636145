"""The columns of the nodes or of the event rows."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import pandas as pd


class Role(StrEnum):
    """What a column is used for. Only the first four become features."""

    NUMBER = "number"  # numeric dtype, NaN where missing; booleans are 0 and 1
    CATEGORY = "category"  # pandas categorical of text
    DATE = "date"  # naive datetime64, NaT where missing
    TEXT = "text"  # free text
    LABEL = "label"
    MODEL_OUTPUT = "model output"
    IDENTIFIER = "identifier"
    CONSTANT = "constant"
    IGNORED = "ignored"


@dataclass(frozen=True, eq=False)
class Table:
    """Typed columns, one row for each node or event, and the role of each column."""

    frame: pd.DataFrame = field(default_factory=pd.DataFrame)
    roles: dict[str, Role] = field(default_factory=dict)

    def columns(self, *roles: Role) -> list[str]:
        """Names of the columns with these roles, sorted so that the file's column order cannot matter."""
        return sorted(name for name, role in self.roles.items() if role in roles)

    def records(self, count: int) -> list[dict[str, Any]]:
        """Each of the `count` rows as a dictionary, without its missing cells."""
        rows = self.frame.to_dict("records") or [{}] * count
        return [{name: cell for name, cell in row.items() if not pd.isna(cell)} for row in rows]
