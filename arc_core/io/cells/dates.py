"""Dates as people and programs write them. Times with an offset or a zone become UTC."""

from __future__ import annotations

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from arc_core.graph.matching import rewritten
from arc_core.graph.schema import Notation
from arc_core.io.cells.text import matches

_MONTHS = {  # in English, German, French, Spanish and Portuguese
    "jan": "jan(uary?|v|vier|eiro)?|ene(ro)?",
    "feb": "feb(ruary?|rero)?|f[eé]v(r|rier|ereiro)?",
    "mar": "mar(ch|s|zo|ço)?|märz?|mrz",
    "apr": "a[pvb]r(il)?",
    "may": "ma[yi]o?",
    "jun": "jun(e|i|io|ho)?|juin",
    "jul": "jul(y|i|io|ho)?|juil(let)?",
    "aug": "aug(ust)?|ao[uû]t|ago(sto)?",
    "sep": "sep(t|tember|ti?embre)?|set(embro)?",
    "oct": "o[ck]t(ober|obre|ubre)?|out(ubro)?",
    "nov": "nov(ember|i?embre|embro)?",
    "dec": "de[cz](ember|embro)?|déc(embre)?|dic(iembre)?",
}
_ZONES = """HST-10 AKST-9 AKDT-8 PST-8 PDT-7 MST-7 MDT-6 CST-6 CDT-5 EST-5 EDT-4 BRT-3 ART-3 WEST+1 BST+1
    CET+1 MEZ+1 WAT+1 CEST+2 MESZ+2 EET+2 SAST+2 EEST+3 MSK+3 EAT+3 GST+4 PKT+5 IST+5.5 ICT+7 WIB+7 SGT+8
    HKT+8 AWST+8 JST+9 KST+9 AEST+10 AEDT+11 NZST+12 NZDT+13"""  # of several meanings, the most usual
_HOURS_AHEAD = {zone: float(hours) for zone, hours in re.findall(r"([A-Z]+)(\S+)", _ZONES)}
_ZONE_NAMES = r"UTC|GMT|[A-Z]{2,3}T|MES?Z|MSK|WIB|[A-Z]\w+/[\w/]+"
_ZONE = rf"(?P<time>:[\d.]+(?: [AP]M)?) (?P<zone>{_ZONE_NAMES})(?P<rest>$| \d{{4}}$)"
_MONTH = rf"({'|'.join(_MONTHS.values())})\.?"
_YEAR_FIRST = r"^\d{4}[-/.年]\d\d?[-/.月]\d\d?($|[ T,_日])|^(19|20)\d\d-(0\d|1[0-2])$|^\d{8}[T ]\d\d:?\d\d"
_SPELLED = (
    rf"\d\d?(st|nd|rd|th|\.| de)?[-/ ]?{_MONTH}( de)?[-/ ,]*\d\d|{_MONTH}[- ]+(\d\d?\w*,? .*)?(19|20)\d\d\b"
)
YEAR_LAST = r"^([0-3]?\d)[-/. ] ?([0-3]?\d)(?:[-/.] ?|, )(\d{4}|\d\d)($|[ T,])"
SHORT = r"^(\d\d)[-/.](0[1-9]|1[0-2])[-/.](0[1-9]|[12]\d|3[01])($|[ T,])"  # 24-01-15
DATE = rf"(?i){YEAR_LAST}|{SHORT}|{_YEAR_FIRST}|^([a-z]{{3,9}},? )?({_SPELLED})"
_ORDERS = {
    Notation.DAY_FIRST: (YEAR_LAST, r"\3-\2-\1\4"),
    Notation.MONTH_FIRST: (YEAR_LAST, r"\3-\1-\2\4"),
    Notation.YEAR_FIRST: (SHORT, r"\1-\2-\3\4"),
}
NUMBERED = (Notation.DATE_DIGITS, Notation.UNIX, Notation.EXCEL)


def to_dates(text: pa.Array, notation: Notation) -> np.ndarray:
    """NaT where a cell is no date."""
    text = pc.if_else(matches(text, DATE), text, None)
    zones = pc.extract_regex(text, _ZONE).flatten()[1]
    rewrites = [
        _ORDERS.get(notation, _ORDERS[Notation.DAY_FIRST]),
        (r"^([0-3]\d-\d)", r"20\1"),
        (r"^([4-9]\d-\d)", r"19\1"),
        (r"^(\d+)年(\d+)月(\d+)日 ?", r"\1-\2-\3 "),
        (rf"{_ZONE}| \([\w ]+\)$|\[.*\]$", r"\1\3"),
        (r"(/\d{4}|[a-zA-Z]\d{4}):", r"\1 "),
        (r"(:\d\d),(\d)", r"\1.\2"),
        (r"(\d \d\d?)\.(\d\d)\.(\d\d)\b", r"\1:\2:\3"),  # as Oracle writes times
    ]
    if matches(text.drop_null(), rf"(?i)^\d\d?\W+(de )?{_MONTH}").any():
        rewrites += [
            (rf"(?i)^(\d+)\W+(?:de )?(?:{way})\W+(?:de )?", rf"\1 {name} ") for name, way in _MONTHS.items()
        ]
    cells = rewritten(text, rewrites).to_pandas()
    dates = np.full(len(cells), np.datetime64("NaT"), "datetime64[us]")
    for way in ("ISO8601", None, "mixed"):  # from fast to slow
        if (todo := np.isnat(dates) & cells.notna().to_numpy()).any():
            spelling = way or guess_datetime_format(cells[todo].iloc[0]) or "mixed"
            parsed = pd.to_datetime(cells[todo], format=spelling, errors="coerce", utc=True)
            dates[todo] = parsed.dt.tz_localize(None).to_numpy(dates.dtype)
    for zone in zones.drop_null().unique().to_pylist():
        there = pc.equal(zones, zone).fill_null(False).to_numpy(zero_copy_only=False)
        dates[there] -= np.timedelta64(int(60 * _HOURS_AHEAD.get(zone, 0)), "m")
        if "/" in zone:
            with suppress(pa.ArrowInvalid):  # no such zone
                dates[there] = pc.assume_timezone(
                    dates[there], zone, ambiguous="earliest", nonexistent="latest"
                )
    return dates


def unix_seconds(numbers: np.ndarray) -> np.ndarray:
    """From seconds, milli-, micro- or nanoseconds, which their sizes tell apart."""
    return numbers / np.array([1, 1e3, 1e6, 1e9])[np.searchsorted([1e11, 1e14, 1e17], numbers)]


def numbers_to_dates(numbers: np.ndarray, notation: Notation) -> np.ndarray:
    """Zero is missing."""
    numbers = np.where(numbers == 0, np.nan, numbers)
    if notation == Notation.DATE_DIGITS:
        codes, values = pd.factorize(np.where(numbers < 1e8, numbers * 1e6, numbers))
        dates = pd.to_datetime(values.astype(np.int64).astype(str), format="%Y%m%d%H%M%S", errors="coerce")
        return np.append(dates.to_numpy("datetime64[us]"), np.datetime64("NaT"))[codes]
    seconds = unix_seconds(numbers) if notation == Notation.UNIX else np.round((numbers - 25569) * 86400)
    return (
        np.where(abs(seconds) < 1e11, np.round(seconds * 1e6), -(2.0**63))
        .astype(np.int64)
        .view("datetime64[us]")
    )
