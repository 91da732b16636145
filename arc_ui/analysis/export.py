"""Panels of the Export page."""

import pandas as pd
import streamlit as st

from arc_core.cases import Cut, Snapshot
from arc_core.export import Handover
from arc_core.investigate.names import display_names
from arc_ui.analysis.frame import heading, node_table
from arc_ui.analysis.memory import remembered
from arc_ui.downloads.takes import scope_of
from arc_ui.session import guarded
from arc_ui.text import counted, literal

LISTED = 1_000
ROWS_IN_SIGHT = 16


def not_yet(snapshot: Snapshot) -> None:
    st.info(
        f"{snapshot.basis.stands_in_for} is working out its scores, and the downloads appear when it has. "
        f"Cancel it to take those of {snapshot.result.detector} instead.",
        icon=":material/hourglass_top:",
    )


@remembered
def handover_of(snapshot: Snapshot, take: str) -> Handover:
    return Handover.of(snapshot, scope_of(snapshot, take))


def flagged_nodes(snapshot: Snapshot, handover: Handover) -> None:
    count, scope = len(handover.positions), handover.scope
    heading(
        f"{literal(scope.title)}: {count:,} of the {counted(len(snapshot.flagged), 'flag')}"
        if scope
        else _share_flagged(snapshot),
        _remarks(snapshot, handover),
    )
    if count:
        height = "content" if count <= ROWS_IN_SIGHT else 580
        columns = st.column_config
        names = {name: name.capitalize() for name in ("name", "kind", "verdict", "note")} | {
            "rank": columns.NumberColumn("Rank", width=55),
            "score": columns.NumberColumn("Score", format="%.2f", width=60),
            "reasons": columns.TextColumn("Main reason", help="The downloads give further reasons."),
        }
        node_table(snapshot, _listed(handover), "flagged", "Node", names, height=height)
    elif scope:
        st.info("This holds no node at present. Choose something else under Take.")
    else:
        st.info("No node is flagged at this cut. You can still take those that rank highest.")
        few = Cut(top=min(10, -(-len(snapshot.order) // 10)))
        st.button(f"Flag the {few}", on_click=guarded(snapshot.case.update), kwargs={"cut": few})


def _share_flagged(snapshot: Snapshot) -> str:
    flags, total = len(snapshot.flagged), len(snapshot.order)
    if snapshot.kind is None:
        return f"{flags:,} of {total:,} nodes flagged"
    own = int((snapshot.flagged["kind"] == snapshot.kind).sum())
    others = f", and {flags - own:,} of other kinds" if flags > own else ""
    return f"{own:,} of {total:,} {literal(snapshot.kind)} nodes flagged{others}"


def _remarks(snapshot: Snapshot, handover: Handover) -> str:
    remarks = [
        f"The first {LISTED:,} are listed; the downloads hold them all."
        if len(handover.positions) > LISTED
        else "The downloads follow this list."
    ]
    if handover.scope:
        remarks.append("They name no suspect outside it.")
    elif left_out := len(snapshot.within_cut) - len(snapshot.flagged):
        remarks.append(f"Left out as dismissed or as victims: {counted(left_out, 'node')}.")
    return " ".join(remarks)


@remembered
def _listed(handover: Handover) -> pd.DataFrame:
    positions = handover.positions[:LISTED]
    table = handover.result.table(positions)
    table[["verdict", "note"]] = handover.decisions[["verdict", "note"]].reindex(table.index, fill_value="")
    table["reasons"] = ["".join(reasons[:1]) for reasons in handover.reasons(positions)]
    if handover.graph.name_column is not None:
        table["name"] = display_names(handover.graph, positions)
    if "kind" in table and table["kind"].nunique() == 1:
        del table["kind"]
    return table.filter(["rank", "node", "name", "kind", "score", "verdict", "reasons", "note"])
