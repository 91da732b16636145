"""The page is long, so an error is scrolled to where it can be seen."""

from functools import cache
from typing import Any

import streamlit as st

from arc_ui.shell import STATIC


def keep_errors_in_view() -> None:
    _component()(key="errors in view")


@cache
def _component() -> Any:
    script = (STATIC / "errors_in_view.js").read_text(encoding="utf-8")
    return st.components.v2.component("arc_errors_in_view", js=script)
