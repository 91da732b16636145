import io

import pytest

from arc_core.io import read_graph


def _upload(content, name="edges.csv"):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    stream.name = name
    return stream


@pytest.fixture(scope="session")
def upload():
    """Text or bytes as a named file object."""
    return _upload


@pytest.fixture(scope="session")
def read():
    """The graph of an edge file's content and, optionally, a node table's."""

    def read(edges, nodes=None, name="edges.csv", **options):
        return read_graph(_upload(edges, name), nodes and _upload(nodes, "nodes.csv"), **options)

    return read


@pytest.fixture(scope="session")
def pairs():
    """A graph's edge rows as "source>target"."""
    return lambda graph: [
        f"{graph.ids[s]}>{graph.ids[t]}"
        for s, t in zip(graph.sources, graph.targets, strict=True)
        if min(s, t) >= 0
    ]
