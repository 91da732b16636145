import numpy as np
import pandas as pd
import pytest

import arc_core
from arc_core.graph import Graph, Role, Table


@pytest.fixture(scope="session")
def detector():
    """Nodes 0 to 99 and 100 to 199 are two kinds, far apart in every column. Each node is linked to its
    opposite number in the other kind and to that one's successor."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(200, 6)) + np.repeat([[0], [12]], 100, axis=0)
    frame = pd.DataFrame(values, columns=list("abcdef"))
    first = np.arange(100, dtype=np.int32)
    graph = Graph.of_edges(
        pd.RangeIndex(200).astype(str),
        np.r_[first, first],
        100 + np.r_[first, (first + 1) % 100],
        nodes=Table(frame, dict.fromkeys(frame, Role.NUMBER)),
    )
    return arc_core.ARCPlus().fit(graph)


@pytest.fixture(scope="session")
def result(detector):
    return detector.score(normal=[0, 10, 20, 30, 40, 50, 105, 115, 125, 135])
