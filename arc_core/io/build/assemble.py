"""Joins the event rows and the node tables into a Graph, and accounts for what happened to them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from arc_core.errors import InputError
from arc_core.graph import NOBODY, Graph, Role, Schema, Table
from arc_core.io.build import nodes, repeats
from arc_core.io.build.doubts import doubts_about, poor_overlap
from arc_core.io.build.events import Events, currency_column, incoming_rows, read_events
from arc_core.io.cells.text import listed
from arc_core.io.sources import RawTable


@dataclass(frozen=True, eq=False)
class Built:
    graph: Graph
    counts: dict[str, int]  # by the fields of Reading
    skipped: Counter[str]
    warnings: list[str]


def build(edges: Sequence[RawTable], node_table: RawTable | None, schema: Schema) -> Built:
    """The graph of tables that are `prepared` for this Schema."""
    events = read_events(edges, schema)
    own = [table.nodes for table in edges if table.nodes]
    listings = [
        (spec, raws)
        for spec, raws in ((schema.own_nodes, own), (schema.nodes, [node_table] if node_table else []))
        if spec and raws
    ]
    numbered = nodes.numbered(events, listings, schema)
    ids, kinds, prefixed = _shown(numbered.bare_ids, schema)
    if (attributes := edges[0].attributes) is not None and attributes.shape[0] != len(ids):
        raise InputError(
            f"The node table names nodes that {edges[0].name} has no features for. Use its ids, such as "
            f"{ids[0]!r}."
        )
    rows, parties, skipped, warnings = _once_and_forwards(events, numbered.parties, edges, schema)

    tables, named = [], []
    if schema.describes_source:
        tables, named = (
            [nodes.accounts(rows, parties[schema.relations[0].source], len(ids), schema)],
            [schema.parties[0].name],
        )
        rows = rows.without(rows.roles.keys() - {schema.time, schema.row_id, schema.amount, schema.currency})
    for (spec, raws), described in zip(listings, numbered.described, strict=True):
        table, dropped, doubts = nodes.listed_nodes(spec, raws, described, len(ids))
        tables, named, warnings = [*tables, table], [*named, spec.name], warnings + doubts
        skipped += Counter({f"node table: {reason}": count for reason, count in dropped.items()})
    table, name = nodes.side_by_side(
        tables, len(ids), named, nodes.names_in_rows(rows, parties, len(ids), schema)
    )

    def varying(column: str | None) -> str | None:
        return column if column and rows.roles[column] != Role.CONSTANT else None

    graph = Graph(
        ids,
        parties,
        schema.relations,
        schema.directed,
        table,
        rows,
        attributes,
        kinds,
        prefixed,
        identifier_kinds=frozenset(kind.name for kind in schema.kinds if kind.identifier),
        name_column=name,
        time_column=varying(schema.time),
        amount_column=varying(schema.amount),
        currency_column=currency_column(schema) if schema.currency and varying(schema.amount) else None,
        row_id_column=schema.row_id,
        schema=schema,
    )
    linked, has_row = _among(len(ids), *parties.values()), _among(len(ids), *numbered.described[-1:])
    if listings:
        warnings = poor_overlap(ids, linked, has_row, listings[-1][1][0].name) + warnings
    blank = (graph.sources == NOBODY) | (graph.targets == NOBODY)
    counts = {
        "rows_read": graph.num_rows,
        "repeated_pairs": repeats.count_repeated_pairs(graph.sources, graph.targets, graph.directed),
        "self_loops": int(((graph.sources == graph.targets) & ~blank).sum()),
        "blank_ends": int(blank.sum()),
        "nodes_without_edges": int((~linked).sum()),
        "nodes_without_row": int((~has_row).sum()) if listings else 0,
    }
    for party, parts in events.ids.items():
        if stand_ins := list(dict.fromkeys(text for part in parts for text in part.placeholders)):
            warnings.append(
                f"In {listed([party])}, {listed(stand_ins)} counted as an empty cell, not as a node. "
                "To keep it, take ids as written."
            )
    if blank.mean() > 0.5 and len(schema.relations) == 1:
        source, target = schema.relations[0]
        warnings.append(
            f"{blank.sum():,} rows have an empty {source!r} or {target!r}, and link nothing. Check the "
            "columns."
        )
    return Built(
        graph,
        counts,
        skipped,
        warnings + [doubt for part in numbered.bare_ids for doubt in doubts_about(part)],
    )


def _shown(bare_ids: list[pa.Array], schema: Schema) -> tuple[pd.Index, pd.Categorical | None, bool]:
    """The ids, each behind the name of its kind if two kinds share one; the kinds; and whether they do."""
    names = [kind.name for kind in schema.kinds]
    prefixed = any(pc.any(pc.is_in(one, other)).as_py() for one, other in combinations(bare_ids, 2))
    shown = [
        pc.utf8_replace_slice(ids, 0, 0, f"{name}:") if prefixed else ids
        for name, ids in zip(names, bare_ids, strict=True)
    ]
    kinds = (
        pd.Categorical.from_codes(np.repeat(np.arange(len(names)), [*map(len, bare_ids)]), names)
        if names[1:]
        else None
    )
    return pd.Index(pa.concat_arrays(shown).to_pandas()), kinds, prefixed


def _once_and_forwards(
    events: Events, parties: dict[str, np.ndarray], edges: Sequence[RawTable], schema: Schema
) -> tuple[Table, dict[str, np.ndarray], Counter[str], list[str]]:
    """The rows with each event once, running the way that it flowed; what was skipped; and warnings."""
    table, warnings, (source, target) = events.table, events.warnings, schema.relations[0]
    if schema.direction:
        incoming, table = incoming_rows(table, schema)
        parties = parties | {
            end: np.where(incoming, parties[other], parties[end])
            for end, other in ((source, target), (target, source))
        }
    sources, targets, unwanted = parties[source], parties[target], {}
    if not schema.directed and any(mirrored := [raw.layout.mirrored for raw in edges]):
        unwanted["the same link the other way"] = np.array(mirrored)[events.files] & (sources > targets)
    elif schema.row_id:
        unwanted["the same id and event again"] = repeats.repeated_ids(
            repeats.same_events(sources, targets, table, schema), table, schema.row_id
        )
    elif (
        edges[1:]
        and schema.time
        and (
            count := repeats.count_in_earlier_file(
                repeats.same_events(sources, targets, table, schema), events.files
            )
        )
    ):
        warnings = [
            *warnings,
            f"{count:,} rows have the same parties, time and amount as a row of an earlier file, and were "
            "counted again. If the files overlap, export them with ids, or so that they do not.",
        ]
    skipped = events.skipped + Counter({reason: int(rows.sum()) for reason, rows in unwanted.items()})
    for rows in filter(np.any, unwanted.values()):
        table, parties = (
            table.take(np.flatnonzero(~rows)),
            {party: own[~rows] for party, own in parties.items()},
        )
    return table, parties, skipped, warnings


def _among(count: int, *positions: np.ndarray) -> np.ndarray:
    chosen = np.zeros(count + 1, bool)  # the spare last place is NOBODY's
    for rows in positions:
        chosen[rows] = True
    return chosen[:-1]
