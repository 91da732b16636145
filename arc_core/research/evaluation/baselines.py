"""Simple rivals that a detector should beat."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from arc_core.errors import InputError
from arc_core.features import GraphFeatures
from arc_core.graph import Graph
from arc_core.inspection.trials import Scorer

FOREST_WIDTH = 64


def degree_and_norm(graph: Graph) -> Scorer:
    """The larger of a node's ranks by degree and by feature norm, which the usual injection gives away."""
    features = GraphFeatures(graph)
    squares = sum((np.nan_to_num(feature.values.astype(float)) ** 2 for feature in features.table), 0.0)
    if features.terms is not None:
        squares = squares + features.terms.values.power(2).sum(1)
    scores = pd.DataFrame({"degree": graph.degrees, "norm": squares}, graph.ids).rank().max(axis=1)
    return lambda normal, anomalous: scores


def rf_graph(graph: Graph) -> Scorer:
    """GADBench's baseline: a random forest on features and their one- and two-hop neighbour means."""
    from sklearn.decomposition import PCA
    from sklearn.ensemble import RandomForestClassifier

    features = GraphFeatures(graph)
    blocks = [
        features.scaled(features.table + features.activity or features.structure * (not features.terms))
    ]
    if features.terms is not None:
        terms = features.terms.values
        blocks.append(PCA(min(FOREST_WIDTH, min(terms.shape) - 1), random_state=0).fit_transform(terms))
    own = np.hstack(blocks)
    mean = sparse.diags_array(1 / np.maximum(graph.degrees, 1)) @ graph.adjacency
    columns = np.hstack([own, mean @ own, mean @ (mean @ own)])

    def score(normal: Sequence[str], anomalous: Sequence[str]) -> pd.Series:
        if not (normal and anomalous):
            raise InputError("RF-Graph needs marks of both classes.")
        marks = columns[graph.positions([*normal, *anomalous])]
        forest = RandomForestClassifier(100, random_state=0).fit(marks, np.arange(len(marks)) >= len(normal))
        return pd.Series(forest.predict_proba(columns)[:, 1], graph.ids)

    return score


def amount_and_rarity(graph: Graph) -> Scorer:
    """A row's mean rank by the rarity of its pair and by its amount, if it has one. Marks are unused."""
    ends = pd.DataFrame({"source": graph.sources, "target": graph.targets})
    signals = {"rarity": -ends.groupby(["source", "target"])["source"].transform("size").to_numpy()}
    if graph.amount_column is not None:
        signals["amount"] = graph.rows.frame[graph.amount_column].abs().to_numpy()
    scores = pd.DataFrame(signals, graph.row_ids).rank(pct=True).mean(axis=1)
    return lambda normal, anomalous: scores


ROW_BASELINES: dict[str, Callable[[Graph], Scorer]] = {"amount-and-rarity": amount_and_rarity}
BASELINES: dict[str, Callable[[Graph], Scorer]] = {"degree-and-norm": degree_and_norm, "rf-graph": rf_graph}
