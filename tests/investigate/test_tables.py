"""A node's rows, counterparties and timeline, against pandas."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from arc_core.errors import InputError
from arc_core.investigate import Investigation
from tests.graphs import table
from tests.tables import graph_from

PERIODS = [None, ("2025-01-09", "2025-01-25 12:00"), (None, "2025-01-20")]


def own_rows(frame, node, period=None):
    own = frame[(frame["payer"] == node) | (frame["payee"] == node)]
    if period:
        own = own[own["time"].between(period[0] or "2000", period[1], inclusive="left")]
    return own.assign(
        party=own["payee"].where(own["payer"] == node, own["payer"]).fillna(""),
        received=own["amount"].where(own["payer"] != node, 0),
        sent=own["amount"].where(own["payee"] != node, 0),
    )


@pytest.mark.parametrize("period", PERIODS)
def test_rows_come_in_order_of_time_with_time_party_and_amount_first(tangle, period):
    frame = tangle(0)
    found, own = Investigation(graph_from(frame)).rows("n3", period), own_rows(frame, "n3", period)
    assert list(found)[:5] == ["time", "direction", "party", "amount", "currency"]
    assert found["time"].dropna().is_monotonic_increasing
    assert found.sort_index()[["party", "amount", "id"]].equals(own[["party", "amount", "id"]])
    assert set(found.index[found["direction"] == "out"]) == set(own.index[own["sent"] != 0])


def test_rows_are_searched_in_their_cells_and_in_the_parties_names(tangle):
    frame = tangle(1)
    graph = graph_from(frame)
    names = table(pd.DataFrame({"name": np.where(graph.ids == "n5", "Ada (Ltd.)", "Someone")}))
    ask, own = Investigation(replace(graph, nodes=names, name_column="name")), own_rows(frame, "n3")
    assert set(ask.rows("n3", search=" ada (").index) == set(own.index[own["party"] == "n5"]) != set()
    assert set(ask.rows("n3", search="usd").index) == set(own.index[own["currency"] == "USD"])
    assert set(ask.rows("n3", search="ada")["party name"]) == {"Ada (Ltd.)"}
    assert ask.rows("n3", search="no such text").empty


@pytest.mark.parametrize("period", PERIODS)
@pytest.mark.parametrize("seed", range(3))
def test_counterparties_have_the_counts_sums_and_dates_of_a_group_by(tangle, seed, period):
    frame = tangle(seed)
    expected = (
        own_rows(frame, "n3", period)
        .query("party != 'n3'")
        .groupby(["party", "currency"], observed=True)
        .agg(
            rows=("id", "size"),
            received=("received", "sum"),
            sent=("sent", "sum"),
            first=("time", "min"),
            last=("time", "max"),
        )
    )
    found = Investigation(graph_from(frame)).counterparties("n3", period)
    found = found.astype({"currency": str}).set_index(["node", "currency"]).sort_index()
    assert found.index.tolist() == expected.index.tolist()
    pd.testing.assert_frame_equal(found[list(expected)].set_axis(expected.index), expected, check_dtype=False)


def test_every_other_party_of_a_logon_is_a_counterparty():
    frame = pd.DataFrame({"src": [*"aab"], "dst": [*"bca"], "user": ["ann", "ann", None], "time": [1, 2, 3]})
    ask = Investigation(graph_from(frame, parties=list(frame)[:3], kinds=["host", "host", "user"]))
    assert ask.counterparties("ann").set_index("node")["rows"].to_dict() == {"a": 2, "b": 1, "c": 1}
    of_a = ask.counterparties("a").set_index("node")[["kind", "rows in", "rows out", "first", "last"]]
    assert of_a.T.to_dict("list") == {
        "b": ["host", 1, 1, 1, 3],
        "ann": ["user", 0, 2, 1, 2],
        "c": ["host", 0, 1, 2, 2],
    }
    assert list(ask.rows("ann"))[:3] == ["time", "source", "target"]


@pytest.mark.parametrize("period", PERIODS)
def test_the_timeline_sums_each_step_and_carries_the_balance_from_the_start(tangle, period):
    frame = tangle(2)
    own, flagged = own_rows(frame, "n3"), np.flatnonzero(frame["amount"] > 90)
    steps = Investigation(graph_from(frame), flagged).timeline("n3", period)
    assert steps["rows"].sum() == own_rows(frame, "n3", period)["time"].count()
    for step in steps.to_dict("records"):
        so_far = own[(own["currency"] == step["currency"]) & (own["time"] < step["end"])]
        during = so_far[so_far["time"] >= step["start"]]
        assert (step["in"], step["out"]) == pytest.approx((during["received"].sum(), during["sent"].sum()))
        assert step["balance"] == pytest.approx(so_far["received"].sum() - so_far["sent"].sum())
        assert step["flagged"] == during.index.isin(flagged).sum()
        earlier = so_far.drop(during.index).drop(flagged, errors="ignore")
        if (elapsed := (step["start"] - frame["time"].min()) / (step["end"] - step["start"])) >= 1:
            assert step["usual out"] == pytest.approx(earlier["sent"].sum() / elapsed)


def test_without_amounts_the_timeline_counts_rows_and_has_no_balance():
    frame = pd.DataFrame({"payer": [*"aaba"], "payee": [*"bcab"], "time": [1, 1, 2, 4]})
    steps = Investigation(graph_from(frame)).timeline("a")
    assert steps[["start", "in", "out"]].to_numpy().tolist() == [[1, 0, 2], [2, 1, 0], [3, 0, 0], [4, 0, 1]]
    assert "balance" not in steps


def test_the_timeline_of_an_episode_spans_the_episode(tangle):
    frame = tangle(0)
    rows = np.flatnonzero(frame["time"].between("2025-01-10", "2025-01-12"))
    steps = Investigation(graph_from(frame)).timeline_of(rows, None)
    assert steps["all"].sum() == pytest.approx(frame["amount"].iloc[rows].sum())
    assert steps["end"].max() - steps["start"].min() <= pd.Timedelta(days=2, hours=1)


def test_a_plain_graph_has_only_what_applies():
    ask = Investigation(graph_from(pd.DataFrame({"payer": [*"aab"], "payee": [*"bbc"]}), directed=False))
    assert ask.counterparties("b").set_index("node").to_dict() == {"rows": {"a": 2, "c": 1}}
    for question in (lambda: ask.timeline("b"), lambda: ask.rows("b", (1, 2))):
        with pytest.raises(InputError, match="no times"):
            question()


def test_a_period_that_is_no_time_is_refused(tangle):
    with pytest.raises(InputError, match="'soon' is no time"):
        Investigation(graph_from(tangle(0))).rows("n3", ("soon", None))
