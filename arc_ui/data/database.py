"""Rows from a database, for a new case or an open one. Nothing connects but at a click."""

from dataclasses import dataclass
from typing import IO

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from arc_core.cases import Files, Settings, Workspace
from arc_core.cases.fetching import new_rows, source_of
from arc_core.cases.library import unused_name
from arc_core.errors import InputError
from arc_core.io.sources.database import Query
from arc_core.progress import Progress
from arc_ui.data.attempt import Attempt, attempt_at
from arc_ui.data.questions import ask
from arc_ui.session import switch_to
from arc_ui.text import counted, show_error

_ADDRESS, _SQL = "database address", "database query"


@dataclass
class Request:
    """What one click asked for. Its password serves one connection."""

    number: int = 0
    query: Query | None = None
    name: str = ""
    extract: IO[bytes] | None = None  # kept while the analyst answers how it is to be read
    gained: int = 0  # rows

    def spend(self) -> Query:
        query, self.query = self.query, None
        if query is None:
            raise InputError("The password is not kept. Give it again.")
        return query


def from_a_database(place: DeltaGenerator) -> None:
    """Progress and questions go to `place`."""
    with st.expander("From a database", icon=":material/database:"), st.form("database", border=False):
        st.text_input(
            "Address",
            key=_ADDRESS,
            placeholder="postgresql://user@host/database",
            help="For SQLite, write `sqlite:///` and the path of the file.",
            autocomplete="off",
        )
        _password_field("new")
        st.text_area("Query", key=_SQL, placeholder="select * from payments")
        st.form_submit_button("Read the rows", on_click=_ask_for_all)
    request, attempt = _pending("new")

    def read(progress: Progress) -> Workspace:
        request.extract = request.extract or request.spend().extract(progress)
        settings = Settings(unused_name(request.name))
        return Workspace.create(settings, Files((request.extract,)), attempt.answers, progress)

    with place:
        if workspace := attempt.finish(read):
            request.extract = None
            switch_to(workspace.case)
        elif request.extract:
            ask(attempt, Files((request.extract,)))
        elif attempt.error:
            show_error(attempt.error)


def fetch_new_rows(workspace: Workspace) -> None:
    if (source := source_of(workspace.data)) is None:
        return
    form = workspace.case.id
    with st.expander("Fetch new rows", icon=":material/database:", key=f"fetch {form}"):
        with st.form(f"database {form}", border=False):
            st.caption("This runs the query below, and adds the rows that are new as the next period.")
            st.code(source.address, language=None, wrap_lines=True)
            st.code(source.sql, language="sql", wrap_lines=True)
            if not source.address.file:
                _password_field(form)
            # Under the source's own key, so that a click cannot run one that has replaced it meanwhile.
            pressed = st.form_submit_button("Fetch new rows", key=f"fetch {form} {source}", type="primary")
        if pressed:
            _begin(form, source.address, source.sql)
            st.rerun()
        request, attempt = _pending(form)

        def read(progress: Progress) -> Workspace:
            file = new_rows(workspace.data, request.spend(), progress)
            changed = workspace.add_data(Files((file,)), progress) if file else workspace
            request.gained = changed.graph.num_rows - workspace.graph.num_rows
            return changed

        if attempt.finish(read):
            st.toast(
                f"Added {counted(request.gained, 'row')}." if request.gained else "There are no new rows."
            )
            st.rerun()
        if attempt.error:
            show_error(f"{attempt.error} The case is as it was.")


def _password_field(form: str) -> None:
    text = "It is used once and not kept. Leave it empty if none is needed, or if it is in `~/.pgpass`."
    st.text_input("Password", type="password", key=_password_key(form), help=text)


def _password_key(form: str) -> str:
    """Another after each click, which empties the field."""
    return f"password {form} {_pending(form)[0].number}"


def _pending(form: str) -> tuple[Request, Attempt]:
    request = st.session_state.setdefault(f"request {form}", Request())
    return request, attempt_at(f"database {form}", request.number)


def _ask_for_all() -> None:
    if query := _begin("new", st.session_state[_ADDRESS], st.session_state[_SQL]):
        st.session_state[_ADDRESS] = str(query.address)  # without a password that was typed into it


def _begin(form: str, address: str, sql: str) -> Query | None:
    password = st.session_state.get(_password_key(form), "")
    st.session_state[f"request {form}"] = Request(_pending(form)[0].number + 1)
    request, attempt = _pending(form)
    try:
        request.query = Query.of(address, sql, password)
    except InputError as error:
        attempt.error = InputError(str(error))  # without its frames, which hold the password
        return None
    request.name = request.query.address.name
    attempt.start({})
    return request.query
