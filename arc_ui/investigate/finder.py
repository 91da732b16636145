"""Finding a node by what the analyst types, and naming one."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from arc_core.cases import Case, Snapshot
from arc_core.cases.search import Found, find
from arc_core.graph import Graph
from arc_core.investigate.names import display_names
from arc_ui import workspaces
from arc_ui.session import guarded, shown_button
from arc_ui.text import counted, literal


def titled(graph: Graph, node: str) -> str:
    """The name beside the id."""
    (name,) = display_names(graph, graph.positions([node]))
    return f"{name} ({node})" if name else node


def finder(
    snapshot: Snapshot, key: str, prompt: str, take: Callable[[str], object], besides: str | None = None
) -> None:
    """A field and, under it, the choices where the text names no one node."""
    find_field(snapshot.case, key, prompt, take, besides)
    find_choices(snapshot, key, take, besides)


def find_field(
    case: Case, key: str, prompt: str, take: Callable[[str], object], besides: str | None = None
) -> None:
    def search() -> None:
        text = st.session_state[key]
        found = find(workspaces.load(case).findings(), text) if text.strip() else None
        st.session_state[f"{key} found"] = found and (text, found)
        if found and found.node not in (None, besides):
            _take(key, str(found.node), take)

    looks = {"placeholder": prompt, "icon": ":material/search:", "width": 300, "autocomplete": "off"}
    st.text_input(prompt, key=key, on_change=guarded(search), label_visibility="collapsed", **looks)  # type: ignore[call-overload]


def find_choices(
    snapshot: Snapshot, key: str, take: Callable[[str], object], besides: str | None = None
) -> None:
    outcome: tuple[str, Found] | None = st.session_state.get(f"{key} found")
    if not outcome:
        return
    (text, found), graph = outcome, snapshot.graph
    choices = [node for node in found.choices if node != besides and node in graph.ids]
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key=f"choices-{key.split()[0]}"
    ):
        if not choices:
            st.caption(literal(f"No {'other ' * bool(found.total)}id or name contains “{text.strip()}”."))
            return
        more = ", the highest ranks first" * (found.total > len(found.choices))
        st.caption(f"{counted(found.total, 'node')} found{more}:", width="content")
        for node in choices:
            shown_button(literal(titled(graph, node)), partial(_take, take=take), key, node)


def _take(key: str, node: str, take: Callable[[str], object]) -> None:
    st.session_state.update({key: "", f"{key} found": None})
    take(node)
