"""The rows of the edge files: their ends, their columns and the date range."""

from __future__ import annotations

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.graph import Role, Table
from arc_core.io.columns import Typed, find_time_column, type_columns
from arc_core.io.endpoints import are_two_kinds, find_ends
from arc_core.io.ids import Ids
from arc_core.io.names import words
from arc_core.io.options import ReadOptions
from arc_core.io.raw import RawTable, as_text, is_text, listed, matches, sample_of, stacked


@dataclass(eq=False)
class EdgeRows:
    raw: RawTable  # only its notes and choices are left; the cells have become the fields below
    sources: Ids
    targets: Ids
    typed: Typed


def read_edge_rows(tables: list[RawTable], options: ReadOptions) -> EdgeRows:
    for table in tables:
        _drop_size_line(table, options)
    filled = [table for table in tables if len(table)]
    if not filled:
        raise InputError(f"{tables[0].name} has no edges. Choose a file with one row for each edge.")
    raw = stacked(_aligned(filled, options))
    for table in tables:
        if table is not raw:
            table.cells = pa.table({})
    source, target = ends = find_ends(raw, options)
    two_kinds = next(
        (said for said in (options.two_kinds, raw.found.get("two_kinds")) if said is not None), None
    )
    two_kinds = are_two_kinds(raw, source, target) if two_kinds is None else two_kinds
    _split_recipients(raw, target)
    with ThreadPoolExecutor(2) as pool:
        sources, targets = pool.map(Ids.of, (raw.cells[end] for end in ends))
    if (blank := sources.blank() | targets.blank()).any():
        if blank.all():
            raise InputError(
                f"No row of {raw.name} has both a {source!r} and a {target!r}. Choose other columns."
            )
        raw.drop(blank, "no source or no target")
        sources, targets = sources.take(~blank), targets.take(~blank)
    for end in ends:  # frees the text of the ids
        raw.cells = raw.cells.set_column(raw.names.index(end), end, pa.nulls(len(raw)))
    pa.default_memory_pool().release_unused()
    typed = type_columns(raw, [source, target], options.edge_roles, options)
    time = _time_column(raw, typed.table, options)
    raw.found |= {"source": source, "target": target, "two_kinds": two_kinds, "date_column": time}
    raw.cells = pa.table({})
    pa.default_memory_pool().release_unused()
    if raw.found.get("directed") is None:
        raw.found["directed"] = _stated_direction(typed.table)
    if options.date_from or options.date_to:
        within = _within_range(raw, typed.table, time, options)
        sources, targets = sources.take(within), targets.take(within)
        typed = replace(typed, table=rows_of(typed.table, within))
    return EdgeRows(raw, sources, targets, typed)


def rows_of(table: Table, rows: np.ndarray) -> Table:
    return Table(table.frame[rows].reset_index(drop=True), table.roles)


def _drop_size_line(table: RawTable, options: ReadOptions) -> None:
    """A first line of "nodes edges" can be as long as an edge; its counts betray it."""
    listed_in_text = "separator" in table.found and not table.found.get("matrix")
    if table.named or options.skip_rows is not None or len(table) < 6 or not listed_in_text:
        return
    first = [cell for column in table.cells.slice(0, 1).columns if (cell := column[0].as_py().strip())]
    if len(first) not in (2, 3) or not all(map(str.isdecimal, first)) or int(first[-1]) != len(table) - 1:
        return
    ends = as_text(
        pa.chunked_array([chunk for column in table.cells.slice(1).columns[:2] for chunk in column.chunks])
    )
    if (
        matches(ends, r"^\d{1,18}$").all()
        and 0 <= max(map(int, first[:-1])) - pc.max(ends.cast(pa.int64())).as_py() <= 1
    ):
        table.warnings.append(
            f"{table.where(0)} was taken to state the size of the graph. If it is an edge, set the rows to "
            "skip."
        )
        table.drop(np.arange(len(table)) == 0, "size line")
        table.found["skip_rows"] += 1


def _aligned(tables: list[RawTable], options: ReadOptions) -> list[RawTable]:
    """Later files under the column names of the first."""
    first = tables[0]
    spelled = {words(name): name for name in first.names}
    for table in tables[1:]:
        renamed = [name if name in first.names else spelled.get(words(name), name) for name in table.names]
        if table.named != first.named and len(table.names) == len(first.names):
            renamed = first.names
        if len(set(renamed)) == len(renamed):
            table.cells = table.cells.rename_columns(renamed)
        if differing := sorted(set(first.names) ^ set(table.names)):
            ends = find_ends(replace(first, warnings=[]), options)
            if lacking := [end for end in ends if end not in table.names]:
                raise InputError(
                    f"{table.name} has no column {lacking[0]!r}, as {first.name} has. Give the edge files "
                    "the same columns."
                )
            table.warnings.append(
                f"{first.name} and {table.name} differ in the columns {listed(differing)}. These count as "
                "missing where absent."
            )
    return tables


def _split_recipients(raw: RawTable, target: str) -> None:
    """An e-mail to three addresses is three edges."""
    column = raw.cells[target]
    if (
        not is_text(column)
        or not matches(sample_of(column), "@").any()
        or not matches(as_text(column), "@.*[;,].*@").any()
    ):
        return
    marked = pc.replace_substring_regex(as_text(column), r"(@[^;,]*)[;,][;,\s]*", "\\1\n")
    lists = pc.split_pattern(pc.utf8_rtrim(marked, "\n"), "\n")
    raw.take(pc.list_parent_indices(lists).to_numpy())
    raw.cells = raw.cells.set_column(raw.names.index(target), target, pc.list_flatten(lists))
    raw.warnings.append(f"Cells of {target!r} that list several addresses became one edge for each address.")


def _time_column(raw: RawTable, table: Table, options: ReadOptions) -> str | None:
    if options.date_column is None:
        return find_time_column(table)
    if table.roles.get(name := raw.column(options.date_column)) not in (Role.DATE, Role.NUMBER):
        raise InputError(
            f"{raw.name}, column {name!r} is not read as dates or numbers. Change its role, or choose "
            "another date column."
        )
    return name


def _within_range(raw: RawTable, table: Table, time: str | None, options: ReadOptions) -> np.ndarray:
    if time is None:
        raise InputError(
            f"{raw.name} has no column of dates that vary. Choose the date column, or remove the date range."
        )
    column = table.frame[time]
    within = column.notna()
    for bound, is_end in ((options.date_from, False), (options.date_to, True)):
        if not bound:
            continue
        try:
            if table.roles[time] == Role.NUMBER:
                first = last = float(bound)
            elif re.match(r"\d{4}(-|$)", bound):  # "2024-03" ends with the last moment of March
                first, last = pd.Period(bound).start_time, pd.Period(bound).end_time.floor("us")
            else:
                raise ValueError(bound)
        except ValueError:
            example = "a number" if table.roles[time] == Role.NUMBER else "a date such as 2024-01-31"
            raise InputError(f"{bound!r} cannot limit the column {time!r}. Give {example}.") from None
        within &= column <= last if is_end else column >= first
    if not within.any():
        raise InputError(
            f"No row of {raw.name} lies in the date range: {time!r} runs from {column.min()} to "
            f"{column.max()}. Widen the range."
        )
    undated = int(column.isna().sum())
    raw.skipped.update({"no date": undated, "outside the date range": int((~within).sum()) - undated})
    return within.to_numpy()


def _stated_direction(table: Table) -> bool | None:
    """Gephi states it in a column."""
    constants = {str(table.frame[name].iloc[0]).lower() for name in table.columns(Role.CONSTANT)}
    return False if "undirected" in constants else True if "directed" in constants else None
