"""What every detector promises."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from arc_core import Cancelled, DeviceError, InputError
from arc_core.detectors import DETECTORS, make_detector
from arc_core.errors import WorkbenchError
from arc_core.research.synthetic import FAMILIES
from tests.graphs import graph_of, logons


@pytest.fixture(scope="module", params=DETECTORS)
def make(request):
    quick = {"epochs": 12} if request.param == "lp-gad" else {}
    return lambda **settings: make_detector(request.param, **quick, **settings)


@pytest.fixture(scope="module")
def graph():
    return FAMILIES["payments"](400).graph


@pytest.fixture(scope="module")
def detector(make, graph):
    return make().fit(graph)


def test_scores_cover_every_node_and_do_not_depend_on_earlier_calls(make, detector, graph):
    marks = graph.ids[:8], graph.ids[8:11]
    detector.score(graph.ids[20:25])
    scores = detector.score(*marks).scores
    assert scores.index.tolist() == graph.ids.tolist()
    pd.testing.assert_series_equal(scores, make().fit(graph).score(*marks).scores, check_exact=True)
    assert not scores.equals(detector.score(graph.ids[30:38], marks[1]).scores)


@pytest.mark.parametrize(
    "rule", [{}, {"top": 10}, {"share": 0.1}, {"above": -1e9}, {"above": 1e9}, {"top": 0}]
)
def test_marks_overrule_the_cut(detector, rule):
    order = detector.score().scores.sort_values().index
    normal, anomalous = order[-3:], order[:2]
    flagged = detector.score(normal, anomalous).flagged(**rule)
    assert set(anomalous) <= set(flagged["node"])
    assert not set(normal) & set(flagged["node"])
    assert flagged["score"].is_monotonic_decreasing


def test_top_share_and_above_agree_with_the_scores(detector, graph):
    result = detector.score(graph.ids[:5])
    free = result.scores.drop(graph.ids[:5])
    assert result.flagged(top=7)["node"].tolist() == free.nlargest(7).index.tolist()
    assert len(result.flagged(share=0.05)) == 20
    assert set(result.flagged(above=free.median())["node"]) == set(free.index[free > free.median()])
    assert result.ranks.tolist() == result.scores.rank(method="first", ascending=False).tolist()
    assert result.percentiles.tolist() == pytest.approx((result.scores.rank(method="min") - 1) / 4)


def test_attention_is_over_the_normal_marks(detector, graph):
    result = detector.score(graph.ids[[9, 3, 5]])
    for view in result.views:
        attention = result.attention(graph.ids[2:7], view=view)
        assert attention.columns.tolist() == graph.ids[[9, 3, 5]].tolist()
        assert attention.sum(axis=1).tolist() == pytest.approx([1] * 5)
        assert attention.loc[graph.ids[3], graph.ids[3]] == 0


def test_without_marks_typical_nodes_are_suggested(detector):
    result = detector.score()
    assert result.suggested
    assert len(set(result.context)) == 10
    assert result.percentiles[result.context].median() < 60


def test_explanations_share_out_the_whole_score(detector, graph):
    result = detector.score(graph.ids[:8], graph.ids[8:10])
    explanation = result.explain(node := result.flagged(top=5).index[0])
    assert sum(explanation.shares.values()) == pytest.approx(1)
    assert min(explanation.shares.values()) >= 0
    assert result.reasons([node])[node].startswith(explanation.reasons[0].text)


def test_two_kinds_are_ranked_and_compared_apart(make):
    graph = FAMILIES["reviews"](300).graph
    reviewers = graph.ids[graph.kinds == "reviewer"]
    result = make().fit(graph).score(reviewers[:5], reviewers[5:7])
    assert sorted(result.ranks[reviewers]) == list(range(1, len(reviewers) + 1))
    assert set(result.flagged(top=9, kind="product")["kind"]) == {"product"}
    assert result.attention(reviewers[10:20])[reviewers[:5]].sum(axis=1).tolist() == pytest.approx([1] * 10)


def test_shared_identifiers_are_flagged_only_when_asked_for(make):
    graph = replace(FAMILIES["reviews"](300).graph, identifier_kinds=frozenset({"product"}))
    result = make().fit(graph).score()
    assert set(result.flagged(share=1)["node"]) == set(graph.ids[graph.kinds == "reviewer"])
    assert set(result.flagged(share=1, kind="product")["node"]) == set(graph.ids[graph.kinds == "product"])


AWKWARD = {
    "one edge": graph_of([(0, 1)]),
    "no edges": graph_of([], size=5),
    "only self-loops": graph_of([(0, 0), (1, 1), (2, 2)], edges={"amount": [1.0, 2, 3]}),
    "no edges but a table": graph_of(
        [], size=4, nodes={"a": [1, 2, 3, 9], "b": [4, 1, 1, 2], "c": [0, 5, 1, 1]}
    ),
    "all equal": graph_of([(n, (n + 1) % 9) for n in range(9)], attributes=np.ones((9, 4), np.float32)),
    "empty columns": graph_of([(0, 1), (1, 2)], nodes={"a": [np.nan] * 3}, edges={"b": [np.nan] * 2}),
    "a kind of one": replace(graph_of([(0, 3), (1, 3), (2, 3)]), kinds=pd.Categorical(list("aaab"))),
    "blank ends": graph_of(
        [(0, -1), (-1, 1), (0, 1), (-1, -1), (2, -1)], edges={"amount": [1.0, 2, 3, 4, 5]}
    ),
    "only blank targets": graph_of([(0, -1), (1, -1), (1, -1)], edges={"amount": [1.0, 2, 3]}),
    "a kind without rows": replace(graph_of([(0, 1), (1, 2)], size=6), kinds=pd.Categorical(list("aaabbc"))),
    "a kind without nodes": replace(
        graph_of([(0, 1), (1, 2)]), kinds=pd.Categorical(list("aab"), list("abc"))
    ),
    "three parties": logons(rows=12),
    "no rows but columns": graph_of([], size=3, edges={"amount": np.zeros(0), "at": pd.to_datetime([])}),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_graphs_give_finite_scores(make, name):
    detector, ids = make().fit(AWKWARD[name]), AWKWARD[name].ids
    for normal, anomalous in [((), ()), (ids, ()), ((), ids), (ids[:1], ids[1:])]:
        result = detector.score(normal, anomalous)
        assert np.isfinite(result.scores).all()
        assert set(anomalous) <= set(result.flagged()["node"]) <= set(ids) - set(normal)
        assert sum(result.explain(ids[0]).shares.values()) == pytest.approx(1)


def test_mistakes_are_named(make, detector, graph):
    with pytest.raises(InputError, match="no node 'nobody'"):
        detector.score(["nobody"])
    with pytest.raises(InputError, match=f"{graph.ids[1]}.* both"):
        detector.score(graph.ids[:2], graph.ids[1:3])
    with pytest.raises(InputError, match="only one of"):
        detector.score().flagged(top=1, share=0.1)
    with pytest.raises(WorkbenchError, match="fit"):
        make().score()
    with pytest.raises(DeviceError, match="cpu"):
        make(device="cuda:99")


def test_a_cancelled_fit_leaves_the_last_one_in_place(make, graph):
    def cancel(step):
        raise Cancelled

    detector = make().fit(graph)
    with pytest.raises(Cancelled):
        detector.fit(AWKWARD["one edge"], cancel)
    assert len(detector.score().scores) == graph.num_nodes


def test_of_very_many_marks_some_teach_and_all_count(detector, graph, monkeypatch):
    monkeypatch.setattr("arc_core.detectors.marks.MAX_EXAMPLES", 20)
    result = detector.score(graph.ids[:300], graph.ids[300:350])
    assert len(result.context) == 20
    assert set(result.flagged(above=-1)["node"]) == set(graph.ids[300:])
