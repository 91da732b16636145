"""What must lead a ranking, and what must not."""

from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from arc_core import ARC, ARCPlus, InputError
from arc_core.detectors.config import Config, EventConfig
from arc_core.inspection.trials import accuracy
from arc_core.research.synthetic import FAMILIES
from tests import tables
from tests.graphs import graph_of

LINKS = {
    "sparse": lambda size: nx.gnm_random_graph(size, 2 * size, seed=1),
    "dense": lambda size: nx.gnm_random_graph(size, 8 * size, seed=1),
    "with hubs": lambda size: nx.barabasi_albert_graph(size, 3, seed=1),
}


def payments(rng, size=80, rows=400):
    times = pd.Timestamp("2026-03-01") + pd.to_timedelta(rng.uniform(0, 30, rows), "D")
    pairs = np.c_[np.arange(rows) % size, rng.integers(size, size=rows)]
    return pairs, {"time": times.to_numpy(copy=True), "amount": rng.lognormal(4.5, 0.5, rows).round(2)}


@pytest.mark.parametrize("links", LINKS)
@pytest.mark.parametrize("size", [200, 2000])
@pytest.mark.parametrize("draw", ["normal", "lognormal"])
def test_a_value_ninety_deviations_out_ranks_first(links, size, draw):
    table = pd.DataFrame(getattr(np.random.default_rng(0), draw)(size=(size, 20))).add_prefix("c")
    table.loc[77, "c3"] = table["c3"].mean() + 90 * table["c3"].std()
    result = ARCPlus().fit(graph_of(LINKS[links](size).edges, size, nodes=dict(table))).score()
    assert result.scores.idxmax() == "77"
    assert result.explain("77").reasons[0].column == "c3"


@pytest.mark.parametrize("links", LINKS)
@pytest.mark.parametrize("size", [200, 2000])
def test_a_planted_clique_of_six_ranks_first(links, size):
    rng = np.random.default_rng(0)
    clique, attributes = rng.choice(size, 6, replace=False), rng.normal(size=(size, 8)).astype(np.float32)
    graph = graph_of([*LINKS[links](size).edges, *combinations(clique, 2)], size, attributes=attributes)
    assert set(ARCPlus().fit(graph).score().order[:6]) == set(clique)


@pytest.mark.parametrize("cell", [1e15, np.inf, 1.7e308])
def test_one_absurd_amount_does_not_blind_its_column(cell):
    pairs, columns = payments(np.random.default_rng(0))
    columns["amount"][pairs[:, 0] < 3] *= 100
    columns["amount"][50] = cell
    result = ARCPlus().fit(graph_of(pairs, edges=columns)).score()
    assert np.isfinite(result.values).all()
    assert result.ranks[["0", "1", "2"]].max() <= 6


@pytest.mark.parametrize("stray", ["1970-01-01", "2199-12-31"])
def test_one_stray_date_does_not_hide_bursts(stray):
    pairs, columns = payments(np.random.default_rng(0))
    hasty = (pairs == 5).any(1)
    columns["time"][hasty] = np.datetime64("2026-03-10") + np.arange(hasty.sum()).astype("timedelta64[m]")
    columns["time"][50] = np.datetime64(stray)
    result = ARCPlus().fit(graph_of(pairs, edges=columns)).score()
    assert result.ranks["5"] <= 3
    assert "bursts" in result.explain("5").reasons[0].feature


def test_each_currency_has_its_own_scale():
    rng = np.random.default_rng(0)
    pairs, columns = payments(rng)
    columns["currency"] = np.where(pairs[:, 0] < 3, "EUR", rng.choice(["EUR", "JPY"], len(pairs)))
    columns["amount"][pairs[:, 0] < 3] *= 30

    def scored(rate):
        amounts = columns["amount"] * np.where(columns["currency"] == "JPY", rate, 1)
        graph = graph_of(pairs, edges=columns | {"amount": amounts, "fee": amounts / 100})
        return ARCPlus().fit(replace(graph, amount_column="amount", currency_column="currency")).score()

    assert set(scored(160).order[:3]) == {0, 1, 2}
    assert scored(160).values == pytest.approx(scored(20_000).values, rel=1e-3)


