"""A case's data in memory: its graph and its labels."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
import pandas as pd

from arc_core.cases.arrivals import UNREAD, file_rows, periods_of_rows, stamped
from arc_core.cases.data import Data
from arc_core.cases.naming import renamed
from arc_core.cases.samples import SAMPLES
from arc_core.cases.settings import Settings
from arc_core.graph import Graph, Role
from arc_core.investigate.scene import Stage
from arc_core.io import labels_from, read_labels
from arc_core.io.row_labels import read_row_labels, row_labels_from


class Dataset:
    """`as_read` is the graph of these files, with the columns under the files' own names.

    Without it, the `data` must be a saved version, whose files are then read when they are first needed.
    """

    def __init__(self, data: Data, as_read: Graph | None = None) -> None:
        self.data, self.is_read = data, as_read is not None
        self._column_labels: dict[tuple[str, str | None], pd.Series] = {}
        if as_read is not None:
            self.as_read, self.data = as_read, data.describing(as_read)
            if not data.arrivals:
                self.data = stamped(self.data, as_read, np.full(file_rows(as_read), UNREAD))
            _ = self.graph, self._file_labels  # unfit names or labels are refused now

    @cached_property
    def as_read(self) -> Graph:
        return self.data.read()

    @cached_property
    def graph(self) -> Graph:
        return renamed(self.as_read, self.data.options)

    @cached_property
    def stage(self) -> Stage:
        return Stage(self.graph)

    @cached_property
    def periods(self) -> np.ndarray:
        """By row number, the period with which the row came."""
        return periods_of_rows(self.data, self.as_read)

    @cached_property
    def _file_labels(self) -> pd.Series | None:
        labels = self.data.files.labels
        return (
            None if labels is None or self._file_row_labels is not None else read_labels(labels, self.graph)
        )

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

    def row_label_sources(self, settings: Settings) -> dict[str, Callable[[], pd.Series | None]]:
        """By a name for the analyst, whatever gives ground truth by row number."""
        columns = self.graph.rows.columns(Role.LABEL)
        sources: dict[str, Callable[[], pd.Series | None]] = {}
        if self._file_row_labels is not None:
            sources["The file of labels"] = lambda: self._file_row_labels
        if (sample := SAMPLES.get(settings.sample or "")) and sample.row_labels:
            sources["The sample's labels"] = partial(read_row_labels, sample.row_labels, self.graph)
        return sources | {
            f"The column {name}": partial(row_labels_from, self.graph, name) for name in columns
        }

    @cached_property
    def _file_row_labels(self) -> pd.Series | None:
        """A case's one file of labels names either nodes or rows."""
        labels = self.data.files.labels
        return None if labels is None else read_row_labels(labels, self.graph)
