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
    plainness: float = 1.0  # how readily it is given as a reason, beside others that stand out as far
    support: np.ndarray | None = None  # for a mean or a share, how many rows it rests on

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

    def show_range(self, values: np.ndarray) -> str:
        """The span of these values; of many, the middle nine tenths."""
        known = np.sort(values[~np.isnan(values)])
        if not len(known):
            return "none has one"
        if self.unit is Unit.YES_NO:
            return _ayes(known)
        cut = len(known) // 20
        low, high = self.show(known[cut]), self.show(known[-1 - cut])
        return ("mostly " if cut else "") + (low if low == high else f"{low} to {high}")

    def show_typical(self, values: np.ndarray) -> str:
        """Their median, or nothing if none is known."""
        known = np.sort(values[~np.isnan(values)])
        if not len(known):
            return ""
        if self.unit is Unit.YES_NO:
            return _ayes(known)
        return ("typically " if len(known) > 1 else "") + self.show(known[len(known) // 2])


@dataclass(frozen=True, eq=False)
class Terms:
    """Wide, mostly empty features on a common scale, such as the words of a text."""

    names: list[str]
    values: sparse.csr_array

    def summary(self) -> list[Feature]:
        counts = np.diff(self.values.indptr)
        holders = np.bincount(self.values.indices, minlength=len(self.names)).clip(min=1)
        commonness = np.exp(ratio((self.values != 0) @ np.log(holders), counts))
        return [
            Feature("words and categories it has", counts, Unit.COUNT),
            Feature("nodes that share its typical word or category", commonness, Unit.COUNT),
        ]


def days(dates: pd.Series) -> np.ndarray:
    return ((dates - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """top / bottom, NaN where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom != 0)


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e15 else f"{value:.3g}"


def _ayes(answers: np.ndarray) -> str:
    return f"{int(answers.sum()):,} of {len(answers):,}"
