"""The worklist: its filter, and the one page of it that is on screen."""

import numpy as np

from arc_core.cases import Snapshot
from arc_core.cases.filters import Filter
from arc_core.cases.finding import FINDING
from arc_core.cases.items import GROUP, PATTERN, Item
from arc_core.cases.log import NODE, ROW
from arc_core.cases.worklists import WORKLISTS
from arc_ui.actions import desk
from arc_ui.component import mount
from arc_ui.explore.filters import chosen_filter, filter_picker
from arc_ui.explore.lines import lines, reference
from arc_ui.text import counted

PAGE = 50
_EMPTY = {
    PATTERN: "No pattern was found among the rows.",
    GROUP: "No two flagged nodes are connected.",
    FINDING: "Nothing is kept yet. Choose a pattern or a group, and then Keep as finding.",
}


def narrowed(snapshot: Snapshot) -> tuple[np.ndarray, Item | None]:
    """The entries that pass the filter, and what is under review."""
    review, wanted = desk().review, chosen_filter(snapshot, desk().listing)
    if desk().version != (version := snapshot.dataset.data.version):
        desk().version, review.said = version, ""  # it would be read as being about the new data
    if wanted != review.filter:
        desk().page = None
    review.follow(wanted)
    listed = wanted.apply(snapshot)
    return listed, review.item(snapshot, listed)


def worklist(snapshot: Snapshot, listed: np.ndarray, item: Item | None) -> None:
    review, what = desk().review, desk().listing
    entries, pages = WORKLISTS[what](snapshot), max(-(-len(listed) // PAGE), 1)
    page = desk().page
    page = min((review.place(snapshot, listed) or 0) // PAGE if page is None else page, pages - 1)
    filter_picker(entries, what)
    heading = counted(len(listed), what)
    if new := np.isin(entries.new(), listed).sum():
        heading += f", {new:,} new or reopened" if what == NODE else f", {new:,} new"
    elif what == NODE and snapshot.flagged.empty:
        heading += ", none flagged"
    unfiltered = review.filter == Filter(what=what)
    data = {
        "lines": lines(entries, what, listed[page * PAGE :][:PAGE]),
        "heading": heading,
        "empty": _EMPTY[what] if unfiltered and what in _EMPTY else f"No {what} passes these filters.",
        "caveats": snapshot.result.caveats if what in (PATTERN, ROW) else [],
        "selected": item and reference(item),
        "shown": [what, page],
        "pages": pages,
    }
    mount("ranking", "ranking", snapshot, data)
