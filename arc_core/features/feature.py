"""One named measurement of every node, kept in the analyst's own units."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from arc_core.features.units import Unit, show


@dataclass(frozen=True, eq=False)
class Feature:
    name: str
    values: np.ndarray  # as the analyst would count them; NaN where missing or where it does not apply
    unit: Unit = Unit.NUMBER
    column: str | None = None  # the analyst's column that it comes from
    priority: float = 1.0  # as a reason, beside others that stand out as far; 0 if it is hard to verify
    support: np.ndarray | None = None  # for a mean or a share, how many rows it rests on
    scored: np.ndarray | None = None  # what the detectors see in place of `values`, such as less chance
    note: str = ""  # what else one must know to count it

    @property
    def title(self) -> str:
        """The name at the start of a sentence. The analyst's own column names keep their case."""
        return (
            self.name if self.name.startswith(self.column or "\0") else self.name[:1].upper() + self.name[1:]
        )

    def show(self, value: float) -> str:
        return show(value, self.unit)

    def show_beside(self, value: float, others: np.ndarray) -> tuple[str, str]:
        """A value and the range of the others, with enough digits to tell it from both ends."""
        known = others[~np.isnan(others)]
        if not len(known):
            return self.show(value), "none has one"
        if self.unit is Unit.YES_NO:
            return self.show(value), _ayes(known)
        for finer in (0, 2, 5, 12):
            shown, low, high = (show(each, self.unit, finer) for each in (value, known.min(), known.max()))
            if shown not in (low, high):
                break
        return shown, low if low == high else f"{low} to {high}"

    def show_median(self, values: np.ndarray) -> str:
        """Nothing if no value is known."""
        known = np.sort(values[~np.isnan(values)])
        if not len(known):
            return ""
        if self.unit is Unit.YES_NO:
            return _ayes(known)
        median = known[len(known) // 2] / 2 + known[(len(known) - 1) // 2] / 2
        return ("median " if len(known) > 1 else "") + self.show(median)


@dataclass(frozen=True, eq=False)
class Terms:
    """Wide, mostly empty features on a common scale, such as the words of a text."""

    names: list[str]
    values: sparse.csr_array
    complete: bool = True  # False where rare words were left out, so that counts differ from the file's

    def summary(self) -> list[Feature]:
        counts = np.diff(self.values.indptr)
        holders = np.bincount(self.values.indices, minlength=len(self.names)).clip(min=1)
        commonness = np.exp(ratio((self.values != 0) @ np.log(holders), counts))
        return [
            Feature("words and categories it has", counts, Unit.COUNT, priority=self.complete),
            Feature("nodes that share its typical word or category", commonness, Unit.COUNT, priority=0),
        ]


def days(dates: pd.Series) -> np.ndarray:
    return ((dates - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """top / bottom, NaN where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom != 0)


def _ayes(answers: np.ndarray) -> str:
    return f"yes in {int(answers.sum()):,} of {len(answers):,}"
