import numpy as np
import pandas as pd
import pytest

import arc_core
from arc_core.export import Handover
from arc_core.graph import Graph, Role, Table

IDS = ["007", "7", "NA", "1234567890123456789", "-5", "+4412345", "=1+1", "<img src=x>", 'a,"b"\nc', "Zoë"]


@pytest.fixture(scope="session")
def result():
    """A ring with a repeated pair, a chord, awkward ids, and columns named like the exports' own."""
    sources = np.array([*range(10), 0, 6], np.int32)
    targets = np.array([*range(1, 10), 0, 1, 4], np.int32)
    nodes = pd.DataFrame(
        {
            "score": np.arange(10) - 4.5,
            "score (original)": [np.nan, *range(9)],
            "label": pd.Categorical(["=cmd|'/c calc'!A0", "<b>x</b>"] * 5),
        }
    )
    edges = pd.DataFrame({"source": -np.arange(12.0), "when": pd.date_range("2025-01-01 08:30", periods=12)})
    graph = Graph.of_edges(
        pd.Index(IDS),
        sources,
        targets,
        nodes=Table(nodes, {"score": Role.NUMBER, "score (original)": Role.NUMBER, "label": Role.CATEGORY}),
        rows=Table(edges, {"source": Role.NUMBER, "when": Role.DATE}),
    )
    return arc_core.ARC().fit(graph).score(normal=["007", "7"], anomalous=["=1+1", "<img src=x>", "-5"])


@pytest.fixture(scope="session")
def handover(result):
    """Exactly the three nodes marked anomalous are flagged."""
    verdicts = pd.DataFrame(
        [
            ("007", "normal", ""),
            ("7", "normal", ""),
            ("=1+1", "anomalous", "<script>alert(1)</script>"),
            ("<img src=x>", "anomalous", "=2+2"),
            ("-5", "anomalous", ""),
            ("NA", "dismissed", "payroll"),
        ],
        columns=["node", "verdict", "note"],
    ).set_index("node")
    verdicts["time"] = pd.Timestamp("2026-03-04 05:06", tz="UTC")
    return Handover(
        result, result.flagged(top=3), verdicts, "<i>Case</i>", "top 3", [("edges.csv", "ab" * 32)]
    )
