"""Panels of the Export page."""

import io
import re
from collections.abc import Callable
from functools import partial
from typing import IO, Any

import pandas as pd
import streamlit as st

from arc_core.cases import CASE_SUFFIX, Cut, Snapshot, export_case
from arc_core.export import EXCEL_ROWS, Handover, write_csv, write_excel, write_graphml, write_report
from arc_ui.analysis.frame import heading, node_table
from arc_ui.analysis.memory import remembered
from arc_ui.controls import cut_picker
from arc_ui.session import guarded
from arc_ui.text import counted

Only = tuple[str, tuple[str, ...]] | None  # as `Handover.of` takes it

LISTED = 1_000
GROUPS_OFFERED = 500
ROWS_IN_SIGHT = 16
SLOW_IN_EXCEL = 100_000  # rows
TYPES = {
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".graphml": "application/xml",
    ".html": "text/html",
    CASE_SUFFIX: "application/octet-stream",
}


def choice_of_flags(snapshot: Snapshot) -> Handover:
    """The cut, and which of its flags to take."""
    with st.container(horizontal=True, vertical_alignment="bottom", border=True, wrap=False):
        cut_picker(snapshot)
        parts = _parts(snapshot)
        # The options are the key, so a choice lapses when the flags change.
        part = st.selectbox("Take", list(parts), disabled=len(parts) == 1, width=260)
    return _handover(snapshot, parts[part])


def flagged_nodes(snapshot: Snapshot, handover: Handover) -> None:
    count, total, dismissed = len(handover.flagged), len(snapshot.order), len(snapshot.verdicts.dismissed)
    remarks = [
        f"The first {LISTED:,} are listed; the downloads hold them all."
        if count > LISTED
        else "The downloads follow this list.",
        f"Left out: {counted(dismissed, 'dismissed node')}." if dismissed else "",
    ]
    flags = len(snapshot.flagged)
    title = f"{count:,} of {total:,} nodes flagged" if count == flags else f"{count:,} of the {flags:,} flags"
    heading(title, " ".join(remarks))
    if not count:
        st.info("No node is flagged at this cut. You can still take those that rank highest.")
        few = Cut(top=min(10, -(-total // 10)))
        st.button(f"Flag the {few}", on_click=guarded(snapshot.case.update), kwargs={"cut": few})
        return
    columns = st.column_config
    node_table(
        snapshot,
        _listed(handover),
        "flagged",
        height="content" if count <= ROWS_IN_SIGHT else 580,
        column_config={
            "rank": columns.NumberColumn("Rank", width=55),
            "node": "Node",
            "score": columns.NumberColumn("Score", format="%.2f", width=60),
            "reasons": columns.TextColumn("Main reason", help="The downloads give further reasons."),
            "verdict": "Verdict",
            "note": "Note",
        },
    )


def tables(snapshot: Snapshot, handover: Handover) -> None:
    with st.container(border=True):
        heading("Tables", "With score, rank, reasons, verdict, note, group and your own columns.")
        _table(handover, "Flagged nodes", len(handover.flagged), handover.nodes, primary=True)
        whole = _handover(snapshot, None)
        _table(whole, "All nodes", snapshot.graph.num_nodes, partial(whole.nodes, everyone=True))
        _table(handover, "Edge rows", len(handover.edge_rows), handover.edges)
        st.caption(f"Edge rows are those with a flagged node at either end: {len(handover.edge_rows):,}.")


def report(snapshot: Snapshot, handover: Handover) -> None:
    with st.container(border=True):
        heading("To hand over", "A printable report, or the case to reopen elsewhere.")
        with st.container(horizontal=True):
            _download(handover, "Report (HTML)", "report.html", partial(write_report, handover))
            case = snapshot.case
            _download(
                handover, "Whole case", f"case{CASE_SUFFIX}", lambda file: file.write(export_case(case))
            )


def subgraph(snapshot: Snapshot, handover: Handover) -> None:
    with st.container(border=True):
        heading("For Gephi", "The flagged nodes and the edge rows among them.")
        with st.container(horizontal=True, vertical_alignment="center"):
            button = st.container()
            # Nodes of one kind never touch, so alone they would have no edges.
            neighbours = st.checkbox(
                "With their neighbours", value=snapshot.kind is not None, width="stretch"
            )
            with button:
                write = partial(write_graphml, handover, neighbours=neighbours)
                _download(handover, "Subgraph (GraphML)", "subgraph.graphml", write)


def _table(
    handover: Handover, title: str, rows: int, make: Callable[[], pd.DataFrame], primary: bool = False
) -> None:
    name = title.lower().replace(" ", "-")

    def excel(file: IO[bytes]) -> None:
        write_excel(
            {title: make(), "Record": pd.DataFrame(handover.record(), columns=["item", "value"])}, file
        )

    warning = None
    if rows > SLOW_IN_EXCEL:
        warning = (
            f"A sheet holds {EXCEL_ROWS:,} rows. Take the CSV."
            if rows > EXCEL_ROWS
            else "This can take minutes."
        )
    with st.container(horizontal=True):
        kind = "primary" if primary else "secondary"
        _download(handover, f"{title} (CSV)", f"{name}.csv", lambda file: write_csv(make(), file), type=kind)
        _download(
            handover, f"{title} (Excel)", f"{name}.xlsx", excel, help=warning, disabled=rows > EXCEL_ROWS
        )


def _download(
    handover: Handover, label: str, name: str, write: Callable[[IO[bytes]], object], **options: Any
) -> None:
    """The file is made when the button is clicked."""

    def content() -> bytes:
        file = io.BytesIO()
        write(file)
        return file.getvalue()

    stem = "-".join(re.findall(r"\w+", handover.title.lower()))[:60] or "graph"
    mime = TYPES[name[name.rindex(".") :]]
    st.download_button(
        label,
        content,
        f"{stem}-{name}",
        mime,
        on_click="ignore",
        icon=":material/download:",
        width="stretch",
        **options,
    )


@remembered
def _parts(snapshot: Snapshot) -> dict[str, Only]:
    """All the flags, those that the analyst has confirmed, and each group, by their titles."""
    nodes = snapshot.flagged["node"]
    parts: dict[str, Only] = {f"All flags ({len(nodes):,})": None}
    if confirmed := tuple(nodes[nodes.isin(snapshot.verdicts.anomalous)]):
        parts[f"Marked anomalous ({len(confirmed):,})"] = "those marked anomalous", confirmed
    for number, group in enumerate(snapshot.groups[:GROUPS_OFFERED], 1):
        members = tuple(snapshot.graph.ids[group])
        parts[f"Group {number} ({len(members):,}), with {members[0]}"] = f"the group of {members[0]}", members
    return parts


@remembered
def _handover(snapshot: Snapshot, only: Only) -> Handover:
    return Handover.of(snapshot, only)


@remembered
def _listed(handover: Handover) -> pd.DataFrame:
    listed = handover.flagged.iloc[:LISTED]
    decisions = handover.decisions[["verdict", "note"]].reindex(listed.index, fill_value="")
    reasons = handover.result.reasons(listed["node"], limit=1)
    return listed[["rank", "node", "score"]].assign(
        verdict=decisions["verdict"], reasons=reasons, note=decisions["note"]
    )
