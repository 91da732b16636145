"""Reasons are true: a node made odd in one known way has that as its top reason."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from arc_core import ARC, ARCPlus
from arc_core.graph import Table
from arc_core.research.synthetic import FAMILIES
from tests.graphs import graph_of

SEEDS = range(20)


def with_cell(graph, node, column, value):
    frame = graph.nodes.frame.copy()
    if isinstance(value, str):
        frame[column] = frame[column].cat.add_categories(value)
    else:
        frame[column] = frame[column].astype(float)
    frame.loc[node, column] = value
    return replace(graph, nodes=Table(frame, graph.nodes.roles))


def with_rows(graph, pairs, rng, **cells):
    """New rows are ordinary but for the given cells."""
    sources, targets = np.array(list(pairs), np.int32).T
    rows = graph.rows.frame.sample(len(sources), random_state=rng).assign(**cells)
    edges = Table(pd.concat([graph.rows.frame, rows], ignore_index=True), graph.rows.roles)
    return replace(graph.relinked(np.r_[graph.sources, sources], np.r_[graph.targets, targets]), rows=edges)


def others(graph, node, count, rng):
    return rng.choice(np.delete(np.arange(graph.num_nodes), node), count, replace=False)


def burst(graph, node, rng):
    times = graph.rows.frame["time"].median() + pd.to_timedelta(np.arange(20), "min")
    partners = rng.choice(graph.targets[graph.sources == node], 20)
    return with_rows(graph, [(node, partner) for partner in partners], rng, time=times)


def large_payments(graph, node, rng):
    frame = graph.rows.frame.copy()
    frame.loc[graph.sources == node, "amount"] = 20 * frame["amount"].quantile(0.99)
    return replace(graph, rows=Table(frame, graph.rows.roles))


ODDITIES = {
    "balance": lambda graph, node, rng: with_cell(graph, node, "balance", 1e7),
    "credit_score": lambda graph, node, rng: with_cell(graph, node, "credit_score", 150),
    "region is offshore": lambda graph, node, rng: with_cell(graph, node, "region", "offshore"),
    r"amount \(outgoing\)": large_payments,
    "rows in bursts of time|^burst$|fan-out": burst,
    "nodes it receives from": lambda graph, node, rng: with_rows(
        graph, [(other, node) for other in others(graph, node, 150, rng)], rng
    ),
    "nodes it sends to": lambda graph, node, rng: with_rows(
        graph, [(node, other) for other in others(graph, node, 150, rng)], rng
    ),
    "dense block|triangles|contacts it shares|linked to each other": lambda graph, node, rng: with_rows(
        graph,
        combinations([node, *others(graph, node, 19, rng)], 2),
        rng,
        amount=graph.rows.frame["amount"].median(),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("oddity", ODDITIES)
def test_the_planted_oddity_is_the_top_reason(oddity):
    tops = []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        graph = FAMILIES["payments"](600, anomaly_share=0, seed=seed).graph
        node = rng.choice(np.flatnonzero(np.bincount(graph.sources[graph.sources != graph.targets]) >= 2))
        result = (
            ARCPlus().fit(ODDITIES[oddity](graph, node, rng)).score(graph.ids[others(graph, node, 10, rng)])
        )
        tops.append(result.explain(graph.ids[node]).reasons[0].feature)
    assert np.mean([bool(re.search(oddity, top)) for top in tops]) >= 0.9, tops


@pytest.mark.parametrize("detector", [ARC, ARCPlus])
def test_a_reason_gives_the_real_values(detector):
    pairs = [(node, (node + step) % 40) for node in range(40) for step in (1, 2)]
    balance = np.r_[250_000, 100 + np.arange(39)]
    result = detector().fit(graph_of(pairs, nodes={"balance": balance})).score(["10", "20", "30"])
    reason = result.explain("0").reasons[0]
    assert reason.text == (
        "balance: 250,000; normal examples: 109 to 129; its neighbours: median 119; as high in 1 of 40 nodes."
    )
    assert (reason.column, reason.view) == ("balance", "attributes")


def test_links_to_known_anomalies_are_named():
    graph = FAMILIES["payments"](500, anomaly_share=0).graph
    node = np.flatnonzero(graph.degrees == 3)[0]
    known = graph.ids[graph.neighbours(node)[:2]]
    result = ARCPlus().fit(with_cell(graph, node, "balance", 1e7)).score(anomalous=known)
    explanation = result.explain(graph.ids[node])
    assert f"Neighbours marked anomalous: 2 of 3 ({known[0]}, {known[1]})." in str(explanation)
    assert [reason.nodes for reason in explanation.reasons if reason.nodes] == [tuple(known)]


def test_a_node_with_only_ordinary_values_is_told_so_and_not_that_its_neighbours_are_marked():
    ring = graph_of([(node, (node + 1) % 40) for node in range(40)], nodes={"balance": np.arange(40.0) % 8})
    result = ARCPlus().fit(ring).score(normal=range(20, 30), anomalous=["2", "4"])
    (reason,) = result.explain("3").reasons
    assert reason.text.startswith("No single value sets it apart.")
    assert reason.view == next(iter(result.explain("3").shares))


def test_a_node_unlike_its_neighbours_is_set_against_their_range():
    pairs = [(node, node + step) for node in range(298) for step in (1, 2)]
    level = np.arange(300.0)
    level[40] = 260
    result = ARCPlus().fit(graph_of(pairs, nodes={"level": level})).score(normal=range(5, 300, 29))
    assert (
        result.explain("40").reasons[0].text
        == "Unlike its neighbours in level: 260, against 38 to 42 in 4 of them."
    )


def test_terms_that_no_neighbour_has_are_named():
    pairs = [(node, node // 10 * 10 + (node + step) % 10) for node in range(300) for step in (1, 2)]
    towns = [f"t{node // 10}" for node in range(300)]
    towns[40] = "t29"
    result = ARCPlus().fit(graph_of(pairs, nodes={"town": towns})).score()
    assert result.explain("40").reasons[0].text == "None of its 4 neighbours shares: town is t29."
