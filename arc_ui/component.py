"""The Python half of static/outbox.js: components whose every click arrives, once and in order."""

import secrets
from functools import cache
from typing import Any

import streamlit as st

from arc_core.cases import Case, Snapshot, Verdict
from arc_core.cases.review import find
from arc_ui import workspaces
from arc_ui.session import guarded, select
from arc_ui.shell import STATIC

_SCRIPTS = {"canvas": ["outbox", "painter", "legend", "gestures", "canvas"], "ranking": ["outbox", "ranking"]}


def mount(name: str, key: str, snapshot: Snapshot, data: dict[str, Any]) -> None:
    receipts = st.session_state.setdefault("receipts", {})
    receipt = receipts.setdefault(key, {"session": secrets.token_hex(4), "client": None, "sequence": 0})
    widget, case = _widget_key(key, snapshot), snapshot.case

    def deliver() -> None:
        outbox = st.session_state[widget]["outbox"]
        if outbox["client"] != receipt["client"]:
            receipt.update(client=outbox["client"], sequence=0)
        for sent in outbox["pending"]:
            if sent["sequence"] > receipt["sequence"]:
                guarded(_act)(case, sent["action"], sent["nodes"], sent["verdict"])
                receipt["sequence"] = sent["sequence"]
                st.session_state["pointing"] = name == "canvas"

    _component(name)(key=widget, data=data | {"receipt": receipt}, on_outbox_change=deliver)


def browser_holds(key: str, snapshot: Snapshot) -> str | None:
    """The name of the bulky data that the component says it has."""
    state = st.session_state.get(_widget_key(key, snapshot)) or {}
    return (state.get("outbox") or {}).get("holds")


def _widget_key(key: str, snapshot: Snapshot) -> str:
    return f"{key}-{snapshot.case.id}"


def _act(case: Case, action: str, nodes: list[str], verdict: str | None) -> None:
    if action == "find":
        found = find(workspaces.load(case).findings(), nodes[0])
        st.session_state["not_found"] = None if found else nodes[0]
        if found:
            select(found)
        return
    if action == "mark":
        case.record(dict.fromkeys(nodes, Verdict(verdict or "")))
    if action == "group" or len(nodes) == 1:
        select(nodes[0], with_group=action == "group")


@cache
def _component(name: str) -> Any:
    def read(file: str) -> str:
        return (STATIC / file).read_text(encoding="utf-8")

    script = "\n".join(read(f"{part}.js") for part in _SCRIPTS[name])
    return st.components.v2.component(
        f"arc_{name}", html=read(f"{name}.html"), css=read(f"{name}.css"), js=script
    )
