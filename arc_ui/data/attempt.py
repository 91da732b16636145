"""A reading of files that outlasts clicks, with the answers that it has been given."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from arc_core.cases import Workspace
from arc_core.errors import WorkbenchError
from arc_core.progress import Progress
from arc_ui import workspaces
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


def _without_traceback(error: WorkbenchError) -> WorkbenchError:
    """Its frames would keep the tables in memory."""
    error.__cause__ = error.__context__ = None
    return error.with_traceback(None)
