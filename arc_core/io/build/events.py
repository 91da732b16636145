"""The event rows: their parties, their time and amount, and which of them count."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from arc_core.errors import InputError
from arc_core.graph.matching import Matching
from arc_core.graph.schema import Party, Schema
from arc_core.graph.table import NOBODY, Role, Table, Written
from arc_core.io.build.columns import categories, column_of, for_each, typed
from arc_core.io.build.ids import Ids
from arc_core.io.cells import numerals
from arc_core.io.cells.text import as_text, encoded, listed, matches
from arc_core.io.sources import RawTable

# What programs write for "no date"
_CLOCK_ZEROS = np.array(
    ["1970-01-01", "1969-12-31", "1900-01-01", "1899-12-30", "0001-01-01", "9999-12-31"], "datetime64[D]"
)


@dataclass(frozen=True, eq=False)
class Events:
    table: Table
    ids: dict[str, list[Ids]]  # of each party, file by file
    skipped: Counter[str]
    warnings: list[str]

    @property
    def files(self) -> np.ndarray:
        """The number of each row's file."""
        sizes = [len(part.codes) for part in next(iter(self.ids.values()))]
        return np.repeat(np.arange(len(sizes), dtype=np.int16), sizes)

    def blank(self, party: str) -> np.ndarray:
        return np.concatenate([part.codes == NOBODY for part in self.ids[party]])

    def without(self, unwanted: np.ndarray, reason: str) -> Events:
        if not unwanted.any():
            return self
        files = self.files
        ids = {
            party: [part.take(~unwanted[files == i]) for i, part in enumerate(parts)]
            for party, parts in self.ids.items()
        }
        table = self.table.take(np.flatnonzero(~unwanted))
        return replace(
            self, table=table, ids=ids, skipped=self.skipped + Counter({reason: int(unwanted.sum())})
        )


def read_events(tables: Sequence[RawTable], schema: Schema) -> Events:
    table, warnings = typed(tables, schema.columns)
    table = replace(with_time(table, schema), written=Written(tuple(raw.cells for raw in tables)))
    if schema.currency and schema.currency == schema.amount:
        signs = [
            encoded(
                pa.chunked_array(
                    numerals.currency_signs(as_text(column_of(raw, schema.amount)).combine_chunks())
                )
            )
            for raw in tables
        ]
        table = table.assign(currency_column(schema), categories(signs), Role.CATEGORY)
    ids, origins = zip(*(_parties(raw, schema) for raw in tables), strict=True)
    if any(rows is not None for rows in origins):
        starts = np.cumsum([0, *map(len, tables)])
        rows = [
            start + (np.arange(len(raw)) if own is None else own)
            for start, raw, own in zip(starts, tables, origins, strict=False)
        ]
        table = table.take(np.concatenate(rows))
        warnings.append(
            f"A row whose {schema.relations[0].target!r} lists several became one row for each of them."
        )
    skipped = sum((Counter(raw.skipped) for raw in tables), Counter())
    events = Events(
        table,
        {party.column: [own[party.column] for own in ids] for party in schema.parties},
        skipped,
        warnings,
    )
    source, target = schema.relations[0]
    blank = events.blank(source) | events.blank(target)
    if blank.all():
        raise InputError(
            f"No row of {tables[0].name} has both a {source!r} and a {target!r}. Choose other columns."
        )
    if schema.skip_blank:
        events = events.without(blank, "no source or no target")
    elif blank.any():  # a line of units or of spaces is no event
        void = events.table.frame.select_dtypes(["number", "datetime"]).isna().all(axis=1).to_numpy()
        events = events.without(np.logical_and.reduce([void, *map(events.blank, events.ids)]), "empty")
    return _within_dates(events, schema, tables[0].name) if schema.date_from or schema.date_to else events


def currency_column(schema: Schema) -> str:
    return f"{schema.amount} (currency)" if schema.currency == schema.amount else str(schema.currency)


