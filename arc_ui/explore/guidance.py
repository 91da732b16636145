"""One line above the panels that says what the ranking rests on, and what to do next."""

import streamlit as st

from arc_core.cases import Snapshot, Verdict
from arc_core.cases.alerts import NEW, REOPENED
from arc_core.cases.settings import LP_GAD
from arc_core.investigate.names import named
from arc_ui.analysis.frame import image_saver
from arc_ui.explore import WHOLE
from arc_ui.explore.training import status, training_bar
from arc_ui.session import select, shown_button, verdict_button
from arc_ui.text import counted, literal


def guidance(snapshot: Snapshot, view: str) -> None:
    # Always one line high, so that the graph does not move under the pointer.
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall", key="guidance"):
        if snapshot.settings.detector == LP_GAD:
            training_bar(snapshot)
        elif doubtful := snapshot.result.doubtful:
            _doubts(snapshot, sorted(doubtful, key=snapshot.result.ranks.__getitem__))
        elif snapshot.suggestions:
            advice = f"**{'Click' if view == WHOLE else 'Mark'} nodes that you know to be normal.**"
            status(snapshot, ":blue-badge[Suggested]", _alerts(snapshot) or advice)
            accepted = snapshot.case, snapshot.suggestions, Verdict.NORMAL
            verdict_button("Accept the suggestions", *accepted, size="small")
        else:
            status(snapshot, ":green-badge[Your marks]", _advice(snapshot))
        image_saver()


def _doubts(snapshot: Snapshot, doubtful: list[str]) -> None:
    others = f" {counted(len(doubtful) - 1, 'other mark')} to check." if len(doubtful) > 1 else ""
    first = named(snapshot.graph, snapshot.graph.positions(doubtful[:1]))[0]
    doubt = f"{literal(first)} is marked normal but looks anomalous, which can hide nodes like it."
    status(snapshot, ":orange-badge[Check]", doubt + others)
    shown_button("Show it", select, doubtful[0], size="small")
    verdict_button("Unmark it", snapshot.case, doubtful[:1], Verdict.NONE, size="small")


def _alerts(snapshot: Snapshot) -> str:
    if snapshot.dataset.data.period == 1:
        return ""
    new, reopened = (len(snapshot.alerts.nodes(status)) for status in (NEW, REOPENED))
    return f"**With the latest data: {new:,} new and {reopened:,} reopened to review.**"


def _advice(snapshot: Snapshot) -> str:
    if alerts := _alerts(snapshot):
        return alerts
    if len(snapshot.basis.normal) < 5:
        return "Five to ten normal marks, of different sorts, give a steadier ranking."
    return ""
