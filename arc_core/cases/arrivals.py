"""The period in which each row was first read. A verdict covers the rows that had arrived by its own.

Arrivals are kept for the files' rows laid end to end, so no correction of the reading disturbs them.
"""

from __future__ import annotations

import base64
import zlib
from dataclasses import replace

import numpy as np
import pandas as pd

from arc_core.cases.data import Data
from arc_core.cases.storage import DamagedError
from arc_core.graph import Graph

UNREAD = 0  # in place of a period, for a row that was skipped or lay outside the date limits
_TYPE = np.dtype("<u4")


def periods_of_rows(data: Data, graph: Graph) -> np.ndarray:
    """By row number of the `graph` that the `data` was read as."""
    return stretched(unpacked(data), graph)[_places(graph)].clip(1, data.period)


def file_rows(graph: Graph) -> int:
    return graph.num_rows if graph.rows.written is None else sum(map(len, graph.rows.written.files))


def unread(arrivals: np.ndarray, graph: Graph) -> bool:
    """Whether the graph has rows that the case has not had before."""
    return bool((arrivals[_places(graph)] == UNREAD).any())


def stamped(data: Data, graph: Graph, arrivals: np.ndarray, new: bool = True) -> Data:
    """The `data` with these `arrivals`, in which the graph's unread rows get a period.

    That is the data's own if they are `new`, and otherwise that of the rows before them in the files.
    """
    arrivals, places = arrivals.astype(_TYPE), _places(graph)
    periods = data.period if new else np.maximum.accumulate(arrivals).clip(min=1)[places]
    arrivals[places] = np.where(arrivals[places] == UNREAD, periods, arrivals[places])
    packed = base64.b64encode(zlib.compress(arrivals.tobytes())).decode()
    return replace(data, arrivals=packed, arrived=int((arrivals[places] == data.period).sum()))


def unpacked(data: Data) -> np.ndarray:
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(data.arrivals), 2**30)
        return np.frombuffer(content, _TYPE, max(len(content) // _TYPE.itemsize, 1))
    except (zlib.error, ValueError, TypeError) as error:
        raise DamagedError("its rows' periods cannot be read") from error


def extended(arrivals: np.ndarray, graph: Graph) -> np.ndarray | None:
    """For the same files and maybe further ones after them; None if they no longer have as many rows."""
    if graph.rows.written and len(arrivals) not in np.cumsum([*map(len, graph.rows.written.files)]):
        return None
    return np.r_[arrivals, np.zeros(file_rows(graph) - len(arrivals), _TYPE)]


def stretched(arrivals: np.ndarray, graph: Graph) -> np.ndarray:
    """For the same files in another layout, which takes a few lines more or fewer for rows."""
    count = file_rows(graph)
    return arrivals if count == len(arrivals) else arrivals[np.arange(count) * len(arrivals) // count]


def recognised(periods: np.ndarray, old: Graph, new: Graph) -> np.ndarray:
    """For other files: a row is an `old` one, with its period, if its ends, time and amount are the same.

    Row ids would not do. An export may number its rows anew, and an id that follows from the content changes
    with any cell, such as a status.
    """
    arrivals, found = np.zeros(file_rows(new), _TYPE), _keys(old, new).get_indexer(_keys(new, old))
    arrivals[_places(new)] = np.where(found < 0, UNREAD, periods[found])
    return arrivals


def _places(graph: Graph) -> np.ndarray | slice:
    written = graph.rows.written
    return slice(None) if written is None or written.rows is None else written.rows


def _keys(graph: Graph, other: Graph) -> pd.Index:
    """One number for each row, from the columns that both graphs have. Equal rows are counted off."""
    ids = np.append(pd.util.hash_array(graph.bare_ids.to_numpy(object), categorize=False), np.uint64(0))
    ends = ids[graph.sources], ids[graph.targets]
    parts = list(ends if graph.directed else (np.minimum(*ends), np.maximum(*ends)))
    for field in ("time_column", "amount_column"):
        if getattr(graph, field) and getattr(other, field):
            column = graph.rows.frame[getattr(graph, field)]
            dated = column.dtype.kind == "M"
            parts.append(
                column.to_numpy("datetime64[us]") if dated else column.to_numpy(float, na_value=np.nan)
            )
    keys = np.zeros(graph.num_rows, np.uint64)
    for part in parts:
        keys = pd.util.hash_array(keys + part.view(np.uint64))
    return pd.Index(keys + pd.Series(keys).groupby(keys, sort=False).cumcount().to_numpy(np.uint64))
