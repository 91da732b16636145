"""Each typology is found and named among honest look-alikes, with just its own rows."""

import numpy as np
import pandas as pd
import pytest

from arc_core.explain.patterns import KINDS, Pattern
from arc_core.features.timeline import Timeline
from arc_core.patterns.config import PatternConfig
from arc_core.patterns.schemes import Schemes
from tests.tables import (
    CHAIN,
    CYCLE,
    STRUCTURING,
    TAKEOVER,
    at_days,
    graph_from,
    ids_of,
    ordinary_payments,
    payments,
)

WEDDING = [(f"p{100 + guest}", "p99", 50 + guest / 8, 50 + 10 * (guest % 9)) for guest in range(30)]
NOTARY = [
    row
    for deal in range(9)
    for row in (
        (f"p{140 + deal}", "notary", 4 + 9.3 * deal, 150_000 + 23_000 * deal),
        ("notary", f"p{160 + deal}", 6 + 9.3 * deal, 0.985 * (150_000 + 23_000 * deal)),
    )
]
FLATMATES = [
    row
    for month in (0, 30, 60)
    for row in (
        ("p181", "p180", month + 1.0, 900),
        ("p182", "p180", month + 1.1, 900),
        ("p180", "landlord0", month + 1.2, 1800),
    )
]
HONEST = ordinary_payments() + WEDDING + NOTARY + FLATMATES
FAN_IN = [(f"p{200 + row}", "p5", 33 + row / 4, 3100 + 610 * row) for row in range(9)]
FAN_OUT = [("exit", "p6", 32.9, 50_000)] + [
    ("p6", f"p{220 + row}", 33 + row / 9, 3100 + 610 * row) for row in range(9)
]
SCATTER_GATHER = [
    row
    for mule in range(5)
    for row in (
        ("p7", f"p{240 + mule}", 20 + mule / 9, 5200 + 900 * mule),
        (f"p{240 + mule}", "p8", 20.6 + mule / 7, 5100 + 880 * mule),
    )
]
GATHER_SCATTER = [(f"p{260 + row}", "p9", 70 + row / 9, 7000 + 1900 * row) for row in range(6)]
GATHER_SCATTER += [("p9", f"p{270 + row}", 71 + row / 9, 21_000 + 1500 * row) for row in range(3)]
DORMANT = [
    ("p280", "sleeper", 75.0, 12_000),
    ("p281", "sleeper", 76.0, 17_000),
    ("sleeper", "exit", 77.5, 28_000),
]
PASS_THROUGH = [
    row
    for turn, amount in enumerate((5200, 8800, 13_500, 6900))
    for row in (
        (f"p{290 + turn}", "p10", 10 + 17 * turn, amount),
        ("p10", "exit", 10.1 + 17 * turn, 0.98 * amount),
    )
]
PLANTED = {
    "cycle": CYCLE,
    "chain": CHAIN,
    "pass-through": PASS_THROUGH,
    "fan-in": FAN_IN,
    "fan-out": FAN_OUT,
    "scatter-gather": SCATTER_GATHER,
    "gather-scatter": GATHER_SCATTER,
    "structuring": STRUCTURING,
    "dormant": DORMANT,
    "burst": TAKEOVER,
}


def patterns(graph, **settings):
    schemes = Schemes(Timeline(graph), PatternConfig(**settings))
    return [Pattern(schemes, number, strength) for number, strength in enumerate(schemes.strengths)]


def strongest(planted, background=HONEST):
    return patterns(graph_from(payments(*planted, background=background)))[0]


@pytest.mark.parametrize("kind", PLANTED)
def test_a_planted_scheme_comes_first_under_its_name(kind):
    planted = PLANTED[kind]
    found = strongest(planted, [*HONEST, ("sleeper", "shop1", 2.0, 12.5)])
    assert (found.kind, sorted(found.rows)) == (kind, sorted(ids_of(planted)))
    assert set(found.nodes) == {node for row in planted for node in row[:2]}
    days, amounts = [row[2] for row in planted], [row[3] for row in planted]
    assert [found.start, found.end] == at_days([min(days), max(days)]).tolist()
    assert found.totals == {"": pytest.approx(sum(amounts))}
    assert found.text.endswith(".")
    assert found.kind in KINDS


