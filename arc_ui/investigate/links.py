"""How any page opens Investigate.

investigate_button(Focus.node(snapshot, node))  # or Focus.row, .pattern, .group, .finding
open_on(focus)  # in a callback or in the page; the switch follows at once
link_to(snapshot.case, focus)  # for an <a href>: it survives a refresh, and holds no data
"""

from typing import Any

import streamlit as st

from arc_core.cases import Case
from arc_ui.investigate.focus import Focus
from arc_ui.session import shown_button
from arc_ui.shell import GOING

__all__ = ["Focus", "investigate_button", "link_to", "open_on"]

ASKED_FOR = "investigate_on"


def open_on(focus: Focus) -> None:
    st.session_state.update({ASKED_FOR: focus, GOING: "investigate"})


def investigate_button(focus: Focus, label: str = "Investigate", **options: Any) -> None:
    """A button that opens what it was drawn for. `options` are those of `st.button`."""
    shown_button(label, open_on, focus, **options)


def link_to(case: Case, focus: Focus) -> str:
    return f"investigate?case={case.id}&on={focus.address}"
