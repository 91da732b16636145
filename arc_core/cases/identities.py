"""Which node an id stands for, so that a verdict stays with it whatever is later shown."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from arc_core.cases.data import Data
from arc_core.cases.log import NODE, Subject
from arc_core.graph import NOBODY, Graph


def subjects_named(
    nodes: list[str], data: Data, graph: Graph | None, read: Callable[[], Graph]
) -> list[Subject]:
    """The identity behind each id. `read` supplies the graph if it is needed and not at hand.

    A node that the graph lacks is accepted where its kind is plain, since later data may bring it.
    """
    plain = [data.named(node) for node in nodes]
    if not nodes or not data.kinds or (data.prefixed and all(plain)):
        return [subject for subject in plain if subject]
    graph = graph or read()
    found = graph.find(nodes)
    graph.positions([nodes[place] for place in np.flatnonzero(found == NOBODY) if not plain[place]])  # raises
    return [
        written if position == NOBODY and written else Subject(NODE, *identity)
        for position, identity, written in zip(found, graph.identities(found), plain, strict=True)
    ]
