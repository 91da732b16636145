"""What is on the table: the focus's own rows or its trace, with what the analyst has added and hidden."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from arc_core.cases import Snapshot
from arc_core.cases.finding import Contents, Finding
from arc_core.cases.findings import findings_of
from arc_core.investigate import Investigation, Trail
from arc_core.investigate.roles import is_identifier, parties_involved, roles_in, rows_among
from arc_ui.investigate.focus import FINDING, NODE, PATTERN, ROW
from arc_ui.investigate.inquiry import PATHS, Inquiry

if TYPE_CHECKING:
    from arc_core.explain.patterns import Pattern


class Sketch:
    """Made anew for each run of the page. Nodes are positions, and rows are numbers."""

    def __init__(self, snapshot: Snapshot, inquiry: Inquiry) -> None:
        self.snapshot, self.inquiry, self.focus, self.graph = snapshot, inquiry, inquiry.focus, snapshot.graph
        self.ask = Investigation(snapshot.result, snapshot.flagged_rows)
        self.ledger = self.ask.ledger
        self.node = self.focus.ids[0] if self.focus.what == NODE else None
        self.position = self.focus.number if self.node is not None else None

    @cached_property
    def finding(self) -> Finding | None:
        return findings_of(self.snapshot)[self.focus.ids[0]] if self.focus.what == FINDING else None

    @cached_property
    def contents(self) -> Contents | None:
        return self.finding.within(self.graph) if self.finding else None

    @cached_property
    def pattern(self) -> Pattern | None:
        return self.snapshot.result.rows.pattern(self.focus.number) if self.focus.what == PATTERN else None

    @property
    def origin(self) -> str:
        """Of a finding that is made from it."""
        if self.trail:
            return "path" if self.trail.routes else "trace"
        return self.pattern.kind if self.pattern else self.focus.what

    @cached_property
    def trail(self) -> Trail | None:
        inquiry, ask = self.inquiry, self.ask
        limits: dict[str, Any] = inquiry.limits | {"avoid": inquiry.hidden, "period": inquiry.period}
        if self.node is None:
            starts = self.focus.what == ROW
            return ask.trace(row=self.focus.number, direction=inquiry.way, **limits) if starts else None
        if inquiry.way != PATHS:
            return ask.trace(self.node, direction=inquiry.way, **limits)
        if inquiry.other is None:
            return None
        there = ask.paths(self.node, inquiry.other, **limits)
        return (
            there
            if there.routes or not (back := ask.paths(inquiry.other, self.node, **limits)).routes
            else back
        )

    @cached_property
    def own(self) -> tuple[np.ndarray, np.ndarray]:
        """The nodes and the rows of the focus itself, over the whole period."""
        if self.contents:
            return self.contents.positions, self.contents.rows
        if self.pattern:
            return self.pattern.positions, self.pattern.row_numbers
        if self.focus.what == ROW:
            return np.empty(0, int), np.array([self.focus.number])
        positions = self.graph.positions(self.focus.ids)
        return positions, rows_among(self.graph, positions) if self.node is None else self.ask.row_numbers(
            self.node
        )

    @cached_property
    def rows(self) -> np.ndarray:
        """Those in the picture, in order of time."""
        inquiry, timeline = self.inquiry, self.ledger.timeline
        if self.focus.what not in (NODE, ROW):
            first = self.in_period(self.own[1])
        elif self.trail:  # where something flows, the period holds for the start and not for what follows
            first = self.trail.row_numbers if self.ledger.flows else self.in_period(self.trail.row_numbers)
        else:
            first = np.empty(0, int)
        rows = np.concatenate([first, np.fromiter(inquiry.added, int), *inquiry.pinned.values()])
        actors = self.hidden[~is_identifier(self.graph, self.hidden)]
        gone = np.isin([nodes[rows] for nodes in self.graph.parties.values()], actors).any(0)
        rows = rows[~gone & ~np.isin(rows, list(inquiry.left_out))]
        return timeline.rows[np.unique(timeline.events[rows])]

    @cached_property
    def hidden(self) -> np.ndarray:
        return self.graph.positions(self.inquiry.hidden)

    @cached_property
    def pinned(self) -> np.ndarray:
        starts = self.trail.starts if self.trail else self.own[0][: self.node is not None]
        return np.r_[starts, self.graph.positions(self.inquiry.pinned)].astype(int)

    @cached_property
    def members(self) -> np.ndarray:
        """The nodes in the picture."""
        named = parties_involved(self.graph, self.rows)
        if self.contents:  # those whom the analyst has removed stay out
            removed = np.setdiff1d(parties_involved(self.graph, self.contents.rows), self.contents.positions)
            named = named[~np.isin(named, removed)]
        members = pd.unique(np.r_[named, self.own[0][: 0 if self.inquiry.period else None], self.pinned])
        return members[~np.isin(members, self.hidden)]

    @cached_property
    def roles(self) -> dict[str, str]:
        """By id, for the members."""
        parts = roles_in(self.graph, self.rows, self.members)
        roles = dict(zip(self.graph.ids[self.members], parts, strict=True))
        return (
            roles | dict(zip(self.contents.nodes, self.contents.roles, strict=True))
            if self.contents
            else roles
        )

    def in_period(self, rows: np.ndarray) -> np.ndarray:
        timeline = self.ledger.timeline
        return timeline.rows[self.ledger.within(np.sort(timeline.events[rows]), self.inquiry.period)]

    @property
    def addressed(self) -> dict[str, str]:
        """What each action of the page's panels carries."""
        return {"inquiry": self.inquiry.id, "finding": self.finding.id if self.finding else ""}
