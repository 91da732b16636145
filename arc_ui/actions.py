"""What the browser can ask for. An action names the case, the data and the item that were on screen."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from arc_core.cases import Case, Verdict, Workspace
from arc_core.cases.items import GROUP, PATTERN, Item, with_rows
from arc_core.cases.log import NODE
from arc_core.cases.review import Review
from arc_core.cases.search import Matches, find_items
from arc_core.cases.storage import OutdatedError
from arc_core.errors import WorkbenchError
from arc_ui import workspaces

Action = dict[str, Any]  # as static/outbox.js sends it


@dataclass
class Desk:
    """What one tab has in hand of its open case."""

    id: str = field(default_factory=lambda: secrets.token_hex(4))
    review: Review = field(default_factory=Review)
    version: int | None = None  # of the data that was last on screen
    listing: str = NODE  # the worklist on screen
    page: int | None = None  # of that list; None follows the queue
    view: str | None = None  # what is shown beside it; None leaves that to the data
    search: tuple[str, Matches] | None = None  # the last text looked up, and the outcome
    pointing: bool = False  # the last action was on the graph, which must then hold still
    leaving: Item | None = None  # to be opened in Investigate
    pages: dict[str, Any] = field(default_factory=dict)  # what other pages keep

    def select(self, node: str | None) -> None:
        self.review.select(node)
        self.pointing = False


HANDLERS: dict[str, Callable[[Action, Workspace, Desk], None]] = {}  # of the actions of other pages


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
    if action.get("within"):  # the group that was under review, which the queue may have brought
        review.choose(_item(action, "within"))
    if item.what == PATTERN and action["action"] in ("judge", "note"):
        item = with_rows(workspace.findings(), item)
    match action["action"]:
        case "judge":
            review.judge(case, item, Verdict(action["verdict"]))
        case "mark":
            member = review.chosen and review.chosen.what == GROUP and item.node in review.chosen.nodes
            review.mark(case, item.nodes, Verdict(action["verdict"]), item.rows)
            if len(item.nodes + item.rows) == 1 and not member:
                review.choose(item)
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
        case "keep":
            review.keep(workspace.findings(), item)
        case "investigate":
            desk.leaving = item
        case "select":
            review.select(item.node)
        case "choose":
            review.choose(item)
        case "hold":
            review.held = item if action.get("item") else None
        case "list":
            desk.listing, desk.page, review.chosen = action["list"], None, None
        case "turn":
            desk.page = action["to"]
        case "view":
            desk.view = action["view"]
        case "find" | "suggest" as asked:
            found = find_items(workspace.findings(), action["text"], rows=asked == "find")
            desk.search = action["text"], found
            if found.sure and asked == "find":
                (only,) = found.items
                review.select(only.node) if only.nodes else review.choose(only)
    desk.pointing = action.get("pointing", False)


def _item(action: Action, name: str = "item") -> Item:
    item = action.get(name) or {}
    return Item(**item | {part: tuple(item.get(part, ())) for part in ("nodes", "rows")})
