"""Lists of known bad or known good ids, and how far each node is from one. They move no score."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import dijkstra

from arc_core.cases.case import Case
from arc_core.cases.id_lists import IdList
from arc_core.cases.log import Standing, Subject
from arc_core.cases.storage import parsing, texts
from arc_core.errors import InputError
from arc_core.explain.phrases import counted
from arc_core.graph import Graph

WATCHLIST = "watchlist"  # what the log's entries are about
FARTHEST = 6  # links
OUT_OF_REACH = -1


@dataclass(frozen=True, eq=False)
class Watchlist(IdList):
    name: str
    good: bool

    @property
    def sort(self) -> str:
        return "known good" if self.good else "known bad"

    @property
    def distances(self) -> np.ndarray:
        """By position: the links to the nearest listed node, or OUT_OF_REACH."""
        return self._reach[0]

    def describe(self, position: int) -> str | None:
        """How the node is related to the list; None if it is out of reach."""
        (distance, towards, nearest), ids = (each[position] for each in self._reach), self.graph.ids
        title = f"{self.name} ({self.sort})"
        if distance == 0:
            cells = self.cells.iloc[self.entries[position]].drop(self.columns[0].name)
            details = "; ".join(f"{name} {cell}" for name, cell in cells.items() if cell)
            return f"On {title}{details and ': '}{details}."
        through = f", through {ids[towards]}" if distance > 1 else ""
        return (
            None if distance < 0 else f"{counted(distance, 'link')} from {ids[nearest]} on {title}{through}."
        )

    @cached_property
    def _reach(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each node: the distance, the next node on the way, and the listed node that it leads to."""
        if not len(self.entries):
            nowhere = np.full(self.graph.num_nodes, OUT_OF_REACH, np.int8)
            return nowhere, nowhere, nowhere
        listed = self.entries.index.to_numpy()
        links, towards, nearest = dijkstra(
            self.graph.adjacency, indices=listed, return_predecessors=True, limit=FARTHEST, min_only=True
        )
        return np.where(np.isfinite(links), links, OUT_OF_REACH).astype(np.int8), towards, nearest


class Watchlists:
    """A case's lists, matched with one graph. It is false if there are none."""

    def __init__(self, standing: Mapping[Subject, Standing], graph: Graph) -> None:
        self.steps = steps_of(standing)
        with parsing("watchlists"):
            self.lists = {
                each.id: _parsed(each.id, now.state.detail, graph) for each, now in standing.items()
            }

    def __bool__(self) -> bool:
        return bool(self.lists)

    @property
    def distances(self) -> dict[str, np.ndarray]:
        return {name: each.distances for name, each in self.lists.items()}

    def describe(self, position: int) -> list[str]:
        """A sentence for each list within reach, the nearest first. They contain the analyst's text."""
        nearest = sorted(self.lists.values(), key=lambda each: each.distances[position])
        return [text for each in nearest if (text := each.describe(position))]

    def columns(self, positions: np.ndarray) -> pd.DataFrame:
        """For exports: the distances of these nodes, missing where they are out of reach."""
        found = {
            f"links to {name} ({each.sort})": each.distances[positions] for name, each in self.lists.items()
        }
        return pd.DataFrame(found, range(len(positions)), dtype="Int64").replace(OUT_OF_REACH, pd.NA)

    @cached_property
    def bad(self) -> np.ndarray:
        """The positions of the nodes that are on a list of known bad ones."""
        listed = (each.entries.index for each in self.lists.values() if not each.good)
        return np.unique(np.concatenate([np.empty(0, int), *listed]))


def steps_of(standing: Mapping[Subject, Standing]) -> list[int]:
    """Equal for the same lists."""
    return sorted(now.changed.number for now in standing.values())


def watch(case: Case, name: str, found: IdList, *, good: bool = False) -> None:
    """Keep a list from `read_list` with the case, in place of any with this `name`. It can be undone."""
    if not name.strip():
        raise InputError("A watchlist needs a name. Type one.")
    if found.cells.empty:
        raise InputError("The list has no entries. Choose a file with one row for each id.")
    detail = json.dumps({"good": good, "cells": found.cells.to_dict("list")})
    note = f"known {'good' if good else 'bad'}, {len(found.cells):,} entries"
    state = {"detail": detail, "note": note}
    case.change({Subject(WATCHLIST, "", name.strip()): state}, "add watchlist", reason=str(found))


def unwatch(case: Case, name: str) -> None:
    case.change({Subject(WATCHLIST, "", name): {"detail": "", "note": ""}}, "remove watchlist")


def _parsed(name: str, detail: str, graph: Graph) -> Watchlist:
    saved = json.loads(detail)
    cells = pd.DataFrame({column: texts(*values) for column, values in saved["cells"].items()}, dtype=str)
    if cells.empty:
        raise ValueError("one has no entries")
    return Watchlist(cells, graph, name, bool(saved["good"]))
