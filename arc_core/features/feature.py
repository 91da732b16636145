"""One named measurement of every node, kept in the analyst's own units."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd
from scipy import sparse


class Unit(Enum):
    NUMBER = auto()
    COUNT = auto()
    SHARE = auto()
    YES_NO = auto()
    DATE = auto()  # days since 1970
    DAYS = auto()


@dataclass(frozen=True, eq=False)
class Feature:
    name: str
    values: np.ndarray  # NaN where the value is missing or does not apply
    unit: Unit = Unit.NUMBER
    column: str | None = None  # the analyst's column that it comes from

    def show(self, value: float) -> str:
        match self.unit:
            case Unit.SHARE:
                return f"{value:.0%}"
            case Unit.YES_NO:
                return "yes" if value >= 0.5 else "no"
            case Unit.DATE:
                return str(np.datetime64(int(value // 1), "D"))
            case Unit.DAYS:
                return f"{_rounded(value)} days" if value >= 2 else f"{_rounded(value * 24)} hours"
        return _rounded(value)


@dataclass(frozen=True, eq=False)
class Terms:
    """Wide, mostly empty features on a common scale, such as the words of a text."""

    names: list[str]
    values: sparse.csr_array


def days(dates: pd.Series) -> np.ndarray:
    return ((dates - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """top / bottom, NaN where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom != 0)


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e15 else f"{value:.3g}"
