"""Format 1 stored no Schema. The ids that such a case does store tell which reading it was made with."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from arc_core.cases.data import Data
from arc_core.cases.naming import EDGE_NAMES, NODE_NAMES, called, reading_options
from arc_core.cases.settings import Settings
from arc_core.errors import InputError
from arc_core.graph import Graph, Role, Schema
from arc_core.io import Alternative, alternatives
from arc_core.progress import Progress

# Two parties, ids as written, and every row counted as it stands.
MODEL = {"parties": [], "exact_ids": True, "skip_blank": True, "direction": "", "row_id": ""}
EDGE_SHEET = re.compile(r"edge|link|connection|relation|transa|transfer|payment|kanten", re.IGNORECASE)
NODE_SHEET = re.compile(r"\s*(nodes?|vertices|knoten)[ _]?(list|table)?\s*", re.IGNORECASE)
MOST_PAIRS = 6  # of columns, tried because they hold the stored ids
ENOUGH = 0.5  # of the stored ids


class Candidate(NamedTuple):
    graph: Graph | None = None
    fit: float = -1  # the share of the stored ids that it has


class Search:
    """`nodes` are the ids in the case's log."""

    def __init__(self, data: Data, settings: Settings, nodes: list[str], progress: Progress) -> None:
        self.data, self.settings, self.progress = data, settings, progress
        run = settings.trained_on or {}
        named = [*nodes, *run.get("normal", []), *run.get("anomalous", []), *(settings.flagged_before or [])]
        self.ids = pd.Index(named, dtype=str).unique()
        self.own = _with_labels(reading_options(data.options), data, settings)
        self.failure: InputError | None = None  # of the reader's first choice
        self.missing = self.ids  # from every reading
        self.tried: list[tuple[float, Alternative]] = []

    def read(self, answers: dict[str, Any]) -> Graph:
        graph = self.data.read(self.progress, MODEL | self.own | answers)
        assert graph.schema is not None
        schema = _with_its_sheets(graph.schema, self.data, self.own | answers)
        return graph if schema == graph.schema else replace(self.data, schema=schema).read(self.progress)

    def proposals(self, header: dict[str, Any]) -> list[Alternative]:
        with suppress(InputError):  # the reader may see no graph where the analyst has worked on one
            return alternatives(self.data.files.edges, self.data.files.nodes, **MODEL | header | self.own)
        return []

    def fitting(self) -> Graph | None:
        """The reading that the stored ids bear out; None where the analyst must say."""
        best = first = self._tried({})
        if first.fit == 1 or not (len(self.ids) or self.settings.kind):
            return first.graph
        for overrides in self._others(first):
            best = max(best, self._tried(overrides), key=lambda candidate: candidate.fit)
            if best.fit == 1:
                break
        # Verdicts outlast nodes that leave with replaced or limited data. Another column may hold their ids.
        left = self.settings.flagged_before is not None or {"date_from", "date_to"} & {*self.own}
        if best is first:
            return first.graph if first.fit >= ENOUGH or left else None
        return best.graph if (best.fit == 1 and not left) or first.fit < ENOUGH <= best.fit else None

    def _tried(self, overrides: dict[str, Any]) -> Candidate:
        try:
            graph = self.read(overrides | self.own)
        except InputError as error:
            self.failure = self.failure if overrides else error
            return Candidate()
        fits = graph.ids.get_indexer(self.ids) >= 0
        self.missing = self.missing.difference(self.ids[fits])
        if self.settings.kind is not None:
            fits = np.append(fits, self._has_the_kind(graph))
        fit = float(fits.mean()) if len(fits) else 1.0
        assert graph.reading is not None
        self.tried.append((fit, Alternative(graph.reading.sentence, overrides)))
        return Candidate(graph, fit)

    def _has_the_kind(self, graph: Graph) -> bool:
        return self.settings.kind in (None, *([] if graph.kinds is None else graph.kinds.categories))

    def _others(self, first: Candidate) -> Iterator[dict[str, Any]]:
        """Further readings, the likeliest first."""
        for header in [{}] if "header" in self.own else [{}, {"header": False}, {"header": True}]:
            with suppress(InputError):
                held = self._columns_holding(first.graph if not header else None, header)
                if not header and first.graph and self._explains(first.graph, held):
                    return
                for ends in self._pairs(header, held):
                    yield header | ends
                    if "two_kinds" not in self.own:
                        yield from (header | ends | {"two_kinds": two} for two in (True, False))

    def _columns_holding(self, graph: Graph | None, header: dict[str, Any]) -> dict[str, set[str]]:
        """The stored ids in each column, its name included, which may have been taken for a row."""
        graph = graph or self.read({"source": 0, "target": 1} | header | self.own)
        held = {}
        for name, cells in graph.rows.cells(np.arange(graph.num_rows)).items():
            values = pd.Index([*cells.dropna().unique(), name], dtype=str).str.strip()
            bare = self.ids.str.removeprefix(f"{name}:")
            held[str(name)] = {
                *self.ids[bare.isin(values) | bare.str.partition(":", expand=False).str[2].isin(values)]
            }
        return held

    def _explains(self, graph: Graph, held: dict[str, set[str]]) -> bool:
        """Whether the ids that it lacks are nowhere in the files, so that no reading can have more."""
        return self._has_the_kind(graph) and all(
            graph.ids.get_indexer([*ids]).min(initial=0) >= 0 for ids in held.values()
        )

    def _pairs(self, header: dict[str, Any], held: dict[str, set[str]]) -> list[dict[str, Any]]:
        """Those that hold most of the ids, at both ends if possible; among equals, the reader's choice."""
        pairs = [(each.overrides["source"], each.overrides["target"]) for each in self.proposals(header)]
        pairs += [pair for pair in combinations(held, 2) if pair not in pairs and pair[::-1] not in pairs]
        if fixed := [end for end in ("source", "target") if end in self.own]:
            free = [end for end in ("source", "target") if end not in fixed]
            columns = dict.fromkeys(column for pair in pairs for column in pair)
            ranked = sorted(columns, key=lambda column: -len(held.get(column, ())))
            return [{free[0]: column} for column in ranked[:MOST_PAIRS]] if free else [{}]

        def worth(pair: tuple[str, str]) -> tuple[int, bool]:
            one, other = (held.get(column, set()) for column in pair)
            return len(one | other), bool(one and other)

        pairs.sort(key=worth, reverse=True)
        return [{"source": source, "target": target} for source, target in pairs[:MOST_PAIRS]]


