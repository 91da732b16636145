"""Counterparties, members and rows."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from arc_core.graph.cells import row_cells
from arc_core.investigate import tables as facts
from arc_core.investigate.roles import DESTINATION, SOURCE, roles_in
from arc_core.investigate.tally import Tally
from arc_ui.controls import switch
from arc_ui.investigate.grid import Cell, grid, links, texts, top_of
from arc_ui.investigate.sketch import Sketch
from arc_ui.text import counted

_NUMBERS = ["amount", "received", "sent", "score", "rows", "rows in", "rows out", "partners"]
_OWN = "file "  # before the key of a column of the file


def tables(sketch: Sketch) -> None:
    inquiry, flows = sketch.inquiry, sketch.ledger.flows
    shown = {}
    if sketch.node is not None and len(own := sketch.in_period(sketch.own[1])):
        shown["Counterparties" if flows else "Linked to"] = partial(_counterparties, sketch, sketch.node)
        shown["Its rows"] = partial(_rows, sketch, "own", own, sketch.position)
    traced = sketch.trail is not None
    if len(sketch.rows) or sketch.node is None:
        shown["Traced nodes" if traced else "Members"] = partial(_members, sketch)
    if len(sketch.rows):
        shown["Traced rows" if traced else "Rows"] = partial(_rows, sketch, "drawn", sketch.rows, None)
    if not shown:
        st.caption(f"It has no rows{' in this period' if inquiry.period else ''}.")
        return
    chosen = inquiry.table if inquiry.table in shown else next(iter(shown))
    with st.container(gap="xsmall", key="tables"):
        save = partial(setattr, inquiry, "table")
        switch(
            "Table",
            list(shown),
            f"table {inquiry.id} {len(shown)}",
            chosen,
            save,
            label_visibility="collapsed",
        )
        shown[chosen]()


def _counterparties(sketch: Sketch, node: str) -> None:
    table = sketch.ask.counterparties(node, sketch.inquiry.period)
    if not sketch.ledger.flows:
        table = table.assign(partners=sketch.graph.degrees[table.index])
        table = table.sort_values("partners", ascending=False, kind="stable")
    if sums := table.columns.intersection(["received", "sent", "amount"]).tolist():
        order = table.assign(size=-table[sums].sum(axis=1)).sort_values(
            [*table.columns.intersection(["currency"]), "size"]
        )
        table = order.drop(columns="size").replace(dict.fromkeys(sums, 0), np.nan)
    _nodes(
        sketch, "counterparties", table.drop(columns=["rows in", "rows out"] * bool(sums), errors="ignore")
    )


def _members(sketch: Sketch) -> None:
    parts = np.array(roles_in(sketch.graph, sketch.rows, sketch.members))
    table = sketch.ask.who(sketch.members[np.lexsort((parts == DESTINATION, parts != SOURCE))])
    _nodes(sketch, "members", table.assign(role=table["node"].map(sketch.roles)), drawn=True)


def _nodes(sketch: Sketch, name: str, table: pd.DataFrame, *, drawn: bool = False) -> None:
    snapshot, search = sketch.snapshot, sketch.inquiry.listing(name).search.strip()
    table = table[[*table.columns.drop("score"), "score"]].assign(
        verdict=snapshot.verdicts.of(table["node"]).to_numpy()
    )
    if search:
        words = table[table.columns.intersection(["node", "name", "kind", "role", "currency", "verdict"])]
        table = table[
            np.any(
                [each.astype(str).str.contains(search, case=False, regex=False) for _, each in words.items()],
                0,
            )
        ]
    top = top_of(sketch, name, table, lambda by: table.get("name") if by == "node" else None)
    columns = {key: (key.capitalize(), texts(cells)) for key, cells in top.items() if key != "name"}
    columns["node"] = "Node" if drawn else "Party", links(top["node"], top.get("name"))
    columns["verdict"] = (
        "Verdict",
        [{"verdict": given} if node else "" for node, given in zip(top["node"], top["verdict"], strict=True)],
    )
    if sketch.finding and drawn:
        columns["role"] = "Role", [{"role": role} for role in top["role"]]
    flagged = top["node"].isin(snapshot.flagged.index).tolist()
    lines = [{"node": node, "flagged": flag} for node, flag in zip(top["node"], flagged, strict=True)]
    summary = counted(table.index.nunique(), "node")
    grid(sketch, name, columns, lines, total=len(table), summary=summary, numbers=_NUMBERS, drawn=drawn)


def _rows(sketch: Sketch, name: str, rows: np.ndarray, node: int | None) -> None:
    graph, ask = sketch.graph, sketch.ask
    rows = facts.matching(graph, rows, sketch.inquiry.listing(name).search)
    table = facts.row_facts(graph, rows, node).assign(score=ask.row_scores(rows))

    def keys(by: str) -> pd.Series | None:
        if by in ("party", "source", "target") and by in table:
            return pd.Series(facts.named(graph, table[by].to_numpy())[graph.name_column is not None])
        if (column := by.removeprefix(_OWN)) == by:
            return None
        return (
            graph.rows.frame[column].iloc[rows]
            if column in graph.rows.frame
            else row_cells(graph, rows).get(column)
        )

    top = facts.with_names(graph, top_of(sketch, name, table, keys))
    numbers, headings = top.index.to_numpy(), dict(zip(("source", "target"), graph.relations[0], strict=True))
    columns: dict[str, tuple[str, list[Cell]]] = {
        key: (headings[key] if key in headings else key.capitalize(), links(cells, top.get(f"{key} name")))
        if key in ("party", *headings)
        else (key.capitalize(), texts(cells))
        for key, cells in top.items()
        if not key.endswith(" name")
    }
    if len(verdicts := sketch.snapshot.verdicts.rows["verdict"]):
        columns["verdict"] = "Verdict", verdicts.reindex(graph.row_ids[numbers], fill_value="").tolist()
    told = {
        graph.time_column,
        graph.amount_column,
        graph.currency_column,
        *graph.relations[0][: 1 + sketch.ledger.flows],
    }
    for column, cells in row_cells(graph, numbers).items():
        if column in graph.parties.keys() - told:
            columns[_OWN + column] = column, links(*facts.named(graph, graph.parties[column][numbers]))
        elif column not in told:
            columns[_OWN + column] = column, texts(cells)
    lines = [
        {"row": row, "flagged": flag}
        for row, flag in zip(numbers.tolist(), ask.flagged(numbers).tolist(), strict=True)
    ]
    grid(
        sketch,
        name,
        columns,
        lines,
        total=len(rows),
        summary=_summary(sketch, rows, node),
        numbers=_NUMBERS,
        drawn=node is None,
    )


def _summary(sketch: Sketch, rows: np.ndarray, node: int | None) -> str:
    ways = facts.directions(sketch.graph, rows, node)
    parts = [
        (way, Tally.of(sketch.graph, rows[ways == way])) for way in (facts.IN, facts.OUT, "") if way in ways
    ]
    return "; ".join(
        f"{tally.counted} {way}".strip() + f": {' and '.join(tally.sums)}" * bool(tally.sums)
        for way, tally in parts
    )
