"""A reading of files that outlasts clicks, and the questions that it leaves if it fails."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from arc_core.cases import Files, Workspace
from arc_core.cases.files import Source
from arc_core.errors import InputError, WorkbenchError
from arc_core.io import Preview, ReadOptions, preview_table
from arc_core.progress import Progress
from arc_ui import workspaces
from arc_ui.data.corrections import corrections, preview
from arc_ui.text import show_error
from arc_ui.waiting import wait_for


@dataclass
class Attempt:
    subject: object  # what is being read
    answers: dict[str, Any] = field(default_factory=dict)  # keywords of `read_graph`
    afresh: bool = False  # guess the rest again, rather than read it as the case does
    run: str | None = None  # names a reading that is under way
    error: WorkbenchError | None = None

    def start(self, answers: dict[str, Any] | None = None, *, afresh: bool | None = None) -> None:
        self.answers = self.answers if answers is None else answers
        self.afresh = self.afresh if afresh is None else afresh
        self.run, self.error = secrets.token_hex(4), None

    def finish(self, work: Callable[[Progress], Workspace]) -> Workspace | None:
        """Wait for a reading that has been started. Its workspace replaces the case's former one."""
        if self.run is None:
            return None
        try:
            workspace = wait_for(f"read {self.run}", lambda progress: workspaces.made_by(work, progress))
        except WorkbenchError as error:
            self.run, self.error = None, _without_traceback(error)
            return None
        self.run, self.answers, self.afresh = None, {}, False
        st.session_state["data seen"] = workspace.case.id, workspace.data.version
        return workspace


def attempt_at(name: str, subject: object) -> Attempt:
    """The tab's attempt of this name, which begins anew with another subject."""
    attempts: dict[str, Attempt] = st.session_state.setdefault("attempts", {})
    if name not in attempts or attempts[name].subject != subject:
        attempts[name] = Attempt(subject)
    return attempts[name]


def changed_elsewhere(workspace: Workspace) -> bool:
    """Whether this tab last showed older data of the case, and is not the one that changed it."""
    now = workspace.case.id, workspace.data.version
    seen, st.session_state["data seen"] = st.session_state.get("data seen", now), now
    busy = any(attempt.run for attempt in st.session_state.get("attempts", {}).values())
    return seen[0] == now[0] and seen != now and not busy


def ask(attempt: Attempt, files: Files) -> None:
    """Say why these files could not be read, and let the analyst put that right."""
    if (error := attempt.error) is None:
        return
    key = f"ask {attempt.subject}"
    show_error(error)
    if not isinstance(error, InputError):
        st.button("Try again", key, on_click=attempt.start)
        return
    edges = _preview(files.edges[0], attempt.answers) if files.edges else None
    nodes = None if files.nodes is None else _preview(files.nodes, attempt.answers, of_nodes=True)
    with st.expander("Say how to read these files", expanded=bool(edges or nodes)):
        for table in filter(None, [edges, nodes]):
            preview(table)
        answer = corrections(key, attempt.answers, ReadOptions(**attempt.answers), edges, nodes)
    if answer is not None:
        attempt.start(answer.after(attempt.answers), afresh=attempt.afresh or answer.afresh)
        st.rerun()


def _preview(file: Source, options: dict[str, Any], *, of_nodes: bool = False) -> Preview | None:
    with suppress(InputError):
        if not isinstance(file, Path):
            file.seek(0)
        return preview_table(file, of_nodes=of_nodes, **options)
    return None


def _without_traceback(error: WorkbenchError) -> WorkbenchError:
    """Its frames would keep the tables in memory."""
    error.__cause__ = error.__context__ = None
    return error.with_traceback(None)
