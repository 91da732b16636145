"""The type and the role of each column, from its name and its cells."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.graph import Role, Table
from arc_core.io import names
from arc_core.io.dates import epoch_unit, numbers_to_dates
from arc_core.io.leaks import count_levels, leaking_role
from arc_core.io.names import says, words
from arc_core.io.options import ReadOptions
from arc_core.io.raw import RawTable, as_text, matches
from arc_core.io.values import Cells

REASONS = {
    Role.LABEL: "looks like ground truth",
    Role.MODEL_OUTPUT: "looks like the output of an earlier model",
    Role.IDENTIFIER: "identifies rows rather than describing them",
    Role.CONSTANT: "has the same value in every row",
    Role.IGNORED: "was set aside",
}


@dataclass(frozen=True, eq=False)
class Typed:
    table: Table
    spellings: set[tuple[str, Any]]  # the options for numbers and dates that its columns were read with


def type_columns(
    raw: RawTable, keys: list[str], given: dict[str, Role] | None, options: ReadOptions
) -> Typed:
    """Every column but the `keys`, which hold the ids."""
    roles = {raw.column(name): role for name, role in (given or {}).items()}

    def read(name: str) -> tuple[Role, pd.Series, dict[str, Any], list[str]]:
        cells = Cells(raw, name, options)
        role, values = _as_role(cells, roles[name]) if name in roles else _guess(cells)
        if role in (Role.NUMBER, Role.CONSTANT) and values.dtype == float and np.isinf(values).any():
            raise InputError(
                f"{cells.place(int(np.isinf(values).argmax()))} is infinite. "
                "Replace it with a number, empty the cell, or leave the column out."
            )
        return role, values, cells.spellings, cells.warnings

    wanted = [name for name in raw.names if name not in keys]
    with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:  # Arrow's kernels release the GIL
        results = dict(zip(wanted, pool.map(read, wanted), strict=True))
    raw.warnings += [warning for result in results.values() for warning in result[3]]
    frame = pd.DataFrame(
        {name: result[1] for name, result in results.items()}, pd.RangeIndex(len(raw)), copy=False
    )
    return Typed(
        Table(frame, {name: result[0] for name, result in results.items()}),
        {spelling for result in results.values() for spelling in result[2].items()},
    )


def _series(values: np.ndarray) -> pd.Series:
    return pd.Series(np.require(values, requirements="W"), copy=False)


def _text(cells: Cells) -> pd.Series:
    text = as_text(cells.column)
    return (
        pc.if_else(pc.equal(text, ""), None, text) if pc.any(pc.equal(text, "")).as_py() else text
    ).to_pandas()


def _categories(cells: Cells) -> pd.Series:
    codes, text = cells.distinct
    # "NA" is Namibia and "none" a level of schooling, so only the spellings of programs count as missing.
    present = pc.if_else(matches(text, r"^(|NULL|null|NaN|nan|N/A|#N/A|<NA>|\\N)$"), None, text)
    folded = pc.utf8_lower(pc.utf8_normalize(present, "NFKC"))
    ordered = pc.sort_indices(present)  # "Wire" and "wire" are one category, whatever the order of the rows
    present = present.take(ordered).take(pc.index_in(folded, folded.take(ordered)))
    recoded, levels = pd.factorize(present.to_pandas(), sort=True)
    return pd.Series(pd.Categorical.from_codes(recoded.astype(np.int32)[codes], levels))


def _as_role(cells: Cells, role: Role) -> tuple[Role, pd.Series]:
    if role == Role.CATEGORY:
        return role, _categories(cells)
    if role in (Role.TEXT, Role.IDENTIFIER, Role.IGNORED):
        return role, _text(cells)
    if role not in (Role.NUMBER, Role.DATE):
        return role, _guess(cells)[1]
    values = cells.dates(least=0) if role == Role.DATE else None
    if values is None and (values := cells.numbers(least=0)) is not None and role == Role.DATE:
        values = numbers_to_dates(values, sure=True)
    if values is None:
        raise InputError(
            f"{cells.place(0)} is not a {role}, nor are the cells below it. Give the column another role."
        )
    return role, _series(values)


def _guess(cells: Cells) -> tuple[Role, pd.Series]:
    name = cells.name if cells.table.named else ""
    if not len(cells.sample):
        return Role.CONSTANT, _text(cells)
    if names.is_row_number(name) and cells.share(r"^\d+$") == 1:
        return Role.IDENTIFIER, _text(cells)
    role, values = _by_contents(cells, name)
    if role != Role.DATE and (leak := leaking_role(name, role, values, cells)):
        return leak, values
    return (Role.CONSTANT if count_levels(values) == 1 and values.notna().all() else role), values


def _by_contents(cells: Cells, name: str) -> tuple[Role, pd.Series]:
    coded = says(name, {"code", "version"}) and not says(name, names.TIMES)  # the sort code 20-11-05
    if not coded and (values := cells.dates()) is not None:
        return Role.DATE, _series(values)
    if not _is_code(cells, name) and (values := cells.numbers()) is not None:
        if (converted := _numbered_dates(values, name)) is not None:
            return Role.DATE, _series(converted)
        if _counts_rows(values) and not says(name, names.QUANTITIES, names.TIMES):
            return Role.IDENTIFIER, _text(cells)
        return Role.NUMBER, _series(values)
    return _by_variety(cells, name)


def _by_variety(cells: Cells, name: str) -> tuple[Role, pd.Series]:
    """Text is prose, an identifier or a category."""
    sample = cells.sample
    distinct = len(sample.unique())
    varied = distinct / len(sample)
    length = pc.mean(pc.count_substring(sample, " ")).as_py() + 1  # in words
    if says(name, {"date", "timestamp", "datum"}) and cells.share(r"\d") > 0.5 and not names.is_id(name):
        cells.warnings.append(f"{cells.place(0)} was not understood as a date. Write dates as 2024-01-31.")
    naming = names.is_id(name) or says(name, {"label", "symbol", "email", "phone", "url", "address"})
    prose = length >= 4 or (says(name, names.PROSE, {"review", "message"}) and length > 1.2)
    if prose and not naming and (varied > 0.5 or distinct > 50):
        return Role.TEXT, _text(cells)
    few = len(sample) < 10 and not naming and not cells.share(r"\d")
    if (varied > 0.9 and not few) or (
        naming and (varied > 0.5 or (distinct > 100 and not says(name, {"id"})))
    ):
        return Role.IDENTIFIER, _text(cells)
    return Role.CATEGORY, _categories(cells)


def _is_code(cells: Cells, name: str) -> bool:
    """Whether digits here name something rather than measure it."""
    measured = says(name, names.QUANTITIES, names.TIMES) and not says(name, {"id", "code", "type"})
    if measured or cells.share(r"^-?\d*[.,]\d*[1-9]"):
        return False
    noun = [word for word in words(name) if word not in names.DIRECTIONS][-1:]
    counted = names.is_plural(name) or says(name, {"n", "num", "number", "per"}) or cells.share("^[01]$") == 1
    if names.is_id(name) or (not (names.CODES | names.ENTITIES).isdisjoint(noun) and not counted):
        return True
    return cells.share(r"^0\d+$") > 0 or (bool(name) and cells.share(r"^\+\d{8,}$|^\d{16,}$") > 0.5)


def _numbered_dates(values: np.ndarray, name: str) -> np.ndarray | None:
    """Numbers are dates if the name says so and the range fits; where it says nothing, the range must."""
    timed = says(name, names.TIMES, {"at", "on", "dt", "joined", "opened", "registered", "dob", "seen"})
    unnamed = not name or says(name, {"start", "end"})
    sure = says(name, {"date", "datum", "dob"})
    if (words(name)[-2:] == ("value", "date") or not says(name, names.QUANTITIES)) and (
        timed or (unnamed and epoch_unit(values))
    ):
        return numbers_to_dates(values, sure=sure)
    return None


def _counts_rows(values: np.ndarray) -> bool:
    """Whether the values are 0, 1, 2, ... or 1, 2, 3, ..., in any order."""
    low, count = values.min(), len(values)
    if count < 5 or low not in (0, 1) or values.max() != low + count - 1:
        return False
    return np.array_equal(np.sort(values), np.arange(count) + low)


def find_time_column(table: Table) -> str | None:
    """A date before a step counter; of several, the one that best tells when each row happened."""
    qualifiers = (
        names.TIMES | names.RECORDS - {"call", "session"} | {"edge", "event", "start", "no", "number"}
    )
    counters = [
        name
        for name in table.columns(Role.NUMBER)
        if says(name, names.TIMES) and qualifiers.issuperset(words(name))
    ]

    def fitness(name: str) -> tuple[bool, float, bool, int]:
        column = table.frame[name]
        other = says(name, {"birth", "dob", "end", "updated", "due", "expiry", "opened", "value"})
        return (
            not other,
            round(column.notna().mean(), 1),
            says(name, names.TIMES),
            column.iloc[:100_000].nunique(),
        )

    candidates = table.columns(Role.DATE) or counters
    return max(candidates, key=fitness) if len(candidates) > 1 else next(iter(candidates), None)
