"""Rows as a flow: who stands in which column, and what each arrow between them adds up to."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from arc_core.explain.phrases import counted
from arc_core.graph import NOBODY, Graph, Role
from arc_core.investigate.layers import columns_of
from arc_core.investigate.roles import flows, is_identifier, parties_involved, parties_of
from arc_core.investigate.tally import Tally, amounts_of, currencies_of, times_of

PER_COLUMN = 12
MOST_ARROWS = 80
REMARKS, FEW_VALUES = 2, 3  # columns named on an arrow, and the most values that they may have
_FROM_OUTSIDE, _TO_OUTSIDE = -2, -3  # blank ends are two boxes, or they would close false cycles


class Box(NamedTuple):
    positions: np.ndarray  # one node; several that are folded together; or none, for rows with a blank end
    column: int


class Arrow(NamedTuple):
    tail: int  # places in `Flow.boxes`
    head: int
    rows: np.ndarray  # in order of time
    tally: Tally
    sharing: bool  # it ties an account to an identifier, and nothing flows along it
    using: dict[str, np.ndarray]  # the nodes of each further party that acts, such as a logon's user
    remarks: list[str]  # what its rows say in the columns that tell rows apart, as "success False"


@dataclass(frozen=True, eq=False)
class Flow:
    graph: Graph
    boxes: list[Box]
    arrows: list[Arrow]  # in order of their first rows
    tally: Tally  # of all the rows, drawn or not
    undrawn: int  # rows that are in no arrow

    @property
    def caption(self) -> str:
        """What the picture holds, and what it leaves out. Money that is passed on is not summed again."""
        tally, passed_on = (
            self.tally,
            {each.head for each in self.arrows} & {each.tail for each in self.arrows},
        )
        sums = "" if passed_on else " and ".join(tally.sums)
        holds = ", ".join(filter(None, [tally.counted, sums, tally.period()]))
        rest = f" {counted(self.undrawn, 'row')} of these {'is' if self.undrawn == 1 else 'are'} not drawn."
        return f"{holds}.{rest * bool(self.undrawn)}" if tally.rows else ""


def flow_of(
    graph: Graph,
    rows: Iterable[int],
    nodes: Iterable[int] = (),
    *,
    pinned: Iterable[int] = (),
    hidden: Iterable[int] = (),
    per_column: int = PER_COLUMN,
) -> Flow:
    """The rows from left to right, hop by hop. Identifiers appear where accounts share them.

    Args:
        graph: Whose rows they are.
        rows: Their numbers in the file, from 0.
        nodes: Positions of nodes to show even if no row names them. If identifiers are among them, no
            others are drawn.
        pinned: Positions of nodes to show, and never to fold away.
        hidden: Positions of identifiers to leave out.
        per_column: A column with over twice as many is folded to so many boxes, the largest kept apart.
    """
    rows, pinned = np.unique(np.fromiter(rows, np.intp)), np.fromiter(pinned, np.intp)
    # Within one moment the larger amount is taken to come first, as money shrinks on its way.
    rows = rows[np.lexsort((-amounts_of(graph, rows).to_numpy(), times_of(graph, rows).to_numpy()))]
    nodes = np.fromiter(nodes, np.intp)
    wanted = np.r_[pinned, nodes]
    links = _links(graph, rows, np.setdiff1d(np.r_[pinned, _identifiers(graph, rows, nodes)], list(hidden)))
    used = [graph.parties[party][rows] for party in _further_actors(graph)]  # the arrows name these
    wanted = wanted[~np.isin(wanted, used)] if len(rows) else wanted
    codes, named = pd.factorize(np.r_[links[["tail", "head"]].to_numpy().ravel(), wanted])
    ends = codes[: 2 * len(links)].reshape(-1, 2)

    stakes = np.bincount(ends.ravel(), links["weight"].to_numpy().repeat(2), len(named)).astype(float)
    stakes[np.isin(named, pinned) | (named < 0)] = np.inf
    folded = _folded(_columns(len(named), ends), stakes, per_column)
    links["tail"], links["head"] = folded[ends].T
    links = _largest(links[links["tail"] != links["head"]])

    kept = np.r_[links[["tail", "head"]].to_numpy().ravel(), folded[np.isin(named, wanted)]]
    codes, shown = pd.factorize(kept)
    ends = codes[: 2 * len(links)].reshape(-1, 2)
    columns = _columns(len(shown), ends, deepest=MOST_ARROWS)
    boxes = [
        Box(named[(folded == box) & (named >= 0)], int(column))
        for box, column in zip(shown, columns, strict=True)
    ]
    pairs = links.assign(tail=ends[:, 0], head=ends[:, 1]).groupby(["tail", "head"], sort=False)
    cells = _telling_cells(graph, links["row"].unique())
    arrows = [_arrow(graph, tail, head, each, cells) for (tail, head), each in pairs]
    undrawn = len(rows) - links["row"].nunique() if flows(graph) else 0
    return Flow(graph, boxes, arrows, Tally.of(graph, rows), undrawn)


def _identifiers(graph: Graph, rows: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Those to draw, among other nodes. A lone account shares nothing, so it gets all that it has."""
    if not graph.identifier_kinds or is_identifier(graph, nodes).any():
        return nodes
    return (parties_of if len(pd.unique(graph.sources[rows])) == 1 else parties_involved)(graph, rows)


