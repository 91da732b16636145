"""The cells of a column as numbers or dates, where that is what they are."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.io import dates, numerals
from arc_core.io.options import ReadOptions
from arc_core.io.raw import RawTable, as_text, is_text, matches, sample_of

YES = r"(?i)^(true|t|yes|y|ja|wahr|oui|vrai|s[ií]|sim|verdadero)$"
NO = r"(?i)^(false|f|no|n|nein|nee|falsch|non|faux|não|falso)$"
MOST = 0.75  # a column with this share of numbers or dates is of that type, and its other cells are missing


@dataclass(eq=False)
class Cells:
    """One column, and the choices and doubts that reading it has led to."""

    table: RawTable
    name: str
    options: ReadOptions
    spellings: dict[str, Any] = field(default_factory=dict)  # decimal, day_first and year_first
    warnings: list[str] = field(default_factory=list)

    @property
    def column(self) -> pa.ChunkedArray:
        return self.table.cells[self.name]

    @cached_property
    def sample(self) -> pa.Array:
        """Without missing cells."""
        sample = sample_of(self.column)
        sample = sample.filter(~matches(sample, numerals.MISSING))
        if len(sample) < 100 and len(self.column) > 5000:  # a nearly empty column
            return self.distinct[1].filter(~matches(self.distinct[1], numerals.MISSING))
        return sample

    @cached_property
    def distinct(self) -> tuple[np.ndarray, pa.Array]:
        """Each row's position among the distinct cells, and those cells as text."""
        encoded = pc.dictionary_encode(self.column, null_encoding="encode").combine_chunks()
        return encoded.indices.to_numpy(), as_text(encoded.dictionary)

    def share(self, pattern: str) -> float:
        return matches(self.sample, pattern).sum() / max(len(self.sample), 1)

    def place(self, row: int) -> str:
        cell = as_text(self.column.slice(row, 1))[0].as_py()
        return f"{self.table.where(row)}, column {self.name!r}: {cell!r}"

    def _first(self, chosen: np.ndarray) -> str:
        return self.place(int(chosen[self.distinct[0]].argmax()))

    def _cast(self, *types: pa.DataType) -> np.ndarray | None:
        """The fast way, for a column that a program wrote."""
        column = self.column
        if is_text(column) and pc.min(pc.binary_length(column)).as_py() == 0:
            column = pc.if_else(pc.equal(column, ""), None, column)
        for kind in types:
            with suppress(pa.ArrowInvalid):
                self.sample.cast(kind)  # failing is slow on a long column
                return column.cast(kind).to_numpy()
        return None

    def _spread(self, values: np.ndarray, kind: str) -> np.ndarray:
        """From distinct cells to rows, saying which cells could not be read."""
        codes, text = self.distinct
        unread = np.isnan(values) & ~matches(text, numerals.MISSING)
        if unread.any():
            self.warnings.append(
                f"{self._first(unread)} is not a {kind}. Such cells ({unread[codes].sum():,}) count as "
                "missing."
            )
        return values[codes]

    def numbers(self, least: float = MOST) -> np.ndarray | None:
        if pa.types.is_integer(self.column.type) or pa.types.is_floating(self.column.type):
            return self.column.to_numpy()
        if not is_text(self.column):
            return None
        if self.share(r"^-?\d+$") == 1 and (values := self._cast(pa.int64())) is not None:
            return values
        if self.share(f"{YES}|{NO}") and self.share(f"{YES}|{NO}|^[01]$") == 1:
            text = self.distinct[1]
            return self._spread(
                np.select([matches(text, f"{YES}|^1$"), matches(text, f"{NO}|^0$")], [1, 0], np.nan),
                "yes or no",
            )
        if self.share(numerals.CLOCK) >= max(least, MOST):
            return self._spread(numerals.to_seconds(self.distinct[1]), "time")
        readable = numerals.is_number(self.sample) | matches(self.sample, numerals.INFINITE)
        if readable.sum() < max(least * len(readable), 1):
            return None
        pointed = (self.options.decimal or max(numerals.shown_marks(self.sample), default=None)) == "."
        if pointed and (values := self._cast(pa.float64())) is not None:
            self.spellings["decimal"] = "."
            return values
        text = numerals.bare(self.distinct[1])
        values = numerals.to_numbers(text, self._decimal_mark(text))
        return self._spread(np.where(matches(text, numerals.INFINITE), np.inf, values), "number")

    def _decimal_mark(self, text: pa.Array) -> str:
        point, comma = numerals.fits(text).values()
        marked = (point | comma) & matches(text, "[.,]")
        if not marked.any():
            return "."
        shown = {self.options.decimal} if self.options.decimal else numerals.shown_marks(text)
        if len(shown) == 2:
            raise InputError(
                f"{self._first(comma & ~point)} has a decimal comma, but {self._first(point & ~comma)} a "
                "decimal point. Write them alike, or set the decimal mark."
            )
        if not shown:
            shown = set().union(
                *(numerals.shown_marks(numerals.bare(sample)) for sample in self._neighbours())
            )
        if len(shown) != 1:
            european = self.table.found.get("separator") == ";"
            shown = {"," if european else "."}
            if european or (matches(text, ",").any() and self.table.found.get("separator") != ","):
                self.warnings.append(
                    f"{self._first(marked)} was read with a decimal {'comma' if european else 'point'}. "
                    "If that is wrong, set the decimal mark."
                )
        return self.spellings.setdefault("decimal", shown.pop())

    def _neighbours(self) -> list[pa.Array]:
        """Samples of the table's columns: what one cannot settle, another may."""
        return [sample_of(column) for column in self.table.cells.columns[:50] if is_text(column)]

    def dates(self, least: float = MOST) -> np.ndarray | None:
        if pa.types.is_timestamp(self.column.type):
            return self.column.to_numpy()
        if not is_text(self.column) or not self.share(dates.DATE) or self.share(dates.DATE) < least:
            return None
        if (values := self._cast(pa.timestamp("us"), pa.timestamp("us", "UTC"))) is not None:
            return values
        some = self.sample[:200]
        readings = (some, True), (some, False), (dates.with_year_last(some), True)
        if all(np.isnat(dates.to_dates(*reading)).mean() > 0.5 for reading in readings):
            return None
        text = self.distinct[1]
        if self._is_year_first(text):
            return self._spread(dates.to_dates(dates.with_year_last(text), day_first=True), "date")
        return self._spread(dates.to_dates(text, self._is_day_first(text)), "date")

    def _is_year_first(self, text: pa.Array) -> bool:
        if not (short := matches(text, dates.SHORT)).any():
            return False
        first = dates.shows_year_first(text) if self.options.year_first is None else self.options.year_first
        if first is None and self.options.day_first is None:
            raise InputError(
                f"{self._first(short)} could have the year first or last. Say which (year_first, or "
                "--year-first or --no-year-first), or write dates as 2024-01-31."
            )
        return self.spellings.setdefault("year_first", bool(first))

    def _is_day_first(self, text: pa.Array) -> bool:
        """What the column proves, else what the analyst says, else what the table's other columns prove."""
        open_to_both = matches(text, dates.YEAR_LAST)
        if not open_to_both.any():
            return False
        remedy = (
            "Say whether the day comes first (day_first, or --day-first or --no-day-first), or write dates "
            "as 2024-01-31."
        )
        shown = dates.shown_orders(text)
        if len(shown) != 1 and self.options.day_first is not None:
            shown = {self.options.day_first}
        if len(shown) == 2:
            raise InputError(
                f"{self.table.name}, column {self.name!r} has dates with the day first and others with the "
                f"month first. {remedy}"
            )
        shown = shown or set().union(*map(dates.shown_orders, self._neighbours()))
        if not shown and matches(text.filter(open_to_both), r"^\d+\.").all():
            shown = {True}
        if len(shown) == 1:
            return self.spellings.setdefault("day_first", shown.pop())
        one, other = (dates.to_dates(text, order) for order in (True, False))
        shifts = (one - other)[~np.isnat(one)]
        if shifts.any():
            doubt = f"{self._first((one != other) & ~np.isnat(one))} could have the day or the month first"
            if np.ptp(shifts) or self.options.date_from or self.options.date_to:
                raise InputError(f"{doubt}. {remedy}")
            self.warnings.append(f"{doubt}. It was read with the day first; all rows are of that one day.")
        return True
