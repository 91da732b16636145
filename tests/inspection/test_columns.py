import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import arc_core
from arc_core.graph import Graph, Role, Table
from arc_core.inspection.columns import column_smoothness


def test_every_column_is_listed_once_and_apart_from_the_derived_features():
    rng, nodes = np.random.default_rng(0), np.arange(120, dtype=np.int32)
    frame = pd.DataFrame(
        {
            "active": nodes // 3 % 2,
            "branch": pd.Categorical((nodes // 4).astype(str)),
            "team": pd.Categorical((nodes // 60).astype(str)),
            "story": [" ".join(rng.choice(["red", "green", "blue", "grey", "pink"], 3)) for _ in nodes],
            "passport": nodes.astype(str),
        }
    )
    roles = [Role.NUMBER, Role.CATEGORY, Role.CATEGORY, Role.TEXT, Role.IDENTIFIER]
    graph = Graph.of_edges(
        pd.Index(nodes.astype(str)),
        nodes,
        np.roll(nodes, 1),
        nodes=Table(frame, dict(zip(frame, roles, strict=True))),
        rows=Table(pd.DataFrame({"amount": rng.random(120)}), {"amount": Role.NUMBER}),
    )
    found = column_smoothness(arc_core.ARC().fit(graph).profile)
    words = TfidfVectorizer(sublinear_tf=True).fit_transform(frame["story"]).toarray()
    story = (words * np.roll(words, 1, axis=0)).sum(1).mean() - 1
    expected = {"active": -1 / 3, "branch": -1 / 4, "team": -1 / 60, "story": story}
    assert found.own.to_dict() == pytest.approx(expected, rel=1e-4)
    assert found.unused == {"passport": "identifier"}
    assert any("amount" in name for name in found.derived.index)
    assert not any(column in name for name in found.derived.index for column in frame)
