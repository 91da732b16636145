"""The pickers that several pages share. Each shows a setting of the case and saves it as it changes."""

import secrets
from collections.abc import Callable
from typing import Any

import streamlit as st

from arc_core.cases import Cut, Snapshot
from arc_core.detectors import DETECTORS
from arc_ui.session import guarded
from arc_ui.text import literal

_RULES = {None: "Automatic", "top": "A number", "share": "A share", "above": "A score"}


def bound(key: str, value: Any, save: Callable[[Any], object]) -> dict[str, Any]:
    """Keywords for a widget that shows the saved value, whichever tab set it, and saves a new one."""
    state = st.session_state
    keys = state.setdefault("bound_keys", {})
    # A widget in a closed popover would send its old value back, so one that has fallen behind is replaced.
    if state.get(keys.get(key, key), value) != value:
        keys[key] = f"{key} {secrets.token_hex(4)}"
    current = keys.get(key, key)
    state[current] = value
    return {"key": current, "on_change": guarded(lambda: save(state[current]))}


def uploader_key(name: str) -> str:
    return f"{name} {st.session_state.get(f'{name} emptied', '')}"


def empty_uploaders(name: str) -> None:
    """An uploader cannot be set, only replaced by one with a new key."""
    st.session_state[f"{name} emptied"] = secrets.token_hex(4)


def detector_picker(snapshot: Snapshot) -> None:
    case = snapshot.case
    st.segmented_control(
        "Detector",
        list(DETECTORS),
        format_func=DETECTORS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound("detector", snapshot.settings.detector, lambda method: case.update(detector=method)),
    )


def kind_picker(snapshot: Snapshot) -> None:
    """Shown only where there are two kinds of node."""
    if (kinds := snapshot.graph.kinds) is None:
        return
    case = snapshot.case
    st.segmented_control(
        "Kind of node to rank",
        list(kinds.categories),
        format_func=literal,
        required=True,
        label_visibility="collapsed",
        **bound("kind", snapshot.kind, lambda kind: case.update(kind=kind)),
    )


def cut_picker(snapshot: Snapshot) -> None:
    case, cut, total = snapshot.case, snapshot.settings.cut, len(snapshot.order)
    count = max(len(snapshot.flagged), 1)
    # A new rule starts where the present one cuts.
    starts = {
        None: Cut(),
        "top": Cut(top=count),
        "share": Cut(share=min(max(round(count / total, 4), 0.0001), 1.0)),
        "above": Cut(above=float(snapshot.result.values[snapshot.order[min(count, total - 1)]])),
    }
    rule = next(iter(cut.keywords), None)
    rules = {title: starts[name] for name, title in _RULES.items()}
    st.segmented_control(
        "Flag by",
        list(rules),
        required=True,
        help="Nodes marked anomalous are always flagged; those marked normal or dismissed never are.",
        **bound("cut_rule", _RULES[rule], lambda title: case.update(cut=rules[title])),
    )
    if cut.top is not None:
        top = bound("cut_top", cut.top, lambda top: case.update(cut=Cut(top=top)))
        st.number_input("Number of nodes", min_value=0, step=5, **top)
    elif cut.share is not None:
        share = bound(
            "cut_share", 100.0 * cut.share, lambda percent: case.update(cut=Cut(share=percent / 100))
        )
        st.number_input("Percent of the nodes", min_value=0.0, max_value=100.0, step=0.5, **share)
    elif cut.above is not None:
        above = bound("cut_above", float(cut.above), lambda score: case.update(cut=Cut(above=score)))
        st.number_input("Scores above", step=0.1, format="%.3f", **above)
    else:
        st.caption(f"Scores that stand apart from the rest: above {snapshot.result.cut:.3g}.")
