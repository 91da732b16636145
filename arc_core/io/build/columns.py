"""Cells as the types that the Schema gives their columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.graph.schema import TYPES, Column, Notation, Schema
from arc_core.graph.table import Role, Table
from arc_core.io.cells import dates, numerals
from arc_core.io.cells.text import MISSING, as_text, encoded, is_text, matches
from arc_core.io.sources import RawTable

T = TypeVar("T")
# "NA" is Namibia and "none" a level of schooling, so only the spellings of programs are missing categories.
_NO_CATEGORY = r"^(|NULL|null|NaN|nan|N/A|#N/A|<NA>|\\N)$"


def for_each(work: Callable[[str], T], names: Iterable[str]) -> dict[str, T]:
    names = list(names)
    with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:  # Arrow's kernels release the GIL
        return dict(zip(names, pool.map(work, names), strict=True))


def prepared(table: RawTable, schema: Schema) -> RawTable:
    """Under the Schema's names, with each id and category held once: all that a graph keeps of a file."""
    layout = schema.layouts[table.key]
    table = replace(table, layout=layout).renamed(layout.names)
    repeating = {party.column for party in schema.parties if party.column != schema.row_id}
    repeating |= {name for name, column in schema.columns.items() if column.held_as == Role.CATEGORY}
    compact = for_each(
        lambda name: encoded(table.cells[name]), repeating & {*table.names} if layout.use == "edges" else ()
    )
    cells = pa.table({name: compact.get(name, table.cells[name]) for name in table.names})
    return replace(table, cells=cells, nodes=prepared(table.nodes, schema) if table.nodes else None)


def typed(tables: Sequence[RawTable], columns: Mapping[str, Column]) -> tuple[Table, list[str]]:
    """The rows of all the tables, and warnings about cells that could not be read."""

    def read(name: str) -> tuple[pd.Series, list[str]]:
        held = columns[name].held_as
        if held not in (Role.NUMBER, Role.DATE):
            parts = [column_of(table, name) for table in tables]
            return categories([*map(encoded, parts)]) if held == Role.CATEGORY else _text(parts), []
        values, warnings = zip(*(_values(table, name, held) for table in tables), strict=True)
        joined = np.concatenate(values) if values[1:] else np.require(values[0], requirements="W")
        return pd.Series(joined, copy=False), [*filter(None, warnings)]

    results = for_each(read, columns)
    frame = pd.DataFrame(
        {name: result[0] for name, result in results.items()},
        pd.RangeIndex(sum(map(len, tables))),
        copy=False,
    )
    roles = {
        name: Role.CONSTANT if column.role in TYPES and _is_constant(frame[name]) else column.role
        for name, column in columns.items()
    }
    return Table(frame, roles), [warning for _, warnings in results.values() for warning in warnings]


def column_of(table: RawTable, name: str) -> pa.ChunkedArray:
    return table.cells[name] if name in table.names else pa.chunked_array([pa.nulls(len(table), pa.string())])


def _is_constant(column: pd.Series) -> bool:
    return all(part.nunique(dropna=False) == 1 for part in (column.iloc[:1000], column))


def _text(parts: list[pa.ChunkedArray]) -> pd.Series:
    text = pa.chunked_array(
        [chunk for part in parts for chunk in as_text(part).cast(pa.large_string()).chunks], pa.large_string()
    )
    return (
        pc.if_else(blank, None, text) if pc.any(blank := pc.equal(text, "")).as_py() else text
    ).to_pandas()


def categories(parts: list[pa.DictionaryArray]) -> pd.Series:
    text = pa.concat_arrays([as_text(part.dictionary).cast(pa.large_string()) for part in parts])
    present = pc.if_else(matches(text, _NO_CATEGORY), None, text)
    folded = pc.utf8_lower(pc.utf8_normalize(present, "NFKC"))
    ordered = pc.sort_indices(present)  # "Wire" and "wire" are one category, whatever the order of the rows
    recoded, levels = pd.factorize(
        present.take(ordered).take(pc.index_in(folded, folded.take(ordered))).to_pandas(), sort=True
    )
    tables = np.split(recoded.astype(np.int32), np.cumsum([len(part.dictionary) for part in parts[:-1]]))
    codes = np.concatenate(
        [table[part.indices.to_numpy()] for table, part in zip(tables, parts, strict=True)]
    )
    return pd.Series(pd.Categorical.from_codes(codes, levels))


def _values(table: RawTable, name: str, held: Role) -> tuple[np.ndarray, str | None]:
    notation = table.layout.notations.get(name)
    if notation is None or notation.reads != held or name not in table.names:  # the file has no value there
        return np.full(len(table), None, float if held == Role.NUMBER else "datetime64[us]"), None
    column = table.cells[name]
    values = _cast(column, notation)
    if values is not None and not (values.dtype == float and np.isinf(values).any()):
        return dates.numbers_to_dates(values, notation) if notation in dates.NUMBERED else values, None
    distinct = encoded(column)
    codes, text = distinct.indices.to_numpy(), as_text(distinct.dictionary)
    if held == Role.DATE and notation not in dates.NUMBERED:
        values = dates.to_dates(text, notation)
    else:
        comma = held == Role.DATE and Notation.COMMA in numerals.proven_marks(text)
        values = numerals.to_numbers(text, Notation.COMMA if comma else notation)
        values = np.where(np.isinf(values), np.nan, values)
    unread = (np.isnan(values) & ~matches(text, MISSING))[codes]
    warning = None
    if unread.any():
        place = f"{table.where(row := unread.argmax())}, column {name!r}: {text[codes[row]].as_py()!r}"
        if np.isnan(values).all() and not matches(text, numerals.INFINITE).any():
            raise InputError(
                f"{place} is not a {held}, nor are the cells below it. Give the column another role."
            )
        warning = f"{place} is not a {held}. Such cells ({unread.sum():,}) count as missing."
    return (dates.numbers_to_dates(values, notation) if notation in dates.NUMBERED else values)[
        codes
    ], warning


def _cast(column: pa.ChunkedArray, notation: Notation) -> np.ndarray | None:
    """The fast way, for a column that a program wrote."""
    if notation == Notation.DATE:
        types = [pa.timestamp("us"), pa.timestamp("us", "UTC")]
    elif notation in (Notation.PLAIN, Notation.POINT, *dates.NUMBERED):
        types = (
            [pa.float64()]
            if notation == Notation.POINT or pa.types.is_floating(column.type)
            else [pa.int64(), pa.float64()]
        )
    else:
        return None
    if is_text(column) and pc.min(pc.binary_length(column)).as_py() == 0:
        column = pc.if_else(pc.equal(column, ""), None, column)
    for kind in types:
        with suppress(pa.ArrowException):
            column[:1000].cast(kind)  # failing is slow on a long column
            return column.cast(kind).to_numpy()
    return None
