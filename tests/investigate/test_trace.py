import numpy as np
import pandas as pd
import pytest

from arc_core import ARCPlus
from arc_core.errors import InputError
from arc_core.investigate import Investigation
from tests.tables import CHAIN, CYCLE, STRUCTURING, graph_from, ids_of, payments


def asking(*planted, **options):
    return Investigation(graph_from(payments(*planted, **options)))


def stops(trail):
    return {(stop.node, stop.direction): stop.reason for stop in trail.stops}


@pytest.fixture(scope="module")
def chain():
    return asking(*CHAIN)


@pytest.mark.parametrize("mule", ["p11", "p12", "p13"])
def test_from_any_mule_the_chain_is_found_from_the_victims_to_the_exit_and_nothing_else(chain, mule):
    trail = chain.trace(mule)
    assert trail.rows == ids_of(CHAIN)
    assert set(trail.nodes) == {"p20", "p21", "p22", "p11", "p12", "p13", "exit"}
    assert stops(trail).keys() == {("p20", "back"), ("p21", "back"), ("p22", "back"), ("exit", "forward")}


def test_hops_count_from_the_start_and_each_way_can_be_traced_alone(chain):
    assert chain.trace("p12").table()["hop"].tolist() == [-2, -1, 1, 2] * 3
    assert chain.trace("p12", direction="back").rows == ["X0", "X1", "X4", "X5", "X8", "X9"]
    assert chain.trace(row="X5").table()[["id", "hop"]].to_numpy().tolist() == [
        ["X4", -1],
        ["X5", 0],
        ["X6", 1],
        ["X7", 2],
    ]
    assert chain.trace("p12", period=("2025-02-01", "2025-03-01")).rows == ["X4", "X5", "X6", "X7"]


def test_it_says_which_limit_stopped_it(chain):
    def forward(**limits):
        trail = chain.trace(row="X0", direction="forward", **limits)
        return trail.rows, [(stop.node, stop.reason) for stop in trail.stops]

    assert forward() == (["X0", "X1", "X2", "X3"], [("exit", "end")])
    assert forward(hops=1) == (["X0", "X1"], [("p12", "hops")])
    assert forward(gap="1 minute") == (["X0"], [("p11", "gap")])
    assert forward(least=5600) == (["X0", "X1", "X2"], [("p13", "gap")])
    assert forward(avoid=["p13"]) == (["X0", "X1"], [("p12", "amount")])
    assert (
        chain.trace(row="X0", gap="90 minutes").stops[0].text
        == "Nothing went on from there within 1.50 hours."
    )


def test_a_hub_is_crossed_only_when_asked():
    crowd = [(f"c{each}", "bank", each, 20) for each in range(80)]
    ask = asking(("a", "bank", 40, 5000), ("bank", "b", 41, 4990), background=crowd)
    assert (ask.trace("a").rows, stops(ask.trace("a"))) == (["X0"], {("bank", "forward"): "hub"})
    assert ask.trace("a", cross_hubs=True).rows == ask.trace("bank").rows == ["X0", "X1"]


def test_money_is_followed_where_it_is_gathered_split_or_comes_round():
    split = [("p70", "p71", 30, 9000), *(("p71", f"p{72 + each}", 30.5, 2950) for each in range(3))]
    assert asking(*STRUCTURING).trace(row="X12", direction="back").rows[-1] == "X12"
    assert asking(*STRUCTURING).trace("p50").rows == ids_of(STRUCTURING)
    assert sorted(asking(*split).trace(row="X0", direction="forward").rows) == ids_of(split)
    assert asking(*CYCLE).trace(row="X0", direction="forward").rows == ids_of(CYCLE)


def test_nothing_is_followed_against_time_or_used_twice():
    rows = [("m", "early", 9, 1000), ("a", "m", 10, 1000), ("b", "m", 10.1, 1000)]
    rows += [("m", "x", 11, 990), ("m", "y", 12, 990), ("far", "away", 90, 1)]
    ask = asking(*rows, background=[])
    assert ask.trace(row="X1", direction="forward").rows == ["X1", "X3"]
    funded = asking(*rows, ("s", "a", 9, 1000), ("s", "b", 9, 1000), background=[])
    assert sorted(funded.trace("s").rows) == ["X1", "X2", "X3", "X4", "X6", "X7"]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("direction", ["forward", "back"])
def test_following_every_row_reaches_what_joins_in_pandas_reach(tangle, seed, direction):
    frame = tangle(seed)
    usable = frame[frame["time"].notna() & (frame["amount"].abs() >= 30) & (frame["payer"] != frame["payee"])]
    near, far, sign = ("payer", "payee", 1) if direction == "forward" else ("payee", "payer", -1)
    level = usable.dropna().sort_values("time").iloc[[5 * sign]]
    expected = {(start := level["id"].item()): 0}
    for hop in (1, 2, 3):
        joined = level.dropna(subset=far).merge(usable, left_on=far, right_on=near, suffixes=("_was", ""))
        waits = (joined["time"] - joined["time_was"]) * sign
        level = joined.loc[waits.between("0 days", "6 days") & ~joined["id"].isin(expected), list(usable)]
        expected |= dict.fromkeys(level["id"], hop * sign)
    limits = {"hops": 3, "gap": "6 days", "least": 30, "everything": True}
    trail = Investigation(graph_from(frame)).trace(row=start, direction=direction, **limits)
    assert dict(zip(trail.rows, trail.hops, strict=True)) == expected


