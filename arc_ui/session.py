"""What a page needs: the open case and the selected node.

    snapshot = open_case("Export")  # first in every page; see `arc_core.cases.Snapshot`
    snapshot.graph, snapshot.labels, snapshot.result, snapshot.detector, snapshot.flagged, snapshot.kind
    snapshot.verdicts.normal, snapshot.verdicts.table, snapshot.settings.cut, snapshot.checksums
    export_case(snapshot.case)  # the bytes of a case file

    selected_node(snapshot), select(node)  # shared by all pages; set it in a widget's callback
    st.button("…", on_click=guarded(change))  # a callback that may raise WorkbenchError
    shown_button("…", change, *arguments), verdict_button("…", case, nodes, verdict)  # act on what was shown

Streamlit keeps the callback of every widget that a tab has ever shown. So a callback holds the `Case`, never
the snapshot or the workspace, which are as large as the graph; `workspaces.load(case)` leads back to them.

`arc_ui.controls` has the shared pickers, `arc_ui.text` shows the analyst's text safely, `arc_ui.waiting` runs
slow work, and `arc_ui.canvas` draws the graph. A WorkbenchError that escapes a page is shown as plain text.
"""

import hashlib
from collections.abc import Callable, Collection
from functools import partial, wraps
from typing import Any

import streamlit as st

from arc_core.cases import Case, Snapshot, Verdict, Workspace
from arc_core.cases.samples import SAMPLES
from arc_core.errors import DeviceError, InputError, WorkbenchError
from arc_ui import workspaces
from arc_ui.actions import Desk, desk
from arc_ui.shell import enter_through_app, page
from arc_ui.text import show_error
from arc_ui.waiting import wait_for


def open_case(title: str) -> Snapshot:
    """The open case, scored. Without one, the page ends here, in an invitation to open one."""
    with st.container(key="status"):
        workspace = open_workspace()
        snapshot = _scored(workspace) if workspace else None
    if snapshot is None:
        _invite(title)
        st.stop()
    return snapshot


def open_workspace() -> Workspace | None:
    """The open case, not yet scored. Its id is kept in the address, which survives a refresh."""
    enter_through_app()
    if failure := st.session_state.pop("failure", None):
        show_error(failure)
    try:
        if sample := st.query_params.get("sample"):
            open_sample(sample)
        case_id = st.session_state.get("case") or st.query_params.get("case")
        if not case_id:
            return None
        case = Case(case_id)
        workspace = workspaces.held(case) or wait_for(f"open {case.id}", partial(workspaces.load, case))
    except WorkbenchError as error:
        if str(error) != failure:
            show_error(error)
        st.query_params.pop("sample", None)
        switch_to(None)
        return None
    switch_to(workspace.case)
    return workspace


def open_sample(name: str) -> None:
    if name not in SAMPLES:
        raise InputError(f"There is no sample {name!r}. Choose from: {', '.join(SAMPLES)}.")
    workspace = wait_for(f"sample {name}", partial(Workspace.of_sample, SAMPLES[name]))
    switch_to((workspaces.held(workspace.case) or workspaces.hold(workspace)).case)
    st.query_params.pop("sample", None)


def switch_to(case: Case | None) -> None:
    """Make this the tab's open case."""
    case_id = case.id if case else None
    if st.session_state.get("case") != case_id:
        st.session_state.update(case=case_id, desk=Desk())
    if case_id is None:
        st.query_params.pop("case", None)
    elif st.query_params.get("case") != case_id:
        st.query_params["case"] = case_id


def selected_node(snapshot: Snapshot) -> str | None:
    item = desk().review.picked(snapshot)
    return item.node if item else None


def select(node: str | None) -> None:
    desk().select(node)


def shown_button(label: str, callback: Callable[..., object], *arguments: object, **options: Any) -> None:
    """A button whose click acts on the `arguments` that it was drawn with.

    Streamlit would take those of the latest run, which the browser may not have shown yet. So each set of
    arguments makes a button of its own; their `repr` must tell them apart.
    """
    key = hashlib.sha256(repr((st.session_state.get("case"), label, arguments)).encode()).hexdigest()[:16]
    st.button(label, key, on_click=guarded(callback), args=arguments, **options)


def verdict_button(label: str, case: Case, nodes: Collection[str], verdict: Verdict, **options: Any) -> None:
    shown_button(label, partial(desk().review.mark, case), tuple(nodes), verdict, **options)


def guarded(callback: Callable[..., object]) -> Callable[..., None]:
    """Callbacks run before the page does, so their errors are kept for it to show."""

    @wraps(callback)
    def call(*args: Any, **keywords: Any) -> None:
        try:
            callback(*args, **keywords)
        except WorkbenchError as error:
            st.session_state["failure"] = str(error)

    return call


def offer_the_cpu(error: DeviceError, then: Callable[[], None] = lambda: None) -> None:
    def use_cpu() -> None:
        Case(st.session_state["case"]).update(device="cpu")
        then()

    show_error(error)
    st.button("Run on the CPU", type="primary", on_click=guarded(use_cpu))


def _scored(workspace: Workspace) -> Snapshot:
    """Fitting and the first layout can take a while. Scoring must see the latest marks, so it comes after."""
    try:
        if not workspace.ready:
            wait_for(f"prepare {id(workspace)}", workspace.prepare)
        return workspace.findings()
    except DeviceError as error:
        offer_the_cpu(error)
        return st.stop()


def _invite(title: str) -> None:
    st.title(title)
    with st.container(border=True, horizontal_alignment="center", key="invitation"):
        st.subheader("No graph is open yet", anchor=False, text_alignment="center")
        st.caption("Bring your own edge list, reopen a saved case, or try a sample.", text_alignment="center")
        if st.button("Open your data", type="primary"):
            st.switch_page(page("data"))
        with st.container(horizontal=True, horizontal_alignment="center"):
            for name, sample in SAMPLES.items():
                st.button(sample.title, on_click=st.query_params.update, kwargs={"sample": name})
