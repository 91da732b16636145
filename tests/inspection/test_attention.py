import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score

import arc_core
from arc_core.graph import Graph, Role, Table
from arc_core.inspection.attention import across_views, attention_map, drift_plane
from arc_core.inspection.examples import example_kinds, example_roles, silhouette
from arc_core.inspection.queries import anomalous_and_typical, flagged_and_normal, with_selected


@pytest.fixture
def groups(result):
    return anomalous_and_typical(result, result.order, 8)


def test_queries_are_the_head_of_the_ranking_and_nodes_from_its_lower_part(result, groups):
    ranking = result.scores.drop(result.context).sort_values(ascending=False)
    assert groups["Most anomalous"] == ranking.index[:8].tolist()
    assert len(set(groups["Typical"])) == 8
    assert set(groups["Typical"]) <= set(ranking.index[57:])


def test_the_silhouette_is_scikit_learns():
    points, kinds = np.random.default_rng(0).normal(size=(9, 3)), np.array([1, 1, 1, 2, 2, 4, 4, 4, 3])
    assert silhouette(cdist(points, points), kinds) == pytest.approx(silhouette_score(points, kinds))


def test_flagged_and_normal_nodes_never_overlap(result):
    flagged = result.graph.positions(result.flagged(share=0.9)["node"])
    groups = flagged_and_normal(result, result.order, flagged, 40)
    assert groups["Flagged"] == result.flagged(top=40)["node"].tolist()
    assert groups["Normal examples"] == result.context
    assert set(groups["Typical"]) == set(result.graph.ids.delete(flagged)) - set(result.context)


def test_a_selected_node_is_added_only_if_absent():
    assert with_selected({"Typical": ["a"]}, "a") == {"Typical": ["a"]}
    assert with_selected({"Typical": ["a"]}, "b") == {"Selected": ["b"], "Typical": ["a"]}


def test_the_map_holds_the_real_weights_in_every_view(result, groups):
    kinds = example_kinds(result, result.order, "residual")
    shown, views = (
        attention_map(result, groups, kinds, "residual", 30),
        across_views(result, groups, kinds, 30),
    )
    for name, block in shown.blocks.items():
        pd.testing.assert_frame_equal(block, result.attention(groups[name]), check_like=True)
        assert (np.diff(block.to_numpy().argmax(1)) >= 0).all()
        for view in result.views:
            pd.testing.assert_frame_equal(
                views[name][view], result.attention(groups[name], view), check_like=True
            )


def test_of_many_examples_the_favourites_and_the_most_used_are_shown(detector):
    result = detector.score(normal=range(150))
    groups = anomalous_and_typical(result, result.order, 8)
    shown = attention_map(result, groups, example_kinds(result, result.order, "residual"), "residual", 20)
    weights = result.attention(groups["Most anomalous"] + groups["Typical"])
    favourites = set(weights.idxmax(axis=1))
    most_used = weights.sum().drop(favourites).nlargest(20 - len(favourites))
    assert set(shown.kinds.index) == favourites | set(most_used.index)
    rows = pd.concat(shown.blocks.values())
    assert rows.columns[-1] == "All others"
    np.testing.assert_allclose(rows.sum(axis=1), 1, rtol=1e-4)


def test_suggestions_are_not_called_normal_examples(detector):
    result = detector.score()
    groups = flagged_and_normal(result, result.order, result.order[:3], 40)
    assert list(groups) == ["Flagged", "Suggested examples", "Typical"]


def test_examples_of_two_kinds_are_told_apart(result):
    kinds = example_kinds(result, result.order, "attributes")
    assert kinds.to_dict() == {node: 1 if int(node) < 100 else 2 for node in result.context}
    assert kinds.is_monotonic_increasing


@pytest.mark.parametrize("normal", [range(10), range(80), [3], [3, 4], [*range(9), 150]])
def test_examples_of_one_kind_are_not_split(detector, normal):
    result = detector.score(normal=normal)
    assert example_kinds(result, result.order, "attributes").to_dict() == dict.fromkeys(result.context, 1)


def test_of_two_identical_examples_one_is_redundant():
    values = np.random.default_rng(1).normal(size=(60, 20))
    values[1] = values[0]
    frame = pd.DataFrame(values).add_prefix("x")
    sources, targets = np.r_[0, 1, 2:59].astype(np.int32), np.r_[2, 2, 3:60].astype(np.int32)
    graph = Graph.of_edges(
        pd.RangeIndex(60).astype(str), sources, targets, nodes=Table(frame, dict.fromkeys(frame, Role.NUMBER))
    )
    result = arc_core.ARCPlus().fit(graph).score(normal=[0, 1, 20, 40])
    roles = example_roles(result, result.order)
    assert roles["repeats"].dropna().to_dict() in ({"0": "1"}, {"1": "0"})
    assert roles["share"].sum() == pytest.approx(1)


def test_the_plane_is_the_pca_of_nodes_reconstructions_and_examples(detector, result):
    result = arc_core.ARC().adopt(detector.profile).score(normal=result.context)
    nodes = ["1", "2", "101", "102"]
    plane = drift_plane(result, {"Typical": nodes}, result.context, "residual")
    pca = PCA(2, svd_solver="full")
    expected = pca.fit_transform(np.vstack([result.embeddings(result.context)[0], *result.embeddings(nodes)]))
    flat = plane.groups["Typical"]
    drawn = np.vstack([plane.examples, flat[["x", "y"]], flat[["rebuilt_x", "rebuilt_y"]]])
    np.testing.assert_allclose(drawn * np.sign((drawn * expected).sum(0)), expected, atol=1e-3)
    assert plane.kept == pytest.approx(pca.explained_variance_ratio_.sum(), rel=1e-4)
    np.testing.assert_allclose(flat["drift"], result.scores[nodes], rtol=1e-3)
