"""The open case's data: what was read, what was guessed, and what was left out."""

import re

import streamlit as st

from arc_core.cases import Workspace
from arc_core.graph import NOBODY, Graph, Role
from arc_core.io import Reading
from arc_ui.data.attempt import changed_elsewhere
from arc_ui.data.changes import date_limit, other_files, other_reading
from arc_ui.data.corrections import preview
from arc_ui.data.database import fetch_new_rows
from arc_ui.data.labels import label_columns
from arc_ui.shell import page
from arc_ui.text import counted, literal

NAMED = 12  # columns of one table


def report(workspace: Workspace) -> None:
    graph = workspace.graph
    reading = graph.reading
    assert reading is not None  # a case's graph comes from files
    st.subheader(literal(workspace.case.settings.name), anchor=False)
    with st.container(key="notice-changed"):
        if outdated := changed_elsewhere(workspace):
            st.warning(
                "The data of this case was changed elsewhere, and is shown as it is now. If you have just "
                "asked for a correction, or to replace or remove a file, that was not done."
            )
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            for name, count in [
                ("Nodes", graph.num_nodes),
                ("Links", graph.num_edges),
                ("Rows read", reading.rows_read),
            ]:
                st.metric(name, f"{count:,}")
            if st.button("Explore", type="primary", icon=":material/arrow_forward:", icon_position="right"):
                st.switch_page(page("explore"))
        with st.container():  # so that a warning moves nothing below it, which would close the forms
            st.markdown(f"Each row is read as: {_with_columns_in_bold(reading.sentence, graph)}")
            for warning in reading.warnings:
                st.warning(literal(warning), icon=":material/warning:")
            lines = [*_kinds(graph), *_uses(graph), *_events(workspace, reading)]
            st.markdown("\n".join(f"- {line}" for line in lines))
            st.caption(_links(graph))
        fetch_new_rows(workspace)
        other_files(workspace, outdated=outdated)
        other_reading(workspace)
        label_columns(workspace)
        for table in filter(None, [*reading.edge_previews[:1], reading.node_preview]):
            preview(table)


def _with_columns_in_bold(sentence: str, graph: Graph) -> str:
    """Columns called "from" and "to" would otherwise read as part of the sentence."""
    names = sorted({*graph.parties, *graph.rows.frame}, key=len, reverse=True)
    pieces = re.split(rf"(?<!\S)((?:{'|'.join(map(re.escape, names))})[,;]?)(?!\S)", sentence)
    return " ".join(
        f"**{literal(piece)}**" if place % 2 else literal(piece.strip())
        for place, piece in enumerate(pieces)
        if piece.strip()
    )


def _links(graph: Graph) -> str:
    """Why the numbers of rows and of links differ."""
    text = "A link is a pair of nodes, however many rows name it. Every row counts as activity."
    if len(graph.relations) > 1:
        return f"{text} Each row names up to {len(graph.relations)} links."
    blank = (graph.sources == NOBODY) | (graph.targets == NOBODY)
    loops, pairs = int(((graph.sources == graph.targets) & ~blank).sum()), graph.arcs.nnz
    rest = [
        ("repeating a pair", graph.num_rows - int(blank.sum()) - loops - pairs),
        ("naming a pair the other way round", pairs - graph.num_edges),
        ("from a node to itself", loops),
        ("with a blank end", int(blank.sum())),
    ]
    parts = [f"{count:,} {what}" for what, count in rest if count]
    return f"{text} Rows that add no link: {', '.join(parts)}." if parts else "Each row is one link."


def _kinds(graph: Graph) -> list[str]:
    if graph.kinds is None:
        return []
    counts = graph.kinds.value_counts().items()
    return ["Kinds of node: " + ", ".join(f"**{literal(kind)}** ({count:,})" for kind, count in counts)]


def _uses(graph: Graph) -> list[str]:
    lines = []
    for title, table in [("Edge columns", graph.rows), ("Node columns", graph.nodes)]:
        used = table.columns(Role.NUMBER, Role.CATEGORY, Role.DATE, Role.TEXT)
        special = {
            graph.currency_column: "currency",
            graph.amount_column: "amount",
            graph.time_column: "time",
        }
        roles = table.roles | (special if table is graph.rows else {})
        named = [
            f"**{literal(column)}**" + f" ({roles[column]})" * (column != roles[column])
            for column in used[:NAMED]
        ]
        more = f" and {len(used) - NAMED:,} more" if len(used) > NAMED else ""
        if used:
            lines.append(f"{title} in use: {', '.join(named)}{more}")
    return lines


def _events(workspace: Workspace, reading: Reading) -> list[str]:
    edge_files = [literal(file.name) for file in workspace.data.files.edges]
    saved = workspace.case.verdicts
    absent = len(saved.table) - len(saved.within(workspace.graph).table)
    counts = [
        *((f"Rows skipped ({literal(reason)})", count) for reason, count in reading.skipped.items()),
        ("Nodes without links", reading.nodes_without_edges),
        ("Nodes without a row in the node table", reading.nodes_without_row),
        ("Verdicts and notes kept for nodes that are not in this data", absent),
    ]
    lines = [f"{what}: **{count:,}**" for what, count in counts if count]
    if limit := date_limit(workspace.data):
        lines.insert(0, f"Only the rows {limit} are read")
    if len(edge_files) > 1:
        lines.append(f"{counted(len(edge_files), 'edge file')}, read as one: {', '.join(edge_files)}")
    left_out = [each for each in reading.left_out if each.column not in workspace.graph.parties]
    for reason in dict.fromkeys(each.reason for each in left_out):
        columns = [f"**{literal(each.column)}**" for each in left_out if each.reason == reason]
        lines.append(f"Not used as a feature ({literal(reason)}): {', '.join(columns)}")
    return lines