@pytest.mark.parametrize("detector", [ARC, ARCPlus])
@pytest.mark.parametrize("idle", [30, 900, 9000])
def test_nodes_without_rows_do_not_multiply_the_flags(detector, idle):
    rng = np.random.default_rng(0)
    pairs, columns = payments(rng, size=300, rows=1500)
    table = pd.DataFrame(rng.lognormal(size=(300 + idle, 3)), columns=list("abc"))
    alone, among = (
        detector().fit(graph_of(pairs, size, dict(table[:size]), columns)) for size in (300, 300 + idle)
    )
    assert len(among.score().flagged()) <= len(alone.score().flagged()) + 3
    assert max(map(int, among.score().context)) < 300
    before, after = (each.score(normal=range(10)).scores[:300] for each in (alone, among))
    assert before.corr(after, method="spearman") > 0.85


@pytest.mark.parametrize("detector", [ARC, ARCPlus])
@pytest.mark.parametrize("family", FAMILIES)
def test_suggested_nodes_do_not_rank_near_the_top(detector, family):
    for seed in range(3):
        result = detector().fit(FAMILIES[family](1000, seed=seed).graph).score()
        assert result.percentiles[result.context].max() < 90


def test_a_node_that_takes_part_in_a_scheme_is_not_suggested():
    """Every other person passes money round a ring, too seldom for it to show in their sums."""
    people = [f"p{number}" for number in range(0, 100, 2)]
    rings = [
        (ring[hop], ring[(hop + 1) % 5], 5 + 8 * number + hop / 20, round(2400 * 0.98**hop) + number)
        for number, ring in enumerate(np.reshape(people, (-1, 5)).tolist())
        for hop in range(5)
    ]
    graph = tables.graph_from(tables.payments(*rings, background=tables.ordinary_payments(people=150)))
    result = ARCPlus().fit(graph).score()
    assert np.median(result.evidence["episodes"][graph.positions(people)]) > 2
    assert not set(result.context) & set(people)
    assert result.percentiles[result.context].max() < 70


@pytest.fixture(scope="module")
def bank():
    made = FAMILIES["payments"](3000, seed=51)
    return made, ARC().fit(made.graph).profile


def test_hubs_are_set_against_hubs(bank):
    made, profile = bank
    hubs = (made.graph.degrees >= np.quantile(made.graph.degrees, 0.98)) & ~made.labels.to_numpy()
    views_alone = EventConfig(episode_weight=0, odd_row_weight=0)
    alone, beside = (
        hubs[ARCPlus(config=config).adopt(profile).score().order[:60]].sum()
        for config in (Config(peer_discount=0, events=views_alone), Config(events=views_alone))
    )
    assert beside <= alone / 2
    assert alone >= 8


def test_a_named_column_gives_the_peers(bank):
    made, profile = bank
    plain, named = (ARCPlus(peers=peers).adopt(profile).score() for peers in (None, "account_type"))
    assert accuracy(named.scores, made.labels).auprc > accuracy(plain.scores, made.labels).auprc + 2
    types = made.graph.nodes.frame["account_type"]
    assert all(f"account_type {each}" in peers for each, peers in zip(types, named.peers, strict=True))
    assert np.array_equal(
        ARC(peers="account_type").adopt(profile).score().values, ARC().adopt(profile).score().values
    )


@pytest.mark.parametrize(
    ("column", "message"), [("nope", "Choose from 'account_type'"), ("balance", "few values")]
)
def test_a_column_that_gives_no_peers_is_refused(bank, column, message):
    with pytest.raises(InputError, match=message):
        ARCPlus(peers=column).adopt(bank[1])
