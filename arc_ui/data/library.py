"""The samples and the saved cases."""

from functools import partial
from zoneinfo import ZoneInfo

import streamlit as st

from arc_core.cases import CASE_SUFFIX, Case, Workspace, export_case, import_case, saved_cases
from arc_core.cases.library import verdict_count
from arc_core.cases.samples import SAMPLES
from arc_core.errors import WorkbenchError
from arc_ui import workspaces
from arc_ui.controls import bound, empty_uploaders, uploader_key
from arc_ui.session import guarded, open_sample, switch_to
from arc_ui.shell import page
from arc_ui.text import counted, literal

PAGE = 6


def samples() -> None:
    st.subheader("Try a sample", anchor=False)
    cards = st.grid(3, min_column_width=170)
    for name, sample in SAMPLES.items():
        with cards, st.container(border=True, height="stretch", vertical_alignment="distribute"):
            st.markdown(f"**{sample.title}**  \n:gray[{sample.story}]")
            if st.button(f"Open {sample.title.lower()}", width="stretch"):
                open_sample(name)
                st.switch_page(page("explore"))


def saved(workspace: Workspace | None) -> None:
    cases = saved_cases()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Saved cases", anchor=False)
        with st.popover("Import a case file", type="tertiary"):
            key = uploader_key("case file")
            st.file_uploader("Case file", CASE_SUFFIX, key=key, on_change=guarded(_import), args=[key])
    if not cases:
        st.caption("Your data, marks and notes are saved on this computer as you work, and are listed here.")
        return
    with st.container(border=True, gap="xsmall"):
        rows = st.container(gap="xsmall")
        number = st.pagination(-(-len(cases) // PAGE), key="cases_page") if len(cases) > PAGE else 1
    for case in cases[(number - 1) * PAGE : number * PAGE]:
        with (
            rows,
            st.container(
                horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall", key=f"case-{case.id}"
            ),
        ):
            _case_row(case, is_open=workspace is not None and workspace.case == case)


def _case_row(case: Case, *, is_open: bool) -> None:
    try:
        name, judged, changed = case.settings.name, verdict_count(case), case.changed
    except WorkbenchError as error:
        st.markdown(f":red-badge[Unreadable] {literal(error)}", width="stretch")
    else:
        changed = changed.astimezone(ZoneInfo(st.context.timezone) if st.context.timezone else None)
        facts = f"{counted(judged, 'verdict')} · {changed:%d %b %Y, %H:%M}"
        st.markdown(
            f"**{literal(name)}** {':blue-badge[Open]' * is_open}  \n:small[:gray[{facts}]]", width="stretch"
        )
        if st.button("Open", f"open {case.id}", size="medium"):
            switch_to(case)
            st.switch_page(page("explore"))
        with st.popover("Rename", size="medium"):
            st.text_input("Name", **bound(f"name {case.id}", name, case.rename))
        content, file_name = partial(export_case, case), f"{name}{CASE_SUFFIX}"
        st.download_button(
            "Export", content, file_name, key=f"export {case.id}", on_click="ignore", size="medium"
        )
    with st.popover("Delete", size="medium"):
        st.write("This removes the case's marks, notes and copy of the data. Your own files stay.")
        st.button(
            "Delete for good", f"delete {case.id}", type="primary", on_click=guarded(_delete), args=[case]
        )


def _import(key: str) -> None:
    if file := st.session_state[key]:
        empty_uploaders("case file")
        switch_to(import_case(file))


def _delete(case: Case) -> None:
    workspaces.release(case)
    workspaces.unsettled.pop(case, None)
    case.delete()
    if st.session_state.get("case") == case.id:
        switch_to(None)
