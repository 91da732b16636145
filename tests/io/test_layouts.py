"""Generated rows in the layouts of well-known data sets and tools; layouts.txt explains the notation."""

import random
import re
from datetime import datetime, timedelta
from pathlib import Path

import pytest

ROWS = 60
LETTERS = dict(
    zip(
        ["number", "category", "date", "text", "label", "model output", "identifier", "constant", "personal"],
        "ncdtLMi=p",
        strict=True,
    )
)
BLOCKS = re.split(r"(?m)^== ", Path(__file__).with_name("layouts.txt").read_text(encoding="utf-8"))[1:]
PROSE = ["the", "a", "good", "quick", "late", "never", "again", "order", "price", "staff", "very", "nice"]


def fill(template, row, dice):
    a, b = dice.sample(range(1, 31), 2)
    moment = datetime(2023, 1, 1) + timedelta(seconds=dice.randrange(10**7))

    def value(field):
        name, _, spec = field[1].partition(":")
        if "/" in name:
            return dice.choice(name.split("/"))
        drawn = {
            "a": a,
            "b": b,
            "i": row,
            "j": row + 1,
            "n": dice.randint(1, 5),
            "k": dice.randrange(100, 5000),
            "x": round(dice.random(), 5),
            "m": round(dice.uniform(1, 9000), 2),
            "f": int(row % 7 == 3),
            "t": int((moment - datetime(1970, 1, 1)).total_seconds()),
            "d": moment,
            "h": f"{dice.getrandbits(64):016x}",
            "s": " ".join(dice.sample(PROSE, 6)),
        }
        return format(drawn[name], spec)

    return re.sub(r"\{(.*?)\}", value, template)


def written(lines, count):
    """The file's text, and the source and target of each row."""
    dice, rows = random.Random(0), []
    for line in lines.replace("→", "\t").splitlines():
        rows += [fill(line, row, dice) for row in range(count)] if "«" in line else [line]
    ends = [[re.search(mark, row) for mark in ("«(.*)»", "⟨(.*)⟩")] for row in rows if "«" in row]
    return re.sub("[«»⟨⟩]", "", "\n".join(rows)) + "\n", [[end and end[1] for end in pair] for pair in ends]


@pytest.mark.parametrize("block", BLOCKS, ids=[block.split()[0] for block in BLOCKS])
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
