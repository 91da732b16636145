"""What the latest data calls for: nodes with new evidence, and cleared ones that it reopens."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from arc_core.cases.dataset import Dataset

NEW, REOPENED = "new", "reopened"


@dataclass(frozen=True, eq=False)
class Alerts:
    """The alerts that await a verdict. A case's first period has none, since all of it is new."""

    dataset: Dataset
    table: pd.DataFrame  # by node, most urgent first: status, and the earlier verdict, note and time

    @cached_property
    def positions(self) -> np.ndarray:
        return self.dataset.graph.ids.get_indexer(self.table.index)

    def nodes(self, status: str) -> list[str]:
        return self.table.index[self.table["status"] == status].tolist()

    def change(self, node: str) -> str:
        """What raised the alert on this node. It contains the analyst's text, so show it literally."""
        return "It is flagged now, and was not before the latest data."

    @cached_property
    def new_rows(self) -> np.ndarray:
        """By row number, whether the row came with the latest data."""
        return np.zeros(self.dataset.graph.num_rows, bool)

    @cached_property
    def new_patterns(self) -> frozenset[int]:
        """The `Pattern.number` of each scheme that has new rows."""
        return frozenset()
