"""The facts about one node, in the analyst's own columns and units."""

from __future__ import annotations

import numpy as np
import pandas as pd

from arc_core.cases.snapshot import Snapshot
from arc_core.features import Feature, Unit
from arc_core.graph import Graph, Role


def comparison(snapshot: Snapshot, node: str) -> pd.DataFrame:
    """The node's values as text, beside the typical value of its neighbours and of the normal examples."""
    graph, result = snapshot.graph, snapshot.result
    position = graph.ids.get_loc(node)
    examples = result.examples.positions[result.examples.positions != position]
    if graph.kinds is not None:
        examples = examples[graph.kinds[examples] == graph.kinds[position]]
    sets = np.array([position]), graph.neighbours(position), examples
    features = result.profile.features
    worded = graph.nodes.columns(Role.CATEGORY, Role.TEXT, Role.PERSONAL)
    rows = [[name, *(_usual(graph.nodes.frame[name].iloc[nodes]) for nodes in sets)] for name in worded]
    measured = [feature for feature in features.table if feature.column not in worded]
    for feature in measured + features.activity + features.structure:
        if any(shown := [_typical(feature, nodes) for nodes in sets]):
            rows.append([feature.name, *shown])
    return pd.DataFrame(rows, columns=["Feature", "Node", "Neighbours", "Normal"])


def edge_rows(graph: Graph, node: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows that name the node as any party, in order of time: who else they name, and their own columns.

    `direction` and `partner` follow the main relation. Any further parties have a column each.
    """
    position = graph.ids.get_loc(node)
    rows = graph.rows_naming(np.array([position]))
    if graph.time_column is not None:
        rows = rows[np.argsort(graph.rows.frame[graph.time_column].iloc[rows].to_numpy(), kind="stable")]
    source, target = graph.relations[0]
    outward, inward = graph.sources[rows] == position, graph.targets[rows] == position
    ends = {
        "direction": np.select([outward & graph.directed, inward & graph.directed], ["to", "from"], "with"),
        "partner": graph.party_ids(target, rows).where(outward, graph.party_ids(source, rows)).fillna(""),
    }
    further = [party for party in graph.parties if party not in (source, target)]
    shown = further if (outward | inward).all() else [target, *further]
    parties = {party: graph.party_ids(party, rows).fillna("") for party in shown}
    columns = graph.rows.frame.iloc[rows] if graph.rows.roles else pd.DataFrame(index=rows)
    return pd.DataFrame(ends | parties | ends), columns.reset_index(drop=True)


def _typical(feature: Feature, nodes: np.ndarray) -> str:
    values = feature.values[nodes]
    known = values[~np.isnan(values)]
    if feature.unit is Unit.YES_NO and len(known) > 1:
        return f"{known.mean():.0%} yes"
    return feature.show(float(np.median(known))) if len(known) else ""


def _usual(values: pd.Series) -> str:
    if pd.api.types.is_numeric_dtype(values) and values.notna().any():
        return f"{values.median():.15g}"
    return next(map(str, values.mode()), "")