def test_honest_look_alikes_stay_under_the_cut():
    assert strongest([]).strength < 8


@pytest.mark.parametrize(
    ("planted", "text"),
    [
        (
            STRUCTURING,
            "12 payments stay just under 10,000: p50 received 12 payments of 9,100 to 9,870 (113,820 in all) "
            "from 9 new senders between 14 and 22 February 2025, and sent 110,000 to exit on "
            "25 February 2025, which is 97% of that.",
        ),
        (
            CYCLE,
            "Money went round 4 accounts (p1 → p2 → p3 → p4 → p1) in 4 payments of 8,500 to 9,000 "
            "(35,000 in all) between 10 and 11 February 2025.",
        ),
        (
            CHAIN,
            "Money passed through 3 accounts (p11, p12 and p13) in 12 payments between 11 January and "
            "13 March 2025: 19,100 came from p20, p21 and p22, and 17,432 went to exit.",
        ),
    ],
)
def test_the_sentence_says_what_happened(planted, text):
    assert strongest(planted).text == text


def test_senders_are_new_only_if_none_paid_before():
    assert "from 9 senders" in strongest(STRUCTURING, [*HONEST, ("p31", "p50", 3.0, 20)]).text


def test_a_sentence_counts_the_rows_beside_the_episode():
    everyday = [("p300", "p50", 47.5, 12), ("p301", "p50", 48.5, 30), ("p302", "p50", 80.0, 9)]
    assert "22 February 2025 (besides 2 others), and sent" in strongest(STRUCTURING, HONEST + everyday).text


def test_a_share_is_told_only_of_what_was_passed_on():
    graph = graph_from(payments(*CYCLE))
    cycle = patterns(graph)[0]
    starter, second = (cycle.reasons(graph.ids.get_loc(node), 1)[0].text for node in ("p1", "p2"))
    assert "%" not in starter
    assert second.endswith(f"which is {CYCLE[1][3] / CYCLE[0][3]:.0%} of that.")


def test_two_schemes_with_one_exit_stay_apart():
    twin = [
        (f"{payer}b", payee if payee == "exit" else f"{payee}b", day + 0.2, 0.99 * amount)
        for payer, payee, day, amount in STRUCTURING
    ]
    found = patterns(graph_from(payments(*STRUCTURING, *twin, background=HONEST)))[:2]
    assert [len(each.rows) for each in found] == [len(STRUCTURING)] * 2
    assert {each.core[0] for each in found} == {"p50", "p50b"}
    assert not any("exit" in each.core for each in found)


def test_victims_and_the_exit_are_not_at_the_core():
    assert sorted(strongest(CHAIN).core) == ["p11", "p12", "p13"]


def test_a_cycle_must_be_in_order_of_time():
    backwards = [(payer, payee, 81 - day, amount) for payer, payee, day, amount in CYCLE]
    assert "cycle" not in {each.kind for each in patterns(graph_from(payments(*backwards)))}


@pytest.mark.parametrize(("factor", "limit"), [(0.5, "5,000"), (1.5, "15,000"), (300, "3,000,000")])
def test_the_limit_is_found_from_the_amounts(factor, limit):
    frame = payments(*STRUCTURING)
    found = patterns(graph_from(frame.assign(amount=frame["amount"] * factor)))[0]
    assert f"stay just under {limit}:" in found.text


def test_no_unit_of_time_or_money_matters_nor_the_order_of_the_rows():
    frame = payments(*CYCLE, *CHAIN, *TAKEOVER, background=HONEST)
    expected = patterns(graph_from(frame))[:3]
    counter = frame.assign(time=frame["time"].rank(method="dense") * 7, amount=frame["amount"] * 1000)
    found = patterns(graph_from(counter.sample(frac=1, random_state=0)))[:3]
    assert [(each.kind, each.rows) for each in found] == [(each.kind, each.rows) for each in expected]
    assert [each.strength for each in found] == pytest.approx([each.strength for each in expected], rel=1e-3)


