"""Which column of a node table holds the ids, which kind of node it describes, and what they are called."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.graph.options import ReadOptions
from arc_core.graph.schema import Choice, Column, NodeTable, Schema
from arc_core.graph.table import Role
from arc_core.io.cells.text import as_text, listed
from arc_core.io.infer.ends import could_be_ids
from arc_core.io.infer.roles import find_columns
from arc_core.io.infer.sample import Profile, Sample
from arc_core.io.words import vocabulary as v
from arc_core.io.words.names import is_id, is_row_number, words


def with_node_table(
    schema: Schema, field: str, nodes: Sample, edges: Sample, given: ReadOptions, prior: NodeTable | None
) -> Schema:
    """`field` is "nodes", or "own_nodes" for those that a graph format lists, with their ids first."""
    kinds, own, choices = [kind.name for kind in schema.kinds], field == "own_nodes", []
    prior = prior if prior and prior.id in nodes.names else None
    if own or given.node_id is not None:
        key = nodes.column(0 if own else given.node_id or 0)
    elif prior:
        key = prior.id
    else:
        choices.append(find_id_column(nodes, set().union(*_ids_by_kind(edges, schema).values())))
        key = str(choices[0].answer)
    if given.node_kind is not None and kinds[1:] and not own:
        if given.node_kind not in kinds:
            raise InputError(f"There is no kind of node {given.node_kind!r}. Choose from: {listed(kinds)}.")
        kind, mixed = given.node_kind, False
    elif prior and prior.kind in kinds and prior.id == key:
        kind, mixed = prior.kind, prior.mixed
    else:
        kind, mixed = _find_kind(nodes, key, edges, schema)
    known = prior.columns if prior else {}
    columns, guessed = find_columns(nodes, [key], given.node_roles or {}, known, "node table", of_nodes=True)
    name, within = (prior.name, prior.within) if prior else (None, None)
    if given.node_name is not None and (given.node_name in columns or not own):
        name = given.node_name and nodes.column(given.node_name)
    elif not prior:
        choices.append(_find_name(nodes, columns))
        name = choices[-1].answer
    if not prior and any(party.within and party.kind == kind for party in schema.parties):
        within = next((other for other in columns if nodes.columns[other].stem & v.BANKS), None)
    table: Any = NodeTable(key, columns, kind, mixed, within, name if name in columns else None)
    return replace(schema, **{field: table}).deciding(*choices, *guessed)


def _ids_by_kind(edges: Sample, schema: Schema) -> dict[str, set[str]]:
    ids: dict[str, set[str]] = {kind.name: set() for kind in schema.kinds}
    for party in schema.parties:
        ids[party.kind] |= edges.columns[party.column].values if party.column in edges.names else set()
    return ids


def _bare(text: pa.Array) -> pa.Array:
    """Without the zeros that spreadsheets add or drop."""
    return pc.utf8_lower(pc.replace_substring_regex(text, r"^0*(\d+?)(\.0+)?$", r"\1")).cast(
        pa.large_string()
    )


def found_in(column: Profile, ids: set[str]) -> int:
    """How many of these ids the whole column holds."""
    wanted = pa.array(ids, pa.large_string())
    cells = pa.chunked_array(
        [chunk for part in column.whole for chunk in as_text(part).cast(wanted.type).chunks], wanted.type
    )
    if (
        not (found := pc.count_distinct(cells.filter(pc.is_in(cells, wanted))).as_py())
        and len(cells) <= 100_000
    ):
        return pc.sum(pc.is_in(_bare(wanted).unique(), _bare(cells).combine_chunks()), min_count=0).as_py()
    return found


def find_id_column(sample: Sample, known: set[str]) -> Choice:
    """The column that holds the most of the `known` ids; where that leaves a choice, by its name."""

    def fitness(position: int) -> float:
        column = sample.columns[sample.names[position]]
        varied = len(column.values) / len(column.sample)
        called_id = is_id(column.name) or bool(column.stem & v.ENTITIES)
        if position and not called_id and (varied < 0.5 or not could_be_ids(column)):
            return -1
        described = column.says(v.QUANTITIES, v.TIMES) or is_row_number(column.name)
        found = found_in(column, known) / max(min(len(known), sum(map(len, sample.tables))), 1)
        return found + 0.3 * (varied + called_id - described) + 0.1 / (1 + position)

    places = [i for i, name in enumerate(sample.names) if i < 30 or is_id(name) or name == sample.names[-1]]
    best = sample.columns[sample.names[max(places, key=fitness)]]
    if not could_be_ids(best) and best.values.isdisjoint(known):
        raise InputError(
            f"{sample.name} has no column of node ids. Add one, or choose it from: {listed(sample.names)}."
        )
    return Choice("node id", best.column, "It holds the most ids of the rows.", 0.9)


def kind_by_name(column: str, kinds: list[str]) -> str | None:
    """The kind whose name has a word of the column's, as `user` and `userId` have."""
    stem = set(words(column)) - v.IDS
    alike = [kind for kind in kinds if kind == column or stem & set(words(kind))]
    return alike[0] if len(alike) == 1 else None


def _find_kind(nodes: Sample, key: str, edges: Sample, cast: Schema) -> tuple[str, bool]:
    """The kind that the table describes, and whether its ids may also speak for themselves."""
    kinds, column = [kind.name for kind in cast.kinds], nodes.columns[key]
    if len(kinds) == 1 or any(value.startswith(f"{kind}:") for value in column.values for kind in kinds):
        return kinds[0], len(kinds) > 1
    if kind := kind_by_name(key, kinds):
        return kind, False
    ids = _ids_by_kind(edges, cast)
    held = {kind: ids[kind] & column.values for kind in kinds}
    if sum(map(len, held.values())) == len(set().union(*held.values())):
        return max(kinds, key=lambda kind: len(held[kind])), True
    exact = [kind for kind in kinds if ids[kind] == column.values]
    if kind := kind_by_name(nodes.name, kinds) or (exact[0] if len(exact) == 1 else None):
        return kind, False
    raise InputError(
        f"The ids of {nodes.name} occur under several of {listed(kinds)}. Say which kind of node it "
        "describes."
    )


def _find_name(sample: Sample, columns: Mapping[str, Column]) -> Choice:
    """A column called name, or Gephi's caption."""
    whose = v.ENTITIES | v.vocabulary("full display legal screen label")
    for name, column in sample.columns.items():
        worded = (
            name in columns
            and columns[name].held_as in (Role.TEXT, Role.CATEGORY)
            and columns[name].role != Role.LABEL
        )
        called = (
            column.says({"name", "label", "holder", "title"})
            and column.stem <= whose | {"title"}
            and not column.says({"first", "id"})
        )
        if worded and called and not column.numeric and len(column.values) > 0.3 * len(column.cells):
            return Choice("node name", name, "It holds names.", 0.9)
    return Choice("node name", None, "No column holds names.", 0.8)
