"""Lists of flags that wrap their sentences, and need no scrolling sideways."""

from typing import Any

import pandas as pd
import streamlit as st

from arc_ui.analysis.frame import id_width

ROOM = 540  # pixels for the columns, in a window of 1,024
LINE, LINES_IN_SIGHT = 76, 6  # the grid wraps text in lines of this height, four to a cell
_WIDTHS = {"rank": 50, "pattern": 45, "score": 62, "strength": 72, "verdict": 86, "kind": 100}
_SHARES = {"name": 2, "note": 2, "what": 3, "reasons": 5, "text": 5}  # of the room that is left
_TITLES = {"pattern": "No.", "what": "Parties and time", "reasons": "Main reason", "text": "What happened"}


def looks(table: pd.DataFrame) -> dict[str, Any]:
    """Keywords of `st.dataframe`. Pinned columns do not grow, so a wider window goes to the sentences."""
    widths = {name: _WIDTHS[name] for name in table if name in _WIDTHS}
    widths |= {name: id_width(table[name].tolist(), name) for name in ("node", "row") if name in table}
    shares, spare = {name: _SHARES[name] for name in table if name in _SHARES}, ROOM - sum(widths.values())
    columns = {name: _column(table[name], width, pinned=True) for name, width in widths.items()}
    for name, share in shares.items():
        columns[name] = _column(table[name], max(60, spare * share // sum(shares.values())), pinned=False)
    height = "content" if len(table) <= LINES_IN_SIGHT else LINE * LINES_IN_SIGHT + 37
    return {"column_config": columns, "row_height": LINE, "height": height}


def _column(values: pd.Series, width: int, pinned: bool) -> Any:
    title = _TITLES.get(str(values.name), str(values.name).capitalize())
    if pd.api.types.is_float_dtype(values):
        return st.column_config.NumberColumn(title, width=width, pinned=pinned, format="%.2f")
    return st.column_config.Column(title, width=width, pinned=pinned)
