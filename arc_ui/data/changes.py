"""Changing an open case's data: other files, or another reading of them."""

import streamlit as st

from arc_core.cases import Files, Workspace
from arc_core.cases.data import Data
from arc_core.cases.revision import DATE_LIMITS
from arc_core.io import Unclear
from arc_core.progress import Progress
from arc_ui.controls import empty_uploaders, uploader_key
from arc_ui.data.attempt import attempt_at
from arc_ui.data.corrections import corrections
from arc_ui.data.questions import ask, choose_reading
from arc_ui.data.uploads import identified, pick_files
from arc_ui.text import literal, show_error

_ADD, _REPLACE = "Add them to the present ones", "Replace the present ones"
_PARTS = {"edges": "", "nodes": " (node table)", "labels": " (known answers)"}


def other_files(workspace: Workspace, *, outdated: bool) -> None:
    """`outdated`: the analyst was looking at older data, so a click may only add."""
    data, key = workspace.data, uploader_key(f"newer {workspace.case.id}")
    with st.expander("Add or replace files", icon=":material/add:", key=key):
        st.caption("Marks and notes stay with their nodes, and what is new in the rows raises alerts.")
        new = pick_files(key)
        way = st.radio("These edge files", [_ADD, _REPLACE], key=f"{key} way") if new.edges else _ADD
        removed = _removed(data, f"{key} {data.version}")
        limits = _kept_limits(data, key) if new.edges else {}
        kept = Files.of([file for number, file in enumerate(data.paths) if number not in removed])
        edges = new.edges if way == _REPLACE else kept.edges + new.edges
        files = Files(edges, new.nodes or kept.nodes, new.labels or kept.labels)
        # What removes a file holds only for the list that was on screen.
        seen = data.version if way == _REPLACE or removed or not new.listed() else None
        attempt = attempt_at("files", (key, [*identified(new)], way, limits, seen))

        def read(progress: Progress) -> Workspace:
            if attempt.afresh:
                return workspace.reread(files, limits | attempt.answers, progress)
            return workspace.replace_data(files, progress, **limits | attempt.answers)

        pressed = st.button("Use these files", f"{key} use", type="primary", disabled=files == data.files)
        if pressed and not (outdated and seen):
            attempt.start()
        if changed := attempt.finish(read):
            st.toast("The case has these files already." if changed is workspace else "The files are in.")
            empty_uploaders(f"newer {workspace.case.id}")
            st.rerun()
        ask(attempt, new)


def other_reading(workspace: Workspace) -> None:
    data, graph = workspace.data, workspace.dataset.as_read
    reading = graph.reading
    assert reading is not None  # a case's graph comes from files
    attempt = attempt_at("reading", workspace.case.id)

    def read(progress: Progress) -> Workspace:
        if attempt.afresh:
            return workspace.reread(data.files, attempt.answers, progress)
        return workspace.correct(attempt.answers, progress)

    with st.expander("Correct a guess, name the columns, or limit the dates", icon=":material/tune:"):
        edges, identity = next(iter(reading.edge_previews), None), f"{workspace.case.id} {data.version}"
        if answer := corrections(identity, data.options, reading.options, edges, reading.node_preview, graph):
            attempt.start(answer.changes, afresh=answer.afresh)
        if attempt.finish(read):
            st.rerun()
        if isinstance(attempt.error, Unclear):
            choose_reading(attempt, attempt.error)
        elif attempt.error:
            show_error(f"{attempt.error} The case is as it was.")


def date_limit(data: Data) -> str:
    """Markdown such as "from 2025-01 up to 2025-03"; empty where there is no limit."""
    ends = zip(["from", "up to"], map(data.options.get, DATE_LIMITS), strict=True)
    return " ".join(f"{word} **{literal(limit)}**" for word, limit in ends if limit)


def _kept_limits(data: Data, key: str) -> dict[str, str]:
    text = "Otherwise the limit ends, so that it cannot hide the new rows."
    if date_limit(data) and st.checkbox(
        f"Keep only the rows {date_limit(data)}", key=f"{key} limit", help=text
    ):
        return {name: data.options[name] for name in DATE_LIMITS if name in data.options}
    return {}


def _removed(data: Data, key: str) -> list[int]:
    names = [f"{number}. {path.name}{_PARTS[part]}" for number, (part, path) in enumerate(data.paths, 1)]
    if len(names) == 1:
        return []
    chosen = st.multiselect("Remove from the case", names, key=f"{key} remove", placeholder="Nothing")
    return [names.index(name) for name in chosen]
