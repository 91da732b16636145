"""The rows of a node table: which column holds the ids, and which nodes the rows describe."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.io import names
from arc_core.io.candidates import Candidate
from arc_core.io.columns import Typed, type_columns
from arc_core.io.ids import Ids, comparable
from arc_core.io.options import ReadOptions
from arc_core.io.raw import RawTable, as_text, listed, sample_of


@dataclass(eq=False)
class NodeRows:
    raw: RawTable
    ids: Ids  # no id twice
    typed: Typed


def find_id_column(raw: RawTable, known: list[pa.Array]) -> str:
    """The column that holds the most of the `known` ids; where that leaves a choice, by its name."""
    wanted = pa.concat_arrays(
        [sample_of(pa.chunked_array([ids])).cast(pa.string()) for ids in known]
    ).unique()

    def fitness(position: int) -> float:
        name = raw.names[position]
        column = Candidate.of(raw, name)
        varied = len(column.values) / len(column.sample)
        called_id = names.is_id(column.name) or bool(column.stem & names.ENTITIES)
        if position and not called_id and (varied < 0.5 or not column.could_be_ids):
            return -1
        text = as_text(raw.cells[name])
        found = pc.count_distinct(text.filter(pc.is_in(text, wanted.cast(text.type)))).as_py()
        described = names.says(column.name, names.QUANTITIES, names.TIMES) or names.is_row_number(column.name)
        return (
            found / max(min(len(wanted), len(raw)), 1)
            + 0.3 * (varied + called_id - described)
            + 0.1 / (1 + position)
        )

    candidates = [
        i for i, name in enumerate(raw.names) if i < 30 or names.is_id(name) or i == len(raw.names) - 1
    ]
    best = Candidate.of(raw, raw.names[max(candidates, key=fitness)])
    if not best.could_be_ids and best.values.isdisjoint(wanted.to_pylist()):
        raise InputError(
            f"{raw.name} has no column of node ids. Add one, or choose it from: {listed(raw.names)}."
        )
    return best.column


def read_node_rows(raw: RawTable, known: list[pa.Array], options: ReadOptions) -> NodeRows:
    if not len(raw):
        raise InputError(
            f"{raw.name} has no rows. Choose a table with one row for each node, or go without one."
        )
    asked = raw.found.get("node_id", options.node_id)
    key = raw.found["node_id"] = find_id_column(raw, known) if asked is None else raw.column(asked)
    ids = Ids.of(raw.cells[key])
    if (blank := ids.blank()).any():
        raw.drop(blank, "no id")
        ids = Ids.of(raw.cells[key])
    codes = pc.dictionary_encode(ids.values).indices.to_numpy()[ids.codes]  # trimming may have made two alike
    if (repeated := pd.Index(codes).duplicated()).any():
        _check_agreement(raw, key, codes)
        raw.drop(repeated, "repeated")
        ids = Ids.of(raw.cells[key])
    return NodeRows(raw, ids, type_columns(raw, [key], options.node_roles, options))


def _check_agreement(raw: RawTable, key: str, codes: np.ndarray) -> None:
    firsts = np.unique(codes, return_index=True)[1][codes]
    for name in raw.names:
        text = as_text(raw.cells[name])
        differs = pc.not_equal(text, text.take(firsts)).to_numpy()
        if differs.any() and not names.is_row_number(name):
            row = int(differs.argmax())
            raise InputError(
                f"{raw.where(row)} repeats the node {as_text(raw.cells[key])[row].as_py()!r} of "
                f"{raw.where(firsts[row]).rpartition(', ')[2]}, but differs in the column {name!r}. "
                "Keep one row for each node, or choose another id column."
            )


def kind_by_name(column: str, kinds: list[str]) -> str | None:
    """The kind whose name has a word of the column's, as `user` and `userId` have."""
    stem = set(names.words(column)) - names.IDS
    alike = [kind for kind in kinds if kind == column or stem & set(names.words(kind))]
    return alike[0] if len(alike) == 1 else None


def find_kind(rows: NodeRows, ends: dict[str, Ids], asked: str | None) -> str | None:
    """Which of two kinds the table describes; None if its ids can speak for themselves."""
    if asked not in (None, *ends):
        raise InputError(f"There is no kind of node {asked!r}. Choose from: {listed([*ends])}.")
    if any(pc.any(pc.starts_with(rows.ids.text, f"{kind}:")).as_py() for kind in ends):
        return None
    found = {
        kind: pc.is_in(*comparable(rows.ids, ids)).to_numpy(zero_copy_only=False)
        for kind, ids in ends.items()
    }
    if kind := asked or kind_by_name(rows.raw.found["node_id"], [*ends]):
        return kind
    if not np.logical_and(*found.values()).any():
        return None
    exact = [kind for kind, ids in ends.items() if found[kind].sum() == len(ids.values) == len(found[kind])]
    if kind := kind_by_name(rows.raw.name, [*ends]) or (exact[0] if len(exact) == 1 else None):
        return kind
    raise InputError(
        f"The ids of {rows.raw.name} occur under both {listed([*ends])}. Say which kind of node it describes."
    )
