"""Columns that look like known answers, offered for evaluation or as marks."""

import streamlit as st

from arc_core.cases import Verdict, Workspace
from arc_core.errors import InputError
from arc_core.graph import Role
from arc_ui.session import guarded
from arc_ui.text import counted, literal

NORMAL_EXAMPLES = 20  # more add little, and the rest stay free for evaluation


def label_columns(workspace: Workspace) -> None:
    graph = workspace.graph
    for column in graph.nodes.columns(Role.LABEL):
        _offer(workspace, column, of_edges=False)
    for column in graph.rows.columns(Role.LABEL):
        _offer(workspace, column, of_edges=True)


def _offer(workspace: Workspace, column: str, *, of_edges: bool) -> None:
    case, key = workspace.case, f"label {of_edges} {column}"
    settings = case.settings
    st.markdown(f"**{literal(column)}** looks like known answers, so the detectors do not see it.")
    end = None
    if of_edges:
        ends = {"source": "Where the link starts", "target": "Where it ends", "both": "Both ends"}
        default = settings.label_end if settings.label_column == column else None
        end = st.segmented_control(
            "Which node does it label?", ends, default=default, format_func=ends.__getitem__, key=key
        )
        if end is None:
            return
    try:
        labels = workspace.dataset.column_labels(column, end)
    except InputError as error:
        st.caption(literal(error))
        return
    anomalous, normal = labels.index[labels], labels[~labels]
    examples = normal.sample(min(len(normal), NORMAL_EXAMPLES), random_state=0).index
    in_use = (settings.label_column, settings.label_end) == (column, end)
    with st.container(horizontal=True):
        st.button(
            "Stop using it for evaluation" if in_use else "Use it for evaluation",
            f"{key} use",
            on_click=guarded(case.update),
            kwargs={"label_column": None if in_use else column, "label_end": end},
        )
        for nodes, verdict in [(anomalous, Verdict.ANOMALOUS), (examples, Verdict.NORMAL)]:
            if st.button(
                f"Mark {counted(len(nodes), 'node')} as {verdict}", f"{key} {verdict}", disabled=nodes.empty
            ):
                unjudged = nodes[case.verdicts.of(nodes) == Verdict.NONE]
                case.record(dict.fromkeys(unjudged, verdict), reason=f"labelled so in the column {column}")
                st.toast(
                    f"Marked {counted(len(unjudged), 'node')} as {verdict}. Your earlier verdicts stand."
                )