def _with_labels(options: dict[str, Any], data: Data, settings: Settings) -> dict[str, Any]:
    """A column that the case evaluates with was read as labels."""
    if settings.label_column is None:
        return options
    roles, names = ("node_roles", NODE_NAMES) if settings.label_end is None else ("edge_roles", EDGE_NAMES)
    column = called(settings.label_column, data.options.get(names, {}), {})
    return options | {roles: {column: Role.LABEL} | options.get(roles, {})}


def _with_its_sheets(schema: Schema, data: Data, given: dict[str, Any]) -> Schema:
    """Of an edge workbook, format 1 read further sheets only where their titles said what they were."""
    titles = {key: key.partition("/") for key in schema.layouts if "/" in key and not key.startswith("own/")}
    edges = [key for key in titles if schema.layouts[key].use == "edges"]
    titled = {titles[key][0] for key in edges if EDGE_SHEET.search(titles[key][2])}
    unread = [key for key in edges if titles[key][0] in titled and not EDGE_SHEET.search(titles[key][2])]
    if data.files.nodes is None and "node_sheet" not in given:
        nodes = [key for key in titles if schema.layouts[key].use == "nodes"]
        if nodes and not NODE_SHEET.fullmatch(titles[nodes[0]][2]):
            schema, unread = replace(schema, nodes=None), unread + nodes
    layouts = {key: replace(schema.layouts[key], use="none", names=()) for key in unread}
    return replace(schema, layouts=schema.layouts | layouts)
