"""From what the analyst types or pastes to nodes and rows. Nothing is taken on a partial match."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from arc_core.cases.items import Item
from arc_core.cases.log import ROW
from arc_core.cases.snapshot import Snapshot
from arc_core.errors import InputError
from arc_core.graph import NOBODY, Graph, Role

CHOICES = 8
# The surest separator comes first, since an id may itself hold the later ones. Quotes protect an id.
_PIECES = [re.compile(rf'(?:"[^"\n]*"|[^{separator}])+') for separator in (r"\r\n", r"\t", ";", ",", r"\s")]


class Found(NamedTuple):
    node: str | None  # the one that the text names
    choices: list[str]  # otherwise the best that it may mean: whole matches first, then by rank
    total: int  # of all that it may mean


class Matches(NamedTuple):
    """As `Found`, of nodes and rows."""

    items: list[Item]
    total: int
    sure: bool = False  # the text names the one item


def find(snapshot: Snapshot, text: str) -> Found:
    """Look `text` up as a name, an id with or without its kind, or an identifier in any spelling.

    Case and outer spaces are ignored.
    """
    graph, order, wanted = snapshot.graph, snapshot.result.order, text.strip()
    for position in graph.find([text, wanted]):
        if position != NOBODY:
            return Found(graph.ids[position], [], 1)
    names = filter(None, [graph.name_column, *graph.nodes.columns(Role.IDENTIFIER)])
    columns = [graph.ids, *(pd.Index(graph.nodes.frame[name], dtype=str).fillna("") for name in names)]
    matches = order[_containing(columns, wanted)[order]]
    wholly = np.any([each[matches].str.lower() == wanted.lower() for each in [*columns, graph.bare_ids]], 0)
    if wholly.sum() == 1:
        return Found(graph.ids[matches[wholly][0]], [], 1)
    best = np.concatenate([matches[wholly], matches[~wholly]])[:CHOICES]
    return Found(None, graph.ids[best].tolist(), len(matches))


def find_items(snapshot: Snapshot, text: str, *, rows: bool = True) -> Matches:
    """As `find`, and then among the ids of the `rows`, which take a while to make where there are millions.

    A row that has a node's id is reached as `row:id`.
    """
    graph, (node, choices, total) = snapshot.graph, find(snapshot, text)
    nodes = [Item((each,)) for each in ([node] if node is not None else choices)]
    if node is not None or not rows:
        return Matches(nodes, total, node is not None)
    wanted = text.strip().removeprefix(f"{ROW}:")
    if wanted in graph.row_ids:
        return Matches([Item(rows=(wanted,), what=ROW), *nodes], total + 1, not nodes)
    if nodes or graph.row_id_column is None:  # part of an id that we made means nothing
        return Matches(nodes, total)
    ids = graph.row_ids[_containing([graph.row_ids], wanted)]
    return Matches([Item(rows=(row,), what=ROW) for row in ids[:CHOICES]], len(ids))


def _containing(columns: list[pd.Index], text: str) -> np.ndarray:
    return np.any([each.str.contains(text, case=False, regex=False) for each in columns], axis=0)


def pasted_ids(graph: Graph, text: str) -> list[str]:
    """The ids in a list separated by lines, tabs, semicolons, commas or spaces; absent ones come last.

    A piece is split no further once it is an id. An ambiguous id is an `InputError`.
    """
    pieces, found = [text], []
    for pattern in _PIECES:
        # Where ids hold spaces, words that name no node are more likely one absent id than several.
        whole = pattern is _PIECES[-1] and graph.ids.str.contains(" ", regex=False).any()
        split = ([part.strip() for part in pattern.findall(piece) if part.strip()] for piece in pieces)
        pieces = [
            part
            for piece, parts in zip(pieces, split, strict=True)
            for part in ([piece] if whole and (graph.find(parts) == NOBODY).all() else parts)
        ]
        positions = graph.find(pieces)
        positions = np.where(positions == NOBODY, graph.find(map(_unquoted, pieces)), positions)
        found.append(positions[positions != NOBODY])
        pieces = [pieces[place] for place in np.flatnonzero(positions == NOBODY)]
    absent = pd.Index(map(_unquoted, pieces), dtype=str).unique()
    try:
        graph.positions(absent[absent.isin(graph.bare_ids)])
    except InputError as error:
        raise InputError(f"Nothing was marked. {error}") from None
    return [*graph.ids[pd.unique(np.concatenate(found))], *absent]


def _unquoted(piece: str) -> str:
    quoted = len(piece) > 1 and piece[0] == piece[-1] and piece[0] in "\"'"
    return piece[1:-1].replace('""', '"') if quoted else piece
