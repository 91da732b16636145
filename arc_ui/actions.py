"""What the browser can ask for. An action names the case, the data and the item that were on screen."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from arc_core.cases import Case, Verdict, Workspace
from arc_core.cases.review import Item, Review
from arc_core.cases.search import Found, find
from arc_core.cases.storage import OutdatedError
from arc_core.errors import WorkbenchError
from arc_ui import workspaces

Action = dict[str, Any]  # as static/outbox.js sends it


@dataclass
class Desk:
    """What one tab has in hand of its open case."""

    id: str = field(default_factory=lambda: secrets.token_hex(4))
    review: Review = field(default_factory=Review)
    search: tuple[str, Found] | None = None  # the last text looked up, and the outcome
    pointing: bool = False  # the last action was on the graph, which must then hold still
    pages: dict[str, Any] = field(default_factory=dict)  # what a page with a handler keeps

    def select(self, node: str | None) -> None:
        self.review.select(node)
        self.pointing = False


# By page, for those that carry out their own actions.
HANDLERS: dict[str, Callable[[Action, Workspace, Desk], None]] = {}


def desk() -> Desk:
    return st.session_state.setdefault("desk", Desk())


def perform(action: Action, desk: Desk, open_case: str | None) -> str | None:
    """Carry the action out, or return why not. It calls no Streamlit, so a rerun cannot cut it short."""
    try:
        _perform(action, desk if action["case"] == open_case else Desk())
    except WorkbenchError as error:
        if action["action"] == "note":
            return f"The note “{action['text']}” on {_item(action)} was not saved. {error}"
        return f"The verdict on {_item(action)} was not saved. {error}" if "verdict" in action else str(error)
    return None


def _perform(action: Action, desk: Desk) -> None:
    workspace = workspaces.load(Case(action["case"]))
    if "page" in action:
        HANDLERS[action["page"]](action, workspace, desk)
        return
    case, review, item = workspace.case, desk.review, _item(action)
    if "verdict" in action and action["version"] != workspace.data.version:
        raise OutdatedError("The case's data had just changed. Look at it again, and then decide.")
    if "seen" in action and action["desk"] != desk.id:  # its skips are gone, so it would go too far back
        raise OutdatedError(f"The {action['action']} was not done, as the page was opened anew. Try again.")
    match action["action"]:
        case "judge":
            review.judge(case, item, Verdict(action["verdict"]))
        case "mark":
            member = review.chosen and review.chosen.what == "group" and item.node in review.chosen.nodes
            review.mark(case, item.nodes, Verdict(action["verdict"]))
            if len(item.nodes) == 1 and not member:
                review.select(item.node)
        case "note":
            review.annotate(case, item, action["text"], action["was"])
        case "skip":
            review.skip(case, item)
        case "revisit":
            review.revisit()
        case "undo":
            review.undo(case, action["seen"])
        case "redo":
            review.redo(case, action["seen"])
        case "select":
            review.select(item.node)
        case "choose":
            review.choose(item)
        case "hold":
            review.held = item if action.get("item") else None
        case "find":
            desk.search = action["text"], find(workspace.findings(), action["text"])
            if node := desk.search[1].node:
                review.select(node)
    desk.pointing = action.get("pointing", False)


def _item(action: Action) -> Item:
    item = action.get("item") or {}
    return Item(**item | {part: tuple(item.get(part, ())) for part in ("nodes", "rows")})
