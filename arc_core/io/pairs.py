"""Edge rows that join the same two nodes."""

import numpy as np
import pandas as pd

from arc_core.graph import Role, Table


def _keys(sources: np.ndarray, targets: np.ndarray, directed: bool) -> np.ndarray:
    keys = (sources if directed else np.minimum(sources, targets)).astype(np.int64)
    keys <<= 32
    keys |= targets if directed else np.maximum(sources, targets)
    return keys


def count_repeats(sources: np.ndarray, targets: np.ndarray, directed: bool) -> int:
    """Rows whose pair an earlier row has, self-loops aside."""
    keys = _keys(sources, targets, directed)[sources != targets]
    keys.sort()
    return int((keys[1:] == keys[:-1]).sum())


def is_mirrored(sources: np.ndarray, targets: np.ndarray, table: Table) -> bool:
    """Whether every row has a twin that runs the other way with the same values."""
    forward, back = sources < targets, sources > targets
    if not 0 < forward.sum() == back.sum():
        return False
    rows = table.frame.drop(columns=table.columns(Role.IDENTIFIER))
    rows.insert(0, "", _keys(sources, targets, directed=False))
    hashes = pd.util.hash_pandas_object(rows, index=False).to_numpy()
    return np.array_equal(np.sort(hashes[forward]), np.sort(hashes[back]))
