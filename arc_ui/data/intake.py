"""Taking files in for a new case."""

from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from arc_core.cases import CASE_SUFFIX, Case, Files, Settings, Workspace, import_case
from arc_core.cases.library import unused_name
from arc_core.cases.upgrade import UnsettledError
from arc_core.progress import Progress
from arc_ui import workspaces
from arc_ui.data.attempt import Attempt, attempt_at
from arc_ui.data.questions import ask
from arc_ui.data.uploads import identified, pick_files
from arc_ui.session import switch_to


@dataclass(frozen=True)
class Draft:
    """The case that the files in the uploaders have become."""

    case: Case | None = None
    taken: list[str] = field(default_factory=list)  # those files, as `identified`
    version: int | None = None  # of its data, while only these uploaders have changed that


def new_case(place: DeltaGenerator) -> None:
    """Files are read as they arrive. Progress and questions go to `place`."""
    st.subheader("Your data", anchor=False)
    with st.container(border=True):
        files = pick_files("new")
    names = list(identified(files))
    earlier: Attempt | None = st.session_state.get("attempts", {}).get("new")
    attempt = attempt_at("new", names)
    if not files.edges:
        if names:
            st.info("A new case needs an edge list too. For an open case, use **Add or replace files**.")
        return
    if attempt is not earlier:
        attempt.start(earlier.answers if earlier and _share_edges(earlier.subject, names) else {})
    # A node table or another month joins the case; other edge files start a new one.
    draft: Draft = st.session_state.get("draft", Draft())
    if not (draft.case and _share_edges(draft.taken, names) and draft.case.folder.exists()):
        draft = Draft()
    with place:
        if workspace := attempt.finish(lambda progress: _read(draft, files, attempt, progress)):
            version = workspace.data.version
            own = version == 1 or version - 1 == draft.version
            st.session_state["draft"] = Draft(Case(workspace.case.id), names, version if own else None)
            switch_to(workspace.case)
            if not own and set(draft.taken) - set(names):
                st.toast("The case has changed since, so it keeps that file. See **Add or replace files**.")
        if not isinstance(attempt.error, UnsettledError):  # the case is imported, and has its own question
            ask(attempt, files)


def _read(draft: Draft, files: Files, attempt: Attempt, progress: Progress) -> Workspace:
    if len(files.listed()) == 1 and files.edges[0].name.endswith(CASE_SUFFIX):
        return workspaces.load(import_case(files.edges[0]), progress)
    if draft.case is None:
        name = unused_name(Path(files.edges[0].name).stem)
        return Workspace.create(Settings(name), files, attempt.answers, progress)
    workspace = workspaces.load(draft.case, progress)
    if workspace.data.version != draft.version:  # the uploaders no longer list all that the case has
        added = [file for name, file in identified(files).items() if name not in draft.taken]
        return workspace.add_data(Files.of(added), progress, **attempt.answers)
    if any(step.entries for step in workspace.case.verdicts.steps):
        return workspace.replace_data(files, progress, **attempt.answers)
    return workspace.reread(files, workspace.data.options | attempt.answers, progress)


def _share_edges(earlier: object, names: list[str]) -> bool:
    return isinstance(earlier, list) and any(name in earlier for name in names if name.startswith("edges"))
