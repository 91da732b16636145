"""What one tab has in hand on the Investigate page. Nothing here is saved: findings and verdicts are."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arc_core.investigate.ledger import Period
from arc_core.investigate.trail import BOTH
from arc_ui.actions import Desk
from arc_ui.investigate.focus import Focus

PAGE = "investigate"
PATHS = "paths"  # beside the directions of a trace
REMEMBERED = 30  # inquiries that Back can return to
LINES = 50  # of a table, at first


@dataclass
class Listing:
    """How a table is shown."""

    search: str = ""
    by: str | None = None  # a column
    descending: bool = False
    lines: int = LINES


@dataclass
class Inquiry:
    """One focus, and how the analyst has narrowed and widened it. Rows are given by number."""

    focus: Focus
    version: int  # of the data
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    period: Period | None = None
    currency: str | None = None  # of the timeline
    way: str = BOTH
    other: str | None = None  # the far end of its paths
    limits: dict[str, Any] = field(default_factory=dict)  # keywords of `Investigation.trace`
    added: set[int] = field(default_factory=set)
    left_out: set[int] = field(default_factory=set)
    hidden: set[str] = field(default_factory=set)
    pinned: dict[str, np.ndarray] = field(default_factory=dict)  # each with the rows that it keeps in sight
    drawn: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    table: str | None = None  # the one that is shown
    listings: dict[str, Listing] = field(default_factory=dict)

    def listing(self, table: str) -> Listing:
        return self.listings.setdefault(table, Listing())

    def reset_picture(self) -> None:
        self.added, self.left_out, self.hidden, self.pinned = set(), set(), set(), {}


@dataclass
class Inquiries:
    trail: list[Inquiry] = field(default_factory=list)  # the last is on screen
    addresses: set[str] = field(default_factory=set)  # all that this tab has been at
    followed: str | None = None  # the node that was last seen selected on other pages
    said: str = ""  # what the last action did, until it has been shown

    @classmethod
    def at(cls, desk: Desk) -> Inquiries:
        return desk.pages.setdefault(PAGE, cls())

    @property
    def current(self) -> Inquiry | None:
        return self.trail[-1] if self.trail else None

    def open(self, focus: Focus, version: int) -> None:
        if not self.current or (self.current.focus, self.current.version) != (focus, version):
            self.trail = [*self.trail[-REMEMBERED:], Inquiry(focus, version)]

    def back(self, shown: str) -> None:
        """Leave the inquiry with the id `shown`."""
        if self.current and self.current.id == shown:
            self.trail.pop()
