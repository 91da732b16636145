"""Which node an id stands for, so that a verdict stays with it whatever is later shown."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from arc_core.cases.data import Data
from arc_core.cases.log import NODE, ROW, Moved, Subject
from arc_core.graph import NOBODY, Graph


def subjects_named(
    nodes: list[str], data: Data, graph: Graph | None, read: Callable[[], Graph]
) -> list[Subject]:
    """The identity behind each id. `read` supplies the graph if it is needed and not at hand.

    A node that the graph lacks is accepted, since later data may bring it. That then settles its kind too.
    """
    plain = [data.named(node) for node in nodes]
    if not nodes or not data.kinds or (data.prefixed and all(plain)):
        return [subject for subject in plain if subject]
    graph = graph or read()
    found = graph.find(nodes)
    missed = pd.Index(nodes, dtype=str)[found == NOBODY]
    graph.positions(missed[missed.isin(graph.bare_ids)])  # raises for an id that several kinds have
    return [
        (written or Subject(NODE, "", node)) if position == NOBODY else Subject(NODE, *identity)
        for node, position, identity, written in zip(
            nodes, found, graph.identities(found), plain, strict=True
        )
    ]


def means_the_same(subject: Subject, then: Data, now: Data) -> bool:
    """Whether a subject that was seen on earlier data can be saved as it is. A correction can rename it."""
    if subject.about == ROW:
        return now.version - then.version == now.period - then.period
    if subject.about != NODE or not now.schema or then.version == now.version:
        return True
    return subject.kind in (now.kinds or [""])


def carried(
    saved: list[tuple[int, Subject]], moved: Moved, old: Callable[[], Graph], new: Graph, same_rows: bool
) -> Moved:
    """Where the saved subjects are in the `new` graph, if another reading has renamed kinds or rows.

    Args:
        saved: As `saved_subjects` gives them.
        moved: Where they are in the `old` graph.
        old: Is called only if a kind is gone, or with `same_rows`.
        same_rows: Both graphs hold the same rows of the same files.
    """
    kinds = _kinds(new)
    # A node whose saved kind exists needs no detour, so a correction that is taken back loses nothing.
    nodes = {
        key: key[1] if key[1].kind in kinds else moved.get(key, key[1])
        for key in saved
        if key[1].about == NODE
    }
    rows = {key: moved.get(key, key[1]) for key in saved if key[1].about == ROW}
    places = dict(zip(nodes, _nodes_in(list(nodes.values()), old, new), strict=True)) | rows
    if rows and same_rows:
        found = old().row_ids.get_indexer([row.id for row in rows.values()])
        renamed = zip(rows, found, new.row_ids[found], strict=True)
        places |= {key: Subject(ROW, "", row) for key, position, row in renamed if position >= 0}
    return {key: subject for key, subject in places.items() if subject != key[1]}


def shown_in(nodes: list[str], old: Graph, new: Graph) -> list[str]:
    """The ids that the `new` graph shows for these nodes of the `old` one. Absent ones stay as they are."""
    found = old.find(nodes)
    known = np.flatnonzero(found != NOBODY)
    subjects = [Subject(NODE, *identity) for identity in old.identities(found[known])]
    places, shown = locate(new, _nodes_in(subjects, lambda: old, new)), np.array(nodes, object)
    shown[known[places != NOBODY]] = new.ids[places[places != NOBODY]]
    return shown.tolist()


def _nodes_in(nodes: list[Subject], old: Callable[[], Graph], new: Graph) -> list[Subject]:
    """A kind that is gone passes to the one that has its parties; of several, to the one with the id."""
    kinds, result = _kinds(new), list(nodes)
    for kind in {node.kind for node in nodes} - set(kinds):
        heirs = _heirs(kind, old(), new)
        places = [place for place, node in enumerate(nodes) if node.kind == kind]
        present = [new.locate((heir, nodes[place].id) for place in places) != NOBODY for heir in heirs]
        for place, *found in zip(places, *present, strict=True):
            fitting = (
                heirs if len(heirs) == 1 else [heir for heir, has in zip(heirs, found, strict=True) if has]
            )
            if len(fitting) == 1:
                result[place] = nodes[place]._replace(kind=fitting[0])
    positions = locate(new, result)  # which may spell an id in another way
    return [
        node if position == NOBODY else Subject(NODE, *identity)
        for node, position, identity in zip(result, positions, new.identities(positions), strict=True)
    ]


def _heirs(kind: str, old: Graph, new: Graph) -> list[str]:
    """A party keeps its name, or else its end of the main relation where the columns were renamed."""
    columns = {*new.parties, *new.rows.roles}
    ends = {
        was: now for was, now in zip(old.relations[0], new.relations[0], strict=True) if was not in columns
    }
    assert old.schema and new.schema  # a case's graphs come from files
    parties = [
        ends.get(party.column, party.column) for party in old.schema.parties if kind in ("", party.kind)
    ]
    return sorted({party.kind for party in new.schema.parties if party.column in parties})


def _kinds(graph: Graph) -> list[str]:
    return [""] if graph.kinds is None else list(graph.kinds.categories)


def locate(graph: Graph, nodes: Sequence[Subject]) -> np.ndarray:
    """Unlike `Graph.locate`, it never takes a node for one of another kind that has the same id."""
    kinds = _kinds(graph)
    return np.where([node.kind in kinds for node in nodes], graph.locate(node[1:] for node in nodes), NOBODY)
