"""The pickers that several pages share. Each shows a setting of the case and saves it as it changes."""

import secrets
from collections.abc import Callable
from typing import Any

import streamlit as st

from arc_core.cases import Snapshot
from arc_core.detectors import DETECTORS
from arc_ui.session import guarded
from arc_ui.text import literal

KINDS_IN_A_ROW = 2  # more would not fit beside the other controls


def bound(key: str, value: Any, save: Callable[[Any], object], keyword: str = "value") -> dict[str, Any]:
    """Keywords for a widget that shows the saved `value`, whichever tab set it, and saves a new one.

    The value is the widget's default, under its `keyword`. Setting it on every run would wipe out what is
    typed meanwhile. So a widget that has fallen behind is replaced instead.
    """
    state = st.session_state
    keys = state.setdefault("bound_keys", {})
    if state.get(keys.get(key, key), value) != value:
        keys[key] = f"{key} {secrets.token_hex(4)}"
    current = keys.get(key, key)
    return {"key": current, keyword: value, "on_change": guarded(lambda: save(state[current]))}


def shown(key: str) -> Any:
    """What the widget that is `bound` under this key holds; None if it is not on the page."""
    return st.session_state.get(st.session_state["bound_keys"].get(key, key))


def switch(
    label: str, options: list[str], key: str, value: str | None, save: Callable[[Any], object], **looks: Any
) -> None:
    """A row of buttons of which one is on, `bound` to a setting."""
    st.segmented_control(label, options, required=True, **looks, **bound(key, value, save, "default"))


def uploader_key(name: str) -> str:
    return f"{name} {st.session_state.get(f'{name} emptied', '')}"


def empty_uploaders(name: str) -> None:
    """An uploader cannot be set, only replaced by one with a new key."""
    st.session_state[f"{name} emptied"] = secrets.token_hex(4)


def detector_picker(snapshot: Snapshot) -> None:
    case = snapshot.case
    switch(
        "Detector",
        list(DETECTORS),
        "detector",
        snapshot.settings.detector,
        lambda method: case.update(detector=method),
        format_func=DETECTORS.__getitem__,
        label_visibility="collapsed",
    )


def kind_picker(snapshot: Snapshot) -> None:
    """Shown only where there are several kinds of node."""
    if (kinds := snapshot.graph.kinds) is None:
        return
    label, names, case = "Kind of node to rank", list(kinds.categories), snapshot.case

    def save(kind: str) -> None:
        case.update(kind=kind)

    with st.container(key="kind_picker", width="content"):
        if len(names) <= KINDS_IN_A_ROW:
            switch(
                label, names, "kind", snapshot.kind, save, format_func=literal, label_visibility="collapsed"
            )
        else:
            chosen = bound("kind", snapshot.kind, save, "index")
            chosen["index"] = names.index(snapshot.kind)
            st.selectbox(label, names, label_visibility="collapsed", width=150, **chosen)