def test_the_default_gap_follows_the_pace_of_the_data():
    frame = payments(*CHAIN)
    quick = frame.assign(time=(frame["time"] - frame["time"].min()).dt.total_seconds() / 1000)
    for each, gap in [(frame, "12 days"), (quick, "1,000")]:
        ask = Investigation(graph_from(each))
        assert (ask.ledger.in_words(ask.limits().gap), ask.trace("p12").rows) == (gap, ids_of(CHAIN))


@pytest.mark.slow
def test_with_scores_it_starts_from_the_flagged_rows():
    graph = graph_from(payments(*CHAIN, ("p12", "dealer", 85, 40_000)))
    ask = Investigation(result := ARCPlus().fit(graph).score(normal_rows=["X12"]))
    assert set(graph.row_ids[ask.flagged(np.arange(graph.num_rows))]) == set(result.flagged_rows().index)
    assert ask.trace("p12").rows == ids_of(CHAIN)
    assert Investigation(graph).trace("p12").rows == ["X12"]


@pytest.mark.slow
def test_a_suspects_flagged_salary_and_rent_start_no_trace_beside_its_pattern():
    graph = graph_from(payments(*CHAIN))
    result = ARCPlus().fit(graph).score(anomalous=["p11", "p12", "p13"])
    everything = graph.rows_naming(graph.positions(["p12"]))
    assert Investigation(result, everything).trace("p12").rows == ids_of(CHAIN)


def test_without_amounts_it_follows_rare_steps():
    rng = np.random.default_rng(0)
    habits = [(f"h{host}", f"h{(host + step) % 20}", f"u{host}") for host in range(20) for step in (1, 2)]
    rows = [(*habit, time) for habit in habits for time in rng.uniform(0, 1000, 30)]
    rows += [("h1", "h9", "u1", 500), ("h9", "h15", "u3", 504), ("h15", "h4", "u3", 509)]
    frame = pd.DataFrame(rows, columns=["src", "dst", "user", "time"])
    ask = Investigation(graph_from(frame, parties=list(frame)[:3], kinds=["host", "host", "user"]))
    for trail in (ask.trace("h9"), ask.trace(row=1200), ask.trace("u3")):
        assert {1200, 1201, 1202} <= set(trail.row_numbers) and len(trail.row_numbers) <= 6
    assert ask.trace(row=1200).row_numbers.tolist() == [1200, 1201, 1202]
    assert stops(ask.trace(row=1200, gap=100))["h4", "forward"] == "routine"


def test_a_flood_is_cut_off_and_says_so():
    flood = [("a", "b", 0, 10), *(("b", f"c{each % 40}", 1, 10) for each in range(1000))]
    ask = asking(*flood, background=[])
    trail = ask.trace(row="X0", direction="forward", everything=True)
    assert len(trail.rows) == 500 and "It was cut off at 500 rows. Narrow it." in [
        each.text for each in trail.stops
    ]
    assert "It starts from the 200 largest of 1,001 rows." in [each.text for each in ask.trace("b").stops]


def test_expanding_adds_the_largest_rows_that_fit_in_time():
    rows = [("m", "early", 1, 900), ("a", "m", 2, 50), *(("m", f"x{each}", 3, each) for each in range(1, 8))]
    ask = asking(*rows, background=[])
    shown = ask.graph.row_positions(["X1"])
    first = ask.expand("m", shown, forward=True)
    assert ask.graph.row_ids[first].tolist() == ["X8", "X7", "X6", "X5", "X4"]
    assert ask.graph.row_ids[ask.expand("m", np.r_[shown, first], forward=True)].tolist() == ["X3", "X2"]
    assert not len(ask.expand("m", shown, forward=False))


def test_accounts_are_traced_through_what_they_share_but_not_through_hubs():
    rows = [("a", "d1", "ip"), ("b", "d1", "ip2"), ("c", "d2", "ip2"), ("e", "d2", None)]
    rows += [(f"x{each}", f"own{each}", "ip") for each in range(60)]
    frame = pd.DataFrame(rows, columns=["account", "device", "address"])
    graph = graph_from(frame, parties=[*frame], kinds=[*frame], identifier_kinds=frozenset(list(frame)[1:]))
    ask = Investigation(graph)
    trail = ask.trace("a")
    assert (set(trail.nodes), trail.hops.tolist()) == ({*"abce", "d1", "d2", "ip2"}, [0, 1, 2, 3])
    assert stops(trail)["ip", "both"] == "hub"
    assert len(ask.trace("a", cross_hubs=True).rows) == 64
    assert set(ask.trace("d2", hops=1).nodes) == {"c", "e", "d2"}
    assert ask.paths("a", "c").routes == [["a", "d1", "b", "ip2", "c"]]
    assert (ask.paths("a", "x0").routes, ask.paths("a", "x0", cross_hubs=True).routes) == (
        [],
        [["a", "ip", "x0"]],
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "one of the two"),
        ({"node": "nobody"}, "no node 'nobody'"),
        ({"row": 10**9}, "no row"),
        ({"node": "p12", "direction": "up"}, "no direction 'up'"),
        ({"node": "p12", "hops": 0}, "whole number from 1"),
        ({"node": "p12", "gap": 3}, "Write it like '12 days'"),
        ({"node": "p12", "gap": "soon"}, "is no gap"),
    ],
)
def test_bad_questions_name_their_fault(chain, arguments, message):
    with pytest.raises(InputError, match=message):
        chain.trace(**arguments)
