"""Where a table starts among titles and notes, and whether its first row names the columns."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median_high, mode

import numpy as np

from arc_core.graph.schema import Layout
from arc_core.io.cells.dates import DATE
from arc_core.io.cells.text import MISSING
from arc_core.io.words import names
from arc_core.io.words.vocabulary import FROM, KNOWN, PEOPLE, RECEIVERS, SENDERS, THINGS, TO

Row = list[str]
TOP_ROWS = 300  # enough to see what the rows of a table look like


@dataclass(frozen=True)
class Top:
    row: int  # the row of names, or else the first row of data
    header: bool
    names: Row  # one for each column; blank where there is none
    unsure: bool = False


def find_top(rows: list[Row], hint: Layout) -> Top:
    """`rows` are the first rows of the file, trimmed; comments are empty."""
    header, skip_rows = hint.header, hint.skip_rows
    filled = [i for i in range(skip_rows or 0, len(rows)) if any(rows[i]) and not is_rule(rows[i])]
    if not filled:
        return Top(len(rows), False, [])
    top = filled[0] if skip_rows is not None else filled[_start([rows[i] for i in filled])]
    below = [rows[i] for i in filled if i > top]
    verdict = _is_header(rows[top], below) if header is None else header
    if verdict:
        return Top(top, True, _padded(rows[top], below))
    widths = [len(row) for row in [rows[top], *below]]
    # A last cell may be optional; any greater raggedness is left to be reported.
    width = max(widths) if max(widths) <= mode(widths) + 1 else mode(widths)
    return Top(top, False, [""] * width, unsure=verdict is None)


def is_rule(row: Row) -> bool:
    return bool(re.fullmatch(r"[-=+:| ]{3,}", "".join(row)))


def _reach(row: Row) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def count_filled(row: Row) -> int:
    return sum(map(bool, row))


def _start(rows: list[Row]) -> int:
    """The best row of names above the data, or else the first row of data."""
    body = rows[len(rows) // 2 :] if len(rows) > 2 else rows
    count, reach = median_high(map(count_filled, body)), median_high(map(_reach, body))
    lengths = Counter(map(len, rows))
    headers: list[tuple[int, int, int]] = []
    data = None
    for i, row in enumerate(rows[:40]):
        below = rows[i + 1 :]
        if count_filled(row) < min(2, count) or row[0].endswith(":"):
            continue
        known = sum(map(_is_name, row))
        if data is not None:  # a preamble can look like data; only the names of the two ends overrule it
            if not headers and known >= 2 and names_ends(row) and _is_header(row, below):
                return i
        elif _is_header(row, below):
            too_long = len(row) > max(map(len, body)) and known < 2
            if (_reach(row) >= reach - 1 and not too_long) or names_ends(row):
                headers.append((min(count_filled(row), count), known, -i))
        elif headers or (
            (lengths[len(row)] > 1 or _recurs(row, below))
            and (count_filled(row) >= count or not _clashes(row, below))
        ):
            data = i
    return -max(headers)[2] if headers else data or 0


def names_ends(row: Row) -> bool:
    sides = (FROM | SENDERS | PEOPLE, TO | RECEIVERS | THINGS)
    return all(any(_is_name(cell) and names.says(cell, side) for cell in row) for side in sides)


def _recurs(row: Row, below: list[Row]) -> bool:
    """Whether a row of unusual length is an edge after all. One of only integers states the size."""
    seen = {cell for other in below for cell in other[:2]}
    return not below or (not "".join(row).isdigit() and not seen.isdisjoint(row[:2]))


def is_value(cell: str) -> bool:
    return bool(
        re.fullmatch(r"[-+−($€£ ]*\.?\d[\d.,:'\s]*([eE][-+]?\d+)?[-)%$€£\s]*", cell) or re.match(DATE, cell)
    )


def _is_name(cell: str) -> bool:
    words = [word for word in names.words(cell) if not word.isdigit()]
    return bool(words) and (KNOWN.issuperset(words) or words[-1] == "id")


def _pattern(cell: str) -> str:
    return re.sub(r"(?m)^[^\W\d]$", "x", re.sub(r"\d+", "9", cell))


def _columns(rows: list[Row]) -> list[Row]:
    columns = zip_longest(*rows[:60], fillvalue="")
    return [
        [cell for cell in column if not re.match(MISSING, cell)]
        for column, _ in zip(columns, range(50), strict=False)
    ]


def _clashes(row: Row, below: list[Row]) -> bool:
    """Whether a word stands over a column of numbers or dates."""
    return any(
        column
        and not re.match(MISSING, cell)
        and not is_value(cell)
        and np.mean([*map(is_value, column)]) > 0.7
        for cell, column in zip(row, _columns(below), strict=False)
    )


def _stands_out(cell: str, column: Row) -> bool:
    """Whether the cell lacks what every cell below it has: a digit, an @, capitals, one length."""
    marks = [lambda text: bool(re.search(r"\d", text)), lambda text: "@" in text]
    if len(column) >= 20:
        marks += [str.isupper, str.islower, lambda text: len(text) == len(column[0])]
    return len(column) > 1 and any(not mark(cell) and all(map(mark, column)) for mark in marks)


def _labels_columns(row: Row, below: list[Row]) -> bool:
    """Names that are numbers: over a matrix, beside an empty corner, or counted from 0 by pandas."""
    side = [other[0] for other in below]
    if not below or len(set(row)) < len(row):
        return False
    if not row[0]:
        edge = len(row) < 5 and any(map(is_value, row)) and row[1] != "0" and set(row[1:]) != set(side)
        return len(row) > 2 and all(row[1:]) and all(side) and not edge  # an edge may lack its source
    labels = row[1:] if len(row) == len(below[0]) else row
    if len(labels) > 1 and side == labels[: len(side)] and len(side) >= min(len(labels), 5):
        return len(labels) > 3 or labels is row or _is_name(row[0]) or not all(map(is_value, row[:2]))
    counted = [str(i) for i in range(len(row) + 1)]
    if row == counted[:-1]:
        return len(row) > 4 or sum(not any(map(is_value, column)) for column in _columns(below)[:2]) == 2
    return len(row) > 3 and row[1:] in (counted[:-2], counted[1:-1]) and _is_name(row[0])


def _is_header(row: Row, below: list[Row]) -> bool | None:
    """None where nothing speaks for or against."""
    below = [other for other in below if other != row]
    if _labels_columns(row, below):
        return True
    cells = [cell for cell in row if cell]
    seen = Counter(cell for other in below for cell in other[:50])
    patterns = set(_pattern("\n".join(seen)).split("\n"))
    values = sum(map(is_value, cells))
    alike = sum(is_value(cell) or _pattern(cell) in patterns for cell in cells)
    known = sum(_is_name(cell) and _pattern(cell) not in patterns and len(cell) > 1 for cell in cells)
    if names.is_id(row[0]) and _is_name(row[0]) and not re.search(r"\d", row[0]) and row[0] not in seen:
        return True
    if _clashes(row, below):
        recurring = any(len(cell) > 1 and cell in seen for cell in cells)
        return known >= 2 if values else known > 0 or not recurring
    if values or alike:
        return not values and known > alike
    if known >= min(2, len(cells)) or any(map(_stands_out, row, _columns(below))):
        return True
    if not below:
        return False
    once = sum(count == 1 for count in seen.values()) / seen.total()
    return True if once < 0.05 and len(below) >= 20 else None  # all other cells recur, and these do not


def _padded(row: Row, below: list[Row]) -> Row:
    """Names for every column of the data. R writes none over its row names, others none over the last."""
    widths = [len(other) for other in below] or [len(row)]
    extra = mode(widths) - len(row)
    if not any(any(other[len(row) :]) for other in below):
        return row + [""] * extra
    side = [other[0] for other in below]
    counted = all(map(str.isdecimal, side)) and side == [str(int(side[0]) + i) for i in range(len(side))]
    if extra == 1 and (counted or set(side) <= set(row)):
        return ["", *row]
    # One cell too many is more likely a decimal comma or a comma in a name, and is left to be reported.
    runs_on = extra > 1 or names.says(row[-1], {"list", "features"})
    return row + [""] * extra if len(set(widths)) == 1 and runs_on else row
