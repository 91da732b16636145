"""How many rows, how much in each currency, and when. Amounts and times are the file's own."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from arc_core.explain.phrases import Time, counted, number
from arc_core.graph import Graph


class Tally(NamedTuple):
    rows: int
    totals: dict[str, float]  # by currency; "" stands for none named. Empty without amounts
    first: Time | None
    last: Time | None

    @classmethod
    def of(cls, graph: Graph, rows: np.ndarray) -> Tally:
        times, totals = times_of(graph, rows).dropna(), {}
        if graph.amount_column is not None:
            amounts = amounts_of(graph, rows).groupby(currencies_of(graph, rows), observed=True)
            totals = {unit: round(math.fsum(each.dropna().tolist()), 8) for unit, each in amounts}
        return cls(len(rows), totals, *((times.min(), times.max()) if len(times) else (None, None)))

    @property
    def sums(self) -> list[str]:
        return [f"{number(total)} {unit}".strip() for unit, total in self.totals.items()]

    @property
    def counted(self) -> str:
        return counted(self.rows, "payment" if self.totals else "row")

    def period(self, *, year: bool = True) -> str:
        """Short enough for an arrow, with the hours if it lies within one day. Empty without times."""
        first, last = self.first, self.last
        if first is None or last is None:
            return ""
        if not isinstance(first, pd.Timestamp) or not isinstance(last, pd.Timestamp):
            return "–".join(dict.fromkeys([number(first), number(last)]))
        if first.year != last.year:
            return f"{_day(first, True)} – {_day(last, True)}"
        if first.date() != last.date():
            begun = f"{first.day}–" if first.month == last.month else f"{_day(first, False)} – "
            return begun + _day(last, year)
        hours = "–".join(dict.fromkeys([f"{first:%H:%M}", f"{last:%H:%M}"]))
        return _day(last, year) + ("" if last == last.normalize() else f" {hours}")

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.counted, " and ".join(self.sums), self.period()]))


def times_of(graph: Graph, rows: np.ndarray) -> pd.Series:
    return _column(graph, graph.time_column, rows, np.nan)


def amounts_of(graph: Graph, rows: np.ndarray) -> pd.Series:
    return _column(graph, graph.amount_column, rows, np.nan).astype(float)


def currencies_of(graph: Graph, rows: np.ndarray) -> pd.Series:
    """Categorical; "" where none is named."""
    named = _column(graph, graph.currency_column, rows, "").astype("category")
    return named.cat.set_categories(sorted({"", *named.cat.categories})).fillna("")


def _column(graph: Graph, name: str | None, rows: np.ndarray, otherwise: object) -> pd.Series:
    if name is None:
        return pd.Series(otherwise, pd.RangeIndex(len(rows)))
    return pd.Series(graph.rows.frame[name].array[rows])


def _day(time: pd.Timestamp, year: bool) -> str:
    return f"{time.day} {time.month_name()[:3]}" + f" {time.year}" * year
