"""Graphs given as a matrix: Matrix Market and MATLAB files."""

from __future__ import annotations

import io
import math
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from arc_core.errors import InputError
from arc_core.graph.schema import Layout
from arc_core.io.cells.text import listed
from arc_core.io.sources.files import MAX_BYTES, MAX_NODES, MAX_ROWS, File, check_size, reading_as
from arc_core.io.sources.table import RawTable, stated_ends

_MAT_NAMES = (  # of the graph, the features and the labels
    "network a adj adjacency homo net graph w",
    "attributes x features feature feat feats fea attr attrb attribute",
    "label labels gnd y truth",
)


def read_matrix_market(file: File) -> RawTable:
    from scipy.io import mminfo, mmread

    with reading_as(file.name, "Matrix Market"):
        content = file.read().removeprefix(b"\xef\xbb\xbf")
        rows, columns, entries, *_ = mminfo(io.BytesIO(content))
        check_size(file.name, max(rows, columns), MAX_NODES, "nodes")
        check_size(file.name, entries, MAX_ROWS, "entries")
        matrix = sparse.coo_array(mmread(io.BytesIO(content.rstrip() + b"\n")))
    sides = [pa.array(np.arange(1, count + 1)) for count in matrix.shape]
    return from_matrix(file.name, matrix, sides[0], None if rows == columns else sides[1])


def read_mat(file: File) -> RawTable:
    from scipy.io import loadmat, whosmat

    remedy = "Save it again with MATLAB's -v7 option."
    with reading_as(file.name, "a MATLAB file", remedy), file.open() as stream:
        declared = {name: (shape, kind) for name, shape, kind in whosmat(stream)}
        network, features, label = (
            next((name for key in keys.split() for name in declared if name.lower() == key), None)
            for keys in _MAT_NAMES
        )
        square = [name for name, (shape, _) in declared.items() if len(set(shape)) == 1 < shape[0]]
        network = network or (square[0] if len(square) == 1 else None)
        if network is None or len(set(declared[network][0])) > 1:
            raise InputError(
                f"{file.name} holds {listed([*declared]) or 'nothing'}, but no square matrix named "
                "'Network'. Save the adjacency matrix under that name."
            )
        wanted = [name for name in (network, features, label) if name]
        for shape, kind in map(declared.__getitem__, wanted):
            check_size(file.name, max(shape), MAX_NODES, "nodes")
            if kind not in ("sparse", "logical"):
                check_size(file.name, 8 * math.prod(shape), MAX_BYTES, "bytes when unpacked")
        content = loadmat(stream, variable_names=wanted)
        for stored in filter(sparse.issparse, content.values()):
            stored.check_format()  # SciPy trusts the indices, and crashes on wrong ones
        matrix = sparse.coo_array(content[network])
        count = matrix.shape[0]
        table = from_matrix(file.name, matrix, pa.array(np.arange(count)), None)
        if features:
            values = content[features]
            turned = values.shape[0] != count == values.shape[-1]  # one column for each node
            attributes = as_attributes(f"{file.name}, {features!r}", values.T if turned else values, count)
            table = replace(table, attributes=attributes)
        elif unread := [name for name in declared if name not in wanted and count in declared[name][0]]:
            table = table.doubting(
                f"{file.name}: {listed(unread)} was not read. Save node features as 'Attributes'."
            )
        if label and math.prod(declared[label][0]) == count:
            values = content[label].toarray() if sparse.issparse(content[label]) else content[label]
            cells = {
                "id": np.arange(count),
                "Label": pa.array(values.ravel().astype(float), from_pandas=True),
            }
            table = replace(table, nodes=RawTable.of(file.name, pa.table(cells)))
        elif label:
            table = table.doubting(
                f"{file.name}: {label!r} has not one value for each node and was not read."
            )
    return table


def as_attributes(name: str, values: Any, count: int) -> np.ndarray | sparse.csr_array:
    """Unnamed node features in float32: sparse if mostly zero, however they were stored."""
    if values.ndim != 2 or values.shape[0] != count:
        raise InputError(
            f"{name} has the shape {values.shape}. Give one row for each of the {count:,} nodes."
        )
    with np.errstate(over="ignore"):
        values = values.astype(np.float32)
    stored = values.data if sparse.issparse(values) else values
    if not np.isfinite(stored).all():
        raise InputError(f"{name} holds missing or infinite values. Replace them with numbers.")
    if np.count_nonzero(stored) >= math.prod(values.shape) / 2:
        return np.ascontiguousarray(values.toarray() if sparse.issparse(values) else values)
    values = sparse.csr_array(values)
    values.eliminate_zeros()
    return values


def from_matrix(name: str, matrix: sparse.coo_array, rows: pa.Array, columns: pa.Array | None) -> RawTable:
    """`columns` is None where they are the same nodes as the rows. A symmetric matrix lists links twice."""
    matrix = sparse.csr_array(abs(matrix) if matrix.dtype.kind == "c" else matrix, dtype=float)
    matrix.eliminate_zeros()
    symmetric = columns is None and not (matrix != matrix.T).nnz
    entries = sparse.coo_array(matrix)
    cells = {
        "row": rows.take(entries.row),
        "column": (rows if columns is None else columns).take(entries.col),
    }
    if (entries.data != 1).any():
        cells["weight"] = pa.array(entries.data, from_pandas=True)
    return RawTable.of(
        name,
        pa.table(cells),
        layout=Layout(matrix=True, mirrored=symmetric),
        stated=stated_ends("row", "column", two_kinds=columns is not None),
        directed=not symmetric,
        nodes=RawTable.of(name, pa.table({"id": rows})) if columns is None else None,
    )
