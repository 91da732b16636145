"""How each file writes its numbers, dates and ids."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.graph.matching import Matching
from arc_core.graph.options import ReadOptions
from arc_core.graph.reading import Alternative
from arc_core.graph.schema import Kind, Notation
from arc_core.graph.table import Role
from arc_core.io.cells import dates, numerals
from arc_core.io.cells.text import as_text, is_text, matches
from arc_core.io.infer.identity import padded_width
from arc_core.io.infer.roles import MOST, is_yes_no, numbered_notation
from arc_core.io.infer.sample import Profile, Sample
from arc_core.io.infer.time import is_time_of_day
from arc_core.io.infer.unclear import Unclear

Answer = tuple[Notation | None, str | None]  # with a doubt for the analyst
_ORDERS = {True: Notation.DAY_FIRST, False: Notation.MONTH_FIRST}
_MARKS = {".": Notation.POINT, ",": Notation.COMMA}
_SAY = "Say which ({0}, or --{1} or --no-{1}), or write dates as 2024-01-31."


def proofs(sample: Sample) -> set[Notation]:
    """The decimal marks and orders of dates that some cell proves."""
    columns = [column for column in [*sample.columns.values()][:50] if is_text(column.whole[0])]
    return {
        notation
        for column in columns
        for notation in (*numerals.proven_marks(column.cells), *_proven_orders(column.cells))
    }


def _proven_orders(text: pa.Array) -> set[Notation]:
    """13/02/2024 proves that the day is first; 01/02/2024 proves nothing."""
    beyond_twelve, text = r"(1[3-9]|2\d|3[01])", text.filter(matches(text, dates.YEAR_LAST))
    patterns = {
        Notation.DAY_FIRST: rf"^{beyond_twelve}\D",
        Notation.MONTH_FIRST: rf"^\d+\D+{beyond_twelve}\D",
    }
    return {order for order, pattern in patterns.items() if matches(text, pattern).any()}


def _only(
    found: Collection[Notation], among: Mapping[str, Notation] | Mapping[bool, Notation]
) -> Notation | None:
    fitting = set(found) & set(among.values())
    return fitting.pop() if len(fitting) == 1 else None


@dataclass(frozen=True, eq=False)
class Speller:
    """For one table. What a column cannot settle, the table's other columns may, or else the other files."""

    sample: Sample
    given: ReadOptions
    earlier: set[Notation]  # those of the files that the Schema knows
    elsewhere: Callable[[], set[Notation]]

    @cached_property
    def nearby(self) -> set[Notation]:
        return proofs(self.sample)

    def notation(self, name: str, held: Role, clock: bool) -> Answer:
        column = self.sample.columns[name]
        if not len(column.cells):
            return None, None
        if clock and column.numeric and is_time_of_day(column):
            return Notation.CLOCK_DIGITS, None
        if held == Role.NUMBER:
            return self._of_numbers(column)
        if column.share(dates.DATE):
            return self._of_dates(column)
        return numbered_notation(column, sure=True) or Notation.DATE, None

    def _place(self, column: Profile, cell: str) -> str:
        return self.sample.tables[0].place(column.column, cell)

    def _unclear(self, doubt: str, cell: str, option: str, yes: Notation, no: Notation) -> Unclear:
        days = {
            answer: dates.to_dates(pa.array([cell]), way)[0].item()
            for answer, way in ((True, yes), (False, no))
        }
        ways = [
            Alternative(f"{cell} is {f'{day:%d %B %Y}'.lstrip('0') if day else 'no date'}", {option: answer})
            for answer, day in days.items()
        ]
        return Unclear(
            f"{doubt}. {_SAY.format(option, option.replace('_', '-'))}", ways, self.sample.tables[0].preview()
        )

    def _of_numbers(self, column: Profile) -> Answer:
        whole, separator = column.whole[0], self.sample.tables[0].layout.separator
        if not is_text(whole):
            return Notation.PLAIN, None
        if column.plain_numbers is None and (is_yes_no(column) or column.share(numerals.CLOCK) >= MOST):
            return Notation.YES_NO if is_yes_no(column) else Notation.CLOCK, None
        proven, marked = numerals.proven_marks(column.cells[:500]), column.cells
        if column.plain_numbers is None or not proven:
            proven = numerals.proven_marks(column.cells)
        if not proven and not column.complete:
            marked = as_text(whole.filter(pc.invert(pc.ascii_is_decimal(whole))).unique())
            proven = numerals.proven_marks(marked)
        if not proven and not len(marked := marked.filter(matches(marked, r"\d[.,]\d"))):
            return Notation.PLAIN, None
        if self.given.decimal:
            return _MARKS[self.given.decimal], None
        if len(proven) == 2:
            raise InputError(
                f"{self._place(column, proven[Notation.COMMA])} has a decimal comma, but "
                f"{self._place(column, proven[Notation.POINT])} a decimal point. Write them alike, or set "
                "the decimal mark."
            )
        if mark := _only(proven, _MARKS) or _only(self.nearby, _MARKS) or _only(self.elsewhere(), _MARKS):
            return mark, None
        mark = Notation.COMMA if separator == ";" else Notation.POINT
        doubtful = separator == ";" or (matches(marked, ",").any() and separator != ",")
        doubt = (
            f"{self._place(column, marked[0].as_py())} was read with a {mark}. If that is wrong, set the "
            "decimal mark."
        )
        return mark, doubt if doubtful else None

    def _of_dates(self, column: Profile) -> Answer:
        if not column.share(f"{dates.YEAR_LAST}|{dates.SHORT}"):
            return Notation.DATE, None
        if self._is_year_first(column):
            return Notation.YEAR_FIRST, None
        text = column.cells if _proven_orders(column.cells) else column.levels
        proven = _proven_orders(text)
        if order := _only(proven, _ORDERS) or _ORDERS.get(self.given.day_first):  # type: ignore[arg-type]
            return order, None
        if proven:
            doubt = f"{self.sample.name}, column {column.column!r} has dates with the day first and others"
            raise self._unclear(
                f"{doubt} with the month first", text[0].as_py(), "day_first", *_ORDERS.values()
            )
        if order := _only(self.nearby, _ORDERS):
            return order, None
        if matches(text.filter(matches(text, dates.YEAR_LAST)), r"^\d+\.").all():
            return Notation.DAY_FIRST, None
        one, other = (dates.to_dates(text, order) for order in _ORDERS.values())
        both = ~np.isnat(one) & ~np.isnat(other)
        spans = dict(
            zip(
                _ORDERS.values(),
                (np.ptp(way[both]) if both.any() else 0 for way in (one, other)),
                strict=True,
            )
        )
        if (order := _only(self.elsewhere(), _ORDERS)) and spans[order] <= 5 * min(spans.values()):
            return order, None  # unless that scatters a few days over the year
        if (one == other)[both].all():
            return Notation.DAY_FIRST, None
        cell = text[int((both & (one != other)).argmax())].as_py()
        doubt = f"{self._place(column, cell)} could have the day or the month first"
        if (
            len(np.unique(one[both].astype("datetime64[D]"))) > 1
            or self.given.date_from
            or self.given.date_to
        ):
            raise self._unclear(doubt, cell, "day_first", *_ORDERS.values())
        return Notation.DAY_FIRST, f"{doubt}. It was read with the day first; all rows are of that one day."

    def _is_year_first(self, column: Profile) -> bool:
        """Whether 24-01-15 is in 2024. Days spread wider than years do."""
        short = matches(column.cells, dates.SHORT)
        if not short.any() or self.given.year_first is not None:
            return bool(short.any() and self.given.year_first)
        if (matches(column.cells, dates.YEAR_LAST) & ~short).any():
            return False
        text = column.cells.filter(short)
        first, last = (pc.utf8_slice_codeunits(text, at, at + 2).cast(pa.int64()).to_numpy() for at in (0, 6))
        lead = np.ptp(first) - np.ptp(last)
        if first.min() == 0 or first.max() > 31 or (lead <= -15 and first.min() > 12):
            return True
        # With dashes either order is common; with slashes or dots, the year seldom leads.
        if lead >= (15 if last.max() <= 12 < first.min() or matches(text, r"^\d+-").any() else 0):
            return False
        if self.given.day_first is not None or self.earlier & {Notation.YEAR_FIRST, *_ORDERS.values()}:
            return self.given.day_first is None and Notation.YEAR_FIRST in self.earlier
        doubt = f"{self._place(column, cell := text[0].as_py())} could have the year first or last"
        raise self._unclear(doubt, cell, "year_first", Notation.YEAR_FIRST, Notation.DAY_FIRST)

    def id_notation(self, name: str, kind: Kind, others: list[Profile]) -> Answer:
        """`others` are all columns of ids."""
        column = self.sample.columns[name]
        if kind.matching == Matching.EXACT:  # pandas writes 7 as 7.0 in a column that has gaps
            tailed = column.share(r"^\d+\.0$") == 1 and any(other.share(r"^\d+$") == 1 for other in others)
            return Notation.FLOAT_IDS if tailed else None, None
        shortened = (
            kind.width > 1
            and column.numeric
            and column.share(r"^0\d") == 0
            and min(map(len, column.values)) < kind.width
        )
        if shortened or (kind.width == 1 and padded_width(column.whole[0])):
            doubt = (
                f"In {self.sample.name}, the ids of {name!r} {'lack' if shortened else 'have'} leading "
                "zeros, unlike the others."
            )
            return (
                Notation.REPADDED,
                f"{doubt} They were taken for the same ids. If they are not, take ids as written.",
            )
        return None, None
