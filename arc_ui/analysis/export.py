"""Panels of the Export page."""

import io
import re
from collections.abc import Callable
from functools import partial
from typing import IO, Any

import pandas as pd
import streamlit as st

from arc_core.cases import CASE_SUFFIX, Findings, export_case
from arc_core.export import EXCEL_ROWS, Handover, write_csv, write_excel, write_graphml, write_report
from arc_ui.analysis.frame import heading, node_table
from arc_ui.analysis.memory import remembered
from arc_ui.controls import cut_picker
from arc_ui.text import counted

LISTED = 2_000
ROWS_IN_SIGHT = 16
SLOW_IN_EXCEL = 100_000  # rows
TYPES = {
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".graphml": "application/xml",
    ".html": "text/html",
    CASE_SUFFIX: "application/octet-stream",
}


def cut(findings: Findings) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        cut_picker(findings)


def flagged_nodes(findings: Findings) -> None:
    count, total, dismissed = len(findings.flagged), len(findings.order), len(findings.verdicts.dismissed)
    remarks = [
        f"The first {LISTED:,} are listed; the downloads hold them all."
        if count > LISTED
        else "The downloads follow this cut.",
        f"Left out: {counted(dismissed, 'dismissed node')}." if dismissed else "",
    ]
    heading(f"{count:,} of {total:,} nodes flagged", " ".join(remarks))
    if not count:
        st.info("No node is flagged at this cut. Flag by a number or a share to take the most unusual ones.")
        return
    columns = st.column_config
    node_table(
        findings,
        _listed(findings),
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


def tables(findings: Findings) -> None:
    handover = _handover(findings)
    with st.container(border=True):
        heading("Tables", "With score, rank, reasons, verdict, note and your own columns.")
        _table(findings, "Flagged nodes", len(handover.flagged), handover.nodes, primary=True)
        _table(findings, "All nodes", findings.graph.num_nodes, partial(handover.nodes, everyone=True))
        _table(findings, "Edge rows", len(handover.edge_rows), handover.edges)
        st.caption(f"Edge rows are those with a flagged node at either end: {len(handover.edge_rows):,}.")


def report(findings: Findings) -> None:
    with st.container(border=True):
        heading("To hand over", "A printable report, or the case to reopen elsewhere.")
        with st.container(horizontal=True):
            _download(findings, "Report (HTML)", "report.html", partial(write_report, _handover(findings)))
            case = findings.case
            _download(
                findings, "Whole case", f"case{CASE_SUFFIX}", lambda file: file.write(export_case(case))
            )


def subgraph(findings: Findings) -> None:
    with st.container(border=True):
        heading("For Gephi", "The flagged nodes and the edge rows among them.")
        with st.container(horizontal=True, vertical_alignment="center"):
            button = st.container()
            # Nodes of one kind never touch, so alone they would have no edges.
            neighbours = st.checkbox(
                "With their neighbours", value=findings.kind is not None, width="stretch"
            )
            with button:
                write = partial(write_graphml, _handover(findings), neighbours=neighbours)
                _download(findings, "Subgraph (GraphML)", "subgraph.graphml", write)


def _table(
    findings: Findings, title: str, rows: int, make: Callable[[], pd.DataFrame], primary: bool = False
) -> None:
    handover, name = _handover(findings), title.lower().replace(" ", "-")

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
        _download(findings, f"{title} (CSV)", f"{name}.csv", lambda file: write_csv(make(), file), type=kind)
        _download(
            findings, f"{title} (Excel)", f"{name}.xlsx", excel, help=warning, disabled=rows > EXCEL_ROWS
        )


def _download(
    findings: Findings, label: str, name: str, write: Callable[[IO[bytes]], object], **options: Any
) -> None:
    """The file is made when the button is clicked."""

    def content() -> bytes:
        file = io.BytesIO()
        write(file)
        return file.getvalue()

    stem = "-".join(re.findall(r"\w+", findings.settings.name.lower()))[:60] or "graph"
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
def _handover(findings: Findings) -> Handover:
    return Handover.of(findings)


@remembered
def _listed(findings: Findings) -> pd.DataFrame:
    listed, verdicts = findings.flagged.iloc[:LISTED], findings.verdicts
    nodes = listed["node"]
    return listed[["rank", "node", "score"]].assign(
        verdict=verdicts.of(nodes),
        reasons=findings.result.reasons(nodes, limit=1),
        note=verdicts.notes(nodes),
    )
