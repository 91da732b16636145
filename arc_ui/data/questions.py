"""Asking the analyst where the files alone do not say how they are to be read."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from arc_core.cases import Files, Workspace
from arc_core.cases.files import Source
from arc_core.cases.storage import OutdatedError
from arc_core.errors import InputError
from arc_core.io import Preview, ReadOptions, Unclear, preview_table
from arc_ui import workspaces
from arc_ui.data.attempt import Attempt, attempt_at
from arc_ui.data.corrections import corrections, preview
from arc_ui.session import shown_button, switch_to
from arc_ui.text import literal, show_error


def ask(attempt: Attempt, files: Files) -> None:
    """Say why these files could not be read, and let the analyst put that right."""
    if (error := attempt.error) is None:
        return
    if isinstance(error, Unclear):
        choose_reading(attempt, error)
    else:
        show_error(error)
    if isinstance(error, InputError):
        _say_how(attempt, files, error.preview if isinstance(error, Unclear) else None)
    elif not isinstance(error, OutdatedError):
        shown_button("Try again", lambda _: attempt.start(), attempt.subject)


def choose_reading(attempt: Attempt, question: Unclear) -> None:
    """The first rows, and a button for each reading."""

    def choose(overrides: dict[str, Any], _subject: object) -> None:
        attempt.start(attempt.answers | overrides)

    with st.container(key=f"notice-{id(attempt)}"):
        st.info(f"How is **{literal(question.preview.name)}** to be read?", icon=":material/help:")
        preview(question.preview, titled=False)
        for each in question.alternatives:
            shown_button(literal(each.sentence), choose, each.overrides, attempt.subject, width="stretch")


def unsettled_cases() -> None:
    """Cases of an older format whose reading could not be found again."""
    for case, question in list(workspaces.unsettled.items()):
        if not case.folder.exists():
            continue
        attempt = attempt_at(f"settle {case.id}", case.id)
        with st.container(border=True):
            st.markdown(f"**{literal(case.settings.name)}** was saved without its reading. Choose it once.")
            if attempt.finish(partial(Workspace.open, case, answers=attempt.answers)):
                switch_to(case)
                st.rerun()
            attempt.error = attempt.error or question
            ask(attempt, case.data.files)
            if st.button("Not now", f"later {case.id}", type="tertiary"):
                workspaces.unsettled.pop(case, None)
                st.rerun()


def _say_how(attempt: Attempt, files: Files, asked_about: Preview | None) -> None:
    edges = _preview(files.edges[0], attempt.answers) if files.edges else None
    nodes = None if files.nodes is None else _preview(files.nodes, attempt.answers, of_nodes=True)
    title = "None of these" if asked_about else "Say how to read these files"
    with st.expander(title, expanded=bool(edges or nodes) and not asked_about):
        for table in filter(None, [edges, nodes]):
            if not asked_about or table.name != asked_about.name:
                preview(table)
        key, given = f"ask {attempt.subject}", attempt.answers
        answer = corrections(key, given, ReadOptions(**given), edges, nodes)
    if answer is not None:
        attempt.start(answer.after(given), afresh=attempt.afresh or answer.afresh)
        st.rerun()


def _preview(file: Source, options: dict[str, Any], *, of_nodes: bool = False) -> Preview | None:
    with suppress(InputError):
        if not isinstance(file, Path):
            file.seek(0)
        return preview_table(file, of_nodes=of_nodes, **options)
    return None
