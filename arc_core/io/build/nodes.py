"""The nodes: their ids and kinds, and what node tables and rows say about them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.graph.schema import NodeTable, Schema
from arc_core.graph.table import NOBODY, Role, Table, Written
from arc_core.io.build.columns import column_of, typed
from arc_core.io.build.events import Events
from arc_core.io.build.ids import Ids, number_nodes
from arc_core.io.cells.text import as_text
from arc_core.io.sources import RawTable
from arc_core.io.sources.table import unique_names
from arc_core.io.words.names import is_row_number

Described = tuple[NodeTable, Sequence[RawTable]]


@dataclass(frozen=True, eq=False)
class Numbered:
    bare_ids: list[pa.Array]  # kind by kind
    parties: dict[str, np.ndarray]  # each party's node in each event row
    described: list[np.ndarray]  # each node table's node in each of its rows


def numbered(events: Events, node_tables: Sequence[Described], schema: Schema) -> Numbered:
    listed = [[_ids_by_kind(raw, spec, events, schema) for raw in raws] for spec, raws in node_tables]
    described = [[np.full(len(raw), NOBODY, np.int32) for raw in raws] for _, raws in node_tables]
    bare_ids: list[pa.Array] = []
    parties: dict[str, np.ndarray] = {}
    for kind in schema.kinds:
        own = [party.column for party in schema.parties if party.kind == kind.name]
        first = [ids[kind.name] for table in listed for ids in table]
        columns = [*first, *(part for party in own for part in events.ids[party])]
        count = len(events.ids[schema.parties[0].column])
        ids, found = (
            number_nodes(
                columns, [count] * len(first) + [*range(count)] * len(own), kind.matching, len(first)
            )
            if columns
            else (pa.array([], pa.large_string()), [])
        )
        if start := sum(map(len, bare_ids)):
            found = [np.where(nodes == NOBODY, nodes, nodes + start) for nodes in found]
        bare_ids.append(ids)
        rest = iter(found)
        for nodes in (nodes for table in described for nodes in table):
            np.maximum(nodes, next(rest), out=nodes)
        parties |= {party: np.concatenate([next(rest) for _ in range(count)]) for party in own}
    return Numbered(
        bare_ids,
        {party.column: parties[party.column] for party in schema.parties},
        [*map(np.concatenate, described)],
    )


def _ids_by_kind(raw: RawTable, spec: NodeTable, events: Events, schema: Schema) -> dict[str, Ids]:
    """A node table's ids for each kind, with NOBODY in the rows of the others."""
    ids, names = Ids.of(raw, spec.id), [kind.name for kind in schema.kinds]
    owners = np.full(len(ids.values), names.index(spec.kind))
    if names[1:]:
        text = bare = ids.text
        for party in reversed(schema.parties) if spec.mixed else ():
            known = pa.concat_arrays([part.text for part in events.ids[party.column]])
            owners[pc.is_in(text, known).to_numpy(zero_copy_only=False)] = names.index(party.kind)
        for code, name in enumerate(names):
            owners[(prefixed := pc.starts_with(text, f"{name}:")).to_numpy(zero_copy_only=False)] = code
            bare = pc.if_else(prefixed, pc.utf8_slice_codeunits(text, len(name) + 1), bare)
        ids = replace(ids, values=bare)
    found = {
        kind.name: ids.only(owners == code).spelt_as(kind, raw.layout.notations.get(spec.id))
        for code, kind in enumerate(schema.kinds)
    }
    return {name: own.within(Ids.of(raw, spec.within)) if spec.within else own for name, own in found.items()}


