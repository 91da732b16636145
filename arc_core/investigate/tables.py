"""Rows and counterparties as tables. Rows are given by their numbers in the file."""

from __future__ import annotations

import numpy as np
import pandas as pd

from arc_core.graph import NOBODY, Graph
from arc_core.graph.cells import row_cells
from arc_core.investigate.roles import flows
from arc_core.investigate.tally import amounts_of, currencies_of, times_of

IN, OUT = "in", "out"


def directions(graph: Graph, rows: np.ndarray, node: int | None) -> np.ndarray:
    """IN or OUT for each row as the `node` sees it; "" where nothing reaches or leaves it."""
    if node is None or not graph.directed or not flows(graph):
        return np.full(len(rows), "")
    sends, receives = graph.sources[rows] == node, graph.targets[rows] == node
    return np.select([sends & ~receives, receives & ~sends], [OUT, IN], "")


def named(graph: Graph, positions: np.ndarray) -> tuple[pd.Index, pd.Index]:
    """The id and the name at each of the `positions`; both empty for NOBODY."""
    names = (
        pd.Index([""]) if graph.name_column is None else pd.Index(graph.nodes.frame[graph.name_column].array)
    )
    places = positions if graph.name_column is not None else np.zeros(len(positions), int)
    ids = graph.ids.take(positions, allow_fill=True, fill_value=np.nan).fillna("")
    return ids, pd.Index(names[places], dtype=str).where(positions != NOBODY).fillna("")


def row_facts(graph: Graph, rows: np.ndarray, node: int | None = None) -> pd.DataFrame:
    """By row number, those that apply of: time, the parties' positions, amount and currency.

    A `node` that is an end of all the rows sees a `direction` and one `party`; otherwise there are a `source`
    and a `target`.
    """
    sources, targets, columns = graph.sources[rows], graph.targets[rows], {}
    if graph.time_column is not None:
        columns["time"] = times_of(graph, rows).array
    if node is not None and flows(graph) and ((sources == node) | (targets == node)).all():
        columns |= {"direction": directions(graph, rows, node)} if graph.directed else {}
        columns["party"] = sources + targets - node
    else:
        columns |= {"source": sources} | ({"target": targets} if flows(graph) else {})
    if graph.amount_column is not None:
        columns["amount"] = amounts_of(graph, rows).array
    if graph.currency_column is not None:
        columns["currency"] = currencies_of(graph, rows).array
    return pd.DataFrame(columns, rows)


def with_names(graph: Graph, facts: pd.DataFrame) -> pd.DataFrame:
    """The parties' positions as ids, each followed by a column of names if the graph has any."""
    facts = facts.copy()
    for column in facts.columns.intersection(["party", "source", "target"]):
        facts[column], names = named(graph, facts[column].to_numpy())
        if graph.name_column is not None:
            facts.insert(facts.columns.get_loc(column) + 1, f"{column} name", names)
    return facts


def matching(graph: Graph, rows: np.ndarray, text: str) -> np.ndarray:
    """The rows that have `text` in a cell or in the name of a party, in any case of letters."""
    if not (text := text.strip()):
        return rows
    cells = [column.astype(str) for _, column in row_cells(graph, rows).items()]
    names = [pd.Series(named(graph, nodes[rows])[1]) for nodes in graph.parties.values() if graph.name_column]
    return rows[
        np.any([each.str.contains(text, case=False, regex=False, na=False) for each in cells + names], 0)
    ]


def counterparties(graph: Graph, rows: np.ndarray, node: int) -> pd.DataFrame:
    """A line for each other node in these rows of the `node`, and for each currency; by its position.

    The columns are those that apply of: currency, rows, `rows in`, `rows out`, received, sent, amount (where
    nothing has a direction), first and last. Rows with a blank end are gathered under NOBODY.
    """
    way, amounts = directions(graph, rows, node), amounts_of(graph, rows)
    parts: dict[str, object] = {"rows": 1}
    if directed := (way != "").any():
        parts |= {"rows in": way == IN, "rows out": way == OUT}
    if graph.amount_column is not None:
        sums = {"received": amounts.where(way == IN), "sent": amounts.where(way == OUT)}
        parts |= sums if directed else {"amount": amounts}
    lines = pd.DataFrame({"currency": currencies_of(graph, rows), "time": times_of(graph, rows), **parts})

    others = np.array([nodes[rows] for nodes in graph.parties.values()])
    blank_end = (way != "") & (np.minimum(graph.sources[rows], graph.targets[rows]) == NOBODY)
    party, place = np.nonzero((others != node) & (others != NOBODY))
    pairs = pd.DataFrame({"node": others[party, place], "place": place}).drop_duplicates()
    lines = lines.take(np.r_[pairs["place"], np.flatnonzero(blank_end)])
    nodes = pd.Index(np.r_[pairs["node"], np.full(blank_end.sum(), NOBODY)], name="position")

    groups = lines.groupby([nodes, "currency"], observed=True)
    table = groups[list(parts)].sum().round(8)
    if graph.time_column is not None:
        table = table.assign(first=groups["time"].min(), last=groups["time"].max())
    table = table.reset_index("currency")
    return table if graph.currency_column is not None else table.drop(columns="currency")
