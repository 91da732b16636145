"""The row at the top: the case, the detector, the marks and the cut."""

from functools import partial

import streamlit as st

from arc_core.cases import Case, Snapshot, Verdict
from arc_core.cases.id_lists import IdList, read_list
from arc_core.cases.items import Item
from arc_core.cases.log import ROW
from arc_core.cases.search import pasted_ids
from arc_core.errors import InputError
from arc_ui import workspaces
from arc_ui.actions import desk
from arc_ui.controls import detector_picker, empty_uploaders, kind_picker, uploader_key
from arc_ui.cut import cut_picker
from arc_ui.explore.scores import scores
from arc_ui.explore.training import detector_settings
from arc_ui.session import guarded, shown_button
from arc_ui.text import counted, literal

MAX_ABSENT = 10  # ids that are named, so that a slip of the pen shows
_PASTED_AS = {verdict.title(): verdict for verdict in Verdict if verdict}


def toolbar(snapshot: Snapshot, item: Item | None) -> None:
    graph, rows = snapshot.graph, desk().listing == ROW
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        size = f"{counted(graph.num_nodes, 'node')} · {counted(graph.num_rows, 'row')}"
        st.markdown(
            f"**{literal(snapshot.settings.name)}** &nbsp; :gray[{size}]", width="stretch", wrap=False
        )
        kind_picker(snapshot)
        detector_picker(snapshot)
        with st.popover("Advanced", key="advanced", size="medium"), st.container(width=400):
            detector_settings(snapshot)
        marks = f"Marks: {sum(map(len, _marks(snapshot))):,}"
        with st.popover(marks, key="marks", size="medium"), st.container(width=400):
            marks_panel(snapshot)
        flags = (
            f"Flagged rows: {len(snapshot.flagged_rows):,}" if rows else f"Flagged: {len(snapshot.flagged):,}"
        )
        with (cut := st.popover(flags, key="cut", size="medium", on_change="rerun")), st.container(width=400):
            cut_picker(snapshot, rows=rows)
            if cut.open and not rows:
                scores(snapshot, item.node if item else None)


def marks_panel(snapshot: Snapshot) -> None:
    verdicts, (nodes, rows) = snapshot.verdicts, _marks(snapshot)
    st.caption(
        f"Nodes: {len(verdicts.normal):,} normal, {len(verdicts.anomalous):,} anomalous, "
        f"{counted(len(verdicts.victims), 'victim')}, {len(verdicts.dismissed):,} dismissed. "
        f"Rows: {len(verdicts.normal_rows):,} normal, {len(verdicts.anomalous_rows):,} anomalous. "
        "Add many nodes at once: separate ids by lines, commas, semicolons, tabs or spaces."
    )
    with st.form("many_marks", border=False):
        st.text_area("Paste ids", key="pasted_ids", height=100)
        st.file_uploader("Or upload a list, with any further columns", key=uploader_key("id file"))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.segmented_control("As", list(_PASTED_AS), default="Normal", required=True, key="pasted_as")
            st.form_submit_button(
                "Mark them", type="primary", size="medium", on_click=guarded(_mark_many), args=[snapshot.case]
            )
    if outcome := st.session_state.pop("pasted_outcome", None):
        st.success(literal(outcome))
    unmark = partial(desk().review.mark, snapshot.case)
    shown_button(
        "Remove all marks", unmark, nodes, Verdict.NONE, rows, type="tertiary", disabled=not nodes + rows
    )


def _marks(snapshot: Snapshot) -> tuple[list[str], list[str]]:
    """The nodes and the rows that teach the detector."""
    verdicts = snapshot.verdicts
    return verdicts.normal + verdicts.anomalous, verdicts.normal_rows + verdicts.anomalous_rows


def _mark_many(case: Case) -> None:
    """Ids that the data lacks keep their verdict for later data."""
    state, workspace, review = st.session_state, workspaces.load(case), desk().review
    graph, file = workspace.graph, state[uploader_key("id file")]
    ids = pasted_ids(graph, state["pasted_ids"]) + ([] if file is None else read_list(file, graph).ids)
    if not ids:
        raise InputError("There are no ids to mark. Paste some, or upload a list.")
    listed = IdList.of(ids, graph)
    review.mark(workspace.case, listed.ids, _PASTED_AS[state["pasted_as"]])
    review.said = f"Marked as {state['pasted_as'].lower()}: {listed}"
    absent = ", ".join(listed.absent[:MAX_ABSENT] + ["…"] * (len(listed.absent) > MAX_ABSENT))
    state["pasted_outcome"] = review.said + f" Not found: {absent}" * bool(absent)
    state["pasted_ids"] = ""
    empty_uploaders("id file")
