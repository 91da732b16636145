"""Rows that say again what another row has said."""

from __future__ import annotations

import numpy as np
import pandas as pd

from arc_core.graph.schema import Schema
from arc_core.graph.table import NOBODY, Table


def _pair_keys(sources: np.ndarray, targets: np.ndarray, directed: bool) -> np.ndarray:
    keys = (sources if directed else np.minimum(sources, targets)).astype(np.int64)
    keys <<= 32
    keys += targets if directed else np.maximum(sources, targets)
    return keys


def count_repeated_pairs(sources: np.ndarray, targets: np.ndarray, directed: bool) -> int:
    """Rows whose pair an earlier row has, self-loops and blanks aside."""
    keys = _pair_keys(sources, targets, directed)[
        (sources != targets) & (sources != NOBODY) & (targets != NOBODY)
    ]
    keys.sort()
    return int((keys[1:] == keys[:-1]).sum())


def same_events(sources: np.ndarray, targets: np.ndarray, table: Table, schema: Schema) -> pd.DataFrame:
    """By row number, the rows that agree with another in their ends, time and amount, and a key for those."""
    keys = _pair_keys(sources, targets, schema.directed).view(np.uint64)
    for name in filter(None, (schema.time, schema.amount)):
        values = table.frame[name].to_numpy()
        keys = pd.util.hash_array(keys) + (
            values if values.dtype.kind == "M" else values.astype(float, copy=False)
        ).view(np.uint64)
    ordered = np.sort(keys)
    rows = (
        np.flatnonzero(pd.Series(keys).isin(twice))
        if len(twice := ordered[1:][ordered[1:] == ordered[:-1]])
        else twice.astype(int)
    )
    return pd.DataFrame({"key": keys[rows]}, rows)


def repeated_ids(alike: pd.DataFrame, table: Table, row_id: str) -> np.ndarray:
    """Which rows repeat an earlier one under the same id, as in exports that overlap."""
    alike = alike.assign(id=table.frame[row_id].take(alike.index)).dropna()
    repeated = np.zeros(len(table.frame), bool)
    repeated[alike.index[alike.duplicated()]] = True
    return repeated


def count_in_earlier_file(alike: pd.DataFrame, files: np.ndarray) -> int:
    own = pd.Series(files[alike.index], alike.index)
    return int((own > own.groupby(alike["key"]).transform("min")).sum())
