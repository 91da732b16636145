from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from arc_core.features import Feature, GraphFeatures, Unit
from arc_core.features.table import table_features
from arc_core.graph import Role, Table
from tests.graphs import graph_of


def scale(features, kinds=None):
    graph = graph_of([], size=len(features[0].values), kinds=kinds and pd.Categorical(list(kinds)))
    return GraphFeatures(graph).scaled(features)


def test_each_type_of_column_becomes_named_features():
    nodes = {
        "age": [30, np.nan, 50],
        "opened": pd.to_datetime(["1970-01-11", "1970-01-02", "1971-01-01"]),
        "plan": ["gold", None, "free"],
    }
    features, terms = table_features(graph_of([(0, 1), (1, 2)], nodes=nodes))
    assert terms is None
    assert {feature.name: np.nan_to_num(feature.values, nan=-1).tolist() for feature in features} == {
        "age": [30, -1, 50],
        "age is empty": [False, True, False],
        "opened": [10, 1, 365],
        "plan is empty": [False, True, False],
        "plan is free": [False, False, True],
        "plan is gold": [True, False, False],
    }


def test_text_and_many_categories_stay_sparse_and_labels_stay_out():
    frame = pd.DataFrame({"town": [f"t{n % 30}" for n in range(60)], "fraud": [0, 1] * 30})
    frame["bio"] = ["cheap pills"] * 2 + ["gardening"] * 58
    roles = {"town": Role.CATEGORY, "bio": Role.TEXT, "fraud": Role.LABEL}
    features, terms = table_features(replace(graph_of([(0, 59)]), nodes=Table(frame, roles)))
    assert [feature.name for feature in features] == ["length of bio"]
    assert sparse.issparse(terms.values)
    first = {terms.names[term] for term in terms.values[[0]].indices}
    assert first == {"town is t0", "bio mentions cheap", "bio mentions pills"}


@pytest.mark.parametrize(("factor", "shift"), [(100, 0), (1e-30, 0), (1e200, 0), (1.8, 32), (1, 1e9)])
def test_scaling_does_not_depend_on_the_unit(factor, shift):
    values = np.random.default_rng(0).lognormal(size=200)
    scaled = scale([Feature("a", values), Feature("b", values * factor + shift)])
    centred = values - np.median(values)
    bulk = centred.clip(-(bound := np.sort(np.abs(centred))[-3]), bound)
    squashed, bulk = (np.arcsinh(each / np.abs(bulk).mean()) for each in (centred, bulk))
    expected = (squashed - bulk.mean()) / max(bulk.std(), 0.8)
    assert scaled == pytest.approx(np.c_[expected, expected], abs=1e-4)


@pytest.mark.parametrize("unit", [Unit.NUMBER, Unit.COUNT, Unit.SHARE, Unit.YES_NO])
def test_a_lone_odd_value_is_not_blown_up(unit):
    assert scale([Feature("a", np.r_[1.0, np.zeros(4999)], unit)]).max() < 12


def test_each_kind_of_node_is_scaled_apart():
    values = np.array([1, 2, 3, np.nan, 1000, 2000, 3000])
    scaled = scale([Feature("a", values)], "aaaabbb")[:, 0]
    assert scaled == pytest.approx(np.array([-1, 0, 1, 0, -1, 0, 1]) * 1.5**0.5, abs=1e-5)


@pytest.mark.parametrize(
    ("unit", "value", "text"),
    [
        (Unit.NUMBER, 12345.6, "12,345.6"),
        (Unit.NUMBER, -0.01234, "-0.0123"),
        (Unit.NUMBER, 9999.99, "9,999.99"),
        (Unit.NUMBER, 0.1 + 0.2, "0.3"),
        (Unit.NUMBER, 1000 / 3, "333.33"),
        (Unit.NUMBER, np.float32(0.1), "0.1"),
        (Unit.NUMBER, 123456789012.34, "123,456,789,012.34"),
        (Unit.COUNT, 0.0, "0"),
        (Unit.SHARE, 0.996, "99.6%"),
        (Unit.SHARE, 0.0004, "0.04%"),
        (Unit.DAYS, 90 / 86400, "90 seconds"),
        (Unit.DATE, 365, "1971-01-01"),
        (Unit.SHARE, 0.25, "25%"),
        (Unit.DATE, 365.75, "1971-01-01 18:00:00"),
        (Unit.DAYS, 0.5, "12 hours"),
    ],
)
def test_values_are_shown_in_their_unit(unit, value, text):
    assert Feature("a", np.zeros(1), unit).show(value) == text


def test_many_mostly_zero_columns_stay_sparse():
    counts = np.eye(200) * np.arange(1, 201)
    nodes = {f"word {number:03}": column for number, column in enumerate(counts.T)} | {
        "age": np.arange(200.0)
    }
    features, terms = table_features(graph_of([(0, 199)], nodes=nodes))
    assert [feature.name for feature in features] == ["age"]
    assert terms.names[7] == "word 007"
    assert terms.values.nnz == 200
    assert (terms.values.toarray() == np.eye(200)).all()
