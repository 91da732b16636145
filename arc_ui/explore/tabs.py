"""Tabs of which only the open one is worked out."""

from collections.abc import Callable, Mapping

import streamlit as st


def tabs(panels: Mapping[str, Callable[..., None]], key: str, *arguments: object) -> None:
    for tab, panel in zip(st.tabs(list(panels), key=key, on_change="rerun"), panels.values(), strict=True):
        if tab.open:
            with tab, st.container(gap="xsmall"):
                panel(*arguments)
