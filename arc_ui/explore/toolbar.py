"""The row above the graph: the case, the detector, the marks and the cut."""

import io
from typing import IO

import streamlit as st

from arc_core.cases import Case, Snapshot, Verdict
from arc_core.errors import InputError
from arc_core.io import read_ids
from arc_ui import workspaces
from arc_ui.controls import detector_picker, empty_uploaders, kind_picker, uploader_key
from arc_ui.cut import cut_picker
from arc_ui.explore.training import detector_settings
from arc_ui.session import guarded, select
from arc_ui.text import counted, literal

_PASTED_AS = {"Normal": Verdict.NORMAL, "Anomalous": Verdict.ANOMALOUS, "Dismissed": Verdict.DISMISSED}


def toolbar(snapshot: Snapshot) -> None:
    graph, verdicts = snapshot.graph, snapshot.verdicts
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False, key="toolbar"):
        size = f"{counted(graph.num_nodes, 'node')} · {counted(graph.num_edges, 'link')}"
        st.markdown(f"**{literal(snapshot.settings.name)}** &nbsp; :gray[{size}]", width="stretch")
        kind_picker(snapshot)
        detector_picker(snapshot)
        for key, label, panel in [
            ("advanced", "Advanced", detector_settings),
            ("marks", f"Marks: {len(verdicts.normal) + len(verdicts.anomalous):,}", marks_panel),
            ("cut", f"Flagged: {len(snapshot.flagged):,}", cut_picker),
        ]:
            with st.popover(label, key=key, size="medium"), st.container(width=400):
                panel(snapshot)
        st.button(
            "Undo",
            shortcut="U",
            size="medium",
            disabled=verdicts.log.empty,
            on_click=guarded(_undo),
            args=[snapshot.case],
        )


def marks_panel(snapshot: Snapshot) -> None:
    verdicts = snapshot.verdicts
    st.caption(
        f"{len(verdicts.normal):,} normal, {len(verdicts.anomalous):,} anomalous, "
        f"{len(verdicts.dismissed):,} dismissed. Add many at once, one id a line."
    )
    with st.form("many_marks", border=False):
        st.text_area("Paste ids", key="pasted_ids", height=100)
        st.file_uploader("Or upload a list", key=uploader_key("id file"))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.segmented_control("As", list(_PASTED_AS), default="Normal", required=True, key="pasted_as")
            st.form_submit_button(
                "Mark them", type="primary", size="medium", on_click=guarded(_mark_many), args=[snapshot.case]
            )
    cleared = dict.fromkeys(verdicts.normal + verdicts.anomalous, Verdict.NONE)
    st.button(
        "Remove all marks",
        type="tertiary",
        disabled=not cleared,
        on_click=guarded(snapshot.case.record),
        args=[cleared],
    )


def _mark_many(case: Case) -> None:
    state = st.session_state
    sources: list[IO | None] = [io.StringIO(state["pasted_ids"]) if state["pasted_ids"].strip() else None]
    sources.append(state[uploader_key("id file")])
    nodes = [node for source in sources if source is not None for node in read_ids(source)]
    if not nodes:
        raise InputError("There are no ids to mark. Paste some, one a line, or upload a list.")
    workspaces.load(case).graph.positions(nodes)  # one unknown id, and none is marked
    case.record(dict.fromkeys(nodes, _PASTED_AS[state["pasted_as"]]))
    state["pasted_ids"] = ""
    empty_uploaders("id file")


def _undo(case: Case) -> None:
    nodes = case.undo()
    select(nodes[0] if len(nodes) == 1 else None)
