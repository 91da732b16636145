"""Generated rows in the layouts of well-known data sets and tools; layouts.txt explains the notation."""

import pytest

from tests.io.generated import blocks, written

ROWS = 60
LETTERS = dict(
    zip(
        ["number", "category", "date", "text", "label", "model output", "identifier", "constant", "personal"],
        "ncdtLMi=p",
        strict=True,
    )
)
BLOCKS = blocks("layouts.txt")


@pytest.mark.parametrize("block", BLOCKS.values(), ids=BLOCKS)
def test_layout(read, block):
    title, _, body = block.partition("\n")
    name, roles, *facts = title.split()
    edge_lines, _, node_lines = body.partition("-- nodes\n")
    (edges, ends), (nodes, described) = written(edge_lines, ROWS), written(node_lines, 30)
    graph = read(edges, nodes if node_lines else None, name=name)

    two_kinds = "two" in facts
    prefixed = two_kinds and bool({a for a, _ in ends} & {b for _, b in ends})
    ids = [node.rpartition("/")[2] if "banks" in facts else node for node in graph.bare_ids]
    assert graph.prefixed == prefixed
    assert [[ids[s], ids[t]] for s, t in zip(graph.sources, graph.targets, strict=True)] == ends
    assert (graph.kinds is not None, graph.directed) == (two_kinds, "undirected" not in facts)
    expected = {
        (side * two_kinds, node) for pair in ends + described for side, node in enumerate(pair) if node
    }
    assert graph.num_nodes == len(expected) or "banks" in facts
    found = ["".join(LETTERS[role] for role in table.roles.values()) for table in (graph.rows, graph.nodes)]
    assert "/".join(found) == roles
    assert "warns" in facts or not graph.reading.warnings
