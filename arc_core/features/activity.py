"""What each node does in the event rows, on each side of them. Repeated rows count."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from arc_core.features.amounts import amount_features
from arc_core.features.feature import Feature, days, ratio
from arc_core.features.sides import OUTGOING, Side, sides_of
from arc_core.features.timing import timing_features
from arc_core.features.units import Unit
from arc_core.graph import NOBODY, Graph, Relation, Role

MAX_TYPES = 8


def activity_features(graph: Graph) -> list[Feature]:
    """Counts of rows and partners, and summaries of each row column that is a number, time or category."""
    sides, columns = sides_of(graph), graph.rows.columns(Role.NUMBER, Role.DATE, Role.CATEGORY)
    plain = len(sides) == 1 and len(graph.parties) == 2 and not columns
    if plain and (graph.sources != graph.targets).sum() == graph.num_edges:
        return []  # the rows say nothing that the structure does not

    features = list(_counts(graph, sides))
    for name in columns:
        column, role = graph.rows.frame[name], graph.rows.roles[name]
        if role is Role.CATEGORY:
            made = _mix(name, column, sides)
        elif role is Role.DATE:
            made = timing_features(name, days(column), Unit.DAYS, sides)
        elif name == graph.time_column:
            made = timing_features(name, column.to_numpy(float, na_value=np.nan), Unit.NUMBER, sides)
        else:
            made = amount_features(name, graph, sides)
        features += [replace(feature, column=name) for feature in made]
    return features


def _counts(graph: Graph, sides: list[Side]) -> Iterator[Feature]:
    rows = {side.suffix: side.total(side.owners) for side in sides}
    partners = {"": graph.degrees}
    if OUTGOING in rows:
        outgoing, incoming = sides[:2]
        main = _only(graph, graph.relations[0])
        arcs, linked = main.arcs, main.degrees
        sent = partners[outgoing.suffix] = np.where(outgoing.applies, np.diff(arcs.indptr), np.nan)
        received = partners[incoming.suffix] = incoming.total(arcs.indices)
        loops = outgoing.total(graph.sources[(graph.sources == graph.targets) & (graph.sources != NOBODY)])
        share = ratio(rows[outgoing.suffix], rows[outgoing.suffix] + rows[incoming.suffix] - loops)
        yield Feature("nodes it sends to", sent, Unit.COUNT)
        yield Feature("nodes it receives from", received, Unit.COUNT)
        yield Feature("share of its rows that are outgoing", share, Unit.SHARE, support=linked)
        mutual = ratio(sent + received - linked, linked)
        yield Feature("share of partners linked both ways", mutual, Unit.SHARE, support=linked)
    if len(graph.relations) > 1:
        yield from _partners_by_relation(graph, graph.relations[OUTGOING in rows :])
    for suffix, count in rows.items():
        distinct = partners.get(suffix)
        if suffix and distinct is not None and np.array_equal(count, distinct, equal_nan=True):
            continue
        yield Feature(f"rows{suffix}", count, Unit.COUNT, priority=0.9)
        if distinct is not None:
            yield Feature(
                f"rows per partner{suffix}", ratio(count, distinct), Unit.COUNT, priority=0.8, support=count
            )


def _only(graph: Graph, relation: Relation) -> Graph:
    return graph if len(graph.relations) == 1 else replace(graph, relations=(relation,))


def _partners_by_relation(graph: Graph, relations: tuple[Relation, ...]) -> Iterator[Feature]:
    for relation in relations:
        arcs = _only(graph, relation).arcs
        counts = np.diff(arcs.indptr), np.bincount(arcs.indices, minlength=graph.num_nodes)
        for own, other, count in zip(relation, relation[::-1], counts, strict=True):
            if count.max() > 1:  # else it only repeats whether the node has a row
                values = np.where(_same_kind(graph, count > 0), count, np.nan)
                yield Feature(f"distinct {other} in its rows as {own}", values, Unit.COUNT)


def _same_kind(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    """Whether each node is of a kind that one of these is."""
    if graph.kinds is None:
        return np.ones_like(nodes)
    return np.bincount(graph.kinds.codes, nodes)[graph.kinds.codes] > 0


def _mix(name: str, column: pd.Series, sides: list[Side]) -> Iterator[Feature]:
    types = pd.Categorical(column)
    frequency = pd.Series(types).value_counts()
    commonest = sorted(frequency.index, key=lambda value: (-frequency[value], str(value)))[:MAX_TYPES]
    for side in sides:
        rows, codes = side.total(side.owners), side.cells(types.codes)
        for value in commonest:
            share = ratio(side.total(side.owners[codes == types.categories.get_loc(value)]), rows)
            yield Feature(
                f"share of rows where {name} is {value}{side.suffix}", share, Unit.SHARE, support=rows
            )
