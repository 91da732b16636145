"""From what the analyst types or pastes to nodes. Nothing is taken on a partial match."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from arc_core.cases.snapshot import Snapshot
from arc_core.errors import InputError
from arc_core.graph import NOBODY, Graph

CHOICES = 8
# The surest separator comes first, since an id may itself hold the later ones. Quotes protect an id.
_PIECES = [re.compile(rf'(?:"[^"\n]*"|[^{separator}])+') for separator in (r"\r\n", r"\t", ";", ",", r"\s")]


class Found(NamedTuple):
    node: str | None  # the one that the text names
    choices: list[str]  # otherwise the best that it may mean: whole matches first, then by rank
    total: int  # of all that it may mean


def find(snapshot: Snapshot, text: str) -> Found:
    """Look `text` up as an id, with or without its kind, or as a name, ignoring case and outer spaces."""
    graph, order, wanted = snapshot.graph, snapshot.result.order, text.strip()
    for position in graph.find([text, wanted]):
        if position != NOBODY:
            return Found(graph.ids[position], [], 1)
    columns = [graph.ids]
    if graph.name_column is not None:
        columns.append(pd.Index(graph.nodes.frame[graph.name_column], dtype=str).fillna(""))
    partly = np.any([each.str.contains(wanted, case=False, regex=False) for each in columns], axis=0)
    matches = order[partly[order]]
    wholly = np.any([each[matches].str.lower() == wanted.lower() for each in [*columns, graph.bare_ids]], 0)
    if wholly.sum() == 1:
        return Found(graph.ids[matches[wholly][0]], [], 1)
    best = np.concatenate([matches[wholly], matches[~wholly]])[:CHOICES]
    return Found(None, graph.ids[best].tolist(), len(matches))


def pasted_nodes(graph: Graph, text: str) -> list[str]:
    """The nodes in a list separated by lines, tabs, semicolons, commas or spaces.

    A piece is split no further once it is an id. An unknown or ambiguous id is an `InputError`.
    """
    pieces, found = [text], []
    for pattern in _PIECES:
        pieces = [part.strip() for piece in pieces for part in pattern.findall(piece) if part.strip()]
        positions = graph.find(pieces)
        positions = np.where(positions == NOBODY, graph.find(map(_unquoted, pieces)), positions)
        found.append(positions[positions != NOBODY])
        pieces = [pieces[place] for place in np.flatnonzero(positions == NOBODY)]
    try:
        graph.positions(map(_unquoted, pieces))
    except InputError as error:
        raise InputError(f"Nothing was marked. {error}") from None
    return graph.ids[pd.unique(np.concatenate(found))].tolist()


def _unquoted(piece: str) -> str:
    quoted = len(piece) > 1 and piece[0] == piece[-1] and piece[0] in "\"'"
    return piece[1:-1].replace('""', '"') if quoted else piece
