"""The analyst's marks, checked once at the door."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arc_core.errors import InputError
from arc_core.graph import Graph

Ids = Iterable[object]

MAX_EXAMPLES = 1000  # of a class and kind; the work grows with their square


@dataclass(frozen=True, eq=False)
class Marks:
    """Positions of the marked nodes and numbers of the marked rows, each once, in the order given."""

    normal: np.ndarray
    anomalous: np.ndarray
    normal_rows: np.ndarray
    anomalous_rows: np.ndarray

    @classmethod
    def on(
        cls,
        graph: Graph,
        normal: Ids | None = None,
        anomalous: Ids | None = None,
        normal_rows: Ids | None = None,
        anomalous_rows: Ids | None = None,
    ) -> Marks:
        nodes = [pd.unique(graph.positions(() if ids is None else ids)) for ids in (normal, anomalous)]
        rows = [
            pd.unique(graph.row_positions(() if ids is None else ids))
            for ids in (normal_rows, anomalous_rows)
        ]
        twice = "is marked both normal and anomalous. Keep one of the two marks."
        if len(both := np.intersect1d(nodes[0], nodes[1])):
            raise InputError(f"Node {graph.ids[both[0]]!r} {twice}")
        if len(both := np.intersect1d(rows[0], rows[1])):
            raise InputError(f"Row {graph.row_ids[both[0]]!r} {twice}")
        return cls(*nodes, *rows)


def thinned(marked: np.ndarray) -> np.ndarray:
    """All of the marks or, of very many, an even selection."""
    if len(marked) <= MAX_EXAMPLES:
        return marked
    return np.sort(marked)[np.linspace(0, len(marked) - 1, MAX_EXAMPLES).astype(int)]
