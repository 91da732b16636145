"""What the readers decided and found, for the analyst to check."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from arc_core.graph.options import ReadOptions
from arc_core.graph.schema import Choice


@dataclass(frozen=True, eq=False)
class Preview:
    """The first rows of a table as text, under the column names that the options refer to."""

    name: str
    rows: pd.DataFrame
    header: bool | None = None  # None where the format leaves no choice
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True)
class LeftOut:
    table: str  # "edges" or "nodes"
    column: str
    reason: str


@dataclass(frozen=True)
class Alternative:
    """One way to read the parties of a row."""

    sentence: str
    overrides: dict[str, Any]  # the keywords of `read_graph` that choose it


@dataclass(frozen=True, eq=False)
class Reading:
    options: ReadOptions  # as decided; None where a choice did not arise or differed between the files
    sentence: str = ""  # how a row was understood: "payer paid payee value at booked_at"
    choices: tuple[Choice, ...] = ()
    alternatives: tuple[Alternative, ...] = ()  # best first; none where the parties were not guessed
    edge_previews: tuple[Preview, ...] = ()  # one for each edge file
    node_preview: Preview | None = None
    rows_read: int = 0  # edge rows in the graph; skipped ones are not counted
    repeated_pairs: int = 0  # rows whose pair an earlier row has: one edge, but all count as activity
    self_loops: int = 0
    blank_ends: int = 0  # rows that lack a source or a target; they link nothing, but count as activity
    skipped: dict[str, int] = field(default_factory=dict)  # rows, by reason
    nodes_without_edges: int = 0
    nodes_without_row: int = 0  # 0 where there is no node table
    left_out: tuple[LeftOut, ...] = ()
    warnings: tuple[str, ...] = ()
