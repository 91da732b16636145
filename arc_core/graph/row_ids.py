"""Ids for rows that have none of their own."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pandas as pd

_HEX_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)


def content_ids(columns: Iterable[pd.Series], count: int) -> pd.Index:
    """Sixteen hex digits from each row's cells, so that reordering rows or adding files changes none.

    An empty cell adds nothing, so neither does a column that only a later file has. Of identical rows, the
    second gets `-2`, and so on. Saved verdicts name rows by these ids, so the recipe must never change.
    """
    digests = np.zeros(count, np.uint64)
    for place, column in enumerate(columns):
        cells = pd.util.hash_pandas_object(_canonical(column), index=False).to_numpy()
        digests += pd.util.hash_array(cells + np.uint64(place)) * column.notna().to_numpy()
    octets = digests.astype(">u8").view(np.uint8)
    digits = _HEX_DIGITS[np.column_stack([octets >> 4, octets & 15])]
    ids = pd.Series(digits.reshape(-1, 16).view("S16").ravel().astype(str), dtype=str)
    repeats = np.flatnonzero(pd.Series(digests).duplicated())
    copies = pd.Series(repeats).groupby(digests[repeats]).cumcount() + 2
    ids.iloc[repeats] += "-" + copies.astype(str).to_numpy()
    return pd.Index(ids, name="row")


def _canonical(column: pd.Series) -> pd.Series:
    """An added file can widen a column's type, which must not change the old rows' ids."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return column.dt.as_unit("us")
    return column.astype(float) if pd.api.types.is_numeric_dtype(column) else column
