"""The frame around every page: navigation, styles, and errors shown as plain text."""

from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Thread

import streamlit as st

from arc_core.errors import WorkbenchError
from arc_core.resources import shipped
from arc_ui.text import show_error

HERE = Path(__file__).parent
PAGES = ["data", "explore", "features", "attention", "evaluate", "export"]


def page(name: str) -> st.Page:
    """For `st.page_link` and `st.switch_page`."""
    script = shipped("pages", "arc_ui") / f"{name}.py"
    # No icon: the browser would fetch it from Google, for its tab.
    return st.Page(script, title=name.title(), default=name == "data")


def run_app() -> None:
    current = _navigation()
    st.set_page_config(f"{current.title} · ARC Workbench", HERE / "static" / "icon.svg", layout="wide")
    st.logo(HERE / "static" / "icon.svg")
    st.html(HERE / "static" / "app.css")
    try:
        current.run()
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
    st.session_state["navigated"] = True
    return st.navigation([page(name) for name in PAGES], position="top")


@cache
def _load_torch_in_the_background() -> None:
    Thread(target=import_module, args=["torch"], daemon=True).start()
