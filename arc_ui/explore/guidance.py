"""One line above the graph that says what the ranking rests on, and what to do next."""

import streamlit as st

from arc_core.cases import Snapshot, Verdict
from arc_core.cases.settings import LP_GAD
from arc_ui.explore.training import training_bar
from arc_ui.session import guarded, select
from arc_ui.text import counted, literal


def guidance(snapshot: Snapshot) -> None:
    # Always one line high, so that the graph does not move under the pointer.
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall", key="guidance"):
        if snapshot.settings.detector == LP_GAD:
            training_bar(snapshot)
        elif doubtful := snapshot.result.doubtful:
            _doubts(snapshot, sorted(doubtful, key=snapshot.result.ranks.__getitem__))
        elif suggested := snapshot.suggestions:
            _suggestions(snapshot, suggested)
        else:
            _basis(snapshot)


def _suggestions(snapshot: Snapshot, suggested: list[str]) -> None:
    typical = counted(len(suggested), "typical node")
    st.markdown(
        f":blue-badge[Suggested] For now, every node is compared with {typical} (hollow squares). "
        "**Click nodes that you know to be normal**, and the ranking follows."
    )
    marks = dict.fromkeys(suggested, Verdict.NORMAL)
    st.button("Accept the suggestions", size="small", on_click=guarded(snapshot.case.record), args=[marks])


def _doubts(snapshot: Snapshot, doubtful: list[str]) -> None:
    others = f" {counted(len(doubtful) - 1, 'other mark')} to check." if len(doubtful) > 1 else ""
    st.markdown(
        f":orange-badge[Check] {literal(doubtful[0])} is marked normal but looks anomalous, "
        f"which can hide nodes like it.{others}"
    )
    st.button("Show it", size="small", on_click=select, args=[doubtful[0]])
    st.button(
        "Unmark it", size="small", on_click=guarded(snapshot.case.record), args=[{doubtful[0]: Verdict.NONE}]
    )


def _basis(snapshot: Snapshot) -> None:
    normal, anomalous = len(snapshot.verdicts.normal), len(snapshot.verdicts.anomalous)
    text = f":green-badge[Your marks] Ranked against {counted(normal, 'normal example')}"
    text += f" and {anomalous:,} anomalous." if anomalous and snapshot.basis.method != "arc" else "."
    if normal < 5:
        text += " Five to ten, of different sorts, give a steadier ranking."
    if snapshot.settings.flagged_before is not None:
        text += f" Since the data was replaced: {counted(len(snapshot.newly_flagged), 'new flag')}."
    st.markdown(text)