def listed_nodes(
    spec: NodeTable, raws: Sequence[RawTable], nodes: np.ndarray, count: int
) -> tuple[Table, Counter[str], list[str]]:
    """A node table with a row for each of the `count` nodes, the rows that it skipped, and its warnings."""
    table, warnings = typed(raws, spec.columns)
    rows = _rows_of(nodes, count)
    repeats = np.flatnonzero((nodes != NOBODY) & (rows[nodes] != np.arange(len(nodes))))
    if len(repeats):
        _check_agreement(spec, raws, repeats, rows[nodes[repeats]])
    skipped = sum(
        (Counter(raw.skipped) for raw in raws),
        Counter({"no id": int((nodes == NOBODY).sum()), "repeated": len(repeats)}),
    )
    return replace(table, written=Written(tuple(raw.cells for raw in raws))).take(rows), skipped, warnings


def _rows_of(nodes: np.ndarray, count: int) -> np.ndarray:
    """Each node's first row, or NOBODY."""
    rows = np.full(count + 1, NOBODY)
    rows[nodes[::-1]] = np.arange(len(nodes))[::-1]
    return rows[:-1]


def _check_agreement(
    spec: NodeTable, raws: Sequence[RawTable], repeats: np.ndarray, firsts: np.ndarray
) -> None:
    def cells(name: str) -> pa.Array:
        return pa.concat_arrays(
            [as_text(column_of(raw, name)).combine_chunks().cast(pa.large_string()) for raw in raws]
        )

    def where(row: int) -> str:
        file = int(np.searchsorted(np.cumsum([*map(len, raws)]), row, "right"))
        return raws[file].where(row - sum(map(len, raws[:file])))

    for name in (name for name in spec.columns if not is_row_number(name)):
        text = cells(name)
        if (
            differs := pc.not_equal(text.take(repeats), text.take(firsts)).to_numpy(zero_copy_only=False)
        ).any():
            row, first = repeats[differs.argmax()], firsts[differs.argmax()]
            raise InputError(
                f"{where(row)} repeats the node {cells(spec.id)[row].as_py()!r} of "
                f"{where(first).rpartition(', ')[2]}, "
                f"but differs in the column {name!r}. Keep one row for each node, or choose another id "
                "column."
            )


def accounts(rows: Table, sources: np.ndarray, count: int, schema: Schema) -> Table:
    """With one row an account, what each account's last row says about it."""
    last = _rows_of(sources[::-1], count)
    return rows.without([party.column for party in schema.parties]).take(
        np.where(last == NOBODY, NOBODY, len(sources) - 1 - last)
    )


def names_in_rows(
    rows: Table, parties: dict[str, np.ndarray], count: int, schema: Schema
) -> pd.Series | None:
    """The display names that the rows give beside the ids."""
    names = None
    for party in schema.parties:
        if party.name in rows.frame:
            column = rows.frame[party.name].astype(str)
            own = column.reindex(
                _rows_of(np.where(column.notna(), parties[party.column], NOBODY), count)
            ).reset_index(drop=True)
            names = own if names is None else names.fillna(own)
    return names


def side_by_side(
    tables: Sequence[Table], count: int, named: Sequence[str | None], names: pd.Series | None
) -> tuple[Table, str | None]:
    """One table of all their columns, and its column of names: one that they call so, or else `names`."""
    columns = iter(unique_names([name for table in tables for name in table.roles] + ["name"]))
    renamed = [{name: next(columns) for name in table.roles} for table in tables]
    frames = [table.frame.rename(columns=new) for table, new in zip(tables, renamed, strict=True)]
    roles = {
        new[name]: role
        for table, new in zip(tables, renamed, strict=True)
        for name, role in table.roles.items()
    }
    joined = Table(
        pd.concat([pd.DataFrame(index=pd.RangeIndex(count)), *frames], axis=1),
        roles,
        tables[0].written if len(tables) == 1 else None,
    )
    name = next(
        (new[name] for new, name in reversed([*zip(renamed, named, strict=True)]) if name in new), None
    )
    if names is None:
        return joined, name
    if name is None:
        return joined.assign(name := next(columns), names, Role.PERSONAL), name
    return joined.assign(
        name, joined.frame[name].astype(str).fillna(names), joined.roles[name]
    ) if joined.roles[name] != Role.CATEGORY else joined, name