def test_one_absurd_amount_and_one_stray_date_hide_nothing():
    frame = payments(*CHAIN)
    frame.loc[5, "amount"], frame.loc[9, "time"], frame.loc[11, "time"] = 1e15, pd.Timestamp(0), pd.NaT
    assert patterns(graph_from(frame))[0].rows == strongest(CHAIN).rows


def test_currencies_are_followed_but_never_added():
    frame = payments(*CHAIN)
    yen = frame["payee"].isin(
        ["exit", *(f"p{person}" for person in range(100, 200)), *(f"shop{shop}" for shop in range(7))]
    )
    yen |= frame["payer"].isin([f"p{person}" for person in range(100, 200)]) & frame["payee"].str.startswith(
        "landlord"
    )
    frame = frame.assign(currency=np.where(yen, "JPY", "EUR"), amount=frame["amount"] * np.where(yen, 160, 1))
    found = patterns(graph_from(frame))[0]
    rows = frame[frame["id"].isin(found.rows)]
    assert sorted(found.rows) == sorted(ids_of(CHAIN))
    assert found.totals == rows.groupby("currency")["amount"].sum().to_dict()
    assert "19,100 EUR came from" in found.text
    assert "2,789,120 JPY went to" in found.text


def test_cash_with_a_blank_end_is_followed():
    found = strongest([(None, *row[1:]) if row[1] == "p50" else row for row in STRUCTURING])
    assert (found.kind, found.nodes) == ("structuring", ["p50", "exit"])
    assert "from an unnamed party" in found.text


def test_without_times_structuring_is_still_found():
    found = patterns(graph_from(payments(*STRUCTURING[:-1]).drop(columns="time")))
    found = next(each for each in found if "p50" in each.core)
    assert (found.kind, found.start, sorted(found.rows)) == (
        "structuring",
        None,
        sorted(ids_of(STRUCTURING[:-1])),
    )


