"""A case's data in memory: its graph and its labels."""

from __future__ import annotations

import pandas as pd

from arc_core.cases.data import Data
from arc_core.cases.naming import renamed
from arc_core.cases.settings import Settings
from arc_core.graph import Graph, Role
from arc_core.investigate.scene import Stage
from arc_core.io import labels_from, read_labels


class Dataset:
    """`as_read` is the graph of these files, with the columns under the files' own names."""

    def __init__(self, data: Data, as_read: Graph) -> None:
        self.as_read, self.data, files = as_read, data.describing(as_read), data.files
        self.graph = renamed(self.as_read, data.options)
        self.stage = Stage(self.graph)
        self._file_labels = None if files.labels is None else read_labels(files.labels, self.graph)
        self._column_labels: dict[tuple[str, str | None], pd.Series] = {}

    def labels(self, settings: Settings) -> pd.Series | None:
        """Ground truth, True for anomalous: from the chosen column, or else from the file of labels."""
        column, end = settings.label_column, settings.label_end
        table = self.graph.nodes if end is None else self.graph.rows
        if column is None or column not in table.columns(Role.LABEL):
            return self._file_labels
        return self.column_labels(column, end)

    def column_labels(self, column: str, end: str | None) -> pd.Series:
        if (column, end) not in self._column_labels:
            self._column_labels[column, end] = labels_from(self.graph, column, end)
        return self._column_labels[column, end]