def _parties(table: RawTable, schema: Schema) -> tuple[dict[str, Ids], np.ndarray | None]:
    """Each party's ids, and where lists make more rows of the file's, the one that each comes from."""
    kinds, parties = (
        {kind.name: kind for kind in schema.kinds},
        {party.column: party for party in schema.parties},
    )
    ids, rows = {name: Ids.of(table, name) for name in parties}, None
    if listing := next((party for party in schema.parties if party.separator), None):
        members, rows = ids[listing.column].split(
            str(listing.separator), kinds[listing.kind].matching == Matching.EXACT
        )
        ids = {
            name: members if name == listing.column else own if rows is None else own.take(rows)
            for name, own in ids.items()
        }

    def spelt(party: Party) -> Ids:
        own = ids[party.column].spelt_as(kinds[party.kind], table.layout.notations.get(party.column))
        if party.within is None:
            return own
        outer = Ids.of(table, party.within)
        return own.within(outer if rows is None else outer.take(rows))

    return for_each(lambda name: spelt(parties[name]), parties), rows


def with_time(table: Table, schema: Schema) -> Table:
    """With the parts of the time as one column, and without the zeros of clocks."""
    if schema.time is None:
        return table
    times, role, parts = (
        table.frame[schema.time],
        table.roles[schema.time],
        {unit: table.frame[name] for unit, name in schema.time_parts.items()},
    )
    if "month" in parts and "day" in parts and times.dtype.kind != "M":
        times = pd.to_datetime(
            {"year": times, "month": parts["month"], "day": parts["day"]}, errors="coerce"
        ).dt.as_unit("us")
    if times.dtype.kind != "M":
        return table
    if any(bound.year <= 1970 or bound.year == 9999 for bound in (times.min(), times.max())):
        zeros = np.isin(times.to_numpy("datetime64[D]"), _CLOCK_ZEROS)
        times = times.mask(zeros) if times.dt.year.median() > 1980 else times
    if "clock" in parts:
        times = times + pd.to_timedelta(parts["clock"].fillna(0), "s").dt.as_unit("us")
    return table.assign(schema.time, times, Role.DATE if parts else role).without(schema.time_parts.values())


def _within_dates(events: Events, schema: Schema, name: str) -> Events:
    if schema.time is None:
        raise InputError(f"{name} has no column of dates. Choose the date column, or remove the date range.")
    events = events.without(events.table.frame[schema.time].isna().to_numpy(), "no date")
    times = events.table.frame[schema.time]
    outside, dated = np.zeros(len(times), bool), times.dtype.kind == "M"
    for bound, is_end in ((schema.date_from, False), (schema.date_to, True)):
        if not bound:
            continue
        try:
            if not dated:
                first = last = float(bound)
            elif re.match(r"\d{4}(-|$)", bound):  # "2024-03" ends with the last moment of March
                first, last = pd.Period(bound).start_time, pd.Period(bound).end_time.floor("us")
            else:
                raise ValueError(bound)
        except ValueError:
            example = "a date such as 2024-01-31" if dated else "a number"
            raise InputError(f"{bound!r} cannot limit the column {schema.time!r}. Give {example}.") from None
        outside |= (times > last if is_end else times < first).to_numpy()
    if outside.all():
        raise InputError(
            f"No row of {name} lies in the date range: {schema.time!r} runs from {times.min()} to "
            f"{times.max()}. Widen the range."
        )
    return events.without(outside, "outside the date range")


def incoming_rows(table: Table, schema: Schema) -> tuple[np.ndarray, Table]:
    """The rows that run from the target to the source, and the table with amounts that have no sign."""
    name = str(schema.direction)
    column, amounts = table.frame[name], None if schema.amount is None else table.frame[schema.amount]
    if name == schema.amount:
        incoming = (column > 0).to_numpy()
    elif amounts is not None and pd.api.types.is_numeric_dtype(column):  # credits, beside the debits
        incoming = (column.fillna(0) != 0).to_numpy()
        amounts = amounts.mask(incoming, column)
    else:
        words = pa.array(column.astype("category").cat.categories.astype(str), pa.large_string())
        inward = matches(words, numerals.INCOMING)
        if len(words) and not (inward | matches(words, numerals.OUTGOING)).any():
            raise InputError(
                f"Column {name!r} holds {listed(words.to_pylist())}, which give no direction. Write in and "
                "out, or debit and credit."
            )
        incoming = np.append(inward, False)[column.astype("category").cat.codes]
    table = table.without({name} - {schema.amount})
    if amounts is None or schema.amount is None:
        return incoming, table
    role = table.roles[schema.amount] if name == schema.amount or amounts.nunique() < 2 else Role.NUMBER
    return incoming, table.assign(schema.amount, amounts.abs(), role)