def logons(*planted):
    rng = np.random.default_rng(0)
    users = rng.integers(150, size=9000)
    servers = (users // 15 + rng.integers(3, size=len(users))) % 12
    rows = [
        (f"ws{u}", f"srv{s}", f"u{u}", day)
        for u, s, day in zip(users, servers, rng.uniform(0, 30, len(users)), strict=True)
    ]
    rows += [("ws0", f"ws{desk}", "helpdesk", rng.uniform(0, 30)) for desk in rng.integers(1, 150, 200)]
    rows += [
        ("scanner", f"ws{desk}", "scan", week + desk / 2000) for week in (2, 9, 16, 23) for desk in range(150)
    ]
    frame = pd.DataFrame([*rows, *planted], columns=["source", "destination", "user", "time"])
    frame["id"] = [f"T{row}" for row in range(len(rows))] + ids_of(planted)
    frame["time"] = at_days(frame["time"].to_numpy())
    return graph_from(frame, ("source", "destination", "user"), ("host", "host", "user"))


def test_lateral_movement_outranks_the_help_desk_and_the_scanner():
    steps = [("ws7", "ws90", "u7", 20.1), ("ws90", "srv11", "u7", 20.11), ("srv11", "srv3", "u140", 20.13)]
    first, *others = patterns(logons(*steps))
    assert (first.kind, first.rows) == ("rare path", ids_of(steps))
    assert "ws7 → ws90 → srv11 → srv3" in first.text
    assert "user u7 and u140" in first.text
    assert sorted(first.core) == ["srv11", "u140", "u7", "ws7", "ws90"]
    assert all(each.strength < first.strength / 2 for each in others)


def reviews(crew_days):
    rng = np.random.default_rng(0)
    rows = [
        (f"r{a}", f"item{int(b)}", day)
        for a, b, day in zip(
            rng.integers(900, size=6000), 300 * rng.random(6000) ** 2, rng.uniform(0, 200, 6000), strict=True
        )
    ]
    crew = [(f"r{a}", f"item{b}", crew_days(b, rng)) for a in range(12) for b in range(200, 207)]
    frame = pd.DataFrame(rows + crew, columns=["reviewer", "item", "time"])
    return frame.assign(time=at_days(frame["time"].to_numpy()))


def test_a_crew_that_reviews_together_is_in_lockstep():
    frame = reviews(lambda item, rng: 25 * (item - 199) + rng.random())
    found = patterns(graph_from(frame, ("reviewer", "item"), ("reviewer", "item")))[0]
    assert (found.kind, set(found.core)) == ("lockstep", {f"r{member}" for member in range(12)})


def test_without_times_the_crew_is_a_dense_block():
    frame = reviews(lambda item, rng: 0).drop(columns="time")
    found = patterns(graph_from(frame, ("reviewer", "item"), ("reviewer", "item")))[0]
    assert (found.kind, set(found.core)) == ("dense block", {f"r{member}" for member in range(12)})
    assert "the same 7 partners" in found.text


def test_a_capped_search_says_so():
    rows = [
        (f"p{person}", shop, 1.0, 5)
        for person in range(2000)
        for shop in ("mall", f"a{person}", f"b{person}")
    ]
    schemes = Schemes(Timeline(graph_from(payments(background=rows))), PatternConfig())
    assert schemes.caveats == [
        "Dense blocks were sought without the 1 busiest partner, shared by 2,000 nodes or more."
    ]


def signups():
    rng, count = np.random.default_rng(0), 3000
    frame = pd.DataFrame(
        {kind: [f"{kind}{row}" for row in range(count)] for kind in ("account", "device", "card", "ip")}
    )
    frame = frame.assign(
        time=rng.uniform(0, 60, count),
        promo=rng.choice(["none", "A", "B", "C"], count, p=[0.7, 0.1, 0.1, 0.1]),
    )
    frame.loc[:899, "ip"] = [f"home{row // 3}" for row in range(900)]
    frame.loc[900:959, "device"] = "kiosk"
    frame.loc[1000:1009, ["card", "promo"]] = "stolen", "B"
    frame.loc[1000:1009, "time"] = 30 + rng.random(10)
    for link in range(9):  # a daisy chain, in which no value is used more than twice
        kind = ("device", "card")[link % 2]
        frame.loc[1100 + link : 1101 + link, kind] = f"link{link}"
    frame.loc[1100:1109, "promo"] = "C"
    frame.loc[2000:2400, "card"] = None
    frame["time"] = at_days(frame["time"].to_numpy())
    parties = ("account", "device", "card", "ip")
    return graph_from(frame, parties, parties, identifier_kinds=frozenset(parties[1:]))


def test_rings_outrank_households_and_a_kiosk():
    first, second, *others = patterns(signups())
    rings = {frozenset(f"account{row}" for row in range(start, start + 10)) for start in (1000, 1100)}
    assert {frozenset(first.core), frozenset(second.core)} == rings
    assert all(each.strength < second.strength / 2 for each in others)
    one_card = first if "stolen" in first.nodes else second
    assert one_card.text.startswith(
        "10 accounts share identifiers: 10 have the card stolen; their rows are on 31 January"
    )
    assert one_card.text.endswith("promo is B for 10 of 10.")


@pytest.mark.parametrize("seed", range(25))
def test_any_small_table_is_searched_and_described(seed):
    rng = np.random.default_rng(seed)
    count, nodes = int(rng.integers(1, 60)), [None, *"abcdefg"[: rng.integers(2, 8)]]
    frame = pd.DataFrame({"payer": rng.choice(nodes, count), "payee": rng.choice(nodes, count)})
    frame.loc[0, ["payer", "payee"]] = "a", "b"
    columns = {
        "time": rng.choice([np.nan, *range(rng.integers(1, 40))], count),
        "amount": rng.choice([np.nan, 0, -5, 90, 95, 97.5, 1e9], count),
    }
    graph = graph_from(frame.assign(**{name: cells for name, cells in columns.items() if rng.random() < 0.8}))
    lenient = {
        f"{name}_threshold": 0.01
        for name in ("relay", "fan", "cycle", "structuring", "dormant", "step", "block")
    }
    with np.errstate(all="raise", under="ignore"):
        for each in patterns(graph, **lenient):
            assert np.isfinite(each.strength)
            assert each.kind in KINDS
            assert set(each.rows) <= set(graph.row_ids)
            assert "nan" not in each.text
