"""Ids for rows. Saved verdicts name rows by these, so the recipes must never change."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa

from arc_core.graph.sql import query

_LEFTOVER_INDEX = r"index|Unnamed: \d+|#"  # renumbered by every export


def content_ids(tables: Iterable[pa.Table]) -> pd.Series:
    """The first 16 hex digits of the MD5 of each row's `name=cell` lines, in the order of the names.

    Cells count as written, so no role can change an id. An empty cell has no line, so a column that only a
    later file has changes none either.
    """
    parts = []
    for table in tables:
        names = sorted(name for name in table.column_names if not re.fullmatch(_LEFTOVER_INDEX, name))
        cells = pa.table({f"c{i}": table[name].cast(pa.large_string()) for i, name in enumerate(names)})
        lines = ", ".join(f"${i + 1} || nullif(c{i}, '')" for i in range(len(names)))
        digest = f"select left(md5(concat_ws(chr(10), {lines})), 16) from cells"
        parts += query(digest, [f"{name}=" for name in names], cells=cells)[0].chunks
    return pa.chunked_array(parts, pa.string()).to_pandas()


def told_apart(ids: pd.Series) -> pd.Index:
    """Of rows with the same id, the second gets `-2`, and so on."""
    index = pd.Index(ids, dtype=str, name="row")
    while len(repeats := np.flatnonzero(index.duplicated())):
        ids, again = pd.Series(index, copy=True), pd.Series(index[repeats])
        ids.iloc[repeats] = (again + "-" + (again.groupby(again).cumcount() + 2).astype(str)).to_numpy()
        index = pd.Index(ids, dtype=str, name="row")
    return index
