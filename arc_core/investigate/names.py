"""What nodes are called, beside their ids."""

import numpy as np

from arc_core.graph import NOBODY, Graph


def display_names(graph: Graph, positions: np.ndarray) -> list[str]:
    """The name of the node at each of the `positions`; empty where it has none."""
    if graph.name_column is None:
        return [""] * len(positions)
    names = graph.nodes.frame[graph.name_column].iloc[positions].astype("string")
    return names.where(np.asarray(positions) != NOBODY).fillna("").tolist()


def named(graph: Graph, positions: np.ndarray) -> list[str]:
    """The id of the node at each of the `positions`, followed by any name."""
    names = display_names(graph, positions)
    return [f"{node} {name}".strip() for node, name in zip(graph.ids[positions], names, strict=True)]


def few_named(graph: Graph, positions: np.ndarray, most: int = 8) -> str:
    """The first of the `positions`, `most` at most, and how many more there are."""
    rest = len(positions) - most
    return ", ".join(named(graph, positions[:most])) + f" and {rest:,} more" * (rest > 0)


def row_in_words(graph: Graph, row: int) -> str:
    """The parties of the `row` with this number, as "A1 Ann Lee → A2 Bo Li, user U3"."""

    def party(name: str) -> str:
        position = graph.parties[name][[row]]
        return "" if position[0] == NOBODY else named(graph, position)[0]

    ends = (" → " if graph.directed else " – ").join(party(name) or "(blank)" for name in graph.relations[0])
    further = (name for name in graph.parties if name not in graph.relations[0] and party(name))
    return ", ".join([ends, *(f"{name} {party(name)}" for name in further)])
