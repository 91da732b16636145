"""The case's lists of known bad and known good ids."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from arc_core.cases import Case, Workspace
from arc_core.cases.id_lists import read_list
from arc_core.cases.watchlists import unwatch, watch
from arc_core.errors import InputError
from arc_ui import workspaces
from arc_ui.controls import empty_uploaders, uploader_key
from arc_ui.session import guarded, shown_button
from arc_ui.text import literal

_GOOD = {"Known bad": False, "Known good": True}


def watchlists(workspace: Workspace) -> None:
    case = workspace.case
    for name, each in workspace.scorer.monitor.watchlists(case.verdicts).lists.items():
        badge = f":{'green' if each.good else 'red'}-badge[{each.sort.capitalize()}]"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{literal(name)}** {badge}  \n{literal(each)}", width="stretch")
            shown_button("Remove", partial(unwatch, case), name, size="medium")
    st.caption(
        "A list may have a header, further columns, and ids or identifiers that this data lacks. It moves no "
        "score: each node shows how far it is from a listed one, and new rows of a known bad one raise an "
        "alert. A file with the name of a list replaces it."
    )
    with st.form("watchlist", border=False):
        st.file_uploader("Watchlist", key=uploader_key("watchlist"))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.segmented_control("These are", _GOOD, default="Known bad", required=True, key="watchlist_sort")
            st.form_submit_button("Add the list", size="medium", on_click=guarded(_add), args=[case])


def _add(case: Case) -> None:
    if (file := st.session_state[uploader_key("watchlist")]) is None:
        raise InputError("There is no list to add. Choose its file first.")
    workspace, good = workspaces.load(case), _GOOD[st.session_state["watchlist_sort"]]
    watch(workspace.case, PurePath(file.name).stem, read_list(file, workspace.graph), good=good)
    empty_uploaders("watchlist")