def _links(graph: Graph, rows: np.ndarray, identifiers: np.ndarray) -> pd.DataFrame:
    """A line for each row along the main relation, and for each identifier that it shares."""
    # Sums in different currencies are never compared, so each is weighed against its own currency's rows.
    amounts = amounts_of(graph, rows).abs()
    weights = (amounts / amounts.groupby(currencies_of(graph, rows), observed=True).transform("mean")).fillna(
        1
    )
    parts = []
    for number, relation in enumerate(graph.relations):
        tails, heads = (graph.parties[party][rows] for party in relation)
        if sharing := number > 0 or not flows(graph):
            drawn = is_identifier(graph, heads) & (tails != NOBODY) & np.isin(heads, identifiers)
        else:
            drawn = np.ones(len(rows), bool)
            if not graph.directed and graph.kinds is None:
                tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
            tails = np.where(tails == NOBODY, _FROM_OUTSIDE, tails)
            heads = np.where(heads == NOBODY, _TO_OUTSIDE, heads)
        part = {"row": rows, "tail": tails, "head": heads, "weight": weights, "sharing": sharing}
        parts.append(pd.DataFrame(part)[drawn])
    return pd.concat(parts).sort_index(kind="stable")


def _columns(count: int, ends: np.ndarray, **limits: int) -> np.ndarray:
    tails, heads = np.divmod(pd.unique(ends[:, 0].astype(np.int64) * count + ends[:, 1]), max(count, 1))
    return columns_of(count, tails, heads, **limits) if count else np.empty(0, int)


def _folded(columns: np.ndarray, stakes: np.ndarray, room: int) -> np.ndarray:
    """Each node's box: its own number, or one beyond all nodes for its column's remainder."""
    order = np.lexsort((-stakes, columns))
    place = np.empty(len(order), int)
    place[order] = np.arange(len(order)) - np.searchsorted(columns[order], columns[order])
    rest = (np.bincount(columns)[columns] > 2 * room) & (place >= room - 1) & np.isfinite(stakes)
    return np.where(rest, len(columns) + columns, np.arange(len(columns)))


def _largest(links: pd.DataFrame) -> pd.DataFrame:
    pairs = links.groupby(["tail", "head"], sort=False)
    largest = np.argsort(-pairs["weight"].sum().to_numpy(), kind="stable")[:MOST_ARROWS]
    return links[np.isin(pairs.ngroup(), largest)]


def _further_actors(graph: Graph) -> list[str]:
    further = [party for party in graph.parties if party not in graph.relations[0]]
    return [
        party for party in further if not is_identifier(graph, graph.parties[party].max(keepdims=True))[0]
    ]


def _telling_cells(graph: Graph, rows: np.ndarray) -> pd.DataFrame:
    """Without amounts: yes-or-no columns, and few-valued ones that differ. So a failed logon shows."""
    if graph.amount_column is not None:
        return pd.DataFrame()
    values = {}
    for name in set(graph.rows.columns(Role.CATEGORY, Role.NUMBER)) - {graph.time_column}:
        column = graph.rows.frame[name]
        here = column.iloc[rows].dropna().unique()
        if graph.rows.roles[name] == Role.NUMBER:
            values[name] = 0 if set(here) <= {0, 1} and (column.min(), column.max()) == (0, 1) else np.inf
        else:
            values[name] = 0 if len(column.cat.categories) == 2 else len(here) if len(here) > 1 else np.inf
    telling = sorted((count, name) for name, count in values.items() if count <= FEW_VALUES)[:REMARKS]
    return (
        graph.rows.cells(rows).reindex(columns=[name for _, name in telling]) if telling else pd.DataFrame()
    )


def _arrow(graph: Graph, tail: int, head: int, links: pd.DataFrame, cells: pd.DataFrame) -> Arrow:
    rows, sharing = links["row"].unique(), bool(links["sharing"].all())
    using = {party: pd.unique(graph.parties[party][rows]) for party in _further_actors(graph) if not sharing}
    using = {party: nodes[nodes != NOBODY] for party, nodes in using.items() if nodes.max() != NOBODY}
    remarks = [
        f"{name} {cell}" + f" ({count:,})" * (count < len(rows))
        for name in ([] if sharing else cells)
        for cell, count in cells.loc[rows, name].astype("string").value_counts().items()
    ]
    return Arrow(int(tail), int(head), rows, Tally.of(graph, rows), sharing, using, remarks)
