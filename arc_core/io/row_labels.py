"""Ground truth for event rows: from one of their columns, or from a file keyed by row id."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from arc_core.errors import InputError
from arc_core.graph import NOBODY, Graph
from arc_core.io.cells.text import as_text
from arc_core.io.labels import label_cells, label_table, truth_of

LOOKED_AT = 1000  # lines, to tell what a file's ids name
ROW_KEYS = ("row", "row_id", "row id")


def row_labels_from(graph: Graph, column: str) -> pd.Series:
    """True for anomalous, by the number of each row that this `column` labels."""
    return pd.Series(truth_of(graph.rows.frame[column], f"Column {column!r}")).dropna().astype(bool)


def read_row_labels(source: Any, graph: Graph) -> pd.Series | None:
    """As `row_labels_from`, from a table of row id and label; None if its ids are not those of rows."""
    raw = label_table(source)
    heads = {name: as_text(raw.cells[name][:LOOKED_AT]).to_pandas() for name in raw.names}
    own = {graph.row_id_column} - {"id", *graph.parties}  # a node table's ids are often called "id" too
    keys = [name for name in heads if name.lower() in ROW_KEYS or name in own]
    if not keys and all(np.mean(graph.find(ids.drop_duplicates()) != NOBODY) < 0.5 for ids in _ids(heads)):
        keys = [ids.name for ids in _ids(heads)]
    known = {name: (graph.row_ids.get_indexer(heads[name]) >= 0).mean() for name in keys}
    if not any(known.values()):
        return None
    key = max(known, key=known.__getitem__)
    ids, cells = label_cells(raw, key)
    rows = graph.row_ids.get_indexer(ids)
    labels = pd.Series(truth_of(cells, f"{raw.name}, column {cells.name!r}"), rows)[rows >= 0].dropna()
    if len(torn := labels.index[labels.groupby(level=0).transform("nunique") > 1]):
        raise InputError(
            f"{raw.name} gives the row {graph.row_ids[torn[0]]!r} two different labels. Keep one line for it."
        )
    return labels[~labels.index.duplicated()].astype(bool)


def _ids(heads: dict[str, pd.Series]) -> list[pd.Series]:
    """The columns that may hold ids. Labels repeat, and 0 and 1 may well be the ids of nodes."""
    return [cells.rename(name) for name, cells in heads.items() if cells.nunique() > len(cells) / 2]
