"""Taking files in: for a new case, and in place of an open case's own."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from arc_core.cases import CASE_SUFFIX, Case, Files, Settings, Workspace, import_case
from arc_core.cases.files import Source, files_at
from arc_core.cases.library import unused_name
from arc_core.errors import InputError, WorkbenchError
from arc_core.io import Preview, ReadOptions, preview_table
from arc_core.progress import Progress
from arc_ui import workspaces
from arc_ui.controls import empty_uploaders, uploader_key
from arc_ui.data.corrections import corrections, preview
from arc_ui.session import switch_to
from arc_ui.text import show_error
from arc_ui.waiting import wait_for


@dataclass
class Draft:
    """What became of the files in the uploaders."""

    names: list[tuple[str, str]] = field(default_factory=list)  # each file's part and identity
    options: dict[str, Any] = field(default_factory=dict)  # corrections to files that could not be read
    attempt: str | None = None  # names a reading that is under way
    case: Case | None = None
    error: str | None = None
    unreadable: bool = False  # the error lies in the files, not in the disk


def new_case(place: DeltaGenerator) -> None:
    """Files are read as they arrive. Progress and errors go to `place`."""
    st.subheader("Your data", anchor=False)
    with st.container(border=True):
        files = _pick_files("new")
    draft: Draft = st.session_state.setdefault("draft", Draft())
    names = [(part, str(getattr(file, "file_id", file))) for part, file in files.listed()]
    if names != draft.names:
        # A node table or another month joins the case; other edge files start a new one.
        same = any(name in draft.names for name in names if name[0] == "edges")
        draft = Draft(
            names, draft.options if same else {}, secrets.token_hex(4), draft.case if same else None
        )
        st.session_state["draft"] = draft
    if not files.edges:
        if names:
            st.info("A new case needs an edge list too. For an open case, use **Add or replace files**.")
        return
    with place:
        if draft.attempt:
            _read(draft, files)
        if draft.error:
            _help_with(draft, files)


def replace_files(workspace: Workspace) -> None:
    st.caption("Marks and notes stay with their ids, and newly flagged nodes are pointed out.")
    new, old = _pick_files(uploader_key("newer")), workspace.data.files
    edges = new.edges or old.edges
    if new.edges and st.checkbox("Add these edge files to the present ones"):
        edges = old.edges + new.edges
    files = Files(
        edges, new.nodes or _kept(old.nodes, "node table"), new.labels or _kept(old.labels, "known answers")
    )
    if st.button("Use these files", type="primary", disabled=files == old):
        change(partial(workspace.replace_data, files))
        empty_uploaders("newer")
        st.rerun()


def change(work: Callable[[Progress], Workspace]) -> None:
    """Put the workspace that `work` makes in the open one's place; if it fails, say why."""
    try:
        wait_for(f"change {secrets.token_hex(4)}", lambda progress: workspaces.hold(work(progress)))
    except WorkbenchError as error:
        st.session_state["failure"] = f"{error} The case is as it was."
        st.rerun()


def _kept(file: Source | None, title: str) -> Source | None:
    return file if file and st.checkbox(f"Keep the present {title}", value=True) else None


def _pick_files(key: str) -> Files:
    formats = "CSV and other delimited text, Excel, Parquet, GraphML, GEXF, GML, Pajek or .mat."
    edges: list[Source] = [
        *st.file_uploader(
            "Edge list",
            accept_multiple_files=True,
            key=f"{key} edges",
            help=f"One row for each link: {formats} Several files are read as one graph.",
        )
    ]
    nodes = st.file_uploader(
        "Node table :gray[(optional)]",
        key=f"{key} nodes",
        help="One row for each node: its id, and any columns.",
    )
    labels = st.file_uploader(
        "Known answers :gray[(optional)]",
        key=f"{key} labels",
        help="Node ids, each labelled 1 (anomalous) or 0 (normal). Used only to evaluate the detectors.",
    )
    with st.expander("Open large files by path", type="compact"):
        edge_path = st.text_input(
            "Path of the edge list", key=f"{key} path", help="A * in the name matches several."
        )
        node_path = st.text_input("Path of the node table", key=f"{key} node path")
    return Files((*edges, *files_at(edge_path)), nodes or next(iter(files_at(node_path)), None), labels)


def _read(draft: Draft, files: Files) -> None:
    earlier = draft.case if draft.case and draft.case.folder.exists() else None

    def work(progress: Progress) -> Workspace:
        if len(files.listed()) == 1 and files.edges[0].name.endswith(CASE_SUFFIX):
            return Workspace.open(import_case(files.edges[0]), progress)
        if earlier is None:
            name = unused_name(Path(files.edges[0].name).stem)
            return Workspace.create(Settings(name), files, draft.options, progress)
        workspace = workspaces.load(earlier, progress)
        return workspace.reread(files, workspace.data.options | draft.options, progress)

    try:
        workspace = workspaces.hold(wait_for(f"read {draft.attempt}", work))
    except WorkbenchError as error:
        draft.attempt, draft.error, draft.unreadable = None, str(error), isinstance(error, InputError)
    else:
        draft.attempt, draft.error, draft.case, draft.options = None, None, workspace.case, {}
        switch_to(workspace.case)


def _help_with(draft: Draft, files: Files) -> None:
    show_error(draft.error or "")
    if not draft.unreadable:
        st.button("Try again", on_click=setattr, args=[draft, "attempt", secrets.token_hex(4)])
        return
    edges = _preview(files.edges[0], draft.options)
    nodes = None if files.nodes is None else _preview(files.nodes, draft.options, of_nodes=True)
    with st.expander("Say how to read these files", expanded=edges is not None):
        for table in filter(None, [edges, nodes]):
            preview(table)
        options = corrections(f"{draft.names}", draft.options, ReadOptions(**draft.options), edges, nodes)
    if options is not None:
        draft.options, draft.attempt = options, secrets.token_hex(4)
        st.rerun()


def _preview(file: Source, options: dict[str, Any], *, of_nodes: bool = False) -> Preview | None:
    with suppress(InputError):
        if not isinstance(file, Path):
            file.seek(0)
        return preview_table(file, of_nodes=of_nodes, **options)
    return None
