"""The tabs under the picture: why the item is listed, and its members, rows and values."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from arc_core.cases import Snapshot
from arc_core.cases.finding import FINDING
from arc_core.cases.findings import findings_of
from arc_core.cases.items import GROUP, PATTERN, Item, pattern_of, patterns_holding
from arc_core.cases.log import ROW
from arc_core.cases.picture import story_of
from arc_core.graph.cells import beside, row_cells
from arc_core.investigate.names import display_names, few_named
from arc_core.investigate.roles import roles_in
from arc_ui.explore import OWN, dossier
from arc_ui.explore.dossier import MAX_ROWS, bullets, shares, table
from arc_ui.explore.pictures import group_picture
from arc_ui.explore.tabs import tabs
from arc_ui.text import counted, literal

MAX_MEMBERS = 200


def evidence(snapshot: Snapshot, item: Item | None, view: str) -> None:
    if item is None:
        return
    panels: dict[str, Callable[..., None]]
    if item.what == ROW:
        tabs({"Why": _row, "Cells": _cells}, "row_tab", snapshot, item)
    elif item.what == PATTERN:
        tabs({"Why": _pattern, "Members": _members, "Rows": _rows}, "pattern_tab", snapshot, item)
    elif item.what == FINDING:
        tabs({"Summary": _finding, "Members": _members, "Rows": _rows}, "finding_tab", snapshot, item)
    else:
        if item.what == GROUP and view != OWN:
            group_picture(snapshot, item, "250px")
        panels = {
            "Why": dossier.reasons,
            "Values": dossier.values,
            "Rows": dossier.rows,
            "Neighbours": dossier.neighbours,
        }
        tabs(panels, "dossier_tab", snapshot, item.node)


def _row(snapshot: Snapshot, item: Item) -> None:
    explanation = snapshot.result.explain_row(item.rows[0])
    bullets([reason.text for reason in explanation.reasons])
    dossier.names(snapshot, "Named above", [node for reason in explanation.reasons for node in reason.nodes])
    for pattern in patterns_holding(snapshot, snapshot.graph.row_positions(item.rows)):
        dossier.pattern_button(snapshot, pattern)
    shares(explanation.shares)


def _cells(snapshot: Snapshot, item: Item) -> None:
    cells = row_cells(snapshot.graph, snapshot.graph.row_positions(item.rows)).iloc[0].dropna()
    table(pd.DataFrame({"Column": cells.index, "As in the file": cells.to_numpy()}))


def _pattern(snapshot: Snapshot, item: Item) -> None:
    from arc_core.explain.patterns import KINDS

    pattern = pattern_of(snapshot, item)
    assert pattern is not None
    bullets([pattern.text])
    _core(snapshot, item)
    st.caption(f"{pattern.kind.capitalize()}: {KINDS[pattern.kind]} Its strength is {pattern.strength:.3g}.")
    if pattern.number in snapshot.alerts.new_patterns:
        st.caption("It has rows in the latest data.")


def _finding(snapshot: Snapshot, item: Item) -> None:
    finding = findings_of(snapshot)[item.key]
    contents = finding.within(snapshot.graph)
    st.text(finding.narrative or "It has no narrative yet. Write one, or change its members, in Investigate.")
    _core(snapshot, item)
    st.caption(f"Kept by {literal(finding.author or 'an unnamed account')} on {finding.created:%d %B %Y}.")
    if contents.absent_members or contents.absent_rows:
        absent = f"{counted(contents.absent_members, 'member')} and {counted(contents.absent_rows, ROW)}"
        st.caption(f"Not in the present data: {absent}.")


def _core(snapshot: Snapshot, item: Item) -> None:
    if item.nodes:
        core = few_named(snapshot.graph, snapshot.graph.positions(item.nodes), dossier.MAX_NAMED)
        st.markdown(f"**A verdict goes to** {literal(core)}.")


def _members(snapshot: Snapshot, item: Item) -> None:
    graph = snapshot.graph
    if pattern := pattern_of(snapshot, item):
        positions, roles = pattern.positions, roles_in(graph, pattern.row_numbers, pattern.positions)
    else:
        positions, _, roles, *_ = findings_of(snapshot)[item.key].within(graph)
    if len(positions) > MAX_MEMBERS:
        st.caption(f"The first {MAX_MEMBERS} of {len(positions):,}.")
    nodes = graph.ids[shown := positions[:MAX_MEMBERS]]
    members = {
        "Node": nodes,
        **({"Name": display_names(graph, shown)} if graph.name_column else {}),
        "Role": roles[:MAX_MEMBERS],
        "Takes the verdict": np.where(nodes.isin(item.nodes), "yes", "no"),
        "Verdict": snapshot.verdicts.of(nodes).to_numpy(),
    }
    table(pd.DataFrame(members), "arc-words")


def _rows(snapshot: Snapshot, item: Item) -> None:
    graph, story = snapshot.graph, story_of(snapshot, item)
    assert story is not None
    if len(story.rows) > MAX_ROWS:
        st.caption(f"The first {MAX_ROWS:,} of {len(story.rows):,}.")
    rows = story.rows[:MAX_ROWS]
    cells = row_cells(graph, rows)
    if graph.name_column:
        names = {f"{end} name": display_names(graph, graph.parties[end][rows]) for end in graph.relations[0]}
        cells = beside(cells, pd.DataFrame(names))
    dossier.grid(cells)
