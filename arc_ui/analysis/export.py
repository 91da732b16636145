"""Panels of the Export page."""

from itertools import islice

import numpy as np
import pandas as pd
import streamlit as st

from arc_core.cases import Cut, Snapshot
from arc_core.cases.narrative import narrate
from arc_core.export import Handover
from arc_core.export.rows import patterns_taken, row_reasons, rows_taken
from arc_core.export.summary import case_draft
from arc_core.investigate.names import display_names
from arc_core.investigate.tally import Tally
from arc_ui.analysis.frame import heading, node_table
from arc_ui.analysis.listing import looks
from arc_ui.controls import bound
from arc_ui.cut import cut_picker
from arc_ui.downloads.takes import scope_of
from arc_ui.memory import remembered
from arc_ui.session import guarded
from arc_ui.text import counted, literal

LISTED = 1_000
ROWS_LISTED = 100  # each row's reasons take a millisecond
NODES, ROWS, PATTERNS = "Nodes", "Rows", "Patterns"


def not_yet(snapshot: Snapshot) -> None:
    st.info(
        f"{snapshot.basis.stands_in_for} is working out its scores, and the downloads appear when it has. "
        f"Cancel it to take those of {snapshot.result.detector} instead.",
        icon=":material/hourglass_top:",
    )


@remembered
def handover_of(snapshot: Snapshot, take: str) -> Handover:
    return Handover.of(snapshot, scope_of(snapshot, take))


def chosen_list(snapshot: Snapshot, handover: Handover) -> None:
    lists = {NODES: _flagged_nodes, ROWS: _flagged_rows, PATTERNS: _patterns}
    chosen = st.segmented_control(
        "List",
        list(lists),
        default=NODES,
        required=True,
        label_visibility="collapsed",
        key="export_list",
        persist_state="session",
    )
    if chosen != PATTERNS and not handover.is_scheme:
        with st.container(border=True):
            cut_picker(snapshot, rows=chosen == ROWS)
    lists[chosen](snapshot, handover)


def case_narrative(snapshot: Snapshot, handover: Handover) -> None:
    if handover.scope:
        return
    draft = case_draft(handover)

    def save(text: str) -> None:
        narrate(snapshot.case, "" if text.split() == draft.split() else text.strip())

    with st.expander("Summary at the head of the report"), st.container(key="case_narrative"):
        shown = bound("summary", handover.narrative or draft, save)
        st.text_area("Summary", height="content", label_visibility="collapsed", **shown)
        st.caption("Your own words stay as you leave them. Empty the field to have it drafted again.")


def _flagged_nodes(snapshot: Snapshot, handover: Handover) -> None:
    count, scope = len(handover.positions), handover.scope
    if scope is None:
        title = _share_flagged(snapshot)
    elif handover.is_scheme:
        title = f"{literal(scope.title)}: {counted(count, 'node')}"
    else:
        title = f"{literal(scope.title)}: {count:,} of the {counted(len(snapshot.flagged), 'flag')}"
    heading(title, _remarks(snapshot, handover))
    if count:
        table = _listed(handover)
        node_table(snapshot, table, "flagged", **looks(table))
    elif scope:
        st.info("This holds no node at present. Choose something else under Take.")
    else:
        st.info("No node is flagged at this cut. You can still take those that rank highest.")
        few = Cut(top=min(10, -(-len(snapshot.order) // 10)))
        st.button(f"Flag the {few}", on_click=guarded(snapshot.case.update), kwargs={"cut": few})


def _flagged_rows(snapshot: Snapshot, handover: Handover) -> None:
    count, scope = len(rows_taken(handover)), handover.scope
    heading(
        f"{literal(scope.title)}: {counted(count, 'row' if handover.is_scheme else 'flagged row')}"
        if scope
        else f"{count:,} of {snapshot.graph.num_rows:,} rows flagged",
        f"The first {ROWS_LISTED} are listed; the downloads hold them all, with your own columns."
        if count > ROWS_LISTED
        else "The downloads follow this list, and add your own columns.",
    )
    if count:
        st.dataframe(table := _rows_listed(handover), hide_index=True, **looks(table))
    else:
        st.info("No row is flagged at this cut.")


def _patterns(snapshot: Snapshot, handover: Handover) -> None:
    table = _patterns_listed(handover)
    count, scope = len(patterns_taken(handover)), handover.scope
    heading(
        f"{literal(scope.title)}: {counted(count, 'pattern')}" if scope else counted(count, "pattern"),
        f"The {f'{ROWS_LISTED} ' * (count > ROWS_LISTED)}strongest come first. "
        "The downloads add each one's period, totals, nodes and rows.",
    )
    if count:
        st.dataframe(table, hide_index=True, **looks(table))
    else:
        st.info("No pattern lies within this." if scope else "No pattern was found among the rows.")
    for caveat in snapshot.result.caveats:
        st.caption(literal(caveat))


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
    return _filled(table.filter(["rank", "node", "kind", "score", "verdict", "name", "reasons", "note"]))


@remembered
def _rows_listed(handover: Handover) -> pd.DataFrame:
    rows, scored = rows_taken(handover)[:ROWS_LISTED], handover.result.rows
    ids = handover.graph.row_ids[rows]
    table = pd.DataFrame({"rank": scored.ranks[rows], "row": ids, "score": scored.values[rows]}, ids)
    table[["verdict", "note"]] = handover.row_decisions[["verdict", "note"]].reindex(ids, fill_value="")
    table.insert(4, "what", _in_brief(handover, rows))
    table.insert(5, "reasons", ["".join(reasons[:1]) for reasons in row_reasons(handover, rows)])
    return _filled(table)


@remembered
def _patterns_listed(handover: Handover) -> pd.DataFrame:
    patterns = islice(patterns_taken(handover).items(), ROWS_LISTED)
    lines = [(place, pattern.kind, pattern.strength, pattern.text) for place, pattern in patterns]
    return pd.DataFrame(lines, columns=["pattern", "kind", "strength", "text"])


def _in_brief(handover: Handover, rows: np.ndarray) -> list[str]:
    """The two ends of each row, its amount and its time."""
    graph = handover.graph
    ends = zip(
        *(handover.party_ids(party, rows).fillna("(blank)") for party in graph.relations[0]), strict=True
    )
    tallies = (Tally.of(graph, rows[[place]]) for place in range(len(rows)))
    link = " → " if graph.directed else " – "
    return [
        " · ".join(filter(None, [link.join(pair), *tally.sums, tally.period()]))
        for pair, tally in zip(ends, tallies, strict=True)
    ]


def _filled(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns=[name for name in ("verdict", "note") if (table[name] == "").all()])
