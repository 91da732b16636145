"""Floors under the accuracy on event tables."""

import pytest

from arc_core import ARCPlus, read_graph
from arc_core.research.evaluation.scenarios import evaluate_scenarios, judge
from arc_core.research.synthetic.events import EVENT_FAMILIES


@pytest.mark.shared
def test_the_scenarios(shared):
    figures = evaluate_scenarios(shared / "scenarios", ["arc+"])
    found = figures.pivot_table("value", "graph", "metric")
    bank, logons, signups = (found.loc[name] for name in ("bank/q1", "logons", "signups"))
    assert bank["planted nodes in the top 50"] >= 18
    assert bank["AP of the planted rows"] >= 75
    assert bank["schemes among the first 30 patterns"] == 5
    assert 15 <= bank["planted nodes flagged"] <= bank["nodes flagged"] <= 80
    assert (logons["planted nodes in the top 10"], logons["AP of the planted rows"] >= 50) == (7, True)
    assert signups["planted nodes in the top 100"] >= 66
    assert 54 <= signups["planted nodes flagged"] <= signups["nodes flagged"] <= 200


@pytest.mark.slow
@pytest.mark.parametrize("days", [28, 120])
def test_generated_banks_of_one_month_and_of_four(days):
    tables = (EVENT_FAMILIES["bank"](1500, seed, days=days, stakes=9000) for seed in range(3))
    found = [judge(ARCPlus().fit(table.graph).score(), *table.truth()) for table in tables]
    assert sum(each["AP of the planted rows"] for each in found) / 3 >= 70


@pytest.mark.slow
def test_dealing_the_countries_anew_moves_no_score(tmp_path):
    table = EVENT_FAMILIES["bank"](600, seed=0)
    table.write_csv(tmp_path / "rows.csv")
    scores = []
    for countries in (["NL", "NL", "NL", "DE", "NG"], ["DE", "FR", "NL"]):
        rows = (f"{node},{countries[n % len(countries)]}" for n, node in enumerate(table.graph.ids))
        (tmp_path / "nodes.csv").write_text("\n".join(["account,country", *rows]))
        scores.append(ARCPlus().fit(read_graph(tmp_path / "rows.csv", tmp_path / "nodes.csv")).score().scores)
    assert scores[0].equals(scores[1])
