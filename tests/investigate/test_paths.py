import pandas as pd
import pytest

from arc_core.errors import InputError
from arc_core.investigate import Investigation, paths
from tests.tables import CHAIN, graph_from, ids_of, payments


def joined_routes(rows, source, target, hops, gap):
    """By route, the rows on it: every walk is spelt out, one merge for each hop."""
    walks = pd.DataFrame({"at": [source], "since": pd.Series([pd.NaT], dtype=rows["time"].dtype)})
    walks, routes = walks.assign(route=[(source,)], used=[()]), {}
    for _ in range(hops):
        joined = walks[walks["at"] != target].merge(rows, left_on="at", right_on="payer")
        joined = joined[joined["since"].isna() | (joined["time"] - joined["since"]).between("0 days", gap)]
        longer = [
            (each.payee, each.time, (*each.route, each.payee), (*each.used, each.id))
            for each in joined.itertuples()
            if each.payee not in each.route
        ]
        walks = pd.DataFrame(longer, columns=list(walks)).astype({"at": str, "since": rows["time"].dtype})
        for walk in walks[walks["at"] == target].itertuples():
            routes.setdefault(walk.route, set()).update(walk.used)
    return routes


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_all_paths_in_order_of_time_are_those_that_pandas_spells_out(tangle, seed, directed):
    frame = tangle(seed, rows=220 if directed else 110)
    rows = frame[(frame["amount"].abs() >= 20) & (frame["time"] >= "2025-01-04")].dropna()
    if not directed:
        rows = pd.concat([rows, rows.rename(columns={"payer": "payee", "payee": "payer"})])
    expected = joined_routes(rows, "n0", "n1", 4, "9 days")
    limits = {"hops": 4, "gap": "9 days", "least": 20, "period": ("2025-01-04", None)}
    trail = Investigation(graph_from(frame, directed=directed)).paths("n0", "n1", most=500, **limits)
    assert sorted(map(tuple, trail.routes)) == sorted(expected) != []
    assert set(trail.rows) == set().union(*expected.values())
    assert list(map(len, trail.routes)) == sorted(map(len, trail.routes))


def test_the_chain_is_a_path_from_a_victim_to_the_exit_but_not_back():
    ask = Investigation(graph_from(payments(*CHAIN)))
    trail = ask.paths("p21", "exit", most=1)
    assert (trail.routes, trail.rows) == ([["p21", "p11", "p12", "p13", "exit"]], ids_of(CHAIN)[4:8])
    assert trail.hops.tolist() == [1, 2, 3, 4]
    assert (
        ask.paths("exit", "p21")
        .stops[0]
        .text.startswith("No path leads there in 6 hops, each within 12 days")
    )
    with pytest.raises(InputError, match="To find cycles"):
        ask.paths("p21", "p21")


def test_a_hub_is_crossed_only_when_asked_and_a_search_that_is_cut_short_says_so(monkeypatch):
    crowd = [(f"c{each}", "bank", each, 20) for each in range(80)]
    ask = Investigation(graph_from(payments(("a", "bank", 40, 50), ("bank", "b", 41, 50), background=crowd)))
    assert [stop.reason for stop in ask.paths("a", "b").stops] == ["hops", "hub"]
    assert ask.paths("a", "b", cross_hubs=True).routes == [["a", "bank", "b"]]
    assert ask.paths("a", "bank").routes == [["a", "bank"]]
    monkeypatch.setattr(paths, "MOST_EXAMINED", 1)
    assert "all paths of 2 hops" in ask.paths("a", "b", cross_hubs=True).stops[0].text


def test_without_times_any_order_will_do():
    ask = Investigation(graph_from(pd.DataFrame({"payer": [*"cba"], "payee": [*"dcb"]})))
    assert (ask.paths("a", "d").routes, ask.paths("d", "a").routes) == ([[*"abcd"]], [])
