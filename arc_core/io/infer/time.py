"""Which column says when each row happened, and which others hold parts of that."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from arc_core.graph.schema import Choice, Column
from arc_core.graph.table import Role
from arc_core.io.cells.numerals import CLOCK
from arc_core.io.infer.sample import Profile, Sample
from arc_core.io.words import vocabulary as v
from arc_core.io.words.names import words

_QUALIFIERS = v.TIMES | v.RECORDS - {"call", "session"} | {"edge", "event", "start", "no", "number"}
_OTHER_DATES = v.vocabulary("birth dob end updated due expiry opened value")


def with_role(sample: Sample, columns: Mapping[str, Column], *roles: Role) -> list[Profile]:
    return [
        column for name, column in sample.columns.items() if name in columns and columns[name].role in roles
    ]


def find_time(sample: Sample, columns: Mapping[str, Column]) -> Choice:
    """A date before a counter; of several, the one that best tells when each row happened."""
    numbers = with_role(sample, columns, Role.NUMBER)

    def fitness(column: Profile) -> tuple[bool, float, bool, int]:
        return (
            not column.says(_OTHER_DATES),
            round(column.filled.mean(), 1),
            column.says(v.TIMES),
            len(column.values),
        )

    if dated := with_role(sample, columns, Role.DATE):
        best = max(dated, key=fitness)
        if not best.says({"birth", "dob", "expiry"}):
            return Choice("time", best.column, "It is the fullest column of dates.", 0.9)
    if (
        (year := _part(numbers, "year", 1900, 2100))
        and _part(numbers, "month", 1, 12)
        and _part(numbers, "day", 1, 31)
    ):
        return Choice("time", year, "Year, month and day have a column each.", 0.9)
    if counters := [column for column in numbers if _is_counter(column)]:
        return Choice("time", max(counters, key=fitness).column, "It counts steps of time.", 0.7)
    return Choice("time", None, "No column holds dates or counts steps.", 0.8)


def _is_counter(column: Profile) -> bool:
    if column.says(v.TIMES) and _QUALIFIERS.issuperset(words(column.name)):
        return True
    unnamed = bool(column.name) and not column.stem & v.KNOWN and column.numeric and len(column.values) >= 10
    return (
        column.says(v.TIMES, {"seconds", "minutes", "hours", "days", "hour", "block", "elapsed"}) or unnamed
    ) and column.rising


def _part(numbers: list[Profile], unit: str, low: int, high: int) -> str | None:
    fitting = (
        column.column
        for column in numbers
        if column.says({unit}) and _QUALIFIERS.issuperset(words(column.name)) and column.share(r"^\d+$") == 1
        if low <= column.numbers.min() and column.numbers.max() <= high
    )
    return next(fitting, None)


def time_parts(sample: Sample, columns: Mapping[str, Column], time: str) -> dict[Any, str]:
    """The month and the day beside a year, and the time of day beside a date without one."""
    numbers, dated = with_role(sample, columns, Role.NUMBER), sample.columns[time]
    parts: dict[str, str | None] = {}
    if columns[time].held_as != Role.DATE:
        parts = {"month": _part(numbers, "month", 1, 12), "day": _part(numbers, "day", 1, 31)}
        if _part([dated], "year", 1900, 2100) is None or None in parts.values():
            return {}
    elif dated.share(r"\d:\d\d") > dated.share(r"[ T]0?0:00") or dated.is_unix_time():
        return {}
    clocks = [column for column in numbers if is_time_of_day(column)]
    nearest = min(
        clocks,
        key=lambda one: (one.says({"end"}), abs(sample.names.index(one.column) - sample.names.index(time))),
        default=None,
    )
    return {unit: name for unit, name in (parts | {"clock": nearest and nearest.column}).items() if name}


def is_time_of_day(column: Profile) -> bool:
    if column.says(v.QUANTITIES, {"elapsed", "dur", "wait", "talk"}):
        return False
    if column.share(CLOCK) > 0.9:
        late = column.share(r"^(0?[6-9]|1\d|2[0-3]):") > 0.3
        return column.share(r"^(2[4-9]|[3-9]\d|\d{3})") == 0 and (late or column.says(v.TIMES))
    digits = column.share(r"^([01]?\d|2[0-3])[0-5]\d[0-5]\d$") > 0.8 and column.share(r"[6-9]\d(\d\d)?$") == 0
    return digits and column.says({"time"}) and len(column.values) >= 10
