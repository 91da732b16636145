"""What an investigator asks about a node or a row. The Investigate page makes the same calls."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from arc_core.errors import InputError
from arc_core.features.timeline import Timeline
from arc_core.graph import Graph
from arc_core.graph.cells import beside, row_cells
from arc_core.investigate import tables
from arc_core.investigate.balance import over_time
from arc_core.investigate.ledger import Ledger, Period
from arc_core.investigate.paths import find_paths
from arc_core.investigate.roles import parties_of
from arc_core.investigate.sharing import paths_shared, trace_shared
from arc_core.investigate.trace import trace_node, trace_row
from arc_core.investigate.trail import BOTH, DIRECTIONS, Limits, Trail

if TYPE_CHECKING:
    from arc_core.detectors.result import Result

HOPS, SHARED_HOPS, PLAIN_HOPS, PATH_HOPS, MOST_HOPS = 8, 3, 1, 6, 30
IN_PATTERN = 2  # nats of a row's score


class Investigation:
    """Questions to a `Graph`, or to a `Result`, which adds scores and starts traces from flagged rows.

    Nodes are given by id, as `Graph.find` takes them. A `period` is a pair of times, from the first up to but
    without the second; None leaves an end open. `flagged_rows`, by number, replace the automatic cut.
    """

    def __init__(self, scored: Graph | Result, flagged_rows: np.ndarray | None = None) -> None:
        self._flagged_rows = flagged_rows
        self.result = None if isinstance(scored, Graph) else scored
        timeline = Timeline(scored) if isinstance(scored, Graph) else scored.rows.events.timeline
        self.graph, self.ledger, self._timeline = timeline.graph, Ledger(timeline), timeline

    def row_numbers(self, node: str, period: Period | None = None) -> np.ndarray:
        """Of the rows that name the `node` within the `period`, in order of time."""
        return self._timeline.rows[self.ledger.events_of(self._position(node), period)]

    def rows(self, node: str, period: Period | None = None, search: str = "") -> pd.DataFrame:
        """The same rows by number: time, party and amount, any score, and then the file's own cells.

        With `search`, only those that have this text in a cell or in the name of a party.
        """
        rows = tables.matching(self.graph, self.row_numbers(node, period), search)
        facts = tables.with_names(self.graph, tables.row_facts(self.graph, rows, self._position(node)))
        if self.result:
            facts = facts.assign(score=self.row_scores(rows), flagged=self.flagged(rows))
        return beside(facts.reset_index(drop=True), row_cells(self.graph, rows)).set_axis(rows)

    def counterparties(self, node: str, period: Period | None = None) -> pd.DataFrame:
        """By position, the busiest first: each other party of the `node` in each currency, with its sums."""
        table = tables.counterparties(self.graph, self.row_numbers(node, period), self._position(node))
        table = table.sort_values("rows", ascending=False, kind="stable")
        return pd.concat([self.who(table.index.to_numpy()), table], axis=1)

    def who(self, positions: np.ndarray) -> pd.DataFrame:
        """By position: the id as `node`, and those that apply of name, kind and score."""
        ids, names = tables.named(self.graph, positions)
        table = pd.DataFrame({"node": ids} | ({"name": names} if self.graph.name_column else {}))
        if self.graph.kinds is not None:
            table["kind"] = self.graph.kinds.take(positions, allow_fill=True)
        if self.result:
            table["score"] = np.where(positions < 0, np.nan, self.result.values[positions])
        return table.set_axis(pd.Index(positions, name="position"))

    def timeline(self, node: str, period: Period | None = None) -> pd.DataFrame:
        """In, out, running balance, flagged rows and the earlier level, by currency and step of time."""
        return self.timeline_of(self.row_numbers(node), self._position(node), period)

    def timeline_of(self, rows: np.ndarray, node: int | None, period: Period | None = None) -> pd.DataFrame:
        """As `timeline`, for the `rows` with these numbers as the `node` at a position sees them, if any."""
        return over_time(self.ledger, self._timeline.events[rows], self.flagged(rows), node, period)

    def trace(
        self,
        node: str | None = None,
        *,
        row: str | int | None = None,
        direction: str = BOTH,
        period: Period | None = None,
        **limits: Any,
    ) -> Trail:
        """Follow the money, or the rare steps, or what is shared, hop by hop in order of time.

        Args:
            node: Start from its flagged rows and their like, or else from its largest that are no routine.
            row: Or start from the row with this id, or with this number in the file.
            direction: "forward", "back" or "both".
            period: In which the node's starting rows lie.
            limits: As for `limits`.
        """
        if (node is None) == (row is None):
            raise InputError("A trace starts from a node or from a row. Give one of the two.")
        if direction not in DIRECTIONS:
            raise InputError(f"There is no direction {direction!r}. Choose from {', '.join(DIRECTIONS)}.")
        ledger, bounds = self.ledger, self.limits(**limits)
        if node is None:
            number = self.graph.row_positions([row])[0] if isinstance(row, str) else row
            if number not in range(self.graph.num_rows):
                raise InputError(
                    f"There is no row {row}. They are numbered 0 to {self.graph.num_rows - 1:,}."
                )
            if ledger.flows:
                return trace_row(ledger, int(self._timeline.events[number]), direction, bounds)
            return trace_shared(ledger, parties_of(self.graph, np.array([number]))[:1], bounds)
        position = self._position(node)
        if not ledger.flows:
            return trace_shared(ledger, np.array([position]), bounds)
        events = ledger.events_of(position, period)
        return trace_node(ledger, position, events, self._suspect(events), direction, bounds)

    def paths(
        self, source: str, target: str, *, period: Period | None = None, most: int = 5, **limits: Any
    ) -> Trail:
        """The `most` shortest routes from `source` to `target` whose rows follow one another in time.

        All of their rows lie in the `period`. `limits` are as for `limits`.
        """
        ends = self._position(source), self._position(target)
        if ends[0] == ends[1]:
            raise InputError("A path leads from one node to another. To find cycles, trace forward.")
        bounds = self.limits(limits.pop("hops", PATH_HOPS), **limits)
        if not self.ledger.flows:
            return paths_shared(self.ledger, *ends, bounds)
        return find_paths(self.ledger, *ends, bounds, period, most)

    def limits(
        self,
        hops: int | None = None,
        gap: Any = None,
        least: float | None = None,
        cross_hubs: bool = False,
        everything: bool = False,
        avoid: Iterable[str] = (),
    ) -> Limits:
        """The limits of a trace or a search for paths, with the defaults of this data filled in.

        Args:
            hops: How far to go in each direction.
            gap: The longest wait between one row and the next, such as "3 days", or a number where the times
                are numbers. By default an eighth of the data's period, or a fiftieth without amounts.
            least: The smallest amount to follow, in each row's own currency.
            cross_hubs: Go on through nodes with ten times the usual number of partners, and over 50.
            everything: Follow every row within the limits, not only the money or the rare steps.
            avoid: Nodes to leave out.
        """
        ledger = self.ledger
        plain = not ledger.timed and not ledger.priced
        hops = (SHARED_HOPS if not ledger.flows else PLAIN_HOPS if plain else HOPS) if hops is None else hops
        if hops not in range(1, MOST_HOPS + 1):
            raise InputError(f"hops cannot be {hops!r}. Give a whole number from 1 to {MOST_HOPS}.")
        avoided = tuple(self.graph.positions(avoid).tolist())
        return Limits(int(hops), ledger.gap(gap), least or 0, cross_hubs, everything or plain, avoided)

    def expand(self, node: str, shown: np.ndarray, forward: bool, most: int = 5) -> np.ndarray:
        """The numbers of the `most` notable further rows that leave the `node`, or else reach it.

        They come after the first of the rows `shown` that reaches it, or before the last that leaves it.
        """
        ledger, timeline, position = self.ledger, self._timeline, self._position(node)
        events, shown = ledger.events_of(position), timeline.events[shown]
        if not ledger.flows:
            events = timeline.events[self.trace(node, hops=1).row_numbers]
        elif len(steps := ledger.steps(position, forward)) or len(ledger.steps(position, not forward)):
            events, leads = steps, np.intersect1d(ledger.steps(position, not forward), shown)
            if len(leads) and ledger.timed:
                first, last = timeline.earliest[leads[0]], timeline.latest[leads[-1]]
                events = events[(events >= first if forward else events <= last) & (events < timeline.dated)]
        events = np.setdiff1d(events, shown)
        sizes = (timeline.worth if ledger.priced else timeline.rarity)[events]
        return timeline.rows[events[np.argsort(-sizes, kind="stable")[:most]]]

    def row_scores(self, rows: np.ndarray) -> np.ndarray:
        return (
            self.result.rows.scored.values[self._timeline.events[rows]]
            if self.result
            else np.zeros(len(rows))
        )

    def flagged(self, rows: np.ndarray) -> np.ndarray:
        """Whether each of the rows with these numbers is flagged."""
        if self._flagged_rows is not None:
            return np.isin(rows, self._flagged_rows)
        if not self.result:
            return np.zeros(len(rows), bool)
        marks, above = self.result.marks, self.row_scores(rows) > self.result.rows.scored.cut
        return above & ~np.isin(rows, marks.normal_rows) | np.isin(rows, marks.anomalous_rows)

    def _suspect(self, events: np.ndarray) -> np.ndarray:
        """Of flagged rows, those in patterns or marked, if any: a verdict on a node flags its rent too."""
        flagged = self.flagged(rows := self._timeline.rows[events])
        if not self.result:
            return flagged
        in_pattern = self.result.rows.scored.in_patterns[events] >= IN_PATTERN
        suspect = flagged & (in_pattern | np.isin(rows, self.result.marks.anomalous_rows))
        return suspect if suspect.any() else flagged

    def _position(self, node: str) -> int:
        return int(self.graph.positions([node])[0])
