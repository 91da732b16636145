from threading import Event

import numpy as np
import pandas as pd
import pytest

from arc_core.cases import Cut, Files, Settings, Verdict, Workspace
from arc_core.cases.flags import equivalent_cut
from arc_core.cases.samples import SAMPLES
from arc_core.cases.scorer import make_detector
from arc_core.detectors.cut import select
from arc_core.export import Handover
from arc_core.investigate.histogram import score_histogram
from tests.tables import ordinary_payments, payments


@pytest.fixture
def reviews():
    workspace = Workspace.of_sample(SAMPLES["reviews"])
    workspace.case.update(cut=Cut(top=5))
    return workspace


def test_a_confirmed_node_of_another_kind_is_flagged_and_a_victim_is_not(reviews):
    reviews.case.record({"product-0001": Verdict.ANOMALOUS})
    victim, *others = reviews.findings().flagged["node"]
    reviews.case.record({victim: Verdict.VICTIM})
    snapshot = reviews.findings()
    assert (len(others), others[-1]) == (5, "product-0001")
    assert snapshot.graph.ids[snapshot.flagged_positions].tolist() == others
    assert set(Handover.of(snapshot).nodes(everyone=True).query("flagged")["node"]) == set(others)


def test_the_basis_counts_the_marks_that_the_ranked_kind_is_scored_with(reviews):
    marks = {
        "product-0001": Verdict.NORMAL,
        "product-0002": Verdict.NORMAL,
        "reviewer-0003": Verdict.ANOMALOUS,
    }
    reviews.case.record(marks)
    snapshot = reviews.findings()
    assert str(snapshot.basis) == (
        "ARC+, from 10 suggested typical nodes and 1 anomalous mark, besides 2 marks on other kinds of node"
    )
    assert (
        str(snapshot.at(Cut(), "product").basis)
        == "ARC+, from 2 normal marks, besides 1 mark on other kinds of node"
    )
    reviews.case.update(detector="arc")
    assert str(reviews.findings().basis).startswith("ARC, from 10 suggested typical nodes,")


def test_the_fingerprint_follows_all_but_the_cut_and_the_kind(reviews):
    seen = [reviews.findings().fingerprint]
    reviews.case.update(cut=Cut(top=9), kind="product")
    assert Workspace.open(reviews.case).findings().fingerprint == seen[0]
    for change in [
        lambda: reviews.case.record({"reviewer-0001": Verdict.DISMISSED}),
        lambda: reviews.case.annotate(["reviewer-0001"], "known"),
        lambda: reviews.case.update(detector="arc"),
    ]:
        change()
        seen.append(reviews.findings().fingerprint)
    assert len(set(seen)) == 4


@pytest.mark.slow
def test_a_reopened_case_says_that_lp_gad_is_awaited_and_can_wait_for_it(reviews, monkeypatch):
    reviews.case.update(detector="lp-gad", lp_gad={"epochs": 10})
    assert (reviews.findings().basis.stands_in_for, reviews.findings().basis.awaited) == ("LP-GAD", False)
    reviews.scorer.train()
    trained, go_on = reviews.scorer.final_snapshot(), Event()

    def held_up(method, **settings):
        assert method != "lp-gad" or go_on.wait(300)
        return make_detector(method, **settings)

    monkeypatch.setattr("arc_core.cases.scorer.make_detector", held_up)
    scorer = Workspace.open(reviews.case).scorer
    assert (scorer.snapshot().basis.method, scorer.snapshot().basis.awaited) == ("arc+", True)
    go_on.set()
    repeated = scorer.final_snapshot()
    assert (repeated.basis.method, repeated.fingerprint) == ("lp-gad", trained.fingerprint)
    pd.testing.assert_series_equal(repeated.result.scores, trained.result.scores)


@pytest.mark.parametrize("seed", range(20))
def test_another_rule_keeps_the_flags(seed):
    rng = np.random.default_rng(seed)
    scores = np.sort(rng.lognormal(size=rng.integers(10, 5000)))[::-1]
    order = np.arange(len(scores))
    never, always = np.split(rng.choice(order, 4, replace=False), 2)
    flagged = select(scores, order, never, always, rng.integers(len(scores)), None, None)
    for rule in ("top", "share", "above"):
        cut = equivalent_cut(rule, scores, np.isin(order, flagged), np.isin(order, [never, always]))
        assert (
            select(scores, order, never, always, cut.top, cut.share, cut.above).tolist() == flagged.tolist()
        )


def test_one_extreme_score_does_not_press_the_histogram_into_a_spike():
    scores = np.r_[0, np.random.default_rng(0).lognormal(size=1000), 5000]
    edges, counts, flagged = score_histogram(scores, scores[-1:])
    assert (counts.sum(), flagged.tolist()) == (1002, [0] * 39 + [1])
    assert counts.max() < 150
    assert counts[10] == ((edges[10] <= scores) & (scores < edges[11])).sum()
    assert score_histogram(np.zeros(3), np.zeros(0)).counts.sum() == 3


@pytest.mark.slow
@pytest.mark.parametrize("method", ["arc+", "arc", "lp-gad"])
def test_verdicts_on_rows_and_the_peer_column_reach_every_detector(upload, method):
    frame = payments(background=ordinary_payments(people=60))
    ids = pd.unique(frame[["payer", "payee"]].to_numpy().ravel())
    nodes = pd.DataFrame({"id": ids, "type": ["person" if each[0] == "p" else "firm" for each in ids]})
    files = Files((upload(frame.to_csv(index=False)),), upload(nodes.to_csv(index=False), "nodes.csv"))
    workspace = Workspace.create(Settings("Bank", detector=method, lp_gad={"epochs": 2}), files)
    seen = {workspace.findings().fingerprint}
    workspace.case.record(rows={"T1": Verdict.NORMAL, "T2": Verdict.ANOMALOUS, "T3": Verdict.DISMISSED})
    seen.add(workspace.findings().fingerprint)
    workspace.case.update(peers="type")
    if method == "lp-gad":
        workspace.scorer.train()
    snapshot = workspace.scorer.final_snapshot()
    basis = snapshot.basis
    assert (basis.method, basis.normal_rows, basis.anomalous_rows) == (method, ["T1"], ["T2"])
    assert str(basis).endswith("2 marked rows, with peers by type")
    assert "type firm" in snapshot.result.peers["shop1"]
    assert len(seen | {snapshot.fingerprint}) == 3
    assert Workspace.open(workspace.case).scorer.final_snapshot().fingerprint == snapshot.fingerprint


def test_a_peer_column_that_the_data_lacks_is_passed_over(workspace):
    workspace.case.update(peers="type")
    assert workspace.findings().basis.peers is None
