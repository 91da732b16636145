"""Joins the edge rows and the node tables into a Graph, and accounts for what happened to them."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from arc_core.errors import InputError
from arc_core.graph import Graph, Relation, Table
from arc_core.io.columns import REASONS
from arc_core.io.edge_rows import EdgeRows, rows_of
from arc_core.io.ids import Ids, doubts_about, number_nodes, share_ids, without_float_tails
from arc_core.io.node_rows import NodeRows, find_kind
from arc_core.io.options import ReadOptions
from arc_core.io.pairs import count_repeats, is_mirrored
from arc_core.io.raw import listed, unique_names
from arc_core.io.reading import LeftOut, Preview, Reading


def assemble(
    edges: EdgeRows,
    tables: list[NodeRows],
    attributes: np.ndarray | sparse.csr_array | None,
    given: ReadOptions,
    edge_previews: tuple[Preview, ...],
    node_preview: Preview | None,
) -> Graph:
    """`attributes` go with the rows of the first node table."""
    found = edges.raw.found
    kinds = [found["source"], found["target"]] if found["two_kinds"] else []
    columns = without_float_tails([*(table.ids for table in tables), edges.sources, edges.targets])
    written, columns = columns, _kept_apart(columns, tables, kinds, given) if kinds else columns
    prefixed = columns is not written
    text, (*described, sources, targets) = number_nodes(columns, in_order=len(tables))
    ids = pd.Index(text.to_pandas())
    if attributes is not None and attributes.shape[0] != len(ids):
        raise InputError(
            f"The node table names nodes that {edges.raw.name} has no features for. Use its ids, such as "
            f"{ids[0]!r}."
        )

    rows_read, edge_table = len(sources), edges.typed.table
    directed = found.get("directed") if given.directed is None else given.directed
    if not directed and is_mirrored(sources, targets, edge_table):
        once = sources <= targets
        directed, sources, targets, edge_table = (
            False,
            sources[once],
            targets[once],
            rows_of(edge_table, once),
        )
    found["directed"] = directed = directed is not False

    as_source, as_target = _among(len(ids), sources), _among(len(ids), targets)
    linked, has_row = as_source | as_target, _among(len(ids), *described[-1:])
    nodes = _node_table(tables, described, len(ids))
    warnings = edges.raw.warnings + doubts_about(text)
    skipped = dict(+edges.raw.skipped)
    for table in tables:
        warnings += table.raw.warnings
        skipped |= {f"node table: {reason}": count for reason, count in (+table.raw.skipped).items()}
    if tables:
        warnings = _poor_overlap(ids, linked, has_row, tables[-1].raw.name) + warnings
    reading = Reading(
        _decided(given, edges, tables, nodes),
        edge_previews,
        node_preview,
        rows_read=rows_read,
        repeated_pairs=count_repeats(sources, targets, directed) + rows_read - len(sources),
        self_loops=int((sources == targets).sum()),
        skipped=skipped,
        nodes_without_edges=int((~linked).sum()),
        nodes_without_row=int((~has_row).sum()) if tables else 0,
        left_out=_left_out("edges", edge_table) + _left_out("nodes", nodes),
        warnings=tuple(dict.fromkeys(warnings)),
    )
    kind_of = _kinds(ids, kinds, as_source, as_target, has_row, tables) if kinds else None
    ends = Relation(found["source"], found["target"])
    return Graph(
        ids,
        {ends.source: sources, ends.target: targets},
        (ends,),
        directed,
        nodes,
        edge_table,
        attributes,
        kind_of,
        prefixed,
        time_column=found["date_column"],
        reading=reading,
    )


def _left_out(where: str, table: Table) -> tuple[LeftOut, ...]:
    return tuple(LeftOut(where, name, REASONS[role]) for name, role in table.roles.items() if role in REASONS)


def _poor_overlap(ids: pd.Index, linked: np.ndarray, has_row: np.ndarray, name: str) -> list[str]:
    both = (has_row & linked).sum()
    if both >= 0.5 * min(has_row.sum(), linked.sum()):
        return []
    return [
        f"The ids of the two files barely overlap: {both:,} of the {linked.sum():,} nodes with edges have a "
        f"row in {name}. The edges name {listed([*ids[linked & ~has_row][:3]])}, the table "
        f"{listed([*ids[has_row & ~linked][:3]])}. Check the id column, and that the files belong together."
    ]


def _among(count: int, *positions: np.ndarray) -> np.ndarray:
    chosen = np.zeros(count, bool)
    for rows in positions:
        chosen[rows] = True
    return chosen


def _kept_apart(
    columns: list[Ids], tables: list[NodeRows], kinds: list[str], given: ReadOptions
) -> list[Ids]:
    """The ids, each behind the name of its kind if the two kinds share one."""
    ends = dict(zip(kinds, columns[-2:], strict=True))
    for table in tables:
        table.raw.found["node_kind"] = find_kind(table, ends, given.node_kind)
    owned = list(zip([*(table.raw.found["node_kind"] for table in tables), *kinds], columns, strict=True))
    if not any(
        share_ids(one, other) for kind, one in owned for rival, other in owned if (kind, rival) == (*kinds,)
    ):
        return columns
    return [ids.prefixed(kind) if kind else ids for kind, ids in owned]


def _kinds(
    ids: pd.Index,
    kinds: list[str],
    as_source: np.ndarray,
    as_target: np.ndarray,
    has_row: np.ndarray,
    tables: list[NodeRows],
) -> pd.Categorical:
    """A node without edges is of the kind that its id or its table says, or else like most in its table."""
    second, alone = as_target.copy(), ~(as_source | as_target)
    if alone.any():
        stated = tables[-1].raw.found["node_kind"]
        usual = stated == kinds[1] if stated else (has_row & as_target).sum() > (has_row & as_source).sum()
        second[alone] = ids[alone].str.startswith(f"{kinds[1]}:") | (
            usual & ~ids[alone].str.startswith(f"{kinds[0]}:")
        )
    return pd.Categorical.from_codes(second.astype(np.int8), kinds)


def _node_table(tables: list[NodeRows], described: list[np.ndarray], count: int) -> Table:
    index = pd.RangeIndex(count)
    frames = [
        table.typed.table.frame.set_axis(rows).reindex(index)
        for table, rows in zip(tables, described, strict=True)
    ]
    frame = pd.concat([pd.DataFrame(index=index), *frames], axis=1)
    frame.columns = unique_names(list(frame.columns))
    roles = [role for table in tables for role in table.typed.table.roles.values()]
    return Table(frame, dict(zip(frame.columns, roles, strict=True)))


def _decided(given: ReadOptions, edges: EdgeRows, tables: list[NodeRows], nodes: Table) -> ReadOptions:
    parts: list[EdgeRows | NodeRows] = [edges, *tables]
    decided: dict[str, Any] = {"matrix": False} | edges.raw.found
    for table in tables:
        decided |= {
            name if name.startswith("node_") else f"node_{name}": value
            for name, value in table.raw.found.items()
        }
    spellings = {spelling for part in parts for spelling in part.typed.spellings}
    spellings |= {("encoding", part.raw.found["encoding"]) for part in parts if "encoding" in part.raw.found}
    for name, choice in spellings:
        agreed = all(choice == other for option, other in spellings if option == name)
        decided[name] = choice if agreed else getattr(given, name)
    decided |= {"edge_roles": edges.typed.table.roles, "node_roles": nodes.roles}
    return replace(
        given, **{option.name: decided[option.name] for option in fields(given) if option.name in decided}
    )
