"""The analyst's own columns beside ours."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pandas as pd

from arc_core.graph.graph import Graph


def row_cells(graph: Graph, rows: np.ndarray) -> pd.DataFrame:
    """These rows as the file has them; of a graph made in code, its parties and then its columns."""
    cells = graph.rows.cells(rows).reset_index(drop=True)
    if graph.rows.written is not None:
        return cells
    return beside(pd.DataFrame({party: graph.party_ids(party, rows) for party in graph.parties}), cells)


def beside(ours: pd.DataFrame, cells: pd.DataFrame, ids: Iterable[str] = ()) -> pd.DataFrame:
    """Our columns, then the analyst's. One that only repeats our column of `ids` of its name is left out."""
    repeats = [
        name for name in ids if name in cells and ((cells[name] == ours[name]) | cells[name].isna()).all()
    ]
    cells = cells.drop(columns=repeats)
    return pd.concat([ours, cells.set_axis(free_names(cells.columns, ours.columns), axis=1)], axis=1)


def free_names(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The analyst's column names, with " (original)" after any that one of ours has taken."""
    names, ours = list(names), set(taken)
    used = ours | set(names)
    for place, name in enumerate(names):
        if name in ours:
            while names[place] in used:
                names[place] += " (original)"
            used.add(names[place])
    return names
