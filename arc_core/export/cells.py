"""The analyst's own columns in an export: as the file has them, and typed only where that loses nothing."""

from __future__ import annotations

import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from arc_core.graph import Table

_CODE = r"^\s*(?:\+|-?0\d)"  # a number would lose the plus or the zeros
_ZONE = r"\d:\d\d[\d:.,]*\s*(?:[+-]\d|[B-OQ-Z]|[AP][A-LN-Z])"  # anything after a time but AM or PM
_SEPARATORS = [("", "."), (",", "."), (".", ",")]  # of thousands, and of decimals


def own_cells(table: Table, positions: np.ndarray, as_written: bool) -> pd.DataFrame:
    """These rows of the file. Unless `as_written`, columns of plain numbers or zoneless times are typed."""
    cells = table.cells(positions).reset_index(drop=True)
    if as_written:
        return cells
    for name in cells.columns.intersection(table.frame.columns):
        typed = table.frame[name].iloc[positions].reset_index(drop=True)
        if pd.api.types.is_string_dtype(cells[name]) and _says_the_same(typed, cells[name]):
            cells[name] = typed.where(cells[name].notna())
    return cells


def _says_the_same(typed: pd.Series, cells: pd.Series) -> bool:
    """Whether every cell, taken at its face value, is what the reader made of it."""
    typed, cells = typed[cells.notna()], cells.dropna()
    if cells.empty:
        return False
    if pd.api.types.is_datetime64_any_dtype(typed) and not cells.str.contains(_ZONE, case=False).any():
        readings = (pd.to_datetime(cells, format=each, errors="coerce") for each in _formats(cells.iloc[0]))
        return any((reading == typed).all() for reading in readings)
    if pd.api.types.is_numeric_dtype(typed) and not cells.str.contains(_CODE).any():
        rounded = pd.api.types.is_float_dtype(typed) and cells.str.contains(r"^-?\d{16}").any()
        return not rounded and any(_numbers(cells, *marks).eq(typed).all() for marks in _SEPARATORS)
    return False


def _formats(date: str) -> list[str]:
    with warnings.catch_warnings(action="ignore"):  # pandas warns where the other order fits
        guesses = [guess_datetime_format(date, day_first) for day_first in (False, True)]
    return ["ISO8601", *filter(None, guesses)]


def _numbers(cells: pd.Series, thousands: str, decimal: str) -> pd.Series:
    plain = cells.str.replace(thousands, "") if thousands else cells
    try:
        return plain.str.replace(decimal, ".").astype("double[pyarrow]").astype(float)
    except ValueError:
        return pd.Series(np.nan, cells.index)
