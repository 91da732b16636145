"""What fraud, AML and security analysts export is read right with no option."""

import re

import pytest

from tests.io.generated import blocks, written

BLOCKS = blocks("exports.txt")


@pytest.mark.parametrize("block", BLOCKS.values(), ids=BLOCKS)
def test_export(read, block):
    name, expected, lines = block.split("\n", 2)
    sentence, _, roles = expected.partition(" | ")
    text, ends = written(lines, 200)
    graph = read(text, name=name)
    assert graph.reading.sentence == sentence
    found = [graph.bare_ids[[*pair]].tolist() for pair in zip(graph.sources, graph.targets, strict=True)]
    assert (
        found == ends
        if graph.schema.direction is None
        else [*map(sorted, found)] == [*map(sorted, ends)] and found != ends
    )
    expected_roles = dict(re.findall(r" ?(.+?)=(\w+)", roles))
    assert {name: (graph.rows.roles | graph.nodes.roles)[name] for name in expected_roles} == expected_roles
