"""The rows that a database has gained since a case took its last.

The database is asked from the case's latest time on, that time included, since more rows may have come in at
it. Those that the case holds are then taken out, one for one.
"""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from arc_core.cases.data import Data
from arc_core.errors import InputError
from arc_core.graph import Schema
from arc_core.graph.row_ids import content_ids, told_apart
from arc_core.graph.schema import Notation
from arc_core.io import ReadOptions
from arc_core.io.build.columns import typed
from arc_core.io.build.events import with_time
from arc_core.io.cells.dates import NUMBERED
from arc_core.io.cells.text import listed
from arc_core.io.infer import gather
from arc_core.io.sources import RawTable
from arc_core.io.sources.database import Query
from arc_core.io.sources.dialects import Since
from arc_core.progress import Progress, Step, silent

_RISING = (Notation.PLAIN, Notation.POINT, *NUMBERED)  # a larger number is a later time


@dataclass(frozen=True, eq=False)
class _Rows:
    """A table under the Schema's names, with each row's time and amount as the case reads them."""

    schema: Schema
    cells: pa.Table
    times: pd.Series
    amounts: pd.Series

    @classmethod
    def of(cls, table: RawTable, names: Sequence[str], schema: Schema) -> _Rows:
        table, read = (
            table.renamed(names),
            filter(None, [schema.time, schema.amount, *schema.time_parts.values()]),
        )
        frame = with_time(typed([table], {name: schema.columns[name] for name in read})[0], schema).frame
        absent = pd.Series(np.nan, frame.index)
        return cls(schema, table.cells, frame.get(schema.time, absent), frame.get(schema.amount, absent))

    def since(self, latest: object) -> _Rows:
        """With those that have no time, and so cannot be told to be old."""
        if pd.isna(latest):
            return self
        kept = ~(self.times < latest).to_numpy()
        return _Rows(self.schema, self.cells.filter(kept), self.times[kept], self.amounts[kept])

    def copies(self, names: Sequence[str]) -> pa.Table:
        """The cells by which a row is known again. Its time may be written in another zone."""
        names = [name for name in names if name in self.cells.column_names and name != self.schema.time]
        cells = {f"cell {name}": self.cells[name] for name in names}
        return pa.table(cells | {"time": pa.array(self.times)})

    def events(self) -> pa.Table:
        """What stays the same when a row is updated."""
        if self.schema.row_id in self.cells.column_names:
            return self.copies([str(self.schema.row_id)])
        parties = self.copies([party.column for party in self.schema.parties])
        return parties.append_column("amount", pa.array(self.amounts))


def source_of(data: Data) -> Query | None:
    """The query that the case's rows last came from. It has no password."""
    return next(filter(None, map(Query.behind, reversed(_edge_paths(data)))), None)


def new_rows(data: Data, query: Query, progress: Progress = silent) -> io.BytesIO | None:
    """The rows of `query` that `data` lacks, as a file to add; None if there are none.

    The query that `data` came from is asked for its latest rows only, and any other for all.
    """
    schema, source, paths = data.schema, source_of(data), _edge_paths(data)
    if schema is None or source is None:
        return query.extract(progress)
    progress(Step("Finding the latest time", 0))
    # From the files and not the graph, which lacks the rows outside a date limit. The last result leads.
    last = next(filter(Query.behind, reversed(paths)))
    tables = gather(sorted(paths, key=lambda path: path != last), None, ReadOptions(), schema).edges
    own, held = tables[0], [_Rows.of(table, table.layout.names, schema) for table in tables]
    again = query.sql == source.sql
    latest = _latest(pd.concat([rows.times for rows in held])) if again else None

    fetched, names = [], own.names
    with closing(query.tables(progress, _since(own, held[0], latest, schema))) as parts:
        for cells in parts:
            table, names = RawTable.of("The query's result", cells, layout=own.layout), cells.column_names
            fetched.append(_Rows.of(table, _called(names, own, schema), schema).since(latest))
    if not any(len(rows.cells) for rows in fetched):
        return None
    earliest = pd.concat([rows.times for rows in fetched]).min() if latest is None else latest
    updates = bool(schema.row_id or (again and schema.time))
    new = _not_among(fetched, [rows.since(earliest) for rows in held], own.layout.names, updates)
    cells = pa.concat_tables(rows.cells for rows in fetched).filter(new).rename_columns(names)
    return query.as_file(iter([cells])) if len(cells) else None


def _called(names: list[str], earlier: RawTable, schema: Schema) -> list[str]:
    """What the Schema calls these columns."""
    known = dict(zip(earlier.names, earlier.layout.names, strict=True))
    needed = {schema.time, *schema.relations[0]}
    if gone := [name for name, called in known.items() if called in needed and name not in names]:
        raise InputError(f"The query lacks {listed(gone)}, which the case needs. Select it under that name.")
    return [known.get(name, name) for name in names]


def _edge_paths(data: Data) -> list[Path]:
    return [path for part, path in data.paths if part == "edges"]


def _latest(times: pd.Series) -> object:
    """A row dated in the future must not keep out all that happens until then."""
    past = times[times <= pd.Timestamp.now("UTC").tz_localize(None)] if times.dtype.kind == "M" else times
    return (past if len(past) else times).max()


def _since(table: RawTable, rows: _Rows, latest: object, schema: Schema) -> Since | None:
    """The bound in the terms of the database, by `table`, which is what it last gave."""
    if pd.isna(latest) or schema.time not in table.layout.names:
        return None
    column = table.names[table.layout.names.index(schema.time)]
    notation = table.layout.notations.get(schema.time)
    if notation == Notation.DATE and isinstance(latest, pd.Timestamp):
        return Since(column, (latest.floor("D") if schema.time_parts else latest).to_pydatetime())
    if notation in _RISING and len(reached := rows.times[rows.times <= latest]):
        return Since(column, table.cells[column][reached.idxmax()].as_py())
    return None


def _not_among(fetched: list[_Rows], held: list[_Rows], names: Sequence[str], updates: bool) -> np.ndarray:
    """Each held row cancels one fetched: its copy, or with `updates`, the same event with other cells."""
    common = [name for name in names if name in fetched[0].cells.column_names]
    views: list[Callable[[_Rows], pa.Table]] = [lambda rows: rows.copies(common), *[_Rows.events] * updates]
    new, unmatched = (np.ones(sum(len(rows.cells) for rows in side), bool) for side in (fetched, held))
    for view in views:
        if new.any() and unmatched.any():
            theirs = told_apart(content_ids(map(view, fetched))[new])
            ours = told_apart(content_ids(map(view, held))[unmatched])
            new[new], unmatched[unmatched] = ~theirs.isin(ours), ~ours.isin(theirs)
    return new
