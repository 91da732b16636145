"""Seeded graphs of varied shape and any size."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv
from scipy import sparse

from arc_core.graph import Graph

ROWS_AT_ONCE = 1_000_000


def _graph(
    sources: np.ndarray, targets: np.ndarray, size: int, attributes: np.ndarray | sparse.csr_array | None
) -> Graph:
    ids = pd.Index(np.arange(size).astype(str))
    return Graph.of_edges(
        ids, sources.astype(np.int32), targets.astype(np.int32), directed=False, attributes=attributes
    )


def narrow_dense(size: int) -> Graph:
    rng = np.random.default_rng(0)
    sources, targets = rng.integers(size, size=(2, 5 * size))
    return _graph(sources, targets, size, rng.standard_normal((size, 32), np.float32))


def wide_sparse(size: int) -> Graph:
    rng = np.random.default_rng(0)
    sources, targets = rng.integers(size, size=(2, 5 * size))
    words = np.repeat(np.arange(size), 30), (5000 * rng.random(30 * size) ** 3).astype(int)
    return _graph(
        sources, targets, size, sparse.csr_array((np.ones(30 * size, np.float32), words), (size, 5000))
    )


def bare(size: int) -> Graph:
    sources, targets = np.random.default_rng(0).integers(size, size=(2, 5 * size))
    return _graph(sources, targets, size, None)


def hubs(size: int) -> Graph:
    """Heavy-tailed, and one node is joined to half of the graph."""
    rng = np.random.default_rng(0)
    sources = np.r_[rng.integers(size, size=4 * size), np.arange(0, size, 2)]
    return _graph(
        sources, np.r_[size * rng.random(4 * size) ** 4, np.ones(len(sources) - 4 * size)], size, None
    )


def forest(size: int) -> Graph:
    """Stars of four nodes."""
    leaves = np.flatnonzero(np.arange(size) % 4)
    return _graph(leaves, leaves // 4 * 4, size, None)


SHAPES: dict[str, Callable[[int], Graph]] = {
    shape.__name__.replace("_", " "): shape for shape in (narrow_dense, wide_sparse, bare, hubs, forest)
}


def write_transfers(folder: Path, size: int) -> Path:
    """A CSV of ten rows for each node, with text ids, amounts and times."""
    rng, path = np.random.default_rng(0), folder / f"transfers-{size}.csv"
    with path.open("wb") as file:
        for start in range(0, 10 * size, ROWS_AT_ONCE):
            count = min(ROWS_AT_ONCE, 10 * size - start)
            ends = np.arange(start, start + count) % size, (size * rng.random(count) ** 2).astype(int)
            payer, payee = (
                pc.binary_join_element_wise("acct", pa.array(end).cast(pa.string()), "-") for end in ends
            )
            amount = rng.lognormal(4, 1.2, count).round(2)
            time = np.datetime64("2025-01-01T00:00:00") + rng.integers(365 * 86_400, size=count)
            table = pa.table({"payer": payer, "payee": payee, "amount": amount, "time": time})
            csv.write_csv(table, file, csv.WriteOptions(include_header=not start, quoting_style="none"))
    return path
