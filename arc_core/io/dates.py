"""Dates as people and programs write them. Times with an offset become UTC."""

from __future__ import annotations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from arc_core.io.raw import matches

MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    r"|(nov|dec)(ember)?)\.?"
)
YEAR_LAST = r"^([0-3]?\d)[-/. ] ?([0-3]?\d)(?:[-/.] ?|, )(\d{4}|\d\d)($|[ T,])"
SHORT = r"^(\d\d)[-/.](0[1-9]|1[0-2])[-/.](0[1-9]|[12]\d|3[01])($|[ T,])"  # 24-01-15
YEAR_FIRST = r"^\d{4}[-/.]\d\d?[-/.]\d\d?($|[ T,_])|^(19|20)\d\d-(0\d|1[0-2])$|^\d{8}[T ]\d\d:?\d\d"
SPELLED = rf"\d\d?(st|nd|rd|th|\.)?[-/ ]?{MONTH}[-/ ,]*\d\d|{MONTH}[- ]+(\d\d?\w*,? .*)?\d{{4}}"
DATE = rf"(?i){YEAR_LAST}|{SHORT}|{YEAR_FIRST}|^([a-z]{{3,9}},? )?({SPELLED})"
EPOCH_UNITS = (1, 1e3, 1e6, 1e9)


def shown_orders(text: pa.Array) -> set[bool]:
    """The values of day-first that some cell proves: 13/02/2024 does, 01/02/2024 does not."""
    beyond_twelve = r"(1[3-9]|2\d|3[01])"
    text = text.filter(matches(text, YEAR_LAST))
    proofs = {True: rf"^{beyond_twelve}\D", False: rf"^\d+\D+{beyond_twelve}\D"}
    return {day_first for day_first, proof in proofs.items() if matches(text, proof).any()}


def shows_year_first(text: pa.Array) -> bool | None:
    """Whether 24-01-15 is in 2024; None if the cells do not tell. Days spread wider than years do."""
    short = matches(text, SHORT)
    if not short.any() or (matches(text, YEAR_LAST) & ~short).any():
        return False
    text = text.filter(short)
    first, last = (pc.utf8_slice_codeunits(text, at, at + 2).cast(pa.int64()).to_numpy() for at in (0, 6))
    if first.min() == 0 or first.max() > 31:
        return True
    lead = np.ptp(first) - np.ptp(last)
    if lead <= -15 and first.min() > 12:
        return True
    # With dashes either order is common; with slashes or dots, the year seldom leads.
    unlikely_year = last.max() <= 12 < first.min()
    return False if lead >= (15 if unlikely_year or matches(text, r"^\d+-").any() else 0) else None


def with_year_last(text: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(text, SHORT, r"\3.\2.\1\4")


def to_dates(text: pa.Array, day_first: bool) -> np.ndarray:
    """NaT where a cell is no date."""
    text = pc.if_else(matches(text, DATE), text, None)
    for pattern, replacement in [
        (YEAR_LAST, r"\3-\2-\1\4" if day_first else r"\3-\1-\2\4"),
        (r"^([0-3]\d-\d)", r"20\1"),
        (r"^([4-9]\d-\d)", r"19\1"),
        (r"(:[\d.]+(?: [AP]M)?) (?:UTC|[A-Z]{2,3}T)\b| \([\w ]+\)$", r"\1"),  # names of zones are ambiguous
        (r"(/\d{4}):", r"\1 "),
    ]:
        text = pc.replace_substring_regex(text, pattern, replacement)
    cells = text.to_pandas()
    dates = np.full(len(cells), np.datetime64("NaT"), "datetime64[us]")
    for way in ("ISO8601", "like the first", "mixed"):  # from fast to slow
        if (todo := np.isnat(dates) & cells.notna().to_numpy()).any():
            spelling = (
                (guess_datetime_format(cells[todo].iloc[0]) or "mixed") if way == "like the first" else way
            )
            parsed = pd.to_datetime(cells[todo], format=spelling, errors="coerce", utc=True)
            dates[todo] = parsed.dt.tz_localize(None).to_numpy(dates.dtype)
    return dates


def epoch_unit(numbers: np.ndarray, earliest: float = 6e8, latest: float = 2.2e9) -> float | None:
    """Ticks in a second, if all the numbers are Unix times; by default those of 1989 to 2039."""
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    return next((unit for unit in EPOCH_UNITS if earliest * unit <= low and high <= latest * unit), None)


def numbers_to_dates(numbers: np.ndarray, *, sure: bool) -> np.ndarray | None:
    """20240131, Unix times and Excel's day counts (unless `sure`, of 1995 to 2039). Zero is missing."""
    numbers = np.where(numbers == 0, np.nan, numbers)
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    for scale, spelling in ((1, "%Y%m%d"), (1e6, "%Y%m%d%H%M%S")):
        if low >= 19000101 * scale and high < 21000101 * scale:
            codes, values = pd.factorize(numbers)
            dates = pd.to_datetime(values.astype(np.int64).astype(str), format=spelling, errors="coerce")
            if dates.notna().all():
                return np.append(dates.to_numpy("datetime64[us]"), np.datetime64("NaT"))[codes]
    if unit := epoch_unit(numbers, 1e8, 4.2e9):
        numbers *= 1e6 / unit
    elif (low >= 10_000 and high < 80_000) if sure else (low >= 34_700 and high < 51_136):
        numbers = np.round((numbers - 25569) * 86400) * 1e6
    else:
        return None
    return np.nan_to_num(numbers.round(), copy=False, nan=-(2.0**63)).astype(np.int64).view("datetime64[us]")
