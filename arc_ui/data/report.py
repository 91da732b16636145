"""The open case's data: what was read, what was guessed, and what was left out."""

from functools import partial

import streamlit as st

from arc_core.cases import Workspace
from arc_core.graph import Graph, Role
from arc_core.io import SEPARATORS, Reading
from arc_ui.data.corrections import corrections, preview
from arc_ui.data.intake import change, replace_files
from arc_ui.data.labels import label_columns
from arc_ui.shell import page
from arc_ui.text import counted, literal

NAMED = 12  # columns of one table


def report(workspace: Workspace) -> None:
    graph, data = workspace.graph, workspace.data
    reading = graph.reading
    assert reading is not None  # a case's graph comes from files
    st.subheader(literal(workspace.case.settings.name), anchor=False)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            for name, count in [
                ("Nodes", graph.num_nodes),
                ("Links", graph.num_edges),
                ("Rows read", reading.rows_read),
            ]:
                st.metric(name, f"{count:,}")
            with st.popover("Add or replace files"), st.container(width=420, gap="xsmall"):
                replace_files(workspace)
            if st.button("Explore", type="primary", icon=":material/arrow_forward:", icon_position="right"):
                st.switch_page(page("explore"))
        for warning in reading.warnings:
            st.warning(literal(warning), icon=":material/warning:")
        st.markdown(
            "\n".join(
                f"- {line}"
                for line in [_guesses(graph, reading), *_uses(graph), *_events(workspace, reading)]
            )
        )
        with st.expander("Correct a guess, name the columns, or limit the dates", icon=":material/tune:"):
            edges = next(iter(reading.edge_previews), None)
            options = corrections(
                f"{data.paths}",
                data.options,
                reading.options,
                edges,
                reading.node_preview,
                workspace.dataset.as_read,
            )
        if options is not None:
            change(partial(workspace.reread, data.files, options))
            st.rerun()
        label_columns(workspace)
        for table in filter(None, [*reading.edge_previews[:1], reading.node_preview]):
            preview(table)


def _guesses(graph: Graph, reading: Reading) -> str:
    options = reading.options
    text = "Links have a direction" if graph.directed else "Links have no direction"
    if options.source is not None:
        ends = literal(options.source), literal(options.target)
        text = (
            "Links go from **{}** to **{}**" if graph.directed else "Links join **{}** and **{}**"
        ).format(*ends)
    if graph.kinds is not None:
        text += ", which are two kinds of node"
    if options.separator is not None:
        names = {mark: name for name, mark in SEPARATORS.items()}
        text += f". Separator: {literal(names.get(options.separator, options.separator))}"
    if options.header is not None:
        text += ". The first row holds the column names" if options.header else ". There is no header row"
    return f"{text}."


def _uses(graph: Graph) -> list[str]:
    lines = []
    for title, table in [("Edge columns", graph.rows), ("Node columns", graph.nodes)]:
        used = table.columns(Role.NUMBER, Role.CATEGORY, Role.DATE, Role.TEXT)
        roles = table.roles | ({graph.time_column: "time"} if table is graph.rows else {})
        named = [f"**{literal(column)}** ({roles[column]})" for column in used[:NAMED]]
        more = f" and {len(used) - NAMED:,} more" if len(used) > NAMED else ""
        if used:
            lines.append(f"{title} in use: {', '.join(named)}{more}")
    return lines


def _events(workspace: Workspace, reading: Reading) -> list[str]:
    edge_files = [literal(file.name) for file in workspace.data.files.edges]
    saved = workspace.case.verdicts.table.index
    absent = int((workspace.graph.ids.get_indexer(saved) < 0).sum())
    counts = [
        (
            "Rows that repeat a pair (merged into one link, and all counted as activity)",
            reading.repeated_pairs,
        ),
        ("Rows that link a node to itself", reading.self_loops),
        *((f"Rows skipped ({literal(reason)})", count) for reason, count in reading.skipped.items()),
        ("Nodes without links", reading.nodes_without_edges),
        ("Nodes without a row in the node table", reading.nodes_without_row),
        ("Verdicts and notes kept for nodes that are not in this data", absent),
    ]
    lines = [f"{what}: **{count:,}**" for what, count in counts if count]
    if len(edge_files) > 1:
        lines.append(f"{counted(len(edge_files), 'edge file')}, read as one: {', '.join(edge_files)}")
    for reason in dict.fromkeys(each.reason for each in reading.left_out):
        columns = [f"**{literal(each.column)}**" for each in reading.left_out if each.reason == reason]
        lines.append(f"Not used as a feature ({literal(reason)}): {', '.join(columns)}")
    return lines
