"""What a trace or a search for paths may do, and what it has found."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from arc_core.graph import Graph
from arc_core.graph.cells import beside, row_cells
from arc_core.investigate.flow import Flow, flow_of
from arc_core.investigate.roles import parties_involved

FORWARD, BACK, BOTH = DIRECTIONS = "forward", "back", "both"


class Limits(NamedTuple):
    hops: int
    gap: float  # in moments, between one row and the next
    least: float = 0  # amount, in each row's own currency
    cross_hubs: bool = False
    everything: bool = False  # follow every row within the limits, and not only the money or the rare steps
    avoid: tuple[int, ...] = ()  # positions


class Stop(NamedTuple):
    """Where a trail ends, and why."""

    node: str | None  # None where it is not at a node
    direction: str  # FORWARD, BACK or BOTH
    reason: str  # "end", "gap", "amount", "routine", "hub", "hops", "blank" or "size"
    text: str  # the reason as a sentence, the same for all nodes that share it


@dataclass(frozen=True, eq=False)
class Trail:
    graph: Graph
    row_numbers: np.ndarray  # in the file, from 0; in order of time
    hops: np.ndarray  # of each row from the start: 1 leaves it, -1 reaches it, 0 is the starting row
    starts: np.ndarray  # positions of the nodes that were asked for
    stops: list[Stop]
    routes: list[list[str]] = field(
        default_factory=list
    )  # of paths: the nodes along each, the shortest first

    @cached_property
    def positions(self) -> np.ndarray:
        return pd.unique(np.r_[parties_involved(self.graph, self.row_numbers), self.starts])

    @property
    def nodes(self) -> list[str]:
        return self.graph.ids[self.positions].tolist()

    @property
    def rows(self) -> list[str]:
        """Their ids, in order of time."""
        return self.graph.row_ids[self.row_numbers].tolist()

    def table(self) -> pd.DataFrame:
        """By row number: the hop, and the file's own cells."""
        table = beside(pd.DataFrame({"hop": self.hops}), row_cells(self.graph, self.row_numbers))
        return table.set_axis(self.row_numbers)

    def flow(self) -> Flow:
        return flow_of(self.graph, self.row_numbers, pinned=self.starts)
