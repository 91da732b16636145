"""The top of the Investigate page, and the choice of what it is open on."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from arc_core.cases import Case, Snapshot
from arc_core.cases.findings import findings_of
from arc_core.cases.log import Step
from arc_core.cases.storage import OutdatedError
from arc_ui import workspaces
from arc_ui.actions import desk
from arc_ui.investigate.finder import find_choices, find_field, titled
from arc_ui.investigate.inquiry import Inquiries, Inquiry
from arc_ui.investigate.links import ASKED_FOR, Focus, investigate_button, open_on
from arc_ui.session import selected_node, shown_button
from arc_ui.text import counted, literal

SUGGESTED = 6


def current_inquiry(snapshot: Snapshot) -> Inquiry | None:
    """What was asked for, or else what the address names, or a node newly selected on another page."""
    inquiries, version = Inquiries.at(desk()), snapshot.dataset.data.version
    address, selected = st.query_params.get("on"), selected_node(snapshot)
    try:
        if focus := st.session_state.pop(ASKED_FOR, None):
            inquiries.open(focus.on(snapshot), version)
        elif address and address not in inquiries.addresses:  # a quick click still comes with an earlier one
            inquiries.open(Focus.at(snapshot, address), version)
        elif selected and selected != inquiries.followed:
            inquiries.open(Focus.node(snapshot, selected), version)
    except OutdatedError as error:
        st.info(str(error))
    inquiries.followed, shown = selected, inquiries.current
    while inquiry := inquiries.current:
        try:
            focus = inquiry.focus.on(snapshot)
        except OutdatedError as error:
            if inquiries.trail.pop() is shown and not inquiries.said:
                st.info(str(error))
            continue
        if inquiry.version != version:  # its row numbers hold no longer
            inquiry = inquiries.trail[-1] = Inquiry(focus, version)
        break
    if inquiry is None:
        st.query_params.pop("on", None)
        return None
    inquiries.addresses.add(inquiry.focus.address)
    if inquiry.focus.address != address:
        st.query_params["on"] = inquiry.focus.address
    return inquiry


def header(snapshot: Snapshot, inquiry: Inquiry | None) -> None:
    inquiries, case, verdicts = Inquiries.at(desk()), snapshot.case, snapshot.verdicts
    take = partial(_open_node, case)
    with st.container(horizontal=True, vertical_alignment="center", key="investigate-header"):
        st.title("Investigate", anchor=False, width="stretch")
        if inquiry and len(inquiries.trail) > 1:
            shown_button(
                "Previous", inquiries.back, inquiry.id, icon=":material/arrow_back:", type="tertiary"
            )
        _revert("Undo", verdicts.undoable, case.undo)
        _revert("Redo", verdicts.redoable, case.redo)
        if findings := findings_of(snapshot):
            with st.popover(
                f"Findings ({len(findings):,})", key=f"findings {inquiry and inquiry.id}", on_change="rerun"
            ):
                for finding in findings.values():
                    size = f"{counted(len(finding.members), 'member')}, {counted(len(finding.rows), 'row')}"
                    investigate_button(
                        Focus.finding(finding.id), f"{literal(finding.name)} :gray[{size}]", type="tertiary"
                    )
        find_field(case, "find", "Find a name, an id or an identifier", take)
    find_choices(snapshot, "find", take)
    if inquiries.said:
        st.toast(literal(inquiries.said))
    inquiries.said = ""


def starting_points(snapshot: Snapshot) -> None:
    st.caption("Find a node by its name or id, or start from one of these.")
    patterns, graph = snapshot.result.patterns[:SUGGESTED], snapshot.graph
    nodes, others = st.columns([1, 2], gap="medium")
    with nodes, st.container(gap="xxsmall"):
        st.subheader("Highest ranks", anchor=False)
        for node in graph.ids[snapshot.order[:SUGGESTED]]:
            investigate_button(Focus.node(snapshot, node), literal(titled(graph, node)), type="tertiary")
    with others, st.container(gap="xsmall"):
        if patterns:
            st.subheader("Strongest patterns", anchor=False)
        for pattern in patterns:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                investigate_button(
                    Focus.pattern(snapshot, pattern.number), pattern.kind.capitalize(), width=130
                )
                st.markdown(literal(pattern.text))
        for caveat in snapshot.result.caveats:
            st.caption(literal(caveat))


def _revert(label: str, step: Step | None, revert: Callable[[int], object]) -> None:
    if step:
        icon = f":material/{label.lower()}:"
        shown_button(f"{label} {literal(step.action)}", revert, step.number, icon=icon, type="tertiary")


def _open_node(case: Case, node: str) -> None:
    open_on(Focus.node(workspaces.load(case).findings(), node))
