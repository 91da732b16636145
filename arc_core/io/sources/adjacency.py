"""A table with a node on each row and each column."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from arc_core.errors import InputError
from arc_core.graph.schema import Layout, Notation
from arc_core.io.cells.numerals import is_number, proven_marks, to_numbers
from arc_core.io.cells.text import MISSING, as_text, matches
from arc_core.io.sources.matrices import from_matrix
from arc_core.io.sources.table import RawTable
from arc_core.io.words.vocabulary import FROM, ROLES, TO


def as_adjacency(table: RawTable, hint: Layout) -> RawTable | None:
    """The edges of a table that is an adjacency matrix; None if it lists them already."""
    height, width = len(table), len(table.names)
    if (
        hint.matrix is False
        or table.stated
        or not height
        or width < 2
        or not (hint.matrix or _may_be_one(table))
    ):
        return None
    side = as_text(table.cells[0]).combine_chunks()
    top = pa.array(table.names[1:], side.type)
    same_labels = table.named and height == width - 1 and set(table.names[1:]) == set(side.to_pylist())
    labelled = same_labels or height != width or not is_number(side).all()
    matrix = _numbers(table.cells.columns[labelled:], hint.decimal)
    if not (hint.matrix or same_labels):
        if not _looks_like_one(matrix):
            return None
        table = table.laid_out(
            doubts=(f"{table.name} was read as an adjacency matrix. If it lists edges, say so.",)
        )
    if (wrong := np.isnan(matrix.data)).any():
        raise InputError(
            f"{table.where(matrix.row[wrong][0])}, column {matrix.col[wrong][0] + labelled + 1} is not a "
            "number, as each cell of an adjacency matrix must be. Correct it, or say that the file is not "
            "a matrix."
        )
    if not labelled:
        side = pa.array(table.names if table.named else np.arange(height))
    elif same_labels:
        matrix.col = pc.index_in(top, side).to_numpy()[matrix.col]
    square = same_labels or not labelled or (not table.named and height == width - 1)
    edges = from_matrix(table.name, matrix, side, None if square else top)
    layout = replace(table.layout, matrix=True, decimal=hint.decimal)
    return replace(edges, layout=layout, sheet=table.sheet, skipped=table.skipped)


def _may_be_one(table: RawTable) -> bool:
    """Square, or with an empty corner and gaps where a list of edges would have its ids."""
    height, width = len(table), len(table.names)
    if width < 3 or any(name.lower() in FROM | TO | ROLES for name in table.names[1:]):
        return False
    if width - height in (0, 1):
        return True
    gaps = (matches(as_text(column[:5000]), r"^(0(\.0)?)?$").mean() for column in table.cells.columns[1:3])
    return table.names[0] == "index" and width > 4 and min(gaps) >= 0.2


def _numbers(columns: list[pa.ChunkedArray], decimal: str | None) -> sparse.coo_array:
    """NaN where a cell is no number. A cross counts as 1."""
    cells = pa.concat_arrays([as_text(column).combine_chunks().cast(pa.large_string()) for column in columns])
    filled = np.flatnonzero(pc.invert(pc.is_in(cells, pa.array(["", "0"], cells.type))))
    filled = filled[~matches(cells.take(filled), f"{MISSING}|^false$")]
    numerals = pc.replace_substring_regex(cells.take(filled), "(?i)^(x|true)$", "1")
    comma = decimal == "," if decimal else [*proven_marks(numerals)] == [Notation.COMMA]
    values = to_numbers(numerals, Notation.COMMA if comma else Notation.POINT)
    height = len(columns[0])
    matrix = sparse.coo_array((values, (filled % height, filled // height)), shape=(height, len(columns)))
    matrix.eliminate_zeros()
    return matrix


def _looks_like_one(matrix: sparse.coo_array) -> bool:
    """A short list of edges may happen to be square, so the smaller the table, the more it has to show."""
    height, width = matrix.shape
    if np.isnan(matrix.data).any():
        return False
    gappy = matrix.nnz <= 0.6 * height * width
    if height != width:
        return gappy and width > 3
    regular = (matrix.data == 1).all() or not (matrix != matrix.T).nnz
    hollow = not matrix.diagonal().any()
    return height > 20 or (height > 4 and (gappy or regular)) or (height > 2 and regular and hollow)
