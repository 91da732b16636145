"""The frame around every page: navigation, styles, and errors shown as plain text."""

from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from arc_core.errors import WorkbenchError
from arc_core.resources import shipped
from arc_ui.access.guard import bypassed
from arc_ui.outbox import deliver_actions
from arc_ui.text import show_error

STATIC = Path(__file__).parent / "static"
PAGES = ["data", "explore", "investigate", "features", "attention", "evaluate", "export"]
GOING = "going_to"  # in the session's state: the page that a callback or an action has asked for


def page(name: str) -> st.Page:
    """For `st.page_link` and `st.switch_page`."""
    script = shipped("pages", "arc_ui") / f"{name}.py"
    # No icon: the browser would fetch it from Google, for its tab.
    return st.Page(script, title=name.title(), default=name == "data")


def run_app() -> None:
    current = _navigation()
    st.set_page_config(f"{current.title} · ARC Workbench", STATIC / "icon.svg", layout="wide")
    st.logo(STATIC / "icon.svg")
    st.html(STATIC / "app.css")
    with st.container(key="unseen"):
        _rerun_on_reconnecting()(key="reconnect", on_reconnected_change=lambda: None)
        deliver_actions()
    _drop_uploads_on_leaving(current.title)
    try:
        _go_where_asked(current)
        current.run()
        _go_where_asked(current)
    except WorkbenchError as error:
        show_error(error)
    finally:
        _load_torch_in_the_background()


def enter_through_app() -> None:
    """On a fresh server, Streamlit runs a linked page without app.py, until it has seen the navigation."""
    if "navigated" not in st.session_state:
        _navigation()
        st.rerun()


def _navigation() -> st.Page:
    if bypassed():
        show_error("Started this way, the app would be open to others. Stop it, and run: arc-gad app")
        st.stop()
    st.session_state["navigated"] = True
    return st.navigation([page(name) for name in PAGES], position="top")


def _go_where_asked(current: st.Page) -> None:
    """A callback cannot switch pages itself."""
    if (name := st.session_state.pop(GOING, None)) and name.title() != current.title:
        st.switch_page(page(name))


@cache
def _rerun_on_reconnecting() -> Any:
    script = (STATIC / "reconnect.js").read_text(encoding="utf-8")
    return st.components.v2.component("arc_reconnect", js=script)


def _drop_uploads_on_leaving(title: str) -> None:
    """A page switch empties the uploaders, but Streamlit would hold their files until the tab is closed."""
    if st.session_state.get("last_page", title) != title and (context := get_script_run_ctx()):
        context.uploaded_file_mgr.remove_session_files(context.session_id)
    st.session_state["last_page"] = title


@cache
def _load_torch_in_the_background() -> None:
    Thread(target=import_module, args=["torch"], daemon=True).start()
