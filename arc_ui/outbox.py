"""The Python half of static/outbox.js: each action arrives once, in order, before a page is drawn."""

import secrets
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from arc_ui.actions import desk, perform

_STATIC = Path(__file__).parent / "static"
_PARTS = {  # scripts and styles that a component needs besides its own
    "bar": ["finder"],
    "canvas": ["labels", "painter", "legend", "gestures"],
    "ranking": ["labels", "tags"],
    "review": ["keys", "note", "tags"],
}

# By sender. It is the server's and not the session's, since a reloaded page sends its last actions again.
_performed: dict[str, int] = {}


@dataclass
class Inbox:
    session: str = field(default_factory=lambda: secrets.token_hex(4))
    receipt: dict[str, int] = field(default_factory=dict)  # the last sequence number of each sender
    holds: dict[str, str] = field(default_factory=dict)  # by component, the bulky data that it has
    refusals: list[str] = field(default_factory=list)


def inbox() -> Inbox:
    return st.session_state.setdefault("inbox", Inbox())


def deliver_actions() -> None:
    """Carry out what the tab has sent, and tell it so. Once on every page, before all else."""
    state, box, in_hand = st.session_state, inbox(), desk()
    sent = (state.get("outbox") or {}).get("sent") or {}
    open_case = state.get("case") or st.query_params.get("case")
    box.holds = sent.get("holds", {})
    for action in sent.get("actions", []):
        sender, sequence = action["sender"], action["sequence"]
        box.receipt[sender] = max(sequence, box.receipt.get(sender, 0))
        if sequence > _performed.get(sender, 0):
            _performed[sender] = sequence
            if refusal := perform(action, in_hand, open_case):
                box.refusals.append(refusal)
    data = {"session": box.session, "receipt": box.receipt, "refusals": box.refusals, "case": open_case}
    component("carrier")(key="outbox", data=data, on_sent_change=lambda: None)


@cache
def component(name: str) -> Any:
    """The component made of static/<name>.js, with any .html and .css of that name."""

    def read(file: str) -> str | None:
        return path.read_text(encoding="utf-8") if (path := _STATIC / file).exists() else None

    parts = ["outbox", *_PARTS.get(name, []), name]
    css, js = ("\n".join(filter(None, (read(f"{part}.{kind}") for part in parts))) for kind in ("css", "js"))
    return st.components.v2.component(f"arc_{name}", html=read(f"{name}.html"), css=css or None, js=js)
