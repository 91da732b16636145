"""What nodes are called, beside their ids."""

import numpy as np

from arc_core.graph import Graph


def display_names(graph: Graph, positions: np.ndarray) -> list[str]:
    """The name of the node at each of the `positions`; empty where it has none."""
    if graph.name_column is None:
        return [""] * len(positions)
    return graph.nodes.frame[graph.name_column].iloc[positions].astype("string").fillna("").tolist()
