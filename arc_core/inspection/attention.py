"""Which normal examples explain which nodes (Figs. 7 and 10 of the ARC paper), and the drift (Fig. 4)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.cases.samples import Sample
from arc_core.detectors import make_detector
from arc_core.inspection.examples import example_kinds
from arc_core.inspection.queries import Groups, anomalous_and_typical
from arc_core.io import read_graph

if TYPE_CHECKING:
    from arc_core.detectors.result import Result


OTHERS = "All others"


@dataclass(frozen=True, eq=False)
class AttentionMap:
    blocks: dict[str, pd.DataFrame]  # for each group, its nodes by the examples shown, and any OTHERS
    kinds: pd.Series  # of the examples shown, in the order of the columns


@dataclass(frozen=True, eq=False)
class Plane:
    examples: pd.DataFrame  # x and y by id
    groups: dict[str, pd.DataFrame]  # x, y, rebuilt_x, rebuilt_y, and the drift before flattening
    kept: float  # the share of the spread that the two axes show


def attention_map(result: Result, groups: Groups, kinds: pd.Series, view: str, columns: int) -> AttentionMap:
    """At most `columns` examples, in the order of `kinds`: each node's favourite, then the most used.

    A last column sums up the other examples, so that each row sums to 1.
    Rows are sorted by the example that they lean on most, so that patterns show.
    """
    weights = {name: result.attention(nodes, view)[kinds.index] for name, nodes in groups.items()}
    stacked = np.vstack(list(weights.values()))
    favourite = np.isin(np.arange(len(kinds)), stacked.argmax(1))
    shown = np.sort(np.lexsort((-stacked.sum(0), ~favourite))[:columns])
    blocks = {}
    for name, block in weights.items():
        values = block.to_numpy()[:, shown]
        part = block.iloc[:, shown]
        if len(shown) < len(kinds):
            part = pd.concat([part, block.drop(columns=part.columns).sum(axis=1).rename(OTHERS)], axis=1)
        blocks[name] = part.iloc[np.lexsort((-values.max(1), values.argmax(1)))]
    return AttentionMap(blocks, kinds.iloc[shown])


def sample_attention(sample: Sample, rows: int, columns: int) -> AttentionMap:
    """ARC's map of a sample graph's first kind of node, from suggested examples."""
    graph = read_graph(sample.edges, sample.nodes)
    result = make_detector("arc", device="cpu").fit(graph).score()
    order = result.order if graph.kinds is None else result.order[graph.kinds.codes[result.order] == 0]
    view = next(iter(result.views))
    groups = anomalous_and_typical(result, order, rows)
    return attention_map(result, groups, example_kinds(result, order, view), view, columns)


def drift_plane(result: Result, groups: Groups, examples: list[str], view: str) -> Plane:
    """Examples, nodes and their reconstructions on the two principal axes of them all."""
    known = result.embeddings(examples, view)[0]
    pairs = {name: result.embeddings(nodes, view) for name, nodes in groups.items()}
    points = np.vstack([known, *(part for pair in pairs.values() for part in pair)]).astype(float)
    centre = points.mean(0)
    _, spreads, axes = np.linalg.svd(points - centre, full_matrices=False)
    basis = np.zeros((points.shape[1], 2))
    basis[:, : len(axes[:2])] = axes[:2].T
    basis *= np.where((((points - centre) @ basis) ** 3).sum(0) < 0, -1, 1)  # or a click could flip it
    flat = {
        name: pd.DataFrame(
            np.c_[(own - centre) @ basis, (rebuilt - centre) @ basis, np.linalg.norm(own - rebuilt, axis=1)],
            groups[name],
            ["x", "y", "rebuilt_x", "rebuilt_y", "drift"],
        )
        for name, (own, rebuilt) in pairs.items()
    }
    kept = (spreads[:2] ** 2).sum() / (spreads**2).sum() if spreads.any() else 1.0
    return Plane(pd.DataFrame((known - centre) @ basis, examples, ["x", "y"]), flat, float(kept))


def across_views(result: Result, groups: Groups, kinds: pd.Series, columns: int) -> dict[str, pd.DataFrame]:
    """The map of each view, side by side in the first one's row order. Columns are (view, example)."""
    maps = {view: attention_map(result, groups, kinds, view, columns) for view in result.views}
    return {
        name: pd.concat({view: shown.blocks[name] for view, shown in maps.items()}, axis=1, sort=False)
        for name in groups
    }
