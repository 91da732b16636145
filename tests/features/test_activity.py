import numpy as np
import pandas as pd
import pytest

from arc_core.features.activity import activity_features
from tests.graphs import graph_of

NAN = np.nan


def by_name(graph):
    return {feature.name: feature.values for feature in activity_features(graph)}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("nodes it sends to", [2, 1, 0, 0]),
        ("nodes it receives from", [1, 1, 1, 0]),
        ("rows (outgoing)", [4, 1, 0, 0]),
        ("rows per partner (outgoing)", [2, 1, NAN, NAN]),
        ("share of its rows that are outgoing", [0.8, 0.25, 0, NAN]),
        ("share of partners linked both ways", [0.5, 1, 0, NAN]),
        ("mean amount (outgoing)", [30, 10, NAN, NAN]),
        ("standard deviation of amount (incoming)", [NAN, 200**0.5, NAN, NAN]),
        ("lowest amount (outgoing)", [10, 10, NAN, NAN]),
        ("highest amount (incoming)", [10, 30, 50, NAN]),
        ("total amount (incoming)", [10, 40, 50, 0]),
        ("share of its amount that is outgoing", [0.9, 0.2, 0, NAN]),
        ("share of rows where way is wire (outgoing)", [0.25, 1, NAN, NAN]),
        ("span of when (outgoing)", [6, NAN, NAN, NAN]),
        ("burstiness of when (outgoing)", [(2**0.5 - 2) / (2**0.5 + 2), NAN, NAN, NAN]),  # gaps 1, 1, 4
    ],
)
def test_activity_by_direction(name, expected):
    columns = {
        "amount": [10, 30, NAN, 50, 10],
        "way": ["card", "card", "card", "wire", "wire"],
        "when": pd.Timestamp("2024-01-01") + pd.to_timedelta([2, 0, 1, 6, 3], "D"),
    }
    graph = graph_of([(0, 1), (0, 1), (0, 1), (0, 2), (1, 0)], size=4, edges=columns)
    assert by_name(graph)[name] == pytest.approx(expected, nan_ok=True, abs=1e-6)


def test_undirected_rows_count_for_both_ends():
    found = by_name(graph_of([(0, 1), (1, 2)], edges={"weight": [2.0, 6.0]}, directed=False))
    assert found["mean weight"].tolist() == [2, 4, 6]


def test_a_bare_undirected_graph_has_no_activity_even_with_self_loops():
    assert by_name(graph_of([(0, 1), (1, 2), (2, 2)], directed=False)) == {}


def test_only_crowded_rows_are_bursts():
    steps = [500, 501, 502, 503, 900, 0, 250, 500, 750, 1000]
    graph = graph_of([(0, 2)] * 5 + [(1, 2)] * 5, edges={"step": steps}, time_column="step")
    assert by_name(graph)["rows in bursts of step (outgoing)"].tolist() == [4, 0, 0]


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_amounts_on_any_scale(unit):
    graph = graph_of([(0, 1), (0, 1)], edges={"amount": [unit, 3 * unit]})
    assert by_name(graph)["standard deviation of amount (outgoing)"][0] / unit == pytest.approx(2**0.5)
